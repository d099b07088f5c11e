package find

import (
	"slices"
	"strings"
	"sync/atomic"

	"equivocal/internal/gauge"
	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/tracks"
)

// EventsRequest asks for events, and for what can only be told of them where the segments are.
type EventsRequest struct {
	request
	Footage  map[string]tracks.Span // of the videos that may go on beyond their boxes, if that matters
	Classes  bool
	ByObject bool // each object has its own events, and tracks are listed
	Wanted   gauge.EventOptions
	Sites    predicate.Sites // that what is wanted reads
}

// NewEventsRequest binds a query for the videos that the arguments videos and filter choose.
func NewEventsRequest(d *dataset.Dataset, query string, videos []string, filter []byte) (EventsRequest, error) {
	r, err := newRequest(d, query, videos, filter)
	return EventsRequest{request: r}, err
}

// Summarize asks for statistics of measures, such as "max Speed(a)", over each event.
func (r *EventsRequest) Summarize(d *dataset.Dataset, measures []string) error {
	if len(measures) == 0 {
		return nil
	}
	catalog, err := d.Catalog(r.Videos)
	if err != nil {
		return err
	}
	r.Wanted.Summaries, _, err = gauge.BindSummaries(measures, r.Variables(), catalog)
	return err
}

// VideoEvents is the events of one video.
type VideoEvents struct {
	Video   string
	FPS     float64
	Events  []match.Event
	Details []gauge.Detail `json:",omitempty"` // of each event, if any were asked for
	Tracks  []gauge.Track  `json:",omitempty"`
}

// MatchEvents yields the videos that have events, or by object all that have boxes.
var MatchEvents = dataset.Operation[EventsRequest, VideoEvents]{
	Name:    "find",
	Produce: matchEvents,
	Compare: func(a, b VideoEvents) int { return strings.Compare(a.Video, b.Video) },
}

// EachVideo runs MatchEvents, and holds the sum of any shards to the limit that each has.
// It adds the videos that have no segments.
func EachVideo(d *dataset.Dataset, r EventsRequest, visit func(VideoEvents) error) (err error) {
	var unseen []VideoEvents
	if r.Footage, unseen, err = emptyFootage(d, r.request); err != nil {
		return err
	}
	total := 0
	err = MatchEvents.Run(d.Segments, r, func(found VideoEvents) error {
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

func matchEvents(segments *dataset.Segments, r EventsRequest, yield func(VideoEvents) error) error {
	if err := r.Sites.Check(); err != nil {
		return err
	}
	workers := NewWorkers(segments.Call, r.Bound)
	defer workers.forget()
	want := r.selection()
	want.Boxes = want.Boxes || r.Wanted.NeedsBoxes()
	want.Forget = workers.forget
	if r.ByObject { // every track is listed
		want.MayHold = nil
	}
	var (
		total   atomic.Int64
		events  [][]match.Event
		found   []VideoEvents
		holding []dataset.Video
	)
	known := recentEvents(segments, &r)
	// One thread yields a batch's events while the others match the next.
	yieldFound := func() error {
		defer func() { found = slices.Delete(found, 0, len(found)) }()
		return dataset.YieldEach(found, yield)
	}
	err := segments.ScanVideos(want, func(videos []dataset.Video) (err error) {
		clear(events)
		events, holding = slices.Grow(events[:0], len(videos))[:len(videos)], holding[:0]
		if known.whole {
			err = yieldFound()
		} else {
			err = workers.events(segments, events, videos, &r, &total, yieldFound)
		}
		if err != nil {
			return err
		}
		for i, video := range videos {
			if known.add(video.Name, events[i]); known.whole {
				events[i] = known.of(video.Name)
			}
			if len(events[i]) > 0 || r.ByObject {
				found = append(found, VideoEvents{Video: video.Name, FPS: video.Scenes[0].FPS, Events: events[i]})
				holding = append(holding, video)
			}
		}
		return workers.describe(found, holding, &r)
	})
	if err != nil {
		return err
	}
	if err := yieldFound(); err != nil {
		return err
	}
	return known.keep(segments)
}

// describe adds to the events of some videos what was asked for.
func (w *Workers) describe(found []VideoEvents, videos []dataset.Video, r *EventsRequest) error {
	if !r.Classes && !r.ByObject && !r.Wanted.NeedsBoxes() {
		return nil
	}
	gauges := make([]*gauge.Gauge, len(w.matchers))
	return parallel.Each(w.ctx, len(gauges), len(videos), func(thread, i int) (err error) {
		if gauges[thread] == nil {
			gauges[thread] = gauge.New(w.ctx, &r.Sites)
		}
		g := gauges[thread]
		if err := g.Open(videos[i].Scenes); err != nil {
			return err
		}
		if r.ByObject {
			found[i].Tracks = g.Tracks()
		}
		found[i].Details, err = g.Details(found[i].Events, &r.Wanted)
		return err
	})
}

// events finds those of each video, and adds their number to a total. It calls meanwhile at least once.
func (w *Workers) events(
	of *dataset.Segments, events [][]match.Event, videos []dataset.Video, r *EventsRequest, total *atomic.Int64, meanwhile func() error,
) error {
	find := func(m *match.Matcher, i int) (err error) {
		m.ByFirstObject = r.ByObject
		events[i], err = w.eventsOfVideo(m, of, videos[i], r.Footage)
		if len(events[i]) > 0 && total.Add(int64(len(events[i]))) > match.MaxEvents {
			return match.TooManyEvents()
		}
		return err
	}
	segments := 0
	for i := range videos {
		segments += len(videos[i].Scenes)
	}
	// One that is over half of a thread's share would keep the others waiting, so all work on it together.
	isLong := func(i int) bool { return 2*len(w.matchers)*len(videos[i].Scenes) > segments }
	for i := range videos {
		if !isLong(i) {
			continue
		}
		if err := meanwhile(); err != nil { // which may free as much memory as this needs
			return err
		}
		if err := w.together(func(m *match.Matcher) error { return find(m, i) }); err != nil {
			return err
		}
	}
	onlySegment := func(i int) *scene.Segment {
		if len(videos[i].Scenes) > 1 {
			return nil
		}
		return videos[i].Scenes[0]
	}
	return w.sift(len(videos), meanwhile, onlySegment, func(m *match.Matcher, i int) error {
		if isLong(i) {
			return nil
		}
		return find(m, i)
	})
}

// eventsOfVideo lets one thread at a time take more than its share of the memory.
func (w *Workers) eventsOfVideo(
	m *match.Matcher, of *dataset.Segments, video dataset.Video, footage map[string]tracks.Span,
) ([]match.Event, error) {
	if m.Reserve == nil {
		m.Reserve = func(video string, bytes int64) error { return w.reserve(m, video, bytes) }
	}
	defer func() {
		if w.holder.Load() == m {
			w.holder.Store(nil)
			w.large.Unlock()
		}
	}()
	if frames, ok := footage[video.Name]; ok {
		return m.EventsInFootage(video.Scenes, frames)
	}
	return m.EventsWith(video.Scenes, of.Roster(video))
}

func (w *Workers) reserve(m *match.Matcher, video string, bytes int64) error {
	if bytes > w.settings.Heap() {
		return w.settings.OverMemory("the events of video %q", video)
	}
	if w.holder.Load() != m && bytes > w.settings.Heap()/8/int64(len(w.matchers)) {
		w.large.Lock()
		w.holder.Store(m)
	}
	return w.ctx.Err()
}
