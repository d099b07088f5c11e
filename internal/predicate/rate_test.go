package predicate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSlopesAgreeAndFitTheLine(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		s := slope{reach: 1 + r.IntN(30), perSecond: 25.0 / grain}
		n, first, noise := 2*s.reach+1+r.IntN(40), r.Int32N(1<<30), float64(r.IntN(2))
		values, frames, quick, general := make([]float64, n), make([]int32, n), make([]float64, n), make([]float64, n)
		for i := range values {
			values[i], frames[i] = 900-1.5*float64(i)+noise*r.NormFloat64(), first+int32(i)
		}
		s.unbroken(quick, values)
		s.broken(general, values, frames)
		if !slices.Equal(quick, general) {
			t.Fatalf("reach %d:\n%v\n%v", s.reach, quick, general)
		}
		if noise == 0 && slices.ContainsFunc(quick, func(rate float64) bool { return math.Abs(rate+37.5) > 1e-9 }) {
			t.Fatalf("reach %d: got %v, want -37.5 throughout", s.reach, quick)
		}
	}
}
