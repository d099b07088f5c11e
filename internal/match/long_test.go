package match_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"equivocal/internal/match"
	"equivocal/internal/match/matchtest"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// passersBy has two objects that stay throughout, and others that each pass in a few frames.
func passersBy(r *rand.Rand, count int) *tracks.Video {
	const apart = 5
	v := matchtest.Video(r, "v", 2, count*apart)
	v.Relationships = nil
	for i := range count {
		o := matchtest.Video(r, "", 1, 20).Objects[0]
		o.ID, o.States = fmt.Sprint("passer", i), nil
		for row := range o.Frames {
			o.Frames[row] += int32(i * apart)
		}
		v.Objects = append(v.Objects, o)
	}
	return v
}

var withLongLives = []string{
	"Within(Near(a, b, 3); Far(a, c), 12)",
	"Within(Not(Top(a)); Person(b); Or(Top(a), Left(a)), 30)",
	"Within(Duration(Tolerate(Left(a), 3), 4, 60); Appears(b), 25)",
	"Appears(b); Gap(0, 3); Near(a, c, 2), Disappears(c)",
	"Within(Duration(Left(a), 3); Appears(b); Duration(Top(a), 2), 40)",
	"Not(Near(a, b, 3)), Appears(b), No(p, Car(p), Near(p, b))",
}

func TestLongLivesAgreeWithBruteForce(t *testing.T) {
	match.ShortenLongMasks(t)
	v := passersBy(rand.New(rand.NewPCG(7, 8)), 64)
	o, segments := newOracle(t, v), cut(t, v, segment.Rule{Frames: 200})
	for _, text := range withLongLives {
		if len(bind(t, text).Variables()) < 3 && !agree(t, o, segments, text) {
			t.Errorf("%s has no events", text)
		}
	}
}

func TestComparisonsInStretchesAgreeWithBruteForce(t *testing.T) {
	match.ShortenLongMasks(t)
	r := rand.New(rand.NewPCG(11, 12))
	v := matchtest.Video(r, "v", 3, 400)
	o := newOracle(t, v)
	for _, rule := range []segment.Rule{{Whole: true}, {Frames: 70}} {
		for _, text := range matchtest.Comparisons {
			agree(t, o, cut(t, v, rule), text)
		}
	}
}

// Brute force is too slow for three of so many objects. Those of an event, taken alone, are few, and have the same one.
func TestAnEventAmongManyIsOneAmongFew(t *testing.T) {
	match.ShortenLongMasks(t)
	r := rand.New(rand.NewPCG(9, 10))
	v := passersBy(r, 100)
	few := *v
	few.Objects = v.Objects[:50]
	isFew := map[string]bool{}
	for _, o := range few.Objects {
		isFew[o.ID] = true
	}
	for _, text := range withLongLives[:5] {
		all, err := bind(t, text).Matcher(nil).Events(cut(t, v, segment.Rule{Frames: 90}))
		if err != nil {
			t.Fatal(err)
		}
		var got []match.Event
		for _, e := range all {
			if isFew[e.Objects[0]] && isFew[e.Objects[1]] && isFew[e.Objects[len(e.Objects)-1]] {
				got = append(got, e)
			}
		}
		want, err := bind(t, text).Matcher(nil).Events(cut(t, &few, segment.Rule{Frames: 90}))
		if err != nil || len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d events, want %d: %v", text, len(got), len(want), err)
		}
	}
}

func TestHelpersChangeNoEvent(t *testing.T) {
	v := passersBy(rand.New(rand.NewPCG(13, 14)), 150)
	for _, text := range append([]string{
		"Near(a, b, 3)", "Merge((Moving(a), Approaching(a, b)), 9)", "Union(Near(a, b), (Left(a); Top(a), Left(b)))",
		"AtLeast(4, p, Top(p))",
	}, withLongLives...) {
		bound := bind(t, text)
		alone, helped := bound.Matcher(nil), bound.Matcher(nil)
		helped.Helpers = []*match.Matcher{bound.Matcher(nil), bound.Matcher(nil)}
		for _, rule := range []segment.Rule{{Frames: 90}, {Whole: true}} {
			segments := cut(t, v, rule)
			want, _ := alone.Events(segments)
			if got, err := helped.Events(segments); err != nil || len(want) == 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %d events, want %d: %v", text, len(got), len(want), err)
			}
		}
	}
}

