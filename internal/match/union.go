package match

import (
	"equivocal/internal/query"
)

// Forms returns the queries of a union, or else the query itself. They share its variables.
func (b *Bound) Forms() []*Bound {
	if b.Query.Union == nil {
		return []*Bound{b}
	}
	var forms []*Bound
	steps := b.steps
	for _, q := range b.Query.Union {
		form := &Bound{Query: q, sites: b.sites, compiled: b.compiled}
		form.steps, steps = steps[:len(q.Steps)], steps[len(q.Steps):]
		forms = append(forms, form)
	}
	return forms
}

// mergeGap returns the most frames between two events of the same objects that become one, or -1 if none do.
// A union's events that overlap or touch are one event, seen in two forms.
func mergeGap(q *query.Query, fps float64) int {
	if !q.Merge.Given && q.Union == nil {
		return -1
	}
	return q.Merge.Frames(fps)
}
