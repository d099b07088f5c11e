package predicate

import "math"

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
	alwaysApplies := t.Topic == Motion && t.Frame == ByUnit
	as, bs := a.of(basis), b.of(basis)
	for i, value := range values {
		if math.IsNaN(value) && (alwaysApplies || math.IsNaN(as[i]+bs[i])) {
			values[i] = math.Inf(-int(t.sign))
		}
	}
}

func (t *Test) passNaN(values []float64) {
	for i, value := range values {
		if math.IsNaN(value) {
			values[i] = math.Inf(-int(t.sign))
		}
	}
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
	const (
		leastPixels = 10   // a second: the jitter of a sliver is many times its width
		justAbove   = 1.01 // so that rounding cannot put it at rest
	)
	copy(values, a.of(measuredSpeed(a.space)))
	if wantsLeast := t.sign < 0 != t.OrUnknown; !wantsLeast {
		return
	}
	leastPace(values, a)
	if len(a.all(a.space.cut)) == 0 {
		return
	}
	cut, vx, vy, widths := a.of(a.space.cut), a.of(seenVX), a.of(seenVY), a.of(width)
	for i, speed := range values {
		seen, resting := length(vx[i], vy[i]), restingWidths*widths[i]
		if !math.IsNaN(speed) || cut[i] == 0 || !(seen > max(resting, leastPixels)) {
			continue
		}
		switch {
		case a.space == world:
			values[i] = justAbove * a.of(world.resting)[i]
		case t.inWidths: // of which only a part is seen
			values[i] = justAbove * resting
		default:
			values[i] = seen
		}
	}
}
