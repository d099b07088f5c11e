package describe

import (
	"slices"
	"strings"

	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// Times around the start or the end of something.
var (
	flicker  = query.Of(0.5, query.Seconds) // the most between its being false and its being true
	reaction = query.Of(3, query.Seconds)   // the same, where something else happens "when" it starts
	ended    = query.Of(1, query.Seconds)   // the least for which what has ended is false
)

// statement gives the steps of a statement about some variables. A denial is left to the caller, unless the phrase
// has its own wording for it.
func (w *writer) statement(s *strict.Statement, cast []string) ([]query.Step, error) {
	if s.Aspect == strict.Whole {
		return w.wordWhole(s, cast)
	}
	whole := s // whose place in the sentence some wordings depend on
	if s.Aspect >= strict.Stops {
		copied := *s
		copied.Phrase, whole = s.Changing, &copied
	}
	steps, err := w.wordWhole(whole, cast)
	if err != nil {
		return nil, err
	}
	during := steps[len(steps)-1]
	if s.Gait != nil {
		gait, err := w.wordWhole(&strict.Statement{Phrase: s.Gait, Words: s.Words, Subject: s.Subject}, cast[:1])
		if err != nil {
			return nil, err
		}
		during.Conditions = joined(gait[0].Conditions, during.Conditions)
	}
	if len(steps) > 1 || whole.Moment || isInstant(during.Conditions) {
		return append(steps[:len(steps)-1], during), w.checkIndivisible(s, during)
	}
	absent := []query.Condition{negation(essence(whole, during.Conditions)...)}
	first, second := during, query.Step{Conditions: absent, Least: ended}
	if s.Aspect == strict.Starts {
		first, second = query.Step{Conditions: absent, Least: pause}, during
	}
	// A crossing goes from edge to edge, whatever pauses it has, though one who waits may do so just inside.
	if at := slices.IndexFunc(during.Conditions, isInside); at >= 0 && whole.Name == "cross" {
		waits := func(other *strict.Statement) bool { return slices.Contains(atRest, other.Name) }
		if inside := during.Conditions[at : at+1]; s.Aspect == strict.Finishes {
			return []query.Step{{Conditions: withName("Leaves", inside)}}, nil
		} else if s.Aspect == strict.Starts && !w.says(s.Subject, waits) {
			first = query.Step{Conditions: withName("Enters", inside)}
		}
	}
	if s.Aspect != strict.NoLonger {
		second.LeastGap, second.MostGap = noTime, flicker
		if w.meanwhile(s, func(other *strict.Statement) bool { return other.Event }) {
			second.MostGap = reaction
		}
	}
	return []query.Step{first, second}, nil
}

// essence leaves out how near an approach must be, since what only comes into range has not started to approach.
func essence(s *strict.Statement, conditions []query.Condition) []query.Condition {
	if !strings.HasPrefix(s.Name, "approach") && !strings.HasPrefix(s.Name, "recede") || s.Objects == nil && s.Zones == nil {
		return conditions
	}
	motion := slices.DeleteFunc(slices.Clone(conditions), func(c query.Condition) bool {
		l, _ := limitOf(c)
		return l.measure.Name == "Distance" || c.Name == "AheadOf" && s.Name == "approach"
	})
	if len(motion) == 0 {
		return conditions
	}
	return motion
}

// checkIndivisible refuses a part of what the tracks show only once it is complete, such as an overtake.
func (w *writer) checkIndivisible(s *strict.Statement, last query.Step) error {
	switch {
	case s.Aspect == strict.Stops || s.Aspect == strict.NoLonger:
		return cannot(s.Words, "it does not go on for a time, so it has no end to look for")
	case s.Aspect == strict.Starts && !isInstant(last.Conditions) &&
		w.meanwhile(s, func(other *strict.Statement) bool { return !other.Place || other.Subject != s.Subject }):
		return cannot(s.Words, "only the whole of it can be seen, and not what holds as it starts")
	}
	return nil
}

// meanwhile reports whether something of some kind is said to happen at the same time as a statement.
func (w *writer) meanwhile(s *strict.Statement, kind func(*strict.Statement) bool) bool {
	return slices.ContainsFunc(w.now.Statements, func(other *strict.Statement) bool {
		return other != s && !other.Setting && kind(other)
	})
}

func isInside(c query.Condition) bool {
	return c.Name == "Inside" || c.Op == query.Or && isInside(c.Parts[0][0])
}
