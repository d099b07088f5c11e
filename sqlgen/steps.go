package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// plan writes a query's steps over a relation named boxes, with the columns
// frame, object, x1, y1, x2 and y2. Each step keeps, for each assignment of the
// variables so far, only the earliest frame at which it can end; under Within,
// the earliest for each frame at which the event can start.
type plan struct {
	query   *query.Query
	catalog *predicate.Catalog
	// key is the column of boxes that tells videos apart, or "" if it holds one only.
	key string
	// width, height and fps are expressions.
	width, height, fps string
	// stored writes the condition for a stored attribute or relationship of some rows of boxes.
	stored func(t *predicate.Test, rows []string) string

	variables []string
}

// steps returns the common table expressions step_1, step_2 and so on.
func (p *plan) steps() ([]string, error) {
	if err := p.check(); err != nil {
		return nil, p.query.Blame(err)
	}
	var steps []string
	for i, step := range p.query.Steps {
		sql, err := p.step(i, step)
		if err != nil {
			return nil, p.query.Blame(err)
		}
		steps = append(steps, fmt.Sprintf("step_%d AS (\n%s\n)", i+1, indent(sql)))
	}
	return steps, nil
}

func unsupported(what string, at int) error {
	refusal := fault.New(fault.Unsupported, "%s has no relational form", what).WithHint("use the compact form, which covers the whole language")
	refusal.Position = at
	return refusal
}

func (p *plan) check() error {
	if p.query.Union != nil {
		return unsupported("a union", 0)
	}
	if p.query.Merge.Given {
		return unsupported("merging events", 0)
	}
	times := []query.Amount{p.query.Within}
	for _, step := range p.query.Steps {
		times = append(times, step.Least)
		switch at := step.Conditions[0].At; {
		case step.Most.Given:
			return unsupported("a longest duration", at)
		case step.Tolerance.Given:
			return unsupported("a tolerance", at)
		case step.LeastGap.Given || step.MostGap.Given:
			return unsupported("a gap between steps", at)
		}
		for _, c := range step.Conditions {
			if c.Op != query.Predicate || c.Keypoints != nil || slices.Contains(c.Objects, query.Ego) {
				return unsupported(c.String(), c.At)
			}
		}
	}
	if slices.ContainsFunc(times, func(a query.Amount) bool { return a.Dimension() == query.Seconds }) {
		return p.catalog.Require("a time in seconds", predicate.FrameRate, 0)
	}
	return nil
}

// frames writes a time as a whole number of frames, no fewer than least, rounded as the matcher rounds it.
func (p *plan) frames(time query.Amount, least int) string {
	if time.Dimension() == query.Seconds {
		return fmt.Sprintf("greatest(%d, least(1e9, floor(%v::float8 * %s + 0.5)))::integer", least, time.Base(), p.fps)
	}
	return fmt.Sprint(max(least, time.Frames(0)))
}

// alias names the row of boxes for a variable, and the column that carries its object to later steps.
func (p *plan) alias(variable string) string {
	return fmt.Sprint("o", slices.Index(p.variables, variable))
}

func (p *plan) step(index int, step query.Step) (string, error) {
	earlier, named := p.variables, query.Variables(nil, step.Conditions)
	p.variables = query.Variables(slices.Clone(earlier), step.Conditions)
	first := p.alias(named[0])
	frame := first + ".frame"

	var from, where, groups, columns []string
	carry := func(expression, name string) {
		groups, columns = append(groups, expression), append(columns, expression+" AS "+name)
	}
	together := func(a, b string) {
		if p.key != "" {
			where = append(where, fmt.Sprintf("%[2]s.%[1]s = %[3]s.%[1]s", p.key, a, b))
		}
	}
	if p.key != "" {
		carry(first+"."+p.key, p.key)
	}
	if index > 0 {
		from = append(from, fmt.Sprintf("step_%d before", index))
		together(first, "before")
	}
	var objects []string
	for i, variable := range p.variables {
		row := p.alias(variable)
		object := "before." + row
		if slices.Contains(named, variable) {
			from = append(from, "boxes "+row)
			if row != first {
				together(row, first)
				where = append(where, row+".frame = "+frame)
			}
		}
		if i >= len(earlier) {
			object = row + ".object"
			for _, other := range objects {
				where = append(where, object+" <> "+other)
			}
		} else if slices.Contains(named, variable) {
			where = append(where, row+".object = "+object)
		}
		objects = append(objects, object)
		carry(object, row)
	}
	for _, call := range step.Conditions {
		condition, err := p.condition(call)
		if err != nil {
			return "", err
		}
		where = append(where, condition)
	}

	windowed, least := p.query.Within.Given, p.frames(step.Least, 1)
	if windowed && index > 0 {
		carry("before.first_frame", "first_frame")
		where = append(where, frame+" - before.first_frame < "+p.frames(p.query.Within, 0))
	}
	rows := "FROM " + strings.Join(from, ", ") + "\nWHERE " + strings.Join(where, "\n  AND ")
	if windowed && index == 0 {
		return p.everyStart(columns, groups, frame, least, rows), nil
	}
	end := fmt.Sprintf("equivocal.duration_window(%s, %s)", frame, least)
	if index > 0 {
		end = fmt.Sprintf("equivocal.duration_window(%s, %s, before.last_frame)", frame, least)
	}
	return fmt.Sprintf("SELECT %s,\n  %s AS last_frame\n%s\nGROUP BY %s\nHAVING %[2]s IS NOT NULL",
		strings.Join(columns, ", "), end, rows, strings.Join(groups, ", ")), nil
}

// everyStart writes a first step that keeps each frame from which it holds for long enough.
func (p *plan) everyStart(columns, groups []string, frame, least, rows string) string {
	assignment := strings.Join(groups, ", ")
	starts := fmt.Sprintf("SELECT %s, %s AS first_frame,\n  lead(%[2]s, %[3]s - 1) OVER (PARTITION BY %[4]s ORDER BY %[2]s) AS last_frame\n%[5]s\nGROUP BY %[4]s, %[2]s",
		strings.Join(columns, ", "), frame, least, assignment, rows)
	return fmt.Sprintf("SELECT * FROM (\n%s\n) starts\nWHERE last_frame - first_frame = %s - 1 AND last_frame - first_frame < %s",
		indent(starts), least, p.frames(p.query.Within, 0))
}

func (p *plan) condition(call query.Condition) (string, error) {
	resolved, err := p.catalog.Resolve(call)
	if err != nil {
		return "", err
	}
	test, err := predicate.NewTest(resolved)
	if err != nil {
		return "", err
	}
	rows := make([]string, len(call.Objects))
	for i, variable := range call.Objects {
		rows[i] = p.alias(variable)
	}
	var condition string
	if test.SQL != nil {
		condition = test.SQL(test, rows[0], rows[len(rows)-1], p.width, p.height)
	} else if test.Attribute || test.Name == relation || test.Name == defined {
		condition = p.stored(test, rows)
	}
	if condition == "" {
		return "", unsupported(call.String(), call.At)
	}
	return condition, nil
}

// The predicates that read the view relationships.
const (
	relation = "Relation"
	defined  = "Defined"
)
