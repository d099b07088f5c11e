package describe

import (
	"cmp"
	"fmt"
	"slices"

	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// routeBeside returns the route, such as "from A to B", that a statement says how its subject takes, or nil.
func (w *writer) routeBeside(s *strict.Statement) *strict.Statement {
	goesOn := !s.Event || s.Name == "sprint" || s.Name == "chase"
	if !goesOn || s.Place || s.Setting || s.Name == "move" || s.Aspect != strict.Whole || isAmongAlternatives(w.now, s) {
		return nil
	}
	for _, route := range w.now.Statements {
		if route.Subject == s.Subject && route.Denial == strict.Affirmed && isRoute(route) {
			return route
		}
	}
	return nil
}

// duringLaneChange keeps what else is said of a move between lanes from holding long after it.
func (w *writer) duringLaneChange(d *draft) {
	if len(w.now.Statements) > 1 && len(d.lead) == 1 && d.without == nil && !d.main.MostGap.Given &&
		slices.ContainsFunc(w.now.Statements, func(s *strict.Statement) bool { return isRoute(s) && betweenLanes(s) }) {
		d.main.LeastGap, d.main.MostGap = noTime, aChange
	}
}

func betweenLanes(route *strict.Statement) bool {
	return strict.Zone{Name: route.Zones[0][0]}.IsLane() && strict.Zone{Name: route.Zones[1][0]}.IsLane()
}

// afterExit has "leaves A and enters B" ask only to be in B, if nothing counts from the entry. Where the two touch
// or overlap, that may come before the object is clear of A.
func (w *writer) afterExit(d *draft) {
	now, stages := slices.Index(w.event.Stages, w.now), w.event.Stages
	if now == 0 || len(w.now.Statements) != 1 || w.now.Times > 0 || len(d.lead) > 0 || !isInstant(d.main.Conditions) ||
		w.now.Gap != nil && !isMost(w.now.Gap[0]) {
		return
	}
	entry := w.now.Statements[0]
	leaves := func(s *strict.Statement) bool {
		return s.Name == "leave" && s.Subject == entry.Subject && s.Denial == strict.Affirmed &&
			!slices.ContainsFunc(s.Zones[0], func(zone string) bool { return slices.Contains(entry.Zones[0], zone) })
	}
	untied := func(next *strict.Stage) bool {
		return next.Gap == nil && !slices.ContainsFunc(next.Statements, func(s *strict.Statement) bool {
			return s.Subject != entry.Subject || s.Denial != strict.Affirmed
		})
	}
	if entry.Name == "enter" && entry.Denial == strict.Affirmed && !w.names.IsLine(entry.Zones[0][0]) &&
		slices.ContainsFunc(stages[now-1].Statements, leaves) && (now+1 == len(stages) || untied(stages[now+1])) {
		d.main.Conditions = withName("Inside", d.main.Conditions)
	}
}

var halted = &strict.Phrase{Name: "halted", Wordings: []string{"Stopped(a, $rest)"}}

// accompany writes a manner, such as "runs" or "follows a bus", for all the way from one zone to the next. One that
// sets no least pace allows for halts, so it must also hold at the end.
func (w *writer) accompany(d *draft, s, route *strict.Statement, cast []string, step query.Step) error {
	switch {
	case s.Name == "measure" && betweenLanes(route), s.Name == "straight" && !w.walks(s.Subject): // as the zones show
		d.merge([]query.Step{step})
		return nil
	case s.Name == "measure":
		return cannot(s.Words, "it could be so all the way or only at some time")
	case s.Name == "straight":
		return cannot(s.Words, `no measure is of a whole path; say what it avoids, as in "without entering"`)
	}
	allTheWay := step.Conditions
	if s.Objects != nil || s.Zones != nil || s.Name == "walk" || s.Name == "slow" {
		halt, err := w.wordWhole(&strict.Statement{Phrase: halted, Words: s.Words, Subject: s.Subject}, cast[:1])
		if err != nil {
			return err
		}
		allTheWay = anyOf([][]query.Condition{step.Conditions, halt[0].Conditions})
		if d.merge([]query.Step{step}); s.Objects != nil {
			d.atOutset = joined(d.atOutset, step.Conditions)
		}
	}
	d.without = cmp.Or(d.without, &stretch{denial: s})
	d.without.add(allTheWay, atOnce)
	return nil
}

// sinceOutset has "reaches B without visiting A" deny the visit from the start of the track. After any other verb
// the time that is meant could as well lie ahead, unless "first" is said.
func (w *writer) sinceOutset(d *draft, s *strict.Statement, subject string) (*stretch, error) {
	arrives := w.meanwhile(s, func(other *strict.Statement) bool {
		return other.Subject == s.Subject && (other.Name == "enter" || other.Name == "disappear" ||
			other.Name == "cross" && s.Name == "enter" && hasWord(s, "visit"))
	})
	if !s.Prior || !arrives && !s.First || len(w.event.Stages) > 1 || w.now.Times > 0 {
		return nil, &obstacle{words: s.Words, whole: true, why: `the time for it has no clear start and end; ` +
			`say "never", or "from A to B without"`}
	}
	w.tell(fmt.Sprintf("%q is denied from the start of the track", s.Words))
	d.lead = []query.Step{{Conditions: []query.Condition{query.Call("Appears", []string{subject})}}}
	return &stretch{denial: s}, nil
}
