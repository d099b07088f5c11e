package match

import (
	"equivocal/internal/scene"
)

// siftAtOnce is how many segments are on their way from memory together.
const siftAtOnce = 16

// Sift visits, in order, those of n segments that their attributes and stored masks do not rule out, and any that
// are nil. A scan spends most of its time waiting for memory, so it asks for what matching will read well before.
func (m *Matcher) Sift(n int, segment func(i int) *scene.Segment, visit func(i int) error) error {
	var now, next [siftAtOnce]*scene.Segment
	left := make([]int, 0, 2*siftAtOnce)
	for from := -2 * siftAtOnce; from < n || len(left) > 0; from += siftAtOnce {
		waiting := len(left)
		for i := max(0, from); i < min(n, from+siftAtOnce); i++ {
			s := now[i-from]
			possible, err := m.mayHoldIn(s)
			if err != nil {
				return err
			}
			if possible {
				left = append(left, i)
			}
		}
		now = next
		for i := range next {
			if now[i] != nil && m.readsFactsOf(now[i]) {
				now[i].PrefetchFacts()
			}
			if now[i] != nil && len(m.bound.sites.All) > 0 {
				now[i].PrefetchName()
			}
			if at := from + 2*siftAtOnce + i; at < n {
				next[i] = segment(at)
				next[i].PrefetchHeader()
			}
		}
		for _, i := range left[:waiting] {
			if err := visit(i); err != nil {
				return err
			}
		}
		left = left[:copy(left, left[waiting:])]
	}
	return nil
}

// readsFactsOf reports whether a segment's own list of facts will be needed, and not just its index.
func (m *Matcher) readsFactsOf(segment *scene.Segment) bool {
	if m.bound.lookUps != len(m.facts) || len(m.facts) == 0 || !m.suitsSmall(segment) {
		return m.bound.lookUps > 0
	}
	_, indexed := m.indexed(segment)
	return !indexed
}

// mayHoldIn reads only a segment's header and facts. If it gives true, it has asked for the rest.
func (m *Matcher) mayHoldIn(segment *scene.Segment) (bool, error) {
	if segment == nil {
		return true, nil
	}
	for i, form := range m.forms {
		if possible, err := form.mayHoldIn(segment); possible || err != nil || i == len(m.forms)-1 {
			return possible, err
		}
	}
	if err := m.accept(segment); err != nil {
		return false, err
	}
	var pairs candidates
	if m.pairsIn(segment, &pairs) {
		if noneIn(&pairs) {
			return false, nil
		}
		for i := range m.plan.atoms {
			if n := m.plan.atoms[i].node; n.stored() || n.test == nil {
				segment.PrefetchTable(n.table)
			}
		}
		if len(m.brackets) > 0 && (!m.prefetchSheets(segment) || m.bound.lookUps > len(m.facts)) {
			segment.PrefetchObjects(m.bound.needsBoxes && !segment.HasSheets())
		}
		return true, nil
	}
	for _, i := range m.facts {
		if segment.Fact(m.plan.atoms[i].node.test.Fact) == nil {
			return false, nil
		}
	}
	segment.PrefetchObjects(!m.prefetchSheets(segment) && m.bound.needsBoxes)
	return true, nil
}

// prefetchSheets asks for the parts of a segment's envelope that the query reads, and reports whether there are any.
func (m *Matcher) prefetchSheets(segment *scene.Segment) (bounded bool) {
	if !segment.HasSheets() {
		return false
	}
	m.glance.Open(segment, m.source.sites, nil)
	for _, n := range m.bound.enveloped {
		bounded = m.glance.Bounded(n.enveloped) || bounded
	}
	return bounded
}
