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
	manyEvents   = 8 << 10
	eventsAtOnce = 256 // that a thread adds, since the collector's memory is slow to move between cores
	fewEvents    = 8   // which are looked through, and not up
)

// collector gathers the events of one video, from any number of threads.
type collector struct {
	reserve       func(video string, bytes int64) error
	video         *scene.Segment // any of its segments
	byFirstObject bool

	lock   sync.Mutex
	events []castEvent
	form   int              // where those of the form in hand start
	seen   map[eventKey]int // those after its first few
}

type eventKey struct {
	cast   cast
	frames tracks.Span
}

func (c *collector) startForm() {
	if c.form = len(c.events); len(c.seen) > 0 {
		clear(c.seen)
	}
}

// reset gives up the memory for many, which was reserved only for one video.
func (c *collector) reset() {
	if c.events = c.events[:0]; cap(c.events) > manyEvents {
		c.events, c.seen = nil, nil
	}
	c.startForm()
}

func (c *collector) addAll(events []castEvent) (err error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	for i := 0; i < len(events) && err == nil; i++ {
		err = c.add(&events[i])
	}
	return err
}

// add keeps, of the events with the same objects and frames, that whose ids sort first.
func (c *collector) add(e *castEvent) error {
	key := eventKey{e.cast, e.Span}
	if at, seen := c.find(key); seen {
		if slices.Compare(e.Objects, c.events[at].Objects) <= 0 {
			c.events[at] = *e
		}
		return nil
	}
	count := len(c.events) + 1
	if count > MaxEvents {
		return TooManyEvents()
	}
	if c.reserve != nil && count%reserveEvery == 0 {
		// An event, its entry in seen, and the room that both take while they grow.
		if err := c.reserve(c.video.Video(), int64(count)*int64(400+8*len(e.Steps)+16*len(e.Objects))); err != nil {
			return err
		}
	}
	if count-c.form > fewEvents {
		if c.seen == nil {
			c.seen = map[eventKey]int{}
		}
		c.seen[key] = len(c.events)
	}
	c.events = append(c.events, *e)
	return nil
}

func (c *collector) find(key eventKey) (at int, seen bool) {
	for at := c.form; at < min(c.form+fewEvents, len(c.events)); at++ {
		if c.events[at].Span == key.frames && c.events[at].cast == key.cast {
			return at, true
		}
	}
	at, seen = c.seen[key]
	return at, seen
}

// collectInto searches the source, and adds the events of each assignment.
func (m *Matcher) collectInto(c *collector) {
	if m.into = c; m.collects == nil {
		m.collects = m.collect
	}
	m.found = m.collects
	if m.matchEach(); m.err == nil && len(m.pending) > 0 {
		m.err = c.addAll(m.pending)
	}
	m.pending = m.pending[:0]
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
		if m.pending = append(m.pending, e); len(m.pending) == eventsAtOnce {
			if m.err, m.pending = cmp.Or(m.err, m.into.addAll(m.pending)), m.pending[:0]; m.err != nil {
				return true
			}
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
