package strict

import "slices"

// separate starts a new stage where "and" joins things that are done in turn: "slows down and stops".
func (p *parser) separate(s *Statement, verb bool) {
	before := p.verb
	if before != nil && p.ends("be", before.from) && !before.Event && !s.Event && p.stage.Lasts == nil &&
		s.Aspect == Whole && (s.participle || p.token(s.from).Past()) && !p.goesOn() {
		return // in "is stopped and moving" one "is" serves both
	}
	if p.joiner == "and" && before != nil && (verb || s.Moment || s.Stays) && !before.Setting && before.Denial == Affirmed &&
		s.Denial == Affirmed &&
		(p.listsSteps() || before.Event && (s.Event || s.Aspect != Whole) || before.Moment || before.State || s.State ||
			p.stage.Lasts != nil) &&
		slices.Contains(p.stage.Statements, before) {
		p.newStage("then")
		p.listed++
		switch {
		case len(before.Zones) != 1:
		case before.Name == "enter" && (s.State && s.Name != "start" || s.Name == "loiter") && !p.IsLine(before.Zones[0][0]):
			p.sequels = append(p.sequels, sequel{p.stage, before, "in"})
		case slices.Contains([]string{"enter", "leave", "cross"}, before.Name) &&
			slices.Contains([]string{"turn", "turn left", "turn right"}, s.Name):
			p.sequels = append(p.sequels, sequel{p.stage, before, "about a zone"})
		}
	}
}

// listsSteps reports whether a comma has come as in "walks, jogs and then sprints".
func (p *parser) listsSteps() bool {
	return p.token(p.at-1).Text == "," && p.token(p.at).EndsInS() && p.goesOn()
}

// reverses reports whether a verb has two objects part that were said to close in, or the other way round, as in
// "he approaches her and she moves away".
func (s *Statement) reverses(subject Ref, said []*Statement) bool {
	opposite := map[string]string{"approach": "recede", "recede": "approach"}[s.Name]
	return opposite != "" && s.Denial == Affirmed && len(s.Objects) == 1 && slices.ContainsFunc(said, func(t *Statement) bool {
		return t.Name == opposite && t.Denial == Affirmed && !t.Setting && len(t.Objects) == 1 &&
			(t.Subject == subject && t.Objects[0] == s.Objects[0] || t.Subject == s.Objects[0] && t.Objects[0] == subject)
	})
}

// sequel is the stage of "and stops" or "and turns", after a passage.
type sequel struct {
	*Stage
	passage *Statement
	place   string // the phrase that ties it to the passage's zone
}

// placeSequels has an object that "enters the junction and stops" stop there, and one that "leaves the side street and
// turns" turn close to it, unless the sentence says where.
func (p *parser) placeSequels() {
	for _, next := range p.sequels {
		if slices.ContainsFunc(next.Statements, func(s *Statement) bool {
			return s.Subject == next.passage.Subject &&
				(s.Place || s.Zones != nil || s.Objects != nil || s.Or || s.Denial != Affirmed && next.place != "in")
		}) {
			continue
		}
		next.Statements = append(next.Statements, &Statement{
			Phrase: book().named(next.place), Words: next.passage.Words, Subject: next.passage.Subject, Zones: next.passage.Zones,
			from: next.passage.from, mentions: next.passage.mentions,
		})
	}
}
