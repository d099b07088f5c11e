package model

import (
	"math"
	"testing"
)

func TestSummariesOfASeriesWithAGap(t *testing.T) {
	series := []float64{9, 1, 2, 6, 8, math.NaN(), 9}
	for summary, want := range map[Summary]float64{
		Mean: 4.25, Spread: math.Sqrt(8.1875), Trend: 4, Before: 3, After: 7, Seen: 0.8, Ending: -1.0 / 3, Least: 1, Greatest: 8,
	} {
		features := []Feature{{Summary: summary, Seconds: 0.4}}
		new(Summarizer).Each(features, [][]float64{series}, []int{3}, 10, func(_ int, values []float32) {
			if math.Abs(float64(values[0])-want) > 1e-5 {
				t.Errorf("summary %d is %v, not %v", summary, values[0], want)
			}
		})
	}
}

func TestEntriesKeepTheOrderOfValues(t *testing.T) {
	f, previous := Feature{Centre: 3, Scale: 2}, int16(math.MinInt16)
	for value := float32(-20); value < 20; value += 0.25 {
		entry := f.squash(value)
		if entry <= previous || entry == 0 || math.Abs(f.Value(float64(entry))-float64(value)) > 0.03 {
			t.Fatalf("%v gives %d, after %d", value, entry, previous)
		}
		previous = entry
	}
	if f.squash(float32(math.NaN())) != 0 {
		t.Error("an unknown value is not 0")
	}
}
