package describe

import (
	"cmp"
	"fmt"
	"slices"

	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// draft is a stage being written. Its statements end together, in the main step.
type draft struct {
	earlier  []query.Condition // that hold at some time before all the rest
	atOutset []query.Condition // that hold in the first step as well as the main one
	lead     []query.Step      // that some statements need before it
	main     query.Step
	counts   map[int][]query.Condition // what is said of each counted group
	always   []query.Condition         // throughout the track of lifelong
	lifelong string
	onward   bool     // it is so only from the stage before
	bridged  bool     // all of always are windows, so a short drop-out hides nothing
	moments  []string // the words of what takes one frame
	fleeting bool     // it needs no least duration
	hurried  bool     // it needs none that would only steady it

	without    *stretch
	traversals []*strict.Statement // in any form
	ways       []way               // those of which all is plainly meant
	crosser    strict.Ref          // whose crossing is timed
	crossing   []query.Condition   // that hold during it, and so neither just before nor just after
}

// Times that a sentence leaves open.
var (
	noTime     = query.Of(0, query.Frames)
	oneFrame   = query.Of(1, query.Frames)
	soonAfter  = query.Of(10, query.Seconds)  // the most between what different objects do
	pause      = query.Of(0.5, query.Seconds) // the least between two times that one thing goes on
	aStay      = query.Of(2, query.Seconds)   // the least
	atOnce     = query.Of(1, query.Seconds)   // the most between an event and what does not happen before or after it
	aChange    = query.Of(5, query.Seconds)   // the most that stopping or starting takes, where it must come soon
	longestGap = query.Of(5, query.Seconds)   // in a track of which something is never true
)

// stage adds a stage's steps to the query.
func (w *writer) stage(stage *strict.Stage) error {
	w.now, w.starts = stage, append(w.starts, len(w.query.Steps))
	d := &draft{counts: map[int][]query.Condition{}, bridged: true}
	for _, alternatives := range alternativesIn(stage) {
		if err := w.add(d, stage, alternatives); err != nil {
			return err
		}
	}
	if err := w.addGroups(d, stage); err != nil {
		return err
	}
	if err := d.time(stage); err != nil {
		return err
	}
	if err := w.denyAllTheWay(d); err != nil {
		return err
	}
	w.duringLaneChange(d)
	w.afterExit(d)
	exit := w.backOut(d)
	steps, err := w.layOut(d, stage)
	if err != nil {
		return err
	}
	if d.always != nil && len(w.event.Stages) > 1 && (!d.onward || stage != w.event.Stages[len(w.event.Stages)-1]) {
		return cannot(w.text, `"never" reaches to the end of a track, so nothing can follow it; say "does not"`)
	}
	if steps, err = w.link(d, stage, steps); err != nil {
		return err
	}
	w.query.Steps = slices.Concat(w.query.Steps, steps, exit)
	if d.without == nil || d.without.stages == 0 {
		return nil
	}
	first := len(w.starts) - 1 - d.without.stages
	from := w.starts[first]
	w.tell(fmt.Sprintf("%q is denied from %q on", d.without.denial.Words, w.event.Stages[first].Statements[0].Words))
	steps, err = w.fillStretch(d.without, w.query.Steps[from:])
	w.query.Steps = append(w.query.Steps[:from], steps...)
	return err
}

// alternativesIn groups each of a stage's statements with those that "or" joins to it.
func alternativesIn(stage *strict.Stage) (all [][]*strict.Statement) {
	for _, s := range stage.Statements {
		if last := len(all) - 1; s.Or && last >= 0 {
			all[last] = append(all[last], s)
		} else {
			all = append(all, []*strict.Statement{s})
		}
	}
	return all
}

func isAmongAlternatives(stage *strict.Stage, s *strict.Statement) bool {
	at := slices.Index(stage.Statements, s)
	return s.Or || at >= 0 && at+1 < len(stage.Statements) && stage.Statements[at+1].Or
}

// needsLead reports whether a statement's last step says too little by itself: what stands need not have stopped.
func needsLead(s *strict.Statement) bool { return !s.State || s.Objects == nil }

// add writes a statement, or several that are alternatives, for each of its objects.
func (w *writer) add(d *draft, stage *strict.Stage, alternatives []*strict.Statement) error {
	s := alternatives[0]
	counted, err := w.countedIn(s)
	if err != nil {
		return err
	}
	if s.Denial == strict.Never && s.Denied != nil && stage.Lasts == nil {
		return cannot(s.Words, `it can be denied for one occasion, with "does not", but not for ever`)
	}
	if counted == s.Subject.Group && w.event.Groups[counted].Most == 0 && s.Denied != nil && s.Objects != nil {
		return cannot(s.Words, `that would hold whenever there is no occasion for it; say that one "does not"`)
	}
	if err := w.checkPlace(s, stage); err != nil {
		return err
	}
	casts := w.casts(s)
	if len(casts) == 0 {
		return cannot(s.Words, "it is not clear which objects it speaks of")
	}
	if s.Moment && len(casts) > 1 && s.Denial == strict.Affirmed {
		return cannot(s.Words, notAtOnce)
	}
	if counted >= 0 && w.event.Groups[counted].Least == 0 && len(casts) > 1 {
		return &obstacle{words: meanwhileWords(stage, s), whole: true, misread: true,
			why: "what is absent or limited can be related to only one object at a time"}
	}
	timedCrossing := s.Name == "take to cross" && s.Denial == strict.Affirmed
	if timedCrossing && (len(casts) > 1 || counted >= 0 || len(alternatives) > 1 || d.crossing != nil) {
		return &obstacle{words: s.Words, whole: true, why: "only one crossing, by one object, can be timed"}
	}
	for _, cast := range casts {
		if s.Mutual && s.Denial == strict.Affirmed {
			casts = append(casts, []string{cast[1], cast[0]})
		}
	}
	for _, cast := range casts {
		if len(d.main.Conditions)+len(d.counts[counted]) > query.MaxPredicates {
			return cannot(s.Words, "it takes more conditions than a query may have")
		}
		steps, err := w.either(alternatives, cast)
		if err != nil {
			return err
		}
		if end := &steps[len(steps)-1]; s.Stays {
			end.Least = longer(end.Least, aStay)
		}
		last := steps[len(steps)-1]
		if timedCrossing {
			d.crosser, d.crossing = s.Subject, last.Conditions
			w.tell(fmt.Sprintf(entersAndLeaves, s.Words))
		}
		if traverses(s) && slices.ContainsFunc(last.Conditions, isInside) {
			d.traversals = append(d.traversals, s)
		}
		if len(steps) > 1 && s.State && counted >= 0 && w.event.Groups[counted].Every && len(stage.Statements) == 1 {
			err = w.leadAll(d, counted, steps[0])
		} else if len(steps) > 1 && (s.Denial == strict.Affirmed && counted >= 0 && needsLead(s) ||
			!s.State && (counted >= 0 || s.Denial != strict.Affirmed && s.Denied == nil)) {
			return cannot(s.Words, "it has several steps, so it cannot be counted or denied")
		}
		if s.Denial != strict.Affirmed || counted >= 0 && w.event.Groups[counted].Least == 0 {
			err = cmp.Or(err, w.whileHeaded(d, s, last.Conditions, cast))
		}
		if s.Every || s.Always {
			last.Conditions = []query.Condition{negation(last.Conditions...)}
		}
		switch {
		case err != nil:
		case s.Narrows != nil && s.Narrows.Denied == nil && counted < 0 && stage.Lasts == nil:
			err = w.narrow(d, s, steps)
		case s.Denial != strict.Affirmed && s.Denied == nil:
			err = w.deny(d, stage, s, cast, last, counted)
		case counted >= 0:
			d.counts[counted], d.main.Least = joined(d.counts[counted], last.Conditions),
				longer(d.main.Least, last.Least)
			err = d.countMoment(s, w.event.Groups[counted], stage)
		case len(steps) == 1 && w.routeBeside(s) != nil:
			err = w.accompany(d, s, w.routeBeside(s), cast, last)
		case w.turnsAndHalts(s):
			err = w.turnNearHalt(d, s, last)
		case w.precedes(s, stage, last):
			if err = checkRelative(s, stage); w.meanwhile(s, func(verb *strict.Statement) bool { return verb.Aspect == strict.Starts }) {
				d.earlier = joined(d.earlier, last.Conditions) // since the lead is then only the moment before
			} else {
				d.merge([]query.Step{{Conditions: last.Conditions}, {}})
			}
		case s.Place && len(steps) == 2 && steps[1].MostGap.Given && steps[1].MostGap.Number == 0 && len(d.lead) > 0:
			// Coming to rest at a place is the end of the verb's own lead.
			steps[0].LeastGap, steps[0].MostGap = d.main.LeastGap, d.main.MostGap
			d.lead = append(d.lead, query.Step{})
			d.merge(steps)
		default:
			w.recallVisit(d, s, last)
			d.merge(steps)
			w.noteTraversal(d, s, last)
			err = w.inTow(d, s, last)
			atOneDistance := s.Place && len(s.Bounds) == 1 && s.Bounds[0].Operator == "" && !s.Stays
			d.fleeting, d.hurried = d.fleeting || s.Moment || atOneDistance, d.hurried || w.drivesBy(s, last)
			if isInstant(last.Conditions) {
				d.moments = append(d.moments, s.Words)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// either words a statement, or several as one step.
func (w *writer) either(alternatives []*strict.Statement, cast []string) ([]query.Step, error) {
	if len(alternatives) == 1 {
		return w.statement(alternatives[0], cast)
	}
	var step query.Step
	var parts [][]query.Condition
	for _, s := range alternatives {
		first := alternatives[0]
		if s.Subject != first.Subject || !slices.Equal(s.Objects, first.Objects) || s.Denial != strict.Affirmed {
			return nil, cannot(s.Words, "alternatives must be said of the same objects, and not denied")
		}
		steps, err := w.statement(s, cast)
		if err != nil {
			return nil, err
		}
		if len(steps) > 1 && needsLead(s) {
			return nil, cannot(s.Words, "it has several steps, so it cannot be an alternative")
		}
		last := steps[len(steps)-1]
		if parts = append(parts, last.Conditions); s == first || last.Least.Base() < step.Least.Base() {
			step.Least = last.Least
		}
	}
	step.Conditions = anyOf(parts)
	return []query.Step{step}, nil
}

// precedes reports whether a setting is what the verb then changes: "a parked car pulls out", "a car in A enters B".
func (w *writer) precedes(setting *strict.Statement, stage *strict.Stage, worded query.Step) bool {
	if setting.Name == "origin" {
		return len(stage.Statements) > 1
	}
	return w.followsToRest(setting) || setting.Setting && slices.ContainsFunc(stage.Statements, func(verb *strict.Statement) bool {
		if verb.Setting || verb.Subject != setting.Subject || verb.Denial != strict.Affirmed {
			return false
		}
		if verb.Name == "pass the ball" { // whose main step is the reception
			return setting.Place
		}
		if setting.Zones != nil && slices.Contains([]string{"in", "along", "bound", "cross"}, setting.Name) &&
			(verb.Name == "enter" || verb.Name == "leave" || verb.Name == "cross" && verb.Aspect == strict.Starts) {
			return true
		}
		if verb.Name == "come to park" && setting.Name == "move" { // see movesWhileParked
			return true
		}
		if verb.Aspect == strict.Whole && (!verb.State || !verb.Event) {
			return false
		}
		return slices.ContainsFunc(w.casts(verb), func(cast []string) bool {
			steps, err := w.statement(verb, cast)
			if err != nil {
				return false
			}
			outcome := steps[len(steps)-1].Conditions
			if outcome[0].Op == query.Or { // whose first alternative is the plain case
				outcome = outcome[0].Parts[0]
			}
			return w.contradiction(query.Step{Conditions: joined(worded.Conditions, outcome)}) != ""
		})
	})
}

// checkRelative refuses the "alone" of "one who walks alone stops", which would be left behind with the later verb.
func checkRelative(earlier *strict.Statement, stage *strict.Stage) error {
	for _, s := range stage.Statements[slices.Index(stage.Statements, earlier)+1:] {
		if !earlier.Relative || !earlier.Setting || s.Subject == earlier.Subject && !s.Setting {
			break
		}
		if s.Subject == earlier.Subject || slices.Contains(s.Objects, earlier.Subject) {
			return &obstacle{words: s.Words, whole: true, misread: true,
				why: fmt.Sprintf(`it would not be checked during %q; say that first, "and then" the rest`, earlier.Words)}
		}
	}
	return nil
}

// merge adds some steps so that they end in the main one.
func (d *draft) merge(steps []query.Step) {
	all := append(d.lead, d.main)
	if missing := len(steps) - len(all); missing > 0 {
		all = append(make([]query.Step, missing), all...)
	}
	for i, step := range steps {
		into := &all[len(all)-len(steps)+i]
		into.Conditions, into.Least = joined(into.Conditions, step.Conditions), longer(into.Least, step.Least)
		into.Most, into.Tolerance = longer(into.Most, step.Most), longer(into.Tolerance, step.Tolerance)
		if step.LeastGap.Given {
			into.LeastGap, into.MostGap = step.LeastGap, step.MostGap
		}
	}
	d.lead, d.main = all[:len(all)-1], all[len(all)-1]
}

func isInstant(conditions []query.Condition) bool {
	return slices.ContainsFunc(conditions, func(c query.Condition) bool {
		return slices.Contains([]string{"Enters", "Leaves", "Traverses", "Crosses", "Appears", "Disappears"}, c.Name) ||
			c.Op == query.Or && isInstant(c.Parts[0])
	})
}

const notAtOnce = `it takes one frame, which two objects will hardly share; ask for one, "then" another`
