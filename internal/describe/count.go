package describe

import (
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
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

// others keeps a step's own objects out of "no other car". A count passes over only those that it names.
func (w *writer) others(d *draft, g int, conditions []query.Condition) []query.Condition {
	group := w.event.Groups[g]
	if !group.Other && !group.Anonymous {
		return conditions
	}
	for _, named := range w.groups() {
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
