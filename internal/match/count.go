package match

import (
	"iter"
	"math/bits"

	"equivocal/internal/mask"
	"equivocal/internal/query"
)

// counted yields, for each object that a count ranges over, those of some frames in which it satisfies the condition.
// The frames may shrink meanwhile.
func (s *search) counted(n *node, frames mask.Mask) iter.Seq[mask.Mask] {
	return func(yield func(mask.Mask) bool) {
		first, last := frames.Bounds()
		if last < first {
			return
		}
		mark := s.space.Mark()
		for object := range s.source.lifetimes().during(span{first, last}) {
			if s.names(n.names, object) {
				continue
			}
			s.chosen[n.counted] = object
			holding, rest := mask.Mask{}, n.parts[0]
			if rest[0].op == query.Compare || !rest[0].names.has(n.counted) { // the former is worked out only for these frames
				holding = s.visibleIn(1<<n.counted, span{first, last})
			} else {
				holding, rest = s.maskOf(rest[0]).Over(frames).Clone(&s.space), rest[1:]
			}
			holding.And(frames)
			holding = holding.Trim()
			s.restrict(&holding, rest)
			more := yield(holding)
			s.space.Release(mark)
			if s.work++; !more || s.work >= s.polled+pollWork && s.stopped() || s.err != nil {
				return
			}
		}
	}
}

// count leaves in frames only those in which the right number of objects satisfy the node's condition.
func (s *search) count(n *node, frames mask.Mask) {
	if n.most == 0 {
		for holding := range s.counted(n, frames) {
			if frames.AndNot(holding); frames.Empty() {
				break
			}
		}
		return
	}
	defer s.space.Release(s.space.Mark())
	sums := newTally(&s.space, frames, max(n.least, n.most+1))
	for holding := range s.counted(n, frames) {
		sums.add(holding)
	}
	for w := range frames.Words {
		frames.Words[w] &= sums.atLeast(w, n.least)
		if n.most != query.Unbounded {
			frames.Words[w] &^= sums.atLeast(w, n.most+1)
		}
	}
}

// names reports whether one of the slots holds the object.
func (s *search) names(names slotSet, object int) bool {
	for ; names != 0; names &= names - 1 {
		if s.chosen[bits.TrailingZeros32(uint32(names))] == object {
			return true
		}
	}
	return false
}

// tally counts masks frame by frame, 64 frames at a time: each word has a
// plane per binary digit of the counts, and a last one that marks overflow.
type tally struct {
	lo, digits int
	planes     []uint64
}

func newTally(space *mask.Arena, frames mask.Mask, highest int) tally {
	t := tally{lo: frames.Lo, digits: bits.Len(uint(highest))}
	t.planes = space.Take(len(frames.Words) * (t.digits + 1))
	clear(t.planes)
	return t
}

func (t *tally) word(w int) []uint64 { return t.planes[w*(t.digits+1):][:t.digits+1] }

func (t *tally) add(m mask.Mask) {
	for w, carry := range m.Words {
		planes := t.word(m.Lo + w - t.lo)
		for digit := range t.digits {
			planes[digit], carry = planes[digit]^carry, planes[digit]&carry
		}
		planes[t.digits] |= carry
	}
}

// atLeast returns the frames of a word whose counts reach n.
func (t *tally) atLeast(w, n int) uint64 {
	planes, reached := t.word(w), ^uint64(0)
	for digit := range t.digits {
		if n>>digit&1 == 1 {
			reached &= planes[digit]
		} else {
			reached |= planes[digit]
		}
	}
	return reached | planes[t.digits]
}
