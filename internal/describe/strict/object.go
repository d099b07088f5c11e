package strict

import (
	"slices"
	"strings"

	"equivocal/internal/query"
)

// findObjects gives a statement the objects that its phrase needs, and returns its subjects.
func (p *parser) findObjects(s *Statement, m match, subjects []Ref) ([]Ref, bool) {
	if !s.binary {
		return subjects, m.objects == nil
	}
	first := &p.event.Groups[subjects[0].Group]
	mutual := len(m.objects) == 1 && m.objects[0].pronoun == "each other"
	if s.Mutual = mutual && s.both; m.objects != nil && !mutual {
		return subjects, p.referToObjects(s, m, subjects)
	}
	reciprocal := mutual || p.ends("mutual", m.at) || !p.Ego && p.ends("same-way", m.at)
	switch {
	case !mutual && p.focus != nil:
		s.Objects = p.subjects[:1]
	case !mutual && p.partner != nil:
		s.Objects = []Ref{*p.partner}
	case len(subjects) == 2:
		s.Objects = subjects[1:]
		return subjects[:1], true
	case len(subjects) > 2:
		return nil, false
	case first.Least > 1 && (reciprocal || !s.View) || first.Plural && reciprocal:
		first.Least, s.Objects = max(first.Least, 2), subjects
	case mutual && !p.implied:
		return nil, false
	case p.earlier != nil && (s.View || s.Place || p.isLeftOut(p.earlier[0], s, subjects[0])):
		s.Objects = p.earlier[:1]
		return subjects, len(p.earlier) == 1
	case s.Name == "distance" && !p.implied: // "stops within 10 m" is not near just anything
		return nil, false
	case !s.View:
		other := p.addAnything()
		if s.walker {
			p.event.Groups[other.Group].Nouns = []string{"pedestrian"}
		}
		s.Objects, p.partner = []Ref{other}, &other
		p.absent(s, other)
	}
	return subjects, true
}

// isLeftOut reports whether an earlier subject is what a verb has left out: "a bus stops before a car passes".
func (p *parser) isLeftOut(ref Ref, s *Statement, subject Ref) bool {
	if p.isA(ref, "pedestrian") && p.isA(subject, "vehicle") &&
		slices.Contains([]string{"overtake", "cut in", "tailgate"}, s.Name) {
		return false
	}
	group := p.event.Groups[ref.Group]
	return ref.Group != subject.Group && group.Least == 1 && group.Most == query.Unbounded && !group.Anonymous &&
		(!s.walker || p.isPerson(ref))
}

// namePassed takes the next subject for what is passed in "after a car passes, a pedestrian crosses".
func (p *parser) namePassed() {
	var (
		passing *Statement
		during  *Stage
	)
	for _, stage := range p.event.Stages {
		for _, s := range stage.Statements {
			switch {
			case passing == nil:
				if slices.Contains([]string{"pass", "overtake", "cut in"}, s.Name) && s.Denial == Affirmed && len(s.Objects) == 1 &&
					p.event.Groups[s.Objects[0].Group].Words == "" && slices.Contains(stage.Groups, s.Objects[0].Group) {
					passing, during = s, stage
				}
			case s.Name == passing.Name || slices.Contains(s.Objects, passing.Objects[0]):
				return
			case !s.Setting:
				if named := s.Subject.Group; named > passing.Objects[0].Group && p.isLeftOut(s.Subject, passing, passing.Subject) {
					stage.Groups = slices.DeleteFunc(stage.Groups, func(g int) bool { return g == named })
					during.Groups[slices.Index(during.Groups, passing.Objects[0].Group)] = named
					passing.Objects = []Ref{{Group: named}}
				}
				return
			}
		}
	}
}

func (p *parser) referToObjects(s *Statement, m match, subjects []Ref) bool {
	for _, phrase := range m.objects {
		known := len(p.event.Groups)
		object, ok := p.refer(phrase, subjects)
		if !ok || s.singular && (phrase.any || phrase.Plural) {
			return false
		}
		whole := phrase.Plural && strings.HasPrefix(strings.ToLower(phrase.Words), "the ") // "the other mice"
		switch s.Objects = append(s.Objects, object); {
		case object.Group < known || phrase.definite && !phrase.Plural && !phrase.any:
		case s.Denial == Affirmed && (s.compares && (whole || phrase.any) ||
			whole && phrase.Other && (s.Name == "ahead" || s.Name == "behind")):
			return false // which is said of all of them
		case s.Denial == Affirmed && s.keepsAway() && (phrase.all || phrase.any || phrase.Plural):
			group := &p.event.Groups[object.Group]
			s.Every, group.Least, group.Most = true, 0, 0
		case phrase.all:
			return false
		case phrase.definite:
		default:
			p.absent(s, object)
		}
	}
	object := s.Objects[len(s.Objects)-1]
	p.oppose(subjects[0], object)
	if p.landmark = &object; p.focus == nil {
		p.partner = &object
	}
	if m.objects[0].pronoun == "it" || p.isPerson(object) && m.objects[len(m.objects)-1].end == 0 { // or is unspoken
		p.landmark = nil
	}
	if p.implied && strings.HasPrefix(strings.ToLower(m.objects[0].Words), "another ") { // "contact with another mouse"
		p.event.Groups[subjects[0].Group].Nouns = p.event.Groups[s.Objects[0].Group].Nouns
	}
	return true
}

// oppose makes the subject of "two opponents near a player" that player's opponents, and not each other's.
func (p *parser) oppose(subject, object Ref) {
	for _, s := range p.stage.Statements {
		if s.Name == "opponent" && s.Subject == subject && (s.Objects == nil || s.Objects[0] == subject) &&
			p.isA(object, "player") {
			s.Objects = []Ref{object}
		}
	}
}

// keepsAway reports whether a statement sets a least distance, or time, between its objects.
func (s *Statement) keepsAway() bool {
	if len(s.Bounds) == 1 {
		return strings.HasPrefix(s.Bounds[0].Operator, ">") &&
			slices.Contains([]string{"distance", "measure", "clearance"}, s.Name)
	}
	return s.Name == "far"
}

// absent turns "not near a van" into "near no van".
func (p *parser) absent(s *Statement, object Ref) {
	group := &p.event.Groups[object.Group]
	if s.Denial == Affirmed || s.Denied != nil || s.keepsAway() || group.Least != 1 || group.Most != query.Unbounded {
		return
	}
	group.Least, group.Most = 0, 0
	if s.Denial == Not {
		s.Denial = Affirmed
	}
}
