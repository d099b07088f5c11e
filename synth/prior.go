package synth

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// Chances in the prior over queries.
const (
	emptySlot       = 0.3 // as slots are drawn; style then evens out the number of predicates
	noDuration      = 0.5
	noWindow        = 0.95
	starterKept     = 0.8 // that the event has a given part of the starter
	starterExtended = 0.2 // that it has a predicate in a slot that the starter leaves empty
)

// bounds is the most predicates, steps and variables that a learned query has.
type bounds struct{ slots, steps, variables int }

func (p *Pool) bounds(o *Options) bounds {
	b := bounds{o.MaxPredicates, o.MaxSteps, max(1, min(o.MaxVariables, p.objects))}
	if p.starter != nil {
		sh := p.shapeOf(p.starter)
		b.slots = max(b.slots, min(sh.predicates+2, maxPredicates))
		b.steps, b.variables = max(b.steps, bits.Len8(sh.steps)), max(b.variables, bits.Len8(sh.variables))
	}
	return b
}

// prior says how likely each query is before any label. A query is a row of
// slots, each empty or holding a term with its variables and step.
type prior struct {
	*Pool
	bounds
	words     choice
	durations [maxSteps]lengths
	windows   lengths
	style
	placing float64 // the log chance of one choice of variables and step
}

func newPrior(p *Pool, o *Options) (*prior, error) {
	allowed, err := p.narrowed(o.Vocabulary)
	if err != nil {
		return nil, err
	}
	m := &prior{Pool: p, bounds: p.bounds(o)}
	weights := make([]float64, len(p.terms))
	for i, t := range p.terms {
		weights[i] = t.weight * flag(allowed[i] && t.objects <= m.variables)
	}
	if len(weights) == 0 || slices.Max(weights) == 0 {
		return nil, errNoTerms()
	}
	m.words = newChoice(weights)
	m.style = m.newStyle()
	m.placing = -math.Log(float64(m.steps * m.variables * max(1, m.variables-1)))
	given := sketch{window: none}
	for step := range m.durations {
		if given.durations[step] = none; p.starter != nil && p.shapeOf(p.starter).steps>>step&1 != 0 {
			given.durations[step], given.window = p.starter.durations[step], p.starter.window
		}
		m.durations[step] = newLengths(p.frames, noDuration, given.durations[step])
	}
	m.windows = newLengths(p.frames-1, noWindow, given.window)
	return m, nil
}

func errNoTerms() error {
	return fault.New(fault.NotReady, "the task's vocabulary has no predicate that can be asked of the dataset").
		WithHint("widen the vocabulary; %s lists what the dataset offers",
			hint.Either("equivocal.predicates", "equivocal info"))
}

// slotOdds gives the chances that a slot holds the starter's atom, and that it is otherwise empty.
func (m *prior) slotOdds(slot int) (kept, empty float64) {
	switch {
	case m.starter == nil:
		return 0, emptySlot
	case m.starter.atoms[slot].used:
		return starterKept, 0.5
	}
	return 0, 1 - starterExtended
}

func (m *prior) drawTerm(r *rand.Rand) uint16 { return uint16(m.terms[m.words.draw(r)].coarse) }

func (m *prior) drawVariables(r *rand.Rand, a *atom) {
	a.a, a.b = uint8(r.IntN(m.variables)), 1
	if m.variables > 1 {
		a.b = (a.a + 1 + uint8(r.IntN(m.variables-1))) % uint8(m.variables)
	}
}

func (m *prior) drawSlot(r *rand.Rand, slot int) (a atom) {
	kept, empty := m.slotOdds(slot)
	if kept > 0 && r.Float64() < kept {
		return m.starter.atoms[slot]
	}
	if r.Float64() >= empty {
		a = atom{term: m.drawTerm(r), step: uint8(r.IntN(m.steps)), used: true}
		m.drawVariables(r, &a)
	}
	return a
}

// logSlot is the log chance that drawSlot gives the atom.
func (m *prior) logSlot(slot int, a atom) float64 {
	kept, empty := m.slotOdds(slot)
	if !a.used {
		return math.Log((1 - kept) * empty)
	}
	drawn := math.Log((1-kept)*(1-empty)) + m.words.logs[a.term] + m.placing
	if kept > 0 && a == m.starter.atoms[slot] {
		return math.Log(kept + math.Exp(drawn))
	}
	return drawn
}

// logSlotPrior also favours the starter's predicates at other thresholds.
func (m *prior) logSlotPrior(slot int, a atom) float64 {
	log := m.logSlot(slot, a)
	if m.starter == nil || !a.used {
		return log
	}
	given := m.starter.atoms[slot]
	ours, theirs := m.terms[a.term].test, m.terms[given.term].test
	if given.term = a.term; given == a && ours != nil && theirs != nil && ours.Definition == theirs.Definition && ours.Threshold.Given {
		return max(log, math.Log(starterKept/16))
	}
	return log
}

// logChange is the log of the ratio of two sketches' priors.
func (m *prior) logChange(from, to *sketch) float64 {
	change := m.logStyle(to) - m.logStyle(from)
	for slot := range m.slots {
		if from.atoms[slot] != to.atoms[slot] {
			change += m.logSlotPrior(slot, to.atoms[slot]) - m.logSlotPrior(slot, from.atoms[slot])
		}
	}
	for step := range m.steps {
		if l := &m.durations[step]; from.durations[step] != to.durations[step] {
			change += l.logs[l.index(to.durations[step])] - l.logs[l.index(from.durations[step])]
		}
	}
	if from.window != to.window {
		change += m.windows.logs[m.windows.index(to.window)] - m.windows.logs[m.windows.index(from.window)]
	}
	return change
}

// unnamed is what a query pays for having fewer variables than the objects that labels name.
func (m *prior) unnamed(s *sketch, e *evidence) float64 {
	const each = 50 // nats
	if e.named < 2 {
		return 0
	}
	return each * float64(max(0, min(e.named, m.variables)-bits.OnesCount8(m.shapeOf(s).variables)))
}

// offers reports whether a term can be drawn.
func (m *prior) offers(term int) bool { return !math.IsInf(m.words.logs[term], -1) }

// length is how many nats it takes to describe a query, in whichever slots and with whichever names for its variables.
func (m *prior) length(s *sketch) float64 {
	sh := m.shapeOf(s)
	log := m.logStyle(s) + m.windows.logs[m.windows.index(s.window)]
	for slot, a := range s.atoms[:m.slots] {
		log += m.logSlotPrior(slot, a)
		if a.used && m.terms[a.term].objects < 2 {
			log += math.Log(float64(max(1, m.variables-1)))
		}
	}
	for step := range m.steps {
		if l := &m.durations[step]; sh.steps>>step&1 != 0 {
			log += l.logs[l.index(s.durations[step])]
		}
	}
	if m.starter == nil {
		for i := range sh.predicates {
			log += math.Log(float64(m.slots - i))
		}
		for i := range bits.OnesCount8(sh.variables) {
			log += math.Log(float64(max(1, m.variables-i)))
		}
	}
	return -log
}
