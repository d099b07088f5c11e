package gauge

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Statistic makes one number of many. It is Mean, or a percentile from 0 to 100.
type Statistic float64

// The statistics that have names.
const (
	Mean   Statistic = -1
	Min    Statistic = 0
	Median Statistic = 50
	Max    Statistic = 100

	meanDirection Statistic = -2 // of degrees
)

// ParseStatistic reads min, mean, median, max, or a percentile such as p85.
func ParseStatistic(word string) (s Statistic, ok bool) {
	word = strings.ToLower(word)
	named := map[string]Statistic{
		"min": Min, "least": Min, "mean": Mean, "median": Median, "max": Max, "greatest": Max,
	}
	if s, ok := named[word]; ok {
		return s, true
	}
	digits, ok := strings.CutPrefix(word, "p")
	percent, err := strconv.ParseFloat(digits, 64)
	return Statistic(percent), ok && err == nil && percent >= 0 && percent <= 100
}

// Descending reports whether a list that is sorted by it starts with the greatest.
func (s Statistic) Descending() bool { return s == Mean || s >= Median }

// Of gives NaN for no values. It reorders them, and none may be NaN.
// A percentile lies between the two nearest values, as that of percentile_cont does.
func (s Statistic) Of(values []float64) float64 {
	switch {
	case len(values) == 0:
		return math.NaN()
	case s == Min:
		return slices.Min(values)
	case s == Max:
		return slices.Max(values)
	case s == meanDirection:
		var x, y float64
		for _, value := range values {
			sin, cos := math.Sincos(value * (math.Pi / 180))
			x, y = x+cos, y+sin
		}
		return math.Atan2(y, x) * (180 / math.Pi)
	case s == Mean:
		sum := 0.0
		for _, value := range values {
			sum += value
		}
		return sum / float64(len(values))
	}
	rank, share := math.Modf(float64(s) / 100 * float64(len(values)-1))
	k := int(rank)
	partition(values, k)
	if share == 0 {
		return values[k]
	}
	return values[k] + share*(slices.Min(values[k+1:])-values[k])
}

// partition puts the value of rank k in its place, with none smaller after it. Sorting took ten times as long.
func partition(values []float64, k int) {
	const rounds = 40 // beyond which the pivots are so unlucky that sorting is better
	for round := 0; round < rounds && len(values) > 8; round++ {
		i, j, pivot := 0, len(values)-1, values[k]
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case k <= j:
			values = values[:j+1]
		case k >= i:
			values, k = values[i:], k-i
		default:
			return
		}
	}
	slices.Sort(values)
}

func appendKnown(known, values []float64) []float64 {
	for _, value := range values {
		if isKnown(value) {
			known = append(known, value)
		}
	}
	return known
}
