package match

import (
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Explanation says how a segment holds an event, or how far the best attempt got.
type Explanation struct {
	// Objects has the id of each of Bound.Variables, or "" for one that the attempt did not reach.
	Objects []string
	// Steps has the run of each step that the attempt reached. That of the
	// step that failed, if it is there, is where its earlier demands hold.
	Steps []tracks.Span
	// Failure is the first demand, in the order written, that no objects meet together with those before it. It is nil for a match.
	Failure *Demand
}

// Demand is one thing that a query asks.
type Demand struct {
	Kind      DemandKind
	Step      int
	Condition int // of the step, if Kind is Holds
}

// DemandKind tells demands apart.
type DemandKind uint8

// What a query asks of each step, in order, and last of all the steps.
const (
	Holds DemandKind = iota
	Lasts
	KeepsGap
	FitsWindow
)

// Text spells a demand of a query.
func (d Demand) Text(q *query.Query) string {
	step := q.Steps[d.Step]
	times := func(keyword string, amounts ...query.Amount) string {
		call := query.Call(keyword, nil)
		for _, amount := range amounts {
			if amount.Given {
				call.Values = append(call.Values, query.Value{Amount: amount})
			}
		}
		return call.String()
	}
	switch d.Kind {
	case Holds:
		return step.Conditions[d.Condition].String()
	case Lasts:
		return times("Duration", step.Least, step.Most)
	case KeepsGap:
		return times("Gap", step.LeastGap, step.MostGap)
	}
	return times("Within", q.Within)
}

// Explain matches ever longer beginnings of the query in a segment, until one fails. A union is explained
// by each of its Forms.
func (m *Matcher) Explain(segment *scene.Segment) (Explanation, error) {
	if err := m.accept(segment); err != nil {
		return Explanation{}, err
	}
	m.planned = false
	m.source.openSegment(segment)
	best := Explanation{Objects: make([]string, len(m.bound.variables))}
	m.found = func() bool {
		for frames, runs := range m.loadTimeline().occurrences() {
			for _, l := range m.plan.levels[1 : m.plan.variables+1] {
				best.Objects[l.variable] = m.source.id(m.chosen[l.variable])
			}
			best.Steps = m.event(frames, nil, runs).Steps
			return true
		}
		return false
	}
	for _, demand := range m.bound.Demands() {
		m.planUpTo(demand, segment.FPS)
		if matched := m.match(); m.err != nil || !matched {
			best.Failure = &demand
			break
		}
	}
	return best, m.err
}

// Demands lists what the query asks, in the order in which Explain tries it.
func (b *Bound) Demands() []Demand {
	var demands []Demand
	for i, step := range b.Query.Steps {
		for j := range step.Conditions {
			demands = append(demands, Demand{Holds, i, j})
		}
		if step.Least.Given {
			demands = append(demands, Demand{Kind: Lasts, Step: i})
		}
		if step.LeastGap.Given {
			demands = append(demands, Demand{Kind: KeepsGap, Step: i})
		}
	}
	if b.Query.Within.Given {
		demands = append(demands, Demand{Kind: FitsWindow, Step: len(b.steps) - 1})
	}
	return demands
}

// Speaks lists the variables that a demand is about.
func (b *Bound) Speaks(d Demand) []string {
	names := namesOf(b.steps[d.Step])
	if d.Kind == Holds {
		names = b.steps[d.Step][d.Condition].names
	}
	var variables []string
	for i, variable := range b.variables {
		if d.Kind == FitsWindow || names.has(slot(i)) {
			variables = append(variables, variable)
		}
	}
	return variables
}

func (m *Matcher) planUpTo(last Demand, fps float64) {
	q := m.bound.Query
	if m.plan.reset(unlimited); last.Kind == FitsWindow {
		m.plan.window = limitOf(q.Within, fps)
	}
	for i, nodes := range m.bound.steps[:last.Step+1] {
		t := timingOf(q.Steps[i], fps)
		if i == last.Step && last.Kind < KeepsGap {
			t.leastGap, t.mostGap = 0, unlimited
			if last.Kind == Holds {
				nodes, t.least, t.most = nodes[:last.Condition+1], 1, unlimited
			}
		}
		m.plan.addStep(nodes, t)
	}
	m.usePlan()
}
