package zone

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
)

// checkHoles refuses a hole that is partly outside its outline, since that could be meant as a further part.
func checkHoles(z *predicate.Zone) error {
	if z.Line {
		return nil
	}
	for rings := range z.Polygons() {
		for _, hole := range rings[1:] {
			if !within(hole, rings[0]) && overlap(hole, rings[0]) {
				return fault.New(fault.BadValue, "a hole of zone %q reaches outside its outline", z.Name).
					WithHint("keep the hole within the outline; for parts that overlap, use a MultiPolygon")
			}
		}
	}
	return nil
}

// partsOf returns the zone's Parts, unless one of its holes is not within its outline. Then each ring
// starts a part unless it is within the outline before it. Callers may leave Parts out, and
// version 0.1.0 stored some overlapping parts as holes.
func partsOf(z *predicate.Zone) []int {
	if z.Line || len(z.Paths) < 2 {
		return nil
	}
	stray := false
	for rings := range z.Polygons() {
		outside := func(hole []calibration.Point) bool { return !within(hole, rings[0]) }
		stray = stray || slices.ContainsFunc(rings[1:], outside)
	}
	if !stray && z.CheckParts() == nil {
		return z.Parts
	}
	var parts []int
	outline := z.Paths[0]
	for i, ring := range z.Paths[1:] {
		if !within(ring, outline) {
			parts, outline = append(parts, i+1), ring
		}
	}
	return parts
}

// within reports whether a ring lies in an outline, which it may touch.
func within(ring, outline []calibration.Point) bool {
	points := justInside(ring)
	return len(points) > 0 && countIn(outline, points) == len(points) && !ringsCross(ring, outline)
}

func overlap(a, b []calibration.Point) bool { return countIn(b, justInside(a)) > 0 || ringsCross(a, b) }

func countIn(outline, points []calibration.Point) (n int) {
	polygon := predicate.Zone{Paths: [][]calibration.Point{outline}}
	for _, p := range points {
		if polygon.Contains(p) {
			n++
		}
	}
	return n
}

// justInside returns a point in a ring beside the middle of each edge, since a corner may lie on another ring.
func justInside(ring []calibration.Point) (points []calibration.Point) {
	const aside = 1e-6 // of the edge's length
	polygon := predicate.Zone{Paths: [][]calibration.Point{ring}}
	for i, a := range ring {
		along := ring[(i+1)%len(ring)].Minus(a)
		for _, side := range []float64{-aside, aside} {
			p := calibration.Point{X: a.X + along.X/2 - side*along.Y, Y: a.Y + along.Y/2 + side*along.X}
			if polygon.Contains(p) {
				points = append(points, p)
			}
		}
	}
	return points
}

func ringsCross(a, b []calibration.Point) bool {
	for i := range a {
		for j := range b {
			if cross(a[i], a[(i+1)%len(a)], b[j], b[(j+1)%len(b)]) {
				return true
			}
		}
	}
	return false
}
