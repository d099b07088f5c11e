package strict

import (
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/query"
)

// nounPhrase is: determiner modifier* noun, or a pronoun, with any body part.
type nounPhrase struct {
	Group
	modifiers []modifier
	keypoint  string
	ownerless bool   // "the nose", which is clear only where there is one object
	pronoun   string // "it", "each other" or "another"
	end       int
}

// modifier is a phrase that stands before a noun: "parked".
type modifier struct {
	match
	from int
	not  bool
}

// nounPhraseAt returns the noun phrase that starts at a token, or nil. It changes nothing.
func (p *parser) nounPhraseAt(at int) *nounPhrase {
	if phrase, ok := p.nounPhrases[at]; ok {
		return phrase
	}
	phrase := p.ownedPart(at)
	if phrase == nil {
		phrase = p.bareNounPhrase(at)
	}
	if phrase != nil {
		part := p.past("possessive", phrase.end)
		if name, end := p.keypointAt(part); name != "" && phrase.keypoint == "" && !p.starts("parts", part) {
			phrase.keypoint, phrase.end = name, end
		}
		phrase.Words = p.words(at, phrase.end)
		phrase.Other = slices.ContainsFunc(p.tokens[at:phrase.end], func(t english.Token) bool {
			return t.IsAny([]string{"other", "else", "different"})
		})
	}
	p.nounPhrases[at] = phrase
	return phrase
}

// ownedPart reads "the nose of a mouse", "its nose" or "the nose".
func (p *parser) ownedPart(at int) (phrase *nounPhrase) {
	name, end := p.keypointAt(p.past("part-article", at))
	switch {
	case name == "":
		return nil
	case p.token(end).Text == "of":
		phrase = p.bareNounPhrase(end + 1)
	case p.starts("its", at):
		phrase = &nounPhrase{pronoun: "it", end: end}
	case p.starts("the", at):
		phrase = &nounPhrase{pronoun: "it", ownerless: true, end: end}
	}
	if phrase != nil {
		phrase.keypoint = name
	}
	return phrase
}

func (p *parser) keypointAt(at int) (name string, end int) {
	for _, keypoint := range p.Keypoints {
		if words := english.Spell(keypoint); p.spells(at, words) && at+len(words) > end {
			name, end = keypoint, at+len(words)
		}
	}
	return name, end
}

func (p *parser) bareNounPhrase(start int) *nounPhrase {
	phrase := &nounPhrase{Group: Group{Least: 1, Most: query.Unbounded}}
	if p.starts("each-other", start) {
		phrase.pronoun, phrase.end = "each other", p.past("each-other", start)
		return phrase
	}
	if p.starts("ego", start) {
		phrase.Nouns, phrase.definite, phrase.end = []string{english.Ego}, true, p.past("ego", start)
		return phrase
	}
	if whole := p.collective(start); whole != nil {
		return whole
	}
	at, numbered := p.determiner(phrase, start)
	if at = p.modifiers(phrase, at); p.head(phrase, at) || p.role(phrase, at) {
		phrase.Plural = (phrase.Plural || p.ends("uninflected", phrase.end) && !p.starts("article", start)) && !numbered
		return phrase
	}
	if phrase.Qualities != nil && p.starts("one", at) { // "the black one"
		phrase.pronoun, phrase.end = "another", at+1
		return phrase
	}
	if value, end, _ := p.valueAt(start + 1); end == at && p.starts("article", start) && phrase.Qualities != nil &&
		value.Name != "color" { // "the intruder"
		phrase.Nouns, phrase.Literal, phrase.end = []string{english.Anything}, true, at
		return phrase
	}
	if phrase.end = p.past("another", start); phrase.end > start {
		return &nounPhrase{
			Group: Group{
				Least: 1, Most: query.Unbounded, any: p.token(phrase.end - 1).EndsInS(), definite: phrase.definite,
			},
			pronoun: "another", end: phrase.end,
		}
	}
	switch {
	case p.starts("it", start):
		return &nounPhrase{pronoun: "it", end: start + 1}
	case p.starts("nothing", start):
		return &nounPhrase{Group: Group{Nouns: []string{english.Anything}}, end: p.past("nothing", start)}
	case p.starts("no-one", start):
		return &nounPhrase{Group: Group{Nouns: []string{"person"}}, end: p.past("no-one", start)}
	}
	return nil
}

