package window

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"equivocal/internal/arena"
)

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func TestWindowsAgreeWithPlainLoopsWhereverTheSeriesIsCut(t *testing.T) {
	folds := map[string]struct {
		fast  func(Window, []float64) []float64
		plain func([]float64) float64
		least int
	}{
		"mean":     {Window.Mean, mean, 1},
		"least":    {Window.Least, slices.Min[[]float64], 1},
		"greatest": {Window.Greatest, slices.Max[[]float64], 1},
		"change":   {Window.Change, func(v []float64) float64 { return v[len(v)-1] - v[0] }, 2},
		"spread": {Window.Spread, func(v []float64) float64 {
			var squares []float64
			for _, value := range v {
				squares = append(squares, math.Pow(value-mean(v), 2))
			}
			return math.Sqrt(mean(squares))
		}, 1},
		"turn": {Window.Turn, func(v []float64) (turn float64) {
			for i := range v[1:] {
				turn += math.Remainder(v[i+1]-v[i], 360)
			}
			return turn
		}, 2},
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		values, hidden := make([]float64, 1+r.IntN(60)), r.IntN(3)*40
		for i := range values {
			if values[i] = 360*r.Float64() - 180; r.IntN(100) < hidden {
				values[i] = math.NaN()
			}
		}
		w, cut := Window{Half: r.IntN(1 << r.IntN(7)), First: r.IntN(50), Space: &arena.Arena[float64]{}}, r.IntN(len(values))
		for name, fold := range folds {
			whole, tail := fold.fast(w, values), fold.fast(Window{w.Half, w.First + cut, w.Space}, values[cut:])
			for i, got := range whole {
				known := slices.DeleteFunc(slices.Clone(values[max(0, i-w.Half):min(len(values), i+w.Half+1)]), math.IsNaN)
				want := math.NaN()
				if len(known) >= fold.least {
					want = fold.plain(known)
				}
				if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-6 {
					t.Fatalf("%s of %v, %d to each side of %d: got %v, want %v", name, values, w.Half, i, got, want)
				}
				if i-w.Half >= cut && !math.IsNaN(got) && got != tail[i-cut] {
					t.Fatalf("%s depends on the cut: %v and %v", name, got, tail[i-cut])
				}
			}
		}
	}
}

func TestDirectionsMeetAtTheBack(t *testing.T) {
	w, angles := Window{Half: 1, Space: &arena.Arena[float64]{}}, []float64{170, 180, -170}
	mean, spread := w.MeanDirection(angles)[1], w.DirectionSpread(angles)[1]
	if math.Abs(math.Abs(mean)-180) > 1e-9 || math.Abs(spread-8.17) > 0.01 {
		t.Errorf("mean %v, spread %v", mean, spread)
	}
}

func TestASmallSpreadOfLargeValues(t *testing.T) {
	const northing = 5_400_000
	w := Window{Half: 1, Space: &arena.Arena[float64]{}}
	values := []float64{northing, northing + 0.03, northing, northing, northing}
	if got := w.Spread(values); math.Abs(got[1]-0.01*math.Sqrt2) > 1e-8 || got[3] != 0 {
		t.Errorf("got %v", got)
	}
}

func TestMemoryDoesNotGrowWithTheWindow(t *testing.T) {
	w, values := Window{Half: 300_000, Space: &arena.Arena[float64]{}}, []float64{1, 2, 6}
	if got := w.Mean(w.Greatest(w.Spread(values))); math.Abs(got[0]-2.16) > 0.01 || w.Space.Len() > 100 {
		t.Errorf("got %v in %d numbers", got, w.Space.Len())
	}
}
