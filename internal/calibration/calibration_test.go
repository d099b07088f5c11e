package calibration_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/streetsim"
)

func seen(places ...calibration.Point) (marks []calibration.Mark) {
	for _, p := range places {
		marks = append(marks, calibration.Mark{Pixel: streetsim.Mast.Pixel(p), Ground: p})
	}
	return marks
}

var corners = []calibration.Point{{X: -10, Y: -7}, {X: 15, Y: -7}, {X: 20, Y: 9}, {X: -12, Y: 8}}

func TestFourMarksRecoverTheCamera(t *testing.T) {
	// Map grids put the origin far away, and some have Y to the right of X.
	for name, survey := range map[string]func(calibration.Point) calibration.Point{
		"local": func(p calibration.Point) calibration.Point { return p },
		"map grid": func(p calibration.Point) calibration.Point {
			return calibration.Point{X: p.X + 456_000, Y: p.Y + 5_428_000}
		},
		"mirrored": func(p calibration.Point) calibration.Point { return calibration.Point{X: p.Y, Y: p.X} },
	} {
		marks := seen(corners...)
		for i := range marks {
			marks[i].Ground = survey(marks[i].Ground)
		}
		c, err := calibration.Fit(marks)
		if err != nil {
			t.Fatal(name, err)
		}
		at := func(x, y float64) calibration.Point {
			return c.Homography.Ground(streetsim.Mast.Pixel(calibration.Point{X: x, Y: y}))
		}
		origin, east := at(0, 0), at(1, 0)
		local := calibration.Pose{Point: origin, Heading: math.Atan2(east.Y-origin.Y, east.X-origin.X)}.Local(at(3, 25))
		if local.Distance(calibration.Point{X: 3, Y: 25}) > 1e-4 || c.Mirrored != (name == "mirrored") {
			t.Errorf("%s: (3, 25) lands at %v, mirrored %v", name, local, c.Mirrored)
		}
		if c.Error > 1e-6 || !math.IsNaN(c.HeldOutError) {
			t.Errorf("%s: errors %v and %v", name, c.Error, c.HeldOutError)
		}
		if sky := c.Homography.Ground(calibration.Point{X: 640, Y: -2000}); !math.IsNaN(sky.X) {
			t.Errorf("%s: the sky is at %v", name, sky)
		}
	}
}

func TestErrorsPointAtTheWrongMark(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var marks []calibration.Mark
	for range 12 {
		marks = append(marks, seen(calibration.Point{X: random.Float64()*40 - 20, Y: random.Float64()*30 - 10})...)
	}
	marks[5].Ground.X += 2
	c, err := calibration.Fit(marks)
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range c.Errors {
		if e > c.Errors[5] {
			t.Errorf("mark %d is off by %.2f m, the wrong one by %.2f m", i, e, c.Errors[5])
		}
	}
	if !(c.Error > 0.2 && c.HeldOutError > c.Error) {
		t.Errorf("error %.2f m, held out %.2f m", c.Error, c.HeldOutError)
	}
}

func TestDegenerateMarksAreRefused(t *testing.T) {
	swapped, huge := seen(corners...), seen(corners...)
	swapped[0].Ground, swapped[1].Ground = swapped[1].Ground, swapped[0].Ground
	huge[2].Pixel.X = math.Inf(1)
	for want, marks := range map[string][]calibration.Mark{
		"at least 4":   seen(corners[:3]...),
		"same place":   seen(corners[0], corners[1], corners[2], corners[0]),
		"on one line":  seen(calibration.Point{}, calibration.Point{X: 5, Y: 0.01}, calibration.Point{X: 10}, calibration.Point{X: 15}, calibration.Point{Y: 9}),
		"arrangement":  swapped,
		"out of range": huge,
		"at most":      make([]calibration.Mark, calibration.MostMarks+1),
	} {
		if _, err := calibration.Fit(marks); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDegreesBecomeMetres(t *testing.T) {
	// At 45 degrees a degree of latitude is 111,132 m, and one of longitude 78,847 m.
	got := calibration.Place{Latitude: 45.0005, Longitude: -179.9995}.From(calibration.Place{Latitude: 44.9995, Longitude: 179.9995})
	if got.Distance(calibration.Point{X: 78.847, Y: 111.132}) > 0.002 {
		t.Errorf("got %v", got)
	}
}
