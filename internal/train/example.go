package train

import (
	"math/rand/v2"
	"slices"

	"equivocal/internal/model"
)

// role is what a label says of a row.
type role uint8

const (
	unsaid role = iota
	negative
	bystander // a yes names other objects, so it seldom shows the event
	candidate // it may show the event, and some such row of its segment does
)

// example is a label with its rows.
type example struct {
	Label
	*Block
	roles []role
	timed bool // the event goes on in all of its candidates' frames, though perhaps for only one of their units
	// held has the score of each row from models that saw neither the label nor those just before and after it.
	held []float32
}

func (t *Table) newExample(l Label, b *Block) *example {
	e := &example{Label: l, Block: b, roles: make([]role, len(b.frames))}
	marks := l.Marks
	if l.No || l.Yes && !slices.ContainsFunc(marks, func(m Mark) bool { return m.Positive }) {
		marks = append([]Mark{{Positive: l.Yes}}, marks...)
	}
	slack := int32(model.Stride(t.step, b.FPS) / 2)
	for _, mark := range marks {
		e.timed = e.timed || mark.Positive && mark.Frames != nil
		for _, u := range b.units {
			named := u.isNamed(mark.Objects)
			apart := mark.Positive && !named && (!slices.Contains(mark.Objects, u.subject) ||
				u.partner != "" && !slices.Contains(mark.Objects, u.partner))
			for row := u.from; row < u.to; row++ {
				switch covered := mark.covers(b.frames[row], slack); {
				case apart && e.roles[row] == unsaid:
					e.roles[row] = bystander
				case !named:
				case covered && mark.Positive:
					e.roles[row] = candidate
				case covered, mark.Positive && e.roles[row] != candidate:
					e.roles[row] = negative
				}
			}
		}
	}
	return e
}

// keepTo leaves out the rows of other classes, and starts afresh.
func (e *example) keepTo(class string) {
	for _, u := range e.units {
		if u.class != class {
			clear(e.roles[u.from:u.to])
		}
	}
	e.held = nil
}

// isNamed reports whether a mark of some objects speaks of the unit. Over two are a group, in no order.
func (u *unit) isNamed(objects []string) bool {
	switch {
	case len(objects) == 0:
		return true
	case len(objects) > 2:
		return slices.Contains(objects, u.subject) && (u.partner == "" || slices.Contains(objects, u.partner))
	}
	return u.subject == objects[0] && (u.partner == "" || len(objects) == 1 || u.partner == objects[1])
}

// classWeights favours the classes that nearly every yes has.
func classWeights(examples []*example) map[string]float64 {
	weights, yeses := map[string]float64{}, 0.0
	for _, e := range examples {
		seen := map[string]bool{}
		for _, u := range e.units {
			seen[u.class] = seen[u.class] || slices.Contains(e.roles[u.from:u.to], candidate)
		}
		for class, has := range seen {
			weights[class] += flag(has)
		}
		yeses += flag(slices.Contains(e.roles, candidate))
	}
	for class, n := range weights {
		share := (n + 0.1) / (yeses + 0.1)
		weights[class] = share * share * share
	}
	return weights
}

// chances says how often each row is to be drawn. Each class counts alike, however many objects it has. Once there are
// held scores, it favours the candidates that look like other yeses, and the negatives that do.
func (e *example) chances(classes map[string]float64) (positives, negatives lottery) {
	const unhinted = 0.3 // the score of a row before any round, if others have hints
	rowsOf := map[string]float64{}
	for _, u := range e.units {
		rowsOf[u.class] += float64(u.to - u.from)
	}
	for _, u := range e.units {
		var sum, n float64
		for row := u.from; row < u.to && e.held != nil; row++ {
			sum, n = sum+float64(e.held[row])*flag(e.roles[row] == candidate), n+flag(e.roles[row] == candidate)
		}
		for row, prior := u.from, classes[u.class]/rowsOf[u.class]; row < u.to; row++ {
			score, mean := 1.0, 1.0
			if e.held != nil {
				score, mean = float64(e.held[row]), sum/n
			} else if e.Hints != nil && !e.isHinted(&u, row) {
				score = unhinted
			}
			switch {
			case e.roles[row] == negative:
				negatives.add(row, prior*(0.1+score))
			case e.roles[row] == bystander:
				negatives.add(row, prior*(0.1+score)/2)
			case e.roles[row] == candidate && e.timed:
				positives.add(row, prior*(1e-6+mean*mean*mean))
			case e.roles[row] == candidate:
				positives.add(row, prior*(1e-6+score*score*score))
			}
		}
	}
	return positives, negatives
}

func (e *example) isHinted(u *unit, row int) bool {
	return slices.ContainsFunc(e.Hints, func(m Mark) bool {
		return slices.Contains(m.Objects, u.subject) && m.covers(e.frames[row], 0)
	})
}

// lottery draws items by weight.
type lottery struct {
	items []int
	sums  []float64 // of the weights up to each
}

func (l *lottery) add(item int, weight float64) {
	if n := len(l.sums); n > 0 {
		weight += l.sums[n-1]
	}
	l.items, l.sums = append(l.items, item), append(l.sums, weight)
}

// draw takes n at even steps of the total weight, and gives each with its share of the draws.
func (l *lottery) draw(r *rand.Rand, n int, take func(item int, share float32)) {
	if len(l.items) == 0 {
		return
	}
	step := l.sums[len(l.sums)-1] / float64(n)
	next, left := r.Float64()*step, n
	for i, item := range l.items {
		times := 0
		for ; times < left && (next <= l.sums[i] || i == len(l.items)-1); times++ {
			next += step
		}
		if left -= times; times > 0 {
			take(item, float32(times)/float32(n))
		}
	}
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
