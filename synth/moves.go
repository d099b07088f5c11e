package synth

import "math/rand/v2"

// The kinds of move.
const (
	redrawSlot = iota
	redrawTerm
	redrawStep
	redrawVariables
	renameInStep
	reorderSteps
	changeDuration
	changeThreshold
	changeWindow
)

var moveKinds = newChoice([]float64{
	redrawSlot: 40, redrawTerm: 12, redrawStep: 10, redrawVariables: 10, renameInStep: 5,
	reorderSteps: 3, changeDuration: 12, changeThreshold: 6, changeWindow: 2,
})

// propose changes a sketch at random. It returns how the matches change, and
// the log of how much likelier the change is than the change back.
func (m *prior) propose(r *rand.Rand, s *sketch) (how relation, logBias float64) {
	slot, step := r.IntN(m.slots), r.IntN(m.steps)
	a := &s.atoms[slot]
	switch move := moveKinds.draw(r); {
	case move == redrawSlot:
		old := *a
		*a = m.drawSlot(r, slot)
		if old.used != a.used {
			if how = narrower; old.used {
				how = wider
			}
		}
		return how, m.logSlot(slot, *a) - m.logSlot(slot, old)
	case move == renameInStep:
		m.renameStep(r, s, step)
	case move == reorderSteps:
		m.swapSteps(s, step, r.IntN(m.steps))
	case move == changeDuration:
		return m.durations[step].move(r, &s.durations[step], narrower)
	case move == changeWindow:
		old := s.window
		if how, logBias = m.windows.move(r, &s.window, wider); old == 0 {
			how = narrower
		} else if s.window == 0 {
			how = wider
		}
	case !a.used:
	case move == redrawTerm:
		old := a.term
		a.term = m.drawTerm(r)
		return unrelated, m.words.logs[a.term] - m.words.logs[old]
	case move == redrawStep:
		a.step = uint8(step)
	case move == redrawVariables:
		m.drawVariables(r, a)
	default:
		return m.shiftThreshold(r, a), 0
	}
	return how, logBias
}

// move draws a new time, or takes the next one up or down. Longer is how a longer one changes the matches.
func (l *lengths) move(r *rand.Rand, frames *int32, longer relation) (how relation, logBias float64) {
	from := l.index(*frames)
	to := from + 2*r.IntN(2) - 1
	if r.IntN(3) > 0 {
		to = l.draw(r)
		logBias = l.logs[to] - l.logs[from]
	}
	if to < 0 || to >= len(l.frames) {
		return unrelated, 0
	}
	if *frames = l.frames[to]; to > from {
		return longer, logBias
	}
	return narrower + wider - longer, logBias
}

// shiftThreshold moves a few places up or down, or not at all if there are not so many.
func (m *prior) shiftThreshold(r *rand.Rand, a *atom) relation {
	how, next := narrower+relation(r.IntN(2)), int(a.term)
	for places := 1 + r.IntN(fineParts); places > 0 && next != none; places-- {
		if t := &m.terms[next]; how == narrower {
			next = t.tighter
		} else {
			next = t.looser
		}
	}
	if next != none {
		a.term = uint16(next)
	}
	return how
}

// renameStep swaps two variables within one step.
func (m *prior) renameStep(r *rand.Rand, s *sketch, step int) {
	var pair atom
	m.drawVariables(r, &pair)
	swap := func(variable *uint8) {
		if *variable == pair.a || *variable == pair.b {
			*variable = pair.a + pair.b - *variable
		}
	}
	for i := range s.atoms[:m.slots] {
		if a := &s.atoms[i]; a.used && int(a.step) == step && m.variables > 1 {
			swap(&a.a)
			swap(&a.b)
		}
	}
}

func (m *prior) swapSteps(s *sketch, x, y int) {
	if m.durations[x].frames[m.durations[x].index(s.durations[y])] != s.durations[y] ||
		m.durations[y].frames[m.durations[y].index(s.durations[x])] != s.durations[x] {
		return // a starter's own duration stays with its step
	}
	s.durations[x], s.durations[y] = s.durations[y], s.durations[x]
	for i := range s.atoms[:m.slots] {
		if a := &s.atoms[i]; a.used && (int(a.step) == x || int(a.step) == y) {
			a.step = uint8(x+y) - a.step
		}
	}
}
