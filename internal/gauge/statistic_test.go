package gauge_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"equivocal/internal/gauge"
	"equivocal/internal/predicate"
)

func TestPercentilesAreThoseOfTheSortedValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		values, distinct := make([]float64, 1+r.IntN(300)), 1+r.IntN(400)
		for i := range values {
			values[i] = float64(r.IntN(distinct))
		}
		percent, sorted := float64(r.IntN(101)), slices.Sorted(slices.Values(values))
		rank := percent / 100 * float64(len(values)-1)
		below, above := sorted[int(math.Floor(rank))], sorted[int(math.Ceil(rank))]
		want := below + (above-below)*(rank-math.Floor(rank))
		if got := gauge.Statistic(percent).Of(values); math.Abs(got-want) > 1e-9 {
			t.Fatalf("p%v of %v is %v, want %v", percent, sorted, got, want)
		}
	}
}

func TestStatisticsAreReadByName(t *testing.T) {
	for word, want := range map[string]float64{"MIN": 1, "mean": 4, "median": 2, "p75": 5.5, "greatest": 9} {
		if s, ok := gauge.ParseStatistic(word); !ok || s.Of([]float64{9, 1, 2}) != want {
			t.Errorf("%s was read as %v, %v", word, s, ok)
		}
	}
	for _, word := range []string{"", "p", "p101", "p-1", "pNaN", "85", "sum"} {
		if _, ok := gauge.ParseStatistic(word); ok {
			t.Errorf("%q was accepted", word)
		}
	}
}

func TestTheMeanOfADirectionGoesRoundTheCircle(t *testing.T) {
	west := walk("1", at{0, 900, 500}, at{50, 500, 540}, at{100, 100, 500})
	texts := []string{"mean Heading(a)", "mean Abs(Heading(a))"}
	summaries, _, err := gauge.BindSummaries(texts, nil, &predicate.Catalog{})
	if err != nil {
		t.Fatal(err)
	}
	g := open(t, film(west), "2s", predicate.Site{})
	values := must(g.TrackRows(gauge.TrackOptions{Summaries: summaries}))[0].Values
	if math.Abs(*values[0]) < 179.9 || math.Abs(*values[1]-174.6) > 0.5 {
		t.Errorf("it heads at %v, and %v from east", *values[0], *values[1])
	}
}
