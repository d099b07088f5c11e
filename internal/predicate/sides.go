package predicate

import (
	"math"

	"equivocal/internal/query"
)

// The ways in which one object can face, in quarter turns to the left of another's heading.
var facings = []string{"same", "left", "opposite", "right"}

func sidePredicates() []*Definition {
	aside := distances(0.5, 25, 1.5, []float64{0.5}, []float64{1.5, 5})
	all := []*Definition{distanceLeftMeasure.predicate(Definition{
		Name: "ToLeftOf", Scales: aside, Comparison: Above,
		Doc:     "a is more than t to the left of the line along b's heading",
		Reading: "{a} is over {t} to the left side of {b}",
	}), distanceLeftMeasure.negated().predicate(Definition{
		Name: "ToRightOf", Scales: aside, Comparison: Above,
		Doc: "a is more than t to its right", Reading: "{a} is over {t} to the right side of {b}",
	}), {
		Name: "InLine", Frame: ByUnit, Scales: distances(0.5, 25, 1.75, []float64{0.5}, []float64{1.75}),
		measure: offLine, Selectivity: 0.25,
		Doc: "a is ahead of b, and less than t from that line", Reading: "{a} is straight ahead of {b}, to within {t}",
	}, {
		Name: "Facing", Frame: BestKnown, Texts: []Text{{Name: "way", Choices: facings}}, measure: offFacing,
		Selectivity: 0.4,
		Scales:      []Scale{{query.Degrees, 45, []float64{45}}},
		Doc: "a's heading is within t of the 'same' as b's, the 'opposite', " +
			"or a quarter turn to its 'left' or 'right'",
		Reading: "{a} faces the {1} way, as seen by {b}",
	}}
	for _, d := range all {
		d.Topic, d.Objects, d.InWidths, d.Needs, d.Rarity, d.stillWithEgo = Headed, 2, d.Frame == ByUnit, FrameRate, 24, true
	}
	return all
}

var middle = middleMeasure.predicate(Definition{
	Name: "Middle", Scales: []Scale{{query.Plain, 0.1, nil}},
	Doc:     "a's centre is less than the share t of the frame's width from its upright middle line",
	Reading: "{a} is within {t} of the frame's width of the middle",
})

func leftward(out []float64, a, b rows, _ *Test) {
	_, aside := bearings(a, b)
	copy(out, aside)
}

func offLine(out []float64, a, b rows, _ *Test) {
	ahead, aside := bearings(a, b)
	for i := range out {
		out[i] = onlyIf(ahead[i] > 0, math.Abs(aside[i]))
	}
}

func offFacing(out []float64, a, b rows, t *Test) {
	var along, across float64
	for quarter, name := range facings {
		if name == t.Texts[0] {
			across, along = math.Sincos(float64(quarter) * math.Pi / 2)
		}
	}
	ax, ay, bx, by := a.of(a.hx), a.of(a.hy), b.of(b.hx), b.of(b.hy)
	for i := range out {
		out[i] = degrees(along*(ax[i]*bx[i]+ay[i]*by[i]) + across*(bx[i]*ay[i]-by[i]*ax[i]))
	}
}

func offMiddle(out []float64, a, _ rows, _ *Test) {
	for i, x := range a.of(centreX) {
		out[i] = math.Abs(x/float64(a.stage.Width) - 0.5)
	}
}
