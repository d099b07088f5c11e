package describe

import (
	"fmt"
	"slices"

	"equivocal/internal/describe/strict"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// traverses reports whether a statement is of a way across a zone, or from one to another.
func traverses(s *strict.Statement) bool {
	return s.Denial == strict.Affirmed && s.Aspect == strict.Whole && !s.Saved &&
		(s.Name == "cross" || s.Name == "jaywalk" || s.Name == "along" && hasWord(s, "through", "over") || isRoute(s))
}

func goesThrough(s *strict.Statement) bool { return s.Name == "along" && hasWord(s, "through") }

func isRoute(s *strict.Statement) bool { return s.Event && !s.Moment && len(s.Zones) > 1 }

// noteTraversal keeps the way that a step is part of, if all of that is plainly meant.
func (w *writer) noteTraversal(d *draft, s *strict.Statement, step query.Step) {
	inside := slices.IndexFunc(step.Conditions, isInside)
	if inside < 0 || !traverses(s) || s.Setting || isUnderWay(s) || isAmongAlternatives(w.now, s) || w.now.Lasts != nil {
		return
	}
	d.ways = append(d.ways, way{s, step.Conditions, step.Conditions[inside]})
}

// isUnderWay reports whether any part of a way will do. Only its ends show that one is "running across" a zone.
func isUnderWay(s *strict.Statement) bool {
	return s.Progressive && (s.Zones == nil || !hasWord(s, "across"))
}

// way is one object's traversal of a zone.
type way struct {
	*strict.Statement
	during []query.Condition
	inside query.Condition // which is among those
}

// checkExclusion refuses "no car" or "alone" beside anything that may be a whole way, unless that is one object's, and
// its clause's own verb. Only "is crossing", or a duration, says that a part will do.
func (w *writer) checkExclusion(d *draft) error {
	at := slices.IndexFunc(w.now.Statements, w.event.Excludes)
	if at < 0 || w.now.Lasts != nil && d.crossing == nil {
		return nil
	}
	for _, s := range d.traversals {
		underWay := isUnderWay(s) && s.Copular && (!s.Setting || len(d.lead) == 0)
		if underWay || w.event.Groups[s.Subject.Group].Least == 0 {
			continue
		}
		if len(d.ways) != 1 || d.ways[0].Statement != s || d.always != nil || len(d.lead) > 0 && !isRoute(s) {
			return &obstacle{words: meanwhileWords(w.now, w.now.Statements[at]), whole: true, misread: true,
				why: `it can be checked throughout only where one object "crosses", with no other change; ` +
					`for any part of the way, say "is crossing"`}
		}
	}
	return nil
}

// denyAllTheWay has the "no car" of "crosses while no car is near" hold for the whole crossing.
func (w *writer) denyAllTheWay(d *draft) error {
	if err := w.checkExclusion(d); err != nil {
		return err
	}
	for _, count := range d.main.Conditions {
		if len(d.ways) != 1 || count.Op != query.Count || count.Least > 0 {
			continue
		}
		way := d.ways[0]
		if w.beyondRanking = true; d.without == nil {
			d.without = &stretch{denial: way.Statement}
		}
		if len(d.lead) == 0 {
			d.without.edges = edgesOf([]query.Condition{way.inside})
		}
		// The window draws a breach out, so that it is not bridged as a drop-out of the track is.
		kept, err := query.Parse(fmt.Sprintf("Greatest(Count(%s, %s), %s) <= %d",
			count.Objects[0], query.Step{Conditions: count.Parts[0]}, atOnce, count.Most))
		if err != nil {
			return cannot(way.Words, reason(err))
		}
		if w.catalog.Has()&predicate.FrameRate == 0 {
			d.without.add([]query.Condition{count}, query.Amount{})
		} else {
			d.without.add(kept.Steps[0].Conditions, atOnce)
		}
	}
	return nil
}

const entersAndLeaves = `%q is read as "enters, and leaves by another side"`

// passages gives the entry and the exit between which a stage's object crosses or goes through a zone, or nil. A crossing
// that only sets the scene, as in "a car waits while a pedestrian crosses", need not be seen whole, nor be over
// "before a car stops".
func (w *writer) passages(d *draft) *[2]query.Condition {
	if len(d.ways) != 1 || d.ways[0].Name != "cross" && !goesThrough(d.ways[0].Statement) {
		return nil
	}
	way, inside := d.ways[0], []query.Condition{d.ways[0].inside}
	verb := slices.IndexFunc(w.now.Statements, func(s *strict.Statement) bool {
		return !s.Setting && !w.counted[s.Subject.Group]
	})
	next := slices.Index(w.event.Stages, w.now) + 1
	setsOut := next < len(w.event.Stages) && isBefore(w.event.Stages[next]) && !w.goesOn(way.Subject)
	if w.now.Statements[verb].Subject != way.Subject || setsOut || mentions(inside, query.Ego) {
		return nil
	}
	if way.Zones != nil { // with none named, the ranking also serves the videos that have no road
		w.beyondRanking = true
	}
	ends := [2]query.Condition{withName("Enters", inside)[0], withName("Traverses", inside)[0]}
	if !goesThrough(way.Statement) {
		w.tell(fmt.Sprintf(entersAndLeaves+`; for any motion in the zone, say "is crossing"`, way.Words))
		return &ends
	}
	if d.always != nil { // whose steps already start and end with the track
		w.tell(fmt.Sprintf(`%q is any motion in the zone; to leave out those that turn back, say "crosses"`, way.Words))
		return nil
	}
	// A street may go on beyond the view.
	subject := (&query.Query{Steps: []query.Step{{Conditions: inside}}}).Variables()
	for i, name := range [...]string{"Appears", "Disappears"} {
		ends[i] = anyOf([][]query.Condition{{ends[i]}, {way.inside, query.Call(name, subject)}})[0]
	}
	return &ends
}

// between puts a crossing's steps between its entry and its exit. What its object did before, such as waiting, may
// have been just inside, and what it does next may be that exit.
func (w *writer) between(passages *[2]query.Condition, way way, steps []query.Step) []query.Step {
	now := slices.Index(w.event.Stages, w.now)
	if len(steps) == 1 && (now == 0 || !isAbout(w.event.Stages[now-1], way.Subject)) {
		if covers(way.during, steps[0].Conditions) { // so the two say it all
			steps = nil
		}
		steps = slices.Insert(steps, 0, query.Step{Conditions: passages[:1]})
	}
	if !w.passesIn(now+1, way.Subject) || w.now.Times > 0 {
		steps = append(steps, query.Step{Conditions: passages[1:]})
	}
	return steps
}

// backOut has one that "starts to cross and turns back" turn in that zone, and then leave as it came.
func (w *writer) backOut(d *draft) (exit []query.Step) {
	for _, s := range w.now.Statements {
		if s.Name == "turn around" && s.Denial == strict.Affirmed && !isAmongAlternatives(w.now, s) &&
			w.midway[s.Subject] != nil && !w.meanwhile(s, func(other *strict.Statement) bool { return other.Zones != nil }) {
			inside := w.midway[s.Subject]
			d.main.Conditions = joined(d.main.Conditions, inside)
			if w.now == w.event.Stages[len(w.event.Stages)-1] {
				exit = []query.Step{{Conditions: append(withName("Leaves", inside), negation(withName("Traverses", inside)...))}}
			}
		}
		if s.Zones != nil || s.Name == "cross" {
			delete(w.midway, s.Subject)
		}
		at := slices.IndexFunc(d.main.Conditions, isInside)
		if s.Name == "cross" && s.Aspect == strict.Starts && at >= 0 && len(w.now.Statements) == 1 && len(w.casts(s)) == 1 {
			w.midway[s.Subject] = d.main.Conditions[at : at+1]
		}
	}
	return exit
}

// passesIn reports whether a stage, if there is such, has an object do something in one frame, as it enters or leaves.
func (w *writer) passesIn(stage int, subject strict.Ref) bool {
	return stage >= 0 && stage < len(w.event.Stages) && slices.ContainsFunc(w.event.Stages[stage].Statements,
		func(s *strict.Statement) bool { return s.Subject == subject && s.Moment && s.Denial == strict.Affirmed })
}

// edgeToEdge has the object of a timed crossing seen outside just before and after it. An entry or an exit in the
// stage next to it may take that very frame, and then stands for it.
func (w *writer) edgeToEdge(d *draft) []query.Step {
	now := slices.Index(w.event.Stages, w.now)
	outside, steps := query.Step{Conditions: []query.Condition{negation(d.crossing...)}}, []query.Step{d.main}
	if !w.passesIn(now-1, d.crosser) {
		steps[0].LeastGap, steps[0].MostGap = noTime, noTime
		steps = slices.Insert(steps, 0, outside)
	}
	if !w.passesIn(now+1, d.crosser) {
		outside.LeastGap, outside.MostGap = noTime, noTime
		if at := slices.IndexFunc(d.crossing, isInside); at >= 0 {
			outside.Conditions = withName("Traverses", d.crossing[at:at+1])
			// An exit waits until the object is clear of the border, but any other condition must hold to the very edge.
			if covers(d.crossing, d.main.Conditions) && w.catalog.Has()&predicate.FrameRate != 0 {
				outside.MostGap = atOnce
			}
		}
		steps = append(steps, outside)
	}
	return steps
}

// inTow has the other object of "chases a mouse through the nest" be there too, within 10 s.
func (w *writer) inTow(d *draft, s *strict.Statement, step query.Step) error {
	if s.Name != "along" && s.Name != "cross" || s.Zones == nil || s.Aspect != strict.Whole {
		return nil
	}
	for _, verb := range w.now.Statements {
		if verb.Subject != s.Subject || verb.Denial != strict.Affirmed || verb.Objects == nil ||
			!slices.Contains([]string{"follow", "lead", "tailgate", "chase"}, verb.Name) {
			continue
		}
		others, inside := w.variables[verb.Objects[0].Group], slices.IndexFunc(step.Conditions, isInside)
		if inside < 0 || w.counted[verb.Objects[0].Group] {
			return &obstacle{words: s.Words, whole: true, misread: true, why: "it could be checked for only one of them"}
		}
		w.beyondRanking = true
		for _, other := range others {
			there := query.Renamed(step.Conditions[inside:inside+1], func(string) string { return other })
			away, _ := w.throughout(there, query.Of(2*soonAfter.Number, query.Seconds))
			d.main.Conditions = joined(d.main.Conditions, []query.Condition{negation(away...)})
		}
	}
	return nil
}
