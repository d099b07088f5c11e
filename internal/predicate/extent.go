package predicate

import (
	"equivocal/internal/mask"
	"equivocal/internal/query"
	"equivocal/internal/simd"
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

// areas makes a measure of the loop of a kernel over the sides of two boxes.
func areas(each func(out, al, at, ar, ab, bl, bt, br, bb []float64)) fill {
	return func(out []float64, a, b rows, _ *Test) {
		each(out, a.of(left), a.of(top), a.of(right), a.of(bottom), b.of(left), b.of(top), b.of(right), b.of(bottom))
	}
}

// areasOf gives those of two boxes and of their intersection.
func areasOf(al, at, ar, ab, bl, bt, br, bb float64) (a, b, shared float64) {
	shared = 0
	if al < br && bl < ar && at < bb && bt < ab {
		shared = (simd.Min(ar, br) - simd.Max(al, bl)) * (simd.Min(ab, bb) - simd.Max(at, bt))
	}
	return (ar - al) * (ab - at), (br - bl) * (bb - bt), shared
}

//simd:kernel
func overlap(al, at, ar, ab, bl, bt, br, bb float64) float64 {
	a, b, shared := areasOf(al, at, ar, ab, bl, bt, br, bb)
	return shared / (a + b - shared)
}

//simd:kernel
func coverage(al, at, ar, ab, bl, bt, br, bb float64) float64 {
	_, b, shared := areasOf(al, at, ar, ab, bl, bt, br, bb)
	return shared / b
}

//simd:kernel
func areaRatio(al, at, ar, ab, bl, bt, br, bb float64) float64 {
	a, b, _ := areasOf(al, at, ar, ab, bl, bt, br, bb)
	return a / b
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
