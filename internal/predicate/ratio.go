package predicate

import (
	"math"
	"slices"
)

// These let envelopes bound a comparison that is not just a test, such as one of a window or of two measures.

// ratioRounding is more than that of a product or a quotient.
const ratioRounding = 1e-9

// Envelop returns a stand-in for the inequality, by which envelopes bound it, or nil if they cannot. The text is that
// of its sides, which name one object or a pair. A sheet has the one side's values, or else the ratio of the two.
func (q *Inequality) Envelop(text string, paired, orUnknown bool) *Test {
	unranged := func(side *Formula) bool { return side.Leaf().Test == nil || !side.Leaf().Test.hasRange() }
	if !q.ordered || slices.ContainsFunc(q.Sides, unranged) {
		return nil
	}
	calibrated := false
	for _, side := range q.Sides {
		test := side.Leaf().Test
		text, calibrated = text+" "+string(test.Threshold.Dimension()), calibrated || test.Calibrated()
	}
	t := q.marks
	t.Definition, t.OrUnknown = &Definition{Name: text + q.Operator, Objects: 1 + int(flag(paired))}, orUnknown
	t.bounds[0] = &bounds{own: rangeSheet(&t, calibrated, paired), split: t.ownSplit()}
	for _, side := range q.Sides {
		t.bounds[0].own.reading(side.Leaf().Test)
	}
	if len(q.Sides) > 1 {
		margin := t.sign * math.Abs(q.Amount) * ratioRounding
		t.bounds[0].split = t.splitAt(q.Amount+margin, q.Amount-margin)
	}
	return &t
}

// Ranged visits values whose range decides the inequality, given those of its sides, which it overwrites.
func (q *Inequality) Ranged(left, right []float64, orUnknown bool, visit func(values []float64)) {
	passes := math.Inf(-int(q.marks.sign))
	for i, divisor := range right {
		switch right[i] = undefined; {
		case unknown(left[i]) || unknown(divisor):
			left[i] = undefined
		case divisor < 0 || math.IsInf(divisor, 0): // which only a range of everything covers
			left[i], right[i] = passes, -passes
		case divisor == 0 && q.marks.Holds(left[i]):
			left[i] = passes
		case divisor == 0:
			left[i] = -passes
		default:
			left[i] /= divisor
		}
	}
	if orUnknown {
		q.marks.passNaN(left)
	}
	visit(left)
	visit(right)
}
