package strict

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/internal/query"
)

// predicate reads one phrase, and states it of the subjects or of the object that it describes.
func (p *parser) predicate() bool {
	from, m := p.at, p.phraseAt(p.at)
	if m.phrase != nil && m.measure.name != "" {
		m.phrase = m.measure.phrase(m)
	}
	if m.phrase == nil || p.misleads(m) {
		return false
	}
	m.phrase = p.sense(m)
	if _, end := p.qualitiesAt(from); end > m.at || m.at <= p.past("be", from) || !p.findSubject(m) {
		return false
	}
	s := Statement{Phrase: m.phrase, Words: p.words(from, m.at), Zones: m.zones, Bounds: m.bounds, Denial: p.denial}
	s.from, s.participle, s.mentions = from, p.token(from).Participle(), m.mentions
	s.Progressive = s.participle && !p.token(from).Past()
	s.Copular, s.Relative = p.copular, p.relative && !p.copular
	s.Prior = p.ends("without", from) || p.ends("without", from-1) && p.starts("perfect", from-1)
	s.First = s.Prior && p.token(from-1).Text == "first"
	p.readAspect(&s, from)
	verb := !p.starts("modifier", from)
	subjects := p.attach(m, from, verb)
	finite := !p.relative && p.joiner == "" && (p.copular || verb && !p.token(from).Participle())
	claim := finite || p.event.Groups[subjects[0].Group].team && p.verb == nil && m.phrase.Place
	if verb && !p.agrees(m, subjects) || claim && !p.claimOfAll(m, subjects) {
		return false
	}
	if finite && verb && p.focus == nil && p.verb != nil { // in "a bus going west stops", all before is a setting
		for _, before := range p.stage.Statements {
			before.Setting = before.Setting || slices.Contains(subjects, before.Subject)
		}
	}
	if finite && verb && p.focus == nil && p.verb != nil && p.stage.Lasts != nil && m.phrase.Event && !m.phrase.binary &&
		p.denial == Affirmed {
		p.newStage("then") // "a car parked for 2 min pulls away"
	}
	runners := subjects
	s.finite = finite
	if p.focus == nil {
		s.Setting = !verb && !p.copular && (p.verb == nil || p.verb.Setting)
		m.at = p.readDenial(&s, m, verb)
		p.separate(&s, verb)
	}
	last := p.stage.Statements
	if s.Or = p.joiner == "or"; s.Or && (len(last) == 0 || len(subjects) > 1) {
		return false
	}
	if s.Or && s.Denial == Affirmed && last[len(last)-1].Denial != Affirmed { // "not moving or turning" denies both
		s.Or, s.Denial = false, last[len(last)-1].Denial
	}
	if s.Denial == Not && s.Event && (!p.token(from).Participle() || s.Moment && p.token(from).Past()) {
		s.Denial = Without // "does not stop", "is not overtaken"
	}
	if p.copular && p.starts("lasting-be", from-1) && !p.starts("or", m.at) {
		s.keepLimit()
	}
	s.Passive = m.passive || s.binary && m.objects == nil && p.copular && p.token(from).Past() && !s.View
	subjects, ok := p.findObjects(&s, m, subjects)
	if !ok || !p.applyAspect(&s, m) || !p.stateGait(m.gait, &s, runners) {
		return false
	}
	if p.stage.While == "" && !s.Or && s.reverses(subjects[0], p.stage.Statements) {
		p.newStage("then")
	}
	if m.parts[1] != "" {
		s.Objects = []Ref{{s.Objects[0].Group, m.parts[1]}}
	}
	for _, s.Subject = range subjects {
		s.Subject.Keypoint = cmp.Or(m.parts[0], s.Subject.Keypoint)
		p.state(s)
	}
	if s.Denial == Never && m.lasts != nil { // "never leaves for 10 s" is about each absence
		return false
	}
	if p.stage.Lasts != nil && (m.lasts != nil || s.Moment && s.Denial == Affirmed && len(last) > 0) {
		return false
	}
	p.stage.Lasts = append(p.stage.Lasts, m.lasts...)
	if m.zones != nil {
		p.lastZone = m.zones[len(m.zones)-1]
	}
	p.at, p.joiner, p.denial, p.aspect, p.copular, p.relative = m.at, "", Affirmed, Whole, false, false
	return true
}

// readAspect notes what "stays", "keeps" or "starts to" says of the phrase after it.
func (p *parser) readAspect(s *Statement, from int) {
	if !p.copular {
		return
	}
	goesOn := p.starts("lasting-be", from-1)
	s.Stays, s.Aspect = goesOn && s.Place, p.aspect
	if goesOn && p.token(from).Participle() && !p.token(from).Past() &&
		(s.Moment || s.State && s.Event || s.Name == "switch lanes") {
		p.stage.Times = 2 // "keeps stopping"
	}
}

