package describe

import (
	"slices"

	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// stretch is the time for which "without" denies something, where that is more than the moment of the main step.
type stretch struct {
	denied []query.Condition
	// dropOut is the longest that is bridged. A window draws any breach out for longer, and with none it is not given.
	dropOut query.Amount
	edges   *[2]query.Condition // just before and after the visit or the action that the main step is part of
	stages  int                 // before its own that it reaches back over
	denial  *strict.Statement
}

// stretchOf finds what a denial is for: a route, the visit to a zone, an action that goes on, or else all that its
// subject has been said to do. It returns nil if there is only a moment, as for "brakes without stopping".
func (w *writer) stretchOf(d *draft, s *strict.Statement, cast []string) *stretch {
	found := &stretch{denial: s}
	if len(d.lead) > 0 {
		return found
	}
	if during := w.extent(s, cast[0]); during != nil && s.Name != "move" { // by which it came, and will go
		found.edges = edgesOf(during, cast[0])
		return found
	}
	if !w.meanwhile(s, func(other *strict.Statement) bool { return other.Subject == s.Subject && other.Event }) {
		return nil
	}
	for _, stage := range slices.Backward(w.event.Stages[:slices.Index(w.event.Stages, w.now)]) {
		if !isAbout(stage, s.Subject) || breaches(stage, s) {
			break
		}
		found.stages++
	}
	if found.stages == 0 {
		return nil
	}
	return found
}

// edgesOf gives what holds just before and just after some conditions do, as far as their objects and some others
// are tracked.
func edgesOf(during []query.Condition, others ...string) *[2]query.Condition {
	edge := func(name string) query.Condition {
		parts := [][]query.Condition{{negation(during...)}}
		variables := (&query.Query{Steps: []query.Step{{Conditions: during}}}).Variables()
		for _, other := range others {
			if !slices.Contains(variables, other) {
				variables = append(variables, other)
			}
		}
		for _, variable := range variables {
			parts = append(parts, []query.Condition{query.Call(name, []string{variable})})
		}
		return anyOf(parts)[0]
	}
	return &[2]query.Condition{edge("Appears"), edge("Disappears")}
}

func isAbout(stage *strict.Stage, subject strict.Ref) bool {
	return slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool { return s.Subject == subject })
}

// goesOn reports whether the next stage says more of a subject.
func (w *writer) goesOn(subject strict.Ref) bool {
	next := slices.Index(w.event.Stages, w.now) + 1
	return next < len(w.event.Stages) && isAbout(w.event.Stages[next], subject)
}

// sharesVisit reports whether a denial is for a visit to a zone by each of several objects.
func (w *writer) sharesVisit(s *strict.Statement) bool {
	return (w.counted[s.Subject.Group] || len(w.variables[s.Subject.Group]) > 1 ||
		w.meanwhile(s, func(other *strict.Statement) bool { return other.Words == s.Words })) &&
		w.meanwhile(s, func(other *strict.Statement) bool {
			return other.Subject == s.Subject && other.Denial == strict.Affirmed && len(other.Zones) == 1 &&
				!other.Moment && !w.names.IsLine(other.Zones[0][0])
		})
}

// breaches reports whether a stage has a denial's subject do what is later denied, as in "stops and then crosses
// without stopping". The last time that it does so is then the one that is meant.
func breaches(stage *strict.Stage, denial *strict.Statement) bool {
	stands := func(s *strict.Statement) bool { return s.Name == "start" || slices.Contains(atRest, s.Name) }
	return slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool {
		alike := s.Name == denial.Name || stands(s) && stands(denial)
		if denial.Zones != nil {
			alike = s.Zones != nil && slices.Equal(s.Zones[len(s.Zones)-1], denial.Zones[0])
		}
		return alike && s.Subject == denial.Subject && s.Denial == strict.Affirmed
	})
}

