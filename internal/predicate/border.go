package predicate

import (
	"cmp"
	"math"
	"slices"

	"equivocal/internal/calibration"
)

type point = calibration.Point

// hair is a distance that no tracker resolves, in pixels.
const hair = 1e-6

func norm(p point) float64 { return length(p.X, p.Y) }

// ahead returns p moved by a multiple of a step.
func ahead(p, step point, times float64) point {
	return point{X: p.X + times*step.X, Y: p.Y + times*step.Y}
}

// edge is a straight piece of a line or of a ring.
type edge struct {
	from, along point // along is a unit vector
	length      float64
	first, last bool // a line starts, or ends, with it
}

// right is the unit vector to the edge's right in the picture.
func (e *edge) right() point { return point{X: -e.along.Y, Y: e.along.X} }

// offset is how far a point lies to the right of the edge's straight line.
func (e *edge) offset(x, y float64) float64 {
	return float64(e.along.X*(y-e.from.Y)) - float64(e.along.Y*(x-e.from.X))
}

// border is the edges of a zone or line.
type border struct {
	*Zone
	edges     []edge
	low, high point   // the corners of the box around it
	thickness float64 // of a polygon: twice its area over its perimeter, which for a band is its width
}

func (w *Workspace) border(z *Zone) *border {
	if w.borders == nil {
		w.borders = map[*Zone]*border{}
	}
	if w.borders[z] == nil {
		w.borders[z] = newBorder(z)
	}
	return w.borders[z]
}

func newBorder(z *Zone) *border {
	b := &border{Zone: z}
	low, high := point{X: math.Inf(1), Y: math.Inf(1)}, point{X: math.Inf(-1), Y: math.Inf(-1)}
	var doubleArea, perimeter float64
	for rings := range z.Polygons() {
		for i, path := range rings {
			swept := 0.0
			for j, p := range path {
				low = point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
				high = point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
				step := path[(j+1)%len(path)].Minus(p)
				if z.Line && j+1 == len(path) || norm(step) == 0 {
					continue
				}
				open := z.Line && path[0] != path[len(path)-1]
				along := point{X: step.X / norm(step), Y: step.Y / norm(step)}
				b.edges = append(b.edges, edge{p, along, norm(step), open && j == 0, open && j+2 == len(path)})
				swept, perimeter = swept+p.Cross(step), perimeter+norm(step)
			}
			doubleArea += math.Abs(swept) * (1 - 2*flag(i > 0))
		}
	}
	b.low, b.high, b.thickness = low, high, max(0, doubleArea/perimeter)
	if z.Line {
		// Moved by a hair, a line has whole pixels on its right, and no step between them goes through a corner.
		for i := range b.edges {
			e := &b.edges[i]
			e.from = ahead(ahead(e.from, b.edges[0].right(), -hair), b.edges[0].along, -hair/math.Pi)
		}
	}
	return b
}

// near leaves out the steps at each end of a track that lie wholly to one side of the border's box.
func (b *border) near(xs, ys []float64) (from, to int) {
	aside := func(i int) bool {
		return xs[i-1] < b.low.X && xs[i] < b.low.X || xs[i-1] > b.high.X && xs[i] > b.high.X ||
			ys[i-1] < b.low.Y && ys[i] < b.low.Y || ys[i-1] > b.high.Y && ys[i] > b.high.Y
	}
	to = len(xs)
	for from+1 < to && aside(from+1) {
		from++
	}
	for from+1 < to && aside(to-1) {
		to--
	}
	return from, to
}

// markSteps sets the rows to which the step from the row before may meet an edge, and reports whether there are any.
func (b *border) markSteps(marks, xs, ys []float64) (some bool) {
	clear(marks)
	if !b.Line { // most of a track is far from a polygon
		from, to := b.near(xs, ys)
		marks, xs, ys = marks[from:to], xs[from:to], ys[from:to]
	}
	if len(xs) < 2 {
		return false
	}
	ys = ys[:len(xs)]
	for _, e := range b.edges {
		before := e.offset(xs[0], ys[0])
		for row := 1; row < len(xs); row++ {
			after := e.offset(xs[row], ys[row])
			if before*after <= hair {
				marks[row], some = 1, true
			}
			before = after
		}
	}
	return some
}

// hit is where a step goes over the border.
type hit struct {
	share  float64 // of the step
	way    point   // the edge's normal that points as the step does
	inward bool    // into a polygon, or to a line's right
	beyond bool    // the end of a line
}

// hits appends those of a step, in order. A line is taken to go on for some way beyond its ends.
func (b *border) hits(hits []hit, from, to point, extension float64) []hit {
	step := to.Minus(from)
	for i := range b.edges {
		e := &b.edges[i]
		before, after := e.offset(from.X, from.Y), e.offset(to.X, to.Y)
		if before*after > hair*flag(!b.Line) || before == after {
			continue
		}
		h := hit{share: min(1, max(0, before/(before-after))), way: e.right(), inward: after > before}
		if !h.inward {
			h.way = point{}.Minus(h.way)
		}
		at, slack := ahead(from, step, h.share).Minus(e.from).Dot(e.along), hair*flag(!b.Line)
		if at >= -slack-extension*flag(e.first) && at <= e.length+slack+extension*flag(e.last) {
			h.beyond = at < -hair || at > e.length+hair
			hits = append(hits, h)
		}
	}
	slices.SortFunc(hits, func(x, y hit) int { return cmp.Compare(x.share, y.share) })
	if b.Line || len(hits) == 0 {
		return hits
	}
	// Only those count that change the side: the edge of one part may lie within another.
	kept, side := hits[:0], b.Contains(from)
	for i, h := range hits {
		next := to
		if i+1 < len(hits) {
			if hits[i+1].share-h.share < hair {
				continue
			}
			next = ahead(from, step, (h.share+hits[i+1].share)/2)
		}
		if h.inward = b.Contains(next); h.inward != side {
			kept, side = append(kept, h), h.inward
		}
	}
	return kept
}

// within reports whether the border comes within some distance of a point.
func (b *border) within(distance float64, p point) bool {
	for i := range b.edges {
		e := &b.edges[i]
		if math.Abs(e.offset(p.X, p.Y)) > distance {
			continue
		}
		nearest := ahead(e.from, e.along, min(e.length, max(0, p.Minus(e.from).Dot(e.along))))
		toward := nearest.Minus(p)
		apart := norm(toward)
		if apart > distance {
			continue
		}
		if len(b.Parts) == 0 {
			return true
		}
		aside := ahead(nearest, e.along, hair)
		if b.Contains(ahead(aside, e.right(), 10*hair)) != b.Contains(ahead(aside, e.right(), -10*hair)) {
			return true
		}
	}
	return false
}
