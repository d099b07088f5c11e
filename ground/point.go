// Package ground places objects in the world, in metres.
//
// A fixed camera is calibrated with Fit, from points known both in the picture
// and on the ground. A camera on a vehicle gets its positions from 3-D boxes
// and the vehicle's poses.
package ground

import "math"

// Point is a place in the picture, in pixels, or on the ground, in metres.
type Point struct{ X, Y float64 }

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
