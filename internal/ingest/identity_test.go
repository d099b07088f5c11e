package ingest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"equivocal/fault"
	"equivocal/tracks"
)

var street = Options{FPS: 25, Width: 1280, Height: 720}

// census lists a video's objects as "id class boxes".
func census(video *tracks.Video) string {
	var lines []string
	for _, o := range video.Objects {
		lines = append(lines, fmt.Sprint(o.ID, " ", o.Property(tracks.Class), " ", len(o.Frames)))
	}
	return strings.Join(lines, ", ")
}

// scattered is one box in each frame, anywhere.
func scattered(id string, frames int, seed uint64) (boxes []Box) {
	r := rand.New(rand.NewPCG(seed, 4))
	for frame := range frames {
		boxes = append(boxes, walk(id, "car", frame, frame, float64(r.IntN(1200)), 0)...)
	}
	return boxes
}

func TestIDsBecomeObjects(t *testing.T) {
	car, other := walk("1", "car", 0, 29, 100, 4), walk("9", "bus", 0, 29, 1100, 1)
	scored := func(boxes []Box, score float64) []Box { return measuring(boxes, tracks.Score, score) }
	for name, c := range map[string]struct {
		boxes [][]Box
		want  string
	}{
		"counted within each class": {
			[][]Box{car, walk("1", "dog", 25, 60, 700, 1)}, "1-car car 30, 1-dog dog 36"},
		"in each class, and in turn": {
			[][]Box{car, walk("1", "dog", 0, 29, 700, 1),
				walk("2", "car", 0, 9, 400, 1), walk("2", "dog", 20, 29, 500, 1)},
			"1-car car 30, 1-dog dog 30, 2-car car 10, 2-dog dog 10"},
		"counted within each team": {[][]Box{
			saying(walk("7", "player", 0, 9, 0, 1), "team", "home"),
			saying(walk("7", "player", 0, 9, 500, 1), "team", "away"),
		}, "7-away player 10, 7-home player 10"},
		"two classes in one place": {[][]Box{scored(walk("1", "car", 0, 29, 100, 4), 0.9),
			scored(walk("1", "van", 0, 29, 101, 4), 0.4)}, "1 car 30"},
		"a stray second box": {[][]Box{car, walk("1", "car", 7, 7, 20, 0)}, "1 car 30"},
		"reused after a gap": {[][]Box{car, walk("1", "car", 50, 69, 900, 4)}, "1 car 30, 1-2 car 20"},
		"reused at once":     {[][]Box{car, walk("1", "car", 30, 49, 900, 4)}, "1 car 30, 1-2 car 20"},
		"reused by a dog":    {[][]Box{car, walk("1", "dog", 900, 919, 900, 4)}, "1 car 30, 1-2 dog 20"},
		"reused at the other edge": {
			[][]Box{walk("1", "car", 0, 29, 1120, 4), walk("1", "car", 2000, 2019, 0, 4)}, "1 car 30, 1-2 car 20"},
		"a new name that is taken": {[][]Box{car, walk("1", "car", 30, 49, 900, 4), walk("1-2", "bus", 0, 3, 600, 0)},
			"1 car 30, 1-2 bus 4, 1-2-2 car 20"},
		"borrowed for a moment": {
			[][]Box{car, walk("1", "car", 30, 34, 900, 4), walk("1", "car", 35, 59, 240, 4)}, "1 car 55, 1-2 car 5"},
		"reused a minute later":       {[][]Box{car, walk("1", "car", 1500, 1519, 1000, 4)}, "1 car 30, 1-2 car 20"},
		"hidden on its way":           {[][]Box{car, walk("1", "car", 130, 149, 620, 4)}, "1 car 50"},
		"hidden for long, on its way": {[][]Box{car, walk("1", "car", 270, 289, 1180, 4)}, "1 car 50"},
		"a van after it was hidden":   {[][]Box{car, walk("1", "van", 100, 119, 500, 4)}, "1 car 50"},
		"moved a little while hidden": {
			[][]Box{walk("1", "dog", 0, 29, 100, 0), walk("1", "dog", 120, 139, 330, 0)}, "1 dog 50"},
		"a ball that is passed unseen": {
			[][]Box{walk("1", "ball", 0, 29, 100, 1), walk("1", "ball", 50, 69, 900, 1)}, "1 ball 50"},
		"reused for two boxes": {[][]Box{car, walk("1", "car", 30, 31, 900, 4)}, "1 car 30, 1-2 car 2"},
		"reused after one box": {[][]Box{walk("1", "car", 0, 0, 900, 4), walk("1", "car", 1, 30, 100, 4)},
			"1 car 1, 1-2 car 30"},
		"reused by a person nearby": {[][]Box{car, walk("1", "person", 40, 59, 340, -1)}, "1 car 30, 1-2 person 20"},
		"reused by a person, much later": {
			[][]Box{car, walk("1", "person", 900, 919, 250, -1)}, "1 car 30, 1-2 person 20"},
		"reused often": {[][]Box{walk("1", "car", 0, 7, 100, 4), walk("1", "car", 8, 15, 1100, 4),
			walk("1", "car", 16, 23, 500, 4), walk("1", "car", 24, 31, 850, 4)},
			"1 car 8, 1-2 car 8, 1-3 car 8, 1-4 car 8"},
		"fast": {[][]Box{walk("1", "car", 0, 9, 0, 130)}, "1 car 10"},
		"twins": {[][]Box{scored(walk("1", "car", 0, 29, 100, 4), 0.5), scored(walk("2", "van", 0, 34, 101, 4), 0.8)},
			"1 van 35"},
		"a new id with each class": {
			[][]Box{car, walk("2", "van", 30, 39, 220, 4), walk("3", "car", 41, 59, 264, 4)}, "1 car 59"},
		"a new id and class, at speed": {
			[][]Box{walk("1", "car", 0, 9, 0, 50), walk("2", "van", 10, 19, 500, 50)}, "1 car 20"},
		"a new id and class, once confirmed": {[][]Box{car, walk("2", "van", 38, 49, 252, 4)}, "1 car 42"},
		"another class, where the first would no longer be": {
			[][]Box{car, walk("2", "van", 39, 49, 218, 0)}, "1 car 30, 2 van 11"},
		"ids that take turns": {
			[][]Box{car, walk("2", "van", 30, 39, 220, 4), walk("1", "car", 40, 59, 260, 4)}, "1 car 60"},
		"one passes another": {[][]Box{car, walk("2", "car", 0, 29, 130, 2)}, "1 car 30, 2 car 30"},
		"a rider": {
			[][]Box{walk("1", "person", 0, 29, 100, 4), walk("2", "motorcycle", 0, 29, 100, 4)},
			"1 person 30, 2 motorcycle 30"},
		"one leaves where another comes": {[][]Box{car, walk("2", "van", 31, 50, 216, -4)}, "1 car 30, 2 van 20"},
		"0 as an id":                     {[][]Box{walk("0", "car", 0, 29, 100, 4), other}, "0 car 30, 9 bus 30"},
		"0 in each class": {
			[][]Box{walk("0", "car", 0, 29, 100, 4), walk("0", "dog", 0, 29, 700, 4)}, "0-car car 30, 0-dog dog 30"},
		"0 as untracked":         {[][]Box{scattered("0", 30, 1), scattered("0", 30, 2), other}, "9 bus 30"},
		"65535, one box a frame": {[][]Box{scattered("65535", 30, 1), other}, "9 bus 30"},
		"-1, unsigned": {
			[][]Box{walk("4294967295", "car", 0, 3, 0, 1), walk("18446744073709551615", "car", 0, 3, 0, 1), other},
			"9 bus 30"},
		"all objects hop": {[][]Box{scattered("0", 30, 1), scattered("1", 30, 2)}, "0 car 30, 1 car 30"},
	} {
		video, _ := oneVideo(t, street, c.boxes...)
		same(t, name, census(video), c.want)
	}
}

