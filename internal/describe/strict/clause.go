package strict

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/query"
)

// subject reads a noun phrase that opens a clause, joins its subjects, or follows "by" or "with".
func (p *parser) subject() bool {
	if p.majority() || p.tally() || p.agent() || p.companion() || p.ownPart() || p.membership() {
		return true
	}
	if !p.opensClause() {
		return false
	}
	phrase := p.nounPhraseAt(p.at)
	if phrase == nil {
		return false
	}
	// In "and following cars" the first word is the verb, and in "ego speed" the whole is a measure.
	if m := p.phraseAt(p.at); m.at > phrase.end || m.at == phrase.end && (p.subjects != nil || m.phrase.Saved) {
		return false
	}
	if p.joiner == "and" && p.partner != nil && p.secondObject(phrase) {
		return true
	}
	before := p.verb
	if p.joiner == "and" && before != nil && before.Event && p.endsInDelay() {
		p.newStage("then") // "a van leaves and a car enters within 2 s"
	}
	if !p.introduce(phrase) {
		return false
	}
	p.echo(before)
	return true
}

// majority reads "more cars than vans", "fewer vans than cars" or "cars outnumber vans". What follows describes both.
func (p *parser) majority() bool {
	fewer, at := p.starts("fewer", p.at), p.at
	compared := fewer || p.token(at).Text == "more"
	if compared {
		at++
	}
	first := p.nounPhraseAt(at)
	if !p.opensClause() || first == nil || !first.Plural ||
		compared && p.token(first.end).Text != "than" || !compared && !p.starts("outnumber", first.end) {
		return false
	}
	second := p.nounPhraseAt(first.end + 1)
	if second == nil || !second.Plural || first.keypoint != "" || second.keypoint != "" {
		return false
	}
	if p.at = second.end; fewer {
		first, second = second, first
	}
	p.earlier, p.clause, p.joiner = p.subjects, clause{}, ""
	for _, phrase := range []*nounPhrase{first, second} {
		group := phrase.Group
		group.Anonymous, group.Outnumbers = true, phrase == first
		ref := p.add(group)
		p.modify(ref, phrase)
		p.subjects = append(p.subjects, ref)
	}
	return true
}

// tally reads either end of "the number of cars in the junction exceeds 4".
func (p *parser) tally() bool {
	if p.tallied == nil {
		at := p.past("number-of", p.at)
		phrase := p.nounPhraseAt(at)
		if at == p.at || p.event.Groups != nil || phrase == nil || !phrase.Plural || !p.introduce(phrase) {
			return false
		}
		p.tallied = &p.subjects[0]
		return true
	}
	count := nounPhrase{Group: Group{Most: query.Unbounded}}
	end, numbered := p.determiner(&count, p.past("reads", p.at))
	if unit, _ := p.unitAt(end); !numbered || unit != "" || p.joiner != "" || p.waits() || len(p.event.Stages) > 1 ||
		p.nounPhraseAt(p.past("reads", p.at)) != nil {
		return false
	}
	if !count.Counted {
		count.Most = count.Least
	}
	group := &p.event.Groups[p.tallied.Group]
	group.Least, group.Most, group.Plural, group.Anonymous = count.Least, count.Most, false, true
	p.at, p.tallied = end, nil
	return true
}

// echo takes "before the ball" or "before the ball does", at the end, to repeat what was said of the subject before.
func (p *parser) echo(said *Statement) {
	end := p.past("echo", p.at)
	if end < len(p.tokens) && !p.starts("stop", end) || said == nil || slices.Contains(p.stage.Statements, said) ||
		said.binary || said.Denial != Affirmed || said.Or || !said.Moment && said.Name != "cross" ||
		said.Subject == p.subjects[0] || p.event.Groups[p.subjects[0].Group].any { // "before any other" is before all
		return
	}
	again := *said
	again.Subject, p.at = p.subjects[0], end
	p.state(again)
}

// ownPart reads "with its nose" or "pokes its nose", which what follows describes.
func (p *parser) ownPart() bool {
	if len(p.subjects) != 1 || p.waits() || p.partner != nil ||
		!p.starts("with", p.at) && (!p.starts("poke", p.at) || p.verb != nil) {
		return false
	}
	part := p.nounPhraseAt(p.at + 1)
	if part == nil || part.pronoun != "it" || part.keypoint == "" || p.phraseAt(part.end).phrase == nil {
		return false
	}
	p.focus = &Ref{p.subjects[0].Group, part.keypoint}
	p.at, p.landmark = part.end, nil
	return true
}

