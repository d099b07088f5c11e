// Package calibration places objects in the world, in metres.
//
// A fixed camera is calibrated with Fit, from points known both in the picture
// and on the ground. A camera on a vehicle gets its positions from 3-D boxes
// and the vehicle's poses.
package calibration

import (
	"math"

	"equivocal/tracks"
)

// Point is a place in the picture, in pixels, or on the ground, in metres.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Distance is the straight-line distance between two points.
func (p Point) Distance(q Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// Mark is one place, known both in the picture and on the ground.
type Mark struct{ Pixel, Ground Point }

// Pose is a place on the ground and a heading, in radians counter-clockwise from X.
type Pose struct {
	Point
	Heading float64
}

// Local gives a point as metres ahead of the pose (X) and to its left (Y).
func (p Pose) Local(q Point) Point {
	sin, cos := math.Sincos(p.Heading)
	dx, dy := q.X-p.X, q.Y-p.Y
	return Point{dx*cos + dy*sin, dy*cos - dx*sin}
}

// World is the inverse of Local.
func (p Pose) World(local Point) Point {
	sin, cos := math.Sincos(p.Heading)
	return Point{p.X + local.X*cos - local.Y*sin, p.Y + local.X*sin + local.Y*cos}
}

// Wrap brings an angle into [-π, π].
func Wrap(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }

// farthest bounds coordinates, so that their squares stay exact enough. Map grids reach 1e7.
const farthest = 1e9

func (p Point) finite() bool { return math.Abs(p.X) < farthest && math.Abs(p.Y) < farthest }

// Place is a position on the Earth, in degrees (WGS 84).
type Place tracks.Place

// From returns metres east (X) and north (Y) of an origin that is at most a few kilometres away.
func (p Place) From(origin Place) Point {
	const equatorRadius, eccentricity2, radians = 6378137, 6.69437999014e-3, math.Pi / 180
	sin, cos := math.Sincos((p.Latitude + origin.Latitude) / 2 * radians)
	flattening := 1 - eccentricity2*sin*sin
	eastRadius := equatorRadius / math.Sqrt(flattening)
	northRadius := eastRadius * (1 - eccentricity2) / flattening
	return Point{
		X: Wrap((p.Longitude-origin.Longitude)*radians) * eastRadius * cos,
		Y: (p.Latitude - origin.Latitude) * radians * northRadius,
	}
}

// Valid reports whether the latitude and longitude are in range.
func (p Place) Valid() bool { return math.Abs(p.Latitude) <= 90 && math.Abs(p.Longitude) <= 360 }
