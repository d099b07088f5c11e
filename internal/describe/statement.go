package describe

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// statement gives the steps of the first of a statement's wordings that the dataset can answer, about some variables.
// A denial is left to the caller, unless the phrase has its own wording for it.
func (w *writer) statement(s *strict.Statement, cast []string) ([]query.Step, error) {
	refs := append([]strict.Ref{s.Subject}, s.Objects...)
	if len(cast) == 1 && s.View {
		cast, refs = []string{cast[0], query.Ego}, append(refs, strict.Ref{Group: -1})
	}
	if cast = slices.Clone(cast); s.Passive {
		slices.Reverse(cast)
		slices.Reverse(refs)
	}
	wordings, swapped := w.wordings(s, cast)
	if swapped {
		slices.Reverse(cast)
		slices.Reverse(refs)
	}
	failure := errNoMeasure
	for _, wording := range wordings {
		wording, applies := w.applies(wording, refs)
		if !applies {
			continue
		}
		if !s.Saved && w.is(refs[0], "cyclist", "bicycle") {
			wording = strings.ReplaceAll(wording, "$fast", "$brisk")
		}
		for i, space := range w.spaces(refs[0]) {
			q, err := w.fill(wording, s, space, w.walks(refs[0]))
			if err == nil {
				q, err = w.cast(q, s, cast, refs)
			}
			if err == nil {
				return w.formOf(q, s)
			}
			if i == 0 && (errors.Is(failure, errNoMeasure) || !errors.Is(err, errNoEgo)) {
				failure = err
			}
		}
	}
	return nil, cannot(s.Words, reason(failure))
}

// wordings lists a statement's own, or those of what the dataset stores or of what a camera sees.
// It reports whether they take the objects the other way round.
func (w *writer) wordings(s *strict.Statement, cast []string) (wordings []string, swapped bool) {
	kind := english.Action
	if len(cast) > 1 {
		kind = english.Relation
	}
	switch stored := w.stored[statement{kind: kind, name: s.Name}]; {
	case s.Denial != strict.Affirmed && s.Denied != nil:
		return s.Denied, false
	case stored != nil && !s.Saved && s.Zones == nil && !slices.Contains(cast, query.Ego):
		return []string{either(stored)}, false
	case len(cast) != 2 || !slices.Contains(cast, query.Ego):
		return s.Wordings, false
	}
	name := s.Name
	if swapped = cast[0] == query.Ego; swapped && !symmetric(name) {
		name = "~" + name
	}
	view, ok := views[name]
	if !ok {
		return s.Wordings, false
	}
	for _, wording := range view.wordings {
		// The picture stands for a camera that was not named, except that nothing comes toward a mast.
		pictured := !strings.Contains(wording, query.Ego)
		if strings.HasPrefix(wording, "~") || pictured && (s.Objects != nil || view.channel == Motion) {
			continue
		}
		if !strings.Contains(wording, ";") {
			wording = fmt.Sprintf("Duration((%s), %gs)", wording, min(view.aspect.seconds(), 0.5))
		}
		wordings = append(wordings, wording)
	}
	return wordings, swapped
}

// applies takes off a wording's "if", and reports whether that holds.
func (w *writer) applies(wording string, refs []strict.Ref) (string, bool) {
	if rest, ok := strings.CutPrefix(wording, "if a walks: "); ok {
		return rest, w.walks(refs[0])
	}
	if rest, ok := strings.CutPrefix(wording, "if b walks: "); ok {
		return rest, w.walks(refs[1])
	}
	if rest, ok := strings.CutPrefix(wording, "if timed: "); ok {
		return rest, len(w.event.Stages) == 1 && w.event.Stages[0].Lasts != nil && len(w.event.Stages[0].Statements) == 1
	}
	return wording, true
}

func (w *writer) is(ref strict.Ref, kinds ...string) bool {
	return ref.Group >= 0 && slices.ContainsFunc(w.event.Groups[ref.Group].Nouns, func(noun string) bool {
		classes, _ := w.classesOf(noun)
		if len(classes) == 1 {
			noun = classes[0].kind
		}
		return slices.ContainsFunc(kinds, func(kind string) bool { return english.IsA(noun, kind) })
	})
}

// walks reports whether an object is judged at a walker's pace.
func (w *writer) walks(ref strict.Ref) bool {
	return ref.Group >= 0 && (onFoot(english.Node{Nouns: w.event.Groups[ref.Group].Nouns}) || w.is(ref, "ball", "pedestrian", "player"))
}

// spaces lists where an object's words are measured. No length in metres suits both a mouse and a horse.
func (w *writer) spaces(ref strict.Ref) []int {
	if w.is(ref, "animal") {
		return []int{inWidths}
	}
	return []int{inMetres, inWidths}
}

