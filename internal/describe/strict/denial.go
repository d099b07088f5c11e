package strict

import (
	"slices"
	"strings"

	"equivocal/internal/query"
)

// readDenial settles how far a denial reaches, of this statement or of the verb before it. It returns where the
// statement's words end.
func (p *parser) readDenial(s *Statement, m match, verb bool) int {
	before := p.verb
	if before == nil {
		return m.at
	}
	if !verb && !p.copular && p.joiner == "" && s.Denial == Affirmed {
		// In "goes without stopping from A to B" the route is that of the first verb.
		if s.Narrows = before.Narrows; before.Denial >= Without && (!s.Event || !p.ends("without", before.from)) {
			s.Narrows = before
		}
	}
	if s.Denial < Without || before.Denial != Affirmed || before.Setting || s.Denied != nil && !s.undoes(before) {
		return m.at
	}
	end, at := p.past("again", m.at), slices.Index(p.event.Stages, p.stage)
	switch {
	case slices.Contains(p.stage.Statements, before) && (end > m.at || s.undoes(before)):
		p.newStage("then")
	case at == 0 || !slices.Contains(p.event.Stages[at-1].Statements, before) ||
		end == m.at && s.Denial != Never && !s.undoes(before):
		return m.at
	}
	if s.Denied == nil { // which says for itself how long
		s.Denial = NoMore
	}
	return end
}

// avoidAllTheWay has one that "crosses the road outside the crossing" keep off it from edge to edge.
func (p *parser) avoidAllTheWay() {
	for _, stage := range p.event.Stages {
		if len(stage.Statements) != 2 || stage.Lasts != nil {
			continue
		}
		verb, s := stage.Statements[0], stage.Statements[1]
		group := p.event.Groups[verb.Subject.Group]
		whole := verb.Name == "cross" && verb.Denial == Affirmed && verb.Aspect == Whole && !verb.Progressive &&
			(verb.Zones == nil || !p.IsLine(verb.Zones[0][0])) && group.Least == 1 && group.Most == query.Unbounded
		if whole && s.Subject == verb.Subject && !s.Or && len(p.event.Stages) == 1 &&
			(s.Name == "outside" && s.Denial == Affirmed || s.Name == "in" && s.Denial == Not) {
			s.Phrase, s.Denial = book().named("in"), Without
		}
	}
}

// Excludes reports whether a statement keeps other objects out, as "alone" and "with no car nearby" do.
func (e *Event) Excludes(s *Statement) bool {
	return strings.HasPrefix(s.Name, "alone") && s.Denial == Affirmed ||
		slices.ContainsFunc(append([]Ref{s.Subject}, s.Objects...), func(ref Ref) bool { return e.Groups[ref.Group].Least == 0 })
}

// undoes reports whether a statement is of going back to how things were before another, so that its denial
// cannot be about that time: "leaves and never returns".
func (s *Statement) undoes(before *Statement) bool {
	switch before.Name {
	case "enter":
		return strings.TrimSuffix(s.Name, " for") == "leave" && slices.Equal(s.Zones[0], before.Zones[0])
	case "leave":
		return strings.TrimSuffix(s.Name, " for") == "enter" && slices.Equal(s.Zones[0], before.Zones[0])
	case "stop":
		return s.Name == "move" && s.Denial == Never
	}
	return s.Name == "stop" && before.Name == "start" && s.Denial == Never
}

// holdAlways takes "always moves" for "never does not move". It reports false unless that is all that is said, since
// "always" could then be for as long as something else goes on.
func (p *parser) holdAlways() bool {
	stage := p.event.Stages[0]
	if len(p.event.Stages) > 1 || len(stage.Statements) != 1 || stage.Lasts != nil || stage.Times > 0 ||
		slices.ContainsFunc(p.event.Groups, func(g Group) bool { return g.Most != query.Unbounded || g.Least > 1 }) {
		return false
	}
	s := stage.Statements[0]
	if s.Denial == Without && s.Name == "speed" && p.starts("lasting-be", s.from-1) { // which keepLimit has denied
		return true
	}
	if s.Denial != Affirmed || s.Event || s.Aspect != Whole || s.Denied != nil || len(p.event.Groups) > 1+len(s.Objects) ||
		slices.ContainsFunc(s.Objects, func(ref Ref) bool { return p.event.Groups[ref.Group].Plural }) {
		return false
	}
	s.Denial, s.Always, s.Stays = Never, true, false
	return true
}

var breaches = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<"}

// keepLimit takes "stays under 30 km/h" for "does not reach 30 km/h".
func (s *Statement) keepLimit() {
	if s.Name == "speed" && s.Denial == Affirmed && !s.Or && len(s.Bounds) == 1 && s.Bounds[0].Operator != "" {
		s.Denial, s.Bounds = Without, []Bound{{breaches[s.Bounds[0].Operator], s.Bounds[0].Amount}}
	}
}

// passLines takes "does not stop at the line" for "crosses it without stopping", since only that shows that the line
// was in its way.
func (p *parser) passLines() {
	for _, stage := range p.event.Stages {
		for _, s := range stage.Statements {
			if s.Name != "at" || s.Narrows == nil || s.Narrows.Denial != Without || !s.Narrows.Event ||
				s.Narrows.Denied != nil || stage.Lasts != nil || len(p.event.Stages) > 1 || !p.IsLine(s.Zones[0][0]) {
				continue
			}
			if !slices.ContainsFunc(stage.Statements, func(other *Statement) bool {
				return other != s && other.Denial == Affirmed && (other.Moment || other.Event && other.Subject == s.Subject)
			}) {
				s.Phrase, s.Narrows = book().named("cross"), nil
			}
		}
	}
}
