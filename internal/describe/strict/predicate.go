package strict

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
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
	s.from, s.participle = from, p.token(from).Participle()
	s.Progressive = s.participle && !p.token(from).Past()
	s.Prior = p.ends("without", from) || p.ends("without", from-1) && p.starts("perfect", from-1)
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

// reverses reports whether a verb has two objects part that were said to close in, or the other way round, as in
// "he approaches her and she moves away".
func (s *Statement) reverses(subject Ref, said []*Statement) bool {
	opposite := map[string]string{"approach": "recede", "recede": "approach"}[s.Name]
	return opposite != "" && s.Denial == Affirmed && len(s.Objects) == 1 && slices.ContainsFunc(said, func(t *Statement) bool {
		return t.Name == opposite && t.Denial == Affirmed && !t.Setting && len(t.Objects) == 1 &&
			(t.Subject == subject && t.Objects[0] == s.Objects[0] || t.Subject == s.Objects[0] && t.Objects[0] == subject)
	})
}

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
	}
	return m.phrase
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
	case "sit": // a pose, except of a vehicle
		return p.token(p.at).Text == "sitting" && (p.subjects == nil || !p.isA(*cmp.Or(p.landmark, &p.subjects[0]), "vehicle"))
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
	case "near": // "goes around a cyclist" is more than being near one
		return p.token(p.at).Text == "around" && p.followsMotion()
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

func (p *parser) followsMotion() bool {
	return p.verb != nil && (p.verb.Name == "move" || slices.Contains(gaits, p.verb.Name))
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
	if group.team && m.phrase.Has("ball") {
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

// agrees reports whether a verb can stand here. That keeps "the bus stop" from being a bus that stops, and
// "stops turning" from being both.
func (p *parser) agrees(m match, subjects []Ref) bool {
	if p.joiner != "" || p.copular || p.denial != Affirmed || p.implied || m.subject != nil ||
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
		slices.Contains(group.Nouns, english.Ego) || p.starts("irregular-past", p.at) || p.starts("be", p.at)
}

// findSubject takes the subject that a pattern has read, or implies one where a clause opens without.
func (p *parser) findSubject(m match) bool {
	if m.subject == nil && !m.phrase.hasSubject() {
		if p.subjects == nil {
			p.clause = clause{subjects: []Ref{p.addAnything()}, implied: true}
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
		if before.Name == "enter" && (s.State && s.Name != "start" || s.Name == "loiter") && !p.IsLine(before.Zones[0][0]) {
			p.halts = append(p.halts, halt{p.stage, before})
		}
	}
}

// halt is the stage of "and stops", after an entry.
type halt struct {
	*Stage
	entry *Statement
}

// placeHalts has an object that "enters the junction and stops" stop there, unless the sentence says where.
func (p *parser) placeHalts() {
	for _, h := range p.halts {
		if slices.ContainsFunc(h.Statements, func(s *Statement) bool {
			return s.Subject == h.entry.Subject && (s.Place || s.Zones != nil || s.Objects != nil || s.Or)
		}) {
			continue
		}
		h.Statements = append(h.Statements, &Statement{
			Phrase: book().named("in"), Words: h.entry.Words, Subject: h.entry.Subject, Zones: h.entry.Zones,
		})
	}
}

// listsSteps reports whether a comma has come as in "walks, jogs and then sprints".
func (p *parser) listsSteps() bool {
	return p.token(p.at-1).Text == "," && p.token(p.at).EndsInS() && p.goesOn()
}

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
	case p.earlier != nil && (s.View || s.Place || p.isPresent(p.earlier[0], s)):
		s.Objects = p.earlier[:1]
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

// isPresent reports whether an earlier subject is what a verb has left out: "a bus stops as a car passes".
func (p *parser) isPresent(ref Ref, s *Statement) bool {
	group := p.event.Groups[ref.Group]
	return slices.Contains(p.stage.Groups, ref.Group) && group.Least == 1 && group.Most == query.Unbounded &&
		!group.Anonymous && (!s.walker || p.isPerson(ref))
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
