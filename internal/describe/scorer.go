package describe

import (
	"cmp"
	"context"
	"slices"

	"equivocal/fault"
	"equivocal/internal/describe/english"
	"equivocal/internal/hint"
	"equivocal/internal/mask"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Scorer matches one description to segments. It serves one goroutine.
type Scorer struct {
	*Description // as it is worded for the segment in hand
	whole        *Description
	weights      Weights
	// complete works out every channel of every pair, even of one that can no longer match.
	complete bool
	training bool // so a grade has no floor, which the weights would be moved to undo

	ctx     context.Context
	err     error // the first since the segment was opened
	stage   predicate.Stage
	work    predicate.Workspace
	masks   mask.Arena // kept until the next segment
	scratch mask.Arena // kept until the next claim

	tracks []track
	ego    track
	fits   []fit // by node, then track; ego's comes last

	// Memory that is used again.
	buffers         [][]float32
	lent            int
	pieces, objects []int
	boxes           scene.Boxes
	unpacked        tracks.Object
	column          []float64
}

// Scorer makes a scorer that stops when ctx ends.
func (d *Description) Scorer(ctx context.Context, weights Weights) *Scorer {
	return &Scorer{Description: d, whole: d, weights: weights, ctx: ctx}
}

// fit is how well a track suits a node.
type fit struct {
	features
	state       fitState
	worst       float64 // the lowest grade so far
	first, last int     // when the track does what is said of it
}

type fitState uint8

const (
	unscored fitState = iota
	scoring
	scored
	excluded // by its class, or by falling too far short
)

func (s *Scorer) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *Scorer) look(segment *scene.Segment) {
	s.err = nil
	s.work.Reset()
	s.masks.Reset()
	s.stage.Open(segment, &s.catalog.Sites, &s.work)
	kind := variant{has: s.stage.Has()}
	if len(s.whole.lackOf) > 0 {
		kind.lack = s.whole.lackOf[segment.Video()]
	}
	s.Description = cmp.Or(s.whole.variants[kind], s.whole)
}

// Limits on a segment, which bound a scorer's memory.
const (
	MaxFrames  = 1 << 22
	MaxObjects = 50_000
)

func (s *Scorer) start(segment *scene.Segment) {
	s.look(segment)
	if s.tracks, s.ego = s.tracks[:0], (track{}); segment.Frames > MaxFrames || segment.Objects > MaxObjects {
		s.fail(fault.New(fault.OverLimit, "a segment of video %q has more than %d frames or %d objects", segment.Video(), MaxFrames, MaxObjects).
			WithHint("cut it shorter with: %s", hint.Set(s.catalog.Dataset, hint.Segment("5s"))))
	} else {
		s.findTracks()
	}
	size := len(s.nodes) * (len(s.tracks) + 1)
	s.fits = slices.Grow(s.fits[:0], size)[:size]
	clear(s.fits)
}

// track numbers the segment's tracks, and ego after them.
func (s *Scorer) track(v int) *track {
	if v == len(s.tracks) {
		return &s.ego
	}
	return &s.tracks[v]
}

func (s *Scorer) classFit(n *node, object int) (best float64) {
	if ego := object == s.stage.Objects; ego || n.ego || n.anyClass {
		if ego == n.ego {
			return 1
		}
		return 0
	}
	for i := range n.classes {
		if c := &n.classes[i]; c.fit > best && s.has(s.stage.Fact(c.name), object) {
			best = c.fit
		}
	}
	return best
}

// fit scores a node against a track, once. While that goes on, a node that points back gets what is known so far.
func (s *Scorer) fit(u, v int) *fit {
	n, t, f := &s.nodes[u], s.track(v), &s.fits[u*(len(s.tracks)+1)+v]
	if f.state != unscored {
		return f
	}
	if f.state = excluded; t.pieces == nil || t.last < t.first {
		return f
	}
	if f.worst = s.classFit(n, t.pieces[0]); f.worst == 0 {
		return f
	}
	if s.fail(s.ctx.Err()); s.err != nil {
		return f
	}
	f.state, f.first, f.last = scoring, t.first, t.last
	f.features[Bias], f.features[Class] = 1, f.worst-1
	if !n.Open && !n.Absent {
		f.features[Prominence] = 0.5 + ramp(float64(t.visible.Count()), 0, 0.6*float64(s.stage.Frames))/2
	}
	in, reached, step := window{ordered: n.ordered}, 0, 0
	for _, alternatives := range n.checks {
		c := &alternatives[0]
		if n.ordered && c.timed() && c.Step != step {
			in.from, step = reached, c.Step
		}
		best := s.check(alternatives, v, f, in)
		f.features[c.channel] += best.grade - 1
		f.worst = min(f.worst, best.grade)
		if c.timed() && !c.Not && best.first <= best.last {
			reached = max(reached, best.first+1)
			if c.channel != Place {
				f.first, f.last = max(f.first, best.first), max(min(f.last, best.last), best.first)
			}
		}
		if !s.complete && (n.Landmark && f.worst == 0 || !n.Landmark && f.weighted(&s.weights) <= 0) {
			f.state = excluded
			return f
		}
	}
	f.state = scored
	return f
}

func (s *Scorer) check(alternatives check, v int, own *fit, in window) verdict {
	best := falsehood
	for i := range alternatives {
		var got verdict
		switch c := &alternatives[i]; {
		case c.Kind == english.Timing:
			got = s.timing(c, v, own)
		case c.Links():
			got, _ = s.related(c, v, in)
		case !c.timed():
			got = s.judge(c, s.track(v), nil, window{})
		default:
			got = s.judge(c, s.track(v), nil, in)
		}
		if alternatives[i].Not {
			got.grade = 1 - got.grade
		}
		if got.grade > best.grade {
			best = got
		}
	}
	return best
}

// partner is a track that stands for a relation's target.
type partner struct {
	track int
	verdict
}

// related grades a relation by the tracks that suit its target best: as many as the target counts.
func (s *Scorer) related(c *claim, v int, in window) (verdict, []partner) {
	t, wanted := s.track(v), s.nodes[c.Target].Count
	var best []partner
	for w := range s.tracks {
		if s.tracks[w].first > t.last || len(best) == wanted && best[wanted-1].grade == 1 {
			break
		}
		if w == v || s.tracks[w].last < t.first {
			continue
		}
		target := s.fit(c.Target, w)
		if target.state == excluded || target.worst == 0 {
			continue
		}
		got := s.judge(c, t, &s.tracks[w], in)
		if got.grade = min(got.grade, target.worst); got.grade > 0 {
			at := slices.IndexFunc(best, func(p partner) bool { return p.grade < got.grade })
			if at < 0 {
				at = len(best)
			}
			best = slices.Insert(best, at, partner{w, got})
			best = best[:min(len(best), wanted)]
		}
	}
	if len(best) < wanted {
		return falsehood, nil
	}
	return best[wanted-1].verdict, best
}

// looseWhile is the grade of a "while" that is not kept: people also use the word for "and".
const looseWhile = 0.6

// timing holds unless the target is there and none of its tracks keeps the order.
func (s *Scorer) timing(c *claim, v int, own *fit) verdict {
	got := verdict{grade: 1, last: -1}
	for w := range len(s.tracks) + 1 {
		if target := s.fit(c.Target, w); w != v && target.state != excluded && target.worst >= 0.5 {
			if follows(c.Fact, own, target) {
				return verdict{grade: 1, last: -1}
			}
			if got.grade = 0; c.Name == "while" {
				got.grade = looseWhile
			}
		}
	}
	return got
}
