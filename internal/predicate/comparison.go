package predicate

import (
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/mask"
	"equivocal/internal/query"
	"equivocal/internal/simd"
	"equivocal/tracks"
)

// Inequality is a comparison in a query, with its units checked.
type Inequality struct {
	Sides    []*Formula // one, or two
	Operator string
	// Amount is what the one side is compared with, in its base unit, or the factor of the second.
	Amount float64

	ordered bool
	marks   Test // compares the one side with the amount, or else the sides' difference with 0
}

// equalWithin hides rounding from = and !=: in binary, a box from 100.1 to 140.1 is not quite 40 wide.
const equalWithin = 1e-9

var operatorMeanings = map[string]struct {
	comparison Comparison
	ordered    bool // or else the comparison is that of the difference without its sign
	words      string
}{
	"<": {Below, true, "is below"}, "<=": {NotAbove, true, "is at most"}, "=": {NotAbove, false, "is"},
	">": {Above, true, "is above"}, ">=": {NotBelow, true, "is at least"}, "!=": {Above, false, "is not"},
}

// NewInequality checks a comparison of built-in measures.
func NewInequality(call query.Condition) (*Inequality, error) {
	q := &Inequality{Operator: call.Name, Amount: 1}
	for _, side := range call.Parts {
		f, err := newFormula(side[0])
		if err != nil {
			return nil, err
		}
		q.Sides = append(q.Sides, f)
	}
	if len(call.Values) > 0 {
		q.Amount = call.Values[0].Amount.Base()
	}
	unit, err := q.unit(call)
	if err != nil {
		return nil, err
	}
	comparison := operatorMeanings[q.Operator].comparison
	q.ordered, q.marks.Definition = operatorMeanings[q.Operator].ordered, &Definition{Comparison: comparison}
	if q.ordered && len(q.Sides) == 1 {
		q.marks.Threshold = query.Of(q.Amount, query.Plain)
	}
	if q.marks.setLimit(); !q.Direct() {
		comparison, unit.Amount.Number = Below, 0
	}
	for _, side := range q.Sides {
		if err := side.makeTest(comparison, unit); err != nil {
			return nil, err
		}
	}
	q.chooseTogether()
	return q, nil
}

// Direct reports whether the inequality is just the Test of its first side, and so as quick as a predicate.
func (q *Inequality) Direct() bool {
	first := q.Sides[0]
	return len(q.Sides) == 1 && first.Fold == nil && !first.Call.Counts() && first.Learned() == "" && q.ordered
}

// unit returns an amount in the unit of both sides. It is not Given if each video is to choose.
func (q *Inequality) unit(call query.Condition) (query.Value, error) {
	left := q.Sides[0]
	offered := left.measure.Dimensions()
	if len(q.Sides) == 1 {
		amount := call.Values[0]
		if slices.Contains(offered, amount.Amount.Dimension()) {
			return amount, nil
		}
		if amount.Amount.Unit == "" && amount.Amount.Number == 0 { // which is the same in any unit
			return query.Value{}, nil
		}
		return amount, placed(fault.New(fault.BadValue, "%s cannot be compared with %s", left.brief(), amount).
			WithHint("it is %s", left.measure.kind()), amount.At)
	}
	right := q.Sides[1]
	shared := slices.DeleteFunc(offered, func(d query.Dimension) bool {
		return !slices.Contains(right.measure.Dimensions(), d)
	})
	switch len(shared) {
	case 0:
		return query.Value{}, placed(fault.New(fault.BadValue, "%s, %s, cannot be compared with %s, %s",
			left.brief(), left.measure.kind(), right.brief(), right.measure.kind()), right.Call.At)
	case 1:
		return query.Value{Amount: query.Of(0, shared[0]), At: call.At}, nil
	}
	if slices.Contains(slices.Concat(left.Leaf().Call.Objects, right.Leaf().Call.Objects), query.Ego) {
		return query.Value{Amount: query.Of(0, left.measure.Quantity.world), At: call.At}, nil
	}
	return query.Value{}, nil
}

// chooseTogether makes sides whose unit each video chooses take the same one, though only one may need a calibration.
func (q *Inequality) chooseTogether() {
	left, right := q.Sides[0].Leaf().Test, q.Sides[len(q.Sides)-1].Leaf().Test
	if left == nil || right == nil || !left.PerVideo() || !right.PerVideo() {
		return
	}
	metres := left.metres | right.metres
	for _, t := range [...]*Test{left, right} {
		t.metres = metres
		t.inWorld.Needs |= metres
	}
}

// Mark adds to a mask the frames, counted from first, in which the values of the sides compare as asked.
// With orUnknown, it adds those where one is unknown too. It overwrites the left side's values.
func (q *Inequality) Mark(frames mask.Mask, first int, left, right []float64, orUnknown bool) {
	amount := q.Amount
	if right != nil {
		weightedSumEach(left, left, right, 1, -amount)
		amount = 0
	}
	if !q.ordered {
		unequalByEach(left, left, amount)
	}
	if orUnknown {
		q.marks.passNaN(left)
	}
	q.marks.Mark(frames, first, left)
}

