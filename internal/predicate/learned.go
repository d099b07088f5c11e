package predicate

import (
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/model"
	"equivocal/internal/query"
)

// LearnedName is the measure that a learned predicate's name stands for: Learned(a[, b], 'name') is its score.
const LearnedName = "Learned"

var learnedMeasure = &Measure{Name: LearnedName, Quantity: plainNumbers, Frame: BestKnown}

func newLearned(call query.Condition) (*Formula, error) {
	n := len(call.Objects)
	if n < 1 || n > 2 || len(call.Values) != 1 || call.Values[0].Text == "" || call.Keypoints != nil ||
		slices.Contains(call.Objects, query.Ego) {
		return nil, wrongArguments(call, LearnedName+"(a[, b], 'name'), of whole objects")
	}
	return &Formula{Call: call, measure: learnedMeasure}, nil
}

// Learned returns the name of the learned predicate whose score the formula is, or "".
func (f *Formula) Learned() string {
	if f.measure != learnedMeasure || f.Fold != nil {
		return ""
	}
	return f.Call.Values[0].Text
}

// WithLearned returns a copy of a catalog that finds its learned predicates through a function, or has none.
// It is no method, since the catalog is public and models are not.
func WithLearned(c *Catalog, find func(name string) (*model.Model, error)) *Catalog {
	c = new(*c)
	c.learned = find
	return c
}

// FindLearned returns the learned predicate that a call of Learned names.
func FindLearned(c *Catalog, call query.Condition) (*model.Model, error) {
	m, found, err := c.expandLearned(&call)
	if err == nil && !found {
		err = placed(fault.New(fault.Unknown, "unknown learned predicate %s", call.Values[0]), call.At)
	}
	return m, err
}

// expandLearned rewrites a measure that names a learned predicate as a call of Learned.
func (c *Catalog) expandLearned(call *query.Condition) (_ *model.Model, found bool, _ error) {
	name := call.Name
	if strings.EqualFold(name, LearnedName) && len(call.Values) == 1 {
		name = call.Values[0].Text
	} else if measuresNamed(name) != nil || lookUpFold(name) != nil || call.Values != nil {
		return nil, false, nil
	}
	if c.learned == nil {
		return nil, false, nil
	}
	m, err := c.learned(name)
	if m == nil || err != nil {
		return nil, false, err
	}
	if len(call.Objects) != m.Objects {
		return nil, false, wrongArguments(*call, query.Call(name, sampleObjects[:m.Objects]).String())
	}
	call.Name, call.Values = LearnedName, []query.Value{{Text: strings.ToLower(name), At: call.At}}
	_, err = newLearned(*call)
	return m, err == nil, err
}

// bindLearned binds a name that is neither built in nor from the data. A learned predicate holds above its threshold.
func (c *Catalog) bindLearned(call query.Condition) (query.Condition, error) {
	score := call
	m, found, err := c.expandLearned(&score)
	if err != nil {
		return call, err
	}
	if !found {
		return call, c.unknownPredicate(call)
	}
	score.Op = query.Measure
	return query.Comparison(score, ">", query.Of(math.Round(float64(m.Threshold)*1000)/1000, query.Plain)), nil
}
