package match

import (
	"cmp"
	"slices"
	"sync"

	"equivocal/internal/scene"
	"equivocal/tracks"
)

const (
	reserveEvery = 1 << 10 // events
	manyEvents   = 16 * reserveEvery
)

// collector gathers the events that one thread finds in one video.
type collector struct {
	byFirstObject bool
	budget        *budget

	events   []castEvent
	form     int // where those of the form in hand start
	distinct int // how many there were when repeats were last dropped
	reserved int
}

// budget counts the events that all threads hold.
type budget struct {
	reserve func(video string, bytes int64) error
	video   *scene.Segment
	lock    sync.Mutex
	events  int
}

func (c *collector) start(shared *budget, byFirstObject bool) {
	*c = collector{budget: shared, byFirstObject: byFirstObject, events: c.events[:0]}
}

// end gives up the memory for many, which was reserved only for this video.
func (c *collector) end() {
	if cap(c.events) > manyEvents {
		c.events = nil
	}
}

// add may keep an event that repeats another, until tidy.
func (c *collector) add(e *castEvent) error {
	if c.events = append(c.events, *e); len(c.events)%reserveEvery != 0 {
		return nil
	}
	if len(c.events) > manyEvents+2*c.distinct {
		if err := c.tidy(); err != nil {
			return err
		}
	}
	c.budget.lock.Lock()
	defer c.budget.lock.Unlock()
	c.budget.events, c.reserved = c.budget.events+len(c.events)-c.reserved, len(c.events)
	if c.budget.reserve == nil {
		return nil
	}
	// An event, and the room that the list takes while it grows.
	return c.budget.reserve(c.budget.video.Video(), int64(c.budget.events)*int64(200+8*len(e.Steps)+16*len(e.Objects)))
}

func compareCast(a, b *castEvent) int {
	if a.Span != b.Span {
		return cmp.Or(int(a.First)-int(b.First), int(a.Last)-int(b.Last))
	}
	return cmp.Or(slices.Compare(a.cast[:], b.cast[:]), slices.Compare(a.Objects, b.Objects))
}

// tidy sorts the events of the form in hand, and drops repeats.
func (c *collector) tidy() error {
	if len(c.events) > c.form+1 {
		slices.SortFunc(c.events[c.form:], func(a, b castEvent) int { return compareCast(&a, &b) })
	}
	return c.dropRepeats()
}

// dropRepeats keeps, of the events with the same objects and frames, that whose ids sort first.
func (c *collector) dropRepeats() error {
	kept := c.form
	for i := c.form; i < len(c.events); i++ {
		if e := &c.events[i]; kept == c.form || e.Span != c.events[kept-1].Span || e.cast != c.events[kept-1].cast {
			c.events[kept], kept = *e, kept+1
		}
	}
	if c.events, c.distinct = c.events[:kept], kept; kept > MaxEvents {
		return TooManyEvents()
	}
	return nil
}

// take merges in another's events. Both must be tidy.
func (c *collector) take(other *collector) error {
	own, others := len(c.events), len(other.events)
	c.events = append(c.events, other.events...)
	for others > 0 {
		if to := &c.events[own+others-1]; own > c.form && compareCast(&c.events[own-1], &other.events[others-1]) > 0 {
			*to, own = c.events[own-1], own-1
		} else {
			*to, others = other.events[others-1], others-1
		}
	}
	c.reserved += other.reserved
	return c.dropRepeats()
}

// collectAll searches the source, and adds the events of each assignment.
func (m *Matcher) collectAll(c *collector) error {
	if m.into = c; m.collects == nil {
		m.collects = m.collect
	}
	m.found = m.collects
	if m.matchEach(); m.err != nil {
		return m.err
	}
	return c.tidy()
}

func (m *Matcher) collect() (stop bool) {
	var e castEvent
	var ids []string
	for frames, runs := range m.loadTimeline().occurrences() {
		if ids == nil {
			ids = m.idSlab.Take(len(m.bound.variables))
			for i := range ids {
				ids[i], e.cast[i] = m.source.id(m.chosen[i]), int32(m.chosen[i])
			}
			unordered := e.cast[:len(ids)]
			if m.into.byFirstObject && len(ids) > 0 {
				unordered = unordered[1:]
			}
			slices.Sort(unordered)
		}
		e.Event = m.event(frames, ids, runs)
		if err := m.into.add(&e); err != nil {
			m.err = err
			return true
		}
	}
	return false
}

func (s *search) event(frames span, ids []string, runs []span) Event {
	origin := s.source.segments[0].Origin
	inVideo := func(s span) tracks.Span {
		return tracks.Span{First: int32(origin + s.first), Last: int32(origin + s.last)}
	}
	e := Event{Span: inVideo(frames), Objects: ids, Steps: s.spanSlab.Take(len(runs))}
	for i, run := range runs {
		e.Steps[i] = inVideo(run)
	}
	return e
}
