package train

import (
	"cmp"
	"math"
	"slices"
)

const (
	// Questions are sought a little above the threshold, since a yes teaches more than a no.
	aboveThreshold = 0.06
	jitter         = 0.03
	shortlist      = 14
)

// Ask chooses, of the segments whose peaks are near the threshold, the one least like any that is labelled.
func (f *Fit) Ask(peaks []Peak, threshold float32) string {
	r := f.random(len(peaks))
	peaks = slices.Clone(peaks)
	for i := range peaks {
		off := math.Abs(float64(peaks[i].Score - threshold - aboveThreshold))
		peaks[i].Score = float32(off + jitter*r.Float64() + flag(peaks[i].row < 0))
	}
	slices.SortStableFunc(peaks, func(a, b Peak) int { return cmp.Compare(a.Score, b.Score) })
	var known [][]int16
	for _, e := range f.examples {
		if _, row := highest(e.held); row >= 0 {
			known = append(known, e.row(row))
		}
	}
	question, farthest := "", float32(-1)
	for _, p := range peaks[:min(len(peaks), shortlist, 1+len(peaks)/shortlist)] {
		var nearest float32
		if p.row >= 0 {
			nearest = f.distanceToNearest(p.Block.row(p.row), known)
		}
		if nearest > farthest {
			question, farthest = p.Name, nearest
		}
	}
	return question
}

// distanceToNearest weighs each feature by how much it matters.
func (f *Fit) distanceToNearest(row []int16, others [][]int16) float32 {
	nearest := float32(math.MaxFloat32)
	for _, other := range others {
		var sum float32
		for i, gain := range f.gains {
			apart := float32(row[i]) - float32(other[i])
			sum += float32(gain * apart * apart)
		}
		nearest = min(nearest, sum)
	}
	return nearest
}
