// Package svm learns the weights of a matching by a structured SVM:
//
//	minimize |w - prior|²/2 + C Σ ξ_i
//	where    ξ_i >= loss(y, y_i) + w·(φ(y) - φ(y_i)) for every matching y of example i
//
// with margin rescaling and the Hamming loss over pairs of nodes and tracks.
package svm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"equivocal/internal/describe/flow"
)

// Example is one description in one segment, with its true matching.
type Example struct {
	Slots    []int
	Features [][][]float64 // by node, track and channel; nil for a pair that cannot match
	Truth    []int         // the node that each track serves, or flow.Free
}

const (
	mostPasses = 2000
	closeness  = 1e-3 // of the duality gap, as a share of the objective
)

// Train solves the dual by block-coordinate Frank-Wolfe (Lacoste-Julien et al., 2013), whose only step
// that sees the structure is one loss-augmented matching. The same examples give the same weights.
func Train(ctx context.Context, examples []Example, prior []float64, c float64) ([]float64, error) {
	weights := slices.Clone(prior)
	shares := make([][]float64, len(examples)) // each example's part of weights - prior
	losses := make([]float64, len(examples))
	for i := range shares {
		shares[i] = make([]float64, len(prior))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range mostPasses {
		var gap, objective float64
		for _, i := range rng.Perm(len(examples)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			corner, loss := examples[i].worst(weights)
			objective += c * (loss - dot(weights, corner))
			for k := range corner {
				corner[k] = c*corner[k] - shares[i][k]
			}
			slope := c*loss - losses[i] - dot(weights, corner)
			gap += slope
			step := min(max(slope, 0)/(dot(corner, corner)+1e-12), 1)
			for k := range corner {
				shares[i][k] += step * corner[k]
				weights[k] += step * corner[k]
			}
			losses[i] += step * (c*loss - losses[i])
		}
		if gap <= closeness*max(objective, 1) {
			break
		}
	}
	return weights, nil
}

// worst finds the matching that most violates the margin, and returns φ(truth) - φ(it) and its loss.
// The loss splits over pairs, so this is the same flow with each gain moved by one.
func (e Example) worst(weights []float64) (difference []float64, loss float64) {
	problem := flow.Problem{Slots: e.Slots, Gain: make([][]float64, len(e.Features))}
	for u, row := range e.Features {
		problem.Gain[u] = make([]float64, len(row))
		for v, features := range row {
			switch {
			case features == nil:
				problem.Gain[u][v] = math.Inf(-1)
			case e.Truth[v] == u:
				problem.Gain[u][v] = dot(weights, features) - 1
			default:
				problem.Gain[u][v] = dot(weights, features) + 1
			}
		}
	}
	owner, _ := flow.Solve(problem)
	difference = make([]float64, len(weights))
	count := func(u, v int, sign float64) {
		if u != flow.Free && e.Features[u][v] != nil {
			loss++
			for k, f := range e.Features[u][v] {
				difference[k] += sign * f
			}
		}
	}
	for v, u := range owner {
		if u != e.Truth[v] {
			count(e.Truth[v], v, 1)
			count(u, v, -1)
		}
	}
	return difference, loss
}

func dot(a, b []float64) (sum float64) {
	for k := range a {
		sum += a[k] * b[k]
	}
	return sum
}
