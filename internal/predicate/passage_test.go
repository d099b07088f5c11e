package predicate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/ingest"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// drive is a car on a straight road, on which places are pixels from the line "gate".
type drive struct {
	fps, speed    float64 // the speed in pixels a second
	angle         float64 // of the road in the picture
	white, drift  float64 // standard deviations of jitter, in pixels
	memory        float64 // of the drift, in seconds
	width, height float64
	dropouts      bool
	cleaning      ingest.Cleaning
	stops         []stop
}

type stop struct{ place, seconds float64 }

func (d *drive) point(along, aside float64) calibration.Point {
	sin, cos := math.Sincos(d.angle)
	return calibration.Point{X: 640 + along*cos - aside*sin, Y: 360 + along*sin + aside*cos}
}

// site has the lines gate, bent and next, the zone beyond, and the zone band of a given width. All but next are at 0.
func (d *drive) site(band float64) predicate.Site {
	zone := func(name string, line bool, points ...calibration.Point) predicate.Zone {
		return predicate.Zone{Name: name, Line: line, Anchor: predicate.Bottom, Paths: [][]calibration.Point{points}}
	}
	return predicate.Site{Zones: []predicate.Zone{
		zone("gate", true, d.point(0, 200), d.point(0, -200)),
		zone("bent", true, d.point(-60, 200), d.point(0, 0), d.point(-60, -200)),
		zone("next", true, d.point(30, 200), d.point(30, -200)),
		zone("beyond", false, d.point(0, 200), d.point(0, -200), d.point(900, -200), d.point(900, 200)),
		zone("band", false, d.point(0, 200), d.point(0, -200), d.point(band, -200), d.point(band, 200)),
	}}
}

// places gives the true one in each frame.
func (d *drive) places(r *rand.Rand) []float64 {
	step := d.speed / d.fps
	places := []float64{-200 - (2+r.Float64())*step}
	for _, s := range d.stops {
		for at := places[len(places)-1]; at != s.place; places = append(places, at) {
			at = min(at+step, max(at-step, s.place))
		}
		places = append(places, slices.Repeat([]float64{s.place}, int(s.seconds*d.fps))...)
	}
	return places
}

// film imports the drive, and returns it with the true places.
func (d *drive) film(t *testing.T, r *rand.Rand) (*tracks.Video, []float64) {
	c := ingest.New(ingest.Options{FPS: d.fps, Width: 1280, Height: 720, Cleaning: d.cleaning})
	defer c.Close()
	places, kept := d.places(r), math.Exp(-1/(d.memory*d.fps))
	must(0, c.Read("drive", func(source *ingest.Source) error {
		w, driftX, driftY, hiddenUntil := source.Writer(), 0.0, 0.0, 0
		for frame, place := range places {
			driftX = kept*driftX + d.drift*math.Sqrt(1-kept*kept)*r.NormFloat64()
			driftY = kept*driftY + d.drift*math.Sqrt(1-kept*kept)*r.NormFloat64()
			waiting := frame > 0 && frame+int(d.fps) < len(places) && places[frame-1] == places[frame+int(d.fps)]
			if d.dropouts && waiting && r.Float64() < 0.1/d.fps {
				hiddenUntil = frame + r.IntN(int(d.fps))
			}
			if frame < hiddenUntil {
				continue
			}
			p := d.point(place, 0)
			x, y := p.X+driftX+d.white*r.NormFloat64(), p.Y+driftY+d.white*r.NormFloat64()
			must(0, w.Add(&ingest.Box{
				Video: "v", Object: "1", Frame: int64(frame), Point: d.width == 0,
				X1: x - d.width/2, Y1: y - d.height, X2: x + d.width/2, Y2: y,
			}))
		}
		return nil
	}))
	for v, err := range c.Videos(t.Context()) {
		return must(v, err), places
	}
	return nil, nil
}

