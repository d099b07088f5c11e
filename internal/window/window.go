// Package window summarizes a series of values, one for each frame and NaN where unknown, over a sliding window.
//
// Each result depends only on the values in its window and on its frame's number, to the last bit. So it is the same
// wherever the series was cut. Sums and extremes take a constant time for each frame, by van Herk's blocks.
package window

import (
	"iter"
	"math"

	"equivocal/internal/arena"
	"equivocal/internal/simd"
)

//go:generate go run equivocal/internal/simd/generate

// Window reaches Half frames to each side. Its methods return a new series, in Space, as long as the one given.
type Window struct {
	Half  int
	First int // the frame number of the series' first value
	Space *arena.Arena[float64]
}

// Blocks are as long as the window, and lie by frame number. So each window is the tail of one block and the head of
// the next, and running totals from the two ends of each block give them all.

// firstEnd is the place after the block in which the first value's window starts. It may be before the series.
func (w Window) firstEnd() int {
	length := 2*w.Half + 1
	return length - w.Half - ((w.First-w.Half)%length+length)%length
}

// blocks yields the first place of each block in a series, and the one after its last.
func (w Window) blocks(n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from, to := 0, w.firstEnd(); from < n; from, to = max(0, to), to+2*w.Half+1 {
			if from < to && !yield(from, min(to, n)) {
				return
			}
		}
	}
}

// shifted has in each place the value so many places on, or the nearest that there is between two places.
func (w Window) shifted(values []float64, by, first, last int) []float64 {
	out := w.Space.Take(len(values))
	from, to := min(max(first-by, 0), len(out)), min(max(last-by, 0), len(out))
	simd.Fill(out[:from], values[first])
	if from < to {
		copy(out[from:to], values[from+by:])
	}
	simd.Fill(out[to:], values[last])
	return out
}

// byWindow turns running totals from the two ends of each block into those of each window's tail and head.
func (w Window) byWindow(tails, heads []float64, empty float64) (ofTails, ofHeads []float64) {
	n, end := len(tails), w.firstEnd()
	if n == 0 {
		return nil, nil
	}
	tails, heads = w.shifted(tails, -w.Half, 0, n-1), w.shifted(heads, w.Half, 0, n-1)
	if end <= 0 {
		simd.Fill(tails[:min(end+w.Half, n)], empty)
	}
	whole := end - w.Half - 1 // a window that is just one block
	for ; end < n; end, whole = end+2*w.Half+1, whole+2*w.Half+1 {
		if whole >= 0 {
			heads[whole] = empty
		}
	}
	simd.Fill(heads[min(max(whole, 0), n):], empty)
	return tails, heads
}

// Mean is that of the known values.
func (w Window) Mean(values []float64) []float64 {
	n := len(values)
	tails, heads := w.Space.Take(n), w.Space.Take(n)
	before, known := w.Space.Take(n+1), 0.0 // how many are known before each place
	for from, to := range w.blocks(n) {
		var tail, head float64
		for i, j := from, to-1; i < to; i, j = i+1, j-1 {
			if before[i] = known; !math.IsNaN(values[i]) {
				head, known = head+values[i], known+1
			}
			if !math.IsNaN(values[j]) {
				tail += values[j]
			}
			heads[i], tails[j] = head, tail
		}
	}
	before[n] = known
	tails, heads = w.byWindow(tails, heads, 0)
	meanOfEach(tails, tails, heads, w.shifted(before, -w.Half, 0, n), w.shifted(before, w.Half+1, 0, n))
	return tails
}

//simd:kernel
func meanOf(tail, head, before, through float64) float64 { return (tail + head) / (through - before) }

// moments has columns that sum the distances of some values from the first of them, and their squares.
// Squares of the values themselves would lose a spread of decimetres in a northing of millions.
type moments struct{ count, origin, sum, squares []float64 }

func (w Window) newMoments(n int) moments {
	return moments{w.Space.Take(n), w.Space.Take(n), w.Space.Take(n), w.Space.Take(n)}
}

// run writes the running totals from one place up to another, in steps of 1 or -1.
func (m *moments) run(values []float64, from, to, step int) {
	n := len(values)
	counts, origins, sums, allSquares := m.count[:n], m.origin[:n], m.sum[:n], m.squares[:n]
	var count, origin, sum, squares float64
	for i := from; i != to; i += step {
		if value := values[i]; !math.IsNaN(value) {
			if count == 0 {
				origin = value
			}
			apart := value - origin
			count, sum, squares = count+1, sum+apart, squares+float64(apart*apart)
		}
		counts[i], origins[i], sums[i], allSquares[i] = count, origin, sum, squares
	}
}