// Each three objects are met in six orders, and by different threads.
func TestEachSetOfObjectsIsOneEventHoweverOftenItIsMet(t *testing.T) {
	const objects = 65
	v := matchtest.Video(rand.New(rand.NewPCG(1, 2)), "v", 1, 1)
	for v.Relationships, v.Objects = nil, nil; len(v.Objects) < objects; {
		v.Objects = append(v.Objects, tracks.Object{
			ID: fmt.Sprint(len(v.Objects)), Frames: []int32{0}, X1: []float64{0}, Y1: []float64{0}, X2: []float64{9}, Y2: []float64{9},
		})
	}
	bound, segments := bind(t, "Near(a, b), Near(b, c)"), cut(t, v, segment.Rule{Whole: true})
	for helpers := range 2 {
		m := bound.Matcher(nil)
		m.Helpers = []*match.Matcher{bound.Matcher(nil)}[:helpers]
		events, err := m.Events(segments)
		unsorted := slices.ContainsFunc(events, func(e match.Event) bool { return !slices.IsSorted(e.Objects) })
		if want := objects * (objects - 1) * (objects - 2) / 6; err != nil || len(events) != want || unsorted {
			t.Errorf("%d helpers: %d events, want %d with their ids in order: %v", helpers, len(events), want, err)
		}
	}
}

func TestRecycledMemoryChangesNoEvent(t *testing.T) {
	segments := cut(t, passersBy(rand.New(rand.NewPCG(13, 14)), 80), segment.Rule{Frames: 90})
	texts := append([]string{"Moving(a), Approaching(a, b)", "Union(Near(a, b, 2), Faster(a, b))"}, withLongLives...)
	var wanted [][]match.Event
	for _, text := range texts {
		events, _ := bind(t, text).Matcher(nil).Events(segments)
		wanted = append(wanted, events)
	}
	got := make([][]match.Event, len(texts))
	for i, text := range texts {
		m := bind(t, text).Matcher(nil)
		got[i], _ = m.Events(segments)
		m.Recycle()
	}
	if !reflect.DeepEqual(got, wanted) || len(wanted[0]) == 0 {
		t.Error("the events differ, or there are none")
	}
}

func TestAHelperThatIsStoppedFailsTheSearch(t *testing.T) {
	bound, helping := bind(t, "Appears(a); Appears(b)"), make(chan struct{})
	m := bound.Matcher(func() bool { <-helping; return false })
	m.Helpers = []*match.Matcher{bound.Matcher(func() bool { close(helping); return true })}
	segments := cut(t, passersBy(rand.New(rand.NewPCG(1, 2)), 600), segment.Rule{Frames: 128})
	if events, err := m.Events(segments); !errors.Is(err, match.ErrStopped) {
		t.Errorf("%d events, %v", len(events), err)
	}
}

// The matcher polls for a stop after each so much work.
func TestWorkGrowsWithTheVideoAndNoFaster(t *testing.T) {
	if testing.Short() {
		t.Skip("long, and starts no goroutine for the race detector to watch")
	}
	polls := func(text string, objects int) (count int) {
		segments := cut(t, passersBy(rand.New(rand.NewPCG(11, 12)), objects), segment.Rule{Frames: 128})
		if _, err := bind(t, text).Matcher(func() bool { count++; return false }).Events(segments); err != nil {
			t.Fatal(err)
		}
		return count
	}
	for _, text := range withLongLives {
		if short, long := polls(text, 1000), polls(text, 4000); long > 6*(short+1) {
			t.Errorf("%s: %d polls, and %d for a video four times as long", text, short, long)
		}
	}
}

func TestWorkWithoutAWindowGrowsWithTheVideo(t *testing.T) {
	polls := func(text string, objects int) (count int) {
		v := passersBy(rand.New(rand.NewPCG(11, 12)), objects)
		for i := range v.Objects { // one long-lived person, one long-lived blue car, and cars that pass
			v.Objects[i].Properties = []tracks.Attribute{{Key: tracks.Class, Value: "car"}}
			v.Objects[i].States = nil
		}
		v.Objects[0].Properties[0].Value = "person"
		v.Objects[1].Properties = append(v.Objects[1].Properties, tracks.Attribute{Key: "color", Value: "blue"})
		segments := cut(t, v, segment.Rule{Frames: 128})
		events, err := bind(t, text).Matcher(func() bool { count++; return false }).Events(segments)
		if err != nil || len(events) == 0 {
			t.Fatalf("%s: %d events, %v", text, len(events), err)
		}
		return count
	}
	for _, text := range []string{
		"Car(c), Appears(c), Near(c, p, 9), Person(p); Attribute(g, 'color', 'blue'), Near(g, p, 9)",
		"Car(a), Appears(a); Gap(0, 9); Left(b); Gap(0, 9); Car(c), Appears(c)",
	} {
		if short, long := polls(text, 500), polls(text, 2000); long > 6*(short+1) {
			t.Errorf("%s: %d polls, and %d for a video four times as long", text, short, long)
		}
	}
}

func TestAMatcherReservesMemoryForItsEvents(t *testing.T) {
	m := bind(t, "Appears(a); Appears(b)").Matcher(nil)
	m.Reserve = func(_ string, bytes int64) error {
		if bytes > 1<<20 {
			return errors.ErrUnsupported
		}
		return nil
	}
	segments := cut(t, passersBy(rand.New(rand.NewPCG(1, 2)), 100), segment.Rule{Frames: 128})
	if _, err := m.Events(segments); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("5,000 events in a megabyte: %v", err)
	}
}
