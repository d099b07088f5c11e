package describe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"equivocal/internal/calibration"
	"equivocal/internal/describe/strict"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// carriageways groups the zones that are lanes by the way that they belong to.
func (w *writer) carriageways() (all [][]string) {
	lanes := map[string][]string{}
	for _, z := range w.names.Zones {
		if z.IsLane() {
			lanes[z.Carriageway()] = append(lanes[z.Carriageway()], z.Name)
		}
	}
	for _, way := range slices.Sorted(maps.Keys(lanes)) {
		all = append(all, lanes[way])
	}
	return all
}

func insideAny(variable string, zones []string) []query.Condition {
	var parts [][]query.Condition
	for _, zone := range zones {
		parts = append(parts, []query.Condition{query.Call("Inside", []string{variable}, query.Value{Text: zone})})
	}
	return anyOf(parts)
}

// keepToLanes has what is "at" or "before" a stop line be on the one carriageway that the line lies across, if any.
func (w *writer) keepToLanes(s *strict.Statement, variable string, steps []query.Step) {
	if !slices.Contains([]string{"at", "short of", "on the near side", "short by", "start from"}, s.Name) || s.Saved ||
		s.Narrows != nil || s.Denial != strict.Affirmed || w.walks(s.Subject) {
		return
	}
	step, lines := &steps[len(steps)-1], s.Zones[0]
	if s.Name == "start from" {
		step = &steps[0]
	}
	if len(lines) == 1 {
		step.Conditions = append(step.Conditions, w.inLanesOf(lines[0], variable)...)
	} else if at := slices.IndexFunc(step.Conditions, func(c query.Condition) bool { return c.Op == query.Or }); at >= 0 {
		for i, part := range step.Conditions[at].Parts { // one for each line
			step.Conditions[at].Parts[i] = append(part, w.inLanesOf(lines[i], variable)...)
		}
	}
}

func (w *writer) inLanesOf(name, variable string) []query.Condition {
	all := w.carriageways()
	crossed := slices.DeleteFunc(slices.Clone(all), func(lanes []string) bool {
		return slices.ContainsFunc(w.catalog.Sites.All, func(site predicate.Site) bool {
			line := site.Zone(name)
			return line != nil && !slices.ContainsFunc(lanes, func(lane string) bool { return spans(line, site.Zone(lane)) })
		})
	})
	if len(crossed) != 1 || len(all) == 1 {
		return nil
	}
	return insideAny(variable, crossed[0])
}

// spans reports whether a line runs through a zone, short of its ends, which are often drawn a little too far.
func spans(line, zone *predicate.Zone) bool {
	if zone == nil || !line.Line {
		return false
	}
	return slices.ContainsFunc(line.Paths, func(path []calibration.Point) bool {
		from, to := path[0], path[len(path)-1]
		return slices.ContainsFunc([]float64{0.2, 0.4, 0.6, 0.8}, func(share float64) bool {
			return zone.Contains(calibration.Point{X: from.X + share*(to.X-from.X), Y: from.Y + share*(to.Y-from.Y)})
		})
	})
}

// alongTheLine narrows the 45 degrees of "behind" and "ahead" to a lane.
var alongTheLine = strings.NewReplacer(
	"Or(BackOf(a, b, $range)", "Or((BackOf(a, b, $range), "+onTheLine+")",
	"Not(AheadOf(a, b, $range))", "Not(AheadOf(a, b, $range))",
	"Of(a, b, $range)", "Of(a, b, $range), "+onTheLine,
	"Of(a, b, $sight)", "Of(a, b, $sight), "+onTheLine)

const onTheLine = "Abs(DistanceLeft(a, b)) < $aside"

