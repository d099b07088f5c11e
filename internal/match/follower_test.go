package match_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"

	"equivocal/internal/match"
	"equivocal/internal/match/matchtest"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// upTo is a video as it was when a frame was its newest.
func upTo(v *tracks.Video, frame int32) *tracks.Video {
	sooner := *v
	sooner.Objects = slices.Clone(v.Objects)
	for i := range sooner.Objects {
		o := &sooner.Objects[i]
		n := sort.Search(len(o.Frames), func(i int) bool { return o.Frames[i] > frame })
		o.Frames, o.X1, o.Y1, o.X2, o.Y2 = o.Frames[:n], o.X1[:n], o.Y1[:n], o.X2[:n], o.Y2[:n]
		o.Numbers = slices.Clone(o.Numbers)
		for j := range o.Numbers {
			o.Numbers[j].Values = o.Numbers[j].Values[:n]
		}
	}
	return &sooner
}

// growth is the segments of a video at one moment, and the first frame of those that differ from the moment before.
type growth struct {
	segments []*scene.Segment
	changed  int
}

func grow(t *testing.T, r *rand.Rand, v *tracks.Video) (moments []growth) {
	span, _ := v.Span()
	rule := segment.Rule{Frames: 8 + r.IntN(60), Growing: true}
	var before []segment.Row
	for frame := span.First; frame < span.Last+40; frame += 1 + r.Int32N(40) {
		rows, err := segment.Cut(upTo(v, frame), rule)
		if err != nil {
			t.Fatal(err)
		}
		same := 0
		for same < min(len(before), len(rows)-1) && slices.Equal(before[same].Scene, rows[same].Scene) && slices.Equal(before[same].Boxes, rows[same].Boxes) {
			same++
		}
		moments, before = append(moments, growth{cut(t, upTo(v, frame), rule), int(rows[same].First)}), rows
	}
	return moments
}

// readFrom brings a follower up to a moment.
func readFrom(t *testing.T, f *match.Follower, moment growth, from int) {
	f.Rewind(from)
	for _, s := range moment.segments {
		if s.Origin < from {
			continue
		}
		if err := f.Add(s); err != nil {
			t.Fatal(err)
		}
	}
}

func sameEvent(a match.Sighting, b match.Event) bool {
	return a.Span == b.Span && slices.Equal(a.Objects, b.Objects)
}

// A follower that forgets as much as it may gives the events that the matcher finds in the whole video,
// nothing outside its slack ever changes, and an event that has settled is never undone.
func TestFollowerAgreesWithMatcher(t *testing.T) {
	if testing.Short() {
		t.Skip("long, and starts no goroutine for the race detector to watch")
	}
	r, matched, forgot := rand.New(rand.NewPCG(5, 6)), 0, 0
	for range 10 {
		v := matchtest.Video(r, "v", 2+r.IntN(4), 100+r.IntN(700))
		moments := grow(t, r, v)
		for i := range 30 {
			text := matchtest.Query(r)
			if i >= 15 {
				text = matchtest.MeasuredQuery(r)
			}
			standing, err := bind(t, text).Standing(matchtest.FPS)
			if err != nil {
				continue
			}
			events, times := follow(t, r, text, standing, moments)
			matched, forgot = matched+min(1, events), forgot+times
		}
	}
	if matched < 40 || forgot < 250 {
		t.Errorf("only %d queries had events, and followers forgot %d times", matched, forgot)
	}
}

// follow takes a follower through the moments, and counts the events at the last one and the times that it forgot.
func follow(t *testing.T, r *rand.Rand, text string, standing *match.Standing, moments []growth) (events, forgot int) {
	bound := bind(t, text)
	f, forgotten := standing.Follower(nil), 0
	var known []match.Sighting
	for n, moment := range moments {
		since, last := moment.changed-standing.Slack, moment.segments[len(moment.segments)-1]
		from := moment.changed
		if since < forgotten {
			f, forgotten, from = standing.Follower(nil), 0, 0
		}
		readFrom(t, f, moment, from)
		recent, err := f.Events(since)
		if err != nil {
			t.Fatal(err)
		}
		earlier := known
		known = append(slices.DeleteFunc(slices.Clone(known), func(e match.Sighting) bool { return int(e.Last) >= since }), recent...)
		want, _ := bound.Matcher(nil).Events(moment.segments)
		if len(known) != len(want) || slices.ContainsFunc(want, func(w match.Event) bool {
			return !slices.ContainsFunc(known, func(e match.Sighting) bool { return sameEvent(e, w) })
		}) {
			t.Fatalf("%s at moment %d, since %d\ngot  %.600s\nwant %.600s", text, n, since, fmt.Sprint(known), fmt.Sprint(want))
		}
		if n > 0 && !strings.Contains(text, "Disappears") {
			was := moments[n-1].segments[len(moments[n-1].segments)-1]
			checkSettled(t, text, earlier, known, was.Origin+was.Frames-1)
		}
		if frame := last.Origin - 70 - standing.Slack; frame > forgotten && r.IntN(2) == 0 {
			if err := f.Forget(frame); err != nil {
				t.Fatal(err)
			}
			forgotten, forgot = frame, forgot+1
		}
	}
	return len(known), forgot
}

func checkSettled(t *testing.T, text string, earlier, later []match.Sighting, reached int) {
	for _, e := range earlier {
		if e.Settles <= reached && !slices.ContainsFunc(later, func(l match.Sighting) bool {
			return l.First <= e.Last && e.First <= l.Last && slices.Equal(slices.Sorted(slices.Values(l.Objects)), slices.Sorted(slices.Values(e.Objects)))
		}) {
			t.Fatalf("%s: %v had settled at frame %d, and is not among %v", text, e, reached, later)
		}
	}
}