func oneOf[T drive | float64](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomDrive(r *rand.Rand) drive {
	d := oneOf(r,
		drive{width: 80, height: 50}, drive{width: 80, height: 50, white: 2}, drive{width: 80, height: 50, white: 5},
		drive{width: 80, height: 50, drift: 4}, drive{width: 80, height: 50, white: 2, drift: 3},
		drive{width: 60, height: 170, white: 3, drift: 5}, drive{width: 20, height: 14, white: 2, drift: 1},
		drive{white: 2}, drive{white: 1, drift: 1.5})
	d.fps, d.speed = oneOf(r, 2.0, 5, 10, 25, 60), oneOf(r, 8.0, 30, 100, 300)
	d.angle, d.memory, d.dropouts = 2*math.Pi*r.Float64(), oneOf(r, 0.3, 1, 5), r.IntN(2) == 0
	if r.IntN(2) == 0 {
		d.cleaning = ingest.Cleaning{Stitch: ingest.Gap{Seconds: 1}, Smooth: ingest.Gap{Seconds: 0.5}}
	}
	return d
}

func onRoad(t *testing.T, v *tracks.Video, site predicate.Site, rule segment.Rule) *filmed {
	f := stored(t, v, rule)
	f.catalog.Sites.All = []predicate.Site{site}
	return f
}

func spansOf(events []match.Event) (spans []tracks.Span) {
	for _, e := range events {
		spans = append(spans, e.Span)
	}
	return spans
}

// followed gives the frames of the events that a watch would announce.
func (f *filmed) followed(text string) (spans []tracks.Span) {
	follower := must(must(f.bind(text)).Standing(f.segments[0].FPS)).Follower(nil)
	for _, s := range f.segments {
		must(0, follower.Add(s))
		follower.Rewind(s.Origin)
		must(0, follower.Add(s))
	}
	for _, e := range must(follower.Events(0)) {
		spans = append(spans, e.Span)
	}
	return spans
}

func (f *filmed) segmentsHolding(text string) (n int) {
	bound, segments := must(f.bind(text)), slices.Clone(f.segments)
	for i := 0; i < len(segments) && bound.ReadsNeighbours(); i++ { // as the engine does, but on copies
		if segments[i] = new(*segments[i]); i > 0 {
			segments[i].SetEarlier(segments[i-1])
		}
	}
	m := bound.Matcher(nil)
	for _, s := range segments {
		if must(m.Holds(s)) {
			n++
		}
	}
	return n
}

func TestCrossingAWideRoadInPerspectiveTraversesIt(t *testing.T) {
	d := drive{fps: 10, speed: 300, memory: 1, width: 20, height: 40}
	road := predicate.Site{Zones: []predicate.Zone{{Name: "road", Anchor: predicate.Bottom, Paths: [][]calibration.Point{{
		d.point(150, -50), d.point(250, -50), d.point(550, 50), d.point(-150, 50), // its kerbs face nearly the same way
	}}}}}
	for want, stops := range [][]stop{{{200, 1}, {-200, 0}}, {{600, 0}}} {
		d.stops = stops
		v, _ := d.film(t, rand.New(rand.NewPCG(1, 1)))
		if got := onRoad(t, v, road, segment.Rule{Frames: 10}).events("Traverses(a, 'road')"); len(got) != want {
			t.Errorf("by way of %v: got %v, want %d", stops, got, want)
		}
	}
}

func TestAZoneIsLeftBeforeTheOneThatItTouchesIsEntered(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 2))
		d := drive{fps: 10, speed: 300, angle: 7 * r.Float64(), memory: 1, width: 80, height: 50, stops: []stop{{250, 0}}}
		site := d.site(2)
		site.Zones = append(site.Zones, predicate.Zone{Name: "short", Anchor: predicate.Bottom, Paths: [][]calibration.Point{{
			d.point(0, 200), d.point(0, -200), d.point(-900, -200), d.point(-900, 200),
		}}})
		v, _ := d.film(t, r)
		f := onRoad(t, v, site, segment.Rule{Whole: true})
		for want, text := range []string{"Enters(a, 'beyond'); Leaves(a, 'short')", "Leaves(a, 'short'); Enters(a, 'beyond')"} {
			if got := f.events(text); len(got) != want {
				t.Errorf("seed %d, %s: got %v, want %d", seed, text, got, want)
			}
		}
	}
}

