package synth

import (
	"context"
	"errors"
	"slices"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/train"
)

// MaxPool is the most segments among which questions are sought. A larger dataset is sampled.
const MaxPool = 1 << 16

const (
	mostReference  = 512
	leastReference = 32
	// usualPairs is the pairs of objects, times words of frames, in a segment that takes the usual effort.
	usualPairs   = 128
	mostCrowding = 100
)

// Fetch opens segments by name, in that order. Without boxes, it may still give them.
type Fetch func(names []string, boxes bool) ([]*Segment, error)

// Session is what one call may use.
type Session struct {
	Context context.Context //nolint:containedctx // a session lasts for one call
	Threads int
	Fetch   Fetch
	// Videos visits the whole videos that have some segments, each in order, with its boxes, and put through Link.
	// Without it, no model is learned.
	Videos func(segments []string, visit func(names []string, segments []*Segment) error) error
}

// Dataset describes the segments that a task learns from.
type Dataset struct {
	Catalog *predicate.Catalog
	// Names are the segments that may be asked about, at most MaxPool, in an order that is fixed and as good as random.
	Names []string
	// Longest is the length of the longest segment, if videos are cut into several.
	Longest query.Amount
	// Memory is how many bytes the pool may take.
	Memory int64
}

// Pool holds what is worked out about a dataset's segments. Tasks with the same starter can share one, a call at a time.
type Pool struct {
	Dataset
	*vocabulary
	tables  *match.Terms
	starter *sketch
	clock   clock
	// reference is the first segments of Names, on which a query's share of the dataset is measured.
	reference []*match.Tabled
	tabled    map[string]*match.Tabled
	scenes    []*scene.Segment // the first of Names, as far as a search for a question has come
	bytes     int64
	shares    shares
	features  []*train.Table // the most recently used first
	sightings map[string]train.Sighting
	crowded   bool // the tables of terms were found not to fit

	frames, objects int     // the most in a segment of the reference
	crowding        float64 // how many times the usual work a segment takes; at least 1
}

// NewPool reads the first segments of a dataset. The starter may be "".
func NewPool(session Session, dataset Dataset, starter string) (*Pool, error) {
	if len(dataset.Names) == 0 {
		return nil, fault.New(fault.NotReady, "there are no segments to learn from").WithHint("import tracks first")
	}
	p := &Pool{Dataset: dataset, vocabulary: newVocabulary(dataset.Catalog), tabled: map[string]*match.Tabled{}}
	p.sightings = map[string]train.Sighting{}
	probe, err := session.fetch(dataset.Names[:min(len(dataset.Names), leastReference)], false)
	if err != nil {
		return nil, err
	}
	pairs := 0
	for _, s := range probe {
		pairs += s.Objects * s.Objects * (s.Frames + 63) / 64
	}
	p.crowding = max(1, float64(pairs)/float64(len(probe)*usualPairs))
	if starter != "" {
		if err := p.readStarter(starter, probe[0].FPS); err != nil {
			return nil, err
		}
	}
	if p.tables, err = match.NewTerms(p.compiled(), &p.Catalog.Sites, p.Memory/4*3); err != nil {
		return nil, err
	}
	size := min(len(p.Names), max(leastReference, int(mostReference/p.crowding)))
	if p.reference, err = p.open(session, p.Names[:size]); err != nil {
		return nil, err
	}
	for _, s := range p.reference {
		p.frames, p.objects = max(p.frames, s.Frames), max(p.objects, s.Objects)
	}
	if slices.ContainsFunc(p.reference, func(s *match.Tabled) bool { return s.FPS != probe[0].FPS }) && p.Catalog.Has()&predicate.FrameRate != 0 {
		p.clock.fps = probe[0].FPS
	}
	return p, nil
}

func (p *Pool) readStarter(text string, fps float64) error {
	q, err := p.resolve(text)
	if err != nil {
		return err
	}
	s, err := p.sketchOf(q, fps)
	p.starter = &s
	return err
}

// Bytes is roughly the memory that the pool takes.
func (p *Pool) Bytes() int64 {
	bytes := p.bytes + p.tables.Bytes() + p.shares.bytes()
	for _, table := range p.features {
		bytes += table.Bytes()
	}
	return bytes
}

// tooCrowded reports whether segments have so many pairs of objects that a search of rules would keep users waiting.
func (p *Pool) tooCrowded() bool { return p.crowded || p.crowding > mostCrowding }

func (p *Pool) firstOpen(taken map[string]bool) string {
	if at := slices.IndexFunc(p.Names, func(name string) bool { return !taken[name] }); at >= 0 {
		return p.Names[at]
	}
	return ""
}

// open returns segments with their boxes and tables, which the pool then keeps.
func (p *Pool) open(session Session, names []string) ([]*match.Tabled, error) {
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return p.tabled[name] != nil })
	if len(missing) > 0 {
		fetched, err := session.fetch(missing, true)
		if err != nil {
			return nil, err
		}
		for i, s := range fetched {
			p.tabled[missing[i]], p.bytes = p.tables.Tabled(s), p.bytes+s.Bytes()
		}
	}
	opened := make([]*match.Tabled, len(names))
	for i, name := range names {
		opened[i] = p.tabled[name]
	}
	return opened, nil
}

// crew is a session's workers.
type crew struct {
	Session
	workers []*worker
}

func (p *Pool) crew(session Session) *crew {
	c := &crew{Session: session}
	for range max(1, session.Threads) {
		c.workers = append(c.workers, &worker{Sketcher: p.tables.Sketcher(c.stopped), clock: p.clock})
	}
	return c
}

func (c *crew) each(n int, work func(w *worker, item int) error) error {
	err := parallel.Each(c.Context, len(c.workers), n, func(thread, item int) error { return work(c.workers[thread], item) })
	if errors.Is(err, match.ErrStopped) {
		return c.Context.Err()
	}
	return err
}
