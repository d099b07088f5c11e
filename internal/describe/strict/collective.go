package strict

import (
	"regexp"
	"slices"
	"sync"

	"equivocal/internal/query"
)

// collect takes "traffic stops" and "the mice freeze" to be about several objects at once, where "cars stop" and
// "traffic enters the junction" list each one.
func (p *parser) collect() {
	for _, stage := range p.event.Stages {
		for _, s := range stage.Statements {
			group := &p.event.Groups[s.Subject.Group]
			if !group.Plural || group.Least != 1 || group.Most != query.Unbounded || group.all || p.isObject(s.Subject) {
				continue
			}
			switch {
			case group.Mass && s.IsPace() && group.Qualities == nil:
				group.Least, group.Counted, group.Collective, group.Literal = smallestCrowd, true, true, true
				stage.Statements = append(stage.Statements,
					&Statement{Phrase: &notParked, Words: group.Words, Subject: s.Subject, Setting: true})
			case group.definite && !group.Mass && s.finite && (s.IsPace() || s.Place && s.Zones != nil):
				group.Least, group.Counted, group.Collective = 2, true, true
			}
		}
	}
}

var notParked = Phrase{
	Name: "not parked", Wordings: []string{"Not(Inside(a, '$parking lot'))", "Greatest(Speed(a), 60s) > $rest"},
}

func (p *parser) isObject(ref Ref) bool {
	return slices.ContainsFunc(p.event.Stages, func(stage *Stage) bool {
		return slices.ContainsFunc(stage.Statements, func(s *Statement) bool { return slices.Contains(s.Objects, ref) })
	})
}

var (
	ofPace  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Speed|Stopped|Moving|Braking|Accelerat`) })
	ofRoute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Heading|Direction|Facing|\$road`) })
)

// IsPace reports whether a statement says only how fast its subject goes.
func (s *Statement) IsPace() bool {
	wordings := s.Wordings
	if s.Changing != nil {
		wordings = s.Changing.Wordings
	}
	return !s.binary && !s.Saved && s.Zones == nil && slices.ContainsFunc(wordings, ofPace().MatchString) &&
		!slices.ContainsFunc(wordings, ofRoute().MatchString)
}

// collective reads "everyone" or "the home team", which are all of their kind.
func (p *parser) collective(start int) *nounPhrase {
	phrase := &nounPhrase{Group: Group{Least: 1, Most: query.Unbounded, Plural: true, Literal: true, all: true}}
	if phrase.end = p.past("everyone", start); phrase.end > start {
		phrase.Nouns = []string{"person"}
		return phrase
	}
	value, end, keyed := p.valueAt(p.past("whole-of", start))
	if start > 0 && !p.starts("whole-of", start) || !keyed || !p.token(end-1).Is("team") || p.nounPhraseAt(end) != nil {
		return nil
	}
	phrase.Nouns, phrase.Qualities, phrase.team, phrase.end = []string{"player"}, [][]Quality{{value}}, true, end
	return phrase
}
