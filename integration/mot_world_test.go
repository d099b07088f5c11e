package integration

import (
	"math"
	"slices"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/calibration"
)

// spreadOut picks marks that each lie as far as can be from those before, as someone who calibrates a camera would.
func spreadOut(marks []calibration.Mark, count int) (picked []calibration.Mark) {
	picked = marks[:1:1]
	for len(picked) < count {
		var best calibration.Mark
		farthest := 0.0
		for _, m := range marks {
			nearest := math.Inf(1)
			for _, p := range picked {
				nearest = min(nearest, p.Ground.Distance(m.Ground))
			}
			if nearest > farthest {
				best, farthest = m, nearest
			}
		}
		picked = append(picked, best)
	}
	return picked
}

func TestCalibrationOnMOT15(t *testing.T) {
	db := pgtest.NewDatabase(t)
	c := driver(t, db)
	for sequence, tolerated := range map[string]float64{"PETS09-S2L1": 0.25, "TUD-Stadtmitte": 0.25} {
		path := pgtest.SharedFile(t, "data/mot/"+sequence+"/gt/gt.txt")
		var marks []calibration.Mark
		_, rows := numberRows(t, path, ",")
		for _, n := range rows {
			if n[6] == 1 {
				marks = append(marks, calibration.Mark{Pixel: calibration.Point{X: n[2] + n[4]/2, Y: n[3] + n[5]}, Ground: calibration.Point{X: n[7], Y: n[8]}})
			}
		}
		db.CLI("import", sequence, path).OK()
		const nearFrames = `select concat_ws(' ', least(objects ->> 'a', objects ->> 'b'), greatest(objects ->> 'a', objects ->> 'b'), frame)
			from equivocal.find($1, 'Near(a, b, 2m)'), generate_series(first_frame, last_frame) frame`
		truth := pgtest.Column[string](db, nearFrames, sequence) // from the file's own world coordinates
		slices.Sort(truth)
		for _, count := range []int{4, 8} {
			picked := spreadOut(marks, count)
			if _, err := c.Calibrate(t.Context(), sequence, client.Scope{}, calibration.Survey(picked)); err != nil {
				t.Fatal(err)
			}
			stored, err := c.Calibrations(t.Context(), sequence)
			if err != nil {
				t.Fatal(err)
			}
			var errors []float64
			for _, m := range marks {
				if !slices.Contains(picked, m) {
					errors = append(errors, stored[0].Homography.Ground(m.Pixel).Distance(m.Ground))
				}
			}
			slices.Sort(errors)
			found := pgtest.Column[string](db, nearFrames, sequence)
			right := len(slices.DeleteFunc(slices.Clone(found), func(frame string) bool { _, ok := slices.BinarySearch(truth, frame); return !ok }))
			median := errors[len(errors)/2]
			t.Logf("%s, %d points: on the other %d, median %.3f m, 95th percentile %.3f m, worst %.3f m; Near(a, b, 2m) finds %d of %d frames and %d others",
				sequence, count, len(errors), median, errors[len(errors)*95/100], errors[len(errors)-1], right, len(truth), len(found)-right)
			if count == 8 && (median > tolerated || 10*right < 9*max(len(truth), len(found))) {
				t.Errorf("%s is calibrated badly", sequence)
			}
		}
	}
}
