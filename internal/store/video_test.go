package store

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"
	"time"

	"equivocal/internal/segment"
	"equivocal/tracks"
)

func car(id string, frames ...int32) tracks.Object {
	o := tracks.Object{ID: id, Frames: frames, Properties: []tracks.Attribute{{Key: tracks.Class, Value: "car"}}}
	for range frames {
		o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, 0), append(o.Y1, 0), append(o.X2, 9), append(o.Y2, 9)
	}
	return o
}

func TestARowDescribesItsVideoAndSegments(t *testing.T) {
	video := &tracks.Video{Name: "v", Objects: []tracks.Object{car("1", 3, 4), car("2", 45)}}
	for rule, want := range map[segment.Rule]string{{Frames: 20}: "[v:0 v:40] 20", {Whole: true}: "[v] 0"} {
		segments, err := segment.Cut(video, rule)
		must(t, err)
		row, err := describe(video, rule, segments)
		must(t, err)
		got := fmt.Sprint(row.Segments, row.SegmentFrames, *row.First, *row.Last, row.Objects, row.Boxes, row.Facts)
		if want += " 3 45 2 3 map[property:map[class:map[car:2]]]"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFactsThatAreTakenAwayLeaveNothing(t *testing.T) {
	plain, scored := car("1", 0), car("2", 0)
	scored.Numbers = []tracks.Numbers{{Name: tracks.Score}}
	scored.States = []tracks.State{{Attribute: tracks.Attribute{Key: "light", Value: "on"}}}
	got, want := Facts{}, Facts{}
	got.Count(&scored, 1)
	got.Count(&plain, 1)
	got.Count(&scored, -1)
	want.Count(&plain, 1)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAStartKeepsItsZoneThroughTheRow(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	must(t, err)
	// The clocks go forward two minutes after this start.
	for zone, want := range map[*time.Location]string{paris: "03:01 +02:00", time.FixedZone("?", 3600): "02:01 +01:00"} {
		var written, read Video
		written.Describe(tracks.Info{FPS: 10, Start: time.Date(2026, 3, 29, 1, 58, 0, 0, zone), StartFrame: 100})
		written.Start = written.Start.UTC() // as the server gives it back
		text, err := json.Marshal(written)
		must(t, err)
		must(t, json.Unmarshal(text, &read))
		if got := read.Time(1900).Format("15:04 -07:00"); got != want {
			t.Errorf("three minutes on it is %s, want %s", got, want)
		}
	}
}

func TestFootageCoversItsDurationAndItsBoxes(t *testing.T) {
	noon := time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		video Video
		want  time.Duration
	}{
		"up to the last box":   {Video{Start: noon}, 30 * time.Second},
		"a longer duration":    {Video{Start: noon, Seconds: 60}, time.Minute},
		"a slight overrun":     {Video{Start: noon, Seconds: 29.5}, 29500 * time.Millisecond},
		"a long overrun":       {Video{Start: noon, Seconds: 20}, 30 * time.Second},
		"boxes before start":   {Video{Start: noon, StartFrame: 200, Seconds: 60}, 70 * time.Second},
		"without a start time": {Video{}, 20 * time.Second},
	} {
		c.video.FPS, c.video.First, c.video.Last = 10, new(int32(100)), new(int32(299))
		if start, end, ok := c.video.Observed(); !ok || end.Sub(start) != c.want {
			t.Errorf("%s: from %v to %v, want %v", name, start, end, c.want)
		}
	}
}
