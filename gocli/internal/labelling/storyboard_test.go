package labelling

import (
	"slices"
	"testing"

	"equivocal/client"
	"equivocal/tracks"
)

func TestTheLegendPlacesAnObjectByEachZonesAnchor(t *testing.T) {
	// Its bottom edge is in the square in frames 0 and 1, and its centre in frames 1 and 2.
	falling := tracks.Object{
		ID: "1", Frames: []int32{0, 1, 2},
		X1: []float64{40, 40, 40}, X2: []float64{60, 60, 60}, Y1: []float64{-30, 30, 70}, Y2: []float64{10, 70, 110},
	}
	square := [][]client.Point{{{X: 0, Y: 0}, {X: 100, Y: 0}, {X: 100, Y: 100}, {X: 0, Y: 100}}}
	board := newStoryboard("v", &tracks.Video{Objects: []tracks.Object{falling}}, []client.Zone{
		{Zone: client.ZoneShape{Name: "road", Anchor: client.AnchorBottom, Paths: square}},
		{Zone: client.ZoneShape{Name: "tank", Anchor: client.AnchorCentre, Paths: square}},
		{Zone: client.ZoneShape{Name: "fence", Anchor: client.AnchorCentre, Paths: square, Line: true}},
	})
	if got, want := board.zonesOf(&falling), []string{"in road (0-1)", "in tank (1-2)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
