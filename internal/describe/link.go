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
	unrelated := !d.onward &&
		!slices.ContainsFunc(before, func(name string) bool { return mentions(d.main.Conditions, name) })
	if stage.Gap != nil {
		steps[0].LeastGap, steps[0].MostGap = limits(stage.Gap, noTime, true)
		changed := stage.Stated && previous.Lasts == nil && !isInstant(last.Conditions) &&
			slices.ContainsFunc(previous.Statements, isChange)
		if most := steps[0].MostGap; (stretches || changed) && most.Given && !w.limitWhole(most, steps) {
			return nil, cannotDelay("a delay before or after what has several steps can be limited only in seconds, " +
				"and only between two things")
		}
	} else if unrelated {
		// What is only denied is true at some time of nearly any video.
		denial := onlyDenies(stage) || onlyDenies(previous) || asksForNone(w.event)
		switch {
		case w.event.Within.Given && !denial:
			return steps, nil
		case !denial && w.race(previous, stage) != nil:
			return steps, w.firstThere(w.race(previous, stage), stage.Order)
		case stage.Order != "" && !denial:
			w.tell(fmt.Sprintf(`%q pairs any two such times in a video, however far apart; `+
				`to limit that, give a time, as in "and then ... within 5 s"`, stage.Order))
			return steps, nil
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

// isBefore reports whether the stage before one is said to come "before" it.
func isBefore(stage *strict.Stage) bool {
	return slices.Contains([]string{"before", "prior to"}, strings.ToLower(stage.Order))
}

// race returns the later entry of "one enters a zone before another does", or nil.
func (w *writer) race(previous, stage *strict.Stage) *strict.Statement {
	enters := func(s *strict.Statement) bool {
		return s.Name == "enter" && s.Denial == strict.Affirmed && !w.names.IsLine(s.Zones[0][0])
	}
	first, second := slices.IndexFunc(previous.Statements, enters), slices.IndexFunc(stage.Statements, enters)
	if first < 0 || second < 0 || !isBefore(stage) ||
		!slices.Equal(previous.Statements[first].Zones[0], stage.Statements[second].Zones[0]) {
		return nil
	}
	return stage.Statements[second]
}

// firstThere keeps the loser of a race out of the zone until the steps so far have ended: either it comes into view
// only then, or it has been outside since it did.
func (w *writer) firstThere(entry *strict.Statement, order string) error {
	if len(w.query.Steps) > 1 || w.union != nil || w.counted[entry.Subject.Group] {
		return &obstacle{words: order, why: `who is there first can be checked only for two entries by themselves; ` +
			`say "and then"`, instead: "and then", misread: true}
	}
	cast := w.casts(entry)[0]
	steps, err := w.statement(entry, cast)
	if err != nil {
		return err
	}
	w.tell(fmt.Sprintf(`%q is before the other's first time there; `+
		`for each occasion, give a time, as in "and then ... within 5 s"`, order))
	w.beyondRanking = true
	appears := query.Step{Conditions: []query.Condition{query.Call("Appears", cast)}}
	if w.union, w.forms = entry, 2; w.form == 0 {
		w.query.Steps = append(w.query.Steps, appears)
	} else {
		var outside stretch
		away, _ := w.throughout(steps[0].Conditions, atOnce)
		outside.add(away, atOnce)
		w.query.Steps[0].LeastGap, w.query.Steps[0].MostGap = noTime, outside.step(true).MostGap
		w.query.Steps = slices.Insert(w.query.Steps, 0, appears, outside.step(false))
	}
	w.starts[len(w.starts)-1] = len(w.query.Steps)
	return nil
}

// limitWhole makes a delay reach the last of a stage's steps. A Gap reaches only the first, which in "stops" is a
// motion that may go on for any time. It reports false if Within would limit more than the delay.
func (w *writer) limitWhole(delay query.Amount, steps []query.Step) bool {
	if len(w.event.Stages) > 2 || w.query.Within.Given ||
		len(w.query.Steps) > 2 || len(w.query.Steps) == 2 && (w.event.Stages[0].Lasts != nil || w.event.Stages[0].Times > 0) {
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
