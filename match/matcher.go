package match

import (
	"equivocal/predicate"
	"equivocal/scene"
)

// Matcher matches one bound query. It serves one goroutine, and keeps its memory from one segment to the next.
type Matcher struct {
	search
	bound   *Bound
	planned bool
	fps     float64 // for which the plan was made
	facts   []uint8 // the atoms that look up an attribute
}

// Matcher makes a matcher. Stop, which may be nil, is called now and then; when it returns true, the call in hand returns ErrStopped.
func (b *Bound) Matcher(stop func() bool) *Matcher {
	m := &Matcher{bound: b}
	m.stop, m.source.sites = stop, &b.sites
	return m
}

// Holds reports whether the event occurs in the segment.
func (m *Matcher) Holds(segment *scene.Segment) (bool, error) {
	if err := m.accept(segment); err != nil {
		return false, err
	}
	m.source.openSegment(segment)
	m.found = nil
	return m.match() && m.err == nil, m.err
}

// accept checks that the segment's video offers what the query needs, and plans for its frame rate.
func (m *Matcher) accept(segment *scene.Segment) error {
	b := m.bound
	if missing := b.needs &^ predicate.Has(segment); missing != 0 {
		if b.sites.Of(segment.Video()).Ground != nil {
			missing &^= predicate.Metres
		}
		if missing != 0 {
			return predicate.Refusal("the query", missing, "", segment.Video())
		}
	}
	if !m.planned || b.inSeconds && m.fps != segment.FPS {
		m.plan.reset(limitOf(b.Query.Within, segment.FPS))
		for i, nodes := range b.steps {
			m.plan.addStep(nodes, timingOf(b.Query.Steps[i], segment.FPS))
		}
		m.usePlan()
		m.planned, m.fps = true, segment.FPS
	}
	return nil
}

func (m *Matcher) usePlan() {
	m.finishPlan()
	m.plan.putCheapFirst()
	clear(m.tables)
	m.facts = m.facts[:0]
	for i, a := range m.plan.atoms {
		if a.node != nil && a.node.test != nil && a.node.test.Attribute {
			m.facts = append(m.facts, uint8(i))
		}
	}
}

func (m *Matcher) match() bool { return m.begin() && m.useStored() && m.run() }

// useStored narrows the candidates by attributes, and points atoms at the
// standard tables. It reports whether every variable still has a candidate.
func (m *Matcher) useStored() bool {
	segment := m.source.segments[0]
	if len(m.source.segments) > 1 {
		clear(m.tables)
		return true
	}
	masked := segment.Flags&scene.Masked != 0
	for _, i := range m.facts {
		a := &m.plan.atoms[i]
		fact := segment.Fact(a.node.test.Fact)
		if fact == nil {
			return false
		}
		if m.allowed[a.a%slots] &= fact.Subjects; m.allowed[a.a%slots] == 0 && segment.Objects <= fewObjects {
			return false
		}
		if m.tables[i].words = nil; masked && fact.Property() {
			m.tables[i] = table{words: segment.Table(scene.VisibleTable), strideA: m.width}
		}
	}
	for i := range m.plan.atoms {
		n, t := m.plan.atoms[i].node, &m.tables[i]
		switch {
		case n == nil || !n.tabled:
		case !masked:
			t.words = nil
		case !n.table.Paired():
			*t = table{segment.Table(n.table), m.width, 0}
		case n.swapped:
			*t = table{segment.Table(n.table), m.width, m.width * segment.Objects}
		default:
			*t = table{segment.Table(n.table), m.width * segment.Objects, m.width}
		}
	}
	return true
}
