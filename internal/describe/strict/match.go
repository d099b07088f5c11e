package strict

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/query"
)

// match is how far a pattern has read, and what it has put in its slots.
type match struct {
	at       int
	phrase   *Phrase
	subject  *nounPhrase
	objects  []*nounPhrase
	passive  bool
	gait     string
	parts    [2]string // of the subject and the object
	zones    [][]string
	mentions []mention // one for each of those
	bounds   []Bound
	lasts    []Bound
	measure  measure
}

func (m match) to(at int) match {
	m.at = at
	return m
}

// sequence calls found with each way to read some patterns, one after another.
func (p *parser) sequence(patterns []pattern, m match, found func(match)) {
	if len(patterns) == 0 {
		found(m)
		return
	}
	first, rest := &patterns[0], patterns[1:]
	if first.optional {
		p.sequence(rest, m, found)
	}
	if first.word == "" {
		p.each(first, m, func(m match) { p.sequence(rest, m, found) })
	} else if p.token(m.at).Is(first.word) {
		p.sequence(rest, m.to(m.at+1), found)
	}
}

// each calls found with each way to read a choice, a class of words or a slot.
func (p *parser) each(what *pattern, m match, found func(match)) {
	if what.class != nil {
		what = what.class
	} else if what.name != "" {
		p.slot(what.name, m, found)
		return
	}
	if !p.mayStart(what, m.at) {
		return
	}
	for _, choice := range what.choices {
		p.sequence(choice, m, found)
	}
}

func (p *parser) mayStart(what *pattern, at int) bool {
	if what.open || p.token(at).IsAny(what.first) {
		return true
	}
	if !what.amounts {
		return false
	}
	bounds, _ := p.boundsAt(at)
	return bounds != nil
}

// longest returns the reading of a class or a slot that goes furthest.
func (p *parser) longest(class string, at int) (match, bool) {
	what := book().classes[class]
	if what == nil {
		what = &pattern{name: class}
	} else if !p.mayStart(what, at) {
		return match{}, false
	}
	return p.furthest(what, at)
}

func (p *parser) furthest(what *pattern, at int) (best match, ok bool) {
	p.each(what, match{at: at}, func(m match) {
		if m.at > max(best.at, at) {
			best, ok = m, true
		}
	})
	return best, ok
}

// past returns where a class of words ends, or at if none starts there.
func (p *parser) past(class string, at int) int {
	m, _ := p.longest(class, at)
	return max(m.at, at)
}

func (p *parser) starts(class string, at int) bool { return p.past(class, at) > at }

// ends reports whether one or two words of a class lead up to a token.
func (p *parser) ends(class string, at int) bool {
	return p.past(class, at-1) == at || p.past(class, at-2) == at
}

// quantities are the slots for amounts, with the dimensions that each takes.
var quantities = map[string][]query.Dimension{
	"time":     {query.Seconds, query.Frames},
	"distance": {query.Metres, query.Pixels, query.Widths},
	"speed":    {query.Speed, query.PixelSpeed, query.WidthSpeed},
	"rate":     {query.Acceleration, query.PixelAcceleration, query.WidthAcceleration},
	"angle":    {query.Degrees},
	"spin":     {query.TurnRate},
}

