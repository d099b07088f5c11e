package describe

import (
	"cmp"
	"context"
	"slices"

	"equivocal/internal/describe/flow"
	"equivocal/internal/parallel"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

// Hit is a segment that a search found, numbered from 0 in the order shown.
type Hit struct {
	Segment int
	Match
}

// bound is a score that a segment cannot exceed, from its classes and stored attributes alone.
func (s *Scorer) bound(segment *scene.Segment) float64 {
	s.look(segment)
	sum, sought, present, wantsObjects := 0.0, 0, false, false
	for u := range s.nodes {
		n := &s.nodes[u]
		if !n.sought() {
			continue
		}
		if sought++; n.Absent || n.ego {
			sum, present = sum+1, present || n.ego
			continue
		}
		// Each of the best few is taken to be as good as the best.
		best, candidates := 0.0, 0
		for object := range segment.Objects {
			if share := s.storedShare(n, object); share > 0 {
				best, candidates = max(best, share), candidates+1
			}
		}
		sum += best * float64(min(candidates, n.wanted())) / float64(n.wanted())
		present, wantsObjects = present || candidates > 0, true
	}
	if sought == 0 || wantsObjects && !present {
		return 0
	}
	return rounded(s.checked() * sum / float64(sought))
}

// storedShare is the most that an object can score for a node, as a share of the full score.
func (s *Scorer) storedShare(n *node, object int) float64 {
	class := s.classFit(n, object)
	if class == 0 {
		return 0
	}
	lost := (1 - class) * s.weights[Class]
	for _, alternatives := range n.checks {
		if c := &alternatives[0]; len(alternatives) == 1 && !c.Not && s.ruledOut(c, object) {
			lost += s.weights[c.channel]
		}
	}
	return 1 - lost/s.full(n)
}

// ruledOut reports whether the scene alone shows a claim to be false of an object's track.
func (s *Scorer) ruledOut(c *claim, object int) bool {
	if c.channel == Appearance && len(c.graded) == 1 && c.graded[0].op == test && c.graded[0].test.Attribute {
		return !s.has(s.stage.Fact(c.graded[0].test.Fact), object) // a joined track has a piece with the value
	}
	if c.channel == Relation && s.nodes[c.Target].Landmark {
		for other := range s.stage.Objects {
			if other != object && s.classFit(&s.nodes[c.Target], other) > 0 {
				return false
			}
		}
		return true
	}
	return c.channel == Appearance && c.graded == nil
}

// AddSheets adds to a list those of a segment's envelope that would make scoring it quicker.
func (d *Description) AddSheets(all []*predicate.Sheet, segment *scene.Segment) []*predicate.Sheet {
	s := Scorer{Description: d, whole: d}
	s.look(segment)
	for _, n := range s.nodes {
		for _, c := range slices.Concat(n.checks...) {
			for i := range c.graded {
				all = c.graded[i].addSheets(all, &s.stage)
			}
		}
	}
	return all
}

// batch is how many segments are matched between looks at whether the rest can still make the top.
const batch = 128

// Search keeps the best of the segments that it is shown, and none in which nothing matches.
// The answer does not depend on the number of workers, nor on how the segments are handed over.
type Search struct {
	Hits []Hit // the best first; of equals, the one that came first

	scorers    []*Scorer
	top, shown int
}

// Search starts a search for the top segments.
func (d *Description) Search(ctx context.Context, weights Weights, top, workers int) *Search {
	s := &Search{top: top}
	for range max(workers, 1) {
		s.scorers = append(s.scorers, d.Scorer(ctx, weights))
	}
	return s
}

// Add shows the search more segments, with their boxes. Only those whose bound could make the top are matched.
func (s *Search) Add(segments []*scene.Segment) error {
	first := s.shown
	s.shown += len(segments)
	const turn = 256
	queue := make([]Hit, len(segments))
	err := s.each((len(segments)+turn-1)/turn, func(scorer *Scorer, piece int) error {
		for i := piece * turn; i < min((piece+1)*turn, len(segments)); i++ {
			segments[min(i+8, len(segments)-1)].PrefetchHeader()
			segments[min(i+4, len(segments)-1)].PrefetchFacts()
			segments[min(i+4, len(segments)-1)].PrefetchName()
			queue[i] = Hit{first + i, Match{Score: scorer.bound(segments[i])}}
		}
		return nil
	})
	if err != nil {
		return err
	}
	queue = slices.DeleteFunc(queue, func(hit Hit) bool { return !s.admits(hit) })
	slices.SortFunc(queue, better)
	for len(queue) > 0 && s.admits(queue[0]) {
		next := queue[:min(len(queue), max(batch, s.top))]
		if err := s.each(len(next), func(scorer *Scorer, i int) (err error) {
			next[i].Score, err = scorer.score(segments[next[i].Segment-first])
			return err
		}); err != nil {
			return err
		}
		queue = queue[len(next):]
		s.Hits = append(s.Hits, slices.DeleteFunc(next, func(hit Hit) bool { return !s.admits(hit) })...)
		slices.SortFunc(s.Hits, better)
		s.Hits = s.Hits[:min(len(s.Hits), s.top)]
	}
	return s.each(len(s.Hits), func(scorer *Scorer, i int) (err error) {
		if hit := &s.Hits[i]; hit.Segment >= first {
			hit.Match, err = scorer.Match(segments[hit.Segment-first])
		}
		return err
	})
}

func (s *Search) admits(hit Hit) bool {
	return hit.Score > 0 && s.top > 0 && (len(s.Hits) < s.top || better(hit, s.Hits[s.top-1]) < 0)
}

func (s *Search) each(n int, work func(*Scorer, int) error) error {
	return parallel.Each(s.scorers[0].ctx, len(s.scorers), n, func(worker, i int) error { return work(s.scorers[worker], i) })
}

// score is a Match's score, without the cost of naming its objects.
func (s *Scorer) score(segment *scene.Segment) (float64, error) {
	s.start(segment)
	p := s.gains()
	owner, _ := flow.Solve(p)
	return s.total(p, owner), s.err
}

func better(a, b Hit) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Segment, b.Segment))
}
