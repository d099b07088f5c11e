package synth

import (
	"encoding/json"
	"math"
	"slices"
)

// note records the estimate for so many labels, in place of any for as many or more.
func (c *contest) note(labels Labels, confidence float64) {
	n := len(labels.Known)
	c.History = slices.DeleteFunc(c.History, func(p Progress) bool { return p.Labels >= n })
	c.History = append(c.History, Progress{n, math.Round(confidence*1000) / 1000})
	if last := len(c.History) - 1; last >= 2 && 50*(n-c.History[last-2].Labels) < n { // so that it stays short
		c.History = slices.Delete(c.History, last-1, last)
	}
}

// hasLevelled reports whether the estimate is no higher than it was with two thirds of many labels.
func hasLevelled(history []Progress, labels int, confidence float64) bool {
	const many, little = 100, 0.01
	var earlier, later []float64
	for _, p := range history {
		if 6*p.Labels >= 5*labels {
			later = append(later, p.Confidence)
		} else if 2*p.Labels >= labels && 3*p.Labels <= 2*labels {
			earlier = append(earlier, p.Confidence)
		}
	}
	return labels >= many && earlier != nil && meanOf(append(later, confidence)) < meanOf(earlier)+little
}

func meanOf(values []float64) (mean float64) {
	for _, value := range values {
		mean += value / float64(len(values))
	}
	return mean
}

// Afresh returns what is left of a learner's State when its options change: the history of its estimate.
func Afresh(state []byte) []byte {
	var kept struct {
		History []Progress `json:"history"`
	}
	if json.Unmarshal(state, &kept) != nil || kept.History == nil {
		return nil
	}
	state, _ = json.Marshal(kept) // it came from JSON
	return state
}
