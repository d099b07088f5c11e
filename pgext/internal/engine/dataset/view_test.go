package dataset

import (
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/zone"
)

func TestTheNarrowestZoneAndCalibrationAreInForce(t *testing.T) {
	site := func(mark float64, names ...string) ownSite {
		s := ownSite{ground: &drawnGround{Homography: calibration.Homography{mark}}}
		for _, name := range names {
			s.zones = append(s.zones, drawnZone{Zone: predicate.Zone{Name: name, Paths: [][]calibration.Point{{{X: mark}}}}})
		}
		return s
	}
	const ofDataset, ofCamera, ofVideo = 1, 2, 3
	own := ownSites{
		{}:                site(ofDataset, "kerb", "gate"),
		{Camera: "north"}: site(ofCamera, "Kerb"),
		{Video: "v"}:      site(ofVideo, "KERB"),
	}
	for _, c := range []struct {
		view         View
		kerb, ground float64
	}{
		{View{}, ofDataset, ofDataset},
		{View{Scope: zone.Scope{Camera: "north"}}, ofCamera, ofCamera},
		{View{Scope: zone.Scope{Camera: "south"}}, ofDataset, 0},
		{View{Scope: zone.Scope{Camera: "north", Video: "v"}}, ofVideo, ofVideo},
		{View{Scope: zone.Scope{Camera: "north", Video: "v"}, Moving: true}, ofVideo, 0},
	} {
		got, ground := own.inForce(c.view), 0.0
		if got.Ground != nil {
			ground = got.Ground[0]
		}
		if kerb := got.Zone("kerb").Paths[0][0].X; kerb != c.kerb || ground != c.ground || len(got.Zones) != 2 {
			t.Errorf("%#v has the kerb of %v, the ground of %v, and %d zones", c.view, kerb, ground, len(got.Zones))
		}
	}
}