func (p *parser) slot(name string, m match, found func(match)) {
	if class, forbidden := strings.CutPrefix(name, "!"); forbidden {
		if !p.starts(class, m.at) {
			found(m)
		}
		return
	}
	if class, needed := strings.CutPrefix(name, "&"); needed {
		if p.starts(class, m.at) {
			found(m)
		}
		return
	}
	switch name {
	case "subject", "object":
		p.nounSlot(name, m, found)
	case "zone":
		p.zoneSlot(m, found)
	case "there":
		if p.lastZone != nil {
			found(m.in(p.lastZone, thatOne))
		}
	case "way":
		if lanes := p.lanesGoing(p.token(m.at).Text); lanes != nil {
			m.zones, m.mentions = [][]string{lanes}, []mention{anyOne}
			found(m.to(m.at + 1))
		}
	case "measure":
		p.measureSlot(m, found)
	case "window":
		if amount, end := p.amountAt(m.at); amount.Dimension() == query.Seconds && m.measure.fold != "" {
			m.measure.window = amount
			found(m.to(end))
		}
	case "as-verb":
		if p.subjects != nil {
			found(m)
		}
	case "gait":
		for _, m.gait = range gaits {
			if p.starts(m.gait, m.at) {
				found(m.to(m.at + 1))
			}
		}
	case "ball":
		p.ballSlot(m, found)
	case "anyone":
		m.objects = append(slices.Clip(m.objects), unspoken("player"))
		found(m)
	case "two":
		p.twoSlot(m, found)
	case "both":
		p.bothSlot(m, found)
	case "parts":
		p.partsSlot(m, found)
	case "pace":
		p.paceSlot(m, found)
	case "change":
		p.changeSlot(m, found)
	case "lasting", "limit":
		p.boundSlot(quantities["time"], m, func(m match) {
			if m.lasts, m.bounds = m.bounds, nil; name == "limit" && m.lasts[0].Operator == "" {
				m.lasts = []Bound{{"<=", m.lasts[0].Amount}}
			}
			found(m)
		})
	case "value":
		p.boundSlot(m.measure.dimensions, m, found)
	default:
		p.boundSlot(quantities[name], m, found)
	}
}

func (p *parser) boundSlot(dimensions []query.Dimension, m match, found func(match)) {
	bounds, end := p.boundsAt(m.at)
	if bounds != nil && slices.Contains(dimensions, bounds[0].Amount.Dimension()) {
		m.bounds = bounds
		found(m.to(end))
	}
}

// changeSlot reads "20 to 50 km/h", where the lower may be "under 20" and the higher "over 50".
func (p *parser) changeSlot(m match, found func(match)) {
	from, link := p.boundAt(m.at)
	if p.token(link).Text == "to" {
		link++
	}
	to, end := p.boundAt(link)
	from.Amount.Unit = cmp.Or(from.Amount.Unit, to.Amount.Unit)
	low, high := from, to
	if low.Amount.Base() > high.Amount.Base() {
		low, high = high, low
	}
	if from.Amount.Given && to.Amount.Given && from.Amount.Dimension() == to.Amount.Dimension() &&
		slices.Contains(quantities["speed"], to.Amount.Dimension()) &&
		!strings.HasPrefix(low.Operator, ">") && !strings.HasPrefix(high.Operator, "<") {
		m.bounds = []Bound{from, to}
		found(m.to(end))
	}
}

func (p *parser) nounSlot(name string, m match, found func(match)) {
	if p.modifying {
		return
	}
	at := m.at
	if name == "object" && p.token(at).Text == "by" && p.followsPast(at) {
		at++
	}
	phrase := p.nounPhraseAt(at)
	if phrase == nil || p.opensPlace(at, phrase.end) {
		return
	}
	if name == "subject" {
		m.subject = phrase
	} else {
		m.objects = append(slices.Clip(m.objects), phrase)
		m.passive = m.passive || p.token(at-1).Text == "by" && p.followsPast(at-1)
	}
	found(m.to(phrase.end))
}

// ballSlot reads the ball of a game, which may go without saying.
func (p *parser) ballSlot(m match, found func(match)) {
	passive := p.copular && p.token(m.at-1).Past()
	if !p.Game || p.modifying || passive || m.subject != nil && !p.opensClause() ||
		p.subjects != nil && !p.implied && !p.isPerson(p.subjects[0]) {
		return
	}
	ball := p.nounPhraseAt(m.at)
	if ball != nil && slices.Equal(ball.Nouns, []string{"ball"}) {
		m.at = ball.end
	} else {
		ball = unspoken("ball")
		ball.definite = true
	}
	m.objects = append(slices.Clip(m.objects), ball)
	found(m)
}

// unspoken is an object that a verb implies.
func unspoken(noun string) *nounPhrase {
	return &nounPhrase{Group: Group{Words: "the " + noun, Nouns: []string{noun}, Least: 1, Most: query.Unbounded}}
}

