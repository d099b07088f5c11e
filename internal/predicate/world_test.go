package predicate_test

import (
	"math"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"equivocal/internal/calibration"
	"equivocal/internal/gauge"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// filmed is a video as it is stored, with the mast's calibration unless it has metres of its own.
type filmed struct {
	testing.TB
	segments []*scene.Segment
	catalog  predicate.Catalog
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var classSizes = calibration.Sizes{"car": {4.4, 1.8}, "van": {5.4, 2}, "bus": {11.5, 2.5}, "cyclist": {1.8, 0.6}, "pedestrian": {0.5, 0.5}}

func stored(t testing.TB, v *tracks.Video, rule segment.Rule) *filmed {
	t.Helper()
	f := &filmed{TB: t, catalog: predicate.Catalog{Attributes: map[string][]string{tracks.Class: {"car", "van", "bus", "cyclist", "pedestrian"}}}}
	if v.Objects[0].Number(tracks.GroundX) == nil {
		f.catalog.Sites.All = []predicate.Site{{Ground: &must(calibration.Fit(streetsim.Marks())).Homography}}
	}
	for _, row := range must(segment.Cut(v, rule)) {
		f.segments = append(f.segments, must(scene.Open(row.Scene, row.Boxes)))
		f.catalog.Note(v.Name, row.Has)
	}
	return f
}

func (f *filmed) bind(text string) (*match.Bound, error) {
	return match.Bind(must(query.Parse(text)), &f.catalog)
}

// measure returns a predicate's measure in each frame, with its variables taken as ids.
func (f *filmed) measure(text string) []float64 {
	return f.measureOf(text, must(query.Parse(text)).Steps[0].Conditions[0].Objects...)
}

func (f *filmed) measureOf(text string, ids ...string) []float64 {
	call := must(f.catalog.Resolve(must(query.Parse(text)).Steps[0].Conditions[0]))
	last := f.segments[len(f.segments)-1]
	all := slices.Repeat([]float64{math.NaN()}, last.Origin+last.Frames)
	var work predicate.Workspace
	var stage predicate.Stage
	for _, s := range f.segments {
		var objects []int
		for _, id := range ids {
			for number := range s.Objects + 1 {
				if number < s.Objects && s.ID(number) == id || number == s.Objects && id == query.Ego {
					objects = append(objects, number)
				}
			}
		}
		if stage.Open(s, &f.catalog.Sites, &work); len(objects) == len(call.Objects) {
			if err := stage.Measure(must(predicate.NewTest(call)), objects, func(first int, values []float64) { copy(all[s.Origin+first:], values) }); err != nil {
				f.Fatal(err)
			}
		}
	}
	return all
}

func (f *filmed) events(text string) []match.Event {
	return must(must(f.bind(text)).Matcher(nil).Events(f.segments))
}

func actor(id, class string, x, y, degrees, speed float64) streetsim.Actor {
	return streetsim.Actor{ID: id, Class: class, Path: streetsim.Straight(x, y, degrees*math.Pi/180, speed)}
}

func constantly(value float64) func(float64) float64 { return func(float64) float64 { return value } }

// TestKnownAnswers films each scene 20 times, with a pixel of jitter on every edge, and compares every frame of its first seconds.
func TestKnownAnswers(t *testing.T) {
	const fps = 25
	closing := []streetsim.Actor{actor("a", "car", -14, -1.75, 0, 12), actor("b", "van", 6, -1.75, 0, 4)}
	for _, c := range []struct {
		call            string
		actors          []streetsim.Actor
		sized           bool
		seconds, within float64
		truth           func(t float64) float64
	}{
		{"Near(a, b, 1m)", closing, false, 1.5, 0.02, func(t float64) float64 { return 20 - 8*t }},
		{"Near(a, b, 1m)", []streetsim.Actor{actor("a", "car", -10, -5, 0, 9), actor("b", "pedestrian", 2, 9, -90, 1.4)}, false, 2, 0.02,
			func(t float64) float64 { return math.Hypot(12-9*t, 14-1.4*t) }},
		{"GapBelow(a, b)", closing, true, 1, 0.02, func(t float64) float64 { return 20 - 4.9 - 8*t }},
		{"Moving(a, 1m/s)", closing, false, 2.5, 0.05, constantly(12)},
		{"Moving(a, 1m/s)", []streetsim.Actor{actor("a", "cyclist", 16, 0, 90, 5)}, false, 2.5, 0.05, constantly(5)},
		{"Moving(a, 1m/s)", []streetsim.Actor{actor("a", "pedestrian", -3, -7, 90, 1.4)}, false, 8, 0.05, constantly(1.4)},
		{"ClosingSpeed(a, b, 1m/s)", closing, false, 1.5, 0.05, constantly(8)},
		{"TTC(a, b)", closing, true, 1, 0.05, func(t float64) float64 { return (20-4.9)/8 - t }},
		{"TTC(a, b)", closing, false, 1, 0.05, func(t float64) float64 { return (20-4.9)/8 - t }},
		{"TTC(a, b)", []streetsim.Actor{actor("a", "cart", -14, -1.75, 0, 12), actor("b", "cart", 6, -1.75, 0, 4)},
			false, 1, 0.05, func(t float64) float64 { return (20-1.8)/8 - t }},
		// The car's front reaches the cyclist's side after (16 - 2.2 - 0.3) / 6 s, when the cyclist is right before it.
		{"TTC(a, b)", []streetsim.Actor{actor("a", "car", -10, 0, 0, 6), actor("b", "cyclist", 6, 9, -90, 4)}, true, 1, 0.05,
			func(t float64) float64 { return 2.25 - t }},
		{"Headway(a, b)", closing, true, 1, 0.05, func(t float64) float64 { return (20.5 - 8*t) / 12 }},
	} {
		var errors []float64
		for seed := range uint64(20) {
			v := streetsim.Film("v", streetsim.Options{Seed: seed, Jitter: 1, FPS: fps, Seconds: max(2.5, c.seconds)}, c.actors...)
			if c.sized {
				classSizes.Apply(v)
			}
			for frame, got := range stored(t, v, segment.Rule{Frames: 20}).measure(c.call)[:int(c.seconds*fps)] {
				errors = append(errors, math.Abs(got/c.truth(float64(frame)/fps)-1))
			}
		}
		slices.Sort(errors)
		median, high, worst := errors[len(errors)/2], errors[len(errors)*95/100], errors[len(errors)-1]
		t.Logf("%-26s %-10s median %.2f%%, 95th percentile %.2f%%, worst %.2f%%", c.call, c.actors[len(c.actors)-1].Class, 100*median, 100*high, 100*worst)
		if math.IsNaN(errors[0]) || high > c.within {
			t.Errorf("%s is undefined, or off by more than %v%%", c.call, 100*c.within)
		}
	}
}

func least(values []float64) float64 {
	return slices.Min(append(slices.DeleteFunc(slices.Clone(values), math.IsNaN), math.Inf(1)))
}

func TestPostEncroachmentTime(t *testing.T) {
	for _, want := range []float64{0.6, 1.5, 2.6} {
		// The cyclist's rear leaves the car's lane after (5 + 0.9 + 0.9) / 4 = 1.7 s; the car's front then has so long to go.
		x := 6 - 0.3 - 2.2 - 4*(1.7+want)
		for seed := range uint64(10) {
			v := streetsim.Film("v", streetsim.Options{Seed: seed, Jitter: 1, Seconds: 5}, actor("a", "car", x, 0, 0, 4), actor("b", "cyclist", 6, -5, 90, 4))
			classSizes.Apply(v)
			f := stored(t, v, segment.Rule{Frames: 20})
			got := least(f.measure("PET(a, b, 3s)"))
			if math.Abs(got-want) > 2.0/25+1e-9 { // leaving and arriving are each known to a frame
				t.Errorf("post-encroachment time %.2f s, want %v", got, want)
			}
			if ttc := least(f.measure("TTC(a, b)")); !math.IsInf(ttc, 1) {
				t.Errorf("they pass %v s apart, yet are %.2f s from colliding", want, ttc)
			}
			gauged := f.severity("b", "a", tracks.Span{Last: 999})
			gap := least(f.measure("GapBelow(a, b)"))
			if *gauged["pet"] != *gauge.Rounded(got) || *gauged["gap"] != *gauge.Rounded(gap) || gauged["ttc"] != nil {
				t.Errorf("gauged %+v", gauged)
			}
		}
	}
}

func TestNeighbouringLanesAreNoConflict(t *testing.T) {
	for _, sized := range []bool{false, true} {
		v := streetsim.Film("v", streetsim.Options{Jitter: 1, Seconds: 3},
			actor("a", "car", -14, -1.75, 0, 12), actor("b", "car", -5, -5.25, 0, 6), actor("c", "van", 20, 1.75, 180, 11), actor("d", "car", 8, -8.2, 0, 0))
		if sized {
			classSizes.Apply(v)
		}
		if events := stored(t, v, segment.Rule{}).events("Or(TTC(a, b), PET(a, b, 3s), Headway(a, b, 9s))"); len(events) > 0 {
			t.Errorf("sized %v: %v", sized, events)
		}
	}
}

// arc follows a left-hand bend, some metres to the left of its middle.
func arc(along, speed float64, left func(t float64) float64) func(float64) calibration.Pose {
	const radius = 60
	return func(t float64) calibration.Pose {
		angle := (along + speed*t) / radius
		heading := angle + math.Atan2(left(t+0.01)-left(t), 0.01*math.Abs(speed))
		if speed < 0 {
			heading += math.Pi
		}
		return calibration.Pose{Point: calibration.Point{X: (radius - left(t)) * math.Sin(angle), Y: radius - (radius-left(t))*math.Cos(angle)}, Heading: heading}
	}
}

func TestEgoOnABend(t *testing.T) {
	v := streetsim.Film("v", streetsim.Options{Moving: true, Seconds: 12, FPS: 10, Jitter: 1},
		streetsim.Actor{Path: arc(0, 10, constantly(0))},
		streetsim.Actor{ID: "lead", Class: "car", Path: arc(28, 10, constantly(0))},
		streetsim.Actor{ID: "cutter", Class: "car", Path: arc(12, 10, func(t float64) float64 { return 3.5 * min(1, max(0, (5-t)/3)) })},
		streetsim.Actor{ID: "parked", Class: "car", Path: arc(40, 0, constantly(-3))},
		streetsim.Actor{ID: "oncoming", Class: "car", Path: arc(70, -10, constantly(7))})
	f := stored(t, v, segment.Rule{Frames: 20})
	for call, want := range map[string]float64{
		"Headway(ego, lead)": (28 + 2.2 - 2.4) / 10, "UpPath(lead)": 28, "RightOfPath(parked)": 3, "LeftOfPath(oncoming)": 7, "Moving(ego)": 10,
	} {
		if got := f.measure(call)[20]; !(math.Abs(got/want-1) < 0.01) {
			t.Errorf("%s measures %v, want %v", call, got, want)
		}
	}
	for text, want := range map[string]string{
		"Stopped(a)": "parked", "Duration(OnPath(a, 0.1m), 9s)": "lead", "Headway(ego, a, 1.5s)": "cutter",
		"AlongPath(a), OffPath(a, 2.5m); AlongPath(a), OnPath(a, 1m), UpPath(a)": "cutter",
	} {
		if events := f.events(text); len(events) != 1 || events[0].Objects[0] != want {
			t.Errorf("%s: %v, want %s", text, events, want)
		}
	}
}

func TestWhatTheDataCannotGiveIsRefused(t *testing.T) {
	calibrated := stored(t, streetsim.Generate(streetsim.Options{Seconds: 5}, 0), segment.Rule{})
	v := streetsim.Generate(streetsim.Options{Seconds: 5, Metres: true}, 0)
	calibration.Ride(v)
	unposed := stored(t, v, segment.Rule{})
	for _, c := range []struct {
		*filmed
		text, want string
	}{
		{calibrated, "GapBelow(a, b)", "set_object_sizes"}, {calibrated, "OnPath(a)", "ego vehicle"}, {calibrated, "PET(a, b, 4s)", "at most 3s"},
		{unposed, "Stopped(a)", "poses"}, {unposed, "TTC(a, ego)", "poses"}, {unposed, "OnPath(a)", "poses"}, {unposed, "GapBelow(a, ego)", ""},
	} {
		if _, err := c.bind(c.text); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", c.text, err, c.want)
		}
	}
}

var worldCalls = []string{
	"GapBelow(a, b, 1m)", "TTC(a, b, 3s)", "PET(a, b, 3s)", "Headway(a, b)", "Stopped(a, 1.4m/s)", "ClosingSpeed(a, b, 9m/s)",
	"ConflictAngle(a, b, 5deg)",
	"Headway(ego, a)", "TTC(ego, a, 5s)", "PET(a, ego, 3s)", "OnPath(a)", "UpPath(a)", "AlongPath(a)",
}

func TestCutsChangeNoWorldEvent(t *testing.T) {
	for _, options := range []streetsim.Options{{Seconds: 240, Density: 1.5}, {Seconds: 240, Moving: true}} {
		options.FPS, options.Jitter = 10, 1
		v := streetsim.Generate(options, 1)
		classSizes.Apply(v)
		whole, cut := stored(t, v, segment.Rule{Whole: true}), stored(t, v, segment.Rule{Frames: 7})
		for _, text := range worldCalls {
			if _, err := whole.bind(text); err != nil && !options.Moving {
				continue
			}
			want, got := whole.events(text), cut.events(text)
			if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b match.Event) bool { return a.Span == b.Span && slices.Equal(a.Objects, b.Objects) }) {
				t.Errorf("%s, moving %v: %d events when cut and %d when whole, or other ones", text, options.Moving, len(got), len(want))
			}
		}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano())
}

