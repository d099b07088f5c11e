package predicate

import (
	"math"

	"equivocal/internal/simd"
)

// grain is how finely a slope reads its values. Its running sums are integers, so
// they are exact, and do not depend on where the segment was cut.
const grain = 1 << 14

// rate is a column's change per second: the least-squares slope over half a second on each side.
func rate(of *column) *column { return rateOver(of, 1) }

// rateOver is rate over so many half seconds on each side.
func rateOver(of *column, halves int) *column {
	return newColumn(func(t *track, out []float64) {
		values := t.all(of)[:len(out)]
		s := slope{reach: halves * t.stage.smoothing, perSecond: t.stage.FPS / grain}
		switch {
		case simd.Lanes > 1 && s.inVectors(out, values, t.Runs, &t.weights[halves-1], t.stage.work):
		case len(t.Runs) == 1 && len(out) > 2*s.reach && allKnown(values):
			s.unbroken(out, values)
		default:
			s.broken(out, values, t.frames()[:len(out)])
		}
	})
}

// slope fits lines to the values within reach frames of each. Its three methods agree to the last bit.
type slope struct {
	reach     int
	perSecond float64
}

// enough is the fewest values that give a slope.
func (s slope) enough() int { return max(2, s.reach/2+1) }

// broken takes values in any frames, and NaN for those unknown.
func (s slope) broken(out, values []float64, frames []int32) {
	reach, enough := int64(s.reach), int64(s.enough())
	var n, sumF, sumFF, sumV, sumFV int64
	from, to := 0, 0
	for i, frame := range frames {
		for ; to < len(frames) && int64(frames[to]) <= int64(frame)+reach; to++ {
			if value := values[to]; !math.IsNaN(value) {
				f, v := int64(frames[to]), int64(value*grain)
				n, sumF, sumFF, sumV, sumFV = n+1, sumF+f, sumFF+f*f, sumV+v, sumFV+f*v
			}
		}
		for ; int64(frames[from]) < int64(frame)-reach; from++ {
			if value := values[from]; !math.IsNaN(value) {
				f, v := int64(frames[from]), int64(value*grain)
				n, sumF, sumFF, sumV, sumFV = n-1, sumF-f, sumFF-f*f, sumV-v, sumFV-f*v
			}
		}
		if out[i] = undefined; n >= enough {
			out[i] = float64(n*sumFV-sumF*sumV) * (s.perSecond / float64(n*sumFF-sumF*sumF))
		}
	}
}

// unbroken takes known values in consecutive frames, at least a window's worth. It needs no sums over the frames.
func (s slope) unbroken(out, values []float64) {
	scale := func(n int64) float64 { return s.perSecond / float64(n*n*(n*n-1)/12) }
	r, last := s.reach, len(out)-1
	// The windows at the two ends are shorter. Those at the far end are summed backwards, in mirror image.
	var sum, moment, farSum, farMoment int64
	for i := range 2*r + 1 {
		v, far, n := int64(values[i]*grain), int64(values[last-i]*grain), int64(i+1)
		sum, moment, farSum, farMoment = sum+v, moment+int64(i)*v, farSum+far, farMoment+int64(i)*far
		if i >= r {
			sumF, factor := n*(n-1)/2, scale(n)
			out[i-r], out[last-(i-r)] = float64(n*moment-sumF*sum)*factor, float64(sumF*farSum-n*farMoment)*factor
		}
	}
	reach, n := int64(r), int64(2*r+1)
	moment -= reach * sum // now about the window's middle
	factor, entering := scale(n), values[2*r+1:]
	leaving, middle := values[:len(entering)], out[r+1:][:len(entering)]
	for i := range entering {
		in, gone := int64(entering[i]*grain), int64(leaving[i]*grain)
		sum += in - gone
		moment += reach*(in+gone) + in - sum
		middle[i] = float64(n*moment) * factor
	}
}
