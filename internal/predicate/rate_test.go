package predicate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"equivocal/internal/scene"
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

func TestSlopesInVectorsAgreeOverGapsAndUnknowns(t *testing.T) {
	r, taken := rand.New(rand.NewPCG(7, 8)), 0
	for range 2000 {
		s := slope{reach: 1 + r.IntN(40), perSecond: 25.0 / grain}
		n, gaps, unknowns := 1+r.IntN(150), r.IntN(3)*8, r.IntN(3)*30
		offset, spread := []float64{0, -900, 5.4e6}[r.IntN(3)], math.Pow10(r.IntN(9))
		frames, runs := make([]int32, n), []scene.Run{{First: 1 << 29, Last: 1<<29 - 1}}
		for i := range frames {
			if last := runs[len(runs)-1].Last; i > 0 && r.IntN(100) < gaps {
				first := last + 2 + r.IntN(20)
				runs = append(runs, scene.Run{First: first, Last: first - 1, Row: i})
			}
			runs[len(runs)-1].Last++
			frames[i] = int32(runs[len(runs)-1].Last)
		}
		var work Workspace
		var shared weights
		for range 2 { // columns of one track
			values, got, want := make([]float64, n), make([]float64, n), make([]float64, n)
			for i := range values {
				values[i] = onlyIf(r.IntN(100) >= unknowns, offset+spread*r.NormFloat64())
			}
			if s.broken(want, values, frames); !s.inVectors(got, values, runs, &shared, &work) {
				continue
			}
			if taken++; slices.Compare(got, want) != 0 {
				t.Fatalf("reach %d:\n%v\n%v", s.reach, got, want)
			}
		}
	}
	if taken < 2000 {
		t.Errorf("only %d columns suited vectors", taken)
	}
}
