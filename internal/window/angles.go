package window

import "math"

// These are for directions, in degrees from -180 to 180, where the two ends are one.

const radian = 180 / math.Pi

// Turn is Change, by the shorter way from each known direction to the next. It may pass a whole turn.
func (w Window) Turn(angles []float64) []float64 {
	laps, lap, previous := w.Space.Take(len(angles)), 0.0, math.NaN()
	for i, angle := range angles {
		switch {
		case math.IsNaN(angle):
			continue
		case angle-previous > 180:
			lap -= 360
		case angle-previous < -180:
			lap += 360
		}
		laps[i], previous = lap, angle
	}
	out := w.Space.Take(len(angles))
	w.eachEnds(angles, func(i, first, last int) {
		if out[i] = math.NaN(); first < last {
			out[i] = angles[last] - angles[first] + (laps[last] - laps[first])
		}
	})
	return out
}

func (w Window) meanVectors(angles []float64) (xs, ys []float64) {
	xs, ys = w.Space.Take(len(angles)), w.Space.Take(len(angles))
	for i, angle := range angles {
		ys[i], xs[i] = math.Sincos(angle / radian)
	}
	return w.Mean(xs), w.Mean(ys)
}

// MeanDirection is that of the mean of the unit vectors.
func (w Window) MeanDirection(angles []float64) []float64 {
	xs, ys := w.meanVectors(angles)
	for i := range xs {
		xs[i] = math.Atan2(ys[i], xs[i]) * radian
	}
	return xs
}

// DirectionSpread is the circular standard deviation.
func (w Window) DirectionSpread(angles []float64) []float64 {
	xs, ys := w.meanVectors(angles)
	for i := range xs {
		xs[i] = math.Sqrt(-math.Log(min(1, xs[i]*xs[i]+ys[i]*ys[i]))) * radian
	}
	return xs
}
