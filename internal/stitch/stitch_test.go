package stitch_test

import (
	"fmt"
	"testing"

	"equivocal/internal/stitch"
	"equivocal/tracks"
)

// piece is a square that moves right at a steady speed.
type piece struct {
	first, last    int
	x, speed, size float64
	class          string
	unreadable     bool
}

type pieces []piece

func (p pieces) Len() int                         { return len(p) }
func (p pieces) Lifetime(i int) (first, last int) { return p[i].first, p[i].last }
func (p pieces) SameClass(a, b int) bool          { return p[a].class == p[b].class }

func (p pieces) Boxes(i int) *tracks.Object {
	if p[i].unreadable {
		return nil
	}
	var o tracks.Object
	for frame := p[i].first; frame <= p[i].last; frame++ {
		x, half := p[i].x+p[i].speed*float64(frame-p[i].first), p[i].size/2
		o.Frames = append(o.Frames, int32(frame))
		o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, x-half), append(o.Y1, -half), append(o.X2, x+half), append(o.Y2, half)
	}
	return &o
}

func TestAPieceMustGoOnAsTheLastWasGoing(t *testing.T) {
	lost := piece{first: 0, last: 20, speed: 5, size: 40} // at x = 150 by frame 30
	for name, c := range map[string]struct {
		next   piece
		joined bool
	}{
		"on course":           {piece{first: 30, last: 50, x: 150, speed: 5, size: 40}, true},
		"a little off":        {piece{first: 30, last: 50, x: 158, speed: 5, size: 44}, true},
		"the longest gap":     {piece{first: 46, last: 60, x: 230, speed: 5, size: 40}, true},
		"one frame later":     {piece{first: 47, last: 60, x: 235, speed: 5, size: 40}, false},
		"far off":             {piece{first: 30, last: 50, x: 170, speed: 5, size: 40}, false},
		"much larger":         {piece{first: 30, last: 50, x: 150, speed: 5, size: 60}, false},
		"going the other way": {piece{first: 30, last: 50, x: 100, speed: -5, size: 40}, false},
		"in view with it":     {piece{first: 20, last: 50, x: 100, speed: 5, size: 40}, false},
		"another class":       {piece{first: 30, last: 50, x: 150, speed: 5, size: 40, class: "van"}, false},
		"without boxes":       {piece{first: 30, last: 50, x: 150, speed: 5, size: 40, unreadable: true}, false},
	} {
		if joins := stitch.Find(pieces{lost, c.next}, 25, 25); (len(joins) == 1) != c.joined {
			t.Errorf("%s: got the joins %v", name, joins)
		}
	}
}

func TestTheBestRivalWinsAndChainsAreInOrder(t *testing.T) {
	joins := stitch.Find(pieces{
		{first: 60, last: 70, x: 300, speed: 5, size: 40},
		{first: 25, last: 40, x: 125, speed: 5, size: 40, class: "car"},
		{first: 28, last: 58, x: 146, speed: 5, size: 40}, // earlier, but further off
		{first: 30, last: 55, x: 150, speed: 5, size: 40},
		{first: 0, last: 20, speed: 5, size: 40},
	}, 25, 25)
	if chains := fmt.Sprint(stitch.Chains(joins)); chains != "map[4:[4 3 0]]" {
		t.Errorf("got the chains %s", chains)
	}
}
