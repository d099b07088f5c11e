// Package simd holds the loops over columns that profiles single out.
//
// On processors with AVX2 each takes four values at a time, and leaves the rest to
// its portable form. The two round every step alike, so they agree to the last bit.
package simd

import "math"

// Distances writes how far each point (ax, ay) is from (bx, by).
func Distances(out, ax, ay, bx, by []float64) {
	n := len(out)
	ax, ay, bx, by = ax[:n], ay[:n], bx[:n], by[:n]
	for i := fastDistances(out, ax, ay, bx, by); i < n; i++ {
		x, y := ax[i]-bx[i], ay[i]-by[i]
		out[i] = math.Sqrt(float64(x*x) + float64(y*y)) // the conversions forbid fused rounding
	}
}

// DivideByMean divides each value by the mean of a and b.
func DivideByMean(values, a, b []float64) {
	a, b = a[:len(values)], b[:len(values)]
	for i := fastDivideByMean(values, a, b); i < len(values); i++ {
		values[i] /= (a[i] + b[i]) / 2
	}
}

// Below has a bit for each of at most 64 values, the first lowest, that is set if sign*value < limit.
func Below(values []float64, sign, limit float64) uint64 {
	word, done := fastBelow(values, sign, limit)
	for i := done; i < len(values); i++ {
		var bit uint64
		if sign*values[i] < limit {
			bit = 1
		}
		word |= bit << (i & 63)
	}
	return word
}

// Widen writes (base + stored) / scale. It divides because the quotient is the number that parsing the decimal gives.
func Widen[T uint8 | uint16 | uint32 | float32](out []float64, stored []T, base, scale float64) {
	out = out[:len(stored)]
	done := 0
	switch narrow := any(stored).(type) {
	case []uint8:
		done = fastWiden8(out, narrow, base, scale)
	case []uint16:
		done = fastWiden16(out, narrow, base, scale)
	}
	for i := done; i < len(stored); i++ {
		if out[i] = base + float64(stored[i]); scale != 1 {
			out[i] /= scale
		}
	}
}
