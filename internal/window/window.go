// Package window summarizes a series of values, one for each frame and NaN where unknown, over a sliding window.
//
// Each result depends only on the values in its window and on its frame's number, to the last bit. So it is the same
// wherever the series was cut. Sums and extremes take a constant time for each frame, by van Herk's blocks.
package window

import (
	"iter"
	"math"

	"equivocal/internal/arena"
)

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

// splitter follows a window along a series of n values.
type splitter struct{ half, n, end int }

func (w Window) splitter(n int) splitter { return splitter{w.Half, n, w.firstEnd()} }

// at returns the first place of a window's tail and the last of its head, or n for one that is empty.
// It must be asked for each window in turn.
func (s *splitter) at(i int) (tail, head int) {
	if i-s.half == s.end {
		s.end += 2*s.half + 1
	}
	tail, head = max(i-s.half, 0), min(i+s.half, s.n-1)
	if tail >= s.end {
		tail = s.n
	}
	if head < s.end {
		head = s.n
	}
	return tail, head
}

// totals makes room for those of the tails and the heads, with that of an empty one at the end.
func (w Window) totals(n int, empty float64) (tails, heads []float64) {
	tails, heads = w.Space.Take(n+1), w.Space.Take(n+1)
	tails[n], heads[n] = empty, empty
	return tails, heads
}

// Mean is that of the known values.
func (w Window) Mean(values []float64) []float64 {
	n := len(values)
	tails, heads := w.totals(n, 0)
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
	out, split := w.Space.Take(n), w.splitter(n)
	for i := range out {
		tail, head := split.at(i)
		out[i] = (tails[tail] + heads[head]) / (before[min(i+w.Half+1, n)] - before[max(i-w.Half, 0)])
	}
	return out
}

// moments sums the distances of some values from the first of them, and their squares.
// Squares of the values themselves would lose a spread of decimetres in a northing of millions.
type moments struct{ count, origin, sum, squares float64 }

const momentFields = 4

func (m *moments) add(value float64) {
	if math.IsNaN(value) {
		return
	}
	if m.count == 0 {
		m.origin = value
	}
	apart := value - m.origin
	m.count, m.sum, m.squares = m.count+1, m.sum+apart, m.squares+float64(apart*apart)
}

func (m *moments) store(all []float64, at int) {
	fields := all[at*momentFields:][:momentFields]
	fields[0], fields[1], fields[2], fields[3] = m.count, m.origin, m.sum, m.squares
}

func loadMoments(all []float64, at int) moments {
	fields := all[at*momentFields:][:momentFields]
	return moments{fields[0], fields[1], fields[2], fields[3]}
}

// Spread is the standard deviation of the known values.
func (w Window) Spread(values []float64) []float64 {
	n := len(values)
	tails, heads := w.Space.Take((n+1)*momentFields), w.Space.Take((n+1)*momentFields)
	clear(tails[n*momentFields:])
	clear(heads[n*momentFields:])
	for from, to := range w.blocks(n) {
		var tail, head moments
		for i, j := from, to-1; i < to; i, j = i+1, j-1 {
			head.add(values[i])
			head.store(heads, i)
			tail.add(values[j])
			tail.store(tails, j)
		}
	}
	out, split := w.Space.Take(n), w.splitter(n)
	for i := range out {
		tail, head := split.at(i)
		a, b := loadMoments(tails, tail), loadMoments(heads, head)
		if a.count == 0 {
			a, b = b, a
		}
		shift, share := b.origin-a.origin, 1/(a.count+b.count)
		shifted := b.sum + float64(b.count*shift) // b's sum, from a's origin
		mean, squares := (a.sum+shifted)*share, a.squares+b.squares+float64(shift*(b.sum+shifted))
		out[i] = math.Sqrt(math.Abs(float64(squares*share) - float64(mean*mean)))
	}
	return out
}

// Least is the smallest of the known values.
func (w Window) Least(values []float64) []float64 { return w.extreme(values, 1) }

// Greatest is the largest of the known values.
func (w Window) Greatest(values []float64) []float64 { return w.extreme(values, -1) }

func (w Window) extreme(values []float64, sign float64) []float64 {
	n := len(values)
	tails, heads := w.totals(n, math.NaN())
	for from, to := range w.blocks(n) {
		tail, head := math.NaN(), math.NaN()
		for i, j := from, to-1; i < to; i, j = i+1, j-1 {
			head, tail = lesser(head, sign*values[i]), lesser(tail, sign*values[j])
			heads[i], tails[j] = head, tail
		}
	}
	out, split := w.Space.Take(n), w.splitter(n)
	for i := range out {
		tail, head := split.at(i)
		out[i] = sign * lesser(tails[tail], heads[head])
	}
	return out
}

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
	out := w.Space.Take(len(values))
	w.eachEnds(values, func(i, first, last int) {
		if out[i] = math.NaN(); first < last {
			out[i] = values[last] - values[first]
		}
	})
	return out
}
