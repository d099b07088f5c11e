package footage

import (
	"context"
	"image"
	"maps"
	"math"
	"slices"
	"strings"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

const (
	colourKey     = "color"
	colourSamples = 12  // boxes of each object
	colourWidth   = 960 // of the pictures that are sampled
	colourGrid    = 16  // pixels are sampled on a grid of this side
	// Road, shadow, glass and tyres have no hue, so a pixel that has one says more about the object.
	hueWeight = 2
)

// AddColours gives each object that has no colour the one that covers most of the middle of its boxes, and returns how many it gave.
func (a Alignment) AddColours(ctx context.Context, video *tracks.Video) (int, error) {
	type sample struct{ object, box int }
	samples := map[int32][]sample{}
	span := tracks.Span{First: math.MaxInt32, Last: -1}
	for object := range video.Objects {
		o := &video.Objects[object]
		if hasColour(o) {
			continue
		}
		n := min(colourSamples, len(o.Frames))
		for k := range n {
			box := (2*k + 1) * len(o.Frames) / (2 * n)
			samples[o.Frames[box]] = append(samples[o.Frames[box]], sample{object, box})
			span = tracks.Span{First: min(span.First, o.Frames[box]), Last: max(span.Last, o.Frames[box])}
		}
	}
	v, votes := newView(a, video, colourWidth), map[int]map[string]int{}
	err := v.eachPicture(ctx, span, func(frame int32, picture *image.RGBA) error {
		for _, s := range samples[frame] {
			if votes[s.object] == nil {
				votes[s.object] = map[string]int{}
			}
			vote(votes[s.object], picture, v.box(&video.Objects[s.object], s.box))
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	given := 0
	for object, counts := range votes {
		if len(counts) > 0 {
			winner := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
			ingest.SetProperty(&video.Objects[object], colourKey, winner)
			given++
		}
	}
	return given, nil
}

func hasColour(o *tracks.Object) bool {
	return slices.ContainsFunc(o.Properties, func(p tracks.Attribute) bool { return strings.EqualFold(p.Key, colourKey) }) ||
		slices.ContainsFunc(o.States, func(s tracks.State) bool { return strings.EqualFold(s.Key, colourKey) })
}

// vote counts the colours of the middle three fifths of a box, each way.
func vote(counts map[string]int, picture *image.RGBA, box image.Rectangle) {
	along := func(side, step int) int { return int(float64(side) * (0.2 + 0.6*(float64(step)+0.5)/colourGrid)) }
	for row := range colourGrid {
		for column := range colourGrid {
			at := box.Min.Add(image.Pt(along(box.Dx(), column), along(box.Dy(), row)))
			if !at.In(picture.Rect) {
				continue
			}
			pixel := picture.RGBAAt(at.X, at.Y)
			name, hued := colourName(float64(pixel.R)/255, float64(pixel.G)/255, float64(pixel.B)/255)
			if hued {
				counts[name] += hueWeight
			} else {
				counts[name]++
			}
		}
	}
}

// hues gives each name's upper bound on the colour wheel, in degrees.
var hues = []struct {
	below float64
	name  string
}{{15, "red"}, {42, "orange"}, {70, "yellow"}, {165, "green"}, {195, "cyan"}, {255, "blue"}, {305, "purple"}, {340, "pink"}, {361, "red"}}

func colourName(r, g, b float64) (name string, hued bool) {
	value, chroma := max(r, g, b), max(r, g, b)-min(r, g, b)
	if chroma < 0.12 || chroma < 0.25*value {
		switch {
		case value < 0.25:
			return "black", false
		case value < 0.75:
			return "gray", false
		}
		return "white", false
	}
	hue := math.Mod(math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi+360, 360)
	for _, band := range hues {
		if name = band.name; hue < band.below {
			break
		}
	}
	switch {
	case name == "orange" && value < 0.7:
		name = "brown"
	case name == "red" && value > 0.8 && chroma < 0.45*value:
		name = "pink"
	case name == "pink" && value < 0.6:
		name = "purple"
	}
	return name, true
}
