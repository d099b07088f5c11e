package calibration

import (
	"fmt"
	"math"

	"equivocal/fault"
)

// FrameSize is the size of a picture in pixels, or zero if that is not known. Its text is like 1280x720.
type FrameSize struct{ Width, Height int }

const (
	maxFrameSide = 999_999
	// shapeTolerance lets 1920x1088 and 854x480 count as 16:9.
	shapeTolerance = 0.01
)

// Known reports whether there is a size.
func (s FrameSize) Known() bool { return s.Width > 0 && s.Height > 0 }

func (s FrameSize) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// MarshalText writes String.
func (s FrameSize) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads String.
func (s *FrameSize) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%dx%d", &s.Width, &s.Height)
	possible := *s == FrameSize{} || s.Known() && max(s.Width, s.Height) <= maxFrameSide
	if err != nil || s.String() != string(text) || !possible {
		return fault.New(fault.BadValue, "cannot read the frame size %.40q", text).WithHint("write it as 1280x720")
	}
	return nil
}

// Stretch takes the pixels of one picture to those of another: a factor for each axis.
type Stretch Point

// To returns the stretch to frames of another size, unless their shape differs. Without both sizes it changes nothing.
func (s FrameSize) To(other FrameSize) (stretch Stretch, sameShape bool) {
	if !s.Known() || !other.Known() {
		return Stretch{1, 1}, true
	}
	stretch = Stretch{float64(other.Width) / float64(s.Width), float64(other.Height) / float64(s.Height)}
	if math.Abs(stretch.X/stretch.Y-1) > shapeTolerance {
		return Stretch{1, 1}, false
	}
	return stretch, true
}

// Paths returns a stretched copy of some paths.
func (s Stretch) Paths(paths [][]Point) [][]Point {
	stretched := make([][]Point, len(paths))
	for i, path := range paths {
		for _, p := range path {
			stretched[i] = append(stretched[i], Point{p.X * s.X, p.Y * s.Y})
		}
	}
	return stretched
}

// Plane returns the homography that takes stretched pixels to the same places.
func (s Stretch) Plane(h Homography) Homography {
	for row := range 3 {
		h[3*row], h[3*row+1] = h[3*row]/s.X, h[3*row+1]/s.Y
	}
	return h
}

// Survey returns a calibration point with its pixel stretched.
func (s Stretch) Survey(p SurveyPoint) SurveyPoint {
	if p.X != nil && p.Y != nil {
		p.X, p.Y = new(*p.X*s.X), new(*p.Y*s.Y)
	}
	return p
}
