package strict

import (
	"slices"
	"strings"
)

// Aspect is the part of an action or a state that a statement is about.
type Aspect uint8

// The aspects. From Stops on, the phrase is no longer true.
const (
	Whole    Aspect = iota
	Starts          // "starts to cross"
	Stops           // "stops following"
	Finishes        // "finishes crossing", which is not to halt midway
	NoLonger        // at any time after it stops
)

// alsoAtRest are the phrases that may say how an object halts, as in "stops blocking the road".
var alsoAtRest = []string{
	"block", "face", "face to face", "touch", "wait", "wait to cross", "yield", "same direction", "opposite direction",
}

// aspectAt reads a word such as "starts" that governs the phrase after it.
func (p *parser) aspectAt(at int) (aspect Aspect, end int) {
	next := p.token(at + 1)
	gerund := strings.HasSuffix(next.Text, "ing") && next.Participle()
	switch {
	case p.starts("no-longer", at) && p.token(at+2).Text != "than":
		return NoLonger, p.past("no-longer", at)
	case p.starts("begin", at) && next.Text == "to":
		return Starts, at + 2
	case p.starts("begin", at) && gerund:
		return Starts, at + 1
	case p.starts("cease", at) && next.Text == "to":
		return Stops, at + 2
	case !gerund || p.implied:
	case p.starts("cease", at):
		return Stops, at + 1
	case p.starts("finish", at):
		return Finishes, at + 1
	case p.token(at).Is("stop"):
		if phrase := p.phraseAt(at + 1).phrase; phrase != nil && !slices.Contains(alsoAtRest, phrase.Name) {
			return Stops, at + 1
		}
	}
	return Whole, at
}

// takeAspect keeps an aspect for the next phrase. In "passes a van starting to turn" that is about the object.
func (p *parser) takeAspect() bool {
	aspect, end := p.aspectAt(p.at)
	if aspect == Whole || p.aspect != Whole {
		return false
	}
	if p.landmark != nil && (p.token(p.at).Participle() && !p.token(p.at).Past() || aspect == NoLonger && !p.isFinite(end)) {
		p.relative, p.focus = true, p.landmark
	}
	p.refocus()
	p.aspect, p.aspectFrom, p.copular, p.at = aspect, p.at, true, end
	return true
}

func (p *parser) isFinite(at int) bool { return !p.starts("modifier", at) && !p.token(at).Participle() }

// applyAspect makes a statement one of a change. It reports false for "does not stop following", which leaves open
// for how long, and for "no longer near any car", where there may have been several.
func (p *parser) applyAspect(s *Statement, m match) bool {
	if s.Aspect == Whole {
		return true
	}
	if s.Denial != Affirmed { // what does not happen does not start
		starts := s.Aspect == Starts
		s.Aspect = Whole
		return starts
	}
	changed := *s.Phrase
	if s.Aspect >= Stops {
		changed = Phrase{Name: "end of " + s.Name, Afoot: s.Afoot, Pairwise: s.Pairwise, binary: s.binary}
	}
	if !changed.State || !changed.Event { // "stops" is a change already
		changed.State, changed.Place, changed.Event = false, false, s.Aspect != NoLonger
	}
	s.Changing, s.Phrase, s.Words = s.Phrase, &changed, p.words(p.aspectFrom, m.at)
	return s.Aspect == Starts || !slices.ContainsFunc(m.objects, func(o *nounPhrase) bool {
		return o.any || o.all || o.Plural && !o.definite
	})
}

// finishCrossings has what comes "after passing the crossing" wait until that is left. If more is said to hold
// meanwhile, that is about the whole crossing.
func (p *parser) finishCrossings() {
	for _, stage := range p.event.Stages {
		if !stage.over || stage.Lasts != nil ||
			slices.ContainsFunc(stage.Statements, func(s *Statement) bool { return s.Denial != Affirmed || s.Or }) {
			continue
		}
		whole := stage.While != "" || slices.ContainsFunc(stage.Statements, p.event.Excludes)
		for _, s := range stage.Statements {
			through := s.Name == "along" && strings.Contains(s.Words, " through ")
			switch {
			case s.Name != "cross" && !through, s.Aspect != Whole, s.Zones != nil && p.IsLine(s.Zones[0][0]):
			case whole:
				s.Progressive = s.Progressive && s.Copular
			default:
				s.Changing, s.Aspect = s.Phrase, Finishes
				if s.Phrase = (&Phrase{Name: "end of cross", Event: true, Afoot: s.Afoot}); through {
					s.Changing = book().named("cross")
				}
			}
		}
	}
}
