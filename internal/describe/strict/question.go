package strict

import (
	"slices"

	"equivocal/internal/describe/english"
)

// asStatement puts the words of a question in the order of a statement, or returns nil if they are no question.
// "When is the road empty" becomes "the road is empty", and "did a van stop" becomes "a van stop".
func (p *parser) asStatement() []english.Token {
	verb := p.past("asking", 0)
	subject := verb + 1
	if !p.starts("inverted", verb) || p.token(subject).Text == "not" {
		return nil
	}
	end := p.subjectEnd(subject)
	switch {
	case end == subject && p.phraseAt(subject).measure.name != "": // "is the speed of a car over 50 km/h"
		return p.from(subject)
	case end == subject:
		return nil
	}
	at := p.mainVerbAt(end)
	if p.past("stop", at) == len(p.tokens) { // "where is the referee"
		return p.from(subject)
	}
	p.bareVerb = p.starts("echo", verb)
	if p.token(at).Text == "not" && (p.bareVerb || p.starts("perfect", verb)) {
		return nil // it may deny a moment or the whole track
	}
	if p.bareVerb {
		return p.from(subject)
	}
	moved := p.token(verb)
	moved.From, moved.To = p.token(at-1).To, p.token(at-1).To
	return slices.Concat(p.tokens[subject:at], []english.Token{moved}, p.from(at))
}

func (p *parser) subjectEnd(at int) int {
	if p.token(at).Text == "there" {
		return at + 1
	}
	phrase := p.nounPhraseAt(at)
	if phrase == nil {
		return p.past("zone", at)
	}
	if second := p.nounPhraseAt(phrase.end + 1); second != nil && p.token(phrase.end).Text == "and" {
		return second.end
	}
	return phrase.end
}

// mainVerbAt passes what describes a subject, as in "is the car behind a bus braking", if a verb comes after that.
func (p *parser) mainVerbAt(subjectEnd int) int {
	at := subjectEnd
	for p.starts("modifier", at) && p.phraseAt(at).at > at && p.token(subjectEnd-1).Text != "there" {
		at = p.phraseAt(at).at
	}
	if at = p.past("anyway", at); p.phraseAt(at).phrase == nil && p.token(at).Text != "not" {
		return subjectEnd
	}
	return at
}