// determiner reads articles and counts, and reports whether they gave a number.
func (p *parser) determiner(phrase *nounPhrase, at int) (end int, numbered bool) {
	switch {
	case p.starts("no", at) && !p.starts("at-most", at) && !p.starts("at-least", at):
		phrase.Least, phrase.Most = 0, 0
		return p.past("other", p.past("no", at)), true
	case p.starts("several", at):
		phrase.Least, phrase.Counted = 2, true
		return p.past("other", p.past("several", at)), true
	case p.starts("pair", at):
		phrase.Least = 2
		return p.past("pair", at), true
	}
	phrase.definite = p.starts("the", at) && !p.starts("other", at+1)
	phrase.all, phrase.any = p.starts("all", at), p.token(at).Text == "any"
	at = p.past("article", at)
	if end := p.countRange(phrase, at); end > at {
		return p.past("other", end), true
	}
	operator, digits := p.operatorAt("", at)
	if p.starts("exactly", at) {
		operator, digits = "=", at+1
	}
	number, end := p.numberAt(digits)
	if end == digits || number != float64(int(number)) || number < 0 || operator == "" && digits > at {
		return p.past("other", at), false
	}
	if operator == "" {
		operator, end = p.operatorAt("or-", end)
	}
	count := int(number)
	switch phrase.Least, phrase.Counted = count, operator != ""; {
	case operator == ">":
		phrase.Least++
	case operator == "<" && count > 0:
		phrase.Least, phrase.Most = 0, count-1
	case operator == "<=":
		phrase.Least, phrase.Most = 0, count
	case operator == "=" || count == 0:
		phrase.Most = count
	}
	return p.past("other", end), true
}

// countRange reads "two or three", "between 2 and 4" or "at least 2 but fewer than 5". It ends where it starts if there
// is none.
func (p *parser) countRange(phrase *nounPhrase, at int) int {
	if low, link := p.numberAt(at); link > at && p.token(link).Text == "or" && low >= 0 && low == float64(int(low)) {
		if high, end := p.numberAt(link + 1); high == low+1 {
			phrase.Least, phrase.Most, phrase.Counted = int(low), int(high), true
			return end
		}
	}
	bounds, end := p.boundsAt(at)
	if len(bounds) != 2 || p.starts("about", at) {
		return at
	}
	least, most := -1, -1
	for _, bound := range bounds {
		count := int(bound.Amount.Number)
		if bound.Amount.Unit != "" || float64(count) != bound.Amount.Number {
			return at
		}
		switch bound.Operator {
		case ">=":
			least = count
		case ">":
			least = count + 1
		case "<=":
			most = count
		case "<":
			most = count - 1
		}
	}
	if least < 0 || most < least {
		return at
	}
	phrase.Least, phrase.Most, phrase.Counted = least, most, true
	return end
}

// modifiers reads what stands between the determiner and the noun, and returns where that is.
func (p *parser) modifiers(phrase *nounPhrase, at int) int {
	for {
		if value, end, _ := p.valueAt(at); end > at && p.needsValue(at, end) {
			phrase.Qualities, phrase.Literal, at = append(phrase.Qualities, []Quality{value}), true, end
			continue
		}
		_, _, noun := p.Noun(p.from(at))
		qualities, end := p.qualitiesAt(at)
		m := modifier{from: at, not: p.token(at).Text == "non"}
		if qualities == nil && noun == 0 {
			m.match = p.modifierAt(p.past("non", at))
			end = m.at
		}
		if _, _, next := p.Noun(p.from(end)); end <= at ||
			noun > 0 && (next == 0 || qualities == nil || noun > end-at) {
			return at
		}
		if at = end; qualities != nil {
			phrase.Qualities = append(phrase.Qualities, qualities)
		} else {
			phrase.modifiers = append(phrase.modifiers, m)
		}
	}
}

// valueAt reads a stored value, and reports whether its key comes after it: "away", "home team".
func (p *parser) valueAt(at int) (value Quality, end int, keyed bool) {
	for _, v := range p.values {
		if !strings.EqualFold(v.Value, p.token(at).Text) {
			continue
		}
		if key := english.Spell(v.Name); p.spells(at+1, key) {
			v.Words = p.words(at, at+1+len(key))
			return v, at + 1 + len(key), true
		}
		if value.Words == "" {
			value, end = v, at+1
			value.Words = p.words(at, end)
		}
	}
	return value, end, false
}

