package train

import (
	"math"
	"math/rand/v2"

	"equivocal/internal/model"
	"equivocal/internal/simd"
)

// regress fits a strongly regularized logistic regression, by a few passes of dual coordinate ascent.
func regress(r *rand.Rand, samples []sample, width int) []float32 {
	const (
		passes  = 3
		freedom = 40 // the inverse of the penalty on the weights, for rows of unit length
		unit    = 1.0 / model.Full / model.Full
	)
	weights, duals := make([]float32, width), make([]float32, len(samples))
	for range passes {
		for _, i := range r.Perm(len(samples)) {
			s := &samples[i]
			residual := s.yes - s.weight*float32(model.Logistic(float64(simd.Dot(weights, s.row))))
			step := (freedom/float32(width)*residual - duals[i]) / (1 + freedom*s.weight/16)
			duals[i] += step
			simd.AddScaled(weights, s.row, step*unit)
		}
	}
	return weights
}

const (
	triedSplits = 40
	pickCount   = 1024
	smallest    = 4   // samples that are not split, among few
	leavesAbout = 400 // for many, so that a model stays small and quick
	deepest     = 60
)

// grow makes an extremely randomized tree, and adds to the features' gains. It reorders the samples.
func grow(r *rand.Rand, samples []sample, picks []uint16, gains []float32) model.Tree {
	type bud struct {
		node, depth int
		samples     []sample
	}
	tree, least := model.Tree{{}}, max(smallest, len(samples)/leavesAbout/4)
	for buds := []bud{{0, 0, samples}}; len(buds) > 0; {
		b := buds[len(buds)-1]
		buds = buds[:len(buds)-1]
		all, yes, positives := totals(b.samples)
		if all > 0 {
			tree[b.node].Cut = int16(model.Full * min(1, yes/all))
		}
		if positives == 0 || positives == len(b.samples) || len(b.samples) <= least || b.depth == deepest {
			continue
		}
		split, gain := bestSplit(r, b.samples, picks, all, yes)
		if gain <= 0 {
			continue
		}
		gains[split.Feature] += gain
		left := 0
		for i, s := range b.samples {
			if s.row[split.Feature] <= split.Cut {
				b.samples[i], b.samples[left] = b.samples[left], s
				left++
			}
		}
		split.Children = int32(len(tree))
		tree[b.node] = split
		buds = append(buds,
			bud{len(tree), b.depth + 1, b.samples[:left]}, bud{len(tree) + 1, b.depth + 1, b.samples[left:]})
		tree = append(tree, model.Node{}, model.Node{})
	}
	return tree
}

// bestSplit tries some features, each at a cut between two of the samples, and keeps the best by Gini.
func bestSplit(r *rand.Rand, samples []sample, picks []uint16, all, yes float32) (best model.Node, gain float32) {
	var tried [triedSplits]struct {
		feature     uint16
		cut         int16
		weight, yes float32 // to the left
	}
	for i := range tried {
		feature := picks[r.IntN(len(picks))]
		a, b := float32(samples[r.IntN(len(samples))].row[feature]), float32(samples[r.IntN(len(samples))].row[feature])
		tried[i].feature, tried[i].cut = feature, int16(a+float32((b-a)*r.Float32()))
	}
	for _, s := range samples {
		weight, positive := math.Float32bits(s.weight), math.Float32bits(s.yes)
		for i := range tried {
			t := &tried[i]
			right := uint32((int32(t.cut) - int32(s.row[t.feature])) >> 31) // with no branch to mispredict
			t.weight += math.Float32frombits(weight &^ right)
			t.yes += math.Float32frombits(positive &^ right)
		}
	}
	for _, t := range tried {
		weight, positive := all-t.weight, yes-t.yes
		if min(weight, t.weight) <= 1e-4*all {
			continue
		}
		if own := t.yes*t.yes/t.weight + positive*positive/weight - yes*yes/all; own > gain {
			best, gain = model.Node{Feature: t.feature, Cut: t.cut}, own
		}
	}
	return best, gain
}
