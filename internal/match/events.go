package match

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"equivocal/fault"
	"equivocal/internal/parallel"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// MaxEvents is the most events that one query may give.
const MaxEvents = 1_000_000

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

type castEvent struct {
	Event
	cast cast
}

// Events finds the events in a video, given all its segments. They are ordered by frames, then ids.
func (m *Matcher) Events(segments []*scene.Segment) ([]Event, error) {
	return m.EventsWith(segments, nil)
}

// EventsWith is Events for one who may have the video's roster.
func (m *Matcher) EventsWith(segments []*scene.Segment, roster *Roster) ([]Event, error) {
	if len(segments) > 1 {
		var err error
		if segments, err = scene.InOrder(segments); err != nil {
			return nil, err
		}
	}
	if len(segments) == 0 {
		return nil, nil
	}
	if roster == nil {
		roster = NewRoster(segments)
	}
	c := &m.collector
	c.reserve, c.video, c.byFirstObject = m.Reserve, segments[0], m.ByFirstObject
	defer c.reset()
	if err := m.addEvents(c, segments, roster); err != nil || len(c.events) == 0 {
		return nil, err
	}
	return inOrder(m.eventSlab.Take(len(c.events))[:0], c.events, mergeGap(m.bound.Query, segments[0].FPS)), nil
}

func (m *Matcher) addEvents(c *collector, segments []*scene.Segment, roster *Roster) error {
	for i, form := range m.forms {
		form.Helpers = nil
		for _, helper := range m.Helpers {
			form.Helpers = append(form.Helpers, helper.forms[i])
		}
		if err := form.addEvents(c, segments, roster); err != nil {
			return err
		}
	}
	if m.forms != nil {
		return nil
	}
	for _, segment := range segments {
		if err := m.accept(segment); err != nil {
			return err
		}
	}
	c.startForm()
	m.source.openWith(segments, roster)
	if len(m.Helpers) > 0 && m.source.objects > fewObjects && m.plan.variables > 0 {
		return m.collectTogether(c)
	}
	m.collectInto(c)
	return m.err
}

// collectTogether has the matcher and its helpers take turns at the objects for the first variable.
func (m *Matcher) collectTogether(c *collector) error {
	team, objects := append([]*Matcher{m}, m.Helpers...), m.source.objects
	for _, helper := range m.Helpers {
		if err := helper.accept(m.source.segments[len(m.source.segments)-1]); err != nil {
			return err
		}
		helper.source.openWith(m.source.segments, m.source.roster)
	}
	var taken atomic.Int64
	turns := func(yield func(int) bool) {
		defer taken.Store(int64(objects)) // if one stops, all do
		for left := objects; left > 0; left = objects - int(taken.Load()) {
			// A turn is long, since neighbours in time share their partners, but short at the end, when threads would wait.
			turn := 1 + min(objects/16, left/2)/len(team)
			end := int(taken.Add(int64(turn)))
			for object := end - turn; object < min(end, objects); object++ {
				if !yield(object) {
					return
				}
			}
		}
	}
	return parallel.Each(context.Background(), len(team), len(team), func(_, i int) error {
		defer func() { team[i].turns = nil }()
		team[i].turns = turns
		team[i].collectInto(c)
		return team[i].err
	})
}

// inOrder merges events, unless the gap is negative, and sorts them into an empty slice.
func inOrder(events []Event, found []castEvent, gap int) []Event {
	if gap >= 0 {
		found = merged(found, gap)
	}
	// Numbers sort several times faster than events, and the other threads wait for this.
	order := make([]int64, 0, fewEvents)
	for i := range found {
		order = append(order, int64(found[i].First)<<32|int64(i))
	}
	slices.Sort(order)
	for i, start := 0, 0; i < len(order); i++ {
		if events = append(events, found[uint32(order[i])].Event); i+1 == len(order) || order[i+1]>>32 != order[i]>>32 {
			slices.SortFunc(events[start:], compareEvents)
			start = i + 1
		}
	}
	return events
}

func compareEvents(a, b Event) int {
	if a.First != b.First {
		return int(a.First) - int(b.First)
	}
	if a.Last != b.Last {
		return int(a.Last) - int(b.Last)
	}
	return slices.Compare(a.Objects, b.Objects)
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
