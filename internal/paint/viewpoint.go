package paint

import (
	"math"
	"slices"

	"equivocal/tracks"
)

// viewpoint says where an object is drawn. A point is NaN where it is unknown.
type viewpoint int

const (
	inPicture viewpoint = iota
	fromAbove
)

func isOnGround(o tracks.Object) bool {
	return slices.ContainsFunc(o.Number(tracks.GroundX), func(x float64) bool { return !math.IsNaN(x) })
}

func number(o *tracks.Object, name string, row int) float64 {
	if column := o.Number(name); column != nil {
		return column[row]
	}
	return math.NaN()
}

// Anchor is where an object stands in its video: the bottom of its box or, if it has keypoints, the middle.
func Anchor(o *tracks.Object, row int, hasKeypoints bool) Point {
	if hasKeypoints {
		return Point{X: (o.X1[row] + o.X2[row]) / 2, Y: (o.Y1[row] + o.Y2[row]) / 2}
	}
	return Point{X: (o.X1[row] + o.X2[row]) / 2, Y: o.Y2[row]}
}

func (v viewpoint) anchor(o *tracks.Object, row int) Point { return v.path(o, row, row)[0] }

func (v viewpoint) path(o *tracks.Object, first, last int) (points []Point) {
	hasKeypoints := o.Keypoints() != nil
	for row := first; row <= last; row++ {
		if v == fromAbove {
			points = append(points, Point{X: number(o, tracks.GroundX, row), Y: -number(o, tracks.GroundY, row)})
		} else {
			points = append(points, Anchor(o, row, hasKeypoints))
		}
	}
	return points
}

// outline is a box, or a footprint with a mark at its front, or just a point.
func (v viewpoint) outline(o *tracks.Object, row int) []Point {
	if v == inPicture {
		return rectangle(o.X1[row], o.Y1[row], o.X2[row], o.Y2[row])
	}
	centre := v.anchor(o, row)
	front, side := number(o, tracks.Length, row)/2, number(o, tracks.Breadth, row)/2
	if !(front > 0 && side > 0) {
		return []Point{centre}
	}
	sin, cos := math.Sincos(v.heading(o, row, front))
	at := func(ahead, left float64) Point {
		return Point{X: centre.X + ahead*cos - left*sin, Y: centre.Y - ahead*sin - left*cos}
	}
	shoulder := front - min(front, side)
	return []Point{
		at(shoulder, side), at(front, 0), at(shoulder, -side), at(-front, -side), at(-front, side), at(front, side),
		at(front, -side), at(shoulder, -side),
	}
}

// heading is the object's own, or else the way that it moves over the nearest rows in which it covers a distance.
func (v viewpoint) heading(o *tracks.Object, row int, distance float64) float64 {
	if own := number(o, tracks.Heading, row); !math.IsNaN(own) {
		return own
	}
	for reach := 1; reach < 2*len(o.Frames); reach *= 2 {
		from, to := v.anchor(o, max(0, row-reach)), v.anchor(o, min(len(o.Frames)-1, row+reach))
		if math.Hypot(to.X-from.X, to.Y-from.Y) > distance {
			return math.Atan2(from.Y-to.Y, to.X-from.X)
		}
	}
	return 0
}
