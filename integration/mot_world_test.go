package integration

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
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
	for _, sequence := range []string{"PETS09-S2L1", "TUD-Stadtmitte"} {
		checkCalibration(t, sequence, pgtest.SharedFile(t, "data/mot/"+sequence+"/gt/gt.txt"))
	}
}

// People circle a square, under a camera that is 6 m up and tilted down. Their boxes are a pixel or so out.
func TestCalibrationOnAGeneratedSquare(t *testing.T) {
	t.Parallel()
	const mast, focal = 6.0, 900.0
	sin, cos := math.Sincos(0.35)
	r := rand.New(rand.NewPCG(1, 1))
	var rows strings.Builder
	for frame := 1; frame <= 200; frame++ {
		for id := 1; id <= 6; id++ {
			angle := float64(frame)*0.01*float64(id-3) + float64(id)
			x, y := 5*math.Cos(angle), 16+float64(id)*math.Sin(angle)
			scale := focal / (y*cos + mast*sin)
			u, v := 640+x*scale+r.NormFloat64(), 360+(mast*cos-y*sin)*scale+r.NormFloat64()
			width, height := 0.5*scale, 1.7*scale
			fmt.Fprintf(&rows, "%d,%d,%.2f,%.2f,%.2f,%.2f,1,%.3f,%.3f,0\n",
				frame, id, u-width/2, v-height, width, height, x, y)
		}
	}
	checkCalibration(t, "square", pgtest.WriteFile(t, "square/gt/gt.txt", rows.String()))
}

// checkCalibration fits a camera to a few boxes of a MOT15 file, and compares it with the file's world coordinates.
func checkCalibration(t *testing.T, sequence, path string) {
	const tolerated = 0.25 // metres
	db := pgtest.NewDatabase(t)
	c := driver(t, db)
	var marks []calibration.Mark
	_, rows := numberRows(t, path, ",")
	for _, n := range rows {
		if n[6] == 1 {
			marks = append(marks, calibration.Mark{
				Pixel:  calibration.Point{X: n[2] + n[4]/2, Y: n[3] + n[5]},
				Ground: calibration.Point{X: n[7], Y: n[8]},
			})
		}
	}
	db.CLI("import", sequence, path).OK()
	const nearFrames = `select concat_ws(' ',
			least(objects ->> 'a', objects ->> 'b'), greatest(objects ->> 'a', objects ->> 'b'), frame)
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
		right := len(slices.DeleteFunc(slices.Clone(found), func(frame string) bool {
			_, ok := slices.BinarySearch(truth, frame)
			return !ok
		}))
		median := errors[len(errors)/2]
		t.Logf("%s, %d points: on the other %d, median %.3f m, 95th percentile %.3f m, worst %.3f m; "+
			"Near(a, b, 2m) finds %d of %d frames and %d others",
			sequence, count, len(errors), median, errors[len(errors)*95/100], errors[len(errors)-1],
			right, len(truth), len(found)-right)
		if len(truth) == 0 || count == 8 && (median > tolerated || 10*right < 9*max(len(truth), len(found))) {
			t.Errorf("%s is calibrated badly", sequence)
		}
	}
}
