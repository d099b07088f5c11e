package describe

import (
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// recallVisit adds the earlier time in a zone that going back into it implies, unless the sentence has told of that.
func (w *writer) recallVisit(d *draft, s *strict.Statement, entry query.Step) {
	if s.Name != "enter" || w.names.IsLine(s.Zones[0][0]) || !hasWord(s, "return", "back") {
		return
	}
	before := w.event.Stages[:slices.Index(w.event.Stages, w.now)]
	there := func(stage *strict.Stage) bool {
		return slices.ContainsFunc(stage.Statements, func(other *strict.Statement) bool {
			return other.Subject == s.Subject && slices.ContainsFunc(other.Zones, func(zones []string) bool {
				return slices.Equal(zones, s.Zones[0])
			})
		})
	}
	switch {
	case len(before) == 0:
		d.earlier = joined(d.earlier, withName("Leaves", entry.Conditions))
	case slices.ContainsFunc(before, there):
	case isAbout(before[0], s.Subject) && isAbout(before[len(before)-1], s.Subject) && w.now.Gap == nil &&
		!w.query.Within.Given && w.query.Steps[0].Conditions[0].Name != "Appears":
		inside := withName("Inside", entry.Conditions)
		w.outset, d.earlier = joined(w.outset, inside), joined(d.earlier, []query.Condition{negation(inside...)})
	default:
		w.tell(fmt.Sprintf("%q is any entry; to ask for an earlier visit, say that it leaves there first", s.Words))
	}
}

// checkPlace refuses words for a way to go that the zone which they name cannot show. Nor can the ranking.
func (w *writer) checkPlace(s *strict.Statement, stage *strict.Stage) error {
	if strings.HasPrefix(s.Name, "mid ") && !s.Saved {
		w.tell(fmt.Sprintf("%q is anywhere on it", s.Words))
	}
	if s.Zones == nil || s.Saved {
		return nil
	}
	if s.Name == "spend" && stage.Lasts != nil {
		w.tell(fmt.Sprintf("%q is the length of one visit, and not a total", s.Words))
	}
	if isAgainstLane(s, stage) {
		return cannot(s.Words, `a direction is known only by the lanes' names; say "the wrong way"`)
	}
	if s.Name == "along" && w.names.IsLine(s.Zones[0][0]) && hasWord(s, "along", "down", "up", "on") {
		return &obstacle{words: s.Words, why: `only a crossing of a line can be seen; say "near"`, misread: true}
	}
	if why := w.needsBearing(s); why != "" {
		return &obstacle{words: s.Words, why: why, unread: true}
	}
	for _, t := range english.Spell(s.Words) {
		passes := s.Name == "beyond" && t.IsAny([]string{"past", "after", "beyond"}) ||
			s.Name == "on the near side" && t.Text == "behind" ||
			(s.Name == "cross" || s.Name == "end of cross") && t.IsAny([]string{"past", "pass", "by"}) &&
				!strings.Contains(s.Words, "crossed") && !hasWord(s, "across")
		if passes && !w.liesAcross(s) {
			o := &obstacle{words: s.Words, misread: true}
			o.why = "the zone may lie beside the way, and then has no near or far side"
			if o.instead = s.Words[:t.From] + "beside" + s.Words[t.To:]; t.Is("pass") {
				o.instead = s.Words[:t.From] + "moving beside" + strings.TrimPrefix(s.Words[t.To:], " by")
			}
			return o
		}
	}
	return nil
}

// drivesBy reports whether a step has a moving vehicle at a place that may be short. The faster it goes, the briefer.
func (w *writer) drivesBy(s *strict.Statement, step query.Step) bool {
	drives := func(ref strict.Ref) bool {
		return !w.walks(ref) && resting(w.event, s, ref) == nil &&
			!w.says(ref, func(other *strict.Statement) bool { return other.Name == "move" && other.Denial != strict.Affirmed })
	}
	switch {
	case s.Name == "distance" || s.Name == "from a zone":
		keepsUp := w.meanwhile(s, func(other *strict.Statement) bool { return other != s && other.Objects != nil })
		return !s.Stays && !keepsUp && s.Bounds != nil && isMost(s.Bounds[len(s.Bounds)-1]) &&
			(drives(s.Subject) || slices.ContainsFunc(s.Objects, drives))
	case !drives(s.Subject) || !slices.ContainsFunc(step.Conditions, isInside) || isRoute(s):
		return false
	case slices.Contains(atRest, s.Name):
		return s.Denial != strict.Affirmed // "fails to yield"
	}
	return s.Zones != nil && !slices.ContainsFunc(s.Zones[0], w.isRoadway)
}

func (w *writer) isRoadway(zone string) bool {
	return slices.Contains(w.names.ZonesFor("road"), zone) || strict.Zone{Name: zone}.IsLane()
}

// onTheWay are the places that vehicles pass by going through them.
var onTheWay = []string{"crosswalk", "intersection", "roundabout", "bridge", "tunnel", "stop line"}

// liesAcross reports whether a statement's subject can get past its zone only by way of it.
func (w *writer) liesAcross(s *strict.Statement) bool {
	return !slices.ContainsFunc(w.names.Zones, func(z strict.Zone) bool {
		return slices.Contains(s.Zones[0], z.Name) && !z.Line && (w.walks(s.Subject) || !slices.Contains(onTheWay, z.Place))
	})
}

// needsBearing says why a motion on a road cannot be told from the usual one there, or returns "". A zone has no
// direction, so whatever moves in it is taken to go as its kind does: pedestrians across a road, and vehicles along.
func (w *writer) needsBearing(s *strict.Statement) string {
	switch {
	case !slices.ContainsFunc(s.Zones[0], w.isRoadway):
	case (s.Name == "cross" || s.Name == "follow across" && hasWord(s, "across")) && !w.walks(s.Subject) &&
		w.is(s.Subject, "vehicle", "rider", "bicycle"):
		return `a zone has no direction, so it would also find what goes along it; say "from A to B" or "enters"`
	case s.Name == "along" && w.is(s.Subject, "pedestrian") && hasWord(s, "along", "down", "up"):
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

func hasWord(s *strict.Statement, words ...string) bool {
	return slices.ContainsFunc(english.Spell(s.Words), func(t english.Token) bool { return t.IsAny(words) })
}
