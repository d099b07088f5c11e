package synth

import (
	"cmp"
	"slices"
	"strconv"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// queryOf writes a sketch as a resolved query, its variables named o0, o1... in order of appearance.
func (p *Pool) queryOf(s *sketch) *query.Query {
	q := &query.Query{Within: p.clock.time(s.window)}
	atoms := slices.DeleteFunc(slices.Clone(s.atoms[:]), func(a atom) bool { return !a.used })
	slices.SortFunc(atoms, func(x, y atom) int {
		return cmp.Or(cmp.Compare(x.step, y.step), cmp.Compare(x.term, y.term), cmp.Compare(x.a, y.a), cmp.Compare(x.b, y.b))
	})
	var seen []uint8
	number := func(variable uint8) int {
		if !slices.Contains(seen, variable) {
			seen = append(seen, variable)
		}
		return slices.Index(seen, variable)
	}
	for i, a := range atoms {
		if i == 0 || a.step != atoms[i-1].step {
			q.Steps = append(q.Steps, query.Step{Least: p.clock.time(s.durations[a.step])})
		}
		t := &p.terms[a.term]
		c := renamed(t.condition, func(name string) string {
			if which := slices.Index(match.TermVariables, name); which >= 0 {
				return "o" + strconv.Itoa(number([]uint8{a.a, a.b}[which]))
			}
			return name
		})
		if t.test != nil && t.objects == 2 && c.Objects[0] > c.Objects[1] && (t.test.Symmetric || mirrorOf(c.Name) != "") {
			c.Name, c.Objects = cmp.Or(mirrorOf(c.Name), c.Name), []string{c.Objects[1], c.Objects[0]}
		}
		step := &q.Steps[len(q.Steps)-1]
		step.Conditions = append(step.Conditions, c)
	}
	return q
}

// sketchOf reads a resolved query as a sketch, adding the terms that the vocabulary lacks.
// Gaps, longest durations, tolerances and merging are not learned, and are left out.
func (v *vocabulary) sketchOf(q *query.Query, fps float64) (s sketch, err error) {
	refuse := func(format string, args ...any) (sketch, error) {
		return s, fault.New(fault.Unsupported, "the starter "+format, args...).WithHint("start from a simpler query")
	}
	variables, slot := q.Variables(), 0
	if len(q.Steps) > maxSteps || len(variables) > maxVariables {
		return refuse("has more than %d steps or %d variables", maxSteps, maxVariables)
	}
	s.window = int32(q.Within.Frames(fps))
	for i, step := range q.Steps {
		if frames := step.Least.Frames(fps); frames > 1 {
			s.durations[i] = int32(frames)
		}
		for _, c := range step.Conditions {
			a, named := v.atomOf(c, variables)
			if named > len(match.TermVariables) {
				return refuse("ties three objects together in %s", c)
			}
			if slot == maxPredicates {
				return refuse("has more than %d predicates", maxPredicates)
			}
			a.step = uint8(i)
			s.atoms[slot] = a
			slot++
		}
	}
	return s, nil
}

// atomOf also returns how many of the query's variables the condition names; over two, the atom is of no use.
func (v *vocabulary) atomOf(c query.Condition, variables []string) (atom, int) {
	if d := predicate.Lookup(c.Name); d != nil && d.Mirror != "" {
		c.Name, c.Objects = d.Mirror, []string{c.Objects[1], c.Objects[0]}
	}
	var named, own []string
	place := func(list *[]string, name string) int {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
		return slices.Index(*list, name)
	}
	c = renamed(c, func(name string) string {
		if !slices.Contains(variables, name) {
			return string(rune('p' + place(&own, name)))
		}
		return match.TermVariables[place(&named, name)%len(match.TermVariables)]
	})
	if len(named) > len(match.TermVariables) {
		return atom{}, len(named)
	}
	a := atom{term: uint16(v.add(c, 0)), used: true}
	if len(named) > 0 {
		a.a = uint8(slices.Index(variables, named[0]))
	}
	if len(named) > 1 {
		a.b = uint8(slices.Index(variables, named[1]))
	} else if a.a == 0 {
		a.b = 1
	}
	return a, len(named)
}
