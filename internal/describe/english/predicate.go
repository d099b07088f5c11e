package english

import (
	"slices"
	"strconv"
	"strings"
)

// predicate reads one thing said of the subject: a quality, an action, a place or a relation.
func (p *parser) predicate() bool {
	from, t := p.at, p.term(p.at)
	if fact, ok := quality(t, p.term(p.at+1)); ok {
		if p.at++; p.thing != "" && p.copular {
			fact.Name = p.thing
		}
		p.state(fact, from)
		return true
	}
	r, ok := t.as(side, relation, preposition, transitive, passage, verb, have, negation, locative, shade)
	if !ok {
		return false
	}
	if r.part == transitive || r.part == passage || r.part == verb {
		p.attachVerb(r)
	}
	if t.sense(preposition) == "near" && strings.HasPrefix(t.first, "close") && p.term(p.at+1).is(transitive) {
		p.at++
		p.closely = true // "closely follows"
		return true
	}
	switch r.part {
	case side:
		p.side(r.sense)
	case relation:
		p.relate(r.sense, false)
	case preposition:
		p.relate(r.sense, true)
	case transitive:
		if r.form == edForm && p.term(p.at+1).first == "by" || p.term(p.at+1).is(preposition, filler) && p.term(p.at+2).first == "by" {
			p.passive(r.sense)
		} else {
			p.relate(r.sense, true)
		}
	case passage:
		p.passage(r.sense)
	case verb:
		p.at++
		p.state(action(r.sense), from)
	case have, negation:
		p.with(r)
	case locative:
		p.locative(r.sense)
	default:
		p.at++
	}
	return true
}

// attachVerb decides whose verb this is. A participle straight after a landmark describes the
// landmark, as in "behind a van parked on the left"; a finite verb is the subject's.
func (p *parser) attachVerb(r reading) {
	switch participle := r.form == ingForm || r.form == edForm; {
	case p.term(p.at-1).is(relative) || p.copular || p.owner != nil:
	case participle && p.landmark != nil && r.part != transitive:
		p.focus = p.landmark
	case r.form != plain || p.landmark != nil:
		p.refocus()
	}
	p.landmark = nil
}

// side reads "left" or "right": a place, or after a verb of motion a heading.
func (p *parser) side(sense string) {
	from, t := p.at, p.term(p.at)
	before, moving := p.term(p.at-1).as(verb, passage)
	moving = moving && slices.Contains([]string{"move", "walk", "run", "cross"}, before.sense) && !slices.Contains([]string{"in", "on"}, p.term(p.at-1).first)
	goal := !slices.Contains([]string{"on", "in", "at", "along"}, t.first) && p.term(p.at+1).first != "of"
	switch next, ok := p.nounPhraseAt(p.at+1, false); {
	case sense == "either":
		p.at++
		not := p.not
		p.state(relationTo("left", Camera), from)
		p.joiner, p.not = "or", not
		p.state(relationTo("right", Camera), from)
	case moving && goal:
		p.at++
		p.state(action("head "+sense), from)
	case ok && t.first == "left" && next.head == scenery && next.definite:
		p.passage("leave")
	default:
		p.relate(sense, false)
	}
}

func (p *parser) passive(sense string) {
	if sense[0] == '~' {
		sense = sense[1:]
	} else {
		sense = "~" + sense
	}
	p.relate(sense, true)
}

// relate reads a relation and its object. Without an object it is seen from the camera.
func (p *parser) relate(sense string, direct bool) {
	from := p.at
	p.at++
	at := p.at
	for p.term(at).is(filler) {
		at++
	}
	if _, object := p.nounPhraseAt(at+1, false); p.term(from).is(transitive) && p.term(at).sense(preposition) == "near" &&
		strings.HasPrefix(p.term(at).first, "close") && (object || p.term(at+1).first == "by") {
		p.closely = true // "passes close to", "followed closely by"
		at++
	}
	if t := p.term(at); t.is(link) && t.first != "with" || t.is(relative) && p.term(at+1).is(ego) {
		at, direct = at+1, true
	}
	if amount, end, ok := p.quantityAt(at); ok && amount.Unit != "s" {
		p.at = end
		p.state(Fact{Kind: Relation, Name: sense, Target: Camera, Amount: amount}, from)
		return
	}
	phrase, ok := p.nounPhraseAt(at, true)
	if !ok || !direct {
		p.relateToCamera(sense, from)
		return
	}
	p.take(phrase)
	p.relateTo(relationTo(sense, Camera), phrase, from)
}

