package predicate

import (
	"math"

	"equivocal/internal/calibration"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

var (
	polygonName = Text{Name: "zone", known: func(c *Catalog, _ []query.Value) []string { return c.Sites.Names(false) }}
	lineName    = Text{Name: "line", known: func(c *Catalog, _ []query.Value) []string { return c.Sites.Names(true) }}
)

func zonePredicates() []*Definition {
	return []*Definition{{
		Name: "Inside", Topic: Zones, Objects: 1, Texts: []Text{polygonName}, Comparison: Above, Rarity: 1,
		Selectivity: 0.4, measure: inside,
		Doc: "a's anchor is in the zone", Reading: "{a} is in {1}",
	}, {
		Name: "Enters", Topic: Zones, Objects: 1, Texts: []Text{polygonName}, Comparison: Above, Rarity: 4,
		Selectivity: 0.2, measure: passesEdge(true),
		Doc: "it is a's first frame in the zone after being outside", Reading: "{a} enters {1}",
	}, {
		Name: "Leaves", Topic: Zones, Objects: 1, Texts: []Text{polygonName}, Comparison: Above, Rarity: 4,
		Selectivity: 0.2, measure: passesEdge(false),
		Doc: "it is a's first frame outside after being in", Reading: "{a} leaves {1}",
	}, {
		Name: "Crosses", Topic: Zones, Objects: 1, Comparison: Above, Rarity: 2, Selectivity: 0.2, measure: crosses,
		Texts:   []Text{lineName, {Name: "side", Optional: true, Choices: []string{"left", "right"}}},
		Doc:     "it is a's first frame across the line, on its 'left' or 'right' as seen from its first point",
		Reading: "{a} crosses {1} to {2} side",
	}}
}

// path is the anchor's position in each row of a track.
type path struct {
	xs, ys []float64
	frames []int32
	reach  int // half a second, in frames
}

// follow returns the test's zone and the path through it; the zone is nil where the video has none of the kind.
func follow(a rows, t *Test, line bool) (*Zone, path) {
	zone := a.stage.site.Zone(t.Texts[0])
	if zone == nil || zone.Line != line {
		return nil, path{}
	}
	ys := anchorY(zone.Anchor, centreY, bottom)
	return zone, path{a.all(centreX), a.all(ys), a.frames(), scene.Smoothing(a.stage.FPS)}
}

// anchorY chooses the height of an anchor, for one box or for a column of them. Across, every anchor is at the centre.
func anchorY[Y float64 | *column](anchor Anchor, centre, bottom Y) Y {
	if anchor == Centre {
		return centre
	}
	return bottom
}

// ContainsBox reports whether a box's anchor is inside the polygon, as Inside does.
func (z *Zone) ContainsBox(x1, y1, x2, y2 float64) bool {
	return !z.Line && z.Contains(calibration.Point{X: (x1 + x2) / 2, Y: anchorY(z.Anchor, (y1+y2)/2, y2)})
}

// Contains reports whether a point is inside the polygon.
func (z *Zone) Contains(p calibration.Point) bool {
	var inside [1]float64
	z.contains(inside[:], []float64{p.X}, []float64{p.Y})
	return inside[0] == 1
}

// contains writes 1 for each point inside the polygon and 0 for the rest. Of
// two zones that share an edge, a point on it is in just one.
func (z *Zone) contains(out, xs, ys []float64) {
	clear(out)
	for _, ring := range z.Paths {
		for i, p := range ring {
			q := ring[(i+1)%len(ring)]
			if p.Y > q.Y {
				p, q = q, p
			}
			slope := (q.X - p.X) / (q.Y - p.Y)
			for row, y := range ys {
				if y >= p.Y && y < q.Y && xs[row] < p.X+(y-p.Y)*slope {
					out[row] = 1 - out[row]
				}
			}
		}
	}
}

func inside(out []float64, a, _ rows, t *Test) {
	clear(out)
	if zone, p := follow(a, t, false); zone != nil {
		zone.contains(out, p.xs[a.from:][:a.n], p.ys[a.from:][:a.n])
	}
}

// near returns the rows, from one up to another, that lie within so many frames of those from first to last.
func (p path) near(first, last, frames int) (from, to int) {
	for from = first; from > 0 && int(p.frames[first]-p.frames[from-1]) <= frames; from-- {
	}
	for to = last + 1; to < len(p.frames) && int(p.frames[to]-p.frames[last]) <= frames; to++ {
	}
	return from, to
}

// changes calls found for each of a's rows in which its side of some edge
// differs from that of the row before. The side is the majority's over a quarter
// of a second each way, so that jitter over the edge changes nothing. Drop-outs
// of up to two seconds are bridged. Sides writes 0 or 1 for each point.
func (p path) changes(a rows, sides func(out, xs, ys []float64), found func(row int, side bool)) {
	vote, bridged := max(2, p.reach/2), 4*p.reach
	from, _ := p.near(a.from, a.from, bridged+vote)
	_, to := p.near(a.from, a.from+a.n-1, vote)
	raw := a.all(spareColumn)
	sides(raw[from:to], p.xs[from:to], p.ys[from:to])
	start := a.from
	if start > 0 && int(p.frames[start]-p.frames[start-1]) <= bridged {
		start--
	}
	lo, _ := p.near(start, start, vote)
	hi, ones, before := lo, 0.0, false
	for row := start; row < a.from+a.n; row++ {
		for ; hi < to && int(p.frames[hi]-p.frames[row]) <= vote; hi++ {
			ones += raw[hi]
		}
		for ; int(p.frames[row]-p.frames[lo]) > vote; lo++ {
			ones -= raw[lo]
		}
		side := 2*ones+raw[row]-0.5 > float64(hi-lo) // a tie goes to the row itself
		if row > start && side != before && p.travels(row) {
			found(row, side)
		}
		before = side
	}
}

// travels reports whether, around a row, the anchor goes further than its jitter explains.
// An object at rest right on an edge would otherwise cross it again and again.
func (p path) travels(row int) bool {
	from, to := p.near(row, row, 2*p.reach)
	from = min(from, row-1)
	reach, jitter, steps := 0.0, 0.0, 0.0
	for i := from + 1; i < to; i++ {
		reach = max(reach, length(p.xs[i]-p.xs[from], p.ys[i]-p.ys[from]))
		if i+1 < to && p.frames[i+1]-p.frames[i-1] == 2 {
			jitter += length(p.xs[i+1]-2*p.xs[i]+p.xs[i-1], p.ys[i+1]-2*p.ys[i]+p.ys[i-1])
			steps++
		}
	}
	return reach*steps >= 2.5*jitter
}

func passesEdge(inward bool) func([]float64, rows, rows, *Test) {
	return func(out []float64, a, _ rows, t *Test) {
		clear(out)
		if zone, p := follow(a, t, false); zone != nil {
			p.changes(a, zone.contains, func(row int, in bool) { out[row-a.from] = flag(in == inward) })
		}
	}
}

// stroke is a straight piece of a line.
type stroke struct{ from, to calibration.Point }

// place says how far along the stroke a point lies, from 0 to 1, and how far to its right in the picture.
func (s stroke) place(x, y float64) (along, right float64) {
	dx, dy, px, py := s.to.X-s.from.X, s.to.Y-s.from.Y, x-s.from.X, y-s.from.Y
	return (px*dx + py*dy) / (dx*dx + dy*dy), dx*py - dy*px
}

func (s stroke) sides(out, xs, ys []float64) {
	for i := range out {
		_, right := s.place(xs[i], ys[i])
		out[i] = flag(right >= 0)
	}
}

func crosses(out []float64, a, _ rows, t *Test) {
	clear(out)
	zone, p := follow(a, t, true)
	if zone == nil {
		return
	}
	for _, points := range zone.Paths {
		for i := 1; i < len(points); i++ {
			s := stroke{points[i-1], points[i]}
			p.changes(a, s.sides, func(row int, toRight bool) {
				along, after := s.place(p.xs[row], p.ys[row])
				if earlier, before := s.place(p.xs[row-1], p.ys[row-1]); (before >= 0) != (after >= 0) {
					along += (earlier - along) * math.Abs(after/(after-before))
				}
				if along >= 0 && along <= 1 && (len(t.Texts) == 1 || toRight == (t.Texts[1] == "right")) {
					out[row-a.from] = 1
				}
			})
		}
	}
}
