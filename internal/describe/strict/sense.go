package strict

import (
	"cmp"
	"slices"

	"equivocal/internal/describe/english"
)

// sense is a match's phrase, or another that its words stand for in that place.
func (p *parser) sense(m match) *Phrase {
	switch first := p.token(p.at); {
	case m.phrase.Name == "park" && first.Text == "park" && p.subjects != nil && p.denial == Affirmed:
		return book().named("come to park") // "cars park", whose pattern would also take "parked"
	case m.phrase.Name == "queue" && first.Text == "queues" && p.subjects == nil:
		return book().named("queue of")
	case m.phrase.Name == "stand" && first.IsAny([]string{"stop", "halt"}) && p.starts("perfect", p.at-1) &&
		!p.relative && p.denial == Affirmed && len(p.event.Stages) > 1 && p.stage.While == "":
		return book().named("stop") // "before the car has stopped"
	case m.phrase.Name == "outside" && first.Text == "off" && p.joiner == "" && !p.copular && p.verb != nil &&
		slices.Contains([]string{"turn", "turn left", "turn right", "turn sharply", "reverse"}, p.verb.Name):
		return book().named("leave") // "turns off the road"
	}
	return m.phrase
}

// faceOncoming has the "oncoming" of "an oncoming car passes a cyclist" be so to the cyclist, unless the camera drives.
func (p *parser) faceOncoming() {
	for _, stage := range p.event.Stages {
		for _, s := range stage.Statements {
			verb := slices.IndexFunc(stage.Statements, func(verb *Statement) bool {
				return verb.Subject == s.Subject && len(verb.Objects) == 1 && p.event.Groups[verb.Objects[0].Group].Least == 1 &&
					(p.isA(verb.Objects[0], "vehicle") || p.isA(verb.Objects[0], "rider"))
			})
			if !p.Ego && s.Name == "opposite direction" && s.Objects == nil && verb >= 0 {
				s.Objects = stage.Statements[verb].Objects
			}
		}
	}
}

// misleads reports whether a phrase's words have another sense where they stand.
func (p *parser) misleads(m match) bool {
	if p.verb != nil && p.verb.Name == "pass the ball" && p.joiner == "" && !p.relative &&
		(!m.phrase.Place || m.phrase.Name == "origin") { // "at 20 m/s" is said of the ball, and not of a player
		return true
	}
	if aspect, end := p.aspectAt(p.at); aspect != Whole && m.at <= end {
		return true
	}
	if p.denial != Affirmed && (m.phrase.Place || m.bounds != nil) && (p.starts("keep", p.at-1) || p.starts("keep", p.at)) {
		return true // one that "does not keep 2 s behind" is closer at some time, and not always further
	}
	if p.Game && p.subjects == nil && p.starts("stroke", p.at) && !p.token(p.at).Participle() && !m.phrase.Has("ball") {
		return true // "a cross into the box" is one of the ball
	}
	if p.token(p.at).Is("back") && p.token(p.at).Text != "back" && m.phrase.Name == "enter" {
		return true // what "backs into" a bay is reversing
	}
	if p.verb != nil && (p.verb.Name == "tailgate" || p.verb.Name == "lead") && p.joiner == "" && !p.relative &&
		m.zones != nil && p.token(p.at).IsAny([]string{"into", "onto", "out", "off", "across"}) {
		return true // which both would do, one after the other
	}
	switch m.phrase.Name {
	case "enter": // one that "enters and goes back" does not enter again
		return p.verb != nil && p.verb.Name == "enter" && p.token(m.at-1).IsAny([]string{"back", "return"})
	case "sit": // a pose, except of a vehicle
		return p.token(p.at).Text == "sitting" && (p.subjects == nil || !p.isA(*cmp.Or(p.landmark, &p.subjects[0]), "vehicle"))
	case "side by side": // six that ride "two abreast" are not in one row
		return p.token(p.at).Text == "two" && p.subjects != nil && p.event.Groups[p.subjects[0].Group].Least > 2
	case "head on": // which may be a verb, as in "cars head on through the junction"
		return p.subjects != nil && p.verb == nil && !p.copular
	case "origin":
		return p.denial != Affirmed
	case "pass": // in a game, the ball may be meant
		return p.Game && m.objects == nil && (p.subjects == nil || p.implied || p.isPerson(p.subjects[0]))
	case "pass the ball": // as a second one would have to be at the time of the first
		return p.relative && p.focus != nil
	case "in": // "in a line" is a formation
		return p.token(p.at).Text != "on" && p.IsLine(m.zones[0][0])
	case "distance", "from a zone": // "runs 30 m to the ball" is a way travelled
		return p.followsMotion() && !p.starts("closer", p.at) && p.token(p.at).Text != "at" &&
			slices.ContainsFunc(p.tokens[p.at+1:m.at], func(t english.Token) bool { return t.Text == "to" })
	case "near": // "goes around a cyclist" is more than being near one, and one that "stands around" may be alone
		return p.token(p.at).Text == "around" && (p.followsMotion() || m.objects == nil && !p.isOfNone())
	case "behind": // one that "pulls out" joins the other's lane, and does not just move off in it
		return p.verb != nil && p.verb.Name == "start" && p.token(p.at-1).Text == "out"
	case "nearest": // "the nearest opponent" is not what is nearest to one
		next := p.past("the", p.at) + 1
		return p.token(next).Text != "to" && !p.starts("article", next) && !m.objects[0].definite &&
			m.objects[0].pronoun == ""
	case "leave": // "gets out" is of a zone only for what was in it
		return p.verb == nil && p.token(m.at-1).Text == "out"
	case "left", "right": // a way to go, and no half of the picture, in "keeps left" and "changes lane to the left"
		return m.objects == nil && !p.token(p.at).IsAny([]string{"on", "at"}) &&
			(p.verb != nil && p.verb.Event || p.token(p.at-1).Is("keep"))
	}
	return false
}

// isOfNone reports whether nothing has yet been said of a subject such as "no cars".
func (p *parser) isOfNone() bool {
	return p.verb == nil && p.subjects != nil && p.event.Groups[p.subjects[0].Group].Most == 0
}

func (p *parser) followsMotion() bool {
	return p.verb != nil && (p.verb.Name == "move" || slices.Contains(gaits, p.verb.Name))
}

// agrees reports whether a verb can stand here. That keeps "the bus stop" from being a bus that stops, and
// "stops turning" from being both.
func (p *parser) agrees(m match, subjects []Ref) bool {
	if p.joiner != "" || p.copular || p.denial != Affirmed || p.implied || m.subject != nil ||
		p.bareVerb && (p.verb == nil || p.verb.Setting) || m.phrase.Name == "head on" ||
		m.phrase.hasSubject() || m.measure.name != "" && p.starts("measure", p.at) {
		return true
	}
	if p.verb != nil && p.starts("aspect", p.at-1) && p.token(p.at).Participle() {
		return false
	}
	group := p.event.Groups[subjects[0].Group]
	inflected := slices.ContainsFunc(p.tokens[p.at:m.at], func(t english.Token) bool {
		return t.Participle() || t.EndsInS()
	})
	return inflected || len(subjects) > 1 || group.Plural || group.Least != 1 || group.Counted || m.phrase.Saved ||
		slices.Contains(group.Nouns, english.Ego) || p.starts("irregular-past", p.at) || m.passive || p.starts("be", p.at)
}
