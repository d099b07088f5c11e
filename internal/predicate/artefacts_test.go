package predicate_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

const frameWidth, frameHeight = 1280, 720

// filmBox films one box, given its bottom centre by the second, and cuts it at the frame's edges as a detector does.
func filmBox(t *testing.T, plane *calibration.Homography, fps, seconds, jitter float64, at func(float64) (x, y float64)) *filmed {
	r, o := rand.New(rand.NewPCG(uint64(fps), 1)), tracks.Object{ID: "1"}
	noisy := func(value, limit float64) float64 { return min(max(value+jitter*r.NormFloat64(), 0), limit) }
	for frame := range int32(fps * seconds) {
		x, y := at(float64(frame) / fps)
		x1, x2, y1, y2 := noisy(x-60, frameWidth), noisy(x+60, frameWidth), noisy(y-50, frameHeight), noisy(y, frameHeight)
		if x2-x1 > 4 && y2-y1 > 4 {
			o.Frames, o.X1, o.X2 = append(o.Frames, frame), append(o.X1, x1), append(o.X2, x2)
			o.Y1, o.Y2 = append(o.Y1, y1), append(o.Y2, y2)
		}
	}
	info := tracks.Info{FPS: fps, Width: frameWidth, Height: frameHeight}
	f := stored(t, &tracks.Video{Name: "v", Info: info, Objects: []tracks.Object{o}}, segment.Rule{Seconds: 2})
	f.catalog.Sites.All = []predicate.Site{{Ground: plane}}
	return f
}

func (f *filmed) wantEvents(t *testing.T, want map[string]int) {
	t.Helper()
	for text, count := range want {
		if events := f.events(text); len(events) != count {
			t.Errorf("%s: %d events, want %d: %.200s", text, len(events), count, fmt.Sprint(events))
		}
	}
}

// fromAbove has 40 pixels to the metre.
var fromAbove = &calibration.Homography{0: 0.025, 4: -0.025, 8: 1}

func TestTheFramesEdgeChangesNoSpeed(t *testing.T) {
	for name, at := range map[string]func(float64) (x, y float64){
		"rightward": func(s float64) (float64, float64) { return -60 + 200*s, 400 },
		"leftward":  func(s float64) (float64, float64) { return 1340 - 200*s, 400 },
		"downward":  func(s float64) (float64, float64) { return 600, 200 * s },
		"upward":    func(s float64) (float64, float64) { return 600, 770 - 200*s },
		"slantwise": func(s float64) (float64, float64) { return -60 + 160*s, 100 + 120*s },
	} {
		for _, fps := range []float64{10, 25, 60} {
			t.Run(name, func(t *testing.T) {
				filmBox(t, fromAbove, fps, 8, 0.5, at).wantEvents(t, map[string]int{
					"Or(Braking(a), Accelerating(a), Braking(a, 40px/s2), Accelerating(a, 40px/s2))":    0,
					"Or(Stopped(a, 4.5m/s), Stopped(a, 180px/s), Moving(a, 2), Not(Moving(a, 4.5m/s)))": 0,
					"Or(TurningLeft(a), TurningRight(a))":                                               0,
					"Duration(Moving(a, 4.5m/s), 3s)":                                                   1,
				})
			})
		}
	}
}

// leaving films a box that goes out to the right, and which a detector ends some pixels short of the edge.
func leaving(t *testing.T, info tracks.Info, short, top, bottom float64) *filmed {
	o := tracks.Object{ID: "1"}
	for frame := range int32(80) {
		x := 600 + 8*float64(frame)
		o.Frames, o.X1, o.X2 = append(o.Frames, frame), append(o.X1, x), append(o.X2, min(x+200, frameWidth-short))
		o.Y1, o.Y2 = append(o.Y1, top), append(o.Y2, bottom)
	}
	return stored(t, &tracks.Video{Name: "v", Info: info, Objects: []tracks.Object{o}}, segment.Rule{Seconds: 1})
}

var at720p = tracks.Info{FPS: 25, Width: frameWidth, Height: frameHeight}