// needsValue reports whether some words before a noun can be understood only as a stored value.
func (p *parser) needsValue(from, to int) bool {
	_, _, noun := p.Noun(p.from(to))
	_, _, compound := p.Noun(p.from(from))
	quality, length := p.Quality(p.from(from))
	_, isNumber := p.numberAt(from)
	// The lexicon files "male" under gender, whatever key the dataset has for it.
	return (noun > 0 || p.starts("one", to)) && compound <= to-from && isNumber == from &&
		(length < to-from || quality.Name == "gender") && p.modifierAt(from).at < to
}

// roles are nouns that say a phrase of their object. Each is a class of words with the name of that phrase.
var roles = map[string]string{"teammate": "player", "opponent": "player", "jaywalk": "pedestrian", "loiter": "person"}

func (p *parser) role(phrase *nounPhrase, at int) bool {
	for name, noun := range roles {
		if end := p.past(name, at); end > at {
			phrase.Nouns, phrase.Plural, phrase.end = []string{noun}, p.token(end-1).EndsInS(), end
			relation := match{at: end, phrase: book().named(name)}
			phrase.modifiers = append(phrase.modifiers, modifier{match: relation, from: at})
			return true
		}
	}
	return false
}

func (p *parser) modifierAt(at int) match {
	if lanes := p.boundFor(at); lanes != nil {
		return match{at: at + 1, phrase: book().named("bound"), zones: [][]string{lanes}}
	}
	p.modifying = true
	m := p.phraseAt(at)
	p.modifying = false
	if m.phrase == nil || m.zones != nil || m.measure.name != "" ||
		!p.starts("adjective", at) && !p.token(at).Participle() && !p.token(m.at-1).Participle() && !m.phrase.Saved {
		return match{}
	}
	return m
}

// qualitiesAt reads a value of an attribute, or several joined by "or".
func (p *parser) qualitiesAt(at int) (alternatives []Quality, end int) {
	for end = at; ; at = end + 1 {
		not := p.token(at).Text == "non"
		start := p.past("non", at)
		quality, length := p.Quality(p.from(start))
		if noun, _, words := p.Noun(p.from(start)); not && length == 0 { // "a non-bus vehicle"
			quality, length = Quality{Kind: english.Class, Name: noun}, words
		}
		if length == 0 {
			return alternatives, end
		}
		end = p.past("coloured", start+length)
		quality.Not, quality.Words = not, p.words(at, end)
		alternatives = append(alternatives, quality)
		if p.token(end).Text != "or" {
			return alternatives, end
		}
	}
}

// head reads a noun, or several joined by "or".
func (p *parser) head(phrase *nounPhrase, at int) bool {
	for {
		noun, plural, length := p.Noun(p.from(at))
		if length == 0 && p.token(at).Text == "traffic" {
			noun, plural, length, phrase.Mass = "vehicle", true, 1, true
		}
		if bounds, _ := p.boundsAt(p.past("reads", at+1)); length == 0 || p.token(at).Text == "pet" && bounds != nil &&
			bounds[0].Amount.Dimension() == query.Seconds { // which is the measure
			return phrase.Nouns != nil
		}
		if phrase.end, phrase.Plural = at+length, plural; !slices.Contains(phrase.Nouns, noun) {
			phrase.Nouns = append(phrase.Nouns, noun)
		}
		if at = p.nextAlternative(phrase.end, phrase.Most == 0); at == phrase.end {
			return true
		}
	}
}

// nextAlternative passes the "or" after a noun, or a comma in a list that has one to come.
func (p *parser) nextAlternative(at int, denied bool) int {
	switch next := p.past("a", at+1); p.token(at).Text {
	case "or", "/":
		return next
	case "nor":
		if denied {
			return next
		}
	case ",":
		if p.starts("or", at+1) {
			return p.past("a", at+2)
		}
		if _, _, noun := p.Noun(p.from(next)); noun > 0 && p.nextAlternative(next+noun, denied) > next+noun {
			return next
		}
	}
	return at
}
