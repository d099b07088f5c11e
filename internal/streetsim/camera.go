package streetsim

import (
	"math"

	"equivocal/internal/calibration"
)

// The frame size of every generated video.
const (
	Width  = 1280
	Height = 720
)

const (
	nearest  = 2.0  // metres; anything closer to the lens is out of view
	furthest = 75.0 // and anything further is too small to be tracked
)

// Camera is a pinhole camera above the ground.
type Camera struct {
	calibration.Pose
	Height float64 // metres
	Tilt   float64 // radians below the horizon
	Focal  float64 // pixels
}

// Mast is the fixed camera. It looks across the street, so eastbound traffic moves to the right.
var Mast = Camera{
	Pose:   calibration.Pose{Point: calibration.Point{X: -2, Y: -27}, Heading: 1.40},
	Height: 21, Tilt: 0.64, Focal: 900,
}

func dashboard(car calibration.Pose) Camera {
	return Camera{Pose: car, Height: 1.6, Tilt: 0.02, Focal: 750}
}

// Pixel returns where a point on the ground appears.
func (c Camera) Pixel(p calibration.Point) calibration.Point {
	pixel, _ := c.lens().project(c.Local(p), 0)
	return pixel
}

// lens is a camera with its trigonometry done.
type lens struct{ height, sin, cos, focal float64 }

func (c Camera) lens() lens {
	sin, cos := math.Sincos(c.Tilt)
	return lens{c.Height, sin, cos, c.Focal}
}

// project takes a point ahead and to the left of the camera, z above the ground.
func (l lens) project(local calibration.Point, z float64) (pixel calibration.Point, depth float64) {
	drop := l.height - z
	depth = local.X*l.cos + drop*l.sin
	down := drop*l.cos - local.X*l.sin
	return calibration.Point{X: Width/2 - l.focal*local.Y/depth, Y: Height/2 + l.focal*down/depth}, depth
}

// box returns left, top, right and bottom, and whether the whole box is in view. It is as large as the
// picture of the solid object, and stands with its bottom centre on the object's position.
func (c Camera) box(pose calibration.Pose, size Size) (box [4]float64, visible bool) {
	lens, centre := c.lens(), c.Local(pose.Point)
	foot, depth := lens.project(centre, 0)
	if depth < nearest+size.Length/2 || depth > furthest || foot.X < 0 || foot.X > Width {
		return box, false
	}
	sin, cos := math.Sincos(pose.Heading - c.Heading)
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for corner := range 8 {
		along, across := size.Length*(float64(corner&1)-0.5), size.Breadth*(float64(corner>>1&1)-0.5)
		at := calibration.Point{X: centre.X + along*cos - across*sin, Y: centre.Y + along*sin + across*cos}
		p, _ := lens.project(at, size.Height*float64(corner>>2))
		left, top, right, bottom = min(left, p.X), min(top, p.Y), max(right, p.X), max(bottom, p.Y)
	}
	half := (right - left) / 2
	box = [4]float64{foot.X - half, foot.Y - (bottom - top), foot.X + half, foot.Y}
	return box, box[0] >= 0 && box[1] >= 0 && box[2] <= Width && box[3] <= Height
}