//simd:kernel
func unequalBy(value float64, other simd.Fixed) float64 { return math.Abs(value-other) - equalWithin }

// HoldsOfZeros reports whether it holds where each side is 0.
func (q *Inequality) HoldsOfZeros() bool {
	frames := mask.Mask{Words: []uint64{0}}
	sides := [2][]float64{}
	for i := range q.Sides {
		sides[i] = []float64{0}
	}
	q.Mark(frames, 0, sides[0], sides[1], false)
	return frames.Has(0)
}

// bindComparison is Bind for a comparison, whose counts are bound already.
func (c *Catalog) bindComparison(call query.Condition) (_ query.Condition, err error) {
	call.Parts = slices.Clone(call.Parts)
	for i, side := range call.Parts {
		call.Parts[i] = slices.Clone(side)
		if err := c.bindMeasure(&call.Parts[i][0]); err != nil {
			return call, err
		}
	}
	q, err := NewInequality(call)
	if err != nil {
		return call, err
	}
	for _, side := range q.Sides {
		if leaf := side.Leaf(); leaf.Test != nil {
			if err := c.checkNeeds(leaf.Test, leaf.Test.Name, leaf.Call.At); err != nil {
				return call, err
			}
		}
	}
	return call, nil
}

// bindMeasure gives a measure its built-in name, and checks the names in it against the dataset.
func (c *Catalog) bindMeasure(call *query.Condition) error {
	if call.Counts() {
		return nil
	}
	if call.Parts != nil {
		call.Parts = [][]query.Condition{slices.Clone(call.Parts[0])}
		if err := c.bindMeasure(&call.Parts[0][0]); err != nil {
			return err
		}
	}
	if err := c.bindKeypoints(call); err != nil {
		return err
	}
	if _, found, err := c.expandLearned(call); found || err != nil {
		return err
	}
	if err := c.expandNumber(call); err != nil {
		return err
	}
	f, err := newFormula(*call)
	if err != nil {
		return err
	}
	if f.Fold != nil {
		call.Name = f.Fold.Name
		return nil
	}
	call.Name, call.Values = f.measure.Name, slices.Clone(call.Values)
	return c.bindTexts(call, f.measure.Texts)
}

// expandNumber rewrites a call by the name of an imported number as the measure that reaches it.
func (c *Catalog) expandNumber(call *query.Condition) error {
	if containsFold(measureNames(), call.Name) || lookUpFold(call.Name) != nil {
		return nil
	}
	name := call.Name
	if len(call.Objects) == 1 && call.Keypoints != nil {
		name = call.Keypoints[0] + "_" + name
	}
	known := c.numberNames()
	switch {
	case containsFold(known, name) && len(call.Objects) == 1 && call.Values == nil:
		call.Name, call.Keypoints, call.Values = numberMeasureName, nil, []query.Value{{Text: name, At: call.At}}
		return nil
	case call.Keypoints != nil && tracks.SameName(call.Name, tracks.Score):
		return placed(fault.New(fault.Unknown, "the keypoint %q has no score", call.Keypoints[0]), call.At)
	case Lookup(call.Name) != nil:
		return placed(fault.New(fault.Syntax, "%s is a predicate, which is true or false", call.Name).
			WithHint("write %s, or compare a measure such as Speed(a) or Distance(a, b)", Lookup(call.Name).Usage()), call.At)
	}
	names := measureNames()
	for _, number := range known {
		if query.IsName(number) {
			names = append(names, capitalized(number))
		}
	}
	return placed(fault.NotFound("measure", call.Name, names), call.At)
}

// bindNearest checks that the distance can be measured. The condition is bound already.
func (c *Catalog) bindNearest(call query.Condition) (query.Condition, error) {
	if err := c.bindKeypoints(&call); err != nil {
		return call, err
	}
	_, err := c.bindComparison(query.Comparison(DistanceOf(call), ">=", query.Of(0, query.Plain)))
	return call, err
}

// DistanceOf is the measure by which a Nearest chooses.
func DistanceOf(nearest query.Condition) query.Condition {
	nearest.Op, nearest.Name, nearest.Parts = query.Measure, DistanceName, nil
	return nearest
}

func (c *Catalog) comparisonInWords(call query.Condition) string {
	q, err := NewInequality(call)
	if err != nil {
		return call.String()
	}
	var right []string
	for _, value := range call.Values {
		right = append(right, value.String())
	}
	if len(q.Sides) > 1 {
		right = append(right, q.Sides[1].english(c))
	}
	return q.Sides[0].english(c) + " " + operatorMeanings[q.Operator].words + " " + strings.Join(right, " times ")
}
