package match

import (
	"math/bits"
	"slices"

	"equivocal/internal/mask"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// bracket stands in for a node's table in a segment of few objects. It has the frames in which the node may hold, and
// those in which it must, without reading a box. The small search makes exact those of the objects that need it.
type bracket struct {
	*node
	atom      uint8 // unless it is a part of another
	a, b      slot  // whose objects choose a mask
	may, must table
	inner     [][]bracket // of an Or, a Not or a count
}

// stored reports whether a Masked segment may have the node's masks.
func (n *node) stored() bool { return n.tabled || n.test != nil && n.test.Attribute }

// hasBracket reports whether a node can have one.
func (n *node) hasBracket() bool {
	if !n.namesFew() {
		return false
	}
	switch n.op {
	case query.Or, query.Not, query.Count:
		return !slices.ContainsFunc(slices.Concat(n.parts...), func(part *node) bool { return !part.hasBracket() })
	case query.Predicate:
		return n.tabled || n.enveloped != nil || !n.test.Measured() && len(n.args) == 1
	}
	return n.enveloped != nil
}

// ends returns the variables of a node that has one or two, in the order of a test's arguments.
func (n *node) ends() (a, b slot) {
	if n.test != nil {
		return n.args[0], n.args[len(n.args)-1]
	}
	return slot(bits.TrailingZeros32(uint32(n.names))) % slots, slot(max(bits.Len32(uint32(n.names))-1, 0))
}

func newBracket(n *node) bracket {
	b := bracket{node: n}
	if b.a, b.b = n.ends(); n.enveloped != nil {
		return b
	}
	for _, part := range n.parts {
		var all []bracket
		for _, inner := range part {
			all = append(all, newBracket(inner))
		}
		b.inner = append(b.inner, all)
	}
	return b
}

const bracketMasks = mask.PairObjects * mask.PairObjects

func (b *bracket) lay(width int) {
	for _, t := range [...]*table{&b.may, &b.must} {
		size := bracketMasks * width
		named := bits.OnesCount32(uint32(b.names))
		*t = table{slices.Grow(t.words[:0], size)[:size], min(named, 1) * mask.PairObjects * width, named / 2 * width}
	}
}

func (b *bracket) start(chosen *[slots]int) int {
	return chosen[b.a%slots]*b.may.strideA + chosen[b.b%slots]*b.may.strideB
}

// fill sets a bracket for the segment at which the matcher glances. It returns the pairs for which each table has any
// frames, and false if the envelope lacks a sheet.
func (m *Matcher) fill(b *bracket) (everMay, everMust mask.Pairs, ok bool) {
	if b.tabled {
		b.may = b.tableIn(m.glance.Segment, m.width)
		b.must = b.may
		return mask.AllPairs, mask.AllPairs, true
	}
	if len(b.may.words) != bracketMasks*m.width {
		b.lay(m.width)
	}
	if b.enveloped != nil {
		return m.glance.Bracket(b.enveloped, b.may.words, b.must.words)
	}
	for _, part := range b.inner {
		for i := range part {
			if _, _, ok := m.fill(&part[i]); !ok {
				return 0, 0, false
			}
		}
	}
	return m.fillEach(b)
}

// fillEach is fill for one object or pair after another.
func (m *Matcher) fillEach(b *bracket) (everMay, everMust mask.Pairs, ok bool) {
	defer m.space.Release(m.space.Mark())
	firsts, seconds, standsFor := m.glance.Objects, m.glance.Objects, mask.Pairs(1)
	if b.names == 0 {
		firsts, seconds, standsFor = 1, 1, mask.AllPairs
	} else if b.a == b.b {
		seconds, standsFor = 1, 0xff
	}
	for first := range firsts {
		for second := range seconds {
			if first == second && b.a != b.b {
				continue
			}
			m.chosen[b.b%slots], m.chosen[b.a%slots] = second, first
			at := b.start(&m.chosen)
			may, must := b.may.words[at:][:m.width], b.must.words[at:][:m.width]
			if b.test == nil {
				m.combine(b, may, must)
			} else if !m.lookUp(b, may, must) {
				return 0, 0, false
			}
			if !(mask.Mask{Words: may}).Empty() {
				everMay |= standsFor << (8*first + second)
			}
			if !(mask.Mask{Words: must}).Empty() {
				everMust |= standsFor << (8*first + second)
			}
		}
	}
	return everMay, everMust, true
}

// lookUp writes the exact frames of a test that measures nothing.
func (m *Matcher) lookUp(b *bracket, may, must []uint64) bool {
	frames, err := m.glance.Mask(b.test, m.objectsOf(b.node), &m.space)
	for w := range may {
		may[w], must[w] = frames.Word(w), frames.Word(w)
	}
	return err == nil
}

// combine writes those of an Or, a Not or a count, from its parts'.
func (m *Matcher) combine(b *bracket, may, must []uint64) {
	for w := range may {
		seen := ^uint64(0) >> max(0, 64*(w+1)-m.glance.Frames)
		if b.names != 0 {
			seen = m.seenWord(b.a, w) & m.seenWord(b.b, w)
		}
		if b.op == query.Count {
			may[w], must[w] = m.countWord(b, seen, w)
			continue
		}
		var someMay, someMust uint64
		for _, part := range b.inner {
			allMay, allMust := m.allWord(part, seen, w)
			someMay, someMust = someMay|allMay, someMust|allMust
		}
		if may[w], must[w] = someMay, someMust; b.op == query.Not {
			may[w], must[w] = seen&^someMust, seen&^someMay
		}
	}
}

func (m *Matcher) seenWord(variable slot, w int) uint64 {
	return m.glance.Table(scene.VisibleTable)[m.chosen[variable%slots]*m.width+w]
}

// allWord narrows a word of frames by each of some brackets.
func (m *Matcher) allWord(all []bracket, seen uint64, w int) (may, must uint64) {
	may, must = seen, seen
	for i := range all {
		at := all[i].start(&m.chosen) + w
		may, must = may&all[i].may.words[at], must&all[i].must.words[at]
	}
	return may, must
}

func (m *Matcher) countWord(b *bracket, seen uint64, w int) (may, must uint64) {
	const beyond = mask.PairObjects + 1
	// These have the frames in which at least so many objects may, and must, satisfy it.
	mayReach, mustReach := [beyond + 1]uint64{seen}, [beyond + 1]uint64{seen}
	for object := range m.glance.Objects {
		if m.names(b.names, object) {
			continue
		}
		m.chosen[b.counted%slots] = object
		one, surely := m.allWord(b.inner[0], m.seenWord(b.counted, w), w)
		for n := object + 1; n > 0; n-- {
			mayReach[n], mustReach[n] = mayReach[n]|mayReach[n-1]&one, mustReach[n]|mustReach[n-1]&surely
		}
	}
	least, tooMany := min(b.least, beyond), beyond
	if b.most != query.Unbounded {
		tooMany = min(b.most+1, beyond)
	}
	return mayReach[least] &^ mustReach[tooMany], mustReach[least] &^ mayReach[tooMany]
}
