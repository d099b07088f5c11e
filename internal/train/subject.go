package train

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// likeliestClass returns the class whose held peaks best tell the yeses from the noes, or "" if none is clearly best.
// Where labels name no objects, it keeps the many bystanders' scores from drowning those of the subject.
func (f *Fit) likeliestClass() string {
	const clearly = 0.5 // nats
	evidence := map[string]float64{}
	for class, weight := range classWeights(f.examples) {
		var sum, squares, n [2]float64
		var units float64
		for _, e := range f.examples {
			var peak float64
			for _, u := range e.units {
				if u.class == class {
					peak, units = max(peak, float64(slices.Max(e.held[u.from:u.to]))), units+flag(e.Yes)
				}
			}
			if yes := int(flag(e.Yes)); e.Yes || e.No {
				sum[yes], squares[yes], n[yes] = sum[yes]+peak, squares[yes]+peak*peak, n[yes]+1
			}
		}
		if min(n[0], n[1], units) == 0 {
			continue
		}
		variance := 0.01 + (squares[0]-sum[0]*sum[0]/n[0]+squares[1]-sum[1]*sum[1]/n[1])/(n[0]+n[1])
		t := (sum[1]/n[1] - sum[0]/n[0]) / math.Sqrt(variance*(1/n[0]+1/n[1]))
		// A class with few objects is the likelier subject, as it explains a yes with less choice.
		evidence[class] = t*math.Abs(t)/2 + math.Log(weight) - math.Log(max(1, units/n[1]))
	}
	classes := slices.Sorted(maps.Keys(evidence))
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(evidence[b], evidence[a]) })
	if len(classes) < 2 || evidence[classes[0]] < evidence[classes[1]]+clearly {
		return ""
	}
	return classes[0]
}
