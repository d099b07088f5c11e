package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// link says how soon a stage's steps come after those before.
func (w *writer) link(d *draft, stage *strict.Stage, steps []query.Step) ([]query.Step, error) {
	if w.query.Steps == nil {
		return steps, nil
	}
	previous := w.event.Stages[slices.Index(w.event.Stages, stage)-1]
	cannotDelay := func(why string) error { return &obstacle{words: cmp.Or(stage.Delay, w.text), why: why, whole: true} }
	last := &w.query.Steps[len(w.query.Steps)-1]
	stood := last.Least.Given && slices.ContainsFunc(previous.Statements, func(s *strict.Statement) bool { return s.State })
	if len(d.lead) == 1 && d.earlier == nil && covers(last.Conditions, steps[0].Conditions) && (stood || stage.Gap == nil) {
		// In "stops, then starts" the stage before is the lead, and any time between the two is its length.
		if stage.Gap != nil && previous.Lasts != nil && !strings.HasPrefix(stage.Gap[0].Operator, "<") {
			return nil, cannotDelay("it would be a second length for what comes before")
		}
		if stage.Gap != nil {
			last.Least, last.Most = limits(stage.Gap, last.Least, true)
		}
		return steps[1:], nil
	}
	before := w.query.Variables()
	stretches := len(steps) > 1 && d.always == nil && !isInstant(steps[0].Conditions)
	unrelated := !d.onward && (w.isResponse(previous, stage) ||
		!slices.ContainsFunc(before, func(name string) bool { return mentions(d.main.Conditions, name) }))
	// A whole visit starts and ends at any time outside, so no Gap limits it, and Within would take in all of it.
	visit, visited := w.visits[stage], w.visits[previous]
	if err := w.checkOrder(previous, stage); unrelated && err != nil {
		return nil, err
	}
	if stage.Gap != nil {
		if visited || visit && !stage.Stated {
			return nil, untimedVisit(previous, stage, visit)
		}
		steps[0].LeastGap, steps[0].MostGap = limits(stage.Gap, noTime, true)
		changed := stage.Stated && previous.Lasts == nil && !isInstant(last.Conditions) &&
			slices.ContainsFunc(previous.Statements, isChange)
		if most := steps[0].MostGap; (stretches || changed) && most.Given && !w.limitWhole(most, steps) {
			return nil, cannotDelay("a delay before or after what has several steps can be limited only in seconds, " +
				"and only between two things, of which the first is no way across or between zones")
		}
	} else if unrelated {
		// What is only denied is true at some time of nearly any video.
		denial := onlyDenies(stage) || onlyDenies(previous) || slices.ContainsFunc(w.event.Stages, w.lacks)
		switch {
		case w.event.Within.Given && !denial:
			return steps, nil
		case !denial && w.race(previous, stage) != nil:
			return steps, w.firstThere(previous, stage, &steps[0])
		case stage.Order != "" && !denial && (visit || visited || !w.isReaction(previous, stage)):
			w.tell(fmt.Sprintf(`%q pairs any two such times in a video, however far apart; `+
				`to limit that, give a time, as in "and then ... within 5 s"`, stage.Order))
			return steps, nil
		case visit || visited:
			return nil, untimedVisit(previous, stage, visit)
		}
		w.tell(fmt.Sprintf(`what different objects do in turn is taken to be at most %s apart; `+
			`to change that, give a time, as in "and then ... within 60 s"`, soonAfter))
		steps[0].LeastGap, steps[0].MostGap = noTime, soonAfter
		switch {
		case !stretches || w.event.Within.Given:
		case slices.ContainsFunc(stage.Statements, startsOrStops):
			if !w.limitWhole(soonAfter, steps) {
				return nil, cannot(stage.Statements[slices.IndexFunc(stage.Statements, startsOrStops)].Words,
					"it could be any time later, unless it is the second of two things")
			}
		case len(w.query.Steps) > 1 || !w.limitWhole(soonAfter, steps):
			limitChange(stage, steps)
		}
	} else if d.onward {
		steps[0].LeastGap, steps[0].MostGap = noTime, noTime
	} else if onlyDenies(stage) || onlyDenies(previous) {
		steps[0].LeastGap, steps[0].MostGap = noTime, atOnce
	}
	return steps, nil
}