// BenchmarkWorld reports one core's milliseconds for 10,000 segments of 560 boxes.
func BenchmarkWorld(b *testing.B) {
	for name, options := range map[string]streetsim.Options{"calibrated": {Density: 1.1}, "ego": {Moving: true}} {
		options.Seconds, options.Jitter = 250, 1
		var f *filmed
		var segments []*scene.Segment
		boxes := 0
		for number := range 20 {
			v := streetsim.Generate(options, number)
			classSizes.Apply(v)
			f = stored(b, v, segment.Rule{})
			segments, boxes = append(segments, f.segments...), boxes+v.Boxes()
		}
		for _, text := range append([]string{"Near(a, b, 0.5m)", "PET(a, b)"}, worldCalls...) {
			bound, err := f.bind(text)
			if err != nil {
				continue
			}
			b.Run(name+"/"+text, func(b *testing.B) {
				matcher := bound.Matcher(nil)
				start := processorTime()
				for b.Loop() {
					for _, s := range segments {
						must(matcher.Holds(s))
					}
				}
				b.ReportMetric((processorTime()-start).Seconds()*1000/float64(b.N)*5.6e6/float64(boxes), "ms/5.6M")
			})
		}
	}
}

// TestShortcutsChangeNothing compares the measures, and the masks that skip work, with plain loops over the true footprints.
func TestShortcutsChangeNothing(t *testing.T) {
	const fps = 10
	v := streetsim.Generate(streetsim.Options{Seconds: 120, FPS: fps, Density: 2, Metres: true}, 3)
	f := stored(t, v, segment.Rule{})
	footprints := make([]map[int32]*calibration.Footprint, len(v.Objects))
	for i, o := range v.Objects {
		footprints[i] = map[int32]*calibration.Footprint{}
		for row, pose := range calibration.Poses(&o) {
			footprints[i][o.Frames[row]] = &calibration.Footprint{
				Centre: pose.Point, Facing: calibration.Point{X: math.Cos(pose.Heading), Y: math.Sin(pose.Heading)},
				HalfLength: o.Number(tracks.Length)[row] / 2, HalfBreadth: o.Number(tracks.Breadth)[row] / 2,
			}
		}
	}
	type moment struct {
		a, b  string
		frame int32
	}
	holding := func(text string) map[moment]bool {
		all := map[moment]bool{}
		for _, e := range f.events(text) {
			for frame := e.First; frame <= e.Last; frame++ {
				all[moment{e.Objects[0], e.Objects[len(e.Objects)-1], frame}], all[moment{e.Objects[len(e.Objects)-1], e.Objects[0], frame}] = true, true
			}
		}
		return all
	}
	moving, near, late, colliding := holding("Moving(a)"), holding("GapBelow(a, b, 2m)"), holding("PET(a, b, 3s)"), holding("TTC(a, b, 2s)")
	if min(len(near), len(late), len(colliding)) < 50 {
		t.Fatal("too little happens")
	}
	follows := func(first, second int, frame int32) bool {
		id := v.Objects[second].ID
		for back := range int32(3*fps + 1) {
			if was := footprints[first][frame-back]; was != nil && moving[moment{id, id, frame}] && was.Touches(footprints[second][frame]) {
				return true
			}
		}
		return false
	}
	for i, a := range v.Objects {
		for j, b := range v.Objects[:i] {
			var ttc []float64
			for _, frame := range a.Frames {
				if footprints[j][frame] == nil {
					continue
				}
				if ttc == nil {
					ttc = f.measureOf("TTC(a, b)", a.ID, b.ID)
				}
				at := moment{a.ID, b.ID, frame}
				if near[at] != (footprints[i][frame].Gap(footprints[j][frame]) < 2) || colliding[at] != (ttc[frame] < 2) ||
					late[at] != (follows(i, j, frame) || follows(j, i, frame)) {
					t.Fatalf("%v: gap %v, TTC %v, PET %v", at, near[at], colliding[at], late[at])
				}
			}
		}
	}
}
