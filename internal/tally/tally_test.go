package tally_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"equivocal/internal/gauge"
	"equivocal/internal/match"
	"equivocal/internal/store"
	"equivocal/internal/tally"
	"equivocal/tracks"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func video(name string, frames int32, start time.Time) *store.Video {
	return &store.Video{Name: name, FPS: 10, First: new(int32(0)), Last: new(frames - 1), Start: start, TimeZone: "UTC"}
}

func event(object string, first, last int32) match.Event {
	return match.Event{Span: tracks.Span{First: first, Last: last}, Objects: []string{object}}
}

func newTally(t *testing.T, by string, videos ...*store.Video) *tally.Tally {
	t.Helper()
	grouping, err := tally.ParseGrouping(by, nil)
	check(t, err)
	counts, err := tally.New(t.Context(), tally.Options{By: grouping}, videos)
	check(t, err)
	return counts
}

func rowsOf(t *testing.T, counts *tally.Tally) (rows []tally.Row) {
	t.Helper()
	check(t, counts.Rows(func(row tally.Row) error {
		rows = append(rows, row)
		return nil
	}))
	return rows
}

// figures lists a row's numbers, with -1 for those that it lacks.
func figures(r tally.Row) []float64 {
	all := []float64{float64(r.Events), float64(r.MaxObjects)}
	for _, value := range []*float64{r.Seconds, r.MeanSeconds, r.Latency, r.Occupancy, r.MeanObjects} {
		if value == nil {
			value = new(-1.0)
		}
		all = append(all, *value)
	}
	return all
}

// frameByFrame gives the figures of the frames from one up to another, at 10 fps.
func frameByFrame(events []match.Event, from, to int32) []float64 {
	var count, most, busy, occupied, lengths float64
	latency, mean := -1.0, -1.0
	for frame := from; frame < to; frame++ {
		objects := map[string]bool{}
		for _, e := range events {
			if e.First <= frame && frame <= e.Last {
				objects[e.Objects[0]] = true
			}
			if e.First != frame {
				continue
			}
			if count, lengths = count+1, lengths+float64(e.Last-e.First+1); count == 1 {
				latency = float64(frame-from) / 10
			}
			mean = lengths / count / 10
		}
		n := float64(len(objects))
		most, busy, occupied = max(most, n), busy+n, occupied+min(n, 1)
	}
	return []float64{count, most, busy / 10, mean, latency, occupied / float64(to-from), busy / float64(to-from)}
}

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 0.001 })
}

func TestFiguresAgreeWithALoopOverTheFrames(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for trial := range 200 {
		frames, seconds, byObject := 1+r.Int32N(400), 1+r.Int32N(12), trial%2 == 0
		var events []match.Event
		for range r.IntN(12) {
			first := r.Int32N(frames)
			events = append(events, event(fmt.Sprint(r.IntN(3)), first, min(frames-1, first+r.Int32N(90))))
		}
		by, start, objects := fmt.Sprint(seconds, "s"), time.Time{}, []gauge.Track(nil)
		if trial%3 == 0 {
			start = time.Date(2026, 5, 4, 0, 0, 0, 0, time.UTC)
		}
		for id := 0; byObject && id < 3; id++ {
			by += ",object"
			objects = append(objects, gauge.Track{ID: fmt.Sprint(id), Span: tracks.Span{Last: frames - 1}})
		}
		counts := newTally(t, by, video("v", frames, start))
		check(t, counts.AddEvents("v", events, nil, objects))
		rows, each := rowsOf(t, counts), max(1, len(objects))
		if intervals := int((frames-1)/(10*seconds)) + 1; len(rows) != each*intervals {
			t.Fatalf("trial %d: %d rows for %d intervals", trial, len(rows), intervals)
		}
		for i, row := range rows {
			from := int32(i/each) * 10 * seconds
			own := slices.DeleteFunc(slices.Clone(events), func(e match.Event) bool {
				return byObject && e.Objects[0] != row.Object
			})
			if want := frameByFrame(own, from, min(frames, from+10*seconds)); !near(figures(row), want) {
				t.Fatalf("trial %d, by %s, row %d: got %v, want %v", trial, by, i, figures(row), want)
			}
		}
	}
}

func TestABoutThroughThreeFilesIsOne(t *testing.T) {
	noon := time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC)
	files := []*store.Video{
		video("c", 100, noon), video("b", 100, noon.Add(10*time.Second)), video("a", 100, noon.Add(20*time.Second)),
	}
	events := map[string]match.Event{"c": event("1", 60, 99), "b": event("7", 0, 99), "a": event("2", 0, 9)}
	for by, want := range map[string][]float64{"": {1, 1, 15, 15, 6, 0.5, 0.5}, "video": {1, 1, 1, 1, 0, 0.1, 0.1}} {
		counts := newTally(t, by, files...)
		for _, name := range []string{"a", "b", "c"} {
			check(t, counts.AddEvents(name, []match.Event{events[name]}, nil, nil))
		}
		if got := figures(rowsOf(t, counts)[0]); !near(got, want) {
			t.Errorf("by %q: got %v, want %v", by, got, want)
		}
	}
}

func TestGroupings(t *testing.T) {
	keys := []string{"Weather", "day", "test day"}
	for text, want := range map[string]tally.Grouping{
		"":                         {},
		"Hour camera":              {Interval: time.Hour, Clock: true, Camera: true},
		" 15 min, weather,Weather": {Interval: 15 * time.Minute, Metadata: []string{"Weather"}},
		"metadata.day, test day":   {Metadata: []string{"day", "test day"}},
		"object,90s,,elapsed":      {Interval: 90 * time.Second, Elapsed: true, Object: true, Video: true},
	} {
		if got, err := tally.ParseGrouping(text, keys); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"15": "invalid interval", "0s": "invalid interval", "0.5s": "invalid interval", "25h": "invalid interval",
		"hour, 15min": "one interval", "elapsed": "needs an interval",
		"wether": "unknown grouping", "é": "unknown grouping",
	} {
		if _, err := tally.ParseGrouping(text, keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
