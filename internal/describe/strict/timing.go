package strict

import (
	"strings"

	"equivocal/internal/query"
)

// timing reads how long a stage lasts, how soon it comes, or how often.
func (p *parser) timing() bool {
	end := p.past("at-once", p.at)
	if end > p.at && (end == len(p.tokens) || p.starts("stop", end)) && len(p.event.Stages) == 1 {
		p.at = end
		return true
	}
	end = max(p.past("duration", p.at), p.past("delay", p.at))
	if p.denial != Affirmed || end > p.at && p.phraseAt(p.at).at > end {
		return false
	}
	if m, ok := p.longest("interval", p.at); ok && p.event.Groups != nil && p.gap == nil {
		p.gap, p.at = m.bounds, m.at // the conjunction comes next
		if p.joiner = ""; p.token(m.at-1).Text == "of" || p.token(m.at-1).Text == "after" {
			p.newStage("after")
		} else {
			p.newStage("then")
		}
		p.joiner, p.landmark, p.focus = "then", nil, nil
		return true
	}
	first := p.stage == p.event.Stages[0]
	if m, ok := p.longest("delay", p.at); ok && p.event.Groups != nil && (!first || len(p.stage.Statements) > 0) {
		return p.delay(m, first)
	}
	if m, ok := p.longest("duration", p.at); ok && p.stage.Lasts == nil {
		p.stage.Lasts, p.at, p.copular, p.relative = m.bounds, m.at, false, false
		return true
	}
	if p.stage.Times > 0 || len(p.stage.Statements) == 0 {
		return false
	}
	if p.take("twice") {
		p.stage.Times = 2
		return true
	}
	number, end := p.numberAt(p.past("at-least", p.at))
	if p.token(end).Text != "times" || number < 2 || number > query.MaxSteps || number != float64(int(number)) {
		return false
	}
	p.stage.Times, p.at = int(number), end+1
	return true
}

// delay reads "within 3 s": since the stage before, or for all that the first one says.
func (p *parser) delay(m match, first bool) bool {
	bounds := m.bounds
	if len(bounds) == 1 && bounds[0].Operator == "" && !p.starts("later", m.at-1) {
		bounds = []Bound{{"<=", bounds[0].Amount}}
	}
	switch {
	case !first && p.stage.Gap == nil:
		p.stage.Gap = bounds
	case first && len(p.event.Stages) == 1 && !p.event.Within.Given && len(bounds) == 1 &&
		strings.HasPrefix(bounds[0].Operator, "<") && !p.starts("later", m.at-1):
		p.event.Within = bounds[0].Amount
	default:
		return false
	}
	p.at = m.at
	return true
}
