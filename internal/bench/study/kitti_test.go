package study

import (
	"math"
	"slices"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// drive is five seconds from a car that goes east, past a parked car and towards an oncoming one.
func drive(name string, more ...streetsim.Actor) *tracks.Video {
	return streetsim.Film(name, streetsim.Options{Seconds: 5, FPS: 10, Moving: true}, append([]streetsim.Actor{
		{ID: "ego", Class: "car", Path: streetsim.Straight(0, 0, 0, 6)},
		{ID: "parked", Class: "car", Path: streetsim.Straight(44, -4, 0, 0)},
		{ID: "oncoming", Class: "car", Path: streetsim.Straight(75, 4, math.Pi, 8)},
	}, more...)...)
}

// tracked is a drive as a tracker gives it: in the car's own frame, with other ids, and without one object.
func tracked(video *tracks.Video, missed string) *tracks.Video {
	video.Objects = slices.DeleteFunc(video.Objects, func(o tracks.Object) bool { return o.ID == missed })
	ego := calibration.Poses(video.Ego)
	for i := range video.Objects {
		o := &video.Objects[i]
		o.ID = "t-" + o.ID
		x, y := o.Number(tracks.GroundX), o.Number(tracks.GroundY)
		for row, frame := range o.Frames { // ego never turns
			x[row], y[row] = x[row]-ego[frame].X, y[row]-ego[frame].Y
		}
	}
	calibration.Ride(video)
	return video
}

func TestTheStudyScoresDrivesWithKnownAnswers(t *testing.T) {
	van := streetsim.Actor{ID: "van", Class: "van", Path: streetsim.Straight(20, 0, 0, 6)}
	rider := streetsim.Actor{ID: "rider", Class: "cyclist", Path: streetsim.Straight(18, -3, 0, 5)}
	const training = "segment\tsentence\tobjects\n" +
		"both\tA van is moving ahead of us.\tvan\n" +
		"both\tA car is parked on the right.\tparked\n"
	const tests = "segment\tsentence\tobjects\trelevant\n" +
		"van\tA van is moving ahead of us.\tvan\tvan\n" +
		"van\tA car is parked on the right.\tparked\tvan rider\n" +
		"rider\tA cyclist is riding on the right.\trider\trider\n"
	truth := []*tracks.Video{drive("both", van, rider), drive("van", van), drive("rider", rider)}
	results, err := measure(t.Context(), training, tests, truth, []*tracks.Video{tracked(drive("van", van), "van")})
	if err != nil {
		t.Fatal(err)
	}
	if want := 2 * (2*len(Configs) + 1); len(results) != want {
		t.Fatalf("got %d results, want %d", len(results), want)
	}
	for _, r := range results {
		switch {
		case r.Config == "all" && r.Tracks == "true":
			// The parked car is in both segments, so its own comes first half of the time.
			if r.Precision() != 1 || r.Recall() != 1 || math.Abs(r.HitRate[0]-2.5/3) > 1e-9 || r.Relevance[0] < 0.999 {
				t.Errorf("got %+v", r)
			}
		case r.Config == "all":
			if r.Sentences != 2 || r.Right != 1 || r.Recall() != 0.5 {
				t.Errorf("the tracker has the parked car and not the van, but got %+v", r)
			}
		}
	}
}
