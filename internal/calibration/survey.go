package calibration

import "equivocal/fault"

// SurveyPoint is a calibration point as users give it: a pixel, and either metres or a latitude and longitude.
type SurveyPoint struct {
	X         *float64 `json:"x"`
	Y         *float64 `json:"y"`
	GroundX   *float64 `json:"ground_x,omitempty"`
	GroundY   *float64 `json:"ground_y,omitempty"`
	Latitude  *float64 `json:"lat,omitempty"`
	Longitude *float64 `json:"lon,omitempty"`
}

// Mirrors reports whether the fit to some points was Mirrored, which is not stored. One to degrees never is.
func (h *Homography) Mirrors(points []SurveyPoint) bool {
	agreement := 0.0
	for _, p := range points {
		if p.X != nil && p.Y != nil && p.GroundY != nil {
			agreement += *p.GroundY * h.Ground(Point{*p.X, *p.Y}).Y
		}
	}
	return agreement < 0
}

// Survey writes marks as survey points.
func Survey(marks []Mark) []SurveyPoint {
	points := make([]SurveyPoint, len(marks))
	for i, m := range marks {
		points[i] = SurveyPoint{X: &m.Pixel.X, Y: &m.Pixel.Y, GroundX: &m.Ground.X, GroundY: &m.Ground.Y}
	}
	return points
}

// Marks checks survey points. Degrees become metres east and north of the first.
func Marks(points []SurveyPoint) ([]Mark, error) {
	marks := make([]Mark, len(points))
	for i, p := range points {
		first := points[0]
		inMetres := first.GroundX != nil
		switch {
		case p.X == nil || p.Y == nil, inMetres && (p.GroundX == nil || p.GroundY == nil), !inMetres && (p.Latitude == nil || p.Longitude == nil):
			return nil, fault.New(fault.BadValue, "calibration point %d is incomplete", i+1).
				WithHint("give each x and y in pixels, and all of them either ground_x and ground_y in metres, or lat and lon")
		case inMetres:
			marks[i] = Mark{Point{*p.X, *p.Y}, Point{*p.GroundX, *p.GroundY}}
		case !(Place{*p.Latitude, *p.Longitude}).Valid():
			return nil, fault.New(fault.BadValue, "calibration point %d has the latitude %v and longitude %v", i+1, *p.Latitude, *p.Longitude).
				WithHint("give degrees")
		default:
			marks[i] = Mark{Point{*p.X, *p.Y}, Place{*p.Latitude, *p.Longitude}.From(Place{*first.Latitude, *first.Longitude})}
		}
	}
	return marks, nil
}
