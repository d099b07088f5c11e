package find

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/tracks"
)

// eventsRequest asks for events, and for what can only be told of them where the segments are.
type eventsRequest struct {
	request
	Footage  map[string]tracks.Span // of the videos that may go on beyond their boxes, if that matters
	Classes  bool
	Severity *predicate.Sites // if not nil, the calibrations by which to measure it
}

// videoEvents is the events of one video.
type videoEvents struct {
	Video      string
	Events     []match.Event
	Classes    []string   `json:",omitempty"` // of each event's first object, in lower case
	Severities []severity `json:",omitempty"`
}

// severity has find_severity's own columns, in their order.
type severity [6]*float64

// MatchEvents yields the videos that have events.
var MatchEvents = dataset.Operation[eventsRequest, videoEvents]{
	Name:    "find",
	Produce: matchEvents,
	Compare: func(a, b videoEvents) int { return strings.Compare(a.Video, b.Video) },
}

// eachVideoWithEvents runs MatchEvents, and holds the sum of any shards to the limit that each has.
// It adds the videos that have no segments.
func eachVideoWithEvents(d *dataset.Dataset, r eventsRequest, visit func(videoEvents) error) (err error) {
	var unseen []videoEvents
	if r.Footage, unseen, err = emptyFootage(d, r.request); err != nil {
		return err
	}
	total := 0
	err = MatchEvents.Run(d.Segments, r, func(found videoEvents) error {
		if total += len(found.Events); total > match.MaxEvents {
			return match.TooManyEvents()
		}
		for ; len(unseen) > 0 && unseen[0].Video < found.Video; unseen = unseen[1:] {
			if err := visit(unseen[0]); err != nil {
				return err
			}
		}
		return visit(found)
	})
	if err != nil {
		return err
	}
	return dataset.YieldEach(unseen, visit)
}

func matchEvents(segments *dataset.Segments, r eventsRequest, yield func(videoEvents) error) error {
	const videosAtOnce = 4096
	workers := NewWorkers(segments.Call, r.Bound.Bound)
	describe, err := r.describer(segments.Call.Context())
	if err != nil {
		return err
	}
	want := r.selection()
	want.WholeVideos, want.Boxes = true, want.Boxes || r.Severity != nil
	var total atomic.Int64
	return segments.Scan(want, func(batch dataset.Batch) error {
		for videos := range slices.Chunk(batch.ByVideo(), videosAtOnce) {
			events, err := workers.events(videos, r.Footage, &total)
			if err != nil {
				return err
			}
			for i, video := range videos {
				if len(events[i]) == 0 {
					continue
				}
				found, err := describe(video, events[i])
				if err != nil {
					return err
				}
				if err := yield(found); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// events finds those of each video, and adds their number to a total.
func (w *Workers) events(
	videos []dataset.Video, footage map[string]tracks.Span, total *atomic.Int64,
) ([][]match.Event, error) {
	events := make([][]match.Event, len(videos))
	return events, w.each(len(videos), func(m *match.Matcher, i int) (err error) {
		videos[min(i+prefetchAhead, len(videos)-1)].Scenes[0].Prefetch()
		events[i], err = w.eventsOfVideo(m, videos[i], footage)
		if err != nil || len(events[i]) == 0 {
			return err
		}
		if total.Add(int64(len(events[i]))) > match.MaxEvents {
			return match.TooManyEvents()
		}
		return nil
	})
}

// eventsOfVideo lets one thread at a time take more than its share of the memory.
func (w *Workers) eventsOfVideo(
	m *match.Matcher, video dataset.Video, footage map[string]tracks.Span,
) ([]match.Event, error) {
	exclusive := false
	m.Reserve = func(bytes int64) error {
		if bytes > w.settings.Heap() {
			return w.settings.OverMemory("the events of video %q", video.Name)
		}
		if !exclusive && bytes > w.settings.Heap()/8/int64(len(w.matchers)) {
			w.large.Lock()
			exclusive = true
		}
		return w.ctx.Err()
	}
	defer func() {
		if exclusive {
			w.large.Unlock()
		}
	}()
	if frames, ok := footage[video.Name]; ok {
		return m.EventsInFootage(video.Scenes, frames)
	}
	return m.Events(video.Scenes)
}

// describer returns a function that adds to a video's events what was asked for.
func (r eventsRequest) describer(ctx context.Context) (func(dataset.Video, []match.Event) (videoEvents, error), error) {
	var gauge *predicate.Gauge
	if r.Severity != nil {
		var err error
		if gauge, err = predicate.NewGauge(r.Severity); err != nil {
			return nil, err
		}
	}
	return func(video dataset.Video, events []match.Event) (found videoEvents, err error) {
		found = videoEvents{Video: video.Name, Events: events}
		if r.Classes {
			found.Classes = firstClasses(video.Scenes, events)
		}
		if gauge != nil {
			found.Severities, err = severities(ctx, gauge, video.Scenes, events)
		}
		return found, err
	}, nil
}

func firstClasses(scenes []*scene.Segment, events []match.Event) []string {
	byID := map[string]string{}
	for _, s := range scenes {
		for statement := range s.Statements() {
			if statement.Kind == scene.Attribute && strings.EqualFold(statement.Key, tracks.Class) {
				byID[s.ID(statement.Objects[0])] = strings.ToLower(statement.Value)
			}
		}
	}
	classes := make([]string, len(events))
	for i, e := range events {
		if len(e.Objects) > 0 {
			classes[i] = byID[e.Objects[0]]
		}
	}
	return classes
}

func severities(
	ctx context.Context, gauge *predicate.Gauge, scenes []*scene.Segment, events []match.Event,
) ([]severity, error) {
	all := make([]severity, len(events))
	for i, e := range events {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var pair [2]string // the second stays empty for ego
		copy(pair[:], e.Objects)
		s, err := gauge.Measure(scenes, pair, e.Span)
		if err != nil {
			return nil, err
		}
		values := [...]float64{s.Distance, s.Gap, s.ClosingSpeed, s.TimeToCollision, s.PostEncroachment, s.Angle}
		for column, value := range values {
			if !math.IsNaN(value) && !math.IsInf(value, 0) {
				all[i][column] = new(math.Round(value*1000) / 1000) // millimetres or milliseconds
			}
		}
	}
	return all, nil
}
