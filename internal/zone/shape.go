package zone

import (
	"math"
	"slices"
	"unicode/utf8"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
)

const (
	longestName = 200 // characters
	farthest    = 1e9 // pixels
)

func outOfRange(z *predicate.Zone) error {
	return fault.New(fault.BadValue, "zone %q has a point out of range", z.Name)
}

// Check refuses a zone that is too large, or whose outline encloses nothing or crosses itself.
func Check(z *predicate.Zone) error {
	points := slices.Concat(z.Paths...)
	switch {
	case z.Name == "" || utf8.RuneCountInString(z.Name) > longestName:
		return fault.New(fault.BadValue, "a zone's name must have 1 to %d characters", longestName)
	case len(points) > predicate.MaxZonePoints:
		return fault.New(fault.OverLimit, "zone %q has %d points, more than %d", z.Name, len(points), predicate.MaxZonePoints).
			WithHint("simplify its outline")
	case len(points) == 0:
		return fault.New(fault.BadValue, "zone %q has no points", z.Name)
	case slices.ContainsFunc(points, func(p calibration.Point) bool { return max(math.Abs(p.X), math.Abs(p.Y)) > farthest }):
		return outOfRange(z)
	}
	for _, path := range z.Paths {
		switch {
		case z.Line && len(path) < 2:
			return fault.New(fault.BadValue, "line %q needs at least 2 different points", z.Name)
		case z.Line:
		case len(path) < 3:
			return fault.New(fault.BadValue, "zone %q needs at least 3 different points", z.Name).WithHint("two points make a line")
		case crossesItself(path):
			return fault.New(fault.BadValue, "the outline of zone %q crosses itself", z.Name).WithHint("list its corners in order round it")
		case area(path) == 0:
			return fault.New(fault.BadValue, "zone %q has no area", z.Name)
		}
	}
	return checkHoles(z)
}

func area(ring []calibration.Point) float64 {
	sum := 0.0
	for i := 2; i < len(ring); i++ {
		sum += ring[i-1].Minus(ring[0]).Cross(ring[i].Minus(ring[0]))
	}
	return math.Abs(sum) / 2
}

// cross reports whether the edge from a to b passes through that from c to d. Touching is not enough.
func cross(a, b, c, d calibration.Point) bool {
	straddles := func(a, b, c, d calibration.Point) bool {
		return b.Minus(a).Cross(c.Minus(a))*b.Minus(a).Cross(d.Minus(a)) < 0
	}
	return straddles(a, b, c, d) && straddles(c, d, a, b)
}

func crossesItself(ring []calibration.Point) bool {
	for i, a := range ring {
		for j := 1; j < i; j++ {
			if cross(a, ring[(i+1)%len(ring)], ring[j-1], ring[j]) {
				return true
			}
		}
	}
	return false
}

// CheckInFrame refuses points that cannot be pixels of a frame: those that span less than
// a pixel or two, as fractions and degrees do, and those wholly outside it.
func CheckInFrame(what string, points []calibration.Point, width, height int) error {
	const hint = "give pixels from the top left corner, with y growing downward"
	if len(points) == 0 {
		return nil
	}
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = calibration.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, calibration.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	switch {
	case max(high.X-low.X, high.Y-low.Y) <= 1 && min(width, height) > 100:
		return fault.New(fault.BadValue, "%s spans at most one pixel of the %dx%d frame", what, width, height).WithHint(hint)
	case high.X < 0 || high.Y < 0 || low.X > float64(width) || low.Y > float64(height):
		return fault.New(fault.BadValue, "%s lies outside the %dx%d frame", what, width, height).WithHint(hint)
	}
	return nil
}
