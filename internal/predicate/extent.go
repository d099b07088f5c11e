package predicate

import (
	"equivocal/internal/mask"
	"equivocal/internal/query"
)

func extentPredicates() []*Definition {
	return []*Definition{overlapMeasure.predicate(Definition{
		Name: "Overlaps", Comparison: Above, Rarity: 6, Selectivity: 0.3,
		Scales:  []Scale{{query.Plain, 0, []float64{0, 0.1, 0.25, 0.5}}},
		Doc:     "the boxes' intersection over their union is above t",
		Reading: "{a} overlaps {b} by more than {t} of their area",
	}), coverageMeasure.predicate(Definition{
		Name: "Contains", Comparison: NotBelow, Rarity: 12, Selectivity: 0.1,
		Scales: []Scale{{query.Plain, 1, []float64{0.5, 0.8, 1}}},
		Doc:    "at least the share t of b's box lies in a's", Reading: "{a} covers a share of {t} or more of {b}",
	}), areaRatioMeasure.predicate(Definition{
		Name: "Larger", Comparison: Above, Rarity: 12, Scales: []Scale{{query.Plain, 1, []float64{1, 1.5, 2, 4}}},
		Doc: "the area of a's box is more than t times b's", Reading: "{a} is more than {t} times the size of {b}",
	}),
		size("WidthAbove", widthMeasure, Above, "wider"), size("WidthBelow", widthMeasure, Below, "narrower"),
		size("HeightAbove", heightMeasure, Above, "taller"), size("HeightBelow", heightMeasure, Below, "shorter"),
		trackEnd("Appears", true, "first", "{a} appears"), trackEnd("Disappears", false, "last", "{a} is seen for the last time"),
	}
}

// areas makes a measure of the areas of two boxes and of their intersection.
func areas(measure func(a, b, shared float64) float64) fill {
	return func(out []float64, a, b rows, _ *Test) {
		al, at, ar, ab := a.of(left), a.of(top), a.of(right), a.of(bottom)
		bl, bt, br, bb := b.of(left), b.of(top), b.of(right), b.of(bottom)
		for i := range out {
			shared := 0.0
			if al[i] < br[i] && bl[i] < ar[i] && at[i] < bb[i] && bt[i] < ab[i] {
				shared = (min(ar[i], br[i]) - max(al[i], bl[i])) * (min(ab[i], bb[i]) - max(at[i], bt[i]))
			}
			out[i] = measure((ar[i]-al[i])*(ab[i]-at[i]), (br[i]-bl[i])*(bb[i]-bt[i]), shared)
		}
	}
}

func size(name string, side *Measure, comparison Comparison, words string) *Definition {
	return side.predicate(Definition{
		Name: name, Comparison: comparison, Required: true, Rarity: 24,
		Scales: []Scale{{query.Pixels, 0, []float64{15, 25, 40, 60, 100, 150, 250}}},
		Doc:    "a's box is " + words + " than t", Reading: "{a} is " + words + " than {t}",
	})
}

func trackEnd(name string, start bool, words, reading string) *Definition {
	return &Definition{
		Name: name, Topic: Extent, Objects: 1, Rarity: 12, Selectivity: 0.5,
		Doc: "it is the " + words + " frame of a's whole track", Reading: reading,
		frames: func(s *Stage, _ *Test, objects []int, space *mask.Arena) mask.Mask {
			first, frame := s.Visible(objects[0]).Bounds()
			starts, here := s.TrackEnds(objects[0])
			if start {
				frame, here = first, starts
			}
			if !here || frame < 0 {
				return mask.Mask{}
			}
			only := mask.New(space, frame, frame)
			only.Set(frame, frame)
			return only
		},
	}
}
