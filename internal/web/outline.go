package web

import (
	"context"
	"strings"

	"equivocal/client"
	"equivocal/internal/query"
)

// outline is a query taken apart, for its diagram.
type outline struct {
	Query, Reading string
	Variables      []string
	Steps          []stepOutline
	Within, Merge  string
}

type stepOutline struct {
	Reading                  string
	Conditions               []conditionOutline
	Duration, Tolerance, Gap string // such as "2s to 4s"; "" if the step has none
	Alternative              bool   // it starts another form of a union
	Within                   string // of the form of a union that it starts
}

// conditionOutline is a node's label, an edge or, with no Objects, something that is neither.
type conditionOutline struct {
	Label   string
	Objects []string
}

func (s *Server) outline(ctx context.Context, r question) (*outline, error) {
	return s.outlineIn(ctx, r.Dataset, r.Text, r.selection().Filter)
}

func (s *Server) outlineIn(ctx context.Context, dataset, text string, filter client.Filter) (*outline, error) {
	reading, err := s.browsing.ReadQuery(ctx, dataset, text, filter)
	if err != nil {
		return nil, err
	}
	q, err := query.Parse(reading.Query)
	if err != nil {
		return nil, err
	}
	o := &outline{Query: reading.Query, Reading: reading.Whole, Variables: q.Variables(), Within: length(q.Within), Merge: length(q.Merge)}
	for _, form := range q.Forms() {
		for i, step := range form.Steps {
			drawn := stepOutline{
				Reading: reading.Steps[len(o.Steps)], Tolerance: length(step.Tolerance),
				Duration: between(step.Least, step.Most), Gap: between(step.LeastGap, step.MostGap),
				Alternative: i == 0 && o.Steps != nil,
			}
			if i == 0 && q.Union != nil {
				drawn.Within = length(form.Within)
			}
			for _, condition := range step.Conditions {
				drawn.Conditions = append(drawn.Conditions, outlineCondition(condition))
			}
			o.Steps = append(o.Steps, drawn)
		}
	}
	return o, nil
}

func outlineCondition(c query.Condition) conditionOutline {
	if c.Op == query.Not && len(c.Parts[0]) == 1 {
		if inner := outlineCondition(c.Parts[0][0]); inner.Objects != nil {
			return conditionOutline{"not " + inner.Label, inner.Objects}
		}
	}
	if c.Op != query.Predicate || c.Keypoints != nil || len(c.Objects) > 2 {
		return conditionOutline{Label: c.String()}
	}
	words := []string{c.Name}
	for _, value := range c.Values {
		words = append(words, value.String())
	}
	return conditionOutline{strings.Join(words, " "), c.Objects}
}

func length(time query.Amount) string {
	switch {
	case !time.Given:
		return ""
	case time.Dimension() == query.Plain:
		return time.String() + " frames"
	}
	return time.String()
}

func between(least, most query.Amount) string {
	switch {
	case most.Given:
		return length(least) + " to " + length(most)
	case least.Given:
		return "at least " + length(least)
	}
	return ""
}
