package describe

import (
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// An object at rest has no course, and soon no heading, so a wording that needs either would silently find nothing.

// atRest are the phrases that end with their subject standing.
var atRest = []string{
	"stand", "stop", "stop hard", "brake to a stop", "sit", "wait", "wait to cross", "come to park", "park", "loiter",
	"block", "queue", "queue of", "queue behind", "stand behind", "yield",
}

// resting returns the statement that has an object stand while another holds, or nil.
func resting(event *strict.Event, during *strict.Statement, ref strict.Ref) *strict.Statement {
	for _, stage := range event.Stages {
		if !slices.Contains(stage.Statements, during) || slices.ContainsFunc(stage.Statements, isAlternative) {
			continue
		}
		for _, s := range stage.Statements {
			if s != during && s.Subject == ref && s.Denial == strict.Affirmed && !s.Passive && !s.Saved &&
				slices.Contains(atRest, s.Name) {
				return s
			}
		}
	}
	return nil
}

// restsDuring is resting for each of a statement's objects that stands.
func restsDuring(event *strict.Event, s *strict.Statement) (all []*strict.Statement) {
	for _, ref := range append([]strict.Ref{s.Subject}, s.Objects...) {
		if rest := resting(event, s, ref); rest != nil {
			all = append(all, rest)
		}
	}
	return all
}

// byHeading are the relations that the ranking grades by the way that their objects face or move.
var byHeading = []string{
	"ahead", "behind", "follow", "overtake", "cut in", "same direction", "opposite direction", "faster", "slower",
}

// losesHeading reports whether a statement is such a relation, of an object that stands.
func losesHeading(event *strict.Event, s *strict.Statement) bool {
	return s.Objects != nil && slices.Contains(byHeading, s.Name) && restsDuring(event, s) != nil
}

// followsToRest reports whether a statement is as in "a car follows a bus that stops", and so comes before the stop.
func (w *writer) followsToRest(s *strict.Statement) bool {
	return slices.Contains([]string{"follow", "lead", "tailgate"}, s.Name) &&
		slices.ContainsFunc(restsDuring(w.event, s), func(rest *strict.Statement) bool { return rest.Event })
}

func isAlternative(s *strict.Statement) bool { return s.Or }

// stoodBefore reports whether an object came to rest in the stage before a statement's.
func (w *writer) stoodBefore(s *strict.Statement, ref strict.Ref) bool {
	at := slices.IndexFunc(w.event.Stages, func(stage *strict.Stage) bool { return slices.Contains(stage.Statements, s) })
	return at > 0 && slices.ContainsFunc(w.event.Stages[at-1].Statements, func(before *strict.Statement) bool {
		return before.Subject == ref && before.Denial == strict.Affirmed && slices.Contains(atRest, before.Name)
	})
}

const headingLapses = "%q is known only for 2 s after an object stops: the tracks give no headings"

// checkRest refuses what cannot hold of a statement's objects that stand, and tells of what soon ceases to.
func (w *writer) checkRest(s *strict.Statement, conditions []query.Condition, cast []string, refs []strict.Ref) error {
	for i, name := range cast {
		rest := resting(w.event, s, refs[i])
		lapses := !slices.Contains(w.catalog.Numbers, tracks.Heading) && needsHeading(conditions, name)
		if rest == nil && lapses && i > 0 && w.stoodBefore(s, refs[i]) {
			w.tell(fmt.Sprintf(headingLapses, s.Words))
		}
		if rest == nil || s.Saved || s.Denial != strict.Affirmed || w.followsToRest(s) {
			continue
		}
		if slices.ContainsFunc(conditions, func(c query.Condition) bool {
			return slices.Contains(c.Objects, name) &&
				slices.Contains([]string{"Follows", "Overtakes", "SameDirection", "OppositeDirection"}, c.Name)
		}) {
			return cannot(s.Words, fmt.Sprintf("it needs both objects to move, but the sentence says %q", rest.Words))
		}
		if rest.Event || !lapses {
			continue
		}
		if rest.Name == "park" {
			return cannot(s.Words, "the tracks do not say which way a parked object faces")
		}
		w.tell(fmt.Sprintf(headingLapses, s.Words))
	}
	return nil
}

// whileHeaded keeps "with no car ahead" to when an object that stands still has a heading: later, nothing is ahead of it.
func (w *writer) whileHeaded(d *draft, s *strict.Statement, conditions []query.Condition, cast []string) error {
	if s.Saved || len(s.Objects) != 1 || slices.Contains(w.catalog.Numbers, tracks.Heading) {
		return nil
	}
	for i, ref := range []strict.Ref{s.Subject, s.Objects[0]} {
		if resting(w.event, s, ref) == nil || w.counted[ref.Group] || !needsHeading(conditions, cast[i]) {
			continue
		}
		if w.now.Lasts != nil {
			return &obstacle{words: s.Words, whole: true, misread: true,
				why: "it is known only for 2 s after an object stops, as the tracks give no headings"}
		}
		known, err := query.Parse(fmt.Sprintf("Abs(Heading(%s)) <= 180deg", cast[i]))
		if err != nil {
			return err
		}
		d.main.Conditions, w.beyondRanking = joined(d.main.Conditions, known.Steps[0].Conditions), true
	}
	return nil
}

func needsHeading(conditions []query.Condition, name string) bool {
	alongSecond := strings.Fields("AheadOf BackOf Beside InLine ToLeftOf ToRightOf Facing")
	return slices.ContainsFunc(conditions, func(c query.Condition) bool {
		switch {
		case c.Op == query.Or || c.Op == query.Not || c.Op == query.Count:
			return false
		case len(c.Objects) != 2:
			return needsHeading(slices.Concat(c.Parts...), name)
		}
		return c.Objects[1] == name && slices.Contains(alongSecond, c.Name) ||
			c.Objects[0] == name && (c.Name == "Facing" || c.Name == "Bearing")
	})
}

func (w *writer) turnsAndHalts(s *strict.Statement) bool {
	rest := resting(w.event, s, s.Subject)
	return strings.HasPrefix(s.Name, "turn") && s.Aspect == strict.Whole && rest != nil && !rest.Setting
}

// turnNearHalt writes the turn of "a turning car waits", which may come before the halt or after it. A window cannot
// reach over a long wait from its start, where a time or a yield to a vehicle would need it.
func (w *writer) turnNearHalt(d *draft, s *strict.Statement, turn query.Step) error {
	straight, ok := w.throughout(turn.Conditions, aroundNow)
	if !ok || w.now.Lasts != nil || w.meanwhile(s, func(verb *strict.Statement) bool {
		return verb.Name == "yield" && !w.walks(verb.Objects[0])
	}) {
		return &obstacle{words: s.Words, why: `it could turn before or after it stands; say which, with "then"`, whole: true}
	}
	d.merge([]query.Step{{Conditions: []query.Condition{negation(straight...)}}})
	return nil
}
