package svm

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"equivocal/internal/describe/flow"
)

func solve(e Example, weights []float64) []int {
	problem := flow.Problem{Slots: e.Slots, Gain: make([][]float64, len(e.Features))}
	for u, row := range e.Features {
		for _, features := range row {
			problem.Gain[u] = append(problem.Gain[u], dot(weights, features))
		}
	}
	owner, _ := flow.Solve(problem)
	return owner
}

// planted makes examples whose truth is the best matching under known weights.
func planted(rng *rand.Rand, n int) []Example {
	examples := make([]Example, n)
	for i := range examples {
		e := Example{Slots: []int{1, 2, 6}, Features: make([][][]float64, 3)}
		for u := range e.Features {
			for range 6 {
				e.Features[u] = append(e.Features[u], []float64{1, -rng.Float64(), -rng.Float64(), -rng.Float64()})
			}
		}
		e.Truth = solve(e, []float64{2, 5, 1, 0})
		examples[i] = e
	}
	return examples
}

func TestTrainRecoversPlantedWeights(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	weights, err := Train(t.Context(), planted(rng, 60), make([]float64, 4), 10)
	if err != nil {
		t.Fatal(err)
	}
	right, all := 0, 0
	for _, e := range planted(rng, 200) {
		for v, u := range solve(e, weights) {
			if all++; u == e.Truth[v] {
				right++
			}
		}
	}
	if right < all*95/100 {
		t.Errorf("weights %v place %d of %d unseen tracks", weights, right, all)
	}
}

// One node and one track with feature x: the objective is w²/2 + C max(0, 1 - wx).
func TestTrainReachesTheKnownOptimum(t *testing.T) {
	for _, c := range []struct{ x, c, want float64 }{{2, 10, 0.5}, {2, 0.1, 0.2}} {
		example := Example{Slots: []int{1}, Features: [][][]float64{{{c.x}}}, Truth: []int{0}}
		weights, err := Train(t.Context(), []Example{example}, []float64{0}, c.c)
		if err != nil || math.Abs(weights[0]-c.want) > 1e-3 {
			t.Errorf("%+v: weights %v, error %v", c, weights, err)
		}
	}
}

func TestTrainStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, planted(rand.New(rand.NewPCG(1, 1)), 3), make([]float64, 4), 1); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}
