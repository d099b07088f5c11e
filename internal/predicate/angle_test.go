package predicate_test

import (
	"math"
	"testing"

	"equivocal/internal/gauge"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// severity gives the worst values between two objects, by their columns' names.
func (f *filmed) severity(a, b string, frames tracks.Span) map[string]*float64 {
	g := gauge.New(f.Context(), &f.catalog.Sites)
	if err := g.Open(f.segments); err != nil {
		f.Fatal(err)
	}
	values := map[string]*float64{}
	for i, worst := range must(g.Severity([]string{a, b}, frames)).Worst {
		values[gauge.SeverityColumns[i].Name] = worst
	}
	return values
}

// onMap makes a video at 10 fps of cars whose places, in metres, are given for each of eight seconds.
func onMap(paths ...func(seconds float64) (x, y float64)) *tracks.Video {
	v := &tracks.Video{Name: "v", Info: tracks.Info{FPS: 10}}
	for i, path := range paths {
		o := tracks.Object{ID: string(rune('a' + i)), Properties: []tracks.Attribute{{Key: tracks.Class, Value: "car"}}}
		var xs, ys []float64
		for frame := range int32(80) {
			x, y := path(float64(frame) / 10)
			o.Frames, xs, ys = append(o.Frames, frame), append(xs, x), append(ys, y)
		}
		o.X1, o.X2, o.Y1, o.Y2 = xs, xs, ys, ys
		o.Numbers = []tracks.Numbers{{Name: tracks.GroundX, Values: xs}, {Name: tracks.GroundY, Values: ys}}
		v.Objects = append(v.Objects, o)
	}
	classSizes.Apply(v)
	return v
}

func TestConflictAngleIsThatAtThePlace(t *testing.T) {
	circling := func(delay float64) func(float64) (float64, float64) { // at 5 m/s, turning 29 degrees a second
		return func(s float64) (float64, float64) { return 10 * math.Cos((s-delay)/2), 10 * math.Sin((s-delay)/2) }
	}
	throughOrigin := func(degrees, at float64) func(float64) (float64, float64) {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		return func(s float64) (float64, float64) { return 8 * (s - at) * cos, 8 * (s - at) * sin }
	}
	for _, c := range []struct {
		name  string
		video *tracks.Video
		angle float64
	}{
		{"follows in a bend", onMap(circling(0), circling(1.8)), 0},
		{"follows from afar", onMap(circling(0), circling(3.5)), 0},
		{"crosses", onMap(throughOrigin(0, 3), throughOrigin(90, 4.5)), 90},
		{"is crossed", onMap(throughOrigin(10, 4.5), throughOrigin(-125, 3)), 135},
		{"merges", onMap(throughOrigin(0, 3), throughOrigin(20, 4.5)), 20},
	} {
		f := stored(t, c.video, segment.Rule{Frames: 7})
		conflicts := f.events("PET(a, b, 3s), Not(SameDirection(a, b, 15deg))")
		if len(conflicts) != 1 {
			t.Fatalf("%s: %v", c.name, conflicts)
		}
		angle := *f.severity("a", "b", tracks.Span{First: 30, Last: 60})["angle"]
		if !(math.Abs(angle-c.angle) < 2) {
			t.Errorf("%s: the angle is %v, want %v", c.name, angle, c.angle)
		}
		if crossing := f.events("PET(a, b, 3s), ConflictAngle(a, b)"); (len(crossing) == 1) != (c.angle > 30) {
			t.Errorf("%s: paths cross in %v", c.name, crossing)
		}
	}
}

func TestAFollowerThatTurnsOffIsNoCrossing(t *testing.T) {
	const speed, radius = 6, 7
	straight := func(at, y float64) func(float64) (float64, float64) {
		return func(s float64) (float64, float64) { return speed * (s - at), y }
	}
	turnsLeft := func(at float64) func(float64) (float64, float64) {
		return func(s float64) (float64, float64) {
			gone := speed * (s - at)
			turn := min(max(gone/radius, 0), math.Pi/2)
			return min(gone, 0) + radius*math.Sin(turn), radius*(1-math.Cos(turn)) + max(0, gone-radius*turn)
		}
	}
	for _, c := range []struct {
		name      string
		video     *tracks.Video
		crossings int
	}{
		{"the follower turns off", onMap(straight(3, 0), turnsLeft(4.5)), 0},
		{"a far follower turns off", onMap(straight(2, 0.4), turnsLeft(4.5)), 0},
		{"the leader turns off", onMap(turnsLeft(3), straight(4.5, 0)), 0},
		{"it turns across the next lane", onMap(straight(3, 3.5), turnsLeft(4.5)), 1},
		{"it is cut off from the next lane", onMap(turnsLeft(3), straight(4.5, 3.5)), 1},
	} {
		f := stored(t, c.video, segment.Rule{Frames: 7})
		if len(f.events("PET(a, b, 3s)")) == 0 {
			t.Errorf("%s: no encroachment", c.name)
		}
		if got := f.events("PET(a, b, 3s), ConflictAngle(a, b)"); len(got) != c.crossings {
			t.Errorf("%s: paths cross in %v", c.name, got)
		}
	}
}
