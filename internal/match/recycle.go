package match

import (
	"sync"

	"equivocal/internal/predicate"
)

// spare is the larger part of a matcher's memory, with no pointer to a segment. Were it made anew for each query of a
// long video, every third would start the collector, which takes a core from the search.
type spare struct {
	work   predicate.Workspace
	stages []predicate.Stage
	memo   memo
	events []castEvent
	seen   map[eventKey]int
}

var spares sync.Pool

// Recycle leaves the matcher's memory to a later one. Neither it nor a mask that it gave may be used afterwards.
func (m *Matcher) Recycle() {
	if m.forms != nil { // a union's own has none
		for _, form := range m.forms {
			form.Recycle()
		}
		return
	}
	s := &spare{m.source.work.Emptied(), m.source.stages[:0], m.memo, m.collector.events, m.collector.seen}
	clear(s.stages[:cap(s.stages)])
	clear(s.events[:cap(s.events)])
	s.memo.reset()
	spares.Put(s)
}

func (m *Matcher) takeSpare() {
	if s, ok := spares.Get().(*spare); ok {
		m.source.work, m.source.stages, m.memo = s.work, s.stages, s.memo
		m.collector.events, m.collector.seen = s.events, s.seen
	}
}
