package describe

import (
	"cmp"
	"slices"

	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// The windows in which something must not happen. A window holds wherever part of it was measured, so a track's
// edges, where motion is unknown, do not break a "never".
var (
	aroundNow  = query.Of(10, query.Seconds)
	lifeWindow = query.Of(20, query.Seconds)
)

// deny writes that a step does not hold: now, at about this time, or ever.
func (w *writer) deny(d *draft, stage *strict.Stage, s *strict.Statement, cast []string, step query.Step,
	counted int) error {
	span := w.span(s, stage)
	absent := counted >= 0 && counted != s.Subject.Group // the parser has put the denial in the object's count
	conditions, windowed := []query.Condition{negation(step.Conditions...)}, false
	lasts := s.Saved && step.Least.Given || step.Least.Base() > atOnce.Base() // one that never loiters may stop
	var over *stretch
	if span == strict.Without && w.sharesVisit(s) {
		return cannot(s.Words, "it can be checked for a whole visit to a zone by only one object")
	}
	if counted < 0 && (span == strict.Without || stage.Lasts != nil && s.Denial == strict.Without) {
		over = w.stretchOf(d, s, cast)
	}
	if s.First && over != nil && over.edges != nil && w.walks(s.Subject) { // whose wait at the kerb is not in the visit
		return &obstacle{words: s.Words, whole: true, why: `"first" needs a moment to come before; say "enters"`}
	}
	visits := s.Zones != nil && s.Name != "leave"
	if over == nil && span == strict.Without && counted < 0 && (s.First || visits && isInstant(d.main.Conditions)) {
		var err error
		if over, err = w.sinceOutset(d, s, cast[0]); err != nil {
			return err
		}
	}
	window := w.window(s, over)
	if s.For.Given { // "without stopping for 2 s"
		held, ok := w.throughout([]query.Condition{negation(step.Conditions...)}, s.For)
		if !ok || stage.Lasts != nil {
			return cannot(s.Words, "what is denied can have a time only if it is one limit on a measure")
		}
		step.Conditions = held
	}
	narrows := func(other *strict.Statement) bool { return other.Narrows == s }
	switch {
	case absent && (span != strict.Never || w.event.Groups[counted].Most != 0):
		if stage.Lasts == nil || w.event.Groups[counted].Most != 0 {
			return cannot(s.Words, "it cannot be denied for a moment; say never")
		}
		d.counts[counted] = joined(d.counts[counted], step.Conditions)
		return nil
	case s.Denial == strict.NoMore:
		if len(stage.Statements) > 1 || counted >= 0 || lasts {
			return cannot(s.Words, "what does not happen again must be one brief thing, of the same objects")
		}
		d.always, d.lifelong, d.onward, d.bridged = conditions, cast[0], true, false
		return nil
	case absent:
		class, err := w.class(counted, w.variables[counted][0])
		if err != nil {
			return err
		}
		if slices.ContainsFunc(stage.Statements, func(other *strict.Statement) bool {
			return other.Subject.Group == counted
		}) {
			return cannot(s.Words, `"never" cannot go with more about its object`)
		}
		conditions, err = w.count(counted, joined(class, step.Conditions))
		if err != nil {
			return err
		}
	case span == strict.Never && slices.ContainsFunc(stage.Statements, narrows):
		all, err := w.narrowed(stage, s, step.Conditions)
		if err != nil {
			return err
		}
		conditions = []query.Condition{negation(all...)}
	case span == strict.Never:
		conditions, windowed = w.throughout(step.Conditions, lifeWindow)
	case span == strict.Without:
		conditions, windowed = w.throughout(step.Conditions, window)
		if s.Name == "brake" && step.Conditions[0].Name == "Moving" &&
			(w.says(s.Subject, func(other *strict.Statement) bool { return other.Zones != nil }) ||
				w.meanwhile(s, func(other *strict.Statement) bool { return other.Subject != s.Subject })) {
			// One that stands, or pulls away from a long stop, has slowed, though not within the window.
			stopped := query.Call("Stopped", cast, step.Conditions[0].Values...)
			unstopped, _ := w.throughout([]query.Condition{stopped}, window)
			conditions = joined(conditions, unstopped)
		}
	}
	if s.Name == "leave" { // only what is inside can fail to leave
		inside := withName("Inside", step.Conditions)
		if span == strict.Never {
			d.merge([]query.Step{{Conditions: inside}})
		} else {
			conditions = joined(inside, conditions)
		}
	}
	anyFrame := over != nil && s.Zones != nil // of the stretch, which then needs no window
	switch {
	case span != strict.Never && !windowed && !anyFrame && isInstant(step.Conditions) && stage.Lasts == nil:
		return cannot(s.Words, "it cannot be denied for a moment; say never")
	case s.Always && !windowed && !s.Place:
		return cannot(s.Words, `"always" can be said only of a place, or of one limit on a measure`)
	case lasts && span != strict.Not, s.Event && span == strict.Without && !windowed && !anyFrame:
		return cannot(s.Words, `here it can be denied only frame by frame, with "is not"`)
	case span == strict.Never && (counted == s.Subject.Group || d.lifelong != "" && d.lifelong != cast[0] ||
		cast[0] == query.Ego):
		return cannot(s.Words, `"never" can be said of only one object`)
	case span == strict.Never:
		d.always, d.lifelong, d.bridged = joined(d.always, conditions), cast[0], d.bridged && windowed
	case counted >= 0:
		d.counts[counted] = joined(d.counts[counted], conditions)
	default:
		d.merge([]query.Step{{Conditions: conditions, Least: query.Of(0.3, query.Seconds)}})
		undone := func(before query.Step) bool { // "starts and does not stop" is about afterwards
			before.Conditions = joined(before.Conditions, []query.Condition{negation(step.Conditions...)})
			return w.contradiction(before) != ""
		}
		if over != nil && !slices.ContainsFunc(d.lead, undone) {
			if !windowed {
				window = query.Amount{}
			}
			d.without = cmp.Or(d.without, over)
			d.without.add(conditions, window)
		}
	}
	return nil
}

// narrowed adds, to what never happens, where or how it does not.
func (w *writer) narrowed(stage *strict.Stage, verb *strict.Statement, all []query.Condition) ([]query.Condition, error) {
	for _, alternatives := range alternativesIn(stage) {
		s := alternatives[0]
		if s.Narrows != verb {
			continue
		}
		steps, err := w.either(alternatives, w.casts(s)[0])
		if err != nil {
			return nil, err
		}
		if len(steps) > 1 || s.Objects != nil {
			return nil, cannot(s.Words, `"never" can be narrowed only by a place or an amount`)
		}
		all = joined(all, steps[0].Conditions)
	}
	return all, nil
}

// narrow writes the "on the crossing" of "does not stop on the crossing": the object is there, though not
// necessarily in the frame in which it does something else.
func (w *writer) narrow(d *draft, s *strict.Statement, steps []query.Step) error {
	switch last := &steps[len(steps)-1]; {
	case s.Narrows.Denial == strict.Never && !s.Place:
		return nil
	case s.Event:
		return cannot(s.Words, "it cannot be denied for a moment; say never")
	default:
		last.Conditions = w.nearInTime(s, last.Conditions)
	}
	d.merge(steps)
	return nil
}

// nearInTime widens the place of "enters the junction without stopping at the line" to the time around the entry.
func (w *writer) nearInTime(s *strict.Statement, conditions []query.Condition) []query.Condition {
	if s.Narrows == nil || s.Zones == nil || !slices.ContainsFunc(w.now.Statements, func(other *strict.Statement) bool {
		return other.Subject == s.Subject && other.Denial == strict.Affirmed && other.Zones != nil && other.Event
	}) {
		return conditions
	}
	if away, ok := w.throughout(conditions, aroundNow); ok {
		return []query.Condition{negation(away...)}
	}
	return conditions
}

// withName turns one predicate of some zones into another, such as leaving them into being in them.
func withName(name string, conditions []query.Condition) []query.Condition {
	q := &query.Query{Steps: []query.Step{{Conditions: conditions}}}
	q, _ = q.Map(func(call query.Condition) (query.Condition, error) {
		call.Name = name
		return call, nil
	})
	return q.Steps[0].Conditions
}

// span says for how long a denial must hold. "Does not stop" is for as long as the sentence says, or while another
// object does something, or around what else the subject does; and if there is nothing else but moving, for ever.
func (w *writer) span(s *strict.Statement, stage *strict.Stage) strict.Denial {
	if stage.Lasts != nil {
		return strict.Not
	}
	if s.Denial != strict.Without {
		return s.Denial
	}
	span := strict.Never
	if len(w.event.Stages) > 1 && s.Name == "move" { // as it does in the stage beside
		return strict.Not
	}
	if len(w.event.Stages) > 1 {
		span = strict.Without
	}
	for _, other := range stage.Statements {
		switch {
		case other.Subject == s.Subject && other.Name == "move" && other.Aspect == strict.Whole && len(w.event.Stages) == 1:
		case other.Denial != strict.Affirmed, other.Name == "origin" && s.Zones != nil: // which may be long before
		case other.Subject == s.Subject, s.Name != "move" && !w.counted[s.Subject.Group]:
			return strict.Without
		default:
			span = strict.Not
		}
	}
	return span
}

// throughout words that some conditions hold at no time in a window. If they are not limits on one measure, it can
// only deny them for the frame itself, and reports false.
func (w *writer) throughout(conditions []query.Condition, window query.Amount) ([]query.Condition, bool) {
	plain := []query.Condition{negation(conditions...)}
	last := conditions[len(conditions)-1]
	if slices.ContainsFunc(conditions[:len(conditions)-1], func(c query.Condition) bool { return c.Name != "Moving" }) {
		return plain, false
	}
	alternatives := [][]query.Condition{{last}}
	if last.Op == query.Or {
		alternatives = last.Parts
	}
	var all []query.Condition
	for _, part := range alternatives {
		l, ok := limitOf(part[0])
		if !ok || len(part) > 1 {
			return plain, false
		}
		fold := query.Condition{
			Op: query.Measure, Name: "Greatest", Parts: [][]query.Condition{{l.measure}},
			Values: []query.Value{{Amount: window}},
		}
		if l.operator[0] == '<' {
			fold.Name = "Least"
		}
		comparison := query.Comparison(fold, opposites[l.operator], l.amount)
		if _, err := w.catalog.Bind(comparison); err != nil {
			return plain, false
		}
		all = append(all, comparison)
	}
	return all, true
}

// lifelongSteps spans a whole track or the rest of it, with some steps, or an empty one, somewhere in it.
func (d *draft) lifelongSteps(within []query.Step) []query.Step {
	edge := func(name string) query.Step {
		return query.Step{Conditions: []query.Condition{query.Call(name, []string{d.lifelong})}}
	}
	always := query.Step{Conditions: d.always}
	if d.bridged {
		always.Tolerance = longestGap
	}
	steps := []query.Step{edge("Appears"), always}
	for _, step := range within {
		if step.Conditions != nil {
			step.Conditions = joined(step.Conditions, d.always)
			steps = append(steps, step, always)
		}
	}
	if steps = append(steps, edge("Disappears")); d.onward {
		steps = steps[1:]
	}
	for i := range steps[1:] {
		steps[i+1].LeastGap, steps[i+1].MostGap = noTime, noTime
	}
	return steps
}
