package synth

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// choice is a distribution over a few outcomes.
type choice struct{ cumulative, logs []float64 }

func newChoice(weights []float64) choice {
	var c choice
	total := 0.0
	for _, weight := range weights {
		total += weight
		c.cumulative = append(c.cumulative, total)
	}
	for i, weight := range weights {
		c.cumulative[i] /= total
		c.logs = append(c.logs, math.Log(weight/total))
	}
	return c
}

func (c *choice) draw(r *rand.Rand) int {
	return min(sort.SearchFloat64s(c.cumulative, 1-r.Float64()), len(c.cumulative)-1)
}

// lengths is a distribution over times in frames, of which the first is 0: none.
type lengths struct {
	choice
	frames []int32
}

// newLengths favours short times and round ones. The starter's, if one is given, is likelier than all.
func newLengths(longest int, chanceOfNone float64, given int32) lengths {
	const odd = 0.7 // the weight of a time that is not round
	l, weights, total := lengths{frames: []int32{0}}, []float64{chanceOfNone}, 0.0
	add := func(frames int32, weight float64) {
		if int(frames) <= longest {
			weight /= math.Pow(float64(frames)+10, 1.5)
			l.frames, weights, total = append(l.frames, frames), append(weights, weight), total+weight
		}
	}
	for _, frames := range []int32{2, 3, 5, 7, 10, 12, 15, 18} {
		add(frames, odd+(4-odd)*flag(frames%5 == 0))
	}
	for scale := int32(1); int(20*scale) <= longest; scale *= 10 {
		for _, frames := range []int32{20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100, 125, 150, 175} {
			add(frames*scale, 2*math.Sqrt(float64(scale)))
			add((frames+max(2, frames/12))*scale, odd/2*math.Sqrt(float64(scale)))
		}
	}
	for i := range weights[1:] {
		weights[i+1] *= (1 - chanceOfNone) / total
	}
	if given != none {
		at, found := slices.BinarySearch(l.frames, given)
		if !found {
			l.frames, weights = slices.Insert(l.frames, at, given), slices.Insert(weights, at, 0)
		}
		weights[at] += starterKept / (1 - starterKept)
	}
	l.choice = newChoice(weights)
	return l
}

func (l *lengths) index(frames int32) int {
	at, _ := slices.BinarySearch(l.frames, frames)
	return min(at, len(l.frames)-1)
}
