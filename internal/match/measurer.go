package match

import (
	"math"
	"slices"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// BindMeasure checks a measure, such as Speed(a) or Mean(Speed(a), 2s) in km/h, against a dataset. Unless it names
// a unit, it is in metres if all of the catalog's videos can give them, and else in pixels.
// The result is a bound query like any other, of which Unit and Measurer may also be asked.
func BindMeasure(text string, catalog *predicate.Catalog) (*Bound, error) {
	q, err := query.ParseMeasure(text)
	if err != nil {
		return nil, err
	}
	b, err := Bind(q, catalog)
	if err != nil || b.Unit().Unit != "" {
		return b, err
	}
	test := b.measured().inequality.Sides[0].Leaf().Test
	if test == nil {
		return b, nil
	}
	q.Steps[0].Conditions[0].Values[0].Amount = test.For(catalog.Has()).Threshold
	return Bind(q, catalog)
}

// Unit returns 0 in the unit of a measure that BindMeasure gave.
func (b *Bound) Unit() query.Amount { return b.Query.Steps[0].Conditions[0].Values[0].Amount }

// measured returns the comparison that stands for a measure, in the form that gives values.
func (b *Bound) measured() *node {
	n := b.steps[0][0]
	if n.inequality != nil {
		return n
	}
	leaf := *n
	leaf.test = n.test.Values()
	sides := []*predicate.Formula{{Test: leaf.test}}
	return &node{inequality: &predicate.Inequality{Sides: sides}, parts: [][]*node{{&leaf}}}
}

// Measurer gives the values of a measure in one video after another. It serves one goroutine.
type Measurer struct {
	search
	bound *Bound
	node  *node
}

// Measurer makes one for a measure that BindMeasure gave. Stop is as for a Matcher.
func (b *Bound) Measurer(stop func() bool) *Measurer {
	m := &Measurer{bound: b, node: b.measured()}
	m.stop, m.source.sites = stop, &b.sites
	return m
}

// Open turns to a video, given all its segments with their boxes. Windows reach across their cuts.
func (m *Measurer) Open(segments []*scene.Segment) error {
	segments, err := scene.InOrder(segments)
	if err != nil {
		return err
	}
	m.source.openVideo(segments)
	m.forgetMasks()
	m.chosen[egoSlot], m.err = m.source.objects, nil
	return m.bound.check(segments[0])
}

// Forget drops the tracks that it has decoded, so that their memory serves again.
func (m *Measurer) Forget() { m.source.work.Reset() }

// Values returns the measure in its Unit in each of some frames, given the id of each of the Bound's Variables.
// It is NaN where an object is hidden, and where the measure is unknown or endless. They last until the next call.
func (m *Measurer) Values(ids []string, frames tracks.Span) ([]float64, error) {
	if len(ids) != len(m.bound.variables) {
		return nil, fault.New(fault.BadValue, "the measure takes %d objects, not %d", len(m.bound.variables), len(ids))
	}
	m.numbers.Reset()
	if m.space.Reset(); m.memo.full() {
		m.forgetMasks()
	}
	origin, leaf := m.source.segments[0].Origin, m.node.parts[0][0]
	wanted := span{int(frames.First) - origin, int(frames.Last) - origin}
	values := m.unknowns(wanted.length())
	for variable, id := range ids {
		object, present := m.source.number(id)
		if !present || slices.Contains(ids[:variable], id) {
			return values, nil
		}
		m.chosen[variable] = object
	}
	seen := wanted.within(m.sharedLife(leaf.names))
	if seen.last < seen.first {
		return values, nil
	}
	series, unit := m.series(m.node.inequality.Sides[0], leaf, seen), m.bound.Unit()
	unit.Number = 1
	factor := unit.Base()
	for first, last := range m.visible(leaf.names).Runs() {
		for frame := max(first, seen.first); frame <= min(last, seen.last); frame++ {
			if value := series[frame-seen.first]; !math.IsInf(value, 0) {
				values[frame-wanted.first] = value / factor
			}
		}
	}
	m.stopped()
	return values, m.err
}
