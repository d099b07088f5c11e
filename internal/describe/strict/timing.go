package strict

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/internal/query"
)

// timing reads how long a stage lasts, how soon it comes, or how often.
func (p *parser) timing() bool {
	end := p.past("at-once", p.at)
	if end > p.at && (end == len(p.tokens) || p.starts("stop", end)) && len(p.event.Stages) == 1 {
		p.at, p.list = end, nil
		return true
	}
	if noun := p.nounPhraseAt(p.at); noun != nil && noun.pronoun == "" && p.token(p.at+1).Text == "second" {
		return false // "a second car"
	}
	end = max(p.past("duration", p.at), p.past("delay", p.at))
	if p.denial != Affirmed || end > p.at && p.phraseAt(p.at).at > end {
		return false
	}
	if m, ok := p.longest("interval", p.at); ok && p.event.Groups != nil && p.gap == nil &&
		(m.bounds != nil && p.phraseAt(p.at).at <= m.at || p.phraseAt(p.at).phrase == nil) {
		from := p.at
		switch p.gap, p.at = m.bounds, m.at; {
		case p.gap == nil: // "just before"
			p.gap = []Bound{{"<=", brief}}
		case p.token(m.at-1).Text == "before" && p.stage.Lasts == nil && p.tarries():
			p.stage.Lasts, p.gap = p.gap, nil
		}
		later := p.stage
		if p.joiner = ""; p.token(m.at-1).Text == "of" || p.token(m.at-1).Text == "after" {
			p.newStage("after")
		} else {
			p.newStage("then")
			later = p.stage
		}
		if later.Stated = m.bounds != nil && later.Gap != nil; later.Stated {
			later.Delay = p.words(from, m.at)
		}
		p.joiner, p.landmark, p.focus = "then", nil, nil
		return true
	}
	if p.joiner == "then" && p.stage.Gap == nil && p.stage.Statements == nil && p.take("straight-away") {
		p.stage.Gap, p.stage.Delay = []Bound{{"<=", brief}}, p.words(p.at-1, p.at)
		return true
	}
	first := p.stage == p.event.Stages[0]
	if m, ok := p.longest("delay", p.at); ok && (!first || len(p.stage.Statements) > 0 || p.token(p.at).Text == "within") {
		return p.delay(m, first)
	}
	if m, ok := p.longest("duration", p.at); ok && p.timesDenial(m.bounds[0]) {
		if len(m.bounds) > 1 || strings.HasPrefix(m.bounds[0].Operator, "<") {
			return false
		}
		for _, s := range p.stage.Statements {
			if s.from == p.denied().from { // once for each subject
				s.For = m.bounds[0].Amount
			}
		}
		p.at = m.at
		return true
	}
	timed := cmp.Or(p.waiting, p.stage)
	if m, ok := p.longest("duration", p.at); ok && timed.Lasts == nil {
		if said := timed.Statements; len(said) > 0 {
			timed.Timed = said[len(said)-1]
		}
		timed.Lasts, p.at, p.copular, p.relative = m.bounds, m.at, false, false
		return true
	}
	if p.stage.Lasts == nil && p.take("briefly") {
		p.stage.Lasts = []Bound{{"<=", brief}}
		return true
	}
	if p.stage.Times > 0 || len(p.stage.Statements) == 0 {
		return false
	}
	return p.times()
}

// timesDenial reports whether a time is that of what is denied, as in "never stops for 2 s", "does not stop for over
// 2 s" or "crosses without stopping for 2 s". In "drives without stopping for 2 s" it is that of what goes on.
func (p *parser) timesDenial(time Bound) bool {
	denied := p.denied()
	if denied == nil || denied.For.Given || p.joiner != "" {
		return false
	}
	at := slices.IndexFunc(p.stage.Statements, func(s *Statement) bool {
		return s.Subject == denied.Subject && s.Denial == Affirmed && !s.Setting && s.Narrows == nil
	})
	if at < 0 {
		return denied.Denial == Never || denied.State && denied.Name != "stand" && time.Operator == ">"
	}
	return denied.Denial == Never || p.stage.Statements[at].Event && !p.stage.Statements[at].State
}

