package model

import (
	"math"
	"slices"
)

// Summary is how a feature sums an input up, over a window around its frame.
type Summary uint8

// The summaries.
const (
	Mean   Summary = iota // with a window of no length, the value itself
	Spread                // the standard deviation
	Trend                 // the mean of the window's second half, less that of its first
	Before                // the mean of its first half
	After                 // the mean of its second half
	Seen                  // the share of its frames in which the input is known
	Ending                // that share in its second half, less that in its first
	Least
	Greatest
	summaries
)

// Feature is one number that a model reads in a frame.
type Feature struct {
	Input   uint16
	Summary Summary
	Seconds float32 // the length of the window
	// Centre and Scale bring the usual values near to 0 and 1.
	Centre, Scale float32
}

// usualFPS stands in for a frame rate that is unknown.
const usualFPS = 16

// Frames returns a time as a number of frames.
func Frames(seconds, fps float64) int {
	if fps == 0 {
		fps = usualFPS
	}
	return int(math.Round(seconds * fps))
}

func (f *Feature) half(fps float64) int {
	if f.Seconds == 0 {
		return 0
	}
	return max(1, (Frames(float64(f.Seconds), fps)+1)/2)
}

// Full is the greatest value in a row, and its negative the least.
const Full = math.MaxInt16

// squash turns a feature's value into its entry in a row, keeping their order. Only an unknown value gives 0.
func (f *Feature) squash(value float32) int16 {
	z := float64((value - f.Centre) / f.Scale)
	if z /= 1 + math.Abs(z); math.IsNaN(z) {
		return 0
	}
	return int16(Full*z) | 1
}

// Value gives the value that has an entry.
func (f *Feature) Value(entry float64) float64 {
	share := entry / Full
	return float64(f.Centre) + float64(f.Scale)*share/(1-math.Abs(share))
}

// Inputs are summed as whole numbers of this grain, so that a feature is the same wherever its series was cut.
const (
	grain   = 1 << 14
	largest = 1 << 13
)

type totals struct {
	known        int64
	sum, squares int64
}

// Summarizer works features out from the series of their inputs. It serves one goroutine.
type Summarizer struct {
	totals []totals // of the values before each
	series []float64
	values []float32
}

func (s *Summarizer) read(series []float64) {
	s.series, s.totals = series, slices.Grow(s.totals[:0], len(series)+1)[:len(series)+1]
	var t totals
	for i, value := range series {
		if s.totals[i] = t; !math.IsNaN(value) {
			if math.Abs(value) > largest {
				value = math.Copysign(largest, value)
			}
			whole := int64(value * grain)
			t = totals{t.known + 1, t.sum + whole, t.squares + whole*whole}
		}
	}
	s.totals[len(series)] = t
}

func (s *Summarizer) between(first, last int) totals {
	from, to := &s.totals[max(first, 0)], &s.totals[min(last+1, len(s.totals)-1)]
	return totals{to.known - from.known, to.sum - from.sum, to.squares - from.squares}
}

func (t totals) mean() float64 { return float64(t.sum) / float64(t.known*grain) }

func (s *Summarizer) least(sign float64, first, last int) float64 {
	least := math.Inf(1)
	for _, value := range s.series[max(0, first):min(len(s.series), last+1)] {
		if sign*value < least {
			least = sign * value
		}
	}
	return least // if none is known, infinite and so unknown
}

// Each gives the values of each feature at some places in the inputs' series, with NaN where they are unknown.
// It is quickest if the features of one input follow one another.
func (s *Summarizer) Each(features []Feature, inputs [][]float64, places []int, fps float64, visit func(int, []float32)) {
	for i := range features {
		if input := features[i].Input; i == 0 || input != features[i-1].Input {
			s.read(inputs[input])
		}
		visit(i, s.valuesOf(&features[i], places, fps))
	}
}

// Fill writes the row of each place.
func (s *Summarizer) Fill(rows [][]int16, features []Feature, inputs [][]float64, places []int, fps float64) {
	s.Each(features, inputs, places, fps, func(i int, values []float32) {
		for row, value := range values {
			rows[row][i] = features[i].squash(value)
		}
	})
	for _, row := range rows {
		row[len(row)-1] = Full
	}
}

func (s *Summarizer) valuesOf(f *Feature, places []int, fps float64) []float32 {
	half := f.half(fps)
	s.values = slices.Grow(s.values[:0], len(places))[:len(places)]
	for i, at := range places {
		var value float64
		switch f.Summary {
		case Mean:
			value = s.between(at-half, at+half).mean()
		case Spread:
			t := s.between(at-half, at+half)
			mean := t.mean()
			value = math.Sqrt(math.Abs(float64(uint64(t.squares))/float64(t.known*grain*grain) - float64(mean*mean)))
		case Trend:
			value = s.between(at, at+half).mean() - s.between(at-half, at).mean()
		case Before:
			value = s.between(at-half, at).mean()
		case After:
			value = s.between(at, at+half).mean()
		case Seen:
			value = float64(s.between(at-half, at+half).known) / float64(2*half+1)
		case Ending:
			value = float64(s.between(at, at+half).known-s.between(at-half, at).known) / float64(half+1)
		case Least:
			value = s.least(1, at-half, at+half)
		case Greatest:
			value = -s.least(-1, at-half, at+half)
		}
		s.values[i] = float32(value)
	}
	return s.values
}
