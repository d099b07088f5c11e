package engine

import (
	"fmt"
	"slices"
	"sync/atomic"

	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/pgcall"
)

func init() {
	pgcall.Register("find_segments", findSegments)
	pgcall.Register("find", find)
}

const (
	segmentsPerTurn = 256 // that a thread takes at a time
	prefetchAhead   = 2   // segments, or videos
)

// finder is a query bound to the dataset that it is asked of.
type finder struct {
	*dataset
	bound    *match.Bound
	want     selection
	matchers []*match.Matcher // one for each thread, made when it first works
	// inspects says that whoever visits events reads their segments too, which shards must then send.
	inspects bool
}

// bind parses a query and checks it against the dataset.
func (d *dataset) bind(text string) (*match.Bound, error) { return d.bindIn(text, nil) }

// bindIn is bind for some of the dataset's videos, or for all if videos is nil.
func (d *dataset) bindIn(text string, videos []string) (*match.Bound, error) {
	q, err := d.parse(text)
	if err != nil {
		return nil, err
	}
	catalog, err := d.catalogOf(videos)
	if err != nil {
		return nil, err
	}
	return match.Bind(q, catalog)
}

// finder prepares to match a bound query in some videos, or in all if videos is nil.
func (d *dataset) finder(bound *match.Bound, videos []string) *finder {
	threads := min(d.call.Threads, d.call.WorkersPerGather+1)
	return &finder{dataset: d, bound: bound, want: selection{videos: videos, boxes: bound.NeedsBoxes()}, matchers: make([]*match.Matcher, threads)}
}

// finderFromArgs reads the arguments dataset, query, videos and filter.
func finderFromArgs(c *pgcall.Call) (*finder, error) {
	var name, text string
	var videos []string
	var filter []byte
	if err := c.Args(&name, &text, &videos, &filter); err != nil {
		return nil, err
	}
	return newFinder(c, name, text, videos, filter)
}

func newFinder(c *pgcall.Call, name, text string, videos []string, filter []byte) (*finder, error) {
	d, err := openDataset(c, name)
	if err != nil {
		return nil, err
	}
	if videos, err = d.chooseVideos(videos, filter); err != nil {
		return nil, err
	}
	bound, err := d.bindIn(text, videos)
	if err != nil {
		return nil, err
	}
	return d.finder(bound, videos), nil
}

// question is the finder's key in the result cache.
func (f *finder) question(function string) string {
	return fmt.Sprintf("%s %#v %s", function, f.want.videos, f.bound)
}

// each shares n pieces of work among the threads.
func (f *finder) each(n int, work func(m *match.Matcher, piece int) error) error {
	ctx := f.call.Context()
	return parallel.Each(ctx, len(f.matchers), n, func(thread, piece int) error {
		if f.matchers[thread] == nil {
			f.matchers[thread] = f.bound.Matcher(func() bool { return ctx.Err() != nil })
		}
		return work(f.matchers[thread], piece)
	})
}

// segments visits the segments that hold the event, in order.
func (f *finder) segments(visit func(video, segment string) error) error {
	if f.parts != nil {
		return f.segmentsOnShards(visit)
	}
	for batch, err := range f.scan(f.want) {
		if err != nil {
			return err
		}
		holds, err := f.holds(batch)
		for i := 0; i < len(batch) && err == nil; i++ {
			if holds[i] {
				err = visit(batch[i].video, batch[i].name)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holds says which segments of a batch hold the event.
func (f *finder) holds(batch []stored) ([]bool, error) {
	holds := make([]bool, len(batch))
	turn := min(segmentsPerTurn, 1+len(batch)/(8*len(f.matchers))) // a few crowded segments are worth sharing too
	return holds, f.each((len(batch)+turn-1)/turn, func(m *match.Matcher, piece int) (err error) {
		for i := piece * turn; i < min((piece+1)*turn, len(batch)) && err == nil; i++ {
			batch[min(i+prefetchAhead, len(batch)-1)].scene.Prefetch()
			holds[i], err = m.Holds(&batch[i].scene)
		}
		return err
	})
}

// videoEvents is the events of one video, with the segments in which they were found.
type videoEvents struct {
	video    string
	segments []*scene.Segment
	events   []match.Event
}

// events visits the videos that have events, in order.
func (f *finder) events(visit func(videoEvents) error) error {
	if f.parts != nil {
		return f.eventsOnShards(visit)
	}
	return f.eventsIn(f.want, visit)
}

func (f *finder) eventsIn(want selection, visit func(videoEvents) error) error {
	const videosAtOnce = 4096
	var total atomic.Int64
	want.wholeVideos = true
	for batch, err := range f.scan(want) {
		if err != nil {
			return err
		}
		for videos := range slices.Chunk(byVideo(batch), videosAtOnce) {
			found := make([][]match.Event, len(videos))
			err := f.each(len(videos), func(m *match.Matcher, i int) (err error) {
				videos[min(i+prefetchAhead, len(videos)-1)][0].Prefetch()
				if found[i], err = m.Events(videos[i]); len(found[i]) > 0 && total.Add(int64(len(found[i]))) > match.MaxEvents {
					return match.TooManyEvents()
				}
				return err
			})
			for i := 0; i < len(videos) && err == nil; i++ {
				if len(found[i]) > 0 {
					err = visit(videoEvents{batch[0].video, videos[i], found[i]})
				}
				batch = batch[len(videos[i]):]
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func findSegments(c *pgcall.Call) error {
	f, err := finderFromArgs(c)
	if err != nil {
		return err
	}
	return f.cached(f.question("find_segments"), func() error {
		return f.segments(func(_, segment string) error { return c.Return(segment) })
	})
}

func find(c *pgcall.Call) error {
	f, err := finderFromArgs(c)
	if err != nil {
		return err
	}
	return f.cached(f.question("find"), func() error { return f.returnEvents(nil) })
}

// objectsOf is an event's column objects: {variable: id}.
func objectsOf(bound *match.Bound, e match.Event) map[string]string {
	objects := make(map[string]string, len(e.Objects))
	for i, variable := range bound.Variables() {
		objects[variable] = e.Objects[i]
	}
	return objects
}

// stepsOf is an event's column steps: [first, last] for each.
func stepsOf(e match.Event) [][2]int32 {
	steps := make([][2]int32, len(e.Steps))
	for i, run := range e.Steps {
		steps[i] = [2]int32{run.First, run.Last}
	}
	return steps
}
