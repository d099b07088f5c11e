package english

import (
	"slices"
	"strconv"
	"strings"
)

// nounPhrase is: [article] [bound] [number] modifier* head+.
type nounPhrase struct {
	Node
	head     part // noun, garment, fitting, scenery, ego or pronoun
	sense    string
	definite bool
	unknown  []string
	end      int // index of the term after it
}

var heads = []part{noun, scenery, garment, fitting}

// nounPhraseAt reads the noun phrase that starts at a term, if one does, and changes nothing.
// Where one is expected it may start with a participle or a side, as "parked cars" and "left cars" do.
func (p *parser) nounPhraseAt(start int, expected bool) (nounPhrase, bool) {
	if r, ok := p.term(start).as(ego, pronoun); ok && (!p.term(start).is(article) || !p.term(start+1).is(heads...)) {
		return nounPhrase{head: r.part, sense: r.sense, end: start + 1}, true
	}
	phrase := nounPhrase{Node: Node{Count: 1}}
	at, counted := p.determiner(&phrase, start)
	determined := at > start
	if !determined && !expected && !p.term(at).is(noun, scenery, garment, fitting, colour, shade, adjective) {
		return phrase, false
	}
	if !determined && !expected && p.term(at).is(verb, passage) && !p.term(at).is(noun) {
		return phrase, false // "crossing" is a verb here
	}
	headAt := p.modifiers(&phrase, at)
	if r, ok := p.term(headAt).as(heads...); ok {
		p.head(&phrase, r, headAt, counted)
	} else if !p.headless(&phrase, start, at, expected) {
		return phrase, false
	}
	phrase.Phrase = p.words(start, phrase.end)
	return phrase, true
}

// determiner reads articles and counts, and reports whether they gave a number.
func (p *parser) determiner(phrase *nounPhrase, at int) (next int, counted bool) {
	for ; p.term(at).is(article); at++ {
		switch p.term(at).sense(article) {
		case "the":
			phrase.definite = true
		case "all":
			phrase.Open = true
		case "some":
			phrase.Count, phrase.Open = 2, true
		case "no":
			phrase.Absent = true
		}
	}
	limit, digits := p.term(at).sense(bound), at
	if limit == "least" || limit == "more" {
		digits++
	}
	count, err := strconv.Atoi(p.term(digits).sense(number))
	if err != nil || p.term(digits+1).is(unit) {
		return at, false
	}
	count = min(count, MaxCount+1)
	if limit == "more" {
		count++
	}
	phrase.Count, phrase.Open, phrase.Absent = max(count, 1), digits > at, phrase.Absent || count == 0
	if p.term(digits+1).first == "of" && p.term(digits+2).is(article) {
		digits += 2
	}
	if p.term(digits+1).first == "other" {
		digits++
	}
	return digits + 1, true
}

// modifiers reads what stands between the determiner and the head, and returns where it stopped.
func (p *parser) modifiers(phrase *nounPhrase, at int) int {
	var not, or bool
	add := func(fact Fact, from int) {
		fact.Not, fact.Words = not, p.words(from, at+1)
		phrase.Facts = join(phrase.Facts, fact, or)
		not, or = false, false
	}
	for start := at; ; at++ {
		t, next := p.term(at), p.term(at+1)
		if t.is(garment) && next.sense(have) == "wear" && p.term(at+2).is(noun) { // "red coat wearing men"
			phrase.Facts = possession(t.sense(garment), phrase.Facts, p.words(start, at+1))
			at++
			continue
		}
		if t.is(heads...) && (!t.is(adjective, verb, passage, fitting) || !next.is(noun, colour)) {
			return at
		}
		fact, isQuality := quality(t, next)
		r, isAction := t.as(verb, passage)
		switch {
		case isQuality:
			add(fact, at)
		case t.is(shade, filler):
		case t.is(fitting):
			add(Fact{Kind: Attribute, Name: "has", Value: t.sense(fitting)}, at)
		case isAction && r.form != sForm && r.sense != "in":
			add(action(r.sense), at)
		case t.is(side, relation), t.sense(preposition) == "near" && (p.term(at-1).is(article, number) || len(p.subjects) == 0),
			t.is(transitive) && (p.term(at-1).is(article, number) || len(p.subjects) == 0):
			r, _ = t.as(side, relation, preposition, transitive)
			add(relationTo(r.sense, Camera), at)
		case t.sense(negation) == "not" && (at > start || t.first == "non" || len(p.subjects) == 0):
			not = true
		case at > start && slices.Contains([]string{"and", "or", "comma"}, t.sense(conjunction)) &&
			p.term(at-1).is(colour, shade, adjective, verb) && next.is(colour, shade, adjective, verb):
			or = t.sense(conjunction) == "or"
		case t.unknown() && (next.unknown() || next.is(noun, scenery, garment, colour, shade, adjective)):
			phrase.unknown = append(phrase.unknown, p.words(at, at+1))
		default:
			return at
		}
	}
}

