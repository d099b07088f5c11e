// Package simdtest checks that loops give the same bits with vectors of each width as without.
package simdtest

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"equivocal/internal/simd"
)

// EachWidth calls visit with simd.Lanes at 1, and then at each width that the processor has.
func EachWidth(visit func()) {
	widest := simd.Lanes
	defer func() { simd.Lanes = widest }()
	for _, simd.Lanes = range []int{1, 4, 8} {
		if simd.Lanes <= widest {
			visit()
		}
	}
}

// Agree applies generated loops to seeded columns of every short length.
func Agree(t *testing.T, loops map[string]any) {
	t.Helper()
	for name, loop := range loops {
		for seed := range 600 {
			var portable []uint64
			EachWidth(func() {
				got := results(reflect.ValueOf(loop), rand.New(rand.NewPCG(1, uint64(seed))), seed%20)
				if simd.Lanes == 1 {
					portable = got
				} else if !slices.Equal(got, portable) {
					t.Fatalf("%s differs with %d lanes, for seed %d", name, simd.Lanes, seed)
				}
			})
		}
	}
}

// results has every column after a call, with the value after its end, which must not be written.
func results(loop reflect.Value, r *rand.Rand, rows int) (bits []uint64) {
	special := []float64{0, math.Copysign(0, -1), 1, 1, 1, -1, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64}
	oddness := 2 << r.IntN(5)
	draw := func() float64 {
		if r.IntN(oddness) == 0 {
			return special[r.IntN(len(special))]
		}
		return r.NormFloat64() * math.Pow10(r.IntN(4)-1)
	}
	var arguments []reflect.Value
	var columns [][]float64
	for in := range loop.Type().Ins() {
		values := make([]float64, rows+16)
		for i := range values {
			values[i] = draw()
		}
		switch in.Kind() {
		case reflect.Slice:
			arguments, columns = append(arguments, reflect.ValueOf(values[r.IntN(8):][:rows])), append(columns, values)
		case reflect.Pointer:
			arguments = append(arguments, reflect.ValueOf(values).Convert(in))
		default:
			arguments = append(arguments, reflect.ValueOf(values[0]))
		}
	}
	for _, count := range loop.Call(arguments) {
		bits = append(bits, uint64(count.Int()))
	}
	for _, value := range slices.Concat(columns...) {
		if math.IsNaN(value) {
			value = math.NaN()
		}
		bits = append(bits, math.Float64bits(value))
	}
	return bits
}