// membership reads "of the home team" after its noun.
func (p *parser) membership() bool {
	at := p.past("member", p.at)
	value, end, keyed := p.valueAt(at)
	if len(p.subjects) != 1 || p.waits() || p.joiner != "" || at == p.at || !keyed {
		return false
	}
	group := &p.event.Groups[cmp.Or(p.landmark, &p.subjects[0]).Group]
	group.Qualities, group.Literal = append(slices.Clip(group.Qualities), []Quality{value}), true
	p.at = end
	return true
}

func (p *parser) opensClause() bool {
	return (p.subjects == nil || p.joiner != "" && p.joiner != "or") && !p.waits()
}

func (p *parser) introduce(phrase *nounPhrase) bool {
	if phrase.ownerless && p.event.Groups == nil {
		p.subjects = []Ref{p.addAnything()}
	}
	if phrase.pronoun == "it" && !p.turnsFromSubject(phrase) {
		if p.subjects == nil || phrase.ownerless && len(p.event.Groups) > 1 {
			return false
		}
		p.subjects = slices.Clone(p.subjects)
		for i := range p.subjects {
			p.subjects[i].Keypoint = phrase.keypoint
		}
		p.at = phrase.end
		return true
	}
	if p.implied && p.led && phrase.pronoun == "" { // "after stopping, a van turns"
		p.name(phrase)
		p.at, p.joiner = phrase.end, ""
		return true
	}
	var others []Ref
	if m := p.phraseAt(phrase.end); m.phrase != nil && m.phrase.View && m.phrase.Place &&
		(m.objects == nil || m.objects[0].pronoun == "it") {
		others = p.subjects // "the car behind it" is not the same car
	}
	subject, ok := p.refer(phrase, others)
	if !ok {
		return false
	}
	switch {
	case p.joiner == "and" && p.verb == nil && p.subjects != nil:
		p.subjects = append(p.subjects, subject)
		p.list = p.subjects
	case slices.Equal(p.subjects, []Ref{subject}):
		p.at = phrase.end
		return true
	default:
		p.earlier, p.clause = p.subjects, clause{subjects: []Ref{subject}, rival: p.partner}
	}
	p.at, p.joiner = phrase.end, ""
	return true
}

// secondObject reads the last noun phrase of "near a bus and a van".
func (p *parser) secondObject(phrase *nounPhrase) bool {
	last := p.stage.Statements
	if len(last) == 0 || phrase.end < len(p.tokens) && !p.starts("stop", phrase.end) || phrase.Most == 0 {
		return false
	}
	again := *last[len(last)-1]
	if len(again.Objects) != 1 || again.Objects[0] != *p.partner || again.Denial != Affirmed || again.Or {
		return false
	}
	object, ok := p.refer(phrase, p.subjects)
	again.Objects = []Ref{object}
	p.stage.Statements, p.at, p.joiner = append(last, &again), phrase.end, ""
	return ok
}

// agent reads who does what a noun has named: "hard braking by a van", "a near miss between a car and a bus".
func (p *parser) agent() bool {
	if !p.implied || p.joiner != "" || !p.starts("agent", p.at) {
		return false
	}
	first := p.nounPhraseAt(p.past("agent", p.at))
	if first == nil || first.pronoun != "" {
		return false
	}
	link, second := "and", p.nounPhraseAt(first.end+1)
	if p.token(p.at).Text == "from" && p.verb != nil && p.verb.Saved && p.verb.binary {
		// Without "to", either may be meant: "a pass from A", "an escape from B".
		if link = "to"; p.token(first.end).Text != link || second == nil {
			return false
		}
	}
	if first.Plural && p.token(p.at).Text == "between" && (second == nil || p.token(first.end).Text != link) {
		pair := *first
		pair.Least, first = max(pair.Least, 2), &pair
	}
	p.at = first.end
	other := p.name(first)
	switch group := &p.event.Groups[p.subjects[0].Group]; {
	case other == nil:
	case p.token(p.at).Text == link && second != nil:
		ref, ok := p.refer(second, p.subjects)
		p.replaceObject(*other, ref)
		p.at, p.partner = second.end, &ref
		return ok
	case group.Least > 1:
		p.replaceObject(*other, p.subjects[0])
		p.partner = nil
	}
	return true
}

