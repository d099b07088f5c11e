// Package simd runs the loops over columns that profiles single out, with AVX-512 or AVX2 where the processor has it.
// Each has a portable form that rounds every step alike, so the two agree to the last bit.
//
// Most are not written here. A kernel is a plain function of one row's numbers, in any package, with the directive
// simd:kernel. The command generate writes its loop: fEach for a kernel f that gives numbers, and for one that gives
// a bool fWhile, which counts the leading rows that pass. A parameter is a column if it is a float64, and the same in
// every row if it is Fixed or points to an array. A kernel may use assignments, if without else, arithmetic,
// constants, Min and Max, math's Abs, Sqrt, Trunc, RoundToEven, IsNaN, NaN and Inf, and any function of its package
// that keeps to these.
package simd

import "runtime"

// Possible says that the assembly is compiled.
const Possible = runtime.GOARCH == "amd64"

// Lanes is how many values a loop takes at a time: 8, 4 or 1. Only tests change it.
var Lanes = widest()

// Fixed is a kernel's parameter that is the same in every row.
type Fixed = float64

// Min is b if either is NaN, as the instruction has it.
func Min(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

// Max is b if either is NaN.
func Max(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// Fill sets every value.
func Fill(values []float64, value float64) {
	for i := fastFill(values, value); i < len(values); i++ {
		values[i] = value
	}
}

// Accumulate replaces each value by the sum up to it. They must be whole numbers, and their sums below 2^53,
// so that the order of adding does not matter. Their count is a multiple of eight.
func Accumulate(values []float64) {
	if fastAccumulate(values) > 0 {
		return
	}
	sum := 0.0
	for i, value := range values {
		sum += value
		values[i] = sum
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
	case []uint32:
		done = fastWiden32(out, narrow, base, scale)
	case []float32:
		done = fastWidenFloat(out, narrow, base, scale)
	}
	for i := done; i < len(stored); i++ {
		if out[i] = base + float64(stored[i]); scale != 1 {
			out[i] /= scale
		}
	}
}
