package match

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"equivocal/internal/query"
)

const unlimited = math.MaxInt32

// timing is a step's times, in frames.
type timing struct {
	least, most       int
	tolerance         int
	leastGap, mostGap int
	// sharesFrame lets it start in the frame where the step before it ends, if their passages there are in order.
	sharesFrame bool
}

// lead is the fewest frames between the step and the one before it.
func (t *timing) lead() int {
	if t.sharesFrame {
		return -1
	}
	return t.leastGap
}

func timingOf(step query.Step, fps float64) timing {
	return timing{
		least: max(1, step.Least.Frames(fps)), most: limitOf(step.Most, fps), tolerance: step.Tolerance.Frames(fps),
		leastGap: step.LeastGap.Frames(fps), mostGap: limitOf(step.MostGap, fps),
	}
}

func limitOf(limit query.Amount, fps float64) int {
	if !limit.Given {
		return unlimited
	}
	return limit.Frames(fps)
}

// reshapes reports whether the step's frames are not simply those in which all its conditions hold.
func (t *timing) reshapes() bool { return t.tolerance > 0 || t.most != unlimited }

// atom is one of the masks that a step ANDs.
type atom struct {
	node        *node // nil for the whole of a step that reshapes
	term        int   // in a Sketch, instead
	names       slotSet
	selectivity float32
	a, b        slot
	step        uint8
	level       uint8 // how many variables are assigned when its mask is known
	due         uint8 // the level until which it may be put off
	cost        int
	filter      bool // it must only hold at some time, and is no part of the AND
}

// check is a step as far as a level knows it.
type check struct {
	from, to uint8 // its atoms
	lead     int   // frames taken by gaps, and by steps of which nothing is known yet
	least    int
}

// level is the state of a search with so many variables assigned.
type level struct {
	fresh    []uint8 // the atoms that it decides, and those of earlier levels that may have been put off
	checks   []check
	variable slot // the one assigned last
	// patience is the most candidates for the next variable that are tried before its dear atoms are worked out.
	patience int
}

// plan is the order of work for a query at one frame rate. Its memory is reused.
type plan struct {
	atoms     []atom // by step, then by level
	timings   []timing
	nodes     [][]*node
	stepNames [query.MaxSteps]slotSet
	window    int
	levels    [query.MaxVariables + 1]level
	variables int
	shortest  int  // frames in the shortest possible event
	timed     bool // it has a greatest gap or a shared frame, which checks do not see
}

func (p *plan) reset(window int) {
	p.atoms, p.timings, p.nodes, p.window = p.atoms[:0], p.timings[:0], p.nodes[:0], window
}

func (p *plan) addStep(nodes []*node, t timing) {
	step := uint8(len(p.timings))
	t.sharesFrame = step > 0 && mayShareFrame(p.nodes[step-1], nodes, t)
	p.timings, p.nodes = append(p.timings, t), append(p.nodes, nodes)
	for _, n := range nodes {
		a := atom{node: n, names: n.names, selectivity: n.selectivity, cost: n.cost(), step: step, filter: t.reshapes()}
		a.a, a.b = n.ends()
		p.atoms = append(p.atoms, a)
	}
	if t.reshapes() {
		p.atoms = append(p.atoms, atom{names: namesOf(nodes), selectivity: 1, cost: unlimited, step: step})
	}
}

// finish orders the variables, and works out what is known as each is assigned.
func (p *plan) finish() {
	clear(p.stepNames[:])
	var left slotSet
	for i := range p.atoms {
		a := &p.atoms[i]
		a.names &^= 1 << egoSlot
		p.stepNames[a.step] |= a.names
		left |= a.names
	}
	var assigned slotSet
	for p.variables = 0; left != 0; p.variables++ {
		next := &p.levels[p.variables+1]
		p.chooseVariable(next, left, assigned)
		left, assigned = left&^(1<<next.variable), assigned|1<<next.variable
		for i := range p.atoms {
			if p.atoms[i].names.has(next.variable) {
				p.atoms[i].level, p.atoms[i].due = uint8(p.variables+1), uint8(p.variables+1)
			}
		}
	}
	rank := func(a *atom) int {
		if a.filter {
			return unlimited
		}
		return int(a.step)<<8 | int(a.level)
	}
	for i := 1; i < len(p.atoms); i++ { // an insertion sort: they are few, and nearly in order
		for j := i; j > 0 && rank(&p.atoms[j]) < rank(&p.atoms[j-1]); j-- {
			p.atoms[j], p.atoms[j-1] = p.atoms[j-1], p.atoms[j]
		}
	}
	for depth := range p.variables + 1 {
		p.fillLevel(depth)
	}
	p.shortest, p.timed = 0, false
	for _, t := range p.timings {
		p.shortest += t.lead() + t.least
		p.timed = p.timed || t.mostGap != unlimited || t.sharesFrame
	}
}

