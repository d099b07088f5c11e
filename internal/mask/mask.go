// Package mask holds sets of frames as bits. Frames count from the start of
// whatever is being matched, a segment or a video.
package mask

import (
	"iter"
	"math/bits"

	"equivocal/internal/arena"
)

// Mask is a set of frames: bit i of Words[w] is frame 64*(Lo+w)+i. It keeps
// only the words that it needs, so a short track in a long video is small.
type Mask struct {
	Lo    int
	Words []uint64
}

// Arena holds the words of masks.
type Arena = arena.Arena[uint64]

// Width is the number of words that hold so many frames.
func Width(frames int) int { return (frames + 63) >> 6 }

// New returns an empty mask with room for the frames from first to last.
func New(space *Arena, first, last int) Mask {
	if last < first {
		return Mask{}
	}
	words := space.Take(last>>6 - first>>6 + 1)
	clear(words)
	return Mask{first >> 6, words}
}

// Hi is the word after the mask's last.
func (m Mask) Hi() int { return m.Lo + len(m.Words) }

// Clone copies the mask, less its empty words at either end.
func (m Mask) Clone(space *Arena) Mask {
	m = m.Trim()
	words := space.Take(len(m.Words))
	copy(words, m.Words)
	return Mask{m.Lo, words}
}

// Over is the mask's words that another has too. It is no copy.
func (m Mask) Over(other Mask) Mask {
	lo, hi := max(m.Lo, other.Lo), min(m.Hi(), other.Hi())
	if hi <= lo {
		return Mask{}
	}
	return Mask{lo, m.Words[lo-m.Lo : hi-m.Lo]}
}

// Trim drops the empty words at either end.
func (m Mask) Trim() Mask {
	for len(m.Words) > 0 && m.Words[len(m.Words)-1] == 0 {
		m.Words = m.Words[:len(m.Words)-1]
	}
	for len(m.Words) > 0 && m.Words[0] == 0 {
		m.Lo, m.Words = m.Lo+1, m.Words[1:]
	}
	return m
}

// Empty reports whether the mask holds no frame.
func (m Mask) Empty() bool {
	for _, word := range m.Words {
		if word != 0 {
			return false
		}
	}
	return true
}

// Word returns the word at w, which is zero outside the mask.
func (m Mask) Word(w int) uint64 {
	if at := uint(w - m.Lo); at < uint(len(m.Words)) {
		return m.Words[at]
	}
	return 0
}

// Has reports whether the mask holds the frame.
func (m Mask) Has(frame int) bool { return m.Word(frame>>6)>>(frame&63)&1 != 0 }

// Count returns the number of frames held.
func (m Mask) Count() int {
	n := 0
	for _, word := range m.Words {
		n += bits.OnesCount64(word)
	}
	return n
}

// Bounds returns the first and last frame held; for an empty mask, last is less than first.
func (m Mask) Bounds() (first, last int) {
	if m = m.Trim(); len(m.Words) == 0 {
		return 0, -1
	}
	return m.Lo<<6 + bits.TrailingZeros64(m.Words[0]), m.Hi()<<6 - 1 - bits.LeadingZeros64(m.Words[len(m.Words)-1])
}

// Set adds the frames from first to last, as far as the mask has room.
func (m Mask) Set(first, last int) {
	for w, span := range m.spanWords(first, last) {
		m.Words[w] |= span
	}
}

// Unset removes the frames from first to last.
func (m Mask) Unset(first, last int) {
	for w, span := range m.spanWords(first, last) {
		m.Words[w] &^= span
	}
}

func (m Mask) spanWords(first, last int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for w := max(first>>6, m.Lo); w <= min(last>>6, m.Hi()-1); w++ {
			span := ^uint64(0) << max(first-w<<6, 0) & (^uint64(0) >> max(w<<6+63-last, 0))
			if !yield(w-m.Lo, span) {
				return
			}
		}
	}
}

// And keeps only the frames that other holds too.
func (m Mask) And(other Mask) {
	for w := range m.Words {
		m.Words[w] &= other.Word(m.Lo + w)
	}
}

// AndNot removes the frames that other holds.
func (m Mask) AndNot(other Mask) {
	for w := max(m.Lo, other.Lo); w < min(m.Hi(), other.Hi()); w++ {
		m.Words[w-m.Lo] &^= other.Words[w-other.Lo]
	}
}

// Or adds other's frames, each made later by shift, as far as the mask has room.
func (m Mask) Or(other Mask, shift int) {
	words, rest := shift>>6, uint(shift&63)
	for w := max(m.Lo, other.Lo+words); w < min(m.Hi(), other.Hi()+words+1); w++ {
		m.Words[w-m.Lo] |= other.Word(w-words)<<rest | other.Word(w-words-1)>>(64-rest)
	}
}
