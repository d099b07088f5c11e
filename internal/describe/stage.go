package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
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

	without *stretch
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
	w.query.Steps = append(w.query.Steps, steps...)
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
	if isAgainstLane(s, stage) {
		return cannot(s.Words, `a direction is known only by the lanes' names; say "the wrong way"`)
	}
	if why := w.needsBearing(s); why != "" {
		return &obstacle{words: s.Words, why: why, unread: true} // which the ranking cannot tell either
	}
	casts := w.casts(s)
	if s.Moment && len(casts) > 1 && s.Denial == strict.Affirmed {
		return cannot(s.Words, notAtOnce)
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
		if len(steps) > 1 && s.State && counted >= 0 && w.event.Groups[counted].Every && len(stage.Statements) == 1 {
			err = w.leadAll(d, counted, steps[0])
		} else if len(steps) > 1 && (s.Denial == strict.Affirmed && counted >= 0 && needsLead(s) ||
			!s.State && (counted >= 0 || s.Denial != strict.Affirmed && s.Denied == nil)) {
			return cannot(s.Words, "it has several steps, so it cannot be counted or denied")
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
		case w.precedes(s, stage, last):
			if w.meanwhile(s, func(verb *strict.Statement) bool { return verb.Aspect == strict.Starts }) {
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
			if w.accompaniesRoute(s) && len(steps) == 1 {
				d.atOutset = joined(d.atOutset, last.Conditions)
			}
			if w.returns(s) {
				d.earlier = joined(d.earlier, withName("Leaves", last.Conditions))
			}
			d.merge(steps)
			atOneDistance := s.Place && len(s.Bounds) == 1 && s.Bounds[0].Operator == "" && !s.Stays
			d.fleeting = d.fleeting || s.Moment || atOneDistance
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

// accompaniesRoute reports whether a statement is the first of "follows a bus from A to B", which holds at both ends.
func (w *writer) accompaniesRoute(s *strict.Statement) bool {
	return s.Objects != nil && !s.Moment && !s.Place && w.meanwhile(s, func(route *strict.Statement) bool {
		return route.Subject == s.Subject && route.Event && len(route.Zones) > 1
	})
}

// returns reports whether a statement is of going back into a zone, which the sentence has not said was left.
func (w *writer) returns(s *strict.Statement) bool {
	return s.Name == "enter" && w.now == w.event.Stages[0] && !w.names.IsLine(s.Zones[0][0]) &&
		slices.ContainsFunc(english.Spell(s.Words), func(t english.Token) bool { return t.Is("return") || t.Text == "back" })
}

// needsBearing says why a motion on a road cannot be told from the usual one there, or returns "". A zone has no
// direction, so whatever moves in it is taken to go as its kind does: pedestrians across a road, and vehicles along.
func (w *writer) needsBearing(s *strict.Statement) string {
	if s.Zones == nil || s.Name != "cross" && s.Name != "along" || !slices.ContainsFunc(s.Zones[0], func(zone string) bool {
		return slices.Contains(w.names.ZonesFor("road"), zone) || strict.Zone{Name: zone}.IsLane()
	}) {
		return ""
	}
	says := func(words ...string) bool {
		return slices.ContainsFunc(english.Spell(s.Words), func(t english.Token) bool { return t.IsAny(words) })
	}
	switch {
	case s.Name == "cross" && !w.walks(s.Subject) && w.is(s.Subject, "vehicle", "rider", "bicycle"):
		return `a zone has no direction, so it would also find what goes along it; say "from A to B" or "enters"`
	case s.Name == "along" && w.is(s.Subject, "pedestrian") && says("along", "down", "up"):
		return `a zone has no direction, so it would also find those who cross it; say "on"`
	}
	return ""
}

// isAgainstLane reports whether a statement is as in "heading west in an eastbound lane".
func isAgainstLane(s *strict.Statement, stage *strict.Stage) bool {
	return s.Name == "bound" && slices.ContainsFunc(stage.Statements, func(other *strict.Statement) bool {
		return other.Subject == s.Subject && (other.Name == "in" || other.Name == "along") &&
			!slices.ContainsFunc(other.Zones[0], func(zone string) bool {
				return slices.Contains(s.Zones[0], zone) || !strict.Zone{Name: zone}.IsLane()
			})
	})
}

// countedIn returns the counted group that a statement speaks of, or -1.
func (w *writer) countedIn(s *strict.Statement) (int, error) {
	counted := -1
	for _, ref := range append([]strict.Ref{s.Subject}, s.Objects...) {
		if !w.counted[ref.Group] {
			continue
		}
		if counted >= 0 {
			return 0, cannot(s.Words, "it relates objects that are only counted")
		}
		counted = ref.Group
	}
	return counted, nil
}

// casts lists the variables that stand for a statement's a, b and c, in each way that it must hold.
func (w *writer) casts(s *strict.Statement) (casts [][]string) {
	subjects := w.variables[s.Subject.Group]
	if len(s.Objects) == 1 && s.Objects[0].Group == s.Subject.Group && len(subjects) > 1 {
		for i, first := range subjects {
			for j, second := range subjects[i+1:] {
				if j == 0 || s.Pairwise {
					casts = append(casts, []string{first, second})
				}
			}
		}
		return casts
	}
	casts = [][]string{nil}
	for _, ref := range append([]strict.Ref{s.Subject}, s.Objects...) {
		var longer [][]string
		for _, cast := range casts {
			for _, name := range w.variables[ref.Group] {
				longer = append(longer, append(slices.Clip(cast), name))
			}
		}
		casts = longer
	}
	return casts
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
		if setting.Zones != nil && slices.Contains([]string{"in", "along", "bound"}, setting.Name) &&
			(verb.Name == "enter" || verb.Name == "leave" || verb.Name == "cross" && verb.Aspect == strict.Starts) {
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

// isChange reports whether a statement ends in a state that may go on for any time, as "stops" does.
func isChange(s *strict.Statement) bool {
	return s.Denial == strict.Affirmed && (s.State && s.Event || startsOrStops(s))
}

func startsOrStops(s *strict.Statement) bool {
	return s.Aspect == strict.Starts || s.Aspect == strict.Stops
}

func isInstant(conditions []query.Condition) bool {
	return slices.ContainsFunc(conditions, func(c query.Condition) bool {
		return slices.Contains([]string{"Enters", "Leaves", "Crosses", "Appears", "Disappears"}, c.Name) ||
			c.Op == query.Or && isInstant(c.Parts[0])
	})
}

const notAtOnce = `it takes one frame, which two objects will hardly share; ask for one, "then" another`

func (d *draft) countMoment(s *strict.Statement, group strict.Group, stage *strict.Stage) error {
	if group.Least == 0 && stage.Lasts == nil && s.Event && isInstant(d.counts[s.Subject.Group]) {
		return cannot(s.Words, `it takes one frame, so in nearly all frames none does it; add a time, as in "for 10 s"`)
	}
	if group.Most == 0 && stage.Lasts != nil && stage.Lasts[0].Operator == ">" && s.State && s.Name != "stand" {
		return cannot(s.Words, `the time could be that of one object or of all; say "never" of one, or "for at least"`)
	}
	if group.Least > 1 && (s.Moment || s.Name == "cross" && isInstant(d.counts[s.Subject.Group])) {
		return cannot(s.Words, notAtOnce)
	}
	d.fleeting = d.fleeting || s.Moment && group.Least > 0
	return nil
}

// addGroups writes the counts, and says what those objects are of which nothing else is said.
func (w *writer) addGroups(d *draft, stage *strict.Stage) error {
	for _, g := range w.groups() {
		said, spoken := d.counts[g]
		idle := slices.Contains(stage.Groups, g) && !w.speaksOf(g, stage)
		if !spoken && !idle || g > 0 && w.event.Groups[g-1].Outnumbers {
			continue
		}
		for _, name := range w.variables[g] {
			conditions, err := w.class(g, name)
			if err != nil {
				return err
			}
			switch group := w.event.Groups[g]; {
			case group.Outnumbers:
				conditions, err = w.outnumber(d, g)
			case group.Every:
				conditions, err = w.every(g, conditions, said)
			case w.counted[g]:
				conditions, err = w.count(g, w.others(d, g, joined(conditions, said)))
			}
			if err != nil {
				return err
			}
			d.main.Conditions = joined(d.main.Conditions, conditions)
		}
	}
	return nil
}

func (w *writer) speaksOf(g int, stage *strict.Stage) bool {
	return slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool {
		return s.Subject.Group == g || slices.ContainsFunc(s.Objects, func(r strict.Ref) bool { return r.Group == g })
	})
}

// time sets how long the main step lasts.
func (d *draft) time(stage *strict.Stage) error {
	tooBrief := slices.IndexFunc(stage.Statements, func(s *strict.Statement) bool {
		return stage.Timed != nil && s.Subject != stage.Timed.Subject && s.Denial == strict.Affirmed && s.Event &&
			!s.State && s.Name != "cross" && !isMost(stage.Lasts[0]) && stage.Lasts[0].Amount.Base() > reaction.Base()
	})
	switch {
	case tooBrief >= 0:
		return cannot(stage.Statements[tooBrief].Words, "it would have to go on for all the time that is given for another")
	case len(d.moments) > 1:
		return cannot(d.moments[1], notAtOnce)
	case stage.Lasts != nil && d.moments != nil:
		return cannot(d.moments[0], "it takes one frame, so it cannot last")
	case slices.ContainsFunc(stage.Lasts, isMost) && stage.While != "":
		return cannot(stage.While,
			"a limit on how long one thing lasts would then be on how long the two overlap")
	case stage.Lasts != nil && d.always != nil && d.main.Conditions == nil:
		d.main.Conditions, d.always = d.always, nil
	}
	if d.fleeting || d.moments != nil {
		d.main.Least = query.Amount{}
	}
	if stage.Lasts != nil {
		usual := oneFrame
		if d.main.Least.Given && d.main.Least.Base() < stage.Lasts[len(stage.Lasts)-1].Amount.Base() {
			usual = d.main.Least
		}
		d.main.Least, d.main.Most = limits(stage.Lasts, usual, false)
	}
	return nil
}

func isMost(bound strict.Bound) bool { return strings.HasPrefix(bound.Operator, "<") }

// limits gives the least and most of some bounds. An amount by itself is the least, unless it is to be taken as about.
func limits(bounds []strict.Bound, usual query.Amount, about bool) (least, most query.Amount) {
	least = usual
	for _, bound := range bounds {
		switch {
		case isMost(bound):
			most = bound.Amount
		case bound.Operator == "" && about:
			least, most = limits(strict.Around(bound.Amount), usual, false)
		default:
			least = bound.Amount
		}
	}
	return least, most
}

// layOut gives a draft's steps, as often as the stage says.
func (w *writer) layOut(d *draft, stage *strict.Stage) (steps []query.Step, err error) {
	once := append(d.lead, d.main)
	once[0].Conditions = joined(once[0].Conditions, d.atOutset)
	switch {
	case d.without == nil:
	case len(once) > 1:
		if once, err = w.fillStretch(d.without, once); err != nil {
			return nil, err
		}
	case d.without.edges != nil && (stage.Lasts == nil || d.main.Most.Given):
		if once = d.without.around(d.main); onlyDenies(stage) && w.goesOn(d.without.denial.Subject) {
			once = once[:len(once)-1] // it "does not stop at the line before entering", which it may do while still there
		}
	}
	if d.earlier != nil {
		once = slices.Insert(once, 0, query.Step{Conditions: d.earlier})
	}
	if d.always != nil {
		if len(once) > 1 || stage.Times > 0 {
			return nil, cannot(stage.Statements[len(stage.Statements)-1].Words,
				`"never" cannot go with an event of several steps`)
		}
		return d.lifelongSteps(), nil
	}
	steps = slices.Clone(once)
	for range stage.Times - 1 {
		again := slices.Clone(once)
		if len(once) == 1 && d.moments == nil {
			steps = append(steps, query.Step{
				Conditions: []query.Condition{negation(d.main.Conditions...)}, Least: longer(d.main.Tolerance, pause),
			})
		} else {
			again[0].LeastGap = oneFrame
		}
		steps = append(steps, again...)
	}
	return steps, nil
}
