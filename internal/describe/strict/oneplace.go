package strict

import (
	"iter"
	"slices"

	"equivocal/internal/describe/english"
)

// EachPlace has a singular that several zones answer to be each of them in turn, where it must be the same one
// throughout: for three cars "at the stop line", or one that stops there and "then crosses it". Otherwise it yields once.
func (e *Event) EachPlace() iter.Seq[struct{}] {
	shared, zones := e.sharedPlace()
	place := func(zones []string) {
		for _, s := range shared {
			s.Zones = [][]string{zones}
		}
	}
	return func(yield func(struct{}) bool) {
		defer place(zones)
		for i := range max(len(zones), 1) {
			if place(zones[i:min(i+1, len(zones))]); !yield(struct{}{}) {
				return
			}
		}
	}
}

func (e *Event) sharedPlace() (shared []*Statement, zones []string) {
	var all []*Statement
	for _, stage := range e.Stages {
		all = append(all, stage.Statements...)
	}
	for _, s := range all {
		if !s.onePlace || s.Denial != Affirmed || e.Groups[s.Subject.Group].Least == 0 {
			continue
		}
		shared = slices.DeleteFunc(slices.Clone(all), func(other *Statement) bool {
			return len(other.Zones) != 1 || !slices.Equal(other.Zones[0], s.Zones[0]) || other.Name == "outside"
		})
		if slices.Contains(shared, s) &&
			(len(shared) > 1 || e.Groups[s.Subject.Group].Least > 1 || s.Name == "recede from a zone") {
			return shared, s.Zones[0]
		}
	}
	return nil, nil
}

// isOnePlace reports whether a phrase ends in a singular that is in the names of several zones, other than lanes.
func (p *parser) isOnePlace(m match) bool {
	last := p.token(m.at - 1)
	return len(m.zones) == 1 && len(m.zones[0]) > 1 && !last.EndsInS() && !isApart(m) &&
		!slices.ContainsFunc(p.tokens[p.at:m.at], func(t english.Token) bool { return t.Text == "or" || t.Text == "either" }) &&
		!slices.ContainsFunc(m.zones[0], func(name string) bool {
			return Zone{Name: name}.IsLane() || !p.IsLine(name) && !slices.ContainsFunc(english.Spell(name), last.Resembles)
		})
}

// isApart reports whether a phrase may keep its subject away from a place, and so from all the zones of that name.
func isApart(m match) bool {
	return m.phrase.Name == "far from a zone" || m.phrase.Name == "avoid for" ||
		m.phrase.Name == "from a zone" && m.bounds[0].Operator != "" && m.bounds[0].Operator[0] == '>'
}