func TestAnObjectMayReturnAtTheEdgeWhereItLeft(t *testing.T) {
	back := walk("1", "car", 200, 229, 1240, -4)
	for i := range back {
		back[i].Y1, back[i].Y2 = 600, 680
	}
	video, _ := oneVideo(t, street, walk("1", "car", 0, 29, 1124, 4), back)
	same(t, "objects", census(video), "1 car 60")
}

func TestSharedIDsAreRefusedUnlessKept(t *testing.T) {
	two := func(key string) []Box {
		return slices.Concat(saying(walk("1", "car", 0, 29, 0, 4), key, "a"),
			saying(walk("1", "car", 0, 29, 600, 4), key, "b"))
	}
	for advice, boxes := range map[string][]Box{
		"--columns video=feed": two("feed"),
		"an id of its own":     slices.Concat(walk("1", "car", 0, 29, 0, 4), walk("1", "car", 0, 29, 600, 4)),
	} {
		_, err := collect(t, New(street), boxes)
		if refusal, ok := errors.AsType[*fault.Error](err); !ok || !strings.Contains(refusal.Hint, advice) {
			t.Errorf("want a hint of %s, got %v", advice, err)
		}
		video, _ := oneVideo(t, Options{IDs: KeepIDs}, boxes)
		same(t, "kept", census(video), "1 car 30")
	}
	_, err := collect(t, New(Options{IDs: CheckIDs}), two("Cam_ID"))
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || !strings.Contains(refusal.Hint, "video=Cam_ID") {
		t.Errorf("several cameras in a growing video gave %v", err)
	}
}