// relateToCamera states a relation that has no object. In "with a van behind", the object is the owner.
func (p *parser) relateToCamera(sense string, from int) {
	switch gap := p.gap; {
	case p.landmark != nil && p.term(from).first == "closely":
		p.state(relationTo(sense, p.landmark[0]), from)
	case len(gap) > 0 && p.term(from).is(transitive, preposition):
		p.state(relationTo(sense, gap[0]), from)
		p.subjects, p.gap = gap, nil
		p.refocus()
	case p.owner != nil && len(p.focus) == 1 && !p.term(from).is(side):
		p.restate(sense)
	default:
		p.state(relationTo(sense, Camera), from)
	}
}

// restate replaces the nearness that "with" implied by the relation that follows it.
func (p *parser) restate(sense string) {
	fact := relationTo(sense, p.focus[0])
	for _, n := range p.owner {
		for i := 0; n != Camera && i < len(p.graph.Nodes[n].Facts); i++ {
			if old := &p.graph.Nodes[n].Facts[i]; old.Links() && old.Target == fact.Target {
				old.Name, old.Inverse = fact.Name, !fact.Inverse
			}
		}
	}
	p.refocus()
}

func (p *parser) relateTo(fact Fact, phrase nounPhrase, from int) {
	switch phrase.head {
	case scenery:
		p.relateToScenery(fact, phrase, from)
	case garment, fitting:
		p.possess(phrase, from)
	case ego:
		if p.state(fact, from); p.closely {
			p.state(relationTo("near", Camera), from)
		}
		p.closely = false
		if phrase.sense == "we" && p.term(p.at).is(copula) && p.term(p.at+1).sense(verb) == "move" {
			p.at += 2 // "the direction that we are driving"
		}
	case pronoun:
		switch {
		case phrase.sense == "each other":
			fact.Target = p.peer()
		case p.owner != nil && len(p.focus) == 1:
			p.restate(fact.Name)
			return
		case len(p.subjects) > 0 && !slices.Equal(p.focus, p.subjects):
			fact.Target = p.subjects[0]
		case len(p.earlier) > 0:
			fact.Target = p.earlier[0]
		default:
			p.report(p.words(from, p.at))
			p.not = false
			return
		}
		p.state(fact, from)
	default:
		p.relateToObjects(fact, phrase, from)
	}
}

// relateToObjects also takes the second object of "between a car and a van".
func (p *parser) relateToObjects(fact Fact, phrase nounPhrase, from int) {
	for {
		fact.Target = p.nodeFor(phrase, true)
		if target := &p.graph.Nodes[fact.Target]; target.Absent && target.Landmark {
			fact.Not, target.Absent = true, false
		}
		p.state(fact, from)
		if p.closely && !fact.Not {
			p.state(relationTo("near", fact.Target), from)
		}
		p.landmark, p.closely = []int{fact.Target}, false
		next, ok := p.nounPhraseAt(p.at+1, false)
		ends := next.end == len(p.terms) || p.term(next.end).is(conjunction)
		if !ok || next.head != noun || p.term(p.at).sense(conjunction) != "and" || !ends && fact.Name != "between" || len(p.graph.Nodes) > MaxNodes {
			return
		}
		p.take(next)
		phrase, fact.Not = next, false
	}
}

func (p *parser) relateToScenery(fact Fact, phrase nounPhrase, from int) {
	switch fact.Name {
	case "left", "right", "top", "bottom", "middle", "same direction", "opposite direction":
		p.state(fact, from) // "the left side of the street" is the camera's left
	case "pass", "overtake":
		p.place("in", phrase, from)
	case "follow":
		p.state(action("move"), from)
		p.place("in", phrase, from)
	case "near", "beside", "ahead", "behind", "between":
		p.place("near", phrase, from)
	default:
		p.place(fact.Name, phrase, from)
	}
}