// inFile reports whether "behind" or "ahead" is of two vehicles in one lane. It is unless the sentence has them in
// different places or directions, or one of them manoeuvre there, as in "pulls out in front of a bus".
func (w *writer) inFile(s *strict.Statement, cast []string, refs []strict.Ref) (bool, error) {
	if !slices.Contains([]string{"behind", "ahead", "behind by", "ahead by"}, s.Name) || s.Saved || len(refs) < 2 ||
		slices.Contains(cast, query.Ego) || !w.is(refs[0], "vehicle") || !w.is(refs[1], "vehicle") {
		return false, nil
	}
	placed := map[strict.Ref]bool{}
	for _, other := range w.now.Statements {
		if other.Denial != strict.Affirmed || !slices.Contains(refs, other.Subject) {
			continue
		}
		placed[other.Subject] = placed[other.Subject] || other.Zones != nil
		if slices.Contains([]string{"opposite direction", "crosswise", "left", "right"}, other.Name) {
			return false, nil
		}
		if !other.Event || other.State || other.IsPace() {
			continue
		}
		if s.Setting || other.Subject != s.Subject && !w.event.Excludes(s) {
			return false, &obstacle{words: other.Words, whole: true, misread: true,
				why: fmt.Sprintf(`%q could hold before it or after; say which, with "and then"`, s.Words)}
		}
		return false, nil
	}
	inFile := !placed[refs[0]] || !placed[refs[1]]
	w.beyondRanking = w.beyondRanking || inFile
	return inFile, nil
}

// isJustInFile reports whether a statement is as in "right behind a bus", which is closer than "behind".
func isJustInFile(s *strict.Statement) bool {
	return slices.Contains([]string{"behind", "ahead", "queue behind", "stand behind"}, s.Name) && !s.Saved &&
		s.Objects != nil && hasWord(s, "just", "right", "directly", "immediately")
}

func (w *writer) queues(ref strict.Ref) bool {
	return w.says(ref, func(s *strict.Statement) bool { return strings.HasPrefix(s.Name, "queue") })
}

// reach is the threshold for how far from a place objects "at" it may be. Those that stand there line up.
func (w *writer) reach(s *strict.Statement, ref strict.Ref) string {
	if ref.Group < 0 {
		return "$at"
	}
	length, queues := w.event.Groups[ref.Group].Least, w.queues(ref)
	if !queues && (length < 2 || s.Denial != strict.Affirmed || resting(w.event, s, ref) == nil) {
		return "$at"
	}
	if !queues {
		w.tell(fmt.Sprintf(`%q reaches as far back as a queue would; to change that, say "within 5 m of"`, s.Words))
	}
	switch {
	case w.walks(ref) && length <= 4:
		return "$near"
	case w.walks(ref) && length <= 7, length == 2 && !queues:
		return "$between"
	}
	return "$range"
}

// countQueue is count for vehicles that must all be on one carriageway, or all on none.
func (w *writer) countQueue(g int, conditions []query.Condition) ([]query.Condition, error) {
	ref, name, ways := strict.Ref{Group: g}, w.variables[g][0], w.carriageways()
	placed := slices.ContainsFunc(conditions, func(c query.Condition) bool {
		return isInside(c) && (c.Op == query.Or || !slices.Contains(w.names.ZonesFor("road"), c.Values[0].Text))
	})
	placed = placed || w.says(ref, func(s *strict.Statement) bool { return s.Objects != nil })
	if placed || len(ways) < 2 || w.walks(ref) || w.event.Groups[g].Least < 2 || !w.queues(ref) {
		return w.count(g, conditions)
	}
	var places, parts [][]query.Condition
	for _, lanes := range ways {
		places = append(places, insideAny(name, lanes))
	}
	for _, place := range append(places, []query.Condition{negation(insideAny(name, slices.Concat(ways...))...)}) {
		part, err := w.count(g, joined(conditions, place))
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return anyOf(parts), nil
}

// laneChanges is each way to move so many times from a lane to another of its carriageway.
func (w *writer) laneChanges(times int) (*query.Query, error) {
	var forms []string
	var extend func(steps []string, from strict.Zone)
	extend = func(steps []string, from strict.Zone) {
		if len(steps) == times {
			forms = append(forms, "("+strings.Join(steps, "; ")+")")
			return
		}
		for _, to := range w.names.Zones {
			if from != to && from.IsLane() && to.IsLane() && from.Carriageway() == to.Carriageway() &&
				len(forms) <= query.MaxForms {
				const form = "Duration(Inside(a, %s), 0.3s); Gap(0, 2s); Duration(Inside(a, %s), 0.3s)"
				change := fmt.Sprintf(form, query.Value{Text: from.Name}, query.Value{Text: to.Name})
				extend(append(slices.Clip(steps), change), to)
			}
		}
	}
	for _, from := range w.names.Zones {
		extend(nil, from)
	}
	if forms == nil {
		return nil, errors.New("the dataset has no zones named as lanes, such as lane_1 and lane_2")
	}
	return query.Parse("Union(" + strings.Join(forms, ", ") + ")")
}
