package predicate

import (
	"math"

	"equivocal/internal/query"
)

func speeds(widthGrid, metreGrid []float64) []Scale {
	return []Scale{{query.Plain, restingWidths, widthGrid}, {query.PixelSpeed, 10, nil}, {query.Speed, restingMetres, metreGrid}}
}

var (
	speedScales = speeds(
		[]float64{0.1, restingWidths, 0.35, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 7},
		[]float64{restingMetres, 1, 2, 3, 4, 5, 6.5, 8, 10, 12, 14, 17, 20, 25, 30})
	closingScales      = speeds([]float64{restingWidths, 0.5, 1, 2, 3, 5}, []float64{restingMetres, 2, 4, 7, 10, 15})
	accelerationScales = []Scale{
		{query.Plain, 0.5, []float64{0.25, 0.5, 1, 2, 4}}, {query.PixelAcceleration, 20, nil},
		{query.Acceleration, 1, []float64{0.5, 1, 1.5, 2, 3, 4, 6}},
	}
	turnScales  = []Scale{{query.TurnRate, 15, []float64{8, 15, 30, 60}}}
	angleScales = []Scale{{query.Degrees, 30, []float64{15, 30, 60}}}
	compass     = []string{"right", "up-right", "up", "up-left", "left", "down-left", "down", "down-right"}
)

func motionPredicates() []*Definition {
	acceleration := own(func(in *space) *column { return in.acceleration })
	turn := own(func(in *space) *column { return in.turn })
	all := []*Definition{{
		Name: "Stopped", Aliases: []string{"SpeedBelow"}, Objects: 1, Frame: ByUnit, Scales: speedScales,
		Rarity: 2, measure: measureSpeed,
		Doc: "a's speed is below t", Reading: "{a} is slower than {t}",
	}, {
		Name: "Moving", Aliases: []string{"SpeedAbove"}, Objects: 1, Frame: ByUnit, Scales: speedScales, Rarity: 2,
		measure:    measureSpeed,
		Comparison: NotBelow, Doc: "a's speed is t or more", Reading: "{a} moves at {t} or more",
	}, {
		Name: "Accelerating", Objects: 1, Frame: ByUnit, Scales: accelerationScales, Rarity: 8, measure: acceleration,
		Comparison: Above, Doc: "a's speed grows faster than t", Reading: "{a} speeds up by more than {t}",
	}, {
		Name: "Braking", Objects: 1, Frame: ByUnit, Scales: accelerationScales, Rarity: 8,
		measure:    negated(acceleration),
		Comparison: Above, Doc: "a's speed falls faster than t", Reading: "{a} slows down by more than {t}",
	}, {
		Name: "TurningLeft", Objects: 1, Frame: BestKnown, Scales: turnScales, Rarity: 8, measure: turn,
		Selectivity: 0.3,
		Comparison:  Above, Doc: "a moves, and turns to its left faster than t", Reading: "{a} turns left at over {t}",
	}, {
		Name: "TurningRight", Objects: 1, Frame: BestKnown, Scales: turnScales, Rarity: 8, measure: negated(turn),
		Selectivity: 0.3,
		Comparison:  Above, Doc: "a moves, and turns to its right faster than t",
		Reading: "{a} turns right at over {t}",
	}, {
		Name: "Heading", Objects: 1, Texts: []Text{{Name: "direction", Choices: compass}}, Rarity: 4,
		measure: offCourse,
		Scales:  []Scale{{query.Degrees, 45, []float64{45}}}, Selectivity: 0.4,
		Doc:     "a moves within t of 'left', 'right', 'up', 'down' or a diagonal such as 'up-left'",
		Reading: "{a} moves {1}",
	}, {
		Name: "Faster", Objects: 2, Frame: BestKnown, Rarity: 8, measure: speedRatio, Comparison: Above,
		Scales: []Scale{{query.Plain, 1.1, []float64{1.1, 1.5, 2, 3}}},
		Doc:    "a moves, at more than t times b's speed", Reading: "{a} is more than {t} times as fast as {b}",
	}, {
		Name: "Approaching", Aliases: []string{"ClosingSpeed"}, Objects: 2, Symmetric: true, Frame: ByUnit,
		Scales: closingScales, Rarity: 6, measure: closingSpeed,
		Comparison: Above, Doc: "the distance of the centres shrinks faster than t",
		Reading: "{a} and {b} draw nearer at over {t}",
	}, {
		Name: "Receding", Objects: 2, Symmetric: true, Frame: ByUnit, Scales: closingScales, Rarity: 6,
		measure:    negated(closingSpeed),
		Comparison: Above, Doc: "it grows faster than t", Reading: "{a} and {b} draw apart at over {t}",
	}, {
		Name: "SameDirection", Objects: 2, Symmetric: true, Frame: BestKnown, Scales: angleScales, Rarity: 8,
		measure:     angleBetween(1),
		Selectivity: 0.4, Doc: "both move, in directions less than t apart", Reading: "{a} and {b} move the same way",
	}, {
		Name: "OppositeDirection", Objects: 2, Symmetric: true, Frame: BestKnown, Scales: angleScales, Rarity: 8,
		measure:     angleBetween(-1),
		Selectivity: 0.4, Doc: "both move, in directions less than t from opposite",
		Reading: "{a} and {b} move opposite ways",
	}}
	for _, d := range all {
		d.Topic, d.Needs, d.InWidths = Motion, FrameRate, d.Frame == ByUnit
	}
	return all
}

