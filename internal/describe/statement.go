package describe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// wordWhole gives the steps of the first of a statement's wordings that the dataset can answer, whatever its aspect.
func (w *writer) wordWhole(s *strict.Statement, cast []string) ([]query.Step, error) {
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
	inFile, err := w.inFile(s, cast, refs)
	if err != nil {
		return nil, err
	}
	failure, unsized, gapless := errNoMeasure, false, false
	for _, wording := range wordings {
		wording, applies := w.applies(wording, s, refs)
		if !applies {
			continue
		}
		if inFile {
			wording = alongTheLine.Replace(wording)
		}
		if gapless { // and this wording is between centres
			if w.isClearance(s, refs) {
				return nil, &obstacle{words: s.Words, why: reason(failure), misread: true}
			}
			w.tell(fmt.Sprintf("%q is measured between centres", s.Words))
		}
		gapless = strings.Contains(wording, "{Gap(") && s.Bounds[0].Amount.Dimension() == query.Metres
		if !s.Saved && w.is(refs[0], "cyclist", "bicycle") {
			wording = strings.ReplaceAll(wording, "$fast", "$brisk")
		}
		if s.Name == "fast" && (w.names.Game || hasWord(s, "run", "jog")) { // for whom a brisk walk is slow
			wording, w.beyondRanking = strings.ReplaceAll(wording, "$fast", "$dash"), true
		}
		if isJustInFile(s) {
			wording, w.beyondRanking = strings.ReplaceAll(wording, "$range", "$between"), true
		}
		if !s.Saved && strings.Contains(wording, "$at") {
			wording = strings.ReplaceAll(wording, "$at", w.reach(s, refs[0]))
		}
		for i, space := range w.spaces(refs[0]) {
			q, err := w.fill(wording, s, space, refs[0])
			if err == nil {
				q, err = w.cast(q, s, cast, refs)
			}
			if err == nil {
				steps, err := w.formOf(q, s)
				if err != nil {
					return nil, err
				}
				w.keepToLanes(s, cast[0], steps)
				// The ranking takes any that stands for parked, which a zone can tell from one that waits.
				w.beyondRanking = w.beyondRanking || s.Name == "park" && strings.Contains(wording, "$parking lot")
				// Nor does it see which of two has steered.
				w.beyondRanking = w.beyondRanking || s.Name == "cut in" && !w.hasEgo()
				return steps, w.checkRest(s, steps[len(steps)-1].Conditions, cast, refs)
			}
			if i == 0 && w.isUnscaled(refs[0]) && !w.bodyLength(refs[0]).Given &&
				strings.Contains(err.Error(), "boxes with a size") {
				unsized = true
			}
			if i == 0 && (errors.Is(failure, errNoMeasure) || !errors.Is(err, errNoEgo)) {
				failure = err
			}
		}
	}
	if unsized {
		return nil, w.needsLength(s)
	}
	return nil, cannot(s.Words, reason(failure))
}

// isClearance reports whether a distance is so short that objects with their centres that close would all but touch.
func (w *writer) isClearance(s *strict.Statement, refs []strict.Ref) bool {
	least := 2.0
	if s.Name == "ahead by" || s.Name == "behind by" {
		least = 3
	}
	if w.is(refs[0], "vehicle") && w.is(refs[1], "vehicle") {
		least = 2*least - 1
	}
	return s.Bounds[len(s.Bounds)-1].Amount.Base() < least
}

