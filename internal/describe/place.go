package describe

import (
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
)

// returns reports whether a statement is of going back into a zone, which the sentence has not said was left.
func (w *writer) returns(s *strict.Statement) bool {
	return s.Name == "enter" && w.now == w.event.Stages[0] && !w.names.IsLine(s.Zones[0][0]) &&
		slices.ContainsFunc(english.Spell(s.Words), func(t english.Token) bool { return t.Is("return") || t.Text == "back" })
}

// checkPlace refuses words for a way to go that the zone which they name cannot show. Nor can the ranking.
func (w *writer) checkPlace(s *strict.Statement, stage *strict.Stage) error {
	if s.Zones == nil || s.Saved {
		return nil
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
	case !slices.ContainsFunc(s.Zones[0], func(zone string) bool {
		return slices.Contains(w.names.ZonesFor("road"), zone) || strict.Zone{Name: zone}.IsLane()
	}):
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
