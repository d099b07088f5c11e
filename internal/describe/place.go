package describe

import (
	"slices"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
)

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