// fill puts a statement's amounts, and the thresholds, into a wording.
func (w *writer) fill(wording string, s *strict.Statement, space int, onFoot bool) (*query.Query, error) {
	if s.Saved || strings.Contains(wording, "Attribute(") || strings.Contains(wording, "Relation(") { // the user's own text
		return query.Parse(wording)
	}
	if wording == "$changes" {
		return w.laneChanges()
	}
	before, rest, compares := strings.Cut(wording, "{")
	before = withThresholds(before, onFoot, space)
	if !compares {
		return query.Parse(before)
	}
	end := strings.LastIndex(rest, "}")
	return query.Parse(before + comparisons(rest[:end], s.Bounds) + withThresholds(rest[end+1:], onFoot, space))
}

// comparisons words the "M <" of a wording's braces.
func comparisons(braced string, bounds []strict.Bound) string {
	at := strings.LastIndex(braced, " ")
	measure, usual := braced[:at], braced[at+1:]
	if bare := bounds[0]; bare.Operator == "" && usual == "=" {
		least, most := around(bare.Amount)
		bounds = []strict.Bound{{Operator: ">=", Amount: least}, {Operator: "<=", Amount: most}}
	}
	measure, opposite := strings.CutPrefix(measure, "-")
	measure, positive := strings.CutPrefix(measure, "+")
	if (opposite || positive) && len(bounds) == 1 && strings.HasPrefix(bounds[0].Operator, "<") {
		bounds = []strict.Bound{{Operator: ">", Amount: query.Amount{Unit: bounds[0].Amount.Unit}}, bounds[0]}
	}
	var all []string
	for _, bound := range bounds {
		operator := cmp.Or(bound.Operator, usual)
		if opposite {
			operator, bound.Amount.Number = strings.NewReplacer("<", ">", ">", "<").Replace(operator), 0-bound.Amount.Number
		}
		all = append(all, fmt.Sprintf("%s %s %s", measure, operator, bound.Amount))
	}
	return strings.Join(all, ", ")
}

// around is what an amount with no comparison covers: a tenth to either side.
func around(amount query.Amount) (least, most query.Amount) {
	least, most = amount, amount
	margin := math.Abs(amount.Number) / 10
	least.Number, most.Number = math.Round((amount.Number-margin)*1e6)/1e6, math.Round((amount.Number+margin)*1e6)/1e6
	return least, most
}

// laneChanges is a move from each lane to each other of its carriageway.
func (w *writer) laneChanges() (*query.Query, error) {
	var forms []string
	for _, from := range w.names.Zones {
		for _, to := range w.names.Zones {
			if from != to && from.IsLane() && to.IsLane() && from.Carriageway() == to.Carriageway() {
				forms = append(forms, fmt.Sprintf("(Duration(Inside(a, %s), 0.3s); Gap(0, 2s); Duration(Inside(a, %s), 0.3s))",
					query.Value{Text: from.Name}, query.Value{Text: to.Name}))
			}
		}
	}
	if forms == nil {
		return nil, errors.New("the dataset has no zones named as lanes, such as lane_1 and lane_2, or east_inner and east_outer")
	}
	return query.Parse("Union(" + strings.Join(forms, ", ") + ")")
}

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
	} else if call.Keypoints == nil && slices.ContainsFunc(call.Objects, func(name string) bool { return parts[name] != "" }) {
		for _, name := range call.Objects {
			call.Keypoints = append(call.Keypoints, parts[name])
		}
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
	var parts [][]query.Condition
	for _, name := range zones {
		one := withZone(call, slot, name)
		if err := w.check(one); err != nil {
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
	if call.Values == nil || !strings.HasPrefix(call.Values[0].Text, "$") || call.Name == "Attribute" || call.Name == "Relation" {
		return ""
	}
	return call.Values[0].Text
}

func withZone(call query.Condition, slot, name string) query.Condition {
	if call.Parts != nil {
		call.Parts = [][]query.Condition{{withZone(call.Parts[0][0], slot, name)}}
	} else {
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

// formOf picks the form being written from a wording, and takes over what it says of the whole event.
func (w *writer) formOf(q *query.Query, s *strict.Statement) ([]query.Step, error) {
	if q.Union != nil {
		if w.union != nil && w.union != s || s.Denial != strict.Affirmed || s.Or || w.counted[s.Subject.Group] {
			return nil, cannot(s.Words, "it has several forms, so it can be said only once, and not denied or counted")
		}
		w.union, w.forms = s, len(q.Union)
	}
	form := q.Forms()[min(w.form, len(q.Forms())-1)]
	if form.Within.Given && (len(w.event.Stages) > 1 || w.event.Stages[0].Times > 0 || w.event.Within.Given) {
		return nil, cannot(s.Words, "it limits the time of the whole event, so it cannot be part of a longer one")
	}
	w.query.Within, w.query.Merge = longer(w.query.Within, form.Within), longer(w.query.Merge, q.Merge)
	return form.Steps, nil
}