// untimedVisit is the obstacle for a limit on the time between two stages, where one is a whole visit.
func untimedVisit(previous, stage *strict.Stage, second bool) *obstacle {
	if !second {
		stage = previous
	}
	return &obstacle{words: meanwhileWords(stage, stage.Statements[len(stage.Statements)-1]), whole: true, misread: true,
		why: `what is checked from edge to edge cannot also come soon before or after something; say "and later"`}
}

// meanwhileWords are those of a stage's "while", or else of one of its statements.
func meanwhileWords(stage *strict.Stage, s *strict.Statement) string {
	clause, _, _ := strings.Cut(stage.While, ",")
	return cmp.Or(clause, s.Words)
}

// lacks reports whether a stage asks for none of some objects, other than during a visit.
func (w *writer) lacks(stage *strict.Stage) bool {
	return !w.visits[stage] && slices.ContainsFunc(stage.Groups, func(g int) bool { return w.event.Groups[g].Most == 0 })
}

// isBefore reports whether the stage before one is said to come "before" it.
func isBefore(stage *strict.Stage) bool {
	return slices.Contains([]string{"before", "prior to"}, strings.ToLower(stage.Order))
}

// isResponse reports whether "then" turns to what another object does, as in "chases a mouse, which then flees".
func (w *writer) isResponse(previous, stage *strict.Stage) bool {
	responds := func(s *strict.Statement) bool {
		other := slices.Contains(stage.Groups, s.Subject.Group) && !w.visits[stage] && !w.visits[previous] // a newcomer
		for _, verb := range previous.Statements {
			if verb.Subject.Group == s.Subject.Group && !verb.Setting {
				return false
			}
			other = other || slices.Contains(verb.Objects, s.Subject) && !w.event.Excludes(verb)
		}
		return other
	}
	return (stage.Order == "" || w.isReaction(previous, stage)) && len(stage.Statements) > 0 &&
		responds(stage.Statements[0]) && !onlyDenies(stage) && !onlyDenies(previous)
}

// isReaction reports whether "before" or "after" orders what a vehicle does. Traffic passes all day, so with no limit
// nearly any two would be a pair.
func (w *writer) isReaction(previous, stage *strict.Stage) bool {
	return (isBefore(stage) || strings.EqualFold(stage.Order, "after")) &&
		slices.ContainsFunc(slices.Concat(previous.Statements, stage.Statements), func(s *strict.Statement) bool {
			return w.is(s.Subject, "vehicle", "rider", "bicycle")
		})
}

// checkOrder refuses "before the others" and "after all vans", since a step would take any one of them.
func (w *writer) checkOrder(previous, stage *strict.Stage) error {
	mark := stage
	if strings.EqualFold(stage.Order, "after") {
		mark = previous
	} else if !isBefore(stage) {
		return nil
	}
	for _, s := range mark.Statements {
		group := w.event.Groups[s.Subject.Group]
		if !w.counted[s.Subject.Group] && (group.IsWhole() || group.Plural && s == w.race(previous, stage)) {
			return &obstacle{words: group.Words, whole: true, misread: true,
				why: "an order in time can be checked against one object, and not against all of several"}
		}
	}
	return nil
}

func (w *writer) isEntry(s *strict.Statement) bool {
	return s.Name == "enter" && s.Denial == strict.Affirmed && !w.names.IsLine(s.Zones[0][0])
}

// race returns the later entry of "one enters a zone before another does", or nil.
func (w *writer) race(previous, stage *strict.Stage) *strict.Statement {
	first, second := slices.IndexFunc(previous.Statements, w.isEntry), slices.IndexFunc(stage.Statements, w.isEntry)
	if first < 0 || second < 0 || !isBefore(stage) ||
		!slices.Equal(previous.Statements[first].Zones[0], stage.Statements[second].Zones[0]) {
		return nil
	}
	return stage.Statements[second]
}

