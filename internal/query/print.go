package query

import (
	"slices"
	"strconv"
	"strings"
)

// String spells the query in one regular way, which parses back to it.
func (q *Query) String() string {
	var steps []string
	for _, step := range q.Steps {
		if step.LeastGap.Given {
			steps = append(steps, spell("Gap", nil, step.LeastGap, step.MostGap))
		}
		steps = append(steps, step.String())
	}
	return wrap("Merge", wrap("Within", strings.Join(steps, "; "), q.Within), q.Merge)
}

// String spells the step without the gap before it.
func (s Step) String() string {
	return wrap("Duration", wrap("Tolerate", conjunction(s.Conditions), s.Tolerance), s.Least, s.Most)
}

func (c Condition) String() string {
	args := slices.Clone(c.Objects)
	for _, value := range c.Values {
		args = append(args, value.String())
	}
	for _, part := range c.Parts {
		args = append(args, conjunction(part))
	}
	counting := func(keyword string, n int) string { return spell(keyword, append([]string{strconv.Itoa(n)}, args...)) }
	switch {
	case c.Op == Predicate:
		return spell(c.Name, args)
	case c.Op == Not:
		return spell("Not", args)
	case c.Op == Or:
		return spell("Or", args)
	case c.Most == 0:
		return spell("No", args)
	case c.Most == Unbounded:
		return counting("AtLeast", c.Least)
	case c.Least == 0:
		return counting("AtMost", c.Most)
	}
	return counting("Exactly", c.Least)
}

func (v Value) String() string {
	if v.Amount.Given {
		return v.Amount.String()
	}
	return "'" + strings.ReplaceAll(v.Text, "'", "''") + "'"
}

func conjunction(conditions []Condition) string {
	var all []string
	for _, c := range conditions {
		all = append(all, c.String())
	}
	if len(all) == 1 {
		return all[0]
	}
	return spell("", all)
}

func wrap(keyword, inner string, times ...Amount) string {
	if !times[0].Given {
		return inner
	}
	return spell(keyword, []string{inner}, times...)
}

func spell(name string, args []string, times ...Amount) string {
	for _, time := range times {
		if time.Given {
			args = append(args, time.String())
		}
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}
