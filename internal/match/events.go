package match

import (
	"cmp"
	"slices"

	"equivocal/fault"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// MaxEvents is the most events that one query may give.
const MaxEvents = 1_000_000

const reserveEvery = 1 << 10 // events

// TooManyEvents is the refusal of a query that gives more than MaxEvents.
func TooManyEvents() error {
	return fault.New(fault.OverLimit, "the query gives more than %d events", MaxEvents).
		WithHint("narrow it: name each object's class, add a Duration, or tie its steps together with Within")
}

// Event is one occurrence of a query, in the video's own frame numbers.
type Event struct {
	tracks.Span
	Objects []string      // the id of each of Bound.Variables
	Steps   []tracks.Span // each step's whole run
}

// cast is a set of objects, in ascending order.
type cast [query.MaxVariables]int32

type eventKey struct {
	cast   cast
	frames span
}

type castEvent struct {
	Event
	cast cast
}

// Events finds the events in a video, given all its segments. They are ordered by frames, then ids.
func (m *Matcher) Events(segments []*scene.Segment) ([]Event, error) {
	if len(segments) > 1 {
		var err error
		if segments, err = scene.InOrder(segments); err != nil {
			return nil, err
		}
	}
	if len(segments) == 0 {
		return nil, nil
	}
	found, err := m.addEvents(nil, segments)
	if err != nil {
		return nil, err
	}
	return inOrder(found, mergeGap(m.bound.Query, segments[0].FPS)), nil
}

func (m *Matcher) addEvents(events []castEvent, segments []*scene.Segment) (_ []castEvent, err error) {
	for _, form := range m.forms {
		form.Reserve, form.ByFirstObject = m.Reserve, m.ByFirstObject
		events, err = form.addEvents(events, segments)
		if err != nil {
			return nil, err
		}
	}
	if m.forms != nil {
		return events, nil
	}
	for _, segment := range segments {
		if err := m.accept(segment); err != nil {
			return nil, err
		}
	}
	m.source.openVideo(segments)
	c := collector{Matcher: m, events: events}
	m.found = c.collect
	m.match()
	return c.events, m.err
}

// inOrder merges events, unless the gap is negative, and sorts them.
func inOrder(found []castEvent, gap int) []Event {
	if gap >= 0 {
		found = merged(found, gap)
	}
	var events []Event
	for _, e := range found {
		events = append(events, e.Event)
	}
	slices.SortFunc(events, compareEvents)
	return events
}

func compareEvents(a, b Event) int {
	if order := cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Last, b.Last)); order != 0 {
		return order
	}
	return slices.Compare(a.Objects, b.Objects)
}

type collector struct {
	*Matcher
	events []castEvent
	seen   map[eventKey]int
}

func (c *collector) admit(events int) error {
	switch {
	case events > MaxEvents:
		return TooManyEvents()
	case c.Reserve != nil && events%reserveEvery == 0:
		// An event, its entry in seen, and the room that both take while they grow.
		each := 400 + 8*len(c.bound.steps) + 16*len(c.bound.variables)
		return c.Reserve(int64(events) * int64(each))
	}
	return nil
}

// collect adds the present assignment's events. Of those with the same objects and frames, it keeps that whose ids sort first.
func (c *collector) collect() (stop bool) {
	var key eventKey
	var ids []string
	for frames, runs := range c.loadTimeline().occurrences() {
		if ids == nil {
			ids = make([]string, len(c.bound.variables))
			for i := range ids {
				ids[i], key.cast[i] = c.source.id(c.chosen[i]), int32(c.chosen[i])
			}
			unordered := key.cast[:len(ids)]
			if c.ByFirstObject && len(ids) > 0 {
				unordered = unordered[1:]
			}
			slices.Sort(unordered)
		}
		key.frames = frames
		at, seen := c.seen[key]
		if seen && slices.Compare(c.events[at].Objects, ids) < 0 {
			continue
		}
		if !seen {
			at = len(c.events)
			if c.err = c.admit(at + 1); c.err != nil {
				return true
			}
			if c.seen == nil {
				c.seen = map[eventKey]int{}
			}
			c.seen[key], c.events = at, append(c.events, castEvent{})
		}
		c.events[at] = castEvent{c.event(frames, ids, runs), key.cast}
	}
	return false
}

func (s *search) event(frames span, ids []string, runs []span) Event {
	origin := s.source.segments[0].Origin
	inVideo := func(s span) tracks.Span {
		return tracks.Span{First: int32(origin + s.first), Last: int32(origin + s.last)}
	}
	e := Event{Span: inVideo(frames), Objects: ids, Steps: make([]tracks.Span, len(runs))}
	for i, run := range runs {
		e.Steps[i] = inVideo(run)
	}
	return e
}

// merged joins events of the same objects that have at most so many frames between them.
// Each step of the result reaches from its first run to its last, among those with as many steps as the first.
func merged(events []castEvent, gap int) []castEvent {
	slices.SortStableFunc(events, func(a, b castEvent) int {
		return cmp.Or(slices.Compare(a.cast[:], b.cast[:]), compareEvents(a.Event, b.Event))
	})
	var joined []castEvent
	for _, e := range events {
		n := len(joined)
		if n == 0 || joined[n-1].cast != e.cast || int(e.First)-int(joined[n-1].Last)-1 > gap {
			joined = append(joined, e)
			continue
		}
		into := &joined[n-1]
		into.Last = max(into.Last, e.Last)
		if len(e.Steps) != len(into.Steps) {
			continue
		}
		for i, run := range e.Steps {
			into.Steps[i] = tracks.Span{First: min(into.Steps[i].First, run.First), Last: max(into.Steps[i].Last, run.Last)}
		}
	}
	return joined
}
