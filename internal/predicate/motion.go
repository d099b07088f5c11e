package predicate

import (
	"math"

	"equivocal/internal/query"
	"equivocal/internal/simd"
)

func speeds(widthGrid, metreGrid []float64) []Scale {
	return []Scale{
		{query.Plain, restingWidths, widthGrid}, {query.PixelSpeed, restingPixels, nil},
		{query.Speed, restingMetres, metreGrid},
	}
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
	reversed := *courseAngleMeasure
	reversed.fill, reversed.reversed = angleBetween(-1), true
	return []*Definition{speedMeasure.predicate(Definition{
		Name: "Stopped", Aliases: []string{"SpeedBelow"}, Scales: speedScales, Rarity: 2,
		Doc: "a's speed is below t", Reading: "{a} is slower than {t}",
	}), speedMeasure.predicate(Definition{
		Name: "Moving", Aliases: []string{"SpeedAbove"}, Scales: speedScales, Rarity: 2, Comparison: NotBelow,
		Doc: "a's speed is t or more", Reading: "{a} moves at {t} or more",
	}), accelerationMeasure.predicate(Definition{
		Name: "Accelerating", Scales: accelerationScales, Rarity: 8, Comparison: Above,
		Doc: "a's speed grows faster than t", Reading: "{a} speeds up by more than {t}",
	}), accelerationMeasure.negated().predicate(Definition{
		Name: "Braking", Scales: accelerationScales, Rarity: 8, Comparison: Above,
		Doc: "a's speed falls faster than t", Reading: "{a} slows down by more than {t}",
	}), turnRateMeasure.predicate(Definition{
		Name: "TurningLeft", Scales: turnScales, Rarity: 8, Selectivity: 0.3, Comparison: Above,
		Doc: "a moves, and turns to its left faster than t", Reading: "{a} turns left at over {t}",
	}), turnRateMeasure.negated().predicate(Definition{
		Name: "TurningRight", Scales: turnScales, Rarity: 8, Selectivity: 0.3, Comparison: Above,
		Doc: "a moves, and turns to its right faster than t", Reading: "{a} turns right at over {t}",
	}), {
		Name: "Heading", Topic: Motion, Objects: 1, Texts: []Text{{Name: "direction", Choices: compass}}, Rarity: 4,
		Needs: FrameRate, measure: offCourse,
		Scales: []Scale{{query.Degrees, 45, []float64{45}}}, Selectivity: 0.4,
		Doc:     "a moves within t of 'left', 'right', 'up', 'down' or a diagonal such as 'up-left'",
		Reading: "{a} moves {1}",
	}, speedRatioMeasure.predicate(Definition{
		Name: "Faster", Rarity: 8, Comparison: Above, Scales: []Scale{{query.Plain, 1.1, []float64{1.1, 1.5, 2, 3}}},
		Doc: "a moves, at more than t times b's speed", Reading: "{a} is more than {t} times as fast as {b}",
	}), closingSpeedMeasure.predicate(Definition{
		Name: "Approaching", Aliases: []string{"ClosingSpeed"}, Scales: closingScales, Rarity: 6, Comparison: Above,
		Doc: "the distance of the centres shrinks faster than t", Reading: "{a} and {b} draw nearer at over {t}",
	}), closingSpeedMeasure.negated().predicate(Definition{
		Name: "Receding", Scales: closingScales, Rarity: 6, Comparison: Above,
		Doc: "it grows faster than t", Reading: "{a} and {b} draw apart at over {t}",
	}), courseAngleMeasure.predicate(Definition{
		Name: "SameDirection", Scales: angleScales, Rarity: 8, Selectivity: 0.4,
		Doc: "both move, in directions less than t apart", Reading: "{a} and {b} move the same way",
	}), reversed.predicate(Definition{
		Name: "OppositeDirection", Scales: angleScales, Rarity: 8, Selectivity: 0.4,
		Doc: "both move, in directions less than t from opposite", Reading: "{a} and {b} move opposite ways",
	})}
}

func negated(measure fill) fill {
	return func(out []float64, a, b rows, t *Test) {
		measure(out, a, b, t)
		scaledEach(out, out, -1)
	}
}

// degrees is the arccosine, to within 0.004 degrees and several times faster than math.Acos
// (Abramowitz and Stegun, formula 4.4.45).
func degrees(cosine float64) float64 {
	c := simd.Min(1, math.Abs(cosine))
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
	angleOffEach(out, a.of(a.vx), a.of(a.vy), a.of(a.speed), a.of(a.moving), dx, dy)
}

//simd:kernel
func angleOff(vx, vy, speed, moving float64, dx, dy simd.Fixed) float64 {
	return onlyIf(moving == 1, degrees((vx*dx+vy*dy)/speed))
}

// onlyIf is a value where it applies.
func onlyIf(applies bool, value float64) float64 {
	if applies {
		return value
	}
	return math.NaN()
}

func speedRatio(out []float64, a, b rows, _ *Test) {
	ratioEach(out, a.of(a.speed), b.of(b.speed), a.of(a.moving))
}

//simd:kernel
func ratio(speed, other, moving float64) float64 { return onlyIf(moving == 1, speed/other) }

func closingSpeed(out []float64, a, b rows, _ *Test) {
	closingEach(out, a.of(a.x), a.of(a.y), a.of(a.vx), a.of(a.vy), b.of(b.x), b.of(b.y), b.of(b.vx), b.of(b.vy))
}

//simd:kernel
func closing(ax, ay, avx, avy, bx, by, bvx, bvy float64) float64 {
	dx, dy := bx-ax, by-ay
	return (dx*(avx-bvx) + dy*(avy-bvy)) / length(dx, dy)
}

// angleBetween measures from a's velocity to b's, or with a sense of -1, to its reverse.
func angleBetween(sense float64) fill {
	return func(out []float64, a, b rows, _ *Test) {
		angleOfCoursesEach(out, a.of(a.vx), a.of(a.vy), a.of(a.speed), a.of(a.moving),
			b.of(b.vx), b.of(b.vy), b.of(b.speed), b.of(b.moving), sense)
	}
}

//simd:kernel
func angleOfCourses(avx, avy, aSpeed, aMoves, bvx, bvy, bSpeed, bMoves float64, sense simd.Fixed) float64 {
	return onlyIf(aMoves+bMoves == 2, degrees(sense*(avx*bvx+avy*bvy)/(aSpeed*bSpeed)))
}