// head reads the head and any nouns that continue it: "sedan car", "cars or vans".
func (p *parser) head(phrase *nounPhrase, r reading, at int, counted bool) {
	if r.sense == "traffic" && !p.term(at-1).is(locative, article, have, link) && len(p.subjects) == 0 && len(phrase.Facts) > 0 {
		r = reading{noun, "vehicle", sForm} // "oncoming traffic"
	}
	phrase.head, phrase.sense, phrase.Nouns = r.part, r.sense, []string{r.sense}
	for at++; r.part == noun; at++ {
		last := &phrase.Nouns[len(phrase.Nouns)-1]
		if next, ok := p.term(at).as(noun); ok && r.form == plain && !p.term(at).is(verb) {
			if r = next; !IsA(*last, next.sense) {
				*last = next.sense
			}
			continue
		}
		other := at + 1
		if p.term(other).sense(article) == "a" {
			other++
		}
		next, ok := p.term(other).as(noun)
		if !ok || p.term(at).sense(conjunction) != "or" {
			break
		}
		phrase.Nouns, r, at = append(phrase.Nouns, next.sense), next, other
	}
	phrase.end = at
	phrase.Open = phrase.Open || r.form == sForm && !counted
}

// headless reads a phrase with no known head: "those", "another one", "two", "a giraffe".
func (p *parser) headless(phrase *nounPhrase, start, afterDeterminer int, expected bool) bool {
	phrase.Facts, phrase.unknown, phrase.head = nil, nil, noun
	determined := afterDeterminer > start
	at := afterDeterminer
	for ; determined && (p.term(at).is(colour, shade, adjective) || p.term(at).is(verb) && elliptical(p.term(at+1))); at++ {
		fact, ok := quality(p.term(at), p.term(at+1))
		if sense := p.term(at).sense(verb); sense != "" {
			fact, ok = action(sense), true
		}
		if fact.Words = p.words(at, at+1); ok {
			phrase.Facts = append(phrase.Facts, fact)
		}
	}
	switch t, first := p.term(at), p.term(start); {
	case elliptical(t) && (determined || t.first != "ones"):
		phrase.end, phrase.Open = at+1, t.first != "one"
	case t.unknown() && (determined || expected && len(p.subjects) == 0):
		for phrase.end = at; p.term(phrase.end).unknown(); phrase.end++ {
			phrase.unknown = append(phrase.unknown, p.words(phrase.end, phrase.end+1))
		}
		if slices.ContainsFunc(phrase.Facts, func(f Fact) bool { return f.Name == "make" }) {
			phrase.Nouns = []string{"car"} // "a Ford Fiesta"
		}
		return true
	case determined && (first.is(number) || first.first == "another" || first.first == "those" || first.first == "some"):
		phrase.end, phrase.Facts = afterDeterminer, nil
	default:
		return false
	}
	phrase.Nouns = []string{Anything}
	if n := len(p.graph.Nodes); n > 0 && p.graph.Nodes[n-1].Nouns != nil {
		phrase.Nouns = p.graph.Nodes[n-1].Nouns
	}
	return true
}

func elliptical(t term) bool { return t.first == "one" || t.first == "ones" || t.first == "others" }

// quality reads a colour, shade or other adjective. A shade before a colour only refines it.
func quality(t, next term) (Fact, bool) {
	r, ok := t.as(colour, shade, adjective)
	switch {
	case !ok || r.part == shade && next.is(colour):
		return Fact{}, false
	case r.part == colour:
		return Fact{Kind: Attribute, Name: "color", Value: r.sense}, true
	case r.part == shade:
		return Fact{Kind: Attribute, Name: "shade", Value: r.sense}, true
	}
	key, value, _ := strings.Cut(r.sense, "=")
	return Fact{Kind: Attribute, Name: key, Value: value}, true
}

// possession turns "green t-shirt" into facts about its wearer, who is not green.
func possession(thing string, qualities []Fact, words string) []Fact {
	if len(qualities) == 0 {
		return []Fact{{Kind: Attribute, Name: "has", Value: thing, Words: words}}
	}
	for i := range qualities {
		if qualities[i].Kind == Attribute {
			qualities[i].Name, qualities[i].Words = thing, words
		}
	}
	return qualities
}

func action(sense string) Fact {
	switch sense {
	case "enter":
		sense = "appear"
	case "leave":
		sense = "disappear"
	case "in":
		sense = "move"
	}
	return Fact{Kind: Action, Name: sense}
}

func relationTo(sense string, target int) Fact {
	name, inverse := strings.CutPrefix(sense, "~")
	return Fact{Kind: Relation, Name: name, Target: target, Inverse: inverse}
}

// join appends a fact, unless it repeats one. Two colours of one object are alternatives.
func join(facts []Fact, fact Fact, or bool) []Fact {
	for _, known := range facts {
		if known.Step == fact.Step && known.String() == fact.String() {
			return facts
		}
	}
	if n := len(facts); n > 0 {
		last := facts[n-1]
		fact.Or = fact.Or || or && last.Step == fact.Step || fact.Name == "color" && last.Name == "color" && !fact.Not && !last.Not
	}
	return append(facts, fact)
}
