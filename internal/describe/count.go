package describe

import (
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

func (w *writer) count(g int, conditions []query.Condition) ([]query.Condition, error) {
	group := w.event.Groups[g]
	if conditions == nil {
		return nil, cannot(group.Words, "it sets no condition")
	}
	if why := w.contradiction(query.Step{Conditions: conditions}); why != "" {
		return nil, &obstacle{why: why, contradiction: true}
	}
	between := func(least, most int) query.Condition {
		return query.Condition{
			Op: query.Count, Objects: w.variables[g], Parts: [][]query.Condition{conditions}, Least: least, Most: most,
		}
	}
	if group.Least > 0 && group.Most != query.Unbounded && group.Most > group.Least { // one count has one limit
		return []query.Condition{between(group.Least, query.Unbounded), between(0, group.Most)}, nil
	}
	return []query.Condition{between(group.Least, group.Most)}, nil
}

// outnumber words that there are more of a group than of the next.
func (w *writer) outnumber(d *draft, g int) ([]query.Condition, error) {
	var counts []string
	for _, g := range []int{g, g + 1} {
		class, err := w.class(g, w.variables[g][0])
		if err != nil {
			return nil, err
		}
		said := query.Step{Conditions: joined(class, d.counts[g])}
		counts = append(counts, fmt.Sprintf("Count(%s, %s)", w.variables[g][0], said))
	}
	q, err := query.Parse(strings.Join(counts, " > "))
	if err != nil {
		return nil, cannot(w.event.Groups[g].Words, "it sets no condition")
	}
	return q.Steps[0].Conditions, nil
}

// every words that there are some of a group, and none of which what is said is false.
func (w *writer) every(g int, class, said []query.Condition) ([]query.Condition, error) {
	if class == nil || said == nil {
		return nil, cannot(w.event.Groups[g].Words, "it sets no condition")
	}
	none, err := w.count(g, joined(class, []query.Condition{negation(said...)}))
	some := query.Condition{
		Op: query.Count, Objects: w.variables[g], Parts: [][]query.Condition{class}, Least: 1, Most: query.Unbounded,
	}
	return append([]query.Condition{some}, none...), err
}

// leadAll words what comes before "all cars stop": some car moves.
func (w *writer) leadAll(d *draft, g int, lead query.Step) error {
	class, err := w.class(g, w.variables[g][0])
	d.earlier = []query.Condition{{
		Op: query.Count, Objects: w.variables[g], Parts: [][]query.Condition{joined(class, lead.Conditions)},
		Least: 1, Most: query.Unbounded,
	}}
	return err
}

// others keeps a step's own objects out of "no other car", and one that crosses out of "while the crossing is empty".
// A count passes over only those that it names.
func (w *writer) others(d *draft, g int, conditions []query.Condition) []query.Condition {
	group := w.event.Groups[g]
	for _, named := range w.groups() {
		crosses := slices.ContainsFunc(d.traversals, func(s *strict.Statement) bool { return s.Subject.Group == named })
		if !group.Other && !group.Anonymous && (group.Most != 0 || !crosses) {
			continue
		}
		alike := slices.ContainsFunc(w.event.Groups[named].Nouns, func(noun string) bool {
			return slices.ContainsFunc(group.Nouns, func(kind string) bool {
				return kind == english.Anything || english.IsA(noun, kind) || english.IsA(kind, noun)
			})
		})
		for _, name := range w.variables[named] {
			if alike && !w.counted[named] && name != query.Ego && mentions(d.main.Conditions, name) &&
				!mentions(conditions, name) {
				apart := query.Condition{Op: query.Measure, Name: "Distance", Objects: []string{w.variables[g][0], name}}
				conditions = append(conditions, query.Comparison(apart, ">=", query.Of(0, query.Pixels)))
			}
		}
	}
	return conditions
}

// countedIn returns the counted group that a statement speaks of, or -1.
func (w *writer) countedIn(s *strict.Statement) (int, error) {
	counted := -1
	for _, ref := range append([]strict.Ref{s.Subject}, s.Objects...) {
		if !w.counted[ref.Group] {
			continue
		}
		if counted >= 0 {
			return 0, cannot(s.Words, "it relates objects that are only counted")
		}
		counted = ref.Group
	}
	return counted, nil
}

func (d *draft) countMoment(s *strict.Statement, group strict.Group, stage *strict.Stage) error {
	if group.Least == 0 && stage.Lasts == nil && s.Event && isInstant(d.counts[s.Subject.Group]) {
		return cannot(s.Words, `it takes one frame, so in nearly all frames none does it; add a time, as in "for 10 s"`)
	}
	if group.Most == 0 && stage.Lasts != nil && stage.Lasts[0].Operator == ">" && s.State && s.Name != "stand" {
		return cannot(s.Words, `the time could be that of one object or of all; say "never" of one, or "for at least"`)
	}
	if group.Least > 1 && (s.Moment || s.Name == "cross" && isInstant(d.counts[s.Subject.Group])) {
		return cannot(s.Words, notAtOnce)
	}
	d.fleeting = d.fleeting || s.Moment && group.Least > 0
	return nil
}

// addGroups writes the counts, and says what those objects are of which nothing else is said.
func (w *writer) addGroups(d *draft, stage *strict.Stage) error {
	for _, g := range w.groups() {
		said, spoken := d.counts[g]
		idle := slices.Contains(stage.Groups, g) && !w.speaksOf(g, stage)
		if !spoken && !idle || g > 0 && w.event.Groups[g-1].Outnumbers {
			continue
		}
		for _, name := range w.variables[g] {
			conditions, err := w.class(g, name)
			if err != nil {
				return err
			}
			switch group := w.event.Groups[g]; {
			case group.Outnumbers:
				conditions, err = w.outnumber(d, g)
			case group.Every:
				conditions, err = w.every(g, conditions, said)
			case w.counted[g]:
				conditions, err = w.countQueue(g, w.others(d, g, joined(conditions, said)))
			}
			if err != nil {
				return err
			}
			d.main.Conditions = joined(d.main.Conditions, conditions)
		}
	}
	return nil
}

func (w *writer) speaksOf(g int, stage *strict.Stage) bool {
	return slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool {
		return s.Subject.Group == g || slices.ContainsFunc(s.Objects, func(r strict.Ref) bool { return r.Group == g })
	})
}
