package gauge_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/gauge"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open cuts a video into segments of some length, and opens it at a site.
func open(t testing.TB, v *tracks.Video, length string, site predicate.Site) *gauge.Gauge {
	t.Helper()
	var segments []*scene.Segment
	for _, row := range must(segment.Cut(v, must(segment.ParseRule(length)))) {
		segments = append(segments, must(scene.Open(row.Scene, row.Boxes)))
	}
	g := gauge.New(t.Context(), &predicate.Sites{All: []predicate.Site{site}})
	if err := g.Open(segments); err != nil {
		t.Fatal(err)
	}
	return g
}

type point = calibration.Point

// at is where an object is in a frame. Between two it goes straight.
type at struct{ frame, x, y float64 }

// walk films a box of 20 pixels at 10 fps, in a world of 10 pixels to the metre.
func walk(id string, stops ...at) tracks.Object {
	o := tracks.Object{ID: id, Properties: []tracks.Attribute{{Key: tracks.Class, Value: "Car"}}}
	var xs, ys []float64
	for frame, i := stops[0].frame, 1; frame <= stops[len(stops)-1].frame; frame++ {
		if frame > stops[i].frame {
			i++
		}
		from, to := stops[i-1], stops[i]
		share := (frame - from.frame) / (to.frame - from.frame)
		x, y := from.x+share*(to.x-from.x), from.y+share*(to.y-from.y)
		o.Frames, xs, ys = append(o.Frames, int32(frame)), append(xs, x/10), append(ys, -y/10)
		o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, x-10), append(o.Y1, y-10), append(o.X2, x+10), append(o.Y2, y+10)
	}
	o.Numbers = []tracks.Numbers{{Name: tracks.GroundX, Values: xs}, {Name: tracks.GroundY, Values: ys}}
	return o
}

func film(objects ...tracks.Object) *tracks.Video {
	return &tracks.Video{Name: "v", Info: tracks.Info{FPS: 10, Width: 1000, Height: 1000}, Objects: objects}
}

func rectangle(name string, x1, y1, x2, y2 float64) predicate.Zone {
	corners := []point{{X: x1, Y: y1}, {X: x2, Y: y1}, {X: x2, Y: y2}, {X: x1, Y: y2}}
	return predicate.Zone{Name: name, Anchor: predicate.Centre, Paths: [][]point{corners}}
}

// junction has a zone in the west, a thin one in the north, and a line in the east.
var junction = predicate.Site{Zones: []predicate.Zone{
	rectangle("west", 100, 400, 300, 600), rectangle("north", 400, 202, 600, 204),
	{Name: "east", Line: true, Anchor: predicate.Centre, Paths: [][]point{{{X: 800, Y: 400}, {X: 800, Y: 600}}}},
}}

func TestRoutes(t *testing.T) {
	for name, c := range map[string]struct {
		stops               []at
		origin, destination string
		frame               int32
	}{
		"straight on":        {[]at{{0, 55, 500}, {90, 955, 500}}, "west", "east", 24},
		"the other way":      {[]at{{0, 955, 500}, {90, 55, 500}}, "east", "west", 16},
		"between two frames": {[]at{{0, 205, 500}, {30, 505, 500}, {70, 505, 100}}, "west", "north", 9},
		"a U-turn":           {[]at{{0, 205, 500}, {30, 505, 500}, {60, 205, 520}}, "west", "west", 10},
		"a U-turn at a line": {[]at{{0, 905, 500}, {30, 605, 500}, {60, 905, 520}}, "east", "east", 11},
		"lost after a wait":  {[]at{{0, 905, 500}, {5, 855, 500}, {300, 855, 500}, {320, 655, 500}}, "east", "", 306},
		"found late":         {[]at{{0, 355, 500}, {30, 55, 500}, {300, 55, 500}}, "", "west", 6},
		"wavering at an edge": {
			[]at{{0, 199, 500}, {10, 299, 500}, {11, 301, 500}, {12, 299, 500}, {30, 479, 500}}, "west", "", 12,
		},
		"in no zone": {[]at{{7, 500, 900}, {30, 600, 900}}, "", "", 7},
	} {
		for _, length := range []string{"7f", "1000f"} {
			g := open(t, film(walk("1", c.stops...)), length, junction)
			row := must(g.TrackRows(gauge.TrackOptions{Zones: []string{"west", "north", "east", "absent"}}))[0]
			if row.Origin != c.origin || row.Destination != c.destination || row.Frame != c.frame {
				t.Errorf("%s, cut at %s: %+v", name, length, row.Route)
			}
		}
	}
}

