package predicate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// script gives the centre of a 40 by 20 box in each of 100 frames, at 10 fps; NaN hides it.
type script func(frame float64) (x, y float64)

func straight(x, y, vx, vy float64) script {
	return func(f float64) (float64, float64) { return x + vx*f/10, y + vy*f/10 }
}

func jittered(s script, pixels float64) script {
	r := rand.New(rand.NewPCG(1, 1))
	return func(f float64) (float64, float64) {
		x, y := s(f)
		return x + pixels*r.NormFloat64(), y + pixels*r.NormFloat64()
	}
}

func hidden(s script, first, last float64) script {
	return func(f float64) (float64, float64) {
		if f >= first && f <= last {
			return math.NaN(), 0
		}
		return s(f)
	}
}

func rectangle(name string, anchor predicate.Anchor, x1, y1, x2, y2 float64) predicate.Zone {
	return predicate.Zone{Name: name, Anchor: anchor, Paths: [][]calibration.Point{{{X: x1, Y: y1}, {X: x2, Y: y1}, {X: x2, Y: y2}, {X: x1, Y: y2}}}}
}

var site = predicate.Site{Zones: []predicate.Zone{
	rectangle("yard", predicate.Centre, 300, 100, 500, 200),
	rectangle("floor", predicate.Bottom, 300, 100, 500, 200),
	rectangle("strip", predicate.Centre, 600, 100, 620, 200),
	{Name: "yards", Anchor: predicate.Centre, Parts: []int{1}, Paths: slices.Concat(
		rectangle("", "", 300, 100, 420, 200).Paths, rectangle("", "", 400, 150, 500, 250).Paths)},
	{Name: "gate", Line: true, Anchor: predicate.Centre, Paths: [][]calibration.Point{{{X: 400, Y: 100}, {X: 400, Y: 200}}}},
}}

// eventsOf lists a query's events as "ids first-last", on objects numbered from 1.
func eventsOf(t *testing.T, text string, scripts ...script) string {
	t.Helper()
	v := &tracks.Video{Name: "v", Info: tracks.Info{FPS: 10, Width: 1000, Height: 600}}
	for i, s := range scripts {
		o := tracks.Object{ID: fmt.Sprint(i + 1)}
		for frame := range int32(100) {
			if x, y := s(float64(frame)); !math.IsNaN(x) {
				o.Frames, o.X1, o.X2, o.Y1, o.Y2 = append(o.Frames, frame), append(o.X1, x-20), append(o.X2, x+20), append(o.Y1, y-10), append(o.Y2, y+10)
			}
		}
		v.Objects = append(v.Objects, o)
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(text, err)
		}
	}
	rows, err := segment.Cut(v, segment.Rule{Frames: 25})
	check(err)
	segments := make([]*scene.Segment, len(rows))
	for i, row := range rows {
		segments[i], err = scene.Open(row.Scene, row.Boxes)
		check(err)
	}
	catalog := predicate.Catalog{Sites: predicate.Sites{All: []predicate.Site{site}}}
	catalog.Note(v.Name, rows[0].Has)
	q, err := query.Parse(text)
	check(err)
	bound, err := match.Bind(q, &catalog)
	check(err)
	events, err := bound.Matcher(nil).Events(segments)
	check(err)
	var lines []string
	for _, e := range events {
		lines = append(lines, fmt.Sprintf("%s %d-%d", strings.Join(e.Objects, ""), e.First, e.Last))
	}
	return strings.Join(lines, ", ")
}

type scripted struct {
	query   string
	scripts []script
	want    string
}

func run(t *testing.T, cases map[string]scripted) {
	t.Helper()
	for name, c := range cases {
		if got := eventsOf(t, c.query, c.scripts...); got != c.want {
			t.Errorf("%s: %s gives %q, want %q", name, c.query, got, c.want)
		}
	}
}