// needsLength is the obstacle for words that are measured in widths, where objects have none.
func (w *writer) needsLength(s *strict.Statement) *obstacle {
	ending := ", assuming a body length of 40 px"
	if w.catalog.Has()&predicate.Metres != 0 {
		ending = ", assuming a body length of 8 cm"
	}
	size := "of unknown size"
	if slices.Contains(w.catalog.Numbers, tracks.Length) {
		size = "whose classes do not have one and the same size"
	}
	why := fmt.Sprintf("the objects are points %s, so end with theirs, as in %q", size, ending)
	return &obstacle{words: s.Words, why: why, completed: strings.TrimRight(w.text, " .!?") + ending}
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
func (w *writer) applies(wording string, s *strict.Statement, refs []strict.Ref) (string, bool) {
	head, rest, _ := strings.Cut(wording, ": ")
	switch head {
	case "if a walks":
		return rest, w.walks(refs[0])
	case "if b walks":
		return rest, w.walks(refs[1])
	case "if b waits": // at the kerb, and so is not yet on the crosswalk
		return rest, w.walks(refs[1]) && resting(w.event, s, refs[1]) != nil
	case "if b passes": // from any side, and not only across a's way
		return rest, hasWord(s, "pass") && w.now.Lasts == nil
	case "if one is the ball": // of a game, whose tracks show no touch
		return rest, w.names.Game && (w.is(refs[0], "ball") && w.is(refs[1], "person") ||
			w.is(refs[1], "ball") && w.is(refs[0], "person")) && refs[0].Keypoint == "" && refs[1].Keypoint == ""
	case "if a rides":
		return rest, !w.walks(refs[0])
	case "if alike":
		return rest, refs[1].Group < 0 || w.walks(refs[0]) == w.walks(refs[1])
	case "if a is no person":
		return rest, !w.is(refs[0], "person")
	case "if a plays":
		return rest, w.is(refs[0], "player", "referee", "ball")
	case "if a does not play": // where a side of a line is that of a team's goal, and not of the way there
		return rest, !w.is(refs[0], "player", "referee", "ball")
	case "if a is no ball": // of which there is one, so "nearest" is said of the object
		return rest, !w.is(refs[0], "ball")
	case "if b is no ball": // which a player passes in another sense
		return rest, !w.is(refs[1], "ball")
	case "if bulky": // so that a distance between centres would be far from the one that is meant
		return rest, (w.is(refs[0], "vehicle") || w.is(refs[1], "vehicle")) && w.isRoadUser(refs[0]) &&
			w.isRoadUser(refs[1])
	case "if in metres":
		return rest, w.spaces(refs[0])[0] == inMetres
	case "if sized": // or else the language takes it to be as large as a road user, unless it knows the scale
		return rest, slices.Contains(w.spaces(refs[0]), inMetres) || slices.Contains(w.catalog.Numbers, tracks.Length) ||
			w.catalog.Has()&(predicate.OwnScale|predicate.Footprints) == predicate.OwnScale
	case "if small": // so that what is motion for its size may be more than the sentence allows
		return rest, !slices.Contains(w.spaces(refs[0]), inMetres)
	case "if unscaled":
		return rest, w.isUnscaled(refs[0])
	case "if a has a head": // seen from above, or else the line of its neck says little
		_, rear := w.headAxis()
		return rest, rear != "" && !slices.Contains(w.spaces(refs[0]), inMetres)
	case "if a stands", "if a stands and does not play":
		stands := s.Denial == strict.Affirmed && resting(w.event, s, refs[0]) != nil &&
			!w.meanwhile(s, func(verb *strict.Statement) bool { return verb.Subject == s.Subject && verb.Name == "start" }) &&
			(head == "if a stands" || !w.is(refs[0], "player", "referee", "ball"))
		if stands && w.counted[refs[0].Group] {
			w.tell(fmt.Sprintf("%q is on either side: objects that are counted cannot be followed there", s.Words))
		}
		return rest, stands && !w.counted[refs[0].Group]
	case "if b stands":
		return rest, resting(w.event, s, refs[1]) != nil
	case "if b stood": // and may still
		return rest, w.stoodBefore(s, refs[1])
	case "if one stands":
		return rest, resting(w.event, s, refs[0]) != nil || resting(w.event, s, refs[1]) != nil
	case "if they line up": // as vehicles that stand do, so that the rear one's heading serves for both
		return rest, refs[1].Group >= 0 && !w.walks(refs[0]) && !w.walks(refs[1]) &&
			(resting(w.event, s, refs[0]) != nil || resting(w.event, s, refs[1]) != nil)
	case "if there is no a":
		return rest, w.event.Groups[refs[0].Group].Most == 0
	case "if a is a part":
		return rest, refs[0].Keypoint != ""
	case "if parts":
		return rest, refs[0].Keypoint != "" && refs[1].Keypoint != ""
	case "if headed":
		return rest, slices.Contains(w.catalog.Numbers, tracks.Heading)
	case "if sooner", "if not sooner":
		return rest, (len(s.Bounds) == 1 && strings.HasPrefix(s.Bounds[0].Operator, "<")) == (head == "if sooner")
	case "if b is not oncoming": // whose right of way depends on where both are going
		return rest, !w.says(refs[1], func(other *strict.Statement) bool { return other.Name == "opposite direction" })
	case "if a is not in the parking":
		return rest, !w.says(refs[0], func(other *strict.Statement) bool {
			return other.Name == "in" && other.Denial == strict.Affirmed &&
				slices.Contains(w.names.ZonesFor("parking lot"), other.Zones[0][0])
		})
	case "if a is traffic":
		return rest, s.Denial == strict.Affirmed && w.event.Groups[refs[0].Group].Mass && w.isCounted(refs[0])
	case "if in one step": // which looks for what came before in a window, and so does not reach over a long time
		lasts := w.now.Lasts
		return rest, s.Denial == strict.Affirmed && (isAmongAlternatives(w.now, s) || w.isCounted(refs[0])) &&
			(lasts == nil || lasts[0].Amount.Dimension() == query.Seconds && lasts[0].Amount.Base() <= 30)
	case "if timed":
		return rest, w.now.Lasts != nil
	case "if long": // enough that whatever stands for all that time is parked
		least, _ := limits(w.now.Lasts, query.Amount{}, false)
		return rest, least.Dimension() == query.Seconds && least.Base() >= 30 && len(w.now.Statements) == 1
	case "if it lies across": // the way, so that one waits before it and not in it
		return rest, w.liesAcross(s)
	case "if a drives":
		return rest, w.is(refs[0], "vehicle")
	case "if in lanes":
		return rest, !w.walks(refs[0]) && slices.ContainsFunc(w.names.Zones, strict.Zone.IsLane)
	}
	return wording, true
}

// isCounted reports whether what is said of an object goes into a count of those that do it.
func (w *writer) isCounted(ref strict.Ref) bool {
	return w.counted[ref.Group] && !w.event.Groups[ref.Group].Every
}

// says reports whether any statement about an object is of some kind.
func (w *writer) says(ref strict.Ref, kind func(*strict.Statement) bool) bool {
	return slices.ContainsFunc(w.event.Stages, func(stage *strict.Stage) bool {
		return slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool { return s.Subject == ref && kind(s) })
	})
}