func TestRunningAlongJustInsideAZoneIsAVisit(t *testing.T) {
	d := drive{fps: 10, speed: 100, memory: 1, width: 80, height: 50, stops: []stop{{600, 0}}}
	v, places := d.film(t, rand.New(rand.NewPCG(1, 1)))
	for want, depth := range []float64{5, 12} { // the margin is 16 px, and perspective makes the corners blunt
		road := predicate.Site{Zones: []predicate.Zone{{Name: "road", Anchor: predicate.Bottom, Paths: [][]calibration.Point{{
			d.point(0, depth), d.point(400, depth), d.point(900, -100), d.point(-220, -100),
		}}}}}
		got := onRoad(t, v, road, segment.Rule{Frames: 10}).events("Enters(a, 'road'); Leaves(a, 'road')")
		if len(got) != want || want > 0 && (places[got[0].First] > 0 || places[got[0].Last] < 400) {
			t.Errorf("%v px deep: got %v, want %d from end to end", depth, got, want)
		}
	}
}

func TestPassagesAreThoseOfTheTruePath(t *testing.T) {
	if testing.Short() {
		t.Skip("long, and starts no goroutine for the race detector to watch")
	}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 14))
		d, band := randomDrive(r), oneOf(r, 2.0, 10, 40)
		wait := func() stop { return stop{2 * r.NormFloat64(), oneOf(r, 0.0, 1, 6, 30, 150)} }
		var out, back int // how often it truly crosses each way
		switch r.IntN(4) {
		case 0:
			d.stops, out = []stop{{250, 0}}, 1
		case 1:
			d.stops, out = []stop{wait(), {250, 0}}, 1
		case 2:
			d.stops = []stop{wait(), {-200, 0}}
		case 3:
			d.stops, out, back = []stop{wait(), {150, oneOf(r, 1.0, 5)}, wait(), {-200, 0}}, 1, 1
		}
		want := map[string]int{
			"Crosses(a, 'gate')": out + back, "Crosses(a, 'gate', 'right')": out, "Crosses(a, 'bent', 'left')": back,
			"Enters(a, 'beyond')": out, "Leaves(a, 'beyond')": back, "Traverses(a, 'beyond')": 0,
			"Crosses(a, 'gate'); Crosses(a, 'next')": out, "Crosses(a, 'next'); Crosses(a, 'gate')": back,
		}
		if out > 0 { // to wait on the edge of a zone that is thinner than the jitter is neither a visit nor none
			want["Enters(a, 'band')"], want["Leaves(a, 'band')"] = out+back, out+back
			want["Traverses(a, 'band')"] = out + back
			want["Enters(a, 'band'); Leaves(a, 'band')"], want["Leaves(a, 'band'); Enters(a, 'band')"] = out+back, back
		}
		v, places := d.film(t, r)
		whole := onRoad(t, v, d.site(band), segment.Rule{Whole: true})
		cut := onRoad(t, v, d.site(band), segment.Rule{Frames: 1 + r.IntN(int(8*d.fps))})
		for text, count := range want {
			events := spansOf(whole.events(text))
			about := fmt.Sprintf("seed %d, %s, band %v, %+v", seed, text, band, d)
			if len(events) != count {
				t.Errorf("%s: got %v, want %d", about, events, count)
			}
			if got := spansOf(cut.events(text)); !slices.Equal(got, events) {
				t.Errorf("%s: %v when cut, and %v when whole", about, got, events)
			}
			if got := cut.followed(text); !slices.Equal(got, events) {
				t.Errorf("%s: %v when followed, and %v when whole", about, got, events)
			}
			if got := cut.segmentsHolding(text); got > count {
				t.Errorf("%s: %d segments hold %d events", about, got, count)
			}
		}
		for _, e := range whole.events("Crosses(a, 'gate')") {
			if place := places[e.First]; math.Abs(place) > 60+d.speed/d.fps {
				t.Errorf("seed %d, %+v: crosses in frame %d, when it is %v from the line", seed, d, e.First, place)
			}
		}
	}
}