func TestZonesOnRealWorldTracks(t *testing.T) {
	through := []script{straight(5, 150, 100, 0)}
	blip := func(f float64) (float64, float64) { // walks up to the gate, and is over it for one frame
		if f == 50 {
			return 406, 150
		}
		return min(200+4*f, 397), 150
	}
	returns := func(f float64) (float64, float64) { return 400, 150 + 100*math.Mod(math.Floor(f/20), 2) }
	parked := []script{hidden(jittered(straight(400, 150, 0, 0), 1), 40, 43)}
	run(t, map[string]scripted{
		"inside":               {"Inside(a, 'yard')", through, "1 30-49"},
		"enters":               {"Enters(a, 'yard')", through, "1 30-30"},
		"leaves at a cut":      {"Leaves(a, 'yard')", through, "1 50-50"},
		"crosses":              {"Crosses(a, 'gate', 'left')", through, "1 40-40"},
		"the other way":        {"Crosses(a, 'gate', 'right')", through, ""},
		"crosses while hidden": {"Crosses(a, 'gate')", []script{hidden(through[0], 36, 44)}, "1 45-45"},
		"crosses slowly":       {"Crosses(a, 'gate')", []script{straight(349.5, 150, 10, 0)}, "1 51-51"},
		"creeps across":        {"Crosses(a, 'gate')", []script{straight(384.85, 150, 3, 0)}, "1 67-67"},
		"never clear of it":    {"Crosses(a, 'gate')", []script{straight(394.95, 150, 1, 0)}, ""},
		"one frame of jitter":  {"Crosses(a, 'gate')", []script{blip}, ""},
		"at rest on the line":  {"Crosses(a, 'gate')", parked, ""},
		"beyond its end":       {"Crosses(a, 'gate')", []script{straight(5, 205, 100, 0)}, ""},
		"born inside":          {"Enters(a, 'yard')", parked, ""},
		"centre anchor":        {"Inside(a, 'yard')", []script{straight(400, 95, 0, 0)}, ""},
		"bottom anchor":        {"Inside(a, 'floor')", []script{straight(400, 95, 0, 0)}, "1 0-99"},
		"occlusion":            {"Duration(Stopped(a), 8s)", parked, ""},
		"tolerated occlusion":  {"Duration(Tolerate(Stopped(a), 0.5s), 8s)", parked, "1 0-99"},
		"dwell is consecutive": {"Duration(Inside(a, 'yard'), 3s)", []script{returns}, ""},
		"unless merged":        {"Merge(Inside(a, 'yard'), 2s)", []script{returns}, "1 0-99"},
	})
}

// via moves evenly between places along y = 150, given as pairs of a frame and an x.
func via(knots ...float64) []script {
	return []script{func(f float64) (float64, float64) {
		for i := 2; i < len(knots); i += 2 {
			if f <= knots[i] {
				return knots[i-1] + (knots[i+1]-knots[i-1])*(f-knots[i-2])/(knots[i]-knots[i-2]), 150
			}
		}
		return math.NaN(), 0
	}}
}

func TestPassagesAtTheEdgesOfTheRule(t *testing.T) {
	const gate, visit = "Crosses(a, 'gate')", "Enters(a, 'strip'); Leaves(a, 'strip')"
	waits := via(0, 200, 10, 401, 80, 401, 99, 591)
	glitch := via(0, 290, 10, 390, 40, 390, 41, 450, 42, 450, 43, 390, 99, 390)
	run(t, map[string]scripted{
		"dated as it drives off": {gate, waits, "1 72-72"},
		"hidden while it waits":  {gate, []script{hidden(waits[0], 20, 69)}, "1 72-72"},
		"hidden as it crosses":   {gate, []script{hidden(straight(5, 150, 100, 0), 20, 69)}, "1 70-70"},
		"its id is reused":       {gate, []script{hidden(via(0, 500, 20, 700, 60, 100, 80, 300)[0], 21, 59)}, ""},
		"backs away":             {gate, via(0, 200, 10, 404, 80, 404, 99, 200), ""},
		"a box that jumps":       {gate, glitch, ""},
		"starts just before":     {gate, via(0, 397, 20, 597), "1 1-1"},
		"ends just beyond":       {gate, via(0, 203, 20, 403), "1 20-20"},
		"ends waiting":           {gate, via(0, 203, 20, 403, 99, 403), ""},
		"dips in and out":        {visit, via(0, 510, 10, 610, 20, 510), "1 9-12"},
		"stays in a thin zone":   {visit, via(0, 510, 10, 610, 80, 610, 90, 510), "1 9-82"},
		"stops on its edge":      {visit, via(0, 502, 10, 602, 80, 602, 90, 502), ""},
		"between two frames":     {visit, via(0, 30, 9, 930), "1 6-6"},
		"not in reverse":         {"Leaves(a, 'strip'); Enters(a, 'strip')", via(0, 30, 9, 930), ""},
		"nor with a gap":         {"Enters(a, 'strip'); Gap(1); Leaves(a, 'strip')", via(0, 30, 9, 930), ""},
		"three in one frame":     {"Enters(a, 'yard'); " + gate + "; Leaves(a, 'yard')", via(0, 0, 3, 840), "1 2-2"},
		"cuts a corner":          {"Enters(a, 'yard')", []script{straight(203, 202, 100, -100)}, "1 10-10"},
		"parts add up":           {"Inside(a, 'yards')", []script{straight(5, 170, 100, 0)}, "1 30-49"},
		"no edge between parts": {
			"Or(Enters(a, 'yards'), Leaves(a, 'yards'))", []script{straight(5, 170, 100, 0)}, "1 30-30, 1 50-50",
		},
		"enters along a seam": {"Enters(a, 'yards')", []script{straight(401, 305, 0, -100)}, "1 6-6"},
	})
}

