package query

import (
	"slices"
	"strconv"
	"strings"
)

// String spells the query in one regular way, which parses back to it.
func (q *Query) String() string {
	if q.Union != nil {
		var forms []string
		for _, form := range q.Union {
			if text := form.String(); len(form.Steps) > 1 && !form.Within.Given {
				forms = append(forms, "("+text+")")
			} else {
				forms = append(forms, text)
			}
		}
		return wrap("Merge", spell("Union", forms), q.Merge)
	}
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
	switch {
	case c.Op == Compare:
		return c.spellComparison()
	case c.Counts():
		count := c.Parts[0][0]
		return spell(CountName, []string{count.Objects[0], conjunction(count.Parts[0])})
	}
	args := c.Points()
	for _, part := range c.Parts {
		args = append(args, conjunction(part))
	}
	for _, value := range c.Values {
		args = append(args, value.String())
	}
	counting := func(keyword string, n int) string { return spell(keyword, append([]string{strconv.Itoa(n)}, args...)) }
	switch {
	case c.Op == Predicate, c.Op == Measure, c.Op == Nearest:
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

// Points spells the condition's objects, each with its body part.
func (c Condition) Points() []string {
	points := slices.Clone(c.Objects)
	for i, part := range c.Keypoints {
		if strings.ContainsFunc(part, func(r rune) bool { return !inName(r) }) {
			part = Value{Text: part}.String()
		}
		if part != "" {
			points[i] += "." + part
		}
	}
	return points
}

func (c Condition) spellComparison() string {
	var right []string
	for _, value := range c.Values {
		right = append(right, value.String())
	}
	if len(c.Parts) > 1 {
		right = append(right, c.Parts[1][0].String())
	}
	return c.Parts[0][0].String() + " " + c.Name + " " + strings.Join(right, " * ")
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
