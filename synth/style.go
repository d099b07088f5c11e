package synth

import (
	"math"
	"math/bits"

	"equivocal/internal/query"
)

// Slots are drawn one by one, but people's events hang together: many use only
// the plainest predicates, or no durations, and most say what their objects are.
const (
	allPlain   = 0.6 // the chance that an event keeps to plain terms
	allUntimed = 0.3 // that it has no duration at all
	classBonus = 2.5 // nats for each variable whose class is given
	// sparingWeight tempers the preference for few steps and variables.
	sparingWeight = 0.5
	// idleStep is the nats for a step of attributes alone. In a cut video it only says where a segment starts or
	// ends, and would make one event of a whole track.
	idleStep = 20
)

// style holds the logs by which the prior departs from slots drawn apart.
type style struct {
	byCount [maxPredicates + 1]float64 // makes each number of predicates as likely as another
	plain   [maxPredicates + 1]float64 // by number of predicates
	untimed [maxSteps + 1]float64      // by number of steps
}

func (m *prior) newStyle() (s style) {
	plainShare, ways := 1e-9, 1.0
	for i := range m.terms {
		plainShare += flag(m.terms[i].plain()) * math.Exp(m.words.logs[i])
	}
	for n := range m.slots + 1 {
		drawn := ways * math.Pow(1-emptySlot, float64(n)) * math.Pow(emptySlot, float64(m.slots-n))
		s.byCount[n] = math.Log((1 - allPlain) * (1 - allUntimed) / float64(m.slots) / drawn)
		s.plain[n] = math.Log1p(allPlain / (1 - allPlain) / math.Pow(plainShare, float64(n)))
		ways *= float64(m.slots-n) / float64(n+1)
	}
	for steps := range s.untimed {
		s.untimed[steps] = math.Log1p(allUntimed / (1 - allUntimed) / math.Pow(noDuration, float64(steps)))
	}
	return s
}

// logStyle is what a sketch as a whole adds to the log prior of its parts. A starter sets the style by itself.
func (m *prior) logStyle(s *sketch) float64 {
	sh := m.shapeOf(s)
	if sh.predicates == 0 {
		return math.Inf(-1)
	}
	if m.starter != nil {
		return -idleStep * max(0, m.idleSteps(s, sh)-m.idleSteps(m.starter, m.shapeOf(m.starter)))
	}
	n, steps, plain, untimed := sh.predicates, bits.OnesCount8(sh.steps), true, true
	for _, a := range s.atoms[:m.slots] {
		plain = plain && (!a.used || m.terms[a.term].plain())
		untimed = untimed && (!a.used || s.durations[a.step] == 0)
	}
	return m.byCount[n] + m.plain[n]*flag(plain) + m.untimed[steps]*flag(untimed) +
		classBonus*float64(bits.OnesCount8(sh.classed)) +
		sparingWeight*(sparing[m.steps][steps][n]+sparing[m.variables][bits.OnesCount8(sh.variables)][n]) -
		idleStep*m.idleSteps(s, sh)
}

func (m *prior) idleSteps(s *sketch, sh shape) float64 {
	idle := sh.steps
	if !m.Longest.Given || bits.OnesCount8(idle) < 2 {
		return 0
	}
	for _, a := range s.atoms {
		if a.used && !isAttribute(&m.terms[a.term].condition) {
			idle &^= 1 << a.step
		}
	}
	return float64(bits.OnesCount8(idle))
}

func isAttribute(c *query.Condition) bool {
	return c.Name == "Attribute" || c.Op == query.Not && len(c.Parts[0]) == 1 && isAttribute(&c.Parts[0][0])
}

// sparing[most][used][n] is the log of how much likelier n slots are to use just
// so many of the most steps, or variables, when the number available is itself
// drawn at random. Slots drawn apart would hardly ever agree on one step or one object.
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