// denied returns the verb that has just been denied for more than the moment, or nil.
func (p *parser) denied() *Statement {
	if p.verb == nil {
		return nil
	}
	if s := cmp.Or(p.verb.Narrows, p.verb); s.Denial == Without || s.Denial == Never {
		return s
	}
	return nil
}

// tarries reports whether the stage has a verb that takes a time without "for": "waits 20 s before crossing".
func (p *parser) tarries() bool {
	return slices.ContainsFunc(p.stage.Statements, func(s *Statement) bool {
		return !s.Setting && s.Denial == Affirmed && p.starts("tarry", s.from)
	})
}

// endsInDelay reports whether the last words are such as "within 2 s", with no "then" before them.
func (p *parser) endsInDelay() bool {
	for at := p.at; at < len(p.tokens) && p.token(at).Text != "then"; at++ {
		if end := p.past("delay", at); end > at && p.past("stop", end) == len(p.tokens) {
			return p.token(at).Text != "in" // which says how long the last thing takes
		}
	}
	return false
}

// brief is the longest that something lasts "briefly", or comes "just before" another.
var brief = query.Of(3, query.Seconds)

// times reads the least number of times that a stage happens: "twice", "more than once", "three or more times".
func (p *parser) times() bool {
	operator, at := p.operatorAt("", p.at)
	number, end := p.numberAt(at)
	if end = p.past("or-at-least", end); p.token(end).Text != "times" {
		number, end = map[string]float64{"once": 1, "twice": 2}[p.token(at).Text], at
	}
	if !p.starts("times", end) {
		return false
	}
	if operator == ">" {
		number++
	}
	if at > p.at && !strings.HasPrefix(operator, ">") || number < 2 || number > query.MaxSteps ||
		number != float64(int(number)) {
		return false
	}
	p.stage.Times, p.at = int(number), p.past("or-at-least", end+1)
	return true
}

// endsList reports whether a token ends a sentence such as "enters, stops and leaves within a minute".
func (p *parser) endsList(at int) bool {
	return p.listed > 1 && p.listed == len(p.event.Stages)-1 && p.past("stop", at) == len(p.tokens)
}

// delay reads "within 3 s": since the stage before, or for the whole event if it comes first or ends a list.
func (p *parser) delay(m match, first bool) bool {
	bounds := m.bounds
	if len(bounds) == 1 && bounds[0].Operator == "" && !p.starts("later", m.at-1) {
		bounds = []Bound{{"<=", bounds[0].Amount}}
	}
	if p.joiner == "and" && len(p.stage.Statements) > 0 && m.at < len(p.tokens) && !p.starts("stop", m.at) &&
		p.token(p.at-1).Text != "," { // "and within 2 s a car enters"
		p.newStage("then")
		p.joiner, first = "then", false
	}
	deadline := len(bounds) == 1 && strings.HasPrefix(bounds[0].Operator, "<") && !p.starts("later", m.at-1)
	switch said := p.stage.Statements; {
	case !first && len(said) == 1 && said[0].Denial >= Without && said[0].Denied == nil && p.stage.Lasts == nil &&
		len(bounds) == 1 && strings.HasPrefix(bounds[0].Operator, "<"): // "does not leave within 10 s" is for all of them
		said[0].Denial, p.stage.Lasts = NoMore, []Bound{{">=", bounds[0].Amount}}
	case deadline && !p.event.Within.Given && (first && len(p.event.Stages) == 1 || p.endsList(m.at)):
		p.event.Within, p.event.Deadline = bounds[0].Amount, p.words(p.at, m.at)
	case !first && p.stage.Gap == nil:
		p.stage.Gap, p.stage.Delay, p.stage.Stated = bounds, p.words(p.at, m.at), true
	default:
		return false
	}
	p.at = m.at
	return true
}
