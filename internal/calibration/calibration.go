package calibration

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"equivocal/fault"
)

// Limits on the marks of one calibration.
const (
	FewestMarks = 4
	MostMarks   = 500
)

// Calibration is a fitted ground plane and how well it fits. Errors are in metres.
type Calibration struct {
	Homography Homography
	// Mirrored says that the marks' Y axis lay to the right of X. The homography turns it round, so that left stays left.
	Mirrored bool
	// Errors holds, for each mark, how far its pixel lands from its place. Four marks always fit exactly.
	Errors []float64
	// Error is the root mean square of Errors.
	Error float64
	// HeldOutError is the same when each mark is left out of its own fit, or NaN if none can be spared.
	HeldOutError float64
}

// Fit calibrates a fixed camera from marks on flat ground.
func Fit(marks []Mark) (*Calibration, error) {
	if err := checkMarks(marks); err != nil {
		return nil, err
	}
	h, err := fit(marks)
	if err != nil {
		return nil, err
	}
	c := &Calibration{Homography: *h}
	var heldOut []float64
	for i, mark := range marks {
		c.Errors = append(c.Errors, h.Ground(mark.Pixel).Distance(mark.Ground))
		if others, err := fit(without(marks, i)); err == nil && others.Ground(mark.Pixel).finite() {
			heldOut = append(heldOut, others.Ground(mark.Pixel).Distance(mark.Ground))
		}
	}
	c.Error, c.HeldOutError = rootMeanSquare(c.Errors), rootMeanSquare(heldOut)
	// Rows of pixels count downwards, so a right-handed ground seen from above has a negative determinant.
	if c.Mirrored = mat.Det(h.matrix()) > 0; c.Mirrored {
		c.Homography = *(&Homography{1, 0, 0, 0, -1, 0, 0, 0, 1}).times(h)
	}
	return c, nil
}

func checkMarks(marks []Mark) error {
	if len(marks) > MostMarks {
		return fault.New(fault.OverLimit, "a calibration takes at most %d points, not %d", MostMarks, len(marks)).
			WithHint("keep points that are spread over the ground in view")
	}
	for i, mark := range marks {
		if !mark.Pixel.finite() || !mark.Ground.finite() {
			return fault.New(fault.BadValue, "calibration point %d is out of range", i+1)
		}
		for j, earlier := range marks[:i] {
			if earlier.Pixel == mark.Pixel || earlier.Ground == mark.Ground {
				return fault.New(fault.BadValue, "calibration points %d and %d are in the same place", j+1, i+1)
			}
		}
	}
	return nil
}

func fit(marks []Mark) (*Homography, error) {
	const spreadOut = "choose points that surround the ground in view, such as the corners of a crossing"
	if len(marks) < FewestMarks {
		return nil, fault.New(fault.BadValue, "a calibration needs at least %d points, not %d", FewestMarks, len(marks)).WithHint(spreadOut)
	}
	pixels, places := make([]Point, len(marks)), make([]Point, len(marks))
	for i, mark := range marks {
		pixels[i], places[i] = mark.Pixel, mark.Ground
	}
	if lined(pixels) {
		return nil, fault.New(fault.BadValue, "the calibration points, or all but one, lie on one line in the picture").WithHint(spreadOut)
	}
	if lined(places) {
		return nil, fault.New(fault.BadValue, "the calibration points, or all but one, lie on one line on the ground").WithHint(spreadOut)
	}
	h, ok := leastSquares(pixels, places)
	if !ok {
		return nil, fault.New(fault.BadValue, "no camera sees the calibration points in that arrangement").
			WithHint("check that each pixel is paired with its own place on the ground")
	}
	return h, nil
}

// lined reports whether all points but one lie so near a line that they do not fix a plane.
func lined(points []Point) bool {
	const thinnest = 0.005 // spread across the line, as a share of the spread along it
	centre, n := centroid(points), float64(len(points))
	var xx, xy, yy float64
	for _, p := range points {
		x, y := p.X-centre.X, p.Y-centre.Y
		xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
	}
	return slices.ContainsFunc(points, func(spared Point) bool {
		x, y, share := spared.X-centre.X, spared.Y-centre.Y, n/(n-1)
		a, b, c := xx-share*x*x, xy-share*x*y, yy-share*y*y
		mean, difference := (a+c)/2, math.Hypot((a-c)/2, b)
		return mean-difference <= thinnest*thinnest*(mean+difference)
	})
}

func without(marks []Mark, i int) []Mark { return slices.Concat(marks[:i], marks[i+1:]) }

func rootMeanSquare(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v * v
	}
	return math.Sqrt(sum / float64(len(values)))
}
