package flow

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func bruteForce(p Problem, track int, left []int) float64 {
	if track == len(p.Gain[0]) {
		return 0
	}
	best := bruteForce(p, track+1, left)
	for u := range left {
		if left[u] > 0 {
			left[u]--
			best = max(best, p.Gain[u][track]+bruteForce(p, track+1, left))
			left[u]++
		}
	}
	return best
}

func randomProblem(rng *rand.Rand, nodes, tracks int) Problem {
	p := Problem{Slots: make([]int, nodes), Gain: make([][]float64, nodes)}
	coarse := rng.IntN(2) == 0 // many ties
	for u := range nodes {
		p.Slots[u] = []int{0, 1, 1, 1, 2, 3, tracks}[rng.IntN(7)]
		for range tracks {
			gain := rng.Float64()*4 - 1
			if coarse {
				gain = math.Round(gain)
			}
			if rng.IntN(6) == 0 {
				gain = math.Inf(-1)
			}
			p.Gain[u] = append(p.Gain[u], gain)
		}
	}
	return p
}

func TestSolveAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		p := randomProblem(rng, 1+rng.IntN(4), rng.IntN(7))
		owner, total := Solve(p)
		left, sum := slices.Clone(p.Slots), 0.0
		for v, u := range owner {
			if u != Free {
				left[u]--
				sum += p.Gain[u][v]
			}
		}
		want := bruteForce(p, 0, slices.Clone(p.Slots))
		if slices.Min(left) < 0 || math.Abs(sum-total) > 1e-9 || math.Abs(total-want) > 1e-9 {
			t.Fatalf("%v: owners %v gain %g (claimed %g), want %g", p, owner, sum, total, want)
		}
	}
}

func TestSolveGivesUpTheBestPairForABetterWhole(t *testing.T) {
	owner, total := Solve(Problem{Slots: []int{1, 1}, Gain: [][]float64{{5, 4}, {4, -1}}})
	if !slices.Equal(owner, []int{1, 0}) || total != 8 {
		t.Errorf("owners %v, gain %g", owner, total)
	}
}

func BenchmarkSolve(b *testing.B) {
	p := randomProblem(rand.New(rand.NewPCG(3, 4)), 4, 50)
	for b.Loop() {
		Solve(p)
	}
}