// twoSlot reads "two vans" as two objects.
func (p *parser) twoSlot(m match, found func(match)) {
	if two := p.nounPhraseAt(m.at); two != nil && two.Least == 2 && !two.Counted && !two.definite && !p.modifying {
		one := *two
		one.Least = 1
		m.objects = []*nounPhrase{&one, &one}
		found(m.to(two.end))
	}
}

// bothSlot reads "two players" or "players" as a subject and an object.
func (p *parser) bothSlot(m match, found func(match)) {
	if two := p.nounPhraseAt(m.at); two != nil && (two.Least == 2 && !two.Counted || two.Plural && !two.all) &&
		p.opensClause() && !p.modifying {
		one := *two
		one.Least, one.Plural, one.definite = 1, false, false
		m.subject, m.objects = &one, append(slices.Clip(m.objects), &one)
		found(m.to(two.end))
	}
}

func (p *parser) partsSlot(m match, found func(match)) {
	first, link := p.keypointAt(m.at)
	if second, end := p.keypointAt(link + 1); first != "" && p.token(link).Text == "to" && second != "" {
		m.parts = [2]string{first, second}
		found(m.to(end))
	}
}

// followsPast reports whether a past participle leads up to a token, as in "followed closely by".
func (p *parser) followsPast(at int) bool {
	past := func(at int) bool { return p.token(at).Past() || p.starts("irregular-past", at) }
	return past(at-1) || p.ends("particle", at) && (past(at-2) || past(at-3) && p.past("particle", at-2) == at)
}

// phraseAt returns the longest phrase that starts at a token. Of equals, the dataset's own comes first.
func (p *parser) phraseAt(at int) match {
	key := phraseKey{at, p.at, p.modifying}
	if _, ok := p.phrases[key]; !ok {
		p.phrases[key] = p.findPhrase(at)
	}
	return p.phrases[key]
}

// phraseKey has how far the parser is, since what "it" and "there" stand for changes as it goes.
type phraseKey struct {
	at, reached int
	modifying   bool
}

func (p *parser) findPhrase(at int) (best match) {
	ambiguous := false // as "approaches it" is, after both an object and a zone
	keep := func(m match) {
		if p.denial == Not && p.token(at).Text == "moving" && p.token(at+1).Text == "on" && m.at > at+1 {
			return // what "is not moving on the road" stands there
		}
		if at > 0 && m.subject != nil && p.token(at).Participle() && p.token(at+1).Text == "with" {
			return // in "is crossing with no car nearby" the first word is no zone
		}
		if m.at > max(best.at, at) {
			best, ambiguous = m, false
		} else if m.at == best.at && best.zones != nil && len(m.objects) == 1 && m.objects[0].pronoun == "it" {
			ambiguous = p.earlier != nil || p.partner != nil || p.with != nil
			if p.describesCompanion() {
				best, ambiguous = m, false
			}
		}
	}
	own := func(phrase *Phrase, length int, class string) {
		if length > 0 {
			p.each(book().classes[class], match{at: at + length, phrase: phrase}, keep)
		}
	}
	for _, saved := range p.saved {
		agent := p.subjects == nil && p.token(at+len(saved.words)).Text == "from" // "a handoff from A to B"
		if p.spells(at, saved.words) && saved.binary && !agent {
			own(saved.Phrase, len(saved.words), "complement")
		} else if p.spells(at, saved.words) {
			keep(match{at: at + len(saved.words), phrase: saved.Phrase})
		}
	}
	name, length := p.Relationship(p.from(at))
	own(&Phrase{Name: name, Quality: &Quality{Kind: english.Relation, Name: name}, binary: true}, length, "complement")
	for _, phrase := range book().phrases {
		p.each(&phrase.patterns, match{at: at, phrase: phrase}, keep)
	}
	if ambiguous {
		return match{}
	}
	return best
}

// spells reports whether the tokens from one on are some words, in any inflection.
func (p *parser) spells(at int, words []english.Token) bool {
	rest := p.from(at)
	return len(words) > 0 && len(words) <= len(rest) &&
		slices.EqualFunc(words, rest[:len(words)], english.Token.Resembles)
}
