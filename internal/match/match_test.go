package match_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/match"
	"equivocal/internal/match/matchtest"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// bind goes through the bound query's text, as segment_match does.
func bind(t testing.TB, text string) *match.Bound {
	t.Helper()
	q, err := query.Parse(text)
	if err != nil {
		t.Fatal(text, err)
	}
	bound, err := match.Bind(q, matchtest.Catalog())
	if err == nil {
		bound, err = match.ParseBound(bound.String())
	}
	if err != nil {
		t.Fatal(text, err)
	}
	return bound
}

// agree compares the matcher with the oracle on a video and on each of its segments, and reports whether there were events.
func agree(t *testing.T, o *oracle, segments []*scene.Segment, text string) bool {
	t.Helper()
	bound := bind(t, text)
	index(bound, segments)
	m := bound.Matcher(nil)
	span, _ := o.video.Span()
	want := o.events(bound.Query, extent{first: int(span.First), last: int(span.Last)})
	got, err := m.Events(segments)
	if err != nil || !slices.EqualFunc(got, want, func(a, b match.Event) bool { return a.Span == b.Span && slices.Equal(a.Objects, b.Objects) }) {
		t.Fatalf("%s over %d segments: %v\ngot  %.600s\nwant %.600s", text, len(segments), err, fmt.Sprint(got), fmt.Sprint(want))
	}
	sifted := make([]bool, len(segments))
	err = m.Sift(len(segments), func(i int) *scene.Segment { return segments[i] }, func(i int) error {
		sifted[i] = true
		return nil
	})
	if err != nil {
		t.Fatal(text, err)
	}
	for i, s := range segments {
		holds := len(o.events(bound.Query, extent{s.Origin, s.Origin + s.Frames - 1, i > 0, i+1 < len(segments)})) > 0
		if got, err := m.Holds(s); err != nil || got != holds || holds && !sifted[i] {
			t.Fatalf("%s in segment %d: got %v, sifted %v, %v", text, i, got, sifted[i], err)
		}
		explained := slices.ContainsFunc(bound.Forms(), func(form *match.Bound) bool {
			why, err := form.Matcher(nil).Explain(s)
			return err == nil && why.Failure == nil
		})
		if explained != holds {
			t.Fatalf("%s in segment %d, where it is %v: explained otherwise", text, i, holds)
		}
	}
	return len(want) > 0
}

func TestAgreesWithBruteForce(t *testing.T) {
	videos := 100
	if testing.Short() { // the race detector makes brute force five times slower
		videos = 20
	}
	for name, write := range map[string]func(*rand.Rand) string{
		"paper": matchtest.PaperQuery, "whole language": matchtest.Query,
		"measures": matchtest.MeasuredQuery,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, matched := rand.New(rand.NewPCG(1, 2)), 0
			for range videos {
				v := matchtest.Video(r, "v", 2+r.IntN(3), 20+r.IntN(280))
				o, segments := newOracle(t, v), cut(t, v, segment.Rule{Frames: 10 + r.IntN(200)})
				for range 15 {
					if agree(t, o, segments, write(r)) {
						matched++
					}
				}
			}
			if matched < 3*videos/2 {
				t.Errorf("only %d queries had events", matched)
			}
		})
	}
}

func TestEveryPredicateIsTheSameAcrossCuts(t *testing.T) {
	r, matched := rand.New(rand.NewPCG(3, 4)), map[string]bool{}
	for range 12 {
		v := matchtest.Video(r, "v", 4, 250)
		o, segments := newOracle(t, v), cut(t, v, segment.Rule{Frames: 3 + r.IntN(40)})
		for _, text := range slices.Concat(matchtest.WiderPredicates, matchtest.Comparisons) {
			matched[text] = agree(t, o, segments, text) || matched[text]
		}
	}
	for text, some := range matched {
		if !some {
			t.Errorf("%s never held", text)
		}
	}
}

func TestManyObjectsAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	v := &tracks.Video{Name: "v", Info: tracks.Info{FPS: matchtest.FPS, Width: matchtest.Width, Height: matchtest.Height}}
	for i := range 66 {
		o := matchtest.Video(r, "", 1, 20+r.IntN(1+250*r.IntN(2))).Objects[0]
		o.ID = fmt.Sprint("t", i)
		for row := range o.Frames {
			o.Frames[row] += int32(i * 5)
		}
		v.Objects = append(v.Objects, o)
	}
	o := newOracle(t, v)
	for text, rule := range map[string]segment.Rule{
		"(Car(a), Near(a, b)); Duration(Far(a, b), 3)":             {Frames: 400},
		"Within((Color(a, 'red'), Top(a)); Appears(b), 40)":        {Whole: true},
		"Disappears(a); Gap(2, 9); (Appears(b), Person(b))":        {Frames: 400},
		"Follows(a, b); Overlaps(a, b)":                            {Frames: 100},
		"(Car(a), No(p, Near(a, p, 2)), AtLeast(5, p, Bottom(p)))": {Frames: 50},
	} {
		if !agree(t, o, cut(t, v, rule), text) {
			t.Errorf("%s has no events", text)
		}
	}
}

// farNearFar has two objects that are far apart and near by turns, ten frames each.
func farNearFar(t *testing.T) []*scene.Segment {
	v := &tracks.Video{Name: "v", Info: tracks.Info{FPS: 10, Width: 200, Height: 120}, Objects: []tracks.Object{{ID: "1"}, {ID: "2"}}}
	for frame := range 50 {
		for i, x := range []float64{0, float64(100 - 95*(frame/10%2))} {
			o := &v.Objects[i]
			o.Frames, o.X1, o.X2, o.Y1, o.Y2 = append(o.Frames, int32(frame)), append(o.X1, x), append(o.X2, x+10), append(o.Y1, 0), append(o.Y2, 10)
		}
	}
	return cut(t, v, segment.Rule{Frames: 32})
}

func TestEventsAreTightestOccurrences(t *testing.T) {
	events, err := bind(t, "Far(a, b); Near(a, b); Far(a, b)").Matcher(nil).Events(farNearFar(t))
	want := "[{{9 20} [1 2] [{0 9} {10 19} {20 29}]} {{29 40} [1 2] [{20 29} {30 39} {40 49}]}]"
	if err != nil || fmt.Sprint(events) != want {
		t.Fatalf("got %v, %v", events, err)
	}
}

func TestExplainNamesWhatFailed(t *testing.T) {
	for text, want := range map[string]string{
		"Far(a, b); (Near(a, b), Bottom(b))":           "BottomQuadrant(b) [{0 9} {10 19}]",
		"Far(a, b); Duration(Near(a, b), 11)":          "Duration(11) [{0 9} {10 19}]",
		"Far(a, b); Gap(40); Near(a, b)":               "Gap(40) [{0 9} {10 19}]",
		"Within(Far(a, b); Near(a, b); Far(a, b), 11)": "Within(11) [{0 9} {10 19} {20 29}]",
	} {
		bound := bind(t, text)
		why, err := bound.Matcher(nil).Explain(farNearFar(t)[0])
		if err != nil || why.Failure == nil || fmt.Sprint(why.Failure.Text(bound.Query), " ", why.Steps) != want {
			t.Errorf("%s: got %+v, %v; want %s", text, why, err, want)
		}
	}
}

