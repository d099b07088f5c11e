package match_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/match"
	"equivocal/internal/match/matchtest"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// calibrated is the catalog of random videos, in which a pixel across is a decimetre, and one down is a metre.
func calibrated() *predicate.Catalog {
	random := matchtest.Catalog()
	c := &predicate.Catalog{Dataset: random.Dataset, Attributes: random.Attributes, Numbers: random.Numbers}
	c.Sites = random.Sites
	c.Sites.All[0].Ground = &calibration.Homography{0.1, 0, 0, 0, -1, 0, 0, 0, 1}
	c.Note("v", predicate.Everything&^(predicate.Footprints|predicate.EgoVehicle))
	return c
}

// standing is a video of one frame, with a box of 40 by 10 pixels for each left edge and bottom.
func standing(t *testing.T, corners ...calibration.Point) []*scene.Segment {
	t.Helper()
	v := &tracks.Video{Name: "v", Info: tracks.Info{FPS: matchtest.FPS, Width: 1000, Height: 1000}}
	for i, at := range corners {
		v.Objects = append(v.Objects, tracks.Object{
			ID: fmt.Sprint(i), Frames: []int32{0},
			X1: []float64{at.X}, X2: []float64{math.Round(10*at.X+400) / 10},
			Y1: []float64{at.Y - 10}, Y2: []float64{at.Y},
		})
	}
	return cut(t, v, segment.Rule{Whole: true})
}

func eventsIn(segments []*scene.Segment, catalog *predicate.Catalog, text string) ([]match.Event, error) {
	q, err := query.Parse(text)
	if err != nil {
		return nil, err
	}
	bound, err := match.Bind(q, catalog)
	if err != nil {
		return nil, err
	}
	return bound.Matcher(nil).Events(segments)
}

func TestEqualityHidesRounding(t *testing.T) {
	segments := standing(t, calibration.Point{X: 100.2, Y: 50}, calibration.Point{X: 24.1, Y: 50})
	for text, want := range map[string]int{
		"Width(a) = 40px": 2, "Width(a) != 40px": 0, "Width(a) = Width(b)": 1, "Width(a) = 40.001px": 0,
	} {
		if events, err := eventsIn(segments, matchtest.Catalog(), text); err != nil || len(events) != want {
			t.Errorf("%s: %v, %v", text, events, err)
		}
	}
}

func TestADistanceToAZoneIsComparedInMetres(t *testing.T) {
	// The first is 30 px and 3 m from the yard's right corner. The second is 20 px and 20 m below it.
	segments := standing(t, calibration.Point{X: 180, Y: 35}, calibration.Point{X: 180, Y: 55})
	const text = "Distance(a, 'yard') < Distance(a, b), Y(a) < 40px"
	for catalog, want := range map[*predicate.Catalog]int{calibrated(): 1, matchtest.Catalog(): 0} {
		if events, err := eventsIn(segments, catalog, text); err != nil || len(events) != want {
			t.Errorf("%v, %v; want %d", events, err, want)
		}
	}
}

func TestYFollowsAMirroredCalibration(t *testing.T) {
	var marks []calibration.Mark
	for _, at := range []calibration.Point{{}, {X: 100}, {X: 100, Y: 100}, {Y: 100}} {
		marks = append(marks, calibration.Mark{Pixel: at, Ground: at})
	}
	fitted, err := calibration.Fit(marks)
	if err != nil {
		t.Fatal(err)
	}
	catalog := calibrated()
	site := &catalog.Sites.All[0]
	site.Ground, site.Mirrored = &fitted.Homography, fitted.Homography.Mirrors(calibration.Survey(marks))
	segments := standing(t, calibration.Point{X: 100, Y: 50}, calibration.Point{X: 100, Y: 80})
	events, err := eventsIn(segments, catalog, "Y(a) = 80m, OffsetY(a, b) = 30m, Heading(b, a) = -90deg")
	if err != nil || len(events) != 1 {
		t.Errorf("%v, %v", events, err)
	}
}

// oddWriter writes comparisons with little regard for what fits together.
type oddWriter struct{ *rand.Rand }

func (w oddWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w oddWriter) rarely(odd, usual string) string {
	if w.IntN(12) == 0 {
		return odd
	}
	return usual
}

func (w oddWriter) amount(units ...string) string {
	huge := "1" + strings.Repeat("0", 308)
	number := w.pick("0", "1", "-1", "0.5", "30", "0.0000000000001", huge)
	return number + w.rarely(w.pick(query.UnitNames()...), w.pick(units...))
}

// measure also returns the units that suit it.
func (w oddWriter) measure(variables []string, depth int) (text string, units []string) {
	switch kind := w.IntN(5); {
	case depth > 0 && kind == 0:
		own := fmt.Sprint("k", w.IntN(2))
		return fmt.Sprintf("Count(%s, %s)", own, w.condition(append([]string{own}, variables...), depth-1)), []string{""}
	case depth > 0 && kind <= 2:
		fold, time := predicate.Folds[w.IntN(len(predicate.Folds))], w.rarely(", "+w.amount("", "s"), "")
		if fold.Windowed && time == "" {
			time = ", " + w.pick("1", "2f", "1ms", "0.3s", "5s", "30s", "1800")
		}
		text, units = w.measure(variables, depth-1)
		return fold.Name + "(" + text + time + ")", units
	}
	m := predicate.Measures()[w.IntN(len(predicate.Measures()))]
	var args []string
	for i := range m.Objects {
		args = append(args, w.rarely(w.pick("ego", "a", "x", "1"), variables[i])+w.pick("", "", "", ".nose"))
	}
	for _, name := range m.Texts {
		usual := map[bool]string{true: "'nose_score'", false: "'yard'"}[name.Name == "number"]
		args = append(args, w.rarely("'gate'", usual))
	}
	for _, dimension := range m.Dimensions() {
		units = append(units, string(dimension))
	}
	return m.Name + "(" + strings.Join(args, ", ") + ")", units
}

