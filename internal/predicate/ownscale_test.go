package predicate_test

import (
	"math"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// circling has "runner" go left round a circle at a radian a second, and "sitter" stay at its centre.
// Sizes are in pixels, or on a map in metres.
func circling(t *testing.T, radius, width float64, site predicate.Site) *filmed {
	t.Helper()
	v := &tracks.Video{Name: "arena", Info: tracks.Info{FPS: 25}}
	for id, reach := range map[string]float64{"runner": radius, "sitter": 0} {
		o := tracks.Object{ID: id}
		var xs, ys []float64
		for frame := range int32(100) {
			sin, cos := math.Sincos(float64(frame) / 25)
			x, y := 2*radius+reach*cos, 2*radius-reach*sin
			o.Frames, xs, ys = append(o.Frames, frame), append(xs, x), append(ys, -y)
			o.X1, o.Y1 = append(o.X1, x-width/2), append(o.Y1, y-width/2)
			o.X2, o.Y2 = append(o.X2, x+width/2), append(o.Y2, y+width/2)
		}
		if site.Map {
			o.Numbers = []tracks.Numbers{{Name: tracks.GroundX, Values: xs}, {Name: tracks.GroundY, Values: ys}}
			v.Map = &tracks.Map{Bounds: [4]float64{radius, -3 * radius, 3 * radius, -radius}}
		}
		v.Objects = append(v.Objects, o)
	}
	f := &filmed{TB: t}
	f.catalog.Sites.All = []predicate.Site{site}
	for _, row := range must(segment.Cut(v, segment.Rule{Frames: 100})) {
		f.segments = append(f.segments, must(scene.Open(row.Scene, row.Boxes)))
		f.catalog.Note(v.Name, row.Has)
	}
	return f
}

func TestRestAndDefaultsSuitTheScale(t *testing.T) {
	const refused = -1
	above := predicate.Site{Ground: &must(calibration.Overhead("12px/cm")).Homography, Overhead: true}
	onMap := predicate.Site{Map: true}
	for name, c := range map[string]struct {
		video  *filmed
		events map[string]int
	}{
		"mice": {circling(t, 150, 80, above), map[string]int{
			"TurningLeft(a)": 1, "TurningRight(a)": 0, "Stopped(a)": 1, "Moving(a)": 1, "Stopped(a, 2cm/s)": 1,
		}},
		"mice as points": {circling(t, 150, 0, above), map[string]int{
			"TurningLeft(a)": 1, "Stopped(a)": refused, "Near(a, b)": refused, "Stopped(a, 2cm/s)": 1,
		}},
		"small map": {circling(t, 0.1, 0, onMap), map[string]int{
			"TurningLeft(a)": 1, "Stopped(a)": refused, "Near(a, b)": refused, "Stopped(a, 2cm/s)": 1,
		}},
		"junction": {circling(t, 20, 0, onMap), map[string]int{
			"TurningLeft(a)": 1, "Stopped(a)": 1, "Near(a, b)": 0, "Stopped(a), Far(a, b)": 1,
		}},
	} {
		for text, want := range c.events {
			if _, err := c.video.bind(text); err != nil {
				if want != refused {
					t.Errorf("%s: %s: %v", name, text, err)
				}
				continue
			}
			if got := len(c.video.events(text)); got != want {
				t.Errorf("%s: %s has %d events, want %d", name, text, got, want)
			}
		}
	}
}