func TestBindErrors(t *testing.T) {
	for text, want := range map[string]string{
		"Car(a); Naer(a, b)":    `unknown predicate "Naer" at character 9: did you mean "Near"?`,
		"Color(a, 'pink')":      `unknown color "pink" at character 10: there are: "red", "blue", "green"`,
		"Color(a, red)":         `write Color(a, 'red')`,
		"Holds(a)":              "takes 2 objects",
		"Near(a)":               "write Near(a, b[, t])",
		"Near(a, b, 3s)":        "3s is not a threshold for Near",
		"Near(a, b, 3m)":        "equivocal.calibrate",
		"Inside(a, 'gate')":     `unknown zone "gate"`,
		"Heading(a, 'lefft')":   `did you mean "left"?`,
		"LeftOf(a, ego)":        "not in the picture",
		"Attribute(a, 'x', '')": `unknown attribute "x"`,

		"Speed(a) > 35":                  "Speed(a) cannot be compared with 35 at character 12: it is a speed in px/s or m/s or widths/s",
		"Height(a) > 2m":                 "Height(a) cannot be compared with 2m at character 13",
		"Gap(a, b) < Width(a)":           "Gap(a, b), a length in m, cannot be compared with Width(a), a length in px at character 13",
		"Speed(a) > 3m/s":                "Speed needs positions in metres",
		"Speed(a.nose) > 3m/s":           "equivocal.calibrate",
		"Sped(a) > 3px/s":                `unknown measure "Sped" at character 1: did you mean "Speed"?`,
		"Speed(a)":                       "Speed is a measure",
		"Near(a, b) > 1":                 "Near is a predicate",
		"Car(a), Speed(a.noes) > 0":      `unknown body part "noes" at character 9: did you mean "nose"?`,
		"Width(a.nose) > 3px":            "cannot be asked of the body part a.nose",
		"Mean(Speed(a), 61s) > 0":        "at most 60s or 3600 frames at character 16",
		"Mean(Mean(X(a), 40s), 40s) > 0": "at most 60s",
		"Mean(Speed(a), 2m) > 0":         "2m is not a length of time",
		"Mean(Speed(a)) > 0":             "write Mean(m, time)",
		"Distance(a) > 0":                "write Distance(a, b) or Distance(a, 'zone')",
		"Nearest(a, b)":                  "write Nearest(a, b, condition)",
		"Count(p, Car(p)) > 2m":          "Count(...) cannot be compared with 2m at character 20: it is a plain number",

		"Mean(Count(p, Mean(X(p), 40s) > 0), 40s) > 0": "at most 60s or 3600 frames at character 37",
	} {
		q, err := query.Parse(text)
		if err == nil {
			_, err = match.Bind(q, matchtest.Catalog())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestStopsWhenAsked(t *testing.T) {
	crowd := cut(t, matchtest.Video(rand.New(rand.NewPCG(7, 8)), "v", 100, 100), segment.Rule{Whole: true})
	m := bind(t, "(LeftOf(a, b), LeftOf(b, c), LeftOf(c, d), LeftOf(d, e), LeftOf(e, f), LeftOf(f, a))").Matcher(func() bool { return true })
	if _, err := m.Holds(crowd[0]); !errors.Is(err, match.ErrStopped) {
		t.Fatalf("got %v", err)
	}
}

// FuzzPackedValues holds the decoder, and all that reads through it, to errors rather than panics.
func FuzzPackedValues(f *testing.F) {
	r := rand.New(rand.NewPCG(9, 10))
	for _, objects := range []int{2, 3, 14} {
		rows, err := segment.Cut(matchtest.Video(r, "v", objects, 12), segment.Rule{Whole: true})
		if err != nil {
			f.Fatal(err)
		}
		f.Add(rows[0].Scene, rows[0].Boxes)
	}
	var bounds []*match.Bound
	for _, text := range append([]string{"(Car(a), Near(a, b), Light(b, 'on')); Top(a)", "Tolerate(No(p, Holds(a, p)), 2)"}, slices.Concat(matchtest.WiderPredicates, matchtest.Comparisons)...) {
		bounds = append(bounds, bind(f, text))
	}
	f.Fuzz(func(t *testing.T, packed, boxes []byte) {
		s, err := scene.Open(packed, boxes)
		if err != nil || s.Frames > 1<<16 {
			return
		}
		_, unreadable := scene.Join([]*scene.Segment{s})
		if restated, err := s.Restate(nil, nil); err == nil {
			_, _ = scene.Open(restated, boxes)
		}
		for _, bound := range bounds {
			_, _ = bound.Matcher(nil).Explain(s)
			_, err := bound.Matcher(nil).Events([]*scene.Segment{s})
			if err != nil && unreadable == nil && !strings.Contains(err.Error(), "lacks") && !bound.ReadsNeighbours() {
				t.Fatalf("%s: %v, of values that could be joined", bound, err)
			}
		}
	})
}