func (w *writer) isRoadUser(ref strict.Ref) bool {
	return ref.Keypoint == "" && w.is(ref, "vehicle", "bicycle", "person")
}

// withPeers fills in that q is of an object's broad kind, so that a ball or a parked car is no company for a person.
func (w *writer) withPeers(wording string, ref strict.Ref) string {
	var peers []query.Condition
	for _, kind := range []string{"person", "vehicle", "animal"} {
		for _, c := range w.classes {
			if c.isSpecies() && english.IsA(c.kind, kind) && w.is(ref, kind) {
				peers = append(peers, c.call("q"))
			}
		}
	}
	if peers == nil || len(peers) == len(w.classes) {
		return strings.Replace(wording, "$peer, ", "", 1)
	}
	return strings.Replace(wording, "$peer", either(peers), 1)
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
	return ref.Group >= 0 && (onFoot(english.Node{Nouns: w.event.Groups[ref.Group].Nouns}) ||
		w.is(ref, "ball", "pedestrian", "player") || w.hasNone("vehicle", "bicycle", "rider", "boat", "aircraft"))
}

// spaces lists where an object's words are measured. No length in metres suits both a mouse and a horse.
func (w *writer) spaces(ref strict.Ref) []int {
	switch {
	case w.is(ref, "animal") || w.hasOwnScale():
		return []int{inWidths}
	case w.hasNone(sizedKinds...):
		return []int{inWidths, inMetres}
	}
	return []int{inMetres, inWidths}
}

// isUnscaled reports whether an object's words would be measured in widths that it does not have.
func (w *writer) isUnscaled(ref strict.Ref) bool {
	return !slices.Contains(w.spaces(ref), inMetres) && w.catalog.Has()&predicate.BoxSize == 0
}

// formOf picks the form being written from a wording, and takes over what it says of the whole event.
func (w *writer) formOf(q *query.Query, s *strict.Statement) ([]query.Step, error) {
	if q.Union != nil {
		if w.union != nil && w.union != s || s.Denial != strict.Affirmed || s.Or || w.counted[s.Subject.Group] ||
			slices.ContainsFunc(w.event.Stages, func(stage *strict.Stage) bool { return stage.Times > 0 }) {
			return nil, cannot(s.Words, "it has several forms, so it can be said only once, and not denied or counted")
		}
		w.union, w.forms = s, len(q.Union)
	}
	form := q.Forms()[min(w.form, len(q.Forms())-1)]
	if len(form.Steps) == 1 { // learned rules may have a Within, which limits nothing here
		form.Within = query.Amount{}
	}
	if form.Within.Given && (len(w.event.Stages) > 1 || w.event.Stages[0].Times > 0 || w.event.Within.Given) {
		return nil, cannot(s.Words, "it limits the time of the whole event, so it cannot be part of a longer one")
	}
	w.query.Within, w.query.Merge = longer(w.query.Within, form.Within), longer(w.query.Merge, q.Merge)
	return form.Steps, nil
}