func TestTheEdgeMayBeSomePixelsOffOrInAFrameOfUnknownSize(t *testing.T) {
	want := map[string]int{"Braking(a)": 0, "Stopped(a, 180px/s)": 0, "Duration(Moving(a, 180px/s), 2s)": 1}
	for _, short := range []float64{1, 5, 8} {
		leaving(t, at720p, short, 300, 400).wantEvents(t, want)
	}
	for _, short := range []float64{0, 1} {
		leaving(t, tracks.Info{FPS: 25}, short, 300, 400).wantEvents(t, want)
	}
}

func TestACutBoxIsStillSeenToMove(t *testing.T) {
	want := map[string]int{
		"Duration(Moving(a), 80)": 1, "Duration(Not(Stopped(a)), 80)": 1, "Duration(Moving(a, 90px/s), 80)": 1,
		"No(a, Moving(a))": 0, "Stopped(a, 180px/s)": 0, "Not(Moving(a, 180px/s))": 0, "Moving(a, 220px/s)": 0,
	}
	leaving(t, at720p, 0, 300, 400).wantEvents(t, want)
	leaving(t, at720p, 0, 0, frameHeight).wantEvents(t, want)
	downward := filmBox(t, fromAbove, 25, 4, 0.5, func(s float64) (float64, float64) { return 600, 500 + 100*s })
	downward.wantEvents(t, map[string]int{"Moving(a)": 1, "No(a, Moving(a))": 0, "Stopped(a, 2m/s)": 0})
}

func TestACarThatIsPartlyOutOfViewStillParksAndDrivesAlongTheEdge(t *testing.T) {
	parked := filmBox(t, fromAbove, 25, 30, 1, func(float64) (float64, float64) { return 10, 740 })
	parked.wantEvents(t, map[string]int{"Duration(Stopped(a), 29s)": 1, "Duration(Stopped(a, 0.2), 29s)": 1, "Moving(a)": 0})
	along := filmBox(t, fromAbove, 25, 5, 1, func(s float64) (float64, float64) { return 100 + 200*s, 740 })
	along.wantEvents(t, map[string]int{"Duration(Tolerate(Moving(a, 4.5m/s), 0.2s), 4.5s)": 1})
}

func TestABoxAsHighAsTheFrameStops(t *testing.T) {
	film := func(x1, y1, x2, y2 float64) *filmed {
		o := tracks.Object{ID: "1"}
		for frame := range int32(150) {
			moved := float64(min(frame, 50)) * x1 / 80 // not at all if it spans the width
			o.Frames, o.X1, o.X2 = append(o.Frames, frame), append(o.X1, x1+moved), append(o.X2, x2+moved)
			o.Y1, o.Y2 = append(o.Y1, y1), append(o.Y2, y2)
		}
		return stored(t, &tracks.Video{Name: "v", Info: at720p, Objects: []tracks.Object{o}}, segment.Rule{Seconds: 1})
	}
	film(320, 0, 620, frameHeight).wantEvents(t, map[string]int{
		"Duration(Heading(a, 'right'), 1.5s); Duration(Stopped(a), 3s)": 1, "Duration(Stopped(a), 4.5s)": 0,
	})
	film(0, 300, frameWidth, 400).wantEvents(t, map[string]int{"Stopped(a)": 0})
}

// fromAMast is a camera 8 m high, with a focal length of 1000 pixels, and the horizon at y = 100.
var fromAMast = &calibration.Homography{0: 8, 2: -8 * 640, 5: 8000, 7: 1, 8: -100}

// filmFromAMast films an object of some size in metres, given how far to the right and away it is by the second.
func filmFromAMast(t *testing.T, wide, high, seconds float64, at func(float64) (right, away float64)) *filmed {
	r, o := rand.New(rand.NewPCG(2, 1)), tracks.Object{ID: "1"}
	noisy := func(value, limit float64) float64 { return min(max(value+r.NormFloat64(), 0), limit) }
	for frame := range int32(25 * seconds) {
		right, away := at(float64(frame) / 25)
		scale := 1000 / away
		x1, x2 := noisy(640+scale*(right-wide/2), frameWidth), noisy(640+scale*(right+wide/2), frameWidth)
		y1, y2 := noisy(100+scale*(8-high), frameHeight), noisy(100+scale*8, frameHeight)
		if x2-x1 > 4 && y2-y1 > 4 {
			o.Frames, o.X1, o.X2 = append(o.Frames, frame), append(o.X1, x1), append(o.X2, x2)
			o.Y1, o.Y2 = append(o.Y1, y1), append(o.Y2, y2)
		}
	}
	f := stored(t, &tracks.Video{Name: "v", Info: at720p, Objects: []tracks.Object{o}}, segment.Rule{Seconds: 2})
	f.catalog.Sites.All = []predicate.Site{{Ground: fromAMast}}
	return f
}

