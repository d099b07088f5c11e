package paint

import (
	"fmt"
	"image/color"
	"math"

	"equivocal/internal/calibration"
	"equivocal/internal/zone"
	"equivocal/tracks"
)

// Theme colours what stands in for footage.
type Theme struct{ ground, ink, ego color.NRGBA }

// Dark is as in the page, and Light is for paper.
var (
	Dark  = Theme{color.NRGBA{27, 32, 43, 255}, color.NRGBA{170, 182, 207, 255}, color.NRGBA{244, 245, 247, 255}}
	Light = Theme{color.NRGBA{243, 245, 248, 255}, color.NRGBA{70, 80, 100, 255}, color.NRGBA{24, 28, 37, 255}}
)

func faded(ink color.NRGBA, alpha uint8) color.NRGBA {
	ink.A = alpha
	return ink
}

// Ground clears the picture. One in metres gets a grid, and a bar as long as the side of a square.
func (c *Canvas) Ground(theme Theme, inMetres bool) {
	c.Wash(theme.ground)
	if !inMetres {
		return
	}
	least := (c.bounds.Max.X - c.bounds.Min.X) / 12
	side := math.Pow(10, math.Floor(math.Log10(least)))
	for _, times := range []float64{2, 2.5, 2} {
		if side < least {
			side *= times
		}
	}
	low, high := c.bounds.Min, c.bounds.Max
	for i := range 13 {
		x, y := (math.Ceil(low.X/side)+float64(i))*side, (math.Ceil(low.Y/side)+float64(i))*side
		c.line([]Point{{X: x, Y: low.Y}, {X: x, Y: high.Y}}, faded(theme.ink, 28))
		c.line([]Point{{X: low.X, Y: y}, {X: high.X, Y: y}}, faded(theme.ink, 28))
	}
	start := Point{X: 5 * c.weight, Y: float64(c.Rect.Dy()) - 5*c.weight}
	c.stroke(theme.ink, c.weight*0.7, []Point{start, {X: start.X + side*c.scale(), Y: start.Y}})
	c.write(fmt.Sprintf("%.6g m", side), int(start.X), int(start.Y-2*c.weight), theme.ink)
}

// Outline is a zone or a line, in the coordinates of a video's boxes.
type Outline struct {
	Name  string
	Paths [][]Point // those of a zone end where they start
}

// Outlines takes the zones that are in force for a video. On a map, it leaves out those that were drawn in pixels.
func Outlines(zones []zone.Zone, m *tracks.Map) (all []Outline) {
	for _, z := range zones {
		if m != nil && z.Size.Known() {
			continue
		}
		paths := z.Paths
		if m != nil {
			paths = calibration.AsBoxes(m, paths)
		}
		outline := Outline{Name: z.Name}
		for _, path := range paths {
			if !z.Line {
				path = closed(path)
			}
			outline.Paths = append(outline.Paths, path)
		}
		all = append(all, outline)
	}
	return all
}

// Zones draws outlines, and perhaps their names.
func (c *Canvas) Zones(outlines []Outline, theme Theme, named bool) {
	alpha := uint8(80)
	if named {
		alpha = 220
	}
	for _, outline := range outlines {
		for _, path := range outline.Paths {
			c.line(path, faded(theme.ink, alpha))
		}
	}
	if !named {
		return
	}
	for _, outline := range outlines {
		extent := NoBounds()
		extent.Add(c.placeAll(outline.Paths[0])...)
		middle := Point{X: (extent.Min.X + extent.Max.X) / 2, Y: (extent.Min.Y + extent.Max.Y) / 2}
		c.tag(fmt.Sprintf("%.24s", outline.Name), Bounds{middle, middle}, color.NRGBA{255, 255, 255, 200})
	}
}
