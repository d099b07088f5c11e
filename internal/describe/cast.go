package describe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/strict"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// cast puts a statement's variables, body parts and zones into a wording, and checks it against the dataset.
func (w *writer) cast(q *query.Query, s *strict.Statement, cast []string, refs []strict.Ref) (*query.Query, error) {
	roles := []string{"a", "b", "c"}
	if s.Saved && slices.ContainsFunc(refs, func(r strict.Ref) bool { return r.Keypoint != "" }) {
		return nil, errors.New("a saved query is about whole objects")
	}
	if s.Saved {
		roles = q.Variables()
	}
	names, parts := map[string]string{query.Ego: query.Ego}, map[string]string{}
	for i, role := range roles[:min(len(roles), len(cast))] {
		names[role], parts[role] = cast[i], refs[i].Keypoint
	}
	q, err := q.Map(func(call query.Condition) (query.Condition, error) { return withKeypoints(call, parts), nil })
	if err != nil {
		return nil, err
	}
	for _, form := range q.Forms() {
		for i := range form.Steps {
			form.Steps[i].Conditions = query.Renamed(form.Steps[i].Conditions, func(name string) string {
				if names[name] == "" && s.Saved {
					names[name] = w.newVariable()
				}
				return cmp.Or(names[name], name)
			})
		}
	}
	if s.Saved { // which was checked when it was saved, and is again when it is run
		return q, nil
	}
	return q.Map(func(call query.Condition) (query.Condition, error) { return w.inZones(call, s) })
}

func withKeypoints(call query.Condition, parts map[string]string) query.Condition {
	if call.Op == query.Compare || call.Op == query.Measure && call.Parts != nil {
		for i, part := range call.Parts {
			call.Parts[i] = []query.Condition{withKeypoints(part[0], parts)}
		}
	} else if slices.ContainsFunc(call.Objects, func(name string) bool { return parts[name] != "" }) {
		keypoints := make([]string, len(call.Objects))
		copy(keypoints, call.Keypoints)
		for i, name := range call.Objects {
			keypoints[i] = cmp.Or(keypoints[i], parts[name])
		}
		call.Keypoints = keypoints
	}
	return call
}

// inZones checks a call, once for each zone that it may be about.
func (w *writer) inZones(call query.Condition, s *strict.Statement) (query.Condition, error) {
	slot := zoneSlot(call)
	if slot == "" {
		return call, w.check(call)
	}
	zones := w.names.ZonesFor(slot[1:])
	if at := slices.Index([]string{"$zone", "$zone2", "$zone3"}, slot); at >= 0 {
		zones = s.Zones[at]
	}
	if zones == nil {
		return call, errors.New("the dataset has no zone for " + slot[1:])
	}
	if len(call.Parts) > 1 { // two distances are compared
		if slices.ContainsFunc(s.Zones, func(zones []string) bool { return len(zones) > 1 }) {
			return call, errors.New("it could be any of several zones; name one")
		}
		call = withZone(call, "$zone2", s.Zones[len(s.Zones)-1][0])
	}
	var parts [][]query.Condition
	for _, name := range zones {
		one := withZone(call, slot, name)
		if err := w.check(one); err != nil {
			if w.names.IsLine(name) && slices.Contains([]string{"Inside", "Enters", "Leaves"}, call.Name) {
				err = fmt.Errorf("%q is a line, which has no inside", name)
			}
			return call, err
		}
		parts = append(parts, []query.Condition{one})
	}
	if len(parts) > 1 && call.Op == query.Compare && call.Name[0] == '>' { // far from all of them
		for i, part := range parts {
			parts[i] = []query.Condition{negation(part...)}
		}
		return negation(anyOf(parts)...), nil
	}
	return anyOf(parts)[0], nil
}

func zoneSlot(call query.Condition) string {
	if call.Parts != nil {
		return zoneSlot(call.Parts[0][0])
	}
	if call.Values == nil || !strings.HasPrefix(call.Values[0].Text, "$") || call.Name == "Attribute" ||
		call.Name == "Relation" {
		return ""
	}
	return call.Values[0].Text
}

func withZone(call query.Condition, slot, name string) query.Condition {
	call.Parts = slices.Clone(call.Parts)
	for i, part := range call.Parts {
		call.Parts[i] = []query.Condition{withZone(part[0], slot, name)}
	}
	if call.Values != nil && call.Values[0].Text == slot {
		call.Values = []query.Value{{Text: name}}
	}
	return call
}

// check refuses a call that the dataset cannot answer.
func (w *writer) check(call query.Condition) error {
	if mentions([]query.Condition{call}, query.Ego) && !w.hasEgo() {
		return errNoEgo
	}
	bound, err := w.catalog.Resolve(call)
	if err != nil || bound.Op != query.Predicate {
		return err
	}
	test, err := predicate.NewTest(bound)
	if err != nil {
		return err
	}
	return w.checkSteady(test)
}

// casts lists the variables that stand for a statement's a, b and c, in each way that it must hold.
func (w *writer) casts(s *strict.Statement) (casts [][]string) {
	subjects := w.variables[s.Subject.Group]
	if len(s.Objects) == 1 && s.Objects[0].Group == s.Subject.Group && len(subjects) > 1 {
		for i, first := range subjects {
			for j, second := range subjects[i+1:] {
				if j == 0 || s.Pairwise {
					casts = append(casts, []string{first, second})
				}
			}
		}
		return casts
	}
	casts = [][]string{nil}
	for _, ref := range append([]strict.Ref{s.Subject}, s.Objects...) {
		var longer [][]string
		for _, cast := range casts {
			for _, name := range w.variables[ref.Group] {
				longer = append(longer, append(slices.Clip(cast), name))
			}
		}
		casts = longer
	}
	return casts
}
