package predicate

import (
	"math"
	"slices"
)

// stretchEdges is how many edges of an outline are passed over at once, where their bounds are too far.
const stretchEdges = 16

// outlineStretch is some consecutive edges of a zone or line, with the box around them.
type outlineStretch struct {
	points    []point
	low, high point
}

func outlineOf(zone *Zone, place func(point) point) (outline []outlineStretch) {
	for _, path := range zone.Paths {
		points := make([]point, len(path), len(path)+1)
		for i, p := range path {
			points[i] = place(p)
		}
		if !zone.Line {
			points = append(points, points[:min(1, len(points))]...)
		}
		for from := 0; from+1 < len(points); from += stretchEdges {
			s := outlineStretch{points[from:min(len(points), from+stretchEdges+1)], points[from], points[from]}
			for _, p := range s.points {
				s.low.X, s.low.Y = min(s.low.X, p.X), min(s.low.Y, p.Y)
				s.high.X, s.high.Y = max(s.high.X, p.X), max(s.high.Y, p.Y)
			}
			outline = append(outline, s)
		}
	}
	return outline
}

// nearer returns the square of the distance to the stretch if that is below least, and else least.
func (s *outlineStretch) nearer(at point, least float64) float64 {
	const margin = 1 + 1e-6 // so that rounding never makes the result depend on the order of the stretches
	outside := point{X: max(0, s.low.X-at.X, at.X-s.high.X), Y: max(0, s.low.Y-at.Y, at.Y-s.high.Y)}
	if outside.Dot(outside) > margin*least {
		return least
	}
	for i, from := range s.points[:len(s.points)-1] {
		along, to := s.points[i+1].Minus(from), at.Minus(from)
		if share := to.Dot(along) / along.Dot(along); share > 0 {
			to = ahead(to, along, -min(share, 1))
		}
		if square := to.Dot(to); square < least {
			least = square
		}
	}
	return least
}

func distanceToZone(out []float64, a, _ rows, t *Test) {
	zone := a.stage.site.Zone(t.Texts[0])
	if zone == nil {
		for i := range out {
			out[i] = undefined
		}
		return
	}
	xs, ys := a.of(centreX), a.of(anchorY(zone.Anchor, centreY, bottom))
	if clear(out); !zone.Line {
		zone.contains(out, xs, ys)
	}
	place := func(p point) point { return p }
	if a.space == world {
		place = a.stage.site.onGround
	}
	var outline []outlineStretch
	if slices.Contains(out, 0) {
		outline = outlineOf(zone, place)
	}
	for i, inside := range out {
		if out[i] = 0; inside == 1 {
			continue
		}
		at, least, nearest := place(point{X: xs[i], Y: ys[i]}), math.Inf(1), 0
		for j := range outline {
			if square := outline[j].nearer(at, least); square < least {
				least, nearest = square, j
			}
		}
		if out[i] = math.Sqrt(least); math.IsInf(least, 1) {
			out[i] = undefined
			continue
		}
		outline[0], outline[nearest] = outline[nearest], outline[0] // which is likely the next frame's too
	}
}
