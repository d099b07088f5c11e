package gauge

import (
	"reflect"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/tracks"
)

// MaxMeasures is the most that one table may have.
const MaxMeasures = 24

// framesAtOnce bounds the memory that a long event's values take.
const framesAtOnce = 1 << 13

// Measure is one that is bound to a dataset, and to the objects of a table's rows.
type Measure struct {
	Bound   *match.Bound
	Objects []int // for each of its variables, the place among a row's objects
}

// BindMeasures checks measures against a dataset. They may name some variables or, if those are nil, any.
// It also returns the variables of the rows.
func BindMeasures(texts, variables []string, catalog *predicate.Catalog) (all []Measure, named []string, err error) {
	if len(texts) > MaxMeasures {
		return nil, nil, fault.New(fault.OverLimit, "a table has at most %d measures", MaxMeasures)
	}
	named = slices.Clone(variables)
	for _, text := range texts {
		bound, err := match.BindMeasure(text, catalog)
		if err != nil {
			return nil, nil, err
		}
		m := Measure{Bound: bound}
		for _, variable := range bound.Variables() {
			at := slices.IndexFunc(named, func(name string) bool { return strings.EqualFold(name, variable) })
			switch {
			case at < 0 && variables != nil:
				return nil, nil, fault.New(fault.Unknown, "%s names %q, which the query does not", text, variable).
					WithHint("the query's variables are: %s", fault.List(variables))
			case at < 0:
				at, named = len(named), append(named, variable)
			}
			m.Objects = append(m.Objects, at)
		}
		all = append(all, m)
	}
	return all, named, nil
}

// measurer serves the measures that read the same zones and calibrations.
type measurer struct {
	*match.Measurer
	open    bool // it has turned to the gauge's video
	ids     []string
	frames  tracks.Span // which it was last asked for, of those ids
	decoded int         // roughly the frames since it last forgot them
}

func (g *Gauge) measurerOf(b *match.Bound) *measurer {
	if g.measurers[b] != nil {
		return g.measurers[b]
	}
	for other, reader := range g.measurers {
		if reflect.DeepEqual(other.Sites(), b.Sites()) {
			g.measurers[b] = reader
			return reader
		}
	}
	g.measurers[b] = &measurer{Measurer: match.NewMeasurer(b.Sites(), func() bool { return g.ctx.Err() != nil })}
	return g.measurers[b]
}

// values gives a measure in each of some frames, for a row's objects. They last until the next call.
func (g *Gauge) values(m Measure, ids []string, frames tracks.Span) ([]float64, error) {
	reader := g.measurerOf(m.Bound)
	if !reader.open {
		if err := reader.Open(g.segments); err != nil {
			return nil, err
		}
		reader.open = true
	}
	if err := g.ctx.Err(); err != nil {
		return nil, err
	}
	if frames != reader.frames || !slices.Equal(ids, reader.ids) { // or else it is the row's next measure
		const segmentFrames = 256 // which are decoded for even one
		if reader.decoded > framesAtOnce {
			reader.Forget()
			reader.decoded = 0
		}
		reader.ids, reader.frames = ids, frames
		reader.decoded += int(frames.Last-frames.First) + segmentFrames
	}
	own := make([]string, len(m.Objects))
	for i, object := range m.Objects {
		own[i] = ids[object]
	}
	return reader.Values(m.Bound, own, frames)
}

// pieces cuts frames into spans whose values can be held at once.
func pieces(spans ...tracks.Span) (cut []tracks.Span) {
	for _, span := range spans {
		for first := span.First; first <= span.Last; first += framesAtOnce {
			cut = append(cut, tracks.Span{First: first, Last: min(span.Last, first+framesAtOnce-1)})
		}
	}
	return cut
}
