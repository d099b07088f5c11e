package predicate

import (
	"iter"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/simd"
)

// CheckParts refuses Parts that are not ascending indexes of the paths after the first.
func (z *Zone) CheckParts() error {
	previous := 0
	for _, part := range z.Parts {
		if part <= previous || part >= len(z.Paths) {
			return fault.New(fault.Malformed, "the parts of zone %q do not fit its paths", z.Name)
		}
		previous = part
	}
	return nil
}

// Polygons yields the rings of each part: its outline, and then its holes.
func (z *Zone) Polygons() iter.Seq[[][]calibration.Point] {
	return func(yield func([][]calibration.Point) bool) {
		from := 0
		for i := 0; i <= len(z.Parts); i++ {
			to := len(z.Paths)
			if i < len(z.Parts) {
				to = min(to, z.Parts[i])
			}
			if from < to && !yield(z.Paths[from:to]) {
				return
			}
			from = max(from, to)
		}
	}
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
	const settled = 2 // inside an earlier part; 1 minus it is -1, so it never becomes 0 or 1
	clear(out)
	for rings := range z.Polygons() {
		for _, ring := range rings {
			flipWithin(out, xs, ys, ring)
		}
		if len(z.Parts) == 0 {
			return
		}
		for i := range out {
			out[i] = settled * flag(out[i] != 0)
		}
	}
	for i := range out {
		out[i] /= settled
	}
}

// flipWithin takes each point's value from 1 an odd number of times if the ring surrounds it.
func flipWithin(out, xs, ys []float64, ring []calibration.Point) {
	for i, p := range ring {
		q := ring[(i+1)%len(ring)]
		if p.Y > q.Y {
			p, q = q, p
		}
		flippedEach(out[:len(ys)], out, xs, ys, p.X, p.Y, q.Y, (q.X-p.X)/(q.Y-p.Y))
	}
}

// flipped takes a value from 1 for a point to the left of an edge.
//
//simd:kernel
func flipped(value, x, y float64, fromX, fromY, toY, slope simd.Fixed) float64 {
	if y >= fromY && y < toY && x < fromX+(y-fromY)*slope {
		return 1 - value
	}
	return value
}
