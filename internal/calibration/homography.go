package calibration

import "math"

// Homography maps a fixed camera's pixels to the ground: a 3 by 3 matrix, row by row,
// whose last row is positive below the horizon.
type Homography [9]float64

// Ground returns the place shown at a pixel. Both coordinates are NaN on and above the horizon.
func (h *Homography) Ground(pixel Point) Point {
	w := h.weight(pixel)
	if !(w > 0) {
		return Point{math.NaN(), math.NaN()}
	}
	w = 1 / w
	return Point{(h[0]*pixel.X + h[1]*pixel.Y + h[2]) * w, (h[3]*pixel.X + h[4]*pixel.Y + h[5]) * w}
}

// Scale is how many metres of ground lie between a pixel and the one below it.
func (h *Homography) Scale(pixel Point) float64 {
	w := h.weight(pixel)
	dx := h[1]*w - h[7]*(h[0]*pixel.X+h[1]*pixel.Y+h[2])
	dy := h[4]*w - h[7]*(h[3]*pixel.X+h[4]*pixel.Y+h[5])
	return math.Sqrt(dx*dx+dy*dy) / (w * w)
}

func (h *Homography) weight(p Point) float64 { return h[6]*p.X + h[7]*p.Y + h[8] }

func (h *Homography) times(g *Homography) *Homography {
	var product Homography
	for i := range product {
		row, column := i/3*3, i%3
		product[i] = h[row]*g[column] + h[row+1]*g[3+column] + h[row+2]*g[6+column]
	}
	return &product
}

func (h *Homography) cofactor(row, column int) float64 {
	r1, r2, c1, c2 := (row+1)%3*3, (row+2)%3*3, (column+1)%3, (column+2)%3
	return h[r1+c1]*h[r2+c2] - h[r1+c2]*h[r2+c1]
}

func (h *Homography) determinant() float64 {
	return h[0]*h.cofactor(0, 0) + h[1]*h.cofactor(0, 1) + h[2]*h.cofactor(0, 2)
}

func (h *Homography) inverse() *Homography {
	var inverse Homography
	determinant := h.determinant()
	for i := range inverse {
		inverse[i] = h.cofactor(i%3, i/3) / determinant
	}
	return &inverse
}

// normalizer moves points to the origin and scales them to a mean distance of 1, which keeps the fit well conditioned.
func normalizer(points []Point) *Homography {
	centre, spread := centroid(points), 0.0
	for _, p := range points {
		spread += p.Distance(centre) / float64(len(points))
	}
	return &Homography{1 / spread, 0, -centre.X / spread, 0, 1 / spread, -centre.Y / spread, 0, 0, 1}
}

func centroid(points []Point) (centre Point) {
	for _, p := range points {
		centre.X += p.X / float64(len(points))
		centre.Y += p.Y / float64(len(points))
	}
	return centre
}

// leastSquares fits the map from pixels to places. It reports false when no camera could see them so.
//
// The errors that matter are those of the pixels, so it fits the opposite map and inverts it. Each
// round divides the linear equations by the last round's depths, which turns their residuals into pixels.
func leastSquares(pixels, places []Point) (*Homography, bool) {
	const rounds = 6
	fromPixels, fromPlaces := normalizer(pixels), normalizer(places)
	view := &Homography{8: 1}
	for range rounds {
		var normal equations
		for i := range pixels {
			p, q := fromPlaces.Ground(places[i]), fromPixels.Ground(pixels[i])
			depth := view.weight(p)
			normal.add([9]float64{p.X, p.Y, 1, 0, 0, 0, -q.X * p.X, -q.X * p.Y, q.X}, 1/(depth*depth))
			normal.add([9]float64{0, 0, 0, p.X, p.Y, 1, -q.Y * p.X, -q.Y * p.Y, q.Y}, 1/(depth*depth))
		}
		copy(view[:], normal.solve())
	}
	h := fromPlaces.inverse().times(view.inverse()).times(fromPixels)
	for i := range pixels {
		if !(view.weight(fromPlaces.Ground(places[i])) > 0) || !h.Ground(pixels[i]).finite() {
			return nil, false
		}
	}
	return h, true
}

// equations are the normal equations of eight unknowns, with the right-hand side last.
type equations [8][9]float64

func (e *equations) add(row [9]float64, weight float64) {
	for i := range e {
		for j := range row {
			e[i][j] += weight * row[i] * row[j]
		}
	}
}

// solve eliminates without pivoting, which is stable for normal equations.
func (e *equations) solve() []float64 {
	for pivot := range e {
		for i := range e {
			if i == pivot {
				continue
			}
			factor := e[i][pivot] / e[pivot][pivot]
			for j := range e[i] {
				e[i][j] -= factor * e[pivot][j]
			}
		}
	}
	solution := make([]float64, len(e))
	for i := range e {
		solution[i] = e[i][8] / e[i][i]
	}
	return solution
}
