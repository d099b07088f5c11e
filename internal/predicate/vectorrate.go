package predicate

import (
	"math"
	"sync"

	"equivocal/internal/scene"
	"equivocal/internal/simd"
)

// vectorFrames is the longest track whose slopes are worked out with vectors.
const vectorFrames = 1 << 12

// ordinals counts from 0.
var ordinals = sync.OnceValue(func() []float64 {
	all := make([]float64, vectorFrames)
	for i := range all {
		all[i] = float64(i)
	}
	return all
})

// weights is what a slope takes from the frames that have values, and so shares with a track's other columns.
// It has a row for every frame from the track's first, with frames counted from there.
type weights struct {
	known           []float64 // 1 or 0; nil until it is worked out
	n, sumF, factor []float64 // of each window
}

// inVectors keeps its sums as floats. It reports false where they would not be exact, or a track is mostly gaps.
func (s slope) inVectors(out, values []float64, runs []scene.Run, w *weights, work *Workspace) bool {
	if len(runs) == 0 {
		return true
	}
	first := runs[0].First
	frames := runs[len(runs)-1].Last - first + 1
	if frames > min(vectorFrames, 4*len(values)) {
		return false
	}
	if len(runs) == 1 {
		return s.inEveryFrame(out, values, w, work)
	}
	spread := work.take(frames)
	simd.Fill(spread, undefined)
	for _, run := range runs {
		copy(spread[run.First-first:run.Last-first+1], values[run.Row:])
	}
	if !s.inEveryFrame(spread, spread, w, work) {
		return false
	}
	for _, run := range runs {
		copy(out[run.Row:], spread[run.First-first:run.Last-first+1])
	}
	return true
}

func (s slope) inEveryFrame(out, values []float64, w *weights, work *Workspace) bool {
	whole := allKnown(values)
	if !whole && (w.known == nil || asKnownWhile(values, w.known) < len(values)) {
		s.weigh(w, values, work)
	}
	defer work.numbers.Release(work.numbers.Mark())
	n, length, origin := len(values), min(2*s.reach+1, len(values)), 0.0
	if known(values[0]) {
		origin = math.Trunc(values[0] * grain) // which keeps a map's northings small
	}
	var sums windowSums
	sums.open(2, n, s.reach, work)
	largest := float64(1<<51) / float64(n*max(n, length*length))
	valueTermsEach(sums.terms(0), sums.terms(1), values, ordinals(), origin, largest)
	if simd.Accumulate(sums.all); unknown(sums.all[len(sums.all)-1]) {
		return false
	}
	v0, v1, fv0, fv1 := sums.before(0), sums.through(0), sums.before(1), sums.through(1)
	if whole {
		fittedWholeEach(out, v0, v1, fv0, fv1, ordinals(),
			float64(s.reach), float64(n-1), float64(s.enough()), s.perSecond)
	} else {
		fittedEach(out, v0, v1, fv0, fv1, w.n, w.sumF, w.factor)
	}
	return true
}

func (s slope) weigh(w *weights, values []float64, work *Workspace) {
	n, enough := len(values), float64(s.enough())
	*w = weights{work.take(n), work.take(n), work.take(n), work.take(n)}
	defer work.numbers.Release(work.numbers.Mark())
	var sums windowSums
	sums.open(3, n, s.reach, work)
	frameTermsEach(sums.terms(0), sums.terms(1), sums.terms(2), values, ordinals())
	copy(w.known, sums.terms(0))
	simd.Accumulate(sums.all)
	summedWeightsEach(w.n, w.sumF, w.factor, sums.before(0), sums.through(0), sums.before(1), sums.through(1),
		sums.before(2), sums.through(2), enough, s.perSecond)
}

// windowSums is some columns of terms, end to end with zeros between them. Once all are accumulated,
// a window's sum is the running sum through its end less that before its start.
type windowSums struct {
	all                    []float64
	n, reach, start, apart int
}

// open leaves the terms to be written. Each column of them starts at a line of the processor's cache.
func (s *windowSums) open(columns, n, reach int, work *Workspace) {
	s.n, s.reach = n, min(reach, n)
	s.start = (s.reach + 8) &^ 7
	s.apart = s.start + (n+7)&^7
	s.all = work.take(columns*s.apart + s.start)
	clear(s.all[:s.start])
	for column := range columns {
		clear(s.all[column*s.apart+s.start+n : (column+1)*s.apart+s.start])
	}
}

func (s *windowSums) from(column, shift int) []float64 {
	return s.all[column*s.apart+s.start+shift:][:s.n]
}

func (s *windowSums) terms(column int) []float64   { return s.from(column, 0) }
func (s *windowSums) before(column int) []float64  { return s.from(column, -s.reach-1) }
func (s *windowSums) through(column int) []float64 { return s.from(column, s.reach) }

//simd:kernel
func asKnown(value, weight float64) bool { return flag(known(value)) == weight }

// valueTerms are NaN for a value that is too large.
//
//simd:kernel
func valueTerms(value, frame float64, origin, largest simd.Fixed) (v, fv float64) {
	v = math.Trunc(value*grain) - origin
	if math.Abs(v) > largest {
		v = math.NaN()
	}
	if unknown(value) {
		v = 0
	}
	return v, frame * v
}

//simd:kernel
func frameTerms(value, frame float64) (one, f, ff float64) {
	if unknown(value) {
		return 0, 0, 0
	}
	return 1, frame, frame * frame
}

//simd:kernel
func summedWeights(n0, n1, f0, f1, ff0, ff1 float64, enough, perSecond simd.Fixed) (n, sumF, factor float64) {
	n, sumF = n1-n0, f1-f0
	if n < enough {
		return n, sumF, math.NaN()
	}
	return n, sumF, perSecond / (n*(ff1-ff0) - sumF*sumF)
}

// fittedWhole needs no weights, since every frame has a value.
//
//simd:kernel
func fittedWhole(v0, v1, fv0, fv1, frame float64, reach, last, enough, perSecond simd.Fixed) float64 {
	from, to := simd.Max(frame-reach, 0), simd.Min(frame+reach, last)
	n := to - from + 1
	factor := perSecond / math.RoundToEven(n*n*(n*n-1)*(1.0/12))
	return onlyIf(n >= enough, fitted(v0, v1, fv0, fv1, n, (from+to)*n*0.5, factor))
}

//simd:kernel
func fitted(v0, v1, fv0, fv1, n, sumF, factor float64) float64 {
	return (n*(fv1-fv0) - sumF*(v1-v0)) * factor
}
