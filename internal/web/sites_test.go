package web_test

import (
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

func TestThePageShowsTheCalibrationThatQueriesUse(t *testing.T) {
	db := databaseWith(t, "d", still("v", "1", "car", 10))
	points := pgtest.WriteFile(t, "points.csv", "x,y,ground_x,ground_y\n0,0,0,9\n160,0,16,9\n160,90,16,0\n0,90,0,0\n")
	s, b := serve(t, db), newTab(t)
	agree := func(when string, calibrated bool, says string) {
		t.Helper()
		const inMetres = "select available from equivocal.predicates('d') where predicate like 'TimeToCollision(%'"
		type site struct{ Calibration *client.Calibration }
		shown := call[site](s, "site", `{"Dataset": "d", "Video": "v"}`).Calibration
		if used := pgtest.Value[bool](db, inMetres); used != calibrated || (shown != nil) != calibrated {
			t.Fatalf("%s: queries have metres: %v; the page has %+v", when, used, shown)
		}
		b.open(s, "zones", "dataset", "d")
		b.see("aside", says)
	}
	db.CLI("calibrate", "d", points).OK()
	agree("without a camera", true, "Calibrated for the whole dataset")
	db.CLI("set", "d", "--camera", "north").OK()
	agree("given a camera", false, "Click four or more points")
	db.CLI("calibrate", "d", points, "--camera", "north").OK()
	agree("with the camera calibrated", true, "Calibrated for camera north")
}