// Spread is the standard deviation of the known values.
func (w Window) Spread(values []float64) []float64 {
	a, b := w.newMoments(len(values)), w.newMoments(len(values))
	for from, to := range w.blocks(len(values)) {
		a.run(values, to-1, from-1, -1)
		b.run(values, from, to, 1)
	}
	a.count, b.count = w.byWindow(a.count, b.count, 0)
	a.origin, b.origin = w.byWindow(a.origin, b.origin, 0)
	a.sum, b.sum = w.byWindow(a.sum, b.sum, 0)
	a.squares, b.squares = w.byWindow(a.squares, b.squares, 0)
	spreadOfEach(a.sum, a.count, a.origin, a.sum, a.squares, b.count, b.origin, b.sum, b.squares)
	return a.sum
}

//simd:kernel
func spreadOf(aCount, aOrigin, aSum, aSquares, bCount, bOrigin, bSum, bSquares float64) float64 {
	shift, share := bOrigin-aOrigin, 1/(aCount+bCount)
	if aCount == 0 {
		shift = 0
	}
	shifted := bSum + float64(bCount*shift) // b's sum, from a's origin
	mean, squares := (aSum+shifted)*share, aSquares+bSquares+float64(shift*(bSum+shifted))
	return math.Sqrt(math.Abs(float64(squares*share) - float64(mean*mean)))
}

// Least is the smallest of the known values.
func (w Window) Least(values []float64) []float64 { return w.extreme(values, 1) }

// Greatest is the largest of the known values.
func (w Window) Greatest(values []float64) []float64 { return w.extreme(values, -1) }

func (w Window) extreme(values []float64, sign float64) []float64 {
	tails, heads := w.Space.Take(len(values)), w.Space.Take(len(values))
	for from, to := range w.blocks(len(values)) {
		tail, head := math.NaN(), math.NaN()
		for i, j := from, to-1; i < to; i, j = i+1, j-1 {
			head, tail = lesser(head, sign*values[i]), lesser(tail, sign*values[j])
			heads[i], tails[j] = head, tail
		}
	}
	tails, heads = w.byWindow(tails, heads, math.NaN())
	extremeOfEach(tails, tails, heads, sign)
	return tails
}

//simd:kernel
func extremeOf(tail, head float64, sign simd.Fixed) float64 { return sign * lesser(tail, head) }

// lesser prefers any value to NaN.
func lesser(a, b float64) float64 {
	if b < a || math.IsNaN(a) {
		return b
	}
	return a
}

// eachEnds gives each window's first and last known value, by their places. With none, the last is before the first.
func (w Window) eachEnds(values []float64, visit func(i, first, last int)) {
	first, last, ahead := 0, -1, 0
	for i := range values {
		for ; ahead < len(values) && ahead <= i+w.Half; ahead++ {
			if !math.IsNaN(values[ahead]) {
				last = ahead
			}
		}
		for first < len(values) && (first < i-w.Half || math.IsNaN(values[first])) {
			first++
		}
		visit(i, first, last)
	}
}

// Change is the last known value less the first. It takes two.
func (w Window) Change(values []float64) []float64 {
	// Mostly the known values are one stretch.
	first := isUnknownWhile(values)
	last := first + isKnownWhile(values[first:]) - 1
	if w.Half > 0 && first < last && isUnknownWhile(values[last+1:]) == len(values[last+1:]) {
		out := w.shifted(values, w.Half, first, last)
		differenceEach(out, out, w.shifted(values, -w.Half, first, last))
		simd.Fill(out[:max(0, first-w.Half+1)], math.NaN())
		simd.Fill(out[min(last+w.Half, len(out)):], math.NaN())
		return out
	}
	out := w.Space.Take(len(values))
	w.eachEnds(values, func(i, first, last int) {
		if out[i] = math.NaN(); first < last {
			out[i] = values[last] - values[first]
		}
	})
	return out
}

//simd:kernel
func isKnown(value float64) bool { return !math.IsNaN(value) }

//simd:kernel
func isUnknown(value float64) bool { return math.IsNaN(value) }

//simd:kernel
func difference(a, b float64) float64 { return a - b }