func negated(measure func([]float64, rows, rows, *Test)) func([]float64, rows, rows, *Test) {
	return func(out []float64, a, b rows, t *Test) {
		measure(out, a, b, t)
		for i := range out {
			out[i] = -out[i]
		}
	}
}

// degrees is the arccosine, to within 0.004 degrees and several times faster than math.Acos
// (Abramowitz and Stegun, formula 4.4.45).
func degrees(cosine float64) float64 {
	c := min(math.Abs(cosine), 1)
	angle := math.Sqrt(1-c) * (1.5707288 + c*(-0.2121144+c*(0.0742610-0.0187293*c))) * (180 / math.Pi)
	if cosine < 0 {
		return 180 - angle
	}
	return angle
}

func offCourse(out []float64, a, _ rows, t *Test) {
	var dx, dy float64
	for eighth, name := range compass {
		if name == t.Texts[0] {
			dy, dx = math.Sincos(float64(eighth) * math.Pi / 4)
		}
	}
	vx, vy, speed, moving := a.of(a.vx), a.of(a.vy), a.of(a.speed), a.of(a.moving)
	for i := range out {
		if out[i] = undefined; moving[i] == 1 {
			out[i] = degrees((vx[i]*dx + vy[i]*dy) / speed[i])
		}
	}
}

func speedRatio(out []float64, a, b rows, _ *Test) {
	as, bs, moving := a.of(a.speed), b.of(b.speed), a.of(a.moving)
	for i := range out {
		if out[i] = undefined; moving[i] == 1 {
			out[i] = as[i] / bs[i]
		}
	}
}

func closingSpeed(out []float64, a, b rows, _ *Test) {
	ax, ay, avx, avy := a.of(a.x), a.of(a.y), a.of(a.vx), a.of(a.vy)
	bx, by, bvx, bvy := b.of(b.x), b.of(b.y), b.of(b.vx), b.of(b.vy)
	for i := range out {
		dx, dy := bx[i]-ax[i], by[i]-ay[i]
		out[i] = (dx*(avx[i]-bvx[i]) + dy*(avy[i]-bvy[i])) / length(dx, dy)
	}
}

// angleBetween measures from a's velocity to b's, or with a sense of -1, to its reverse.
func angleBetween(sense float64) func([]float64, rows, rows, *Test) {
	return func(out []float64, a, b rows, _ *Test) {
		avx, avy, as, aMoves := a.of(a.vx), a.of(a.vy), a.of(a.speed), a.of(a.moving)
		bvx, bvy, bs, bMoves := b.of(b.vx), b.of(b.vy), b.of(b.speed), b.of(b.moving)
		for i := range out {
			if out[i] = undefined; aMoves[i]+bMoves[i] == 2 {
				out[i] = degrees(sense * (avx[i]*bvx[i] + avy[i]*bvy[i]) / (as[i] * bs[i]))
			}
		}
	}
}