// name gives the implied subject its noun phrase, and returns any object that is still implied.
func (p *parser) name(phrase *nounPhrase) *Ref {
	subject := p.subjects[0]
	p.event.Groups[subject.Group], p.implied = phrase.Group, false
	p.modify(subject, phrase)
	if p.partner != nil && p.event.Groups[p.partner.Group].Words == "" {
		return p.partner
	}
	return nil
}

func (p *parser) replaceObject(old, with Ref) {
	for _, stage := range p.event.Stages {
		stage.Groups = slices.DeleteFunc(stage.Groups, func(g int) bool { return g == old.Group })
		for _, s := range stage.Statements {
			if len(s.Objects) > 0 && s.Objects[0].Group == old.Group {
				s.Objects = []Ref{{with.Group, cmp.Or(s.Objects[0].Keypoint, with.Keypoint)}}
			}
		}
	}
}

// companion reads "with a van", "with no car" or "without a car", which what follows may describe.
func (p *parser) companion() bool {
	without := p.starts("without", p.at)
	if len(p.subjects) == 0 || p.denial != Affirmed || !without && !p.starts("with", p.at) {
		return false
	}
	found := p.nounPhraseAt(p.at + 1)
	if found == nil || found.pronoun != "" && found.pronoun != "another" || p.phraseAt(p.at).at > found.end ||
		without && (found.Most == 0 || p.phraseAt(p.at+1).at >= found.end) {
		return false
	}
	if p.partner != nil && p.event.Groups[p.partner.Group].Words == "" && p.phraseAt(found.end).phrase == nil {
		return false // in "a cut in with a van" that is the verb's own object
	}
	phrase := *found
	if without {
		phrase.Least, phrase.Most = 0, 0
	}
	owner, ball := p.subjects[0], slices.Contains(phrase.Nouns, "ball")
	if ball && p.landmark != nil && p.isPerson(*p.landmark) {
		if !p.relative && !strings.HasPrefix(strings.ToLower(p.event.Groups[p.landmark.Group].Words), "the ") {
			return false // in "runs past an opponent with the ball" either may have it
		}
		owner = *p.landmark
	}
	other, ok := p.refer(&phrase, p.subjects)
	nearness := "near"
	if ball { // which a player has
		nearness = "together"
	}
	p.with = &Statement{
		Phrase: book().named(nearness), Words: p.words(p.at, phrase.end), Subject: owner, Objects: []Ref{other},
	}
	if !slices.ContainsFunc(p.stage.Statements, func(s *Statement) bool { // "with no oncoming car" says where already
		return s.Subject == other && s.Name == "opposite direction" && s.Objects != nil
	}) {
		p.stage.Statements = append(p.stage.Statements, p.with)
	}
	p.at, p.landmark, p.focus, p.copular, p.relative, p.joiner = phrase.end, &other, &other, false, false, ""
	return ok && len(p.subjects) == 1
}

// refer finds the group that a noun phrase points back to, other than some, or adds a new one.
func (p *parser) refer(phrase *nounPhrase, others []Ref) (Ref, bool) {
	free := func(g int) bool {
		return p.event.Groups[g].Most != 0 && !slices.ContainsFunc(others, func(r Ref) bool { return r.Group == g })
	}
	group := phrase.Group
	switch phrase.pronoun {
	case "it":
		if phrase.ownerless && len(p.event.Groups) > 1 {
			return Ref{}, false
		}
		if known := p.antecedents(phrase, free); known != nil {
			return Ref{known[0].Group, phrase.keypoint}, !p.areRivals(known)
		}
		// "its nose is near its tail"
		if phrase.keypoint != "" && len(p.subjects) == 1 && p.subjects[0].Keypoint != "" {
			return Ref{p.subjects[0].Group, phrase.keypoint}, p.event.Groups[p.subjects[0].Group].Least == 1
		}
		return Ref{}, false
	case "another":
		if p.subjects == nil || phrase.definite && p.event.Groups[p.subjects[0].Group].Least > 1 {
			return Ref{}, false
		}
		group.Nouns = p.event.Groups[p.subjects[0].Group].Nouns
	case "each other":
		return Ref{}, false
	}
	if other := p.partner; other != nil && free(other.Group) && strings.HasPrefix(strings.ToLower(phrase.Words), "the other") &&
		group.Least == 1 && !group.Plural && !group.any && group.Qualities == nil && phrase.modifiers == nil &&
		slices.Equal(p.event.Groups[other.Group].Nouns, group.Nouns) &&
		slices.Equal(p.event.Groups[p.subjects[0].Group].Nouns, group.Nouns) { // "approaches another, and the other flees"
		return Ref{other.Group, phrase.keypoint}, true
	}
	for g, known := range slices.Backward(p.event.Groups) {
		again := phrase.definite && free(g) && slices.Equal(known.Nouns, group.Nouns) && phrase.modifiers == nil &&
			(known.Least > 1 || known.Plural) == (group.Least > 1 || group.Plural) &&
			(group.Qualities == nil || slices.EqualFunc(known.Qualities, group.Qualities, slices.Equal))
		if again {
			return Ref{g, phrase.keypoint}, true
		}
	}
	ref := p.add(group)
	p.modify(ref, phrase)
	ref.Keypoint = phrase.keypoint
	return ref, true
}

