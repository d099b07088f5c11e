package ingest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"equivocal/tracks"
)

// collect deals boxes out to three writers.
func collect(t *testing.T, c *Collector, boxes []Box) ([]*tracks.Video, error) {
	t.Helper()
	t.Cleanup(c.Close)
	err := c.Read("boxes", func(s *Source) error {
		writers := []*Writer{s.Writer(), s.Writer(), s.Writer()}
		for i := range boxes {
			boxes[i].Line = i + 1
			if err := writers[i%len(writers)].Add(&boxes[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var videos []*tracks.Video
	for video, err := range c.Videos(t.Context()) {
		if err != nil {
			return nil, err
		}
		videos = append(videos, video)
	}
	return videos, nil
}

func oneVideo(t *testing.T, options Options, boxes ...[]Box) (*tracks.Video, string) {
	t.Helper()
	c := New(options)
	videos, err := collect(t, c, slices.Concat(boxes...))
	if err != nil || len(videos) != 1 {
		t.Fatalf("%d videos, error %v", len(videos), err)
	}
	return videos[0], strings.Join(c.Report.Notes(), "\n")
}

// walk is a 40x80 box that moves right from x by pace a frame.
func walk(id, class string, first, last int, x, pace float64) []Box {
	var boxes []Box
	for frame := first; frame <= last; frame++ {
		left := x + pace*float64(frame-first)
		boxes = append(boxes, Box{
			Video: "v", Object: id, Frame: int64(frame), X1: left, Y1: 200, X2: left + 40, Y2: 280,
			Attributes: []tracks.Attribute{{Key: tracks.Class, Value: class}},
		})
	}
	return boxes
}

func saying(boxes []Box, key, value string) []Box {
	for i := range boxes {
		boxes[i].Attributes = append(boxes[i].Attributes, tracks.Attribute{Key: key, Value: value})
	}
	return boxes
}

func measuring(boxes []Box, name string, value float64) []Box {
	for i := range boxes {
		boxes[i].Numbers = append(boxes[i].Numbers, Number{name, value})
	}
	return boxes
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func randomBoxes(r *rand.Rand, n int) []Box {
	boxes := make([]Box, n)
	for i := range boxes {
		x, y := float64(r.IntN(80_000)-40_000), float64(r.IntN(500))/float64(1+r.IntN(2)*6)
		boxes[i] = Box{Video: strconv.Itoa(r.IntN(12)), Object: strconv.Itoa(r.IntN(11)), Frame: r.Int64N(60), X1: x, Y1: y, X2: x + 5, Y2: y + 5}
		saying(boxes[i:i+1], tracks.Class, []string{"car", "van", ""}[r.IntN(3)])
		if r.IntN(2) == 0 {
			measuring(saying(boxes[i:i+1], "lane", strconv.Itoa(r.IntN(2))), tracks.Score, r.Float64())
		}
	}
	return boxes
}

func TestOrderAndSpillingChangeNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	boxes := randomBoxes(r, 5000)
	describe := func(budget int) (string, []*tracks.Video) {
		folder := t.TempDir()
		c := New(Options{TempDir: folder, IDs: KeepIDs})
		c.budget = budget
		videos, err := collect(t, c, boxes)
		if err != nil {
			t.Fatal(err)
		}
		if spilled := c.buffers[0].file != nil; spilled != (budget < 1<<20) {
			t.Fatalf("budget %d: spilled is %v", budget, spilled)
		}
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("%v could outlive the process", left)
		}
		var text strings.Builder
		for _, video := range videos {
			fmt.Fprintln(&text, *video)
		}
		return text.String(), videos
	}
	want, videos := describe(1 << 24)
	given := map[string][]float64{}
	for _, b := range boxes {
		key := fmt.Sprint(b.Video, " ", b.Object, " ", b.Frame)
		given[key] = append(given[key], b.X1+b.Y2)
	}
	for i, video := range videos {
		same(t, "name", video.Name, strconv.Itoa(i))
		for _, o := range video.Objects {
			for k, frame := range o.Frames {
				key := fmt.Sprint(video.Name, " ", o.ID, " ", frame)
				if !slices.Contains(given[key], o.X1[k]+o.Y2[k]) {
					t.Fatalf("%s has a box that it was not given", key)
				}
				delete(given, key)
			}
		}
	}
	same(t, "boxes lost", len(given), 0)
	for _, budget := range []int{700, 3000, 40_000} {
		r.Shuffle(len(boxes), func(i, j int) { boxes[i], boxes[j] = boxes[j], boxes[i] })
		if got, _ := describe(budget); got != want {
			t.Errorf("budget %d gives other videos", budget)
		}
	}
}

func TestShuffledVideosComeOutInOrderOfName(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	var boxes []Box
	var want, got []string
	for i := range 1500 {
		name := strings.Repeat("camera/", r.IntN(4)) + strconv.Itoa(i*7919%100_003) + strings.Repeat("é", r.IntN(3))
		want = append(want, name)
		for _, box := range walk("1", "car", 0, 2, 200, 1) {
			box.Video = name
			boxes = append(boxes, box)
		}
	}
	r.Shuffle(len(boxes), func(i, j int) { boxes[i], boxes[j] = boxes[j], boxes[i] })
	slices.SortFunc(want, compareNames)
	videos, err := collect(t, New(Options{}), boxes)
	for _, video := range videos {
		if video.Boxes() == 3 {
			got = append(got, video.Name)
		}
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%d whole videos of %d, or out of order; error %v", len(got), len(want), err)
	}
}

func TestAttributesArePropertiesOnlyIfTheyAlwaysHold(t *testing.T) {
	video, _ := oneVideo(t, Options{},
		saying(saying(walk("1", "car", 0, 4, 200, 1), "color", "Red"), "light", "on"),
		saying(walk("1", "car", 5, 6, 200, 1), "color", "red"),
		saying(saying(walk("1", "car", 9, 9, 200, 1), "color", "red"), "light", "on"))
	same(t, "properties", fmt.Sprint(video.Objects[0].Properties), "[{class car} {color Red}]")
	same(t, "states", fmt.Sprint(video.Objects[0].States), "[{{light on} [{0 4} {9 9}]}]")
}

func TestAnAttributeWithTooManyValuesIsDropped(t *testing.T) {
	boxes := walk("1", "car", 0, MaxValues, 200, 1)
	for i := range boxes {
		saying(boxes[i:i+1], "file", fmt.Sprint(i, ".jpg"))
	}
	video, notes := oneVideo(t, Options{}, boxes)
	if len(video.Objects[0].States) > 0 || !strings.Contains(notes, `attribute "file" is not kept`) {
		t.Errorf("%d states, notes %q", len(video.Objects[0].States), notes)
	}
}

func TestClassesAreRenamedBeforeTheVote(t *testing.T) {
	video, notes := oneVideo(t, Options{Classes: map[string]string{"van": "car", "kite": "", "trck": "car"}, DefaultClass: "fish"},
		walk("1", "Van", 0, 1, 200, 1), walk("1", "car", 2, 3, 200, 1), walk("1", "bus", 4, 6, 200, 1),
		walk("2", "kite", 0, 3, 400, 1), walk("3", "", 0, 3, 600, 1))
	same(t, "classes", []string{video.Objects[0].Property(tracks.Class), video.Objects[1].Property(tracks.Class)}, []string{"car", "fish"})
	if !strings.Contains(notes, `objects of class "kite": 1`) || strings.Count(notes, "nothing to rename") != 1 || !strings.Contains(notes, `from "trck"`) {
		t.Errorf("notes %q", notes)
	}
}

func TestLimits(t *testing.T) {
	for want, change := range map[string]func(*Box){
		"line 2: frame -1 is not between":    func(b *Box) { b.Frame = -1 },
		"line 2: the text":                   func(b *Box) { b.Object = strings.Repeat("x", MaxText+1) },
		`line 2: "caf\xe9" is not UTF-8`:     func(b *Box) { b.Attributes[0].Value = "caf\xe9" },
		"line 2: the box names no video":     func(b *Box) { b.Video = "" },
		"more than 33554432 frames, from 0":  func(b *Box) { b.Frame = tracks.MaxSpan + 1 },
		"is infinite or beyond a billion":    func(b *Box) { b.X2 = math.Inf(1) },
		"more than 1000 different attribute": func(b *Box) { b.Attributes = manyAttributes(MaxKeys) },
	} {
		boxes := walk("1", "car", 0, 1, 200, 1)
		change(&boxes[1])
		if _, err := collect(t, New(Options{}), boxes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func manyAttributes(n int) (attributes []tracks.Attribute) {
	for i := range n {
		attributes = append(attributes, tracks.Attribute{Key: strconv.Itoa(i), Value: "x"})
	}
	return attributes
}

func TestVideosStopWhenCancelled(t *testing.T) {
	c := New(Options{})
	defer c.Close()
	if err := c.Read("boxes", func(s *Source) error { return s.Writer().Add(&walk("1", "car", 0, 0, 200, 1)[0]) }); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var last error
	for _, last = range c.Videos(ctx) {
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("got %v", last)
	}
}

func TestNumbersAreThoseOfStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		text := strconv.FormatFloat(r.NormFloat64()*math.Pow(10, float64(r.IntN(16)-4)), "fffe"[r.IntN(4)], r.IntN(16)-1, 64)
		want, _ := strconv.ParseFloat(text, 64)
		point, err := DecimalPoint.Float(text, "x")
		comma, failure := DecimalComma.Float(strings.Replace(text, ".", ",", 1), "x")
		if err != nil || failure != nil || math.Float64bits(point) != math.Float64bits(want) || math.Float64bits(comma) != math.Float64bits(want) {
			t.Fatalf("%s: got %v and %v, errors %v and %v", text, point, comma, err, failure)
		}
	}
	for _, text := range []string{"", "-", ".", "1.2.3", "1 2", "0x10", "1_0", "--1", "1,234", "1,234.5"} {
		if value, err := Decimal(0).Float(text, "x"); err == nil {
			t.Errorf("%q was read as %v", text, value)
		}
	}
}

func TestATableRowAllocatesNothing(t *testing.T) {
	c := New(Options{})
	defer c.Close()
	err := c.Read("rows", func(s *Source) error {
		row := strings.Fields("7 north 12 car 0.5 10.25 20 30 40")
		layout, err := NewLayout(s, strings.Fields("id video frame class score x1 y1 x2 y2"), [][]string{row}, TableOptions{})
		if err != nil {
			return err
		}
		w := s.Writer()
		same(t, "allocations", testing.AllocsPerRun(1000, func() { err = layout.Add(w, 1, row) }), 0)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
