// Package window summarizes a series of values, one for each frame and NaN where unknown, over a sliding window.
//
// Each result depends only on the values in its window and on its frame's number, to the last bit. So it is the same
// wherever the series was cut. Sums and extremes take a constant time for each frame, by van Herk's blocks.
package window

import (
	"math"

	"equivocal/internal/arena"
)

// Window reaches Half frames to each side. Its methods return a new series, in Space, as long as the one given.
type Window struct {
	Half  int
	First int // the frame number of the series' first value
	Space *arena.Arena[float64]
}

// padded returns the values with Half more on each side. Those and the unknown ones are the filler.
func (w Window) padded(values []float64, sign, filler float64) (padded []float64, unknown int) {
	padded = w.Space.Take(len(values) + 2*w.Half)
	for i := range w.Half {
		padded[i], padded[len(padded)-1-i] = filler, filler
	}
	middle := padded[w.Half:][:len(values)]
	for i, value := range values {
		if middle[i] = sign * value; math.IsNaN(value) {
			middle[i] = filler
			unknown++
		}
	}
	return padded, unknown
}

// firstBlock is the length of a padded series' first block. Blocks are as long as the window, and lie by frame number.
func (w Window) firstBlock() int {
	length := 2*w.Half + 1
	return length - ((w.First-w.Half)%length+length)%length
}

// sums gives each window the sum of its part in one block and its part in the next.
func (w Window) sums(padded []float64) []float64 {
	length := 2*w.Half + 1
	out, n := w.Space.Take(len(padded)), len(padded)-2*w.Half
	for from, to := 0, w.firstBlock(); from < n; from, to = to, to+length {
		sum := 0.0
		for i := to - 1; i >= from; i-- {
			sum += padded[i]
			out[i] = sum
		}
		sum = 0
		for i := to; i < min(to+length-1, len(padded)); i++ {
			if sum += padded[i]; i+1 >= length {
				out[i+1-length] += sum
			}
		}
	}
	return out[:n]
}

// Mean is that of the known values.
func (w Window) Mean(values []float64) []float64 {
	padded, unknown := w.padded(values, 1, 0)
	out := w.sums(padded)[:len(values)]
	if unknown == 0 {
		for i := range out {
			out[i] /= float64(min(i+w.Half, len(out)-1) - max(i-w.Half, 0) + 1)
		}
		return out
	}
	known := 0
	for i := -w.Half; i < len(out); i++ {
		if ahead := i + w.Half; ahead < len(values) && !math.IsNaN(values[ahead]) {
			known++
		}
		if behind := i - w.Half - 1; behind >= 0 && !math.IsNaN(values[behind]) {
			known--
		}
		if i >= 0 {
			out[i] /= float64(known)
		}
	}
	return out
}

// Spread is the standard deviation of the known values.
func (w Window) Spread(values []float64) []float64 {
	const rounding = 1e-14 // the share of a square that summing may get wrong
	squares := w.Space.Take(len(values))
	for i, value := range values {
		squares[i] = value * value
	}
	out := w.Mean(squares)
	for i, mean := range w.Mean(values) {
		variance := out[i] - float64(mean*mean)
		if variance <= rounding*out[i] {
			variance = 0
		}
		out[i] = math.Sqrt(variance)
	}
	return out
}

// Least is the smallest of the known values.
func (w Window) Least(values []float64) []float64 { return w.extreme(values, 1) }

// Greatest is the largest of the known values.
func (w Window) Greatest(values []float64) []float64 { return w.extreme(values, -1) }

func (w Window) extreme(values []float64, sign float64) []float64 {
	padded, unknown := w.padded(values, sign, math.Inf(1))
	length := 2*w.Half + 1
	out := w.Space.Take(len(padded))
	for from, to := 0, w.firstBlock(); from < len(values); from, to = to, to+length {
		least := math.Inf(1)
		for i := to - 1; i >= from; i-- {
			if padded[i] < least {
				least = padded[i]
			}
			out[i] = least
		}
		least = math.Inf(1)
		for i := to; i < min(to+length-1, len(padded)); i++ {
			if padded[i] < least {
				least = padded[i]
			}
			if i+1 >= length && least < out[i+1-length] {
				out[i+1-length] = least
			}
		}
	}
	out = out[:len(values)]
	for i := range out {
		out[i] *= sign
	}
	if unknown > 0 {
		w.eachEnds(values, func(i, first, last int) {
			if last < first {
				out[i] = math.NaN()
			}
		})
	}
	return out
}

// eachEnds gives each window's first and last known value, by their places. With none, the last is before the first.
func (w Window) eachEnds(values []float64, visit func(i, first, last int)) {
	first, last := 0, -1
	for i := -w.Half; i < len(values); i++ {
		if ahead := i + w.Half; ahead < len(values) && !math.IsNaN(values[ahead]) {
			last = ahead
		}
		for first < len(values) && (first < i-w.Half || math.IsNaN(values[first])) {
			first++
		}
		if i >= 0 {
			visit(i, first, last)
		}
	}
}

// Change is the last known value less the first. It takes two.
func (w Window) Change(values []float64) []float64 {
	out := w.Space.Take(len(values))
	w.eachEnds(values, func(i, first, last int) {
		if out[i] = math.NaN(); first < last {
			out[i] = values[last] - values[first]
		}
	})
	return out
}
