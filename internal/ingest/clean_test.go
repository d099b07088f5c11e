package ingest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"equivocal/tracks"
)

// outline gives each object's id, class, first and last frame, and number of boxes.
func outline(video *tracks.Video) string {
	var objects []string
	for i, o := range video.Objects {
		objects = append(objects, fmt.Sprint(o.ID, " ", o.Property(tracks.Class), " ", lifetime(&video.Objects[i]), " ", len(o.Frames)))
	}
	return strings.Join(objects, "; ")
}

func TestStitchingFollowsMotionAndClass(t *testing.T) {
	boxes := slices.Concat(
		saying(walk("1", "car", 0, 19, 0, 10), "lane", "a"), saying(walk("5", "car", 30, 49, 300, 10), "lane", "b"), walk("8", "car", 52, 60, 520, 10),
		walk("2", "car", 0, 19, 490, -10), walk("6", "car", 30, 49, 190, -10), // each starts where the other ended
		walk("3", "car", 0, 19, 2000, 0), walk("7", "van", 21, 40, 2000, 0),
		walk("4", "car", 0, 19, 3000, 0), walk("9", "car", 60, 70, 3000, 0))
	_, notes := oneVideo(t, Options{IDs: KeepIDs, FPS: 25}, boxes)
	same(t, "notes", notes, "broken: tracks that start where another has just ended: 3; --stitch 1s joins them, and --smooth 0.5s steadies a tracker's boxes")

	c := New(Options{IDs: KeepIDs, FPS: 25, Cleaning: Cleaning{Stitch: Gap{Seconds: 1}}})
	c.AddToEach(func(video *tracks.Video) error {
		follows := func(a, b string, first, last int32) Link {
			return Link{Name: "follows", Objects: [3]string{a, b}, Span: tracks.Span{First: first, Last: last}}
		}
		links := []Link{follows("1", "2", 0, 19), follows("5", "6", 30, 35), follows("7", "6", 30, 31)}
		_, err := AddLinks(video, links, c.sources[0])
		return err
	})
	videos, err := collect(t, c, boxes)
	if err != nil {
		t.Fatal(err)
	}
	video := videos[0]
	same(t, "objects", outline(video), "1 car {0 60} 61; 2 car {0 49} 50; 3 car {0 19} 20; 4 car {0 19} 20; 7 van {21 40} 20; 9 car {60 70} 11")
	same(t, "a filled box", video.Objects[0].X1[25], 250)
	same(t, "states", fmt.Sprint(video.Objects[0].States), "[{{lane a} [{0 19}]} {{lane b} [{30 49}]}]")
	same(t, "relationships", fmt.Sprint(video.Relationships), "[{follows [0 1] [{0 35}] false} {follows [4 1] [{30 31}] false}]")
}

func TestFillingGaps(t *testing.T) {
	boxes := slices.Concat(
		measuring(saying(walk("1", "car", 0, 1, 200, 10), "light", "on"), tracks.Heading, 3),
		measuring(saying(walk("1", "car", 5, 5, 250, 10), "light", "on"), tracks.Heading, -3),
		walk("1", "car", 10, 10, 300, 10))
	_, notes := oneVideo(t, Options{}, boxes)
	same(t, "notes", notes, "broken: short gaps within tracks, which split events: 2; --fill-gaps 25f fills them")
	video, _ := oneVideo(t, Options{Cleaning: Cleaning{FillGaps: &Gap{Frames: 3}}}, boxes)
	o := video.Objects[0]
	same(t, "frames", o.Frames, []int32{0, 1, 2, 3, 4, 5, 10})
	same(t, "x1", o.X1, []float64{200, 210, 220, 230, 240, 250, 300})
	same(t, "states", fmt.Sprint(o.States), "[{{light on} [{0 5}]}]")
	if heading := o.Number(tracks.Heading)[3]; math.Abs(math.Abs(heading)-math.Pi) > 1e-9 {
		t.Errorf("the heading turned the long way, through %v", heading)
	}
	if _, err := collect(t, New(Options{Cleaning: Cleaning{FillGaps: &Gap{Seconds: 1}}}), boxes); err == nil || !strings.Contains(err.Error(), "give --fps") {
		t.Errorf("seconds without a rate: %v", err)
	}
}

func TestSmoothingKeepsSteadyMotionAndEvensOutJitter(t *testing.T) {
	steady, jittery := walk("1", "car", 0, 8, 200, 10), walk("2", "car", 0, 8, 600, 0)
	jittery[4].X1 -= 5
	video, _ := oneVideo(t, Options{Cleaning: Cleaning{Smooth: Gap{Frames: 5}}}, steady, jittery)
	same(t, "steady", video.Objects[0].X1, []float64{200, 210, 220, 230, 240, 250, 260, 270, 280})
	same(t, "jittery", video.Objects[1].X1, []float64{600, 600, 599, 599, 599, 599, 599, 600, 600})
}

func TestMergingRiders(t *testing.T) {
	under := func(boxes []Box) []Box {
		for i := range boxes {
			boxes[i].X1, boxes[i].X2, boxes[i].Y1, boxes[i].Y2 = boxes[i].X1-15, boxes[i].X2+15, 245, 300
		}
		return boxes
	}
	video, _ := oneVideo(t, Options{Cleaning: Cleaning{MergeRiders: true}},
		walk("1", "person", 0, 29, 0, 10), under(walk("2", "bicycle", 2, 12, 20, 10)), under(walk("3", "bicycle", 15, 29, 150, 10)),
		walk("4", "person", 0, 99, 1000, 4), under(walk("5", "bicycle", 0, 99, 1200, 0)), // walks past a parked one
		walk("6", "person", 0, 49, 2000, 4), walk("6", "person", 50, 79, 2200, 10), // walks up to one and rides off
		under(walk("7", "motorcycle", 0, 49, 2200, 0)), under(walk("7", "motorcycle", 50, 79, 2200, 10)))
	same(t, "objects", outline(video), "1 cyclist {0 29} 30; 4 person {0 99} 100; 5 bicycle {0 99} 100; "+
		"6 motorcyclist {42 79} 38; 7 motorcycle {0 41} 42; 6-on-foot person {0 41} 42")
	rider := video.Objects[0]
	same(t, "box", []float64{rider.X1[5], rider.Y1[5], rider.X2[5], rider.Y2[5]}, []float64{35, 200, 105, 300})
}
