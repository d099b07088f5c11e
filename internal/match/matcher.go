package match

import (
	"equivocal/internal/arena"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

// Matcher matches one bound query. It serves one goroutine, and keeps its memory from one segment to the next.
type Matcher struct {
	// Reserve, if set, is told now and then how many bytes the events of the video in hand take. It may wait, or refuse.
	Reserve func(video string, bytes int64) error
	// ByFirstObject keeps events apart that differ only in which of their objects comes first, as those of Near(a, b) do.
	ByFirstObject bool

	// Helpers, if set, are idle matchers of the same query. Each takes a thread, and a share of a long video.
	Helpers []*Matcher

	search
	collector collector
	into      *collector  // its own, or that of the matcher which it works for
	pending   []castEvent // for that
	collects  func() bool // collect, bound once
	idSlab    arena.Slab[string]
	eventSlab arena.Slab[Event]
	bound     *Bound
	planned   bool
	fps       float64            // for which the plan was made
	facts     []uint8            // the atoms that look up an attribute
	index     *scene.Index       // in which it last did
	columns   [][]scene.Subjects // theirs there, unless it lacks one
	small     small
	brackets  []bracket       // of the small search's atoms that are not stored, the cheapest first
	glance    predicate.Stage // for reading envelopes
	forms     []*Matcher      // of a union, which do all of its matching
}

// Matcher makes a matcher. Stop, which may be nil, is called now and then; when it returns true, the call in hand returns ErrStopped.
func (b *Bound) Matcher(stop func() bool) *Matcher {
	m := &Matcher{bound: b}
	m.stop, m.source.sites = stop, &b.sites
	if b.Query.Union == nil {
		m.takeSpare()
		return m
	}
	for _, form := range b.Forms() {
		m.forms = append(m.forms, form.Matcher(stop))
	}
	return m
}

// Holds reports whether the event occurs in the segment.
func (m *Matcher) Holds(segment *scene.Segment) (bool, error) {
	for i, form := range m.forms {
		if holds, err := form.Holds(segment); holds || err != nil || i == len(m.forms)-1 {
			return holds, err
		}
	}
	if err := m.accept(segment); err != nil {
		return false, err
	}
	if holds, known := m.holdsInSmall(segment); known {
		return holds, m.err
	}
	m.source.openSegment(segment)
	m.found = nil
	return m.match() && m.err == nil, m.err
}

// accept checks that the segment's video offers what the query needs, and plans for its frame rate.
func (m *Matcher) accept(segment *scene.Segment) error {
	b := m.bound
	if err := b.check(segment); err != nil {
		return err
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
	m.facts, m.index, m.small.usable = m.facts[:0], nil, false
	suits := true
	for i, a := range m.plan.atoms {
		if a.node != nil && a.node.test != nil && a.node.test.Attribute {
			m.facts = append(m.facts, uint8(i))
		} else if a.node == nil || !a.node.hasBracket() {
			suits = false
		}
	}
	if suits {
		m.prepareSmall()
	}
}

// tableIn finds the masks of a tabled node, or of a property's subjects, in a Masked segment.
func (n *node) tableIn(segment *scene.Segment, width int) table {
	t := table{segment.Table(n.table), width, 0}
	if n.swapped {
		t.strideB = width * segment.Objects
	} else if n.table.Paired() {
		t.strideA, t.strideB = width*segment.Objects, width
	}
	return t
}

func (m *Matcher) match() bool { return m.begin() && m.useStored() && m.run() }

// matchEach is match for one who is to be told of every assignment, which the small search lists sooner.
func (m *Matcher) matchEach() {
	if len(m.source.segments) > 1 || !m.listInSmall(m.source.segments[0]) {
		m.match()
	}
}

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
			m.tables[i] = a.node.tableIn(segment, m.width)
		}
	}
	for i := range m.plan.atoms {
		if n := m.plan.atoms[i].node; n != nil && n.tabled {
			if m.tables[i].words = nil; masked {
				m.tables[i] = n.tableIn(segment, m.width)
			}
		}
	}
	return true
}