// chooseVariable takes the one that leaves the fewest assignments, preferring
// one that is tied in time to another: in a long video that matters most.
func (p *plan) chooseVariable(next *level, left, assigned slotSet) {
	best := float32(math.MaxFloat32)
	for ; left != 0; left &= left - 1 {
		variable := slot(bits.TrailingZeros32(uint32(left)))
		share := float32(1)
		for i := range p.atoms {
			if p.atoms[i].names&^assigned == 1<<variable {
				share *= p.atoms[i].selectivity
			}
		}
		if p.radius(variable, assigned) < unlimited {
			share /= 100
		}
		if share < best {
			best, next.variable = share, variable
		}
	}
}

// radius is the most frames by which the steps let a variable's object be seen apart from one of some others'.
func (p *plan) radius(variable slot, others slotSet) int {
	radius, stepNames := unlimited, p.stepNames[:len(p.timings)]
	for i, names := range stepNames {
		if !names.has(variable) {
			continue
		}
		if names&others != 0 {
			return 0
		}
		if i > 0 && stepNames[i-1]&others != 0 {
			radius = min(radius, p.timings[i].mostGap+1)
		}
		if i+1 < len(stepNames) && stepNames[i+1]&others != 0 {
			radius = min(radius, p.timings[i+1].mostGap+1)
		}
	}
	return radius
}

func (p *plan) fillLevel(depth int) {
	l := &p.levels[depth]
	l.fresh, l.checks, l.patience = l.fresh[:0], l.checks[:0], 0
	for i := range p.atoms {
		if int(p.atoms[i].level) == depth {
			l.fresh = append(l.fresh, uint8(i))
		}
	}
	at, lead := 0, 0
	for step := range p.timings {
		from, to := at, at
		for ; at < len(p.atoms) && !p.atoms[at].filter && int(p.atoms[at].step) == step; at++ {
			if int(p.atoms[at].level) <= depth {
				to = at + 1
			}
		}
		t := &p.timings[step]
		if lead += t.lead(); from == to {
			lead += t.least
			continue
		}
		l.checks, lead = append(l.checks, check{uint8(from), uint8(to), lead, t.least}), 0
	}
}

// putCheapFirst spares the dearer masks of an assignment that a cheap one rules out.
// Motion, windows and counts may wait for the later variables of which there is something far cheaper to ask.
func (p *plan) putCheapFirst() {
	for i := range p.atoms {
		a := &p.atoms[i]
		if a.level == 0 || a.node == nil || !a.names.fitKey() {
			continue
		}
		for _, other := range p.atoms {
			for ; a.due < other.level && other.cost+motionCost/2 < a.cost; a.due++ {
				p.levels[a.due].patience = p.patienceFor(a.due + 1)
				p.levels[a.due+1].fresh = append(p.levels[a.due+1].fresh, uint8(i))
			}
		}
	}
	for depth := range p.variables + 1 {
		slices.SortStableFunc(p.levels[depth].fresh, func(i, j uint8) int {
			return cmp.Compare(p.atoms[i].cost, p.atoms[j].cost)
		})
	}
}

// patienceFor is greater for a level that has a stored fact, which rules candidates out for next to nothing.
func (p *plan) patienceFor(level uint8) int {
	if slices.ContainsFunc(p.atoms, func(a atom) bool { return a.level == level && a.cost == storedCost }) {
		return 32
	}
	return 8
}