func (w oddWriter) condition(variables []string, depth int) string {
	switch kind := w.IntN(10); {
	case depth > 0 && kind == 0:
		return "Not(" + w.condition(variables, depth-1) + ")"
	case depth > 0 && kind == 1:
		return "Or(" + w.condition(variables, depth-1) + ", " + w.condition(variables, depth-1) + ")"
	case depth > 0 && kind == 2:
		to := w.rarely("ego", variables[1]) + w.pick("", ".nose")
		return fmt.Sprintf("Nearest(%s, %s, %s)", variables[0]+w.pick("", ".nose"), to, w.condition(variables, depth-1))
	case depth > 0 && kind == 3:
		return "AtMost(1, p, " + w.condition(append([]string{"p"}, variables...), depth-1) + ")"
	}
	left, units := w.measure(variables, depth)
	right := w.amount(units...)
	for range 10 * w.IntN(2) {
		if other, own := w.measure(variables, depth); slices.Contains(own, units[0]) {
			right = w.pick("", w.amount("")+" * ") + other
		}
	}
	return left + w.pick("<", "<=", ">", ">=", "=", "!=") + right
}

func TestOddComparisonsAreRefusedOrAnsweredTheSameAcrossCuts(t *testing.T) {
	w, answered := oddWriter{rand.New(rand.NewPCG(15, 16))}, 0
	for range 40 {
		v := matchtest.Video(w.Rand, "v", 3+w.IntN(2), 5+w.IntN(150))
		whole, pieces := cut(t, v, segment.Rule{Whole: true}), cut(t, v, segment.Rule{Frames: 5 + w.IntN(60)})
		catalog := []*predicate.Catalog{matchtest.Catalog(), calibrated()}[w.IntN(2)]
		for range 100 {
			text := w.condition([]string{"a", "b", "c"}, w.IntN(4))
			want, err := eventsIn(whole, catalog, text)
			if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code != fault.Internal {
				continue
			}
			got, cutErr := eventsIn(pieces, catalog, text)
			if err != nil || cutErr != nil || fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("%s: %v, %v\ncut   %.500s\nwhole %.500s", text, err, cutErr, fmt.Sprint(got), fmt.Sprint(want))
			}
			checkSegments(t, pieces, catalog, text, want)
			answered += min(1, len(want))
		}
	}
	if answered < 400 {
		t.Errorf("only %d queries had events", answered)
	}
}

// checkSegments takes a query of one step, which holds in just the segments that its events reach.
func checkSegments(
	t *testing.T, segments []*scene.Segment, catalog *predicate.Catalog, text string, events []match.Event,
) {
	t.Helper()
	q, _ := query.Parse(text)
	bound, _ := match.Bind(q, catalog)
	bound, err := match.ParseBound(bound.String())
	if err != nil {
		t.Fatal(text, err)
	}
	m := bound.Matcher(nil)
	for _, s := range segments {
		reaches := func(e match.Event) bool { return int(e.First) < s.Origin+s.Frames && int(e.Last) >= s.Origin }
		if holds, err := m.Holds(s); err != nil || holds != slices.ContainsFunc(events, reaches) {
			t.Fatalf("%s in the segment at %d: %v, %v", text, s.Origin, holds, err)
		}
	}
}

func TestWorkDoesNotMultiplyWithEachNestedNearest(t *testing.T) {
	crowd := cut(t, matchtest.Video(rand.New(rand.NewPCG(1, 2)), "v", 20, 500), segment.Rule{Frames: 125})
	polls := func(depth, most int) (count int) {
		text := strings.Repeat("Nearest(a, b, ", depth) + "Car(a)" + strings.Repeat(")", depth)
		if _, err := bind(t, text).Matcher(func() bool { count++; return count > most }).Events(crowd); err != nil {
			t.Fatalf("%d deep: over %d polls: %v", depth, most, err)
		}
		return count
	}
	polls(6, 40*(1+polls(1, math.MaxInt)))
}

func TestDistanceToAZoneOfManyPoints(t *testing.T) {
	const radius = 20
	catalog, circle := matchtest.Catalog(), make([]calibration.Point, predicate.MaxZonePoints)
	for i := range circle {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(circle)))
		circle[i] = calibration.Point{X: 100 + radius*cos, Y: 60 + radius*sin}
	}
	catalog.Sites.All[0].Zones[0].Paths = [][]calibration.Point{circle}
	bound, err := match.BindMeasure("Distance(a, 'yard')", catalog)
	if err != nil {
		t.Fatal(err)
	}
	v, m := matchtest.Video(rand.New(rand.NewPCG(3, 4)), "v", 1, 2000), match.NewMeasurer(bound.Sites(), nil)
	if err := m.Open(cut(t, v, segment.Rule{Frames: 100})); err != nil {
		t.Fatal(err)
	}
	o := v.Objects[0]
	frames := tracks.Span{First: o.Frames[0], Last: o.Frames[len(o.Frames)-1]}
	values, err := m.Values(bound, []string{o.ID}, frames)
	if err != nil {
		t.Fatal(err)
	}
	for row, frame := range o.Frames {
		want := max(0, math.Hypot((o.X1[row]+o.X2[row])/2-100, o.Y2[row]-60)-radius)
		if got := values[frame-frames.First]; !(math.Abs(got-want) < 0.02) {
			t.Fatalf("frame %d: got %v, want %v", frame, got, want)
		}
	}
}