func TestDrivingOutBelowTheCameraOrAtTheSideIsNoBraking(t *testing.T) {
	want := map[string]int{"Or(Braking(a), Accelerating(a), Stopped(a))": 0, "Duration(Moving(a), 2.5s)": 1}
	for _, speed := range []float64{1.4, 2, 5, 10} {
		toward := func(s float64) (float64, float64) { return 2, 13 + speed*(3-s) }
		filmFromAMast(t, 1.8, 2.5, 3+4/speed, toward).wantEvents(t, want)
		busAcross := func(s float64) (float64, float64) { return 6.8 - speed*(3-s), 20 }
		filmFromAMast(t, 12, 3, 3+8/speed, busAcross).wantEvents(t, want)
	}
}

func TestJitterNearTheHorizonIsNoMotion(t *testing.T) {
	plane := fromAMast
	away := func(metres float64) (x, y float64) { return 640, 100 + 8000/metres }
	for _, fps := range []float64{10, 25} {
		for _, metres := range []float64{60, 100, 200, 500} {
			for _, jitter := range []float64{0.5, 1, 2} {
				parked := filmBox(t, plane, fps, 30, jitter, func(float64) (float64, float64) { return away(metres) })
				t.Run(fmt.Sprint(fps, "fps ", metres, "m ", jitter, "px"), func(t *testing.T) {
					parked.wantEvents(t, map[string]int{"Or(Moving(a), Not(Stopped(a)))": 0, "Or(Braking(a), Accelerating(a))": 0})
				})
			}
		}
		near := filmBox(t, plane, fps, 30, 1, func(float64) (float64, float64) { return away(30) })
		near.wantEvents(t, map[string]int{"Duration(Stopped(a), 28s)": 1})
		driving := filmBox(t, plane, fps, 5, 1, func(s float64) (float64, float64) { return away(130 - 14*s) })
		driving.wantEvents(t, map[string]int{"Duration(Moving(a, 30km/h), 4s)": 1, "Duration(Not(Stopped(a)), 4s)": 1})
	}
}

func TestAFarWalkerMovesAcrossTheView(t *testing.T) {
	for _, away := range []float64{80, 100, 120} {
		filmFromAMast(t, 1.2, 1.7, 10, func(s float64) (float64, float64) { return 1.4 * (s - 5), away }).
			wantEvents(t, map[string]int{
				"Duration(Moving(a), 9s)": 1, "Duration(Not(Stopped(a)), 9s)": 1, "Stopped(a)": 0, "Moving(a, 3m/s)": 0,
			})
		filmFromAMast(t, 1.2, 1.7, 60, func(float64) (float64, float64) { return 5, away }).
			wantEvents(t, map[string]int{"Moving(a)": 0})
	}
}

func TestFarBrakingAcrossTheViewIsMoreThanJitter(t *testing.T) {
	for _, away := range []float64{60, 80} {
		braking := func(s float64) (float64, float64) { return -15 + 12*min(s, 4) - 1.5*min(s, 4)*min(s, 4), away }
		filmFromAMast(t, 4.5, 1.5, 6, braking).wantEvents(t, map[string]int{
			"Duration(Braking(a, 2m/s2), 1s)": 1, "Accelerating(a)": 0,
		})
	}
	for _, away := range []float64{60, 100, 150} {
		for _, speed := range []float64{1.4, 4, 10} {
			steady := func(s float64) (float64, float64) { return speed * (s - 3), away }
			filmFromAMast(t, 4.5, 1.5, 6, steady).wantEvents(t, map[string]int{"Or(Braking(a), Accelerating(a))": 0})
		}
	}
}
