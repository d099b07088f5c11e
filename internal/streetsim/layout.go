package streetsim

import (
	"math"

	"equivocal/internal/calibration"
)

// The street runs along X, with traffic on the right. All in metres.
const (
	innerLane   = 1.75 // from the centre line
	outerLane   = 5.25
	cycleLine   = 6.3
	kerb        = 7.0
	parkingLine = 8.2
	pavement    = 10.2
	streetEnd   = 70.0 // road users come and go here, out of view

	crossingWest, crossingEast = -5.0, -1.0
	sideWest, sideEast         = 11.0, 18.0 // the side street leaves northwards
	sideLane                   = 16.0
	busStop                    = -14.0 // westbound
	bendRadius                 = 250.0
)

// Zone is a named polygon, or a directed line, in the mast camera's pixels.
type Zone struct {
	Name   string
	Line   bool
	Points []calibration.Point
}

// Zones returns the street's zones and lines. They are meant for the bottom centre of a box.
func Zones() []Zone {
	const west, east = -21, 27
	return []Zone{
		area("crossing", crossingWest, -kerb, crossingEast, kerb),
		area("road", west, -kerb, east, kerb),
		area("east_outer", west, -kerb, east, -kerb/2),
		area("east_inner", west, -kerb/2, east, 0),
		area("west_inner", west, 0, east, kerb/2),
		area("west_outer", west, kerb/2, east, kerb),
		area("parking", 1, -9.3, 22, -kerb),
		area("side_street", sideWest, kerb, sideEast, 32),
		line("stop_east", crossingWest-1, -kerb, crossingWest-1, 0),
		line("stop_west", crossingEast+1, kerb, crossingEast+1, 0),
	}
}

func area(name string, x1, y1, x2, y2 float64) Zone {
	return Zone{Name: name, Points: []calibration.Point{pixel(x1, y1), pixel(x2, y1), pixel(x2, y2), pixel(x1, y2)}}
}

func line(name string, x1, y1, x2, y2 float64) Zone {
	return Zone{Name: name, Line: true, Points: []calibration.Point{pixel(x1, y1), pixel(x2, y2)}}
}

func pixel(x, y float64) calibration.Point {
	p := Mast.Pixel(calibration.Point{X: x, Y: y})
	return calibration.Point{X: math.Round(p.X*10) / 10, Y: math.Round(p.Y*10) / 10}
}

// Marks returns points that calibrate the mast camera.
func Marks() []calibration.Mark {
	var marks []calibration.Mark
	for _, p := range [][2]float64{{-15, -kerb}, {18, -kerb}, {25, kerb}, {-18, kerb}, {crossingWest, 0}, {sideWest, 20}} {
		marks = append(marks, calibration.Mark{Pixel: pixel(p[0], p[1]), Ground: calibration.Point{X: p[0], Y: p[1]}})
	}
	return marks
}

// bend curves the street to the left, so that for a camera on a car "in my lane" is not "straight ahead".
func bend(p calibration.Pose) calibration.Pose {
	angle := p.X / bendRadius
	sin, cos := math.Sincos(angle)
	radius := bendRadius - p.Y
	return calibration.Pose{Point: calibration.Point{X: radius * sin, Y: bendRadius - radius*cos}, Heading: p.Heading + angle}
}