func TestSpeedsAndDistance(t *testing.T) {
	hidden := walk("hidden", at{0, 100, 100}, at{100, 600, 100})
	without := func(column []float64) []float64 { return append(column[:40], column[50:]...) }
	hidden.Frames = append(hidden.Frames[:40], hidden.Frames[50:]...)
	hidden.X1, hidden.Y1 = without(hidden.X1), without(hidden.Y1)
	hidden.X2, hidden.Y2 = without(hidden.X2), without(hidden.Y2)
	for i := range hidden.Numbers {
		hidden.Numbers[i].Values = without(hidden.Numbers[i].Values)
	}
	parked, r := walk("parked", at{0, 500, 500}, at{6000, 500, 500}), rand.New(rand.NewPCG(1, 2))
	for i := range parked.Frames {
		jitter := r.NormFloat64()
		parked.X1[i], parked.X2[i] = parked.X1[i]+jitter, parked.X2[i]+jitter
		parked.Numbers[0].Values[i] += jitter / 10
	}
	mouse := walk("mouse", at{0, 100, 300}, at{100, 600, 300})
	for i := range mouse.Frames {
		mouse.Numbers[0].Values[i] /= 50
	}
	faster := walk("faster", at{0, 100, 700}, at{700, 450, 700}, at{1000, 900, 700})
	g := open(t, film(hidden, parked, mouse, faster), "5s", predicate.Site{})
	want := map[string][4]float64{ // metres, and the mean, p85 and max in km/h
		"hidden": {50, 18, 18, 18}, "mouse": {1, 0.36, 0.36, 0.36}, "faster": {80, 2.88, 5.4, 5.4},
	}
	for _, row := range must(g.TrackRows(gauge.TrackOptions{SpeedUnit: "km/h"})) {
		got := [4]float64{*row.Distance, *row.MeanSpeed, *row.P85Speed, *row.MaxSpeed}
		if row.ID == "parked" {
			if got[0] > 0.1 {
				t.Errorf("in ten minutes, a parked car goes %v m", got[0])
			}
			continue
		}
		for i := range got {
			if math.Abs(got[i]-want[row.ID][i]) > 0.01 || row.Class != "car" {
				t.Errorf("%s %s: got %v, want %v", row.Class, row.ID, got, want[row.ID])
			}
		}
	}
}

// street is the generated street's site, and the names of its zones.
func street() (site predicate.Site, zones []string) {
	site.Ground = &must(calibration.Fit(streetsim.Marks())).Homography
	for _, z := range streetsim.Zones() {
		site.Zones = append(site.Zones, predicate.Zone{Name: z.Name, Line: z.Line, Paths: [][]point{z.Points}})
		zones = append(zones, z.Name)
	}
	return site, zones
}

func TestTracksOfAStreetAgreeWithALoopOverItsBoxesHoweverItIsCut(t *testing.T) {
	v := streetsim.Generate(streetsim.Options{Seconds: 120, FPS: 10, Jitter: 1}, 3)
	site, zones := street()
	options := gauge.TrackOptions{Zones: zones, SpeedUnit: "m/s"}
	rows := must(open(t, v, "23f", site).TrackRows(options))
	uncut := must(open(t, v, "2000f", site).TrackRows(options))
	if got, want := must(json.Marshal(rows)), must(json.Marshal(uncut)); string(got) != string(want) {
		t.Errorf("cut, the tracks are\n%s\nand whole\n%s", got, want)
	}
	if len(rows) != len(v.Objects) {
		t.Fatalf("%d rows for %d objects", len(rows), len(v.Objects))
	}
	for _, row := range rows {
		o := v.Objects[v.ObjectsByID()[row.ID]]
		if row.First != o.Frames[0] || row.Last != o.Frames[len(o.Frames)-1] || row.Class != o.Property(tracks.Class) {
			t.Errorf("%+v", row.Track)
		}
		for _, zone := range site.Zones {
			inside := 0
			for i := range o.Frames {
				if zone.ContainsBox(o.X1[i], o.Y1[i], o.X2[i], o.Y2[i]) {
					inside++
				}
			}
			if row.Inside[zone.Name] != inside {
				t.Errorf("%s is in %s for %d frames, want %d", row.ID, zone.Name, row.Inside[zone.Name], inside)
			}
		}
	}
}

func TestAConflictHasItsPlaceAngleAndKind(t *testing.T) {
	east := []at{{0, 100, 500}, {80, 900, 500}} // at 50 m, -50 m in frame 40
	for _, c := range []struct {
		kind       string
		a, b       []at
		last       int32
		angle      float64
		x, y, near float64
	}{
		{"crossing", east, []at{{0, 500, 1050}, {80, 500, 250}}, 80, 90, 50, -50, 0.01},
		{"merging", east, []at{{0, 100, 900}, {80, 700, 300}}, 80, 45, 50, -50, 0.01},
		// These stop being filmed before they meet.
		{"crossing", east, []at{{0, 500, 900}, {80, 500, 100}}, 25, 90, 50, -50, 0.01},
		{"head-on", east, []at{{0, 900, 500}, {80, 100, 500}}, 25, 180, 50, -50, 0.01},
		{"rear-end", east, []at{{0, 500, 500}, {80, 660, 500}}, 9, 0, 56.7, -50, 0.1},
		{"stationary", east, []at{{0, 600, 500}, {80, 600, 500}}, 30, math.NaN(), 58.4, -50, 0.1},
	} {
		g := open(t, film(walk("a", c.a...), walk("b", c.b...)), "2s", predicate.Site{})
		for _, pair := range [][]string{{"a", "b"}, {"b", "a"}} {
			s := must(g.Severity(pair, tracks.Span{Last: c.last}))
			angle := s.Worst[len(s.Worst)-1]
			if s.Kind != c.kind || math.Hypot(*s.X-c.x, *s.Y-c.y) > c.near ||
				angle != nil && math.Abs(*angle-c.angle) > 1 {
				t.Errorf("%s of %v: %s", c.kind, pair, must(json.Marshal(s)))
			}
		}
	}
	g := open(t, film(walk("a", east...), walk("b", at{0, 100, 100}, at{80, 900, 100})), "2s", predicate.Site{})
	s := must(g.Severity([]string{"a", "b"}, tracks.Span{Last: 80}))
	if s.Kind != "" || s.X != nil || *s.Worst[0] != 40 {
		t.Errorf("side by side: %s", must(json.Marshal(s)))
	}
}