// claimOfAll takes "all rats are in the nest" as a count of those that are not. It reports false where that would
// not say the same: if other words have narrowed the group, or its objects need not do it at one time.
func (p *parser) claimOfAll(m match, subjects []Ref) bool {
	group := &p.event.Groups[subjects[0].Group]
	if group.team && m.phrase.Has("ball") || group.Least > 1 && !group.Counted && p.denial == Affirmed { // "all three"
		group.all, group.Plural = false, false
	}
	if !group.all || group.Every {
		return true
	}
	if len(p.event.Groups) > 1 || len(p.stage.Statements) > 0 || group.Least > 1 || p.denial != Affirmed ||
		m.phrase.Event && (!m.phrase.State || m.phrase.binary) || m.phrase.binary && (m.objects == nil || !m.objects[0].definite) {
		return false
	}
	group.Every, group.Least, group.Most = true, 0, 0
	return true
}

// stateGait adds what the verb of "runs across the road" says, unless a least speed is given.
// It cannot be denied along with the rest, so "walks" is then any motion, as it is among alternatives.
func (p *parser) stateGait(gait string, s *Statement, subjects []Ref) bool {
	if gait == "" || s.Or || s.Denial != Affirmed {
		return gait == "" || gait == "walk"
	}
	if s.Bounds != nil && slices.Contains(quantities["speed"], s.Bounds[0].Amount.Dimension()) &&
		(gait == "walk" || !strings.HasPrefix(s.Bounds[0].Operator, "<")) {
		return true
	}
	if s.Aspect != Whole {
		s.Gait = book().named(gait)
		return true
	}
	for _, subject := range subjects {
		p.state(Statement{Phrase: book().named(gait), Words: s.Words, Subject: subject})
	}
	return true
}

// findSubject takes the subject that a pattern has read, or implies one where a clause opens without.
func (p *parser) findSubject(m match) bool {
	if m.subject == nil && !m.phrase.hasSubject() {
		if p.subjects == nil {
			p.clause = clause{subjects: []Ref{p.addAnything()}, implied: true}
			p.fronted = &Ref{Group: p.subjects[0].Group}
		}
		return true
	}
	if !p.opensClause() {
		return false
	}
	if m.subject == nil {
		p.earlier, p.clause = p.subjects, clause{subjects: []Ref{p.addAnything()}}
	} else if p.verb = (&Statement{Phrase: m.phrase}); !p.introduce(m.subject) {
		return false
	}
	p.joiner, p.verb = "", nil
	group := &p.event.Groups[p.subjects[0].Group]
	if m.phrase.none {
		indefinite := group.Least == 1 && group.Most == query.Unbounded
		group.Least, group.Most = 0, 0
		return indefinite
	}
	if m.phrase.many && group.Least == 0 { // "a queue of fewer than five" is still a queue
		if group.Least = 2; group.Most < group.Least {
			return false
		}
	}
	if m.phrase.many && group.Least == 1 {
		group.Least, group.Plural = smallestCrowd, false
	}
	group.Counted, group.Anonymous = group.Counted || m.phrase.many, m.phrase.some
	return true
}

// smallestCrowd is how many make a queue or a group, where the sentence does not say.
const smallestCrowd = 3

// attach decides whom a phrase is about. A place or a participle straight after an object describes that object,
// and a finite verb is the subject's.
func (p *parser) attach(m match, from int, verb bool) []Ref {
	participle := p.token(from).Participle()
	switch {
	case p.relative:
	case verb && !participle || p.denial == Without:
		p.focus = nil
	case p.landmark != nil && (verb || m.phrase.Place && m.bounds == nil):
		p.focus = p.landmark
	case verb && len(p.subjects) == 2 && p.verb == nil && !p.copular && !m.phrase.binary && p.isDescribed(p.subjects[0]):
		p.focus = &p.subjects[1] // "a turning car and a cyclist going straight"
	}
	if p.landmark = nil; p.focus != nil {
		return []Ref{*p.focus}
	}
	return p.subjects
}

func (p *parser) isDescribed(ref Ref) bool {
	return slices.ContainsFunc(p.stage.Statements, func(s *Statement) bool { return s.Subject == ref })
}

func (p *parser) state(s Statement) {
	if with := p.with; with != nil && s.Subject.Group == with.Objects[0].Group &&
		(len(s.Objects) > 0 && s.Objects[0].Group == with.Subject.Group ||
			s.Zones != nil && p.event.Groups[s.Subject.Group].Most == 0) {
		p.stage.Statements = slices.DeleteFunc(p.stage.Statements, func(known *Statement) bool { return known == with })
	}
	if s.Name == "measure" && (strings.HasPrefix(s.Wordings[0], "{TTC(") || strings.HasPrefix(s.Wordings[0], "{PET(")) {
		p.stage.Statements = slices.DeleteFunc(p.stage.Statements, func(known *Statement) bool { // which it defines
			return known.Name == "near miss" && known.Denial == Affirmed && known.Subject == s.Subject &&
				slices.Equal(known.Objects, s.Objects)
		})
	}
	p.stage.Statements = append(p.stage.Statements, &s)
	if p.focus == nil {
		p.verb = &s
	}
}
