package predicate

import "math"

// passUnknown gives the values that could not be measured one that passes the test.
// Others are NaN because the measure does not apply, as a direction does not at rest, and those still fail.
func (t *Test) passUnknown(values []float64, a, b rows) {
	var basis *column
	switch {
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
