package match

import (
	"cmp"
	"slices"

	"equivocal/internal/mask"
	"equivocal/internal/scene"
)

// These are how a Matcher uses the small search.

func (m *Matcher) prepareSmall() {
	m.small.prepare(m.plan.atoms, m.plan.timings, m.plan.window)
	m.brackets = m.brackets[:0]
	for i := range m.small.atoms {
		if m.small.atoms[i].table = &m.tables[i]; !m.plan.atoms[i].node.stored() {
			m.brackets = append(m.brackets, newBracket(m.plan.atoms[i].node))
			m.brackets[len(m.brackets)-1].atom = uint8(i)
		}
	}
	slices.SortStableFunc(m.brackets, func(a, b bracket) int {
		return cmp.Compare(m.plan.atoms[a.atom].cost, m.plan.atoms[b.atom].cost)
	})
}

// candidates has the pairs of objects that the variables (0, 1), (0, 2) and (1, 2) may stand for.
type candidates = [3]mask.Pairs

func (a *smallAtom) narrow(pairs *candidates, ever mask.Pairs, swapped bool) {
	if swapped != (a.swapped == 1) {
		ever = ever.Swapped()
	}
	pairs[a.pair] &= ever
}

func noneIn(pairs *candidates) bool { return min(pairs[0], pairs[1], pairs[2]) == 0 }

func (m *Matcher) suitsSmall(segment *scene.Segment) bool {
	return m.small.usable && segment.Flags&scene.Masked != 0 && segment.Objects <= mask.PairObjects
}

// indexed reports whether the matcher's columns are those of a segment, and gives its place in them.
func (m *Matcher) indexed(segment *scene.Segment) (place int, ok bool) {
	index, place := segment.Index()
	if index != m.index && index != nil {
		m.index, m.columns = index, m.columns[:0]
		for _, i := range m.facts {
			if column := index.Column(m.plan.atoms[i].node.test.Fact); column != nil {
				m.columns = append(m.columns, column)
			}
		}
	}
	return place, index != nil && len(m.columns) == len(m.facts)
}

// pairsIn narrows the candidates by the standard tables and properties, if the segment suits the small search.
func (m *Matcher) pairsIn(segment *scene.Segment, pairs *candidates) (suits bool) {
	if !m.suitsSmall(segment) {
		return false
	}
	*pairs = m.small.start[segment.Objects]
	place, indexed := m.indexed(segment)
	for column, i := range m.facts {
		var subjects scene.Subjects
		if indexed {
			subjects = m.columns[column][place]
		} else {
			subjects = segment.Fact(m.plan.atoms[i].node.test.Fact).Few()
		}
		if !subjects.Property() {
			return false
		}
		m.small.atoms[i].narrow(pairs, mask.WithFirst(subjects.Objects()), false)
	}
	if noneIn(pairs) {
		return true
	}
	for i := range m.small.atoms {
		if n := m.plan.atoms[i].node; n.tabled {
			m.small.atoms[i].narrow(pairs, segment.Ever(n.table), n.swapped)
		}
	}
	if m.small.shortest > segment.Frames {
		pairs[0] = 0
	}
	return true
}

// openSmall sets each atom's table. It gives the candidates that may match, and those that may do so beyond doubt.
func (m *Matcher) openSmall(segment *scene.Segment, may, must *candidates) (suits bool) {
	if m.err = nil; !m.pairsIn(segment, may) {
		return false
	}
	if *must, m.width = *may, mask.Width(segment.Frames); noneIn(may) {
		return true
	}
	for i := range m.small.atoms {
		if n := m.plan.atoms[i].node; n.stored() {
			m.tables[i] = n.tableIn(segment, m.width)
		}
	}
	if len(m.brackets) > 0 {
		m.glance.Open(segment, m.source.sites, nil)
	}
	for i := range m.brackets {
		b := &m.brackets[i]
		a := &m.small.atoms[b.atom]
		everMay, everMust, ok := m.fill(b)
		a.table = &b.may
		a.narrow(may, everMay, false)
		if a.narrow(must, everMust, false); !ok || noneIn(may) {
			return ok
		}
	}
	return true
}

// surely runs a check with the frames in which the atoms must hold.
func (m *Matcher) surely(check func() bool) bool {
	for i := range m.brackets {
		m.small.atoms[m.brackets[i].atom].table = &m.brackets[i].must
	}
	holds := check()
	for i := range m.brackets {
		m.small.atoms[m.brackets[i].atom].table = &m.brackets[i].may
	}
	return holds
}

// holdsInSmall answers without backtracking, if it can.
func (m *Matcher) holdsInSmall(segment *scene.Segment) (holds, known bool) {
	var may, must candidates
	if !m.openSmall(segment, &may, &must) {
		return false, false
	}
	if noneIn(&may) {
		return false, true
	}
	if len(m.brackets) == 0 || !m.small.decisive {
		holds = m.small.holds(&may, m.width, nil)
		return holds, !holds || m.small.decisive
	}
	if m.surely(func() bool { return m.small.holds(&must, m.width, nil) }) {
		return true, true
	}
	opened := false
	return m.small.holds(&may, m.width, func() bool {
		if !opened {
			segment.PrefetchObjects(true)
			m.source.openSegment(segment)
			m.forgetMasks()
			opened = true
		}
		return m.settle(true) || m.err != nil
	}) && m.err == nil, true
}

// listInSmall tells found of every assignment, unless the segment does not suit the small search.
func (m *Matcher) listInSmall(segment *scene.Segment) (suits bool) {
	var may, must candidates
	if suits = m.openSmall(segment, &may, &must); !suits || noneIn(&may) || !m.begin() {
		return suits
	}
	segment.PrefetchIDs()
	m.forgetMasks()
	m.small.holds(&may, m.width, func() bool {
		if !m.settle(false) {
			return m.err != nil
		}
		for i := range m.small.atoms {
			a := &m.small.atoms[i]
			m.masks[i] = mask.Mask{Words: a.words[a.start(&m.small.chosen):][:m.width]}
		}
		return m.found()
	})
	return true
}

// settle works out the masks that are in doubt under the small search's assignment, and reports whether the steps
// still follow one another. If that is all that is wanted, it stops once it is sure.
func (m *Matcher) settle(whether bool) bool {
	for number, variable := range m.small.slots[:m.small.variables] {
		m.chosen[variable] = m.small.chosen[number]
	}
	follow := func() bool { return m.small.follow(m.width) }
	for i := range m.brackets {
		b := &m.brackets[i]
		at := m.small.atoms[b.atom].start(&m.small.chosen)
		may, must := b.may.words[at:][:m.width], b.must.words[at:][:m.width]
		if slices.Equal(may, must) {
			continue
		}
		exact := m.maskOf(b.node)
		for w := range may {
			may[w], must[w] = exact.Word(w), exact.Word(w)
		}
		if m.err != nil || !follow() {
			return false
		}
		if whether && m.surely(follow) {
			break
		}
	}
	return true
}