// extent gives what holds throughout the thing that a denial's subject does: being in a zone, or else at a place,
// or else an action that goes on. If it does nothing, that is what another does "while" it does not.
func (w *writer) extent(denial *strict.Statement, subject string) (during []query.Condition) {
	best := 0
	idle := w.now.While != "" && !slices.ContainsFunc(w.now.Statements, func(s *strict.Statement) bool {
		return s.Subject == denial.Subject && s.Denial == strict.Affirmed
	})
	for _, s := range w.now.Statements {
		if s.Subject != denial.Subject && !idle || s.Denial != strict.Affirmed || isAmongAlternatives(w.now, s) ||
			s.Setting && w.meanwhile(denial, func(other *strict.Statement) bool { return other.Subject == s.Subject }) {
			continue
		}
		casts := w.casts(s)
		at := slices.IndexFunc(casts, func(cast []string) bool { return idle || cast[0] == subject })
		if counted, err := w.countedIn(s); err != nil || counted >= 0 || at < 0 {
			continue
		}
		steps, err := w.statement(s, casts[at])
		if err != nil || len(steps) > 1 || isInstant(steps[0].Conditions) {
			continue
		}
		rank, conditions := 0, w.nearInTime(s, steps[0].Conditions)
		switch inside := slices.IndexFunc(conditions, isInside); {
		case inside >= 0 && (s.Zones == nil || !w.names.IsLine(s.Zones[0][0])):
			rank, conditions = 4, conditions[inside:inside+1]
		case s.Name == "beside a zone": // which does not end by going in
			rank, conditions = 3, conditions[:1]
		case s.Zones != nil:
			rank = 3
		case s.Objects != nil && !s.Moment:
			rank = 2
		case !s.Event:
			rank = 1
		}
		if rank > best {
			best, during = rank, conditions
		}
	}
	return during
}

// window is that of a denial at a moment, or in each frame of a stretch. A vehicle that halts just short of a junction
// has stopped for it, but a mouse that rests in the nest has not stopped on its way out.
func (w *writer) window(s *strict.Statement, over *stretch) query.Amount {
	earlier := w.event.Stages[:slices.Index(w.event.Stages, w.now)]
	if over != nil && (s.Zones != nil || s.First && over.edges == nil || w.walks(s.Subject)) ||
		slices.ContainsFunc(earlier, func(stage *strict.Stage) bool { return breaches(stage, s) }) {
		return atOnce
	}
	return aroundNow
}

// add denies more, within a window if one is given.
func (r *stretch) add(denied []query.Condition, window query.Amount) {
	dropOut := window
	if window.Base() > longestGap.Base() {
		dropOut = longestGap
	}
	if r.denied == nil || dropOut.Base() < r.dropOut.Base() {
		r.dropOut = dropOut
	}
	r.denied = joined(r.denied, denied)
}

// step is some of the stretch. At its edge, a narrow window need only reach that, and so asks nothing beyond.
func (r *stretch) step(atEdge bool) query.Step {
	step := query.Step{Conditions: r.denied, Tolerance: r.dropOut, LeastGap: noTime, MostGap: noTime}
	if atEdge && r.dropOut == atOnce {
		step.MostGap = query.Of(atOnce.Number/2, query.Seconds)
	}
	return step
}

// around lays out a whole visit or action, with the main step somewhere in it. With a most, that is all of it.
func (r *stretch) around(main query.Step) []query.Step {
	main.LeastGap, main.MostGap = noTime, noTime
	before := query.Step{Conditions: r.edges[:1]}
	after := query.Step{Conditions: r.edges[1:], LeastGap: noTime, MostGap: noTime}
	if main.Most.Given {
		return []query.Step{before, main, after}
	}
	after.MostGap = r.step(true).MostGap
	return []query.Step{before, r.step(true), main, r.step(false), after}
}

// fillStretch puts a denial in all the time from the first step to the last. A gap that it replaces becomes a limit on
// the whole event, so it refuses one that is only a part of that.
func (w *writer) fillStretch(r *stretch, steps []query.Step) ([]query.Step, error) {
	filled := steps[:1:1]
	for i, step := range steps[1:] {
		if i < len(steps)-2 {
			step.Conditions = joined(step.Conditions, r.denied)
		}
		limited := step.MostGap.Given || step.LeastGap.Base() > 0
		covered := step.MostGap.Given && step.MostGap.Base() <= r.dropOut.Base() // by the next step's window
		if limited && !covered && (len(steps) > 2 || len(w.event.Stages) > r.stages+1 || step.LeastGap.Base() > 0 ||
			!w.query.Within.Given && !w.limitTo(step.MostGap, steps)) {
			return nil, cannot(r.denial.Words, "it cannot be checked over a time that is limited")
		}
		if !covered {
			filled, step.LeastGap, step.MostGap = append(filled, r.step(i == 0)), noTime, noTime
		}
		filled = append(filled, step)
	}
	return filled, nil
}
