package predicate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"equivocal/internal/bench/speed/sample"
	"equivocal/internal/mask"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// envelopedTest takes a predicate, or a comparison of one measure.
func envelopedTest(text string) *predicate.Test {
	call := must(query.Parse(text)).Steps[0].Conditions[0]
	if call.Op == query.Compare {
		return must(predicate.NewInequality(call)).Sides[0].Test
	}
	return must(predicate.NewTest(call))
}

func TestAnEnvelopeRulesOutOnlyFramesInWhichATestIsFalse(t *testing.T) {
	var segments []*scene.Segment
	for _, v := range []*tracks.Video{
		sample.Recording(1, 30, 30), streetsim.Generate(streetsim.Options{Seconds: 40, Jitter: 1}, 0),
	} {
		segments = append(segments, stored(t, v, segment.Rule{Frames: 150}).segments...)
	}
	var work predicate.Workspace
	envelopes := make([][]byte, len(segments))
	for i, s := range segments {
		envelopes[i] = predicate.Envelope(s, &work)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for format, usual := range map[string]float64{
		"Moving(a, %.2f)": 2, "Stopped(a, %.2f)": 1, "Moving(a, %.2fpx/s)": 90, "Speed(a) <= %.2fpx/s": 50,
		"Accelerating(a, %.2f)": 1, "Braking(a, %.2f)": 1, "Acceleration(a) > -%.2fwidths/s2": 0.1,
		"TurningLeft(a, %.2fdeg/s)": 20, "TurningRight(a, %.2fdeg/s)": 20, "TurnRate(a) < %.2fdeg/s": 9,
		"SameDirection(a, b, %.2fdeg)": 180, "OppositeDirection(a, b, %.2fdeg)": 180, "CourseAngle(a, b) > %.2fdeg": 90,
		"Heading(a, 'left', %.2fdeg)": 90, "Faster(a, b, %.2f)": 2, "Follows(a, b, %.2f)": 20,
		"Overlaps(a, b, %.2f)": 0.1, "Contains(a, b, %.2f)": 0.5,
	} {
		held, ruledOut := 0, 0
		for i, s := range slices.Repeat(segments, 3) {
			text := fmt.Sprintf(format, usual*r.Float64())
			test := envelopedTest(text)
			var stage predicate.Stage
			work.Reset()
			stage.Open(s, &predicate.Sites{}, &work)
			for pair := range s.Objects * s.Objects {
				a, b := pair/s.Objects, pair%s.Objects
				if (a == b) != (test.Objects == 1) {
					continue
				}
				var space mask.Arena
				s.SetEnvelope(nil)
				holding := must(stage.Mask(test, []int{a, b}[:test.Objects], &space))
				s.SetEnvelope(envelopes[i%len(segments)])
				kept, seen := holding.Clone(&space), s.Visible(a).Clone(&space)
				stage.RuleOut(kept, test, a, b)
				if kept.Count() != holding.Count() {
					t.Fatalf("%s of %d and %d at frame %d lost frames", text, a, b, s.Origin)
				}
				stage.RuleOut(seen, test, a, b)
				held, ruledOut = held+kept.Count(), ruledOut+s.Visible(a).Count()-seen.Count()
			}
		}
		if held == 0 || ruledOut == 0 {
			t.Errorf("%s held in %d frames, and was ruled out in %d", format, held, ruledOut)
		}
	}
}