func (p *parser) isPerson(ref Ref) bool { return p.isA(ref, "person") }

func (p *parser) isA(ref Ref, kind string) bool {
	return slices.ContainsFunc(p.event.Groups[ref.Group].Nouns, func(noun string) bool { return english.IsA(noun, kind) })
}

func (p *parser) add(group Group) Ref {
	p.stage.Groups = append(p.stage.Groups, len(p.event.Groups))
	p.event.Groups = append(p.event.Groups, group)
	return Ref{Group: len(p.event.Groups) - 1}
}

// addAnything adds an object that the sentence implies.
func (p *parser) addAnything() Ref {
	return p.add(Group{Nouns: []string{english.Anything}, Least: 1, Most: query.Unbounded})
}

// modify states what stands before a noun.
func (p *parser) modify(subject Ref, phrase *nounPhrase) {
	for _, m := range phrase.modifiers {
		s := &Statement{
			Phrase: m.phrase, Words: p.words(m.from, m.at), Subject: subject, Zones: m.zones, Bounds: m.bounds,
			Setting: true,
		}
		if m.not {
			s.Denial = Not
		}
		switch {
		case !s.binary:
		case s.View && len(p.subjects) > 0 && p.subjects[0].Group != subject.Group:
			s.Objects = p.subjects[:1] // "an oncoming car" is so to the subject
		case s.Pairwise && !s.Place && p.event.Groups[subject.Group].Least > 1: // "two teammates"
			s.Objects = []Ref{subject}
		case !s.View:
			s.Objects = []Ref{p.addAnything()}
		}
		p.stage.Statements = append(p.stage.Statements, s)
	}
}

// possession reads a quality after its noun, or what is worn: "is red", "in black", "without a helmet".
func (p *parser) possession() bool {
	nor := p.token(p.at-1).Text == "nor"
	if p.subjects == nil || p.joiner == "or" && !nor || p.denial == Never ||
		p.event.Groups[p.subjects[0].Group].all && p.copular && !p.relative {
		return false
	}
	at := p.past("a", p.past("wear", p.at))
	not := p.denial != Affirmed || nor
	if p.starts("no", at) && at > p.at {
		at, not = at+1, !not
	}
	qualities, end := p.qualitiesAt(at)
	each := false // they are not alternatives
	if worn, length := p.Possession(p.from(end), slices.Clone(qualities)); length > 0 && (at > p.at || not) {
		qualities, end = worn, end+length
	} else if classes, past := p.exceptions(at); classes != nil && p.denial == Not {
		qualities, end, each = classes, past, true
	} else if not { // "is not red or blue" is neither
		each = true
	} else if !p.copular && p.joiner != "and" && p.token(at-1).Text != "in" {
		return false
	}
	if qualities == nil || not && len(qualities) > 1 && !each {
		return false
	}
	for i := range qualities {
		qualities[i].Not, qualities[i].Words = qualities[i].Not != not, p.words(p.at, end)
	}
	owners := p.subjects
	if p.landmark != nil {
		owners = []Ref{*p.landmark}
	}
	for _, owner := range owners {
		group := &p.event.Groups[owner.Group]
		if group.Qualities = slices.Clip(group.Qualities); each {
			group.Qualities = slices.AppendSeq(group.Qualities, slices.Chunk(qualities, 1))
		} else {
			group.Qualities = append(group.Qualities, qualities)
		}
	}
	p.at, p.joiner, p.denial, p.copular, p.relative = end, "", Affirmed, false, false
	return true
}
