package synth

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// poolSize is the segments that tasks may ask about. Their queries are scored on the rest.
const poolSize = 700

type street struct {
	segments []*scene.Segment // named by their index
	catalog  *predicate.Catalog
}

func must[T *query.Query | *match.Bound | *Pool | *Outcome | *Segment | []segment.Row | string | bool](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var theStreet = sync.OnceValue(func() street {
	s := street{catalog: &predicate.Catalog{Attributes: map[string][]string{}, Sites: predicate.Sites{All: make([]predicate.Site, 1)}}}
	for _, z := range streetsim.Zones() {
		zone := predicate.Zone{Name: z.Name, Line: z.Line, Anchor: predicate.Bottom, Paths: [][]calibration.Point{z.Points}}
		s.catalog.Sites.All[0].Zones = append(s.catalog.Sites.All[0].Zones, zone)
	}
	for i := range 20 {
		video := streetsim.Generate(streetsim.Options{Seed: 5, Seconds: 500, Metres: true}, i)
		s.note(video)
		for _, row := range must(segment.Cut(video, segment.Rule{})) {
			s.segments = append(s.segments, (*scene.Segment)(must(OpenSegment(row.Scene, row.Boxes))))
			s.catalog.Note(video.Name, row.Has)
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(s.segments), func(i, j int) { s.segments[i], s.segments[j] = s.segments[j], s.segments[i] })
	return s
})

func (s street) note(video *tracks.Video) {
	for _, o := range video.Objects {
		for _, p := range o.Properties {
			if !slices.Contains(s.catalog.Attributes[p.Key], p.Value) {
				s.catalog.Attributes[p.Key] = append(s.catalog.Attributes[p.Key], p.Value)
			}
		}
	}
}

func (s street) matcher(text string) *match.Matcher {
	return must(match.Bind(must(query.Parse(text)), s.catalog)).Matcher(nil)
}

func (s street) matches(text string) []bool {
	m, hits := s.matcher(text), make([]bool, len(s.segments))
	for i, segment := range s.segments {
		hits[i] = must(m.Holds(segment))
	}
	return hits
}

func index(name string) int {
	i, _ := strconv.Atoi(name)
	return i
}

// pupil is a task with a user who knows a hidden query.
type pupil struct {
	street
	Learner
	session Session
	pool    *Pool
	truth   []bool
	labels  Labels
}

func newPupil(t *testing.T, truth string, options Options, positives, negatives int) *pupil {
	t.Helper()
	if testing.Short() {
		options.Effort = 0.03
	}
	p := &pupil{street: theStreet(), truth: theStreet().matches(truth)}
	p.session = Session{Context: t.Context(), Threads: 2, Fetch: func(names []string, _ bool) (found []*Segment, _ error) {
		for _, name := range names {
			found = append(found, (*Segment)(p.segments[index(name)]))
		}
		return found, nil
	}}
	dataset, wanted := Dataset{Catalog: p.catalog, Memory: 1 << 30}, map[bool]int{true: positives, false: negatives}
	for i := range poolSize {
		dataset.Names = append(dataset.Names, strconv.Itoa(i))
		if wanted[p.truth[i]]--; wanted[p.truth[i]] >= 0 {
			p.labels.Given = append(p.labels.Given, Label{Segment: strconv.Itoa(i), Positive: p.truth[i], Source: Example})
		}
	}
	p.pool = must(NewPool(p.session, dataset, options.Starter))
	p.restart(t, options, nil)
	return p
}

func (p *pupil) restart(t *testing.T, options Options, state []byte) {
	t.Helper()
	var err error
	if p.Learner, err = NewLearner(p.pool, options, state); err != nil {
		t.Fatal(err)
	}
}

// answerUpTo answers questions until there are so many labels.
func (p *pupil) answerUpTo(labels int) *Outcome {
	for len(p.labels.Given) < labels {
		name := must(p.Next(p.session, p.labels))
		p.labels.Given = append(p.labels.Given, Label{Segment: name, Positive: p.truth[index(name)], Source: Asked})
	}
	return must(p.Learn(p.session, p.labels))
}

// f1 scores the best query on the segments outside the pool.
func (p *pupil) f1(o *Outcome) float64 {
	var both, either float64
	for i, hit := range p.matches(o.Answers[0].Query.String())[poolSize:] {
		both, either = both+2*flag(hit && p.truth[poolSize+i]), either+flag(hit)+flag(p.truth[poolSize+i])
	}
	return both / either
}

func (p *pupil) wantF1(t *testing.T, o *Outcome, floor float64) {
	t.Helper()
	if f1 := p.f1(o); f1 < floor {
		t.Errorf("F1 is %.3f, under %v, for %s", f1, floor, o.Answers[0].Query)
	}
}
