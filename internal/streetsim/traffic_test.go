package streetsim

import (
	"math"
	"reflect"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/tracks"
)

func TestSameArgumentsGiveSameVideo(t *testing.T) {
	options := Options{Seed: 3, Jitter: 1}
	if !reflect.DeepEqual(Generate(options, 2), Generate(options, 2)) {
		t.Error("two runs differ")
	}
	if reflect.DeepEqual(Generate(options, 2).Objects, Generate(options, 1).Objects) {
		t.Error("two videos are the same")
	}
}

func TestBoxesStandOnTheirTruePositions(t *testing.T) {
	for _, o := range Generate(Options{Metres: true}, 0).Objects {
		for i, pose := range calibration.Poses(&o) {
			foot := calibration.Point{X: (o.X1[i] + o.X2[i]) / 2, Y: o.Y2[i]}
			if d := foot.Distance(Mast.Pixel(pose.Point)); d > 0.05 {
				t.Fatalf("object %s is %.2f pixels off", o.ID, d)
			}
		}
	}
}

func TestEventsAreNeitherRareNorEverywhere(t *testing.T) {
	const segments, fps = 720, 10
	video := Generate(Options{Seconds: 5 * segments, FPS: fps, Metres: true}, 0)
	held := map[string]map[int32]bool{"stop": {}, "turn": {}, "lane change": {}, "person on the road": {}, "cyclist": {}}
	for _, o := range video.Objects {
		class, poses := o.Property(tracks.Class), calibration.Poses(&o)
		for i := 1; i < len(o.Frames); i++ {
			before, now := poses[i-1], poses[i]
			drives := class != "pedestrian" && math.Abs(now.Y) < kerb
			for event, holds := range map[string]bool{
				"stop":               drives && now.Distance(before.Point)*fps < 0.3,
				"turn":               drives && math.Abs(math.Sin(now.Heading)) > 0.7,
				"lane change":        drives && math.Abs(math.Sin(now.Heading)) < 0.4 && (math.Abs(now.Y) < kerb/2) != (math.Abs(before.Y) < kerb/2),
				"person on the road": class == "pedestrian" && math.Abs(now.Y) < kerb,
				"cyclist":            class == "cyclist" && math.Abs(now.X) < 5,
			} {
				if holds {
					held[event][o.Frames[i]/(5*fps)] = true
				}
			}
		}
	}
	for event, in := range held {
		if share := float64(len(in)) / segments; share < 0.04 || share > 0.35 {
			t.Errorf("%s is in %.0f%% of segments", event, 100*share)
		} else {
			t.Logf("%s: %.0f%%", event, 100*share)
		}
	}
	t.Logf("%.1f objects a frame", float64(video.Boxes())/(5*segments*fps))
}

func TestTrafficNeverJams(t *testing.T) {
	for number := range 6 {
		video := Generate(Options{Seconds: 900, FPS: 10, Metres: true, Moving: number == 0}, number)
		if len(video.Objects) < 150 {
			t.Errorf("%s has only %d objects", video.Name, len(video.Objects))
		}
		for _, o := range video.Objects {
			if parked := o.Number(tracks.GroundY)[0] == -parkingLine; number > 0 && !parked && len(o.Frames) > 1200 {
				t.Errorf("%s: %s %s stays for %d frames", video.Name, o.Property(tracks.Class), o.ID, len(o.Frames))
			}
		}
	}
}

func BenchmarkGenerateMinute(b *testing.B) {
	for number := 0; b.Loop(); number++ {
		Generate(Options{Jitter: 1}, number)
	}
}