// firstThere keeps the loser of a race out of the zone until the steps so far have ended: either it comes into view
// only then, or it has been outside since it did. On a later occasion, it comes during the winner's stay or soon after.
func (w *writer) firstThere(previous, stage *strict.Stage, next *query.Step) error {
	entry, winner := w.race(previous, stage), previous.Statements[slices.IndexFunc(previous.Statements, w.isEntry)]
	if len(w.query.Steps) > 1 || w.union != nil || w.counted[entry.Subject.Group] || w.counted[winner.Subject.Group] {
		return &obstacle{words: stage.Order, why: `who is there first can be checked only for two entries by themselves; ` +
			`say "and then"`, instead: "and then", misread: true}
	}
	cast := w.casts(entry)[0]
	steps, err := w.statement(entry, cast)
	if err != nil {
		return err
	}
	w.tell(fmt.Sprintf(`%q is before the other's first time there, or a later one during the first's stay `+
		`or within %s of it; to change that, give a time, as in "and then ... within 5 s"`, stage.Order, soonAfter))
	w.beyondRanking = true
	appears := query.Step{Conditions: []query.Condition{query.Call("Appears", cast)}}
	switch w.union, w.forms = entry, 3; w.form {
	case 0:
		w.query.Steps = append(w.query.Steps, appears)
	case 1:
		var outside stretch
		away, _ := w.throughout(steps[0].Conditions, atOnce)
		outside.add(away, atOnce)
		w.query.Steps[0].LeastGap, w.query.Steps[0].MostGap = noTime, outside.step(true).MostGap
		w.query.Steps = slices.Insert(w.query.Steps, 0, appears, outside.step(false))
	default:
		inside := withName("Inside", steps[0].Conditions)
		there := query.Renamed(inside, func(string) string { return w.casts(winner)[0][0] })
		w.query.Steps[0].Conditions = joined(w.query.Steps[0].Conditions, []query.Condition{negation(inside...)})
		w.query.Steps = append(w.query.Steps,
			query.Step{Conditions: there, Tolerance: atOnce, LeastGap: noTime, MostGap: noTime})
		next.LeastGap, next.MostGap = noTime, soonAfter
	}
	w.starts[len(w.starts)-1] = len(w.query.Steps)
	return nil
}

// limitWhole makes a delay reach the last of a stage's steps. A Gap reaches only the first, which in "stops" is a
// motion that may go on for any time. It reports false if Within would limit more than the delay.
func (w *writer) limitWhole(delay query.Amount, steps []query.Step) bool {
	if len(w.event.Stages) > 2 || w.query.Within.Given ||
		len(w.query.Steps) > 2 || len(w.query.Steps) == 2 &&
		(w.event.Stages[0].Lasts != nil || w.event.Stages[0].Times > 0 || isInstant(w.query.Steps[0].Conditions)) {
		return false
	}
	return w.limitTo(delay, append(slices.Clip(w.query.Steps), steps[len(steps)-1]))
}

// limitTo has the event take no more than a delay and the least times of some steps, if those are in seconds.
func (w *writer) limitTo(delay query.Amount, steps []query.Step) bool {
	if delay.Dimension() != query.Seconds {
		return false
	}
	seconds := delay.Base()
	for _, step := range steps {
		if step.Least.Dimension() == query.Seconds {
			seconds += step.Least.Base()
		} else if step.Least.Number > 1 {
			return false
		}
	}
	w.query.Within = query.Of(rounded(seconds), query.Seconds)
	return true
}

// limitChange keeps the standstill of "stops", or the like, from coming long after the motion that leads to it.
func limitChange(stage *strict.Stage, steps []query.Step) {
	if slices.ContainsFunc(stage.Statements, isChange) && !steps[1].LeastGap.Given {
		steps[1].LeastGap, steps[1].MostGap = noTime, aChange
	}
}

// onlyDenies reports whether a stage is like "does not stop", which is true of nearly any object at some time.
func onlyDenies(stage *strict.Stage) bool {
	affirms := func(s *strict.Statement) bool {
		return s.Narrows == nil && s.Denial != strict.Without || s.Denied != nil
	}
	return stage.Statements != nil && stage.Lasts == nil && !slices.ContainsFunc(stage.Statements, affirms)
}

// isChange reports whether a statement ends in a state that may go on for any time, as "stops" does.
func isChange(s *strict.Statement) bool {
	return s.Denial == strict.Affirmed && (s.State && s.Event || startsOrStops(s))
}

func startsOrStops(s *strict.Statement) bool {
	return s.Aspect == strict.Starts || s.Aspect == strict.Stops
}
