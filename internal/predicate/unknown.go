package predicate

import (
	"math"

	"equivocal/internal/simd"
)

// passUnknown gives the values that could not be measured one that passes the test.
// Others are NaN because the measure does not apply, as a direction does not at rest, and those still fail.
func (t *Test) passUnknown(values []float64, a, b rows) {
	var basis *column
	switch {
	case t.compared != nil:
		t.passNaN(values)
		return
	case t.Definition.Needs&FrameRate != 0:
		basis = a.speed
	case a.space == world:
		basis = a.x
	default:
		return
	}
	if alwaysApplies := t.Topic == Motion && t.Frame == ByUnit; alwaysApplies {
		t.passNaN(values)
	} else {
		unmeasuredAsEach(values, values, a.of(basis), b.of(basis), math.Inf(-int(t.sign)))
	}
}

func (t *Test) passNaN(values []float64) {
	unmeasuredAsEach(values, values, values, values, math.Inf(-int(t.sign)))
}

// unmeasuredAs replaces a value that is unknown because a or b is.
//
//simd:kernel
func unmeasuredAs(value, a, b float64, instead simd.Fixed) float64 {
	if unknown(value) && unknown(a+b) {
		return instead
	}
	return value
}

// fillEndless makes a time infinite where the objects' motion is known, and its event does not come.
func fillEndless(values []float64, a, b rows) {
	as, bs := a.of(a.speed), b.of(b.speed)
	for i, value := range values {
		if math.IsNaN(value) {
			values[i] = math.Inf(1) + as[i] + bs[i]
		}
	}
}

// The velocity of the box as it is seen, whether or not the frame's edge cuts it.
var seenVX, seenVY = rate(centreX), rate(centreY)

// measureSpeed is the measure of Stopped and Moving. A box that the frame's edge cuts hides how fast its object is,
// but not that it moves. So where a test asks for at least some speed, it gets the least that the object can have.
func measureSpeed(values []float64, a, _ rows, t *Test) {
	copy(values, a.of(measuredSpeed(a.space)))
	if wantsLeast := t.sign < 0 != t.OrUnknown; !wantsLeast {
		return
	}
	leastPace(values, a)
	if len(a.all(a.space.cut)) == 0 || allKnown(values) {
		return
	}
	const justAbove = 1.01 // so that rounding cannot put it at rest
	fastest := justAbove * restingWidths
	if a.space == world {
		fastest = justAbove * restingMetres
	}
	if bounded := a.space == world || t.inWidths; bounded && a.stage.masks && !t.OrUnknown && !t.Holds(1.001*fastest) {
		return // the least speed would fail, as an unknown one does
	}
	seen, least := a.all(spareColumn)[:a.n], a.all(secondSpare)[:a.n]
	lengthEach(seen, a.of(seenVX), a.of(seenVY))
	switch {
	case a.space == world:
		scaledEach(least, a.of(world.resting), justAbove)
	case t.inWidths: // of which only a part is seen
		scaledEach(least, a.of(picture.resting), justAbove)
	default:
		least = seen
	}
	leastIfCutEach(values, values, a.of(a.space.cut), seen, a.of(width), least)
}

//simd:kernel
func leastIfCut(speed, cut, seen, width, least float64) float64 {
	const leastPixels = 10 // a second: the jitter of a sliver is many times its width
	if unknown(speed) && cut != 0 && seen > restingWidths*width && seen > leastPixels {
		return least
	}
	return speed
}
