package predicate

import (
	"math"

	"equivocal/internal/calibration"
	"equivocal/internal/query"
)

var (
	pathAhead   = storedNumber(calibration.PathAhead)
	pathOffset  = storedNumber(calibration.PathOffset)
	pathHeading = storedNumber(calibration.PathHeading)
)

func egoPathPredicates() []*Definition {
	aside := []Scale{{query.Metres, 1.75, []float64{1, 1.75, 2.5, 5}}}
	all := []*Definition{{
		Name: "OnPath", Scales: aside, measure: offPath, Rarity: 8, Selectivity: 0.2,
		Doc:     "a's centre is less than t to either side of the path that ego drives",
		Reading: "{a} is within {t} of ego's path",
	}, {
		Name: "OffPath", Scales: aside, measure: offPath, Comparison: NotBelow, Rarity: 8,
		Doc: "it is t or more to either side", Reading: "{a} is {t} or more from ego's path",
	}, pathOffsetMeasure.predicate(Definition{
		Name: "LeftOfPath", Scales: aside, Comparison: Above, Rarity: 16,
		Doc: "it is more than t to the left", Reading: "{a} is over {t} to the left of ego's path",
	}), pathOffsetMeasure.negated().predicate(Definition{
		Name: "RightOfPath", Scales: aside, Comparison: Above, Rarity: 16,
		Doc: "it is more than t to the right", Reading: "{a} is over {t} to the right of ego's path",
	}), {
		Name: "UpPath", Scales: []Scale{{query.Metres, 30, []float64{10, 20, 30, 50}}}, measure: upPath, Rarity: 12,
		Doc: "a is ahead of ego, by less than t along its path", Reading: "{a} is under {t} up the road from ego",
	}, {
		Name: "AlongPath", Scales: []Scale{{query.Degrees, 45, []float64{45}}}, measure: alongPath,
		Needs: FrameRate, Rarity: 12, Selectivity: 0.3,
		Doc: "a moves, and faces within t of the way that ego drives there", Reading: "{a} moves ego's way",
	}}
	for _, d := range all {
		d.Topic, d.Objects, d.Frame = World, 1, InWorld
		d.Needs |= EgoVehicle | Steady
	}
	return all
}

func offPath(out []float64, a, _ rows, _ *Test) {
	for i, offset := range a.of(pathOffset) {
		out[i] = math.Abs(offset)
	}
}

func upPath(out []float64, a, _ rows, _ *Test) {
	for i, ahead := range a.of(pathAhead) {
		if out[i] = undefined; ahead > 0 {
			out[i] = ahead
		}
	}
}

func alongPath(out []float64, a, _ rows, _ *Test) {
	angle, moving := a.of(pathHeading), a.of(world.moving)
	for i := range out {
		if out[i] = undefined; moving[i] == 1 {
			out[i] = math.Abs(angle[i]) * (180 / math.Pi)
		}
	}
}
