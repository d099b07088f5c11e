package mask

import (
	"iter"
	"math/bits"
)

// Runs yields the first and last frame of each stretch of consecutive frames.
// The caller may change the mask up to the end of the run that it was given.
func (m Mask) Runs() iter.Seq2[int, int] {
	return func(yield func(first, last int) bool) {
		end := m.Hi() << 6
		for first := m.next(m.Lo<<6, 0); first < end; {
			after := m.next(first, ^uint64(0))
			if !yield(first, after-1) {
				return
			}
			first = m.next(after, 0)
		}
	}
}

// next finds the first frame from the given one that is set, or with all bits of flip, unset.
func (m Mask) next(from int, flip uint64) int {
	keep := ^uint64(0) << (from & 63)
	for w := from>>6 - m.Lo; w < len(m.Words); w++ {
		if word := (m.Words[w] ^ flip) & keep; word != 0 {
			return (m.Lo+w)<<6 + bits.TrailingZeros64(word)
		}
		keep = ^uint64(0)
	}
	return m.Hi() << 6
}

// Never is what Reach returns when no run is long enough.
const Never = -1

// Reach looks in the intersection of one or more masks for the earliest
// stretch of the given length that starts at or after from, and returns the
// frame that follows it. It need not look past the frame until. This is the matcher's inner loop.
func Reach(masks []Mask, from, until, length int) int {
	lo, hi := from>>6, until>>6+1
	for i := range masks {
		lo, hi = max(lo, masks[i].Lo), min(hi, masks[i].Hi())
	}
	carried := 0 // length of the run that reaches the end of the previous word
	for w := lo; w < hi; w++ {
		word := ^uint64(0) << uint(max(from-w<<6, 0)&63)
		for i := range masks {
			word &= masks[i].Words[w-masks[i].Lo]
		}
		head := bits.TrailingZeros64(^word)
		if carried+head >= length {
			return w<<6 + length - carried
		}
		starts := word
		for have := 1; have < length && starts != 0; have *= 2 {
			starts &= starts >> uint(min(have, length-have))
		}
		if starts != 0 {
			return w<<6 + bits.TrailingZeros64(starts) + length
		}
		if head < 64 {
			carried = 0
		}
		carried += bits.LeadingZeros64(^word)
	}
	return Never
}
