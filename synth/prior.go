package synth

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"

	"equivocal/fault"
)

// The prior over queries.
var (
	EmptySlot       = 0.3
	NoDuration      = 0.5
	NoWindow        = 0.95
	starterKept     = 0.8 // the chance that the event has a given part of the starter
	starterExtended = 0.2 // that it has a predicate in a slot that the starter leaves empty
)

// choice is a distribution over a few outcomes.
type choice struct{ cumulative, logs []float64 }

func newChoice(weights []float64) choice {
	var c choice
	total := 0.0
	for _, weight := range weights {
		total += weight
		c.cumulative = append(c.cumulative, total)
	}
	for i, weight := range weights {
		c.cumulative[i] /= total
		c.logs = append(c.logs, math.Log(weight/total))
	}
	return c
}

func (c *choice) draw(r *rand.Rand) int {
	return min(sort.SearchFloat64s(c.cumulative, 1-r.Float64()), len(c.cumulative)-1)
}

// lengths is a distribution over times in frames, of which the first is 0: none.
type lengths struct {
	choice
	frames []int32
}

// newLengths favours short times and round ones. Any given besides are likelier than all.
func newLengths(longest int, chanceOfNone float64, given int32) lengths {
	l, weights, total := lengths{frames: []int32{0}}, []float64{chanceOfNone}, 0.0
	add := func(frames int32, weight float64) {
		if int(frames) <= longest {
			weight /= math.Pow(float64(frames)+10, Decay)
			l.frames, weights, total = append(l.frames, frames), append(weights, weight), total+weight
		}
	}
	for _, frames := range []int32{2, 3, 5, 7, 10, 12, 15, 18} {
		add(frames, Odd+(4-Odd)*flag(frames%5 == 0))
	}
	for scale := int32(1); int(20*scale) <= longest; scale *= 10 {
		for _, frames := range []int32{20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100, 125, 150, 175} {
			add(frames*scale, 2*math.Sqrt(float64(scale)))
			add((frames+max(2, frames/12))*scale, Odd/2*math.Sqrt(float64(scale)))
		}
	}
	for i := range weights[1:] {
		weights[i+1] *= (1 - chanceOfNone) / total
	}
	if given != none {
		at, found := slices.BinarySearch(l.frames, given)
		if !found {
			l.frames, weights = slices.Insert(l.frames, at, given), slices.Insert(weights, at, 0)
		}
		weights[at] += starterKept / (1 - starterKept)
	}
	l.choice = newChoice(weights)
	return l
}

func (l *lengths) index(frames int32) int {
	at, _ := slices.BinarySearch(l.frames, frames)
	return min(at, len(l.frames)-1)
}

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
	words                  choice
	durations              [maxSteps]lengths
	windows                lengths
	counts, plain, untimed [maxPredicates + 1]float64
	placing                float64 // the log chance of one choice of variables and step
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
	plainShare, ways := 1e-9, 1.0
	for i := range p.terms {
		plainShare += flag(p.terms[i].plain()) * math.Exp(m.words.logs[i])
	}
	for n := range m.slots + 1 {
		m.counts[n] = Longer*float64(n) - math.Log(ways*math.Pow(1-EmptySlot, float64(n))*math.Pow(EmptySlot, float64(m.slots-n))*float64(m.slots))
		m.plain[n] = math.Log1p(Plain / (1 - Plain) / math.Pow(plainShare, float64(n)))
		m.untimed[n] = math.Log1p(Untimed / (1 - Untimed) / math.Pow(NoDuration, float64(n)))
		m.counts[n] += math.Log((1 - Plain) * (1 - Untimed))
		ways *= float64(m.slots-n) / float64(n+1)
	}
	m.placing = -math.Log(float64(m.steps * m.variables * max(1, m.variables-1)))
	given := sketch{window: none}
	for step := range m.durations {
		if given.durations[step] = none; p.starter != nil && p.shapeOf(p.starter).steps>>step&1 != 0 {
			given.durations[step], given.window = p.starter.durations[step], p.starter.window
		}
		m.durations[step] = newLengths(p.frames, NoDuration, given.durations[step])
	}
	m.windows = newLengths(p.frames-1, NoWindow, given.window)
	return m, nil
}

func errNoTerms() error {
	return fault.New(fault.NotReady, "the task's vocabulary has no predicate that can be asked of the dataset").
		WithHint("widen the vocabulary; equivocal info lists what the dataset offers")
}

// slotOdds gives the chances that a slot holds the starter's atom, and that it is otherwise empty.
func (m *prior) slotOdds(slot int) (kept, empty float64) {
	switch {
	case m.starter == nil:
		return 0, EmptySlot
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

var Decay = 1.5
var Odd = 0.7
var ShapeWeight = 0.5
var Plain = 0.6
var Untimed = 0.3
var Longer = 0.0

// logShape makes each number of steps, and of variables, about as likely as
// another. Slots drawn apart would hardly ever agree on one step or one object.
func (m *prior) logStyle(s *sketch) float64 {
	sh := m.shapeOf(s)
	if sh.predicates == 0 {
		return math.Inf(-1)
	}
	if m.starter != nil {
		return 0
	}
	steps, plain, untimed := bits.OnesCount8(sh.steps), true, true
	for _, a := range s.atoms[:m.slots] {
		plain = plain && (!a.used || m.terms[a.term].plain())
		untimed = untimed && (!a.used || s.durations[a.step] == 0)
	}
	return Classed*float64(bits.OnesCount8(sh.classed)) + m.counts[sh.predicates] + m.plain[sh.predicates]*flag(plain) + m.untimed[steps]*flag(untimed) +
		ShapeWeight*(sparing[m.steps][steps][sh.predicates]+sparing[m.variables][bits.OnesCount8(sh.variables)][sh.predicates])
}

// sparing[most][used][n] is how much likelier n slots are to use just so many
// of the most steps when the number available is itself drawn at random.
var sparing = func() (table [maxSteps + 1][maxSteps + 1][maxPredicates + 1]float64) {
	for most := 1; most <= maxSteps; most++ {
		for used := 0; used <= most; used++ {
			for n := range table[most][used] {
				ratio := 0.0
				for available := max(used, 1); available <= most; available++ {
					ways := 1.0 // that the used ones are among those available
					for i := range used {
						ways *= float64(available-i) / float64(most-i)
					}
					ratio += ways * math.Pow(float64(most)/float64(available), float64(n)) / float64(most)
				}
				table[most][used][n] = math.Log(ratio)
			}
		}
	}
	return table
}()
