package paint

import (
	"image"
	"image/color"
	"math"
	"slices"

	"golang.org/x/image/draw"
)

const heatCell = 4 // pixels

// Ramp has the colours from no heat to the most.
type Ramp []color.NRGBA

// Hot grows darker as it grows hotter, so that it reads without colour too. Faint is a background for other marks.
var (
	Hot   = Ramp{{255, 237, 160, 0}, {254, 217, 118, 190}, {253, 141, 60, 215}, {227, 26, 28, 230}, {110, 0, 50, 245}}
	Faint = Ramp{{70, 80, 100, 0}, {70, 80, 100, 45}, {70, 80, 100, 75}}
)

// Heat shades the picture by how many of the points lie near each place.
func (c *Canvas) Heat(points []Point, ramp Ramp) {
	width, height := (c.Rect.Dx()+heatCell-1)/heatCell, (c.Rect.Dy()+heatCell-1)/heatCell
	cells := make([]float64, width*height)
	for _, p := range c.placeAll(points) {
		if x, y := int(p.X/heatCell), int(p.Y/heatCell); p.X >= 0 && p.Y >= 0 && x < width && y < height {
			cells[y*width+x]++
		}
	}
	for range 3 {
		cells = blurTurned(blurTurned(cells, width, height), height, width)
	}
	// The scale ends below the hottest cells, or one parked car would leave all else pale.
	warm := slices.DeleteFunc(slices.Sorted(slices.Values(cells)), func(heat float64) bool { return heat == 0 })
	if len(warm) == 0 {
		return
	}
	hottest, shades := warm[len(warm)*99/100], image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, heat := range cells {
		shades.SetNRGBA(i%width, i/width, ramp.shade(math.Sqrt(min(1, heat/hottest))))
	}
	draw.BiLinear.Scale(c.RGBA, image.Rect(0, 0, width*heatCell, height*heatCell), shades, shades.Rect, draw.Over, nil)
}

// blurTurned blurs along the rows, and gives those as columns.
func blurTurned(cells []float64, width, height int) []float64 {
	turned := make([]float64, len(cells))
	for y := range height {
		row := cells[y*width:][:width]
		for x := range row {
			turned[x*height+y] = (row[max(0, x-1)] + 2*row[x] + row[min(width-1, x+1)]) / 4
		}
	}
	return turned
}

func (r Ramp) shade(share float64) color.NRGBA {
	place := share * float64(len(r)-1)
	step := min(int(place), len(r)-2)
	from, to := r[step], r[step+1]
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (place-float64(step))*(float64(b)-float64(a))) }
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), mix(from.A, to.A)}
}