// passage reads "crosses", "enters" or "leaves", and the place if one follows.
func (p *parser) passage(sense string) {
	from := p.at
	p.at++
	phrase, ok := p.nounPhraseAt(p.at, false)
	if !ok || phrase.head != scenery {
		if first := p.term(from).first; first != "into" && first != "onto" {
			p.state(action(sense), from)
		}
		return
	}
	p.take(phrase)
	if sense == "in" {
		p.state(action(sense), from)
	}
	p.place(sense, phrase, from)
}

// locative reads "in", "on" or "at" with a place, a garment or another object.
func (p *parser) locative(sense string) {
	from := p.at
	p.at++
	phrase, ok := p.nounPhraseAt(p.at, p.term(p.at).is(scenery))
	if !ok || phrase.head == ego || phrase.head == pronoun || phrase.head == noun && len(p.subjects) == 0 {
		return
	}
	p.take(phrase)
	p.not = p.not != (sense == "out")
	switch {
	case phrase.head == scenery:
		p.place("in", phrase, from)
	case phrase.Nouns == nil: // an unknown place, which has been reported
		p.not = false
	default:
		p.relateTo(relationTo("near", Camera), phrase, from)
	}
}

// with reads "with", "wearing" or "without", and what follows.
func (p *parser) with(r reading) {
	from := p.at
	p.at++
	p.not = p.not != (r.part == negation)
	phrase, ok := p.nounPhraseAt(p.at, false)
	if !ok || len(p.subjects) == 0 || phrase.head == ego || phrase.head == pronoun {
		p.copular = false
		return
	}
	p.take(phrase)
	switch {
	case phrase.head == scenery:
		p.place("in", phrase, from)
	case phrase.Nouns == nil:
		p.not = false
	case phrase.head == noun && slices.Equal(p.focus, []int{Camera}): // "we have a van in front"
		p.introduce(p.nodeFor(phrase, false))
	default:
		owner := p.focus
		p.relateTo(relationTo("near", Camera), phrase, from)
		if phrase.head == noun && r.sense != "wear" && !p.finiteAt(p.at) {
			p.owner, p.focus = owner, p.landmark
		}
	}
}

// quantityAt reads a number with its unit.
func (p *parser) quantityAt(at int) (amount Quantity, end int, ok bool) {
	value, err := strconv.ParseFloat(p.term(at).sense(number), 64)
	amount = Quantity{value, p.term(at + 1).sense(unit)}
	return amount, at + 2, err == nil && amount.Unit != "" && value > 0 && value < 1e6
}

// measurement reads a distance, speed or duration: "within 10 m of a van", "for 3 seconds".
func (p *parser) measurement() bool {
	from, at, limit := p.at, p.at, p.term(p.at).sense(bound)
	if limit != "" {
		at++
	}
	amount, end, ok := p.quantityAt(at)
	if !ok {
		return false
	}
	p.at = end
	fact := Fact{Kind: Relation, Target: Camera, Amount: amount}
	switch amount.Unit {
	case "s":
		p.last(amount.Number, limit, from)
	case "m/s2":
		p.report(p.words(from, end))
	case "m", "ft":
		if fact.Name = "near"; limit == "more" || limit == "least" {
			fact.Name = "far"
		}
		if p.term(p.at).first == "away" && !p.term(p.at).is(filler) || p.term(p.at).is(link) {
			if phrase, ok := p.nounPhraseAt(p.at+1, true); ok {
				p.take(phrase)
				p.relateTo(fact, phrase, from)
				return true
			}
		}
		p.state(fact, from)
	default:
		if fact.Name = "faster"; limit == "less" {
			fact.Name = "slower"
		}
		p.state(fact, from)
	}
	return true
}

// last gives a least duration to what has just been said.
func (p *parser) last(seconds float64, limit string, from int) {
	used := false
	for _, n := range p.focus {
		if n != Camera && len(p.graph.Nodes[n].Facts) > 0 && limit != "less" {
			facts := p.graph.Nodes[n].Facts
			facts[len(facts)-1].Seconds, used = seconds, true
		}
	}
	if !used {
		p.report(p.words(from, p.at))
	}
}
