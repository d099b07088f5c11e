package describe

import (
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/strict"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// limit is a condition as a comparison of a measure with an amount.
type limit struct {
	measure  query.Condition
	operator string
	amount   query.Amount
}

var opposites = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<"}

// compared gives the measure and the operator behind the predicates that wordings use.
var compared = map[string][2]string{
	"Stopped": {"Speed", "<"}, "Moving": {"Speed", ">="}, "Near": {"Distance", "<"}, "Far": {"Distance", ">"},
	"Accelerating": {"Acceleration", ">"}, "Braking": {"Acceleration", "<"},
	"Inside": {"Distance", "<="}, "Enters": {"Distance", "<="}, "TTC": {"TTC", "<"}, "Headway": {"Headway", "<"},
}

func limitOf(c query.Condition) (limit, bool) {
	switch {
	case c.Op == query.Not && len(c.Parts[0]) == 1:
		l, ok := limitOf(c.Parts[0][0])
		l.operator = opposites[l.operator]
		return l, ok
	case c.Op == query.Compare && len(c.Parts) == 1 && opposites[c.Name] != "":
		return limit{c.Parts[0][0], c.Name, c.Values[0].Amount}, true
	case c.Op != query.Predicate || compared[c.Name][0] == "" || len(c.Values) != 1:
		return limit{}, false
	}
	l := limit{operator: compared[c.Name][1], amount: c.Values[0].Amount}
	l.measure = query.Condition{
		Op: query.Measure, Name: compared[c.Name][0], Objects: c.Objects, Keypoints: c.Keypoints,
	}
	if !l.amount.Given { // it names a zone
		l.measure.Values, l.amount = c.Values, query.Of(0, query.Pixels)
	}
	if c.Name == "Braking" {
		l.amount.Number = -l.amount.Number
	}
	return l, true
}

// excludes reports whether no value meets both a lower limit and an upper one.
func (l limit) excludes(upper limit) bool {
	if l.measure.Name == "Least" && upper.measure.Name != "Least" { // whose window has the frame itself
		l.measure = l.measure.Parts[0][0]
	}
	if upper.measure.Name == "Greatest" && l.measure.Name != "Greatest" {
		upper.measure = upper.measure.Parts[0][0]
	}
	if l.operator[0] != '>' || upper.operator[0] != '<' || l.measure.String() != upper.measure.String() ||
		l.amount.Dimension() != upper.amount.Dimension() {
		return false
	}
	least, most := l.amount.Base(), upper.amount.Base()
	return least > most || least == most && (l.operator == ">" || upper.operator == "<")
}

// exclusive pairs the predicates that cannot hold of the same objects at once.
var exclusive = map[string]string{
	"LeftOf": "RightOf", "Left": "Right", "Top": "Bottom", "ToLeftOf": "ToRightOf", "AheadOf": "BackOf",
	"Behind": "FrontOf", "SameDirection": "OppositeDirection", "Approaching": "Receding", "Enters": "Leaves",
}

// contradiction says why a step can never hold, or returns "".
func (w *writer) contradiction(step query.Step) string {
	if step.Most.Given && step.Most.Dimension() == step.Least.Dimension() && step.Least.Base() > step.Most.Base() {
		return fmt.Sprintf("nothing lasts at least %s and at most %s", step.Least, step.Most)
	}
	for _, first := range step.Conditions {
		for _, second := range step.Conditions {
			if w.clash(first, second) || w.clash(first, mirrored(second)) || deniesAll(first, second, step.Conditions) {
				return fmt.Sprintf("%s cannot hold with %s", w.catalog.Spell(first), w.catalog.Spell(second))
			}
		}
	}
	return ""
}

// movesWhileParked goes by the words, since "parked" allows for more jitter than "moving" needs in speed.
func movesWhileParked(stage *strict.Stage) bool {
	said := func(s *strict.Statement, name string) bool {
		return s.Name == name && s.Denial == strict.Affirmed && s.Aspect == strict.Whole && !isAmongAlternatives(stage, s)
	}
	return slices.ContainsFunc(stage.Statements, func(parked *strict.Statement) bool {
		return said(parked, "park") && slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool {
			return said(s, "move") && s.Subject == parked.Subject
		})
	})
}

// mirrored says the same with the objects the other way round, where their order does not matter.
func mirrored(c query.Condition) query.Condition {
	if len(c.Parts) == 1 && len(c.Parts[0]) == 1 {
		c.Parts = [][]query.Condition{{mirrored(c.Parts[0][0])}}
	} else if len(c.Objects) == 2 && predicate.IsSymmetric(c.Name) {
		c.Objects, c.Keypoints = []string{c.Objects[1], c.Objects[0]}, slices.Clone(c.Keypoints)
		slices.Reverse(c.Keypoints)
	}
	return c
}

func (w *writer) clash(first, second query.Condition) bool {
	lower, isLimit := limitOf(first)
	if upper, ok := limitOf(second); ok && isLimit {
		return lower.excludes(upper)
	}
	if first.Op != query.Predicate || second.Op != query.Predicate || !slices.Equal(first.Points(), second.Points()) {
		return false
	}
	if exclusive[first.Name] == second.Name {
		return first.Name != "Enters" || first.Values[0].Text == second.Values[0].Text
	}
	key, value := w.attributeOf(first)
	otherKey, otherValue := w.attributeOf(second)
	return key != "" && tracks.SameName(key, otherKey) && !tracks.SameName(value, otherValue)
}

func (w *writer) attributeOf(call query.Condition) (key, value string) {
	if call.Name != "Attribute" { // a saved query spells it in its own way
		call, _ = w.catalog.Bind(call)
	}
	if call.Name != "Attribute" || len(call.Values) != 2 {
		return "", ""
	}
	return call.Values[0].Text, call.Values[1].Text
}

// deniesAll reports whether a Not or a No denies just what a step says, of the objects of one of its conditions.
func deniesAll(denial, one query.Condition, all []query.Condition) bool {
	var denied []query.Condition
	switch {
	case denial.Op == query.Not && one.String() == denial.Parts[0][0].String():
		denied = denial.Parts[0]
	case denial.Op == query.Count && denial.Most != query.Unbounded && len(one.Objects) > 0:
		if denial.Most > 0 && (one.Op != query.Count || one.Least <= denial.Most) ||
			one.Op == query.Count && one.Least == 0 {
			return false
		}
		if one.Op == query.Count {
			all = one.Parts[0]
		} else if mentions(denial.Parts[0], one.Objects[0]) {
			return false
		}
		denied = query.Renamed(denial.Parts[0], func(name string) string {
			if strings.EqualFold(name, denial.Objects[0]) {
				return one.Objects[0]
			}
			return name
		})
	default:
		return false
	}
	return covers(all, denied)
}

// covers reports whether some conditions include all of some others.
func covers(all, some []query.Condition) bool { return len(joined(all, some)) == len(joined(all, nil)) }