func TestLinksFollowTheIDsOfTheFile(t *testing.T) {
	link := func(links ...Link) ([]*tracks.Video, error) {
		c := New(street)
		c.AddToEach(func(video *tracks.Video) error {
			_, err := AddLinks(video, links, c.sources[0])
			return err
		})
		return collect(t, c, slices.Concat(
			walk("1", "car", 0, 29, 100, 4), walk("1", "car", 50, 69, 900, 4),
			walk("2", "bus", 0, 69, 400, 1), walk("3", "van", 0, 60, 400, 1),
			walk("4", "cat", 0, 69, 0, 0), walk("4", "dog", 0, 69, 1200, 0)))
	}
	videos, err := link(Link{Name: "follows", Objects: [3]string{"1", "3"}, Span: tracks.Span{First: 20, Last: 55}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range videos[0].Relationships {
		objects := videos[0].Objects
		got = append(got, fmt.Sprint(objects[r.Objects[0]].ID, " ", objects[r.Objects[1]].ID, r.Spans))
	}
	same(t, "relationships", got, []string{"1 2[{20 29}]", "1-2 2[{50 55}]"})
	_, err = link(Link{Name: "sits", Objects: [3]string{"4"}})
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || !strings.Contains(refusal.Hint, "4-cat") {
		t.Errorf("an id of two objects gave %v", err)
	}
}

func TestASmallObjectMayLeaveAFrameOfUnknownSize(t *testing.T) {
	marker := func(id string, first, last int, x, y float64) []Box {
		boxes := walk(id, "player", first, last, x, 2)
		for i := range boxes {
			boxes[i].X2, boxes[i].Y1, boxes[i].Y2 = boxes[i].X1+16, y, y+16
		}
		return boxes
	}
	for y, objects := range map[float64]int{1000: 21, 400: 22} {
		boxes := [][]Box{marker("1", 0, 19, 1000, y), marker("1", 20, 39, 1300, y)}
		for i := range 20 {
			boxes = append(boxes, marker(fmt.Sprint(i+2), 0, 39, float64(90*i), float64(40*i)))
		}
		video, _ := oneVideo(t, Options{}, boxes...)
		same(t, "objects", len(video.Objects), objects)
	}
}

func TestIDsThatNumberEachFramesDetectionsAreRefused(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var boxes []Box
	for frame := range 40 {
		for rank, car := range r.Perm(3) {
			boxes = append(boxes, walk(fmt.Sprint(rank), "car", frame, frame, float64(400*car+3*frame), 0)...)
		}
	}
	_, err := collect(t, New(street), boxes)
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || !strings.Contains(refusal.Hint, "id=NAME") {
		t.Errorf("got %v", err)
	}
	video, _ := oneVideo(t, Options{IDs: KeepIDs}, boxes)
	same(t, "kept", census(video), "0 car 40, 1 car 40, 2 car 40")
}
