package predicate

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/internal/query"
)

// Quantity is a kind of number, by its base units in the picture, in the world and in box widths.
type Quantity struct {
	Name                   string
	picture, world, widths query.Dimension
}

var (
	lengths       = &Quantity{"a length", query.Pixels, query.Metres, query.Widths}
	velocities    = &Quantity{"a speed", query.PixelSpeed, query.Speed, query.WidthSpeed}
	accelerations = &Quantity{"an acceleration", query.PixelAcceleration, query.Acceleration, query.WidthAcceleration}
	boxAreas      = &Quantity{Name: "an area", picture: query.PixelArea}
	angles        = &Quantity{Name: "an angle", picture: query.Degrees, world: query.Degrees}
	turnRates     = &Quantity{Name: "a rate of turn", picture: query.TurnRate, world: query.TurnRate}
	times         = &Quantity{Name: "a time", world: query.Seconds}
	plainNumbers  = &Quantity{Name: "a plain number"}
)

// fill writes a measure's values for consecutive frames in which a and b are visible, with NaN where they are unknown.
type fill = func(out []float64, a, b rows, t *Test)

// Measure is a number with a unit, for one to three objects or body parts in each frame.
type Measure struct {
	Name     string
	Aliases  []string
	Topic    Topic
	Objects  int
	Texts    []Text
	Quantity *Quantity
	Doc      string // what it is, of a, b and c
	Reading  string // the same as a noun in plain English, with {a}, {b}, {c} and {1}

	Frame     Frame
	Needs     Need
	InWidths  bool // it can also be given in widths of the box
	Symmetric bool
	Circular  bool // it is a direction, in which 180 degrees and -180 are one

	fill         fill
	reversed     bool    // it is the angle of two courses, with one turned round
	movers       int     // how many of its objects, from the first, move wherever it is known
	bodily       bool    // on the ground it has a tolerance that goes by the objects' sizes
	endless      bool    // it is a time, which is infinite where its event does not come
	largest      float64 // as in Definition
	stillWithEgo bool
	calibrated   bool // only a calibration gives it in metres
}

// predicate completes a definition that compares the measure with a threshold.
func (m *Measure) predicate(d Definition) *Definition {
	d.Topic, d.Objects, d.Texts, d.Frame, d.Needs = m.Topic, m.Objects, m.Texts, m.Frame, m.Needs
	d.InWidths, d.Symmetric, d.Largest, d.stillWithEgo, d.measure = m.InWidths, m.Symmetric, m.largest, m.stillWithEgo, m.fill
	d.of, d.movers, d.bodily = m, m.movers, m.bodily
	return &d
}

// negated is the same measure with the other sign.
func (m *Measure) negated() *Measure {
	opposite := *m
	opposite.fill = negated(m.fill)
	return &opposite
}

// Dimensions lists the base units in which the measure can be had.
func (m *Measure) Dimensions() []query.Dimension { return m.Quantity.in(m.Frame, m.InWidths) }

func (q *Quantity) in(frame Frame, inWidths bool) []query.Dimension {
	switch {
	case frame == InWorld:
		return []query.Dimension{q.world}
	case frame != ByUnit:
		return []query.Dimension{q.picture}
	case inWidths:
		return []query.Dimension{q.picture, q.world, q.widths}
	}
	return []query.Dimension{q.picture, q.world}
}

func unitList(dimensions []query.Dimension) string {
	var names []string
	for _, dimension := range dimensions {
		names = append(names, cmp.Or(string(dimension), "a number"))
	}
	return strings.Join(names, " or ")
}

// Units lists the measure's Dimensions in words.
func (m *Measure) Units() string { return unitList(m.Dimensions()) }

// kind says what the measure is, such as "a length in px or m".
func (m *Measure) kind() string {
	if m.Quantity == plainNumbers {
		return m.Quantity.Name
	}
	return m.Quantity.Name + " in " + m.Units()
}

// Usage shows how the measure is called, such as Distance(a, b).
func (m *Measure) Usage() string {
	call := query.Call(m.Name, sampleObjects[:m.Objects])
	for _, text := range m.Texts {
		call.Values = append(call.Values, query.Value{Text: text.Name})
	}
	return call.String()
}

// Measures returns the table of measures, by topic.
func Measures() []*Measure { return measures }

// measuresNamed finds those that have a name in any letter case. They differ in their arguments.
func measuresNamed(name string) (found []*Measure) {
	for _, m := range measures {
		if strings.EqualFold(m.Name, name) || containsFold(m.Aliases, name) {
			found = append(found, m)
		}
	}
	return found
}

func measureNames() []string {
	names := []string{query.CountName}
	for _, m := range measures {
		names = append(append(names, m.Name), m.Aliases...)
	}
	for _, f := range Folds {
		names = append(names, f.Name)
	}
	return slices.Compact(names)
}
