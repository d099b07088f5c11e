package describe

import (
	"context"
	"math"
	"slices"

	"equivocal/fault"
	"equivocal/internal/describe/flow"
	"equivocal/internal/describe/svm"
	"equivocal/internal/scene"
)

// Example is a description of a segment, with the ids of the objects that it is about.
// There are none if it describes what is not there.
type Example struct {
	Description *Description
	Segment     *scene.Segment
	Objects     []string
}

// MaxExamples is the most that weights are learned from at once.
const MaxExamples = 20_000

// CheckCount refuses too few examples or too many.
func CheckCount(examples int) error {
	if examples == 0 || examples > MaxExamples {
		return fault.New(fault.OverLimit, "training takes from 1 to %d examples, not %d", MaxExamples, examples)
	}
	return nil
}

const (
	mostPairs = 2_000_000
	slack     = 1.0 // the SVM's C
	// leastBias keeps a track of which everything said is true a match.
	leastBias = 0.05
)

// Train learns weights from examples, staying near prior where they are silent.
func Train(ctx context.Context, examples []Example, prior Weights) (Weights, error) {
	if err := CheckCount(len(examples)); err != nil {
		return prior, err
	}
	problems := make([]svm.Example, len(examples))
	pairs := 0
	for i, example := range examples {
		if pairs += len(example.Description.nodes) * example.Segment.Objects; pairs > mostPairs {
			return prior, fault.New(fault.OverLimit, "the examples hold more than %d pairs of a phrase and an object", mostPairs).
				WithHint("train on the first %d, or on shorter segments", i)
		}
		var err error
		if problems[i], err = example.problem(ctx, prior); err != nil {
			return prior, err
		}
	}
	for _, channel := range decisive {
		problems = append(problems, slices.Repeat([]svm.Example{refutation(channel)}, 1+len(examples)/8)...)
	}
	learned, err := svm.Train(ctx, problems, prior[:], slack)
	if err != nil {
		return prior, err
	}
	// A search prunes on the promise that a false fact never raises a score.
	var weights Weights
	for k, w := range learned {
		weights[k] = math.Round(max(w, 0)*1000) / 1000
	}
	weights[Bias] = max(weights[Bias], leastBias)
	for _, channel := range decisive {
		weights[channel] = max(weights[channel], weights[Bias]+weights[Prominence])
	}
	return weights, nil
}

// decisive are the channels on which one plainly false fact rules a match out.
var decisive = []Channel{Class, Appearance, Motion, Place, Relation}

// refutation is an example of that. Users seldom describe what is not there, and
// from their examples alone it would pay to give every singular some track.
func refutation(channel Channel) svm.Example {
	var f features
	f[Bias], f[Prominence], f[channel] = 1, 1, -1
	return svm.Example{Slots: []int{1}, Features: [][][]float64{{f[:]}}, Truth: []int{flow.Free}}
}

// problem works out an example's channels. The example does not say which phrase each object
// belongs to, so that is taken from the best matching which uses as many of them as it can.
func (e Example) problem(ctx context.Context, prior Weights) (svm.Example, error) {
	s := e.Description.Scorer(ctx, prior)
	s.complete, s.training = true, true
	s.start(e.Segment)
	p := s.gains()
	problem := svm.Example{Slots: p.Slots, Features: make([][][]float64, len(s.nodes))}
	for u, gains := range p.Gain {
		problem.Features[u] = make([][]float64, len(gains))
		for v := range s.tracks {
			if !math.IsInf(gains[v], -1) {
				problem.Features[u][v] = slices.Clone(s.fit(u, v).features[:])
			}
			if gains[v] += 1e4; !s.named(&s.tracks[v], e.Objects) {
				gains[v] = math.Inf(-1)
			}
		}
		gains[len(s.tracks)] = math.Inf(-1) // no example names ego
	}
	problem.Truth, _ = flow.Solve(p)
	return problem, s.err
}

func (s *Scorer) named(t *track, ids []string) bool {
	return slices.ContainsFunc(t.pieces, func(piece int) bool { return slices.Contains(ids, s.stage.ID(piece)) })
}

// Tally counts objects that were found and objects that were meant.
type Tally struct{ Right, Found, Meant int }

// Add counts a match's objects, without its landmarks, against those that were meant.
func (t *Tally) Add(match Match, meant []string) {
	var found []string
	for _, object := range match.Objects {
		if !object.Landmark && !slices.Contains(found, object.Object) {
			found = append(found, object.Object)
		}
	}
	for _, id := range found {
		if slices.Contains(meant, id) {
			t.Right++
		}
	}
	t.Found, t.Meant = t.Found+len(found), t.Meant+len(meant)
}

// Precision is the share of the found objects that were meant.
func (t Tally) Precision() float64 { return float64(t.Right) / float64(max(t.Found, 1)) }

// Recall is the share of the meant objects that were found.
func (t Tally) Recall() float64 { return float64(t.Right) / float64(max(t.Meant, 1)) }

// F1 is their harmonic mean, and 1 when nothing was meant or found.
func (t Tally) F1() float64 {
	if t.Found+t.Meant == 0 {
		return 1
	}
	return 2 * float64(t.Right) / float64(t.Found+t.Meant)
}

// Evaluate matches each example under some weights.
func Evaluate(ctx context.Context, examples []Example, weights Weights) (tally Tally, err error) {
	for _, example := range examples {
		match, err := example.Description.Scorer(ctx, weights).Match(example.Segment)
		if err != nil {
			return tally, err
		}
		tally.Add(match, example.Objects)
	}
	return tally, nil
}
