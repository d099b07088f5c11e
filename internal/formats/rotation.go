package formats

import (
	"math"
	"slices"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// rotationNumber travels with a box, in degrees, until the box is in pixels and can be turned.
const rotationNumber = "Rotation about the corner" // the capital keeps it from any column's name

// turnAboutCentre makes a box the upright one around itself, turned by some degrees.
func turnAboutCentre(box *ingest.Box, degrees float64) {
	w, h := box.X2-box.X1, box.Y2-box.Y1
	if degrees == 0 || w <= 0 || h <= 0 {
		return
	}
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	sin, cos = math.Abs(sin), math.Abs(cos)
	box.Place(ingest.Centre, [4]float64{box.X1 + w/2, box.Y1 + h/2, w*cos + h*sin, w*sin + h*cos})
}

// turnAboutCorners turns each box clockwise about its top left corner, by its rotationNumber, and drops that.
func turnAboutCorners(video *tracks.Video) error {
	for i := range video.Objects {
		o := &video.Objects[i]
		for row, degrees := range o.Number(rotationNumber) {
			if degrees == 0 || math.IsNaN(degrees) {
				continue
			}
			w, h := o.X2[row]-o.X1[row], o.Y2[row]-o.Y1[row]
			sin, cos := math.Sincos(degrees * math.Pi / 180)
			var box ingest.Box
			box.Place(ingest.Centre, [4]float64{o.X1[row] + (w*cos-h*sin)/2, o.Y1[row] + (w*sin+h*cos)/2, w, h})
			turnAboutCentre(&box, degrees)
			o.X1[row], o.Y1[row], o.X2[row], o.Y2[row] = box.X1, box.Y1, box.X2, box.Y2
		}
		o.Numbers = slices.DeleteFunc(o.Numbers, func(n tracks.Numbers) bool { return n.Name == rotationNumber })
	}
	return nil
}
