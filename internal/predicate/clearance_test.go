package predicate_test

import (
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

func TestALargeBoxGetsClearOfALineInAFrameOfUnknownSize(t *testing.T) {
	bus := tracks.Object{ID: "1"}
	for frame := range int32(100) {
		x := min(300+10*float64(frame), 650) // it stops 50 pixels beyond the line
		bus.Frames, bus.X1, bus.X2 = append(bus.Frames, frame), append(bus.X1, x-150), append(bus.X2, x+150)
		bus.Y1, bus.Y2 = append(bus.Y1, 210), append(bus.Y2, 410)
	}
	video := &tracks.Video{Name: "v", Info: tracks.Info{FPS: 10}, Objects: []tracks.Object{bus}}
	f := stored(t, video, segment.Rule{Seconds: 2})
	path := []calibration.Point{{X: 600, Y: 200}, {X: 600, Y: 600}}
	gate := predicate.Zone{Name: "gate", Line: true, Anchor: predicate.Bottom, Paths: [][]calibration.Point{path}}
	f.catalog.Sites.All = []predicate.Site{{Zones: []predicate.Zone{gate}}}
	f.wantEvents(t, map[string]int{"Crosses(a, 'gate')": 1})
}
