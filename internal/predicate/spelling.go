package predicate

import (
	"slices"
	"strings"

	"equivocal/internal/query"
)

// Spell writes a query in one way whatever its aliases and letter case, but for that of its variables, which
// name an event's objects. It asks no catalog, so it stays the same when a dataset changes.
func Spell(q *query.Query) (string, error) {
	regular, err := q.Map(func(call query.Condition) (query.Condition, error) { return respell(call), nil })
	if err != nil {
		return "", err
	}
	return regular.String(), nil
}

func respell(call query.Condition) query.Condition {
	if call.Counts() {
		return call
	}
	if call.Op == query.Predicate || call.Op == query.Measure {
		call.Name = regularName(call)
	}
	call.Values, call.Keypoints = slices.Clone(call.Values), slices.Clone(call.Keypoints)
	for i, value := range call.Values {
		call.Values[i].Text = strings.ToLower(value.Text)
	}
	for i, part := range call.Keypoints {
		call.Keypoints[i] = strings.ToLower(part)
	}
	if call.Op == query.Compare || call.Op == query.Measure {
		for _, side := range call.Parts { // which Map has copied
			side[0] = respell(side[0])
		}
	}
	return call
}

func regularName(call query.Condition) string {
	if d := Lookup(call.Name); d != nil && call.Op == query.Predicate {
		return d.Name
	}
	if named := measuresNamed(call.Name); named != nil && call.Op == query.Measure {
		return named[0].Name
	}
	if fold := lookUpFold(call.Name); fold != nil && call.Op == query.Measure {
		return fold.Name
	}
	return strings.ToLower(call.Name)
}
