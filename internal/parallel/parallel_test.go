package parallel

import (
	"slices"
	"strings"
	"testing"
)

func TestEachVisitsEveryItemOnce(t *testing.T) {
	visits := make([]int, 1000)
	err := Each(t.Context(), 4, len(visits), func(_, item int) error {
		visits[item]++
		return nil
	})
	if err != nil || slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Fatalf("error %v, visits from %d to %d", err, slices.Min(visits), slices.Max(visits))
	}
}

func TestPanicBecomesError(t *testing.T) {
	err := Each(t.Context(), 4, 100, func(_, item int) error {
		if item == 50 {
			panic("broken")
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "broken") {
		t.Fatalf("got %v", err)
	}
}
