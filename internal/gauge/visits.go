package gauge

import (
	"math"
	"sort"

	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// probe looks for one way in which objects meet a zone.
type probe struct {
	zone string
	side string // to which it looks for crossings, if to one only
	// With both, the passage matters only if the object is never inside: it went through between two frames.
	inside, passage *predicate.Test
}

// visit is what a probe finds of a track.
type visit struct {
	inside   []tracks.Span
	passages []predicate.Passage
	progress predicate.Progress
}

// builtin makes a test of one object. It is for names and values that are known to fit.
func builtin(name string, values ...query.Value) *predicate.Test {
	return mustTest(query.Call(name, []string{"a"}, values...))
}

func mustTest(call query.Condition) *predicate.Test {
	test, err := predicate.NewTest(call)
	if err != nil {
		panic(err)
	}
	return test
}

func text(value string) query.Value { return query.Value{Text: value} }

func polygonProbe(zone string) probe {
	return probe{zone: zone, inside: builtin("Inside", text(zone)), passage: builtin("Enters", text(zone))}
}

// lookFor adds what each probe finds in a stretch of one object to its visit.
func (s stretch) lookFor(probes []probe, visits []visit) (err error) {
	for i, p := range probes {
		v := &visits[i]
		if p.inside != nil {
			if err := s.measure(p.inside, v.addInside); err != nil {
				return err
			}
		}
		if v.inside != nil {
			v.passages = nil
			continue
		}
		v.passages, err = s.stage.Passages(v.passages, p.passage, s.objects[0], &v.progress)
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) addInside(frame int, inside []float64) {
	for i := 0; i < len(inside); i++ {
		first := i
		for i < len(inside) && inside[i] == 1 {
			i++
		}
		if i > first {
			v.inside = tracks.Extend(v.inside, tracks.Span{First: int32(frame + first), Last: int32(frame + i - 1)})
		}
	}
}

// visits runs the probes along a whole track.
func (g *Gauge) visits(t *Track, probes []probe) ([]visit, error) {
	visits := make([]visit, len(probes))
	return visits, g.during([]string{t.ID}, t.Span, func(s stretch) error { return s.lookFor(probes, visits) })
}

// bounds gives the first and last moment of a visit, in frames and their fractions. They are infinite if it is empty.
func (v *visit) bounds() (first, last float64) {
	switch {
	case v.inside != nil:
		return float64(v.inside[0].First), float64(v.inside[len(v.inside)-1].Last)
	case len(v.passages) > 0:
		return v.passages[0].Time, v.passages[len(v.passages)-1].Time
	}
	return math.Inf(1), math.Inf(-1)
}

// Frames counts those of some spans.
func Frames(spans []tracks.Span) (frames int) {
	for _, span := range spans {
		frames += int(span.Last-span.First) + 1
	}
	return frames
}

// overlap returns the parts of some spans that lie in another.
func overlap(spans []tracks.Span, with tracks.Span) (shared []tracks.Span) {
	from := sort.Search(len(spans), func(i int) bool { return spans[i].Last >= with.First })
	for _, span := range spans[from:] {
		if span.First > with.Last {
			break
		}
		shared = append(shared, tracks.Span{First: max(span.First, with.First), Last: min(span.Last, with.Last)})
	}
	return shared
}
