package calibration

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// Homography maps a fixed camera's pixels to the ground: a 3 by 3 matrix, row by row,
// whose last row is positive below the horizon.
type Homography [9]float64

//go:generate go run equivocal/internal/simd/generate

// Ground returns the place shown at a pixel. Both coordinates are NaN on and above the horizon.
func (h *Homography) Ground(pixel Point) (place Point) {
	place.X, place.Y = ground(pixel.X, pixel.Y, h)
	return place
}

// Grounds is Ground for columns of pixels.
func (h *Homography) Grounds(groundX, groundY, xs, ys []float64) {
	groundEach(groundX, groundY, xs, ys, h)
}

//simd:kernel
func ground(x, y float64, h *Homography) (groundX, groundY float64) {
	w := weight(x, y, h)
	if !(w > 0) {
		return math.NaN(), math.NaN()
	}
	w = 1 / w
	return (h[0]*x + h[1]*y + h[2]) * w, (h[3]*x + h[4]*y + h[5]) * w
}

// Scale is how many metres of ground lie between a pixel and the one below it. It is infinite on and above the horizon.
func (h *Homography) Scale(pixel Point) float64 { return scale(pixel.X, pixel.Y, h) }

// Scales is Scale for columns of pixels.
func (h *Homography) Scales(out, xs, ys []float64) { scaleEach(out, xs, ys, h) }

//simd:kernel
func scale(x, y float64, h *Homography) float64 {
	w := weight(x, y, h)
	if !(w > 0) {
		return math.Inf(1)
	}
	dx := h[1]*w - h[7]*(h[0]*x+h[1]*y+h[2])
	dy := h[4]*w - h[7]*(h[3]*x+h[4]*y+h[5])
	return math.Sqrt(dx*dx+dy*dy) / (w * w)
}

func (h *Homography) weight(p Point) float64 { return weight(p.X, p.Y, h) }

func weight(x, y float64, h *Homography) float64 { return h[6]*x + h[7]*y + h[8] }

// matrix shares the homography's memory.
func (h *Homography) matrix() *mat.Dense { return mat.NewDense(3, 3, h[:]) }

func (h *Homography) times(g *Homography) *Homography {
	var product Homography
	product.matrix().Mul(h.matrix(), g.matrix())
	return &product
}

// normalizer moves points to the origin and scales them to a mean distance of 1, which keeps the fit well conditioned.
func normalizer(points []Point) (forward, back *Homography) {
	centre, spread := centroid(points), 0.0
	for _, p := range points {
		spread += p.Distance(centre) / float64(len(points))
	}
	return &Homography{1 / spread, 0, -centre.X / spread, 0, 1 / spread, -centre.Y / spread, 0, 0, 1},
		&Homography{spread, 0, centre.X, 0, spread, centre.Y, 0, 0, 1}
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
	fromPixels, _ := normalizer(pixels)
	fromPlaces, toPlaces := normalizer(places)
	view := &Homography{8: 1}
	equations := mat.NewDense(2*len(pixels), unknowns+1, nil)
	for range rounds {
		for i := range pixels {
			p, q := fromPlaces.Ground(places[i]), fromPixels.Ground(pixels[i])
			w := 1 / view.weight(p)
			x, y := p.X*w, p.Y*w
			copy(equations.RawRowView(2*i), []float64{x, y, w, 0, 0, 0, -q.X * x, -q.X * y, q.X * w})
			copy(equations.RawRowView(2*i+1), []float64{0, 0, 0, x, y, w, -q.Y * x, -q.Y * y, q.Y * w})
		}
		if err := solve(equations, view[:unknowns]); err != nil {
			return nil, false
		}
	}
	var inverse Homography
	if err := inverse.matrix().Inverse(view.matrix()); err != nil {
		return nil, false
	}
	h := toPlaces.times(&inverse).times(fromPixels)
	for i := range pixels {
		if !(view.weight(fromPlaces.Ground(places[i])) > 0) || !h.Ground(pixels[i]).finite() {
			return nil, false
		}
	}
	return h, true
}

// unknowns are all of a homography's entries but the last, which is 1.
const unknowns = 8

// solve finds the least-squares solution of equations that have their right-hand side last.
func solve(equations *mat.Dense, solution []float64) error {
	rows, _ := equations.Dims()
	left, right := equations.Slice(0, rows, 0, unknowns), equations.ColView(unknowns)
	return mat.NewVecDense(unknowns, solution).SolveVec(left, right)
}