func TestMotion(t *testing.T) {
	steady := []script{jittered(straight(0, 300, 60, -80), 1)}
	speeding := []script{func(f float64) (float64, float64) { return f * f / 10, 300 }} // 20 px/s2
	circling := []script{func(f float64) (float64, float64) {                           // 28.6 deg/s, anticlockwise on the screen
		return 500 + 200*math.Cos(f/20), 300 - 200*math.Sin(f/20)
	}}
	passing := []script{straight(0, 300, 100, 0), straight(255, 350, 50, 0)}
	meeting := []script{straight(0, 300, 50, 0), straight(505, 330, -50, 0)}
	convoy := []script{straight(0, 300, 50, 0), straight(100, 305, 50, 0)}
	run(t, map[string]scripted{
		"speed":           {"(Moving(a, 92px/s), Stopped(a, 108px/s), Moving(a, 2.3))", steady, "1 0-99"},
		"heading":         {"(Heading(a, 'up-right', 15deg), Not(Heading(a, 'right')))", steady, "1 0-99"},
		"no turn":         {"Or(TurningLeft(a), TurningRight(a), Braking(a), Accelerating(a))", steady, ""},
		"no turn at rest": {"Or(TurningLeft(a), TurningRight(a))", []script{jittered(straight(400, 300, 0, 0), 5)}, ""},
		"accelerating":    {"(Accelerating(a, 19.99px/s2), Not(Accelerating(a, 20.01px/s2)))", speeding, "1 10-89"},
		"not braking":     {"Braking(a, 1px/s2)", speeding, ""},
		"left":            {"(TurningLeft(a, 28deg/s), Not(TurningLeft(a, 29deg/s)))", circling, "1 10-89"},
		"not right":       {"TurningRight(a, 1deg/s)", circling, ""},
		"faster":          {"(Faster(a, b, 1.9), Not(Faster(a, b, 2.1)), SameDirection(a, b))", passing, "12 0-99"},
		"overtakes":       {"Overtakes(a, b)", passing, "12 49-53"},
		"beside":          {"(Faster(a, b), Beside(a, b, 100px))", []script{passing[0], straight(257, 350, 50, 0)}, "12 42-61"},
		"approaching":     {"(Approaching(a, b, 1px/s), OppositeDirection(a, b))", meeting, "12 0-50"},
		"receding":        {"Receding(a, b, 1px/s)", meeting, "12 51-99"},
		"oncoming":        {"Or(Overtakes(a, b), Follows(a, b), SameDirection(a, b))", meeting, ""},
		"follows":         {"(Follows(a, b), BackOf(a, b), AheadOf(b, a))", convoy, "12 0-99"},
		"another lane":    {"Follows(a, b)", passing, ""},
		"overlap":         {"Overlaps(a, b)", []script{passing[0], straight(255, 310, 50, 0)}, "12 44-58"},
		"contains":        {"Contains(a, b, 0.5)", []script{passing[0], straight(255, 300, 50, 0)}, "12 47-55"},
		"size":            {"(WidthAbove(a, 39px), WidthBelow(a, 41px), HeightAbove(a, 19px), HeightBelow(a, 21px))", steady, "1 0-99"},
	})
}
