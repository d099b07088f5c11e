package integration

import (
	"math/cmplx"
	"slices"
	"strconv"
	"testing"

	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

// route gives a place, east + north i in metres, at a time in seconds. It is NaN while the object is hidden.
type route func(seconds float64) complex128

func steadily(from, velocity complex128) route {
	return func(s float64) complex128 { return from + velocity*complex(s, 0) }
}

// then changes a route's velocity by so much at a time.
func (r route) then(at float64, change complex128) route {
	return func(s float64) complex128 { return r(s) + change*complex(max(s-at, 0), 0) }
}

func (r route) hidden(from, to float64) route {
	return func(s float64) complex128 {
		if s >= from && s < to {
			return cmplx.NaN()
		}
		return r(s)
	}
}

// fromAbove films 8 s of some cars, named 1, 2 and so on, at 10 pixels to the metre.
func fromAbove(name string, routes []route) *tracks.Video {
	video := &tracks.Video{Name: name, Info: tracks.Info{FPS: 10, Width: 2000, Height: 1000}}
	for i, r := range routes {
		o := tracks.Object{ID: strconv.Itoa(i + 1), Properties: []tracks.Attribute{{Key: tracks.Class, Value: "car"}}}
		var east, north []float64
		for frame := range int32(80) {
			place := r(float64(frame) / 10)
			if cmplx.IsNaN(place) {
				continue
			}
			x, y := 10*real(place), 1000-10*imag(place)
			o.Frames, east, north = append(o.Frames, frame), append(east, real(place)), append(north, imag(place))
			o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, x-10), append(o.Y1, y-10), append(o.X2, x+10), append(o.Y2, y+10)
		}
		o.Numbers = []tracks.Numbers{{Name: tracks.GroundX, Values: east}, {Name: tracks.GroundY, Values: north}}
		video.Objects = append(video.Objects, o)
	}
	return video
}

// Each event of the manual is acted out, and so is something that only just falls short of it.
func TestTheReferenceEventsOccurInScriptedTracks(t *testing.T) {
	t.Parallel()
	inner, outer, waiting := steadily(10+52i, 10), steadily(10+48i, 10), steadily(50+80i, 0)
	circling := func(turn complex128) route {
		return func(s float64) complex128 { return 100 + 20i + 15*cmplx.Exp(turn*complex(s, 0)) }
	}
	braking := func(seconds float64) route { // from 12 m/s
		return func(s float64) complex128 {
			slowing := min(s, seconds)
			return complex(10+12*s-4*slowing*(s-slowing/2), 20)
		}
	}
	crowd := []route{waiting, steadily(53+80i, 0), steadily(47+80i, 0), steadily(50+60i, 4i)}
	scenes := map[string]struct {
		event, nearly []route
		objects       string
	}{
		"changes lane beside another": {
			[]route{inner.then(3, -2i).then(5, 2i), steadily(10+55i, 10)},
			[]route{inner.then(3, -2i).then(5, 2i), steadily(30+55i, 10)}, "1 2",
		},
		"two cars close together in one lane": {
			[]route{inner, steadily(25+52i, 10)}, []route{inner, steadily(35+52i, 10)}, "1 2",
		},
		"faster than a car in the next lane": {[]route{steadily(52i+2, 12), outer}, []route{inner, outer}, "1 2"},
		"turns left":                         {[]route{circling(0.4i)}, []route{circling(-0.4i)}, "1"},
		"brakes to a stop":                   {[]route{braking(3)}, []route{braking(2.5)}, "1"},
		"stands with no other car near":      {[]route{waiting, inner}, []route{waiting, steadily(58+80i, 0)}, "1"},
		"crosses a line one way":             {[]route{steadily(130+20i, 5)}, []route{steadily(170+20i, -5)}, "1"},
		"waits in a zone, even if briefly hidden": {
			[]route{waiting.hidden(2.5, 2.8).hidden(5, 5.3)}, []route{waiting.hidden(2, 3).hidden(5, 6)}, "1",
		},
		"a crowd gathers": {crowd, crowd[1:], ""},
		"two meet": {
			[]route{steadily(10+20i, 2).then(4, -2), steadily(28+20i, -2).then(4, 2)},
			[]route{steadily(10+20i, 2), steadily(28+20i, -2)}, "1 2",
		},
	}
	var videos []*tracks.Video
	for name, s := range scenes {
		videos = append(videos, fromAbove(name, s.event), fromAbove("nearly "+name, s.nearly))
	}
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "whole", videos...)
	for _, zone := range [][]string{
		{"junction", "400,100", "600,100", "600,300", "400,300"}, {"gate", "1500,700", "1500,900"},
		{"inner", "0,465", "2000,465", "2000,500", "0,500"}, {"outer", "0,500", "2000,500", "2000,540", "0,540"},
	} {
		db.CLI(append([]string{"zone", "add", "d"}, zone...)...).OK()
	}
	rows := referenceEvents(t)
	if len(rows) != len(scenes) {
		t.Fatalf("the page has %d events, not %d", len(rows), len(scenes))
	}
	for _, row := range rows {
		name, query := row[1], row[2]
		found := pgtest.Column[string](db, `select video || ': ' || concat_ws(' ', objects ->> 'a', objects ->> 'b')
			from equivocal.find('d', $1) where video in ($2, 'nearly ' || $2)`, query, name)
		if want := []string{name + ": " + scenes[name].objects}; !slices.Equal(found, want) {
			t.Errorf("found %q, want %q", found, want)
		}
	}
}
