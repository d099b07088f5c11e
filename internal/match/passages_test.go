package match_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"equivocal/internal/match/matchtest"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// hurryAndWait has objects that dash across the gate and the yard in a frame or two, and wait long on the gate.
func hurryAndWait(r *rand.Rand) *tracks.Video {
	info := tracks.Info{FPS: matchtest.FPS, Width: matchtest.Width, Height: matchtest.Height}
	v := &tracks.Video{Name: "v", Info: info}
	for id := range 2 {
		o, x, frame := tracks.Object{ID: strconv.Itoa(id)}, -400.0, int32(0)
		for range 8 {
			goal, wait := []float64{-400, 600, 102.5}[r.IntN(3)], r.IntN(5)
			if goal == 102.5 {
				wait = r.IntN(200)
			}
			for ; x != goal || wait > 0; frame++ {
				if x = min(x+90, max(x-90, goal)); x == goal {
					wait--
				}
				left := x - 10 + r.NormFloat64()
				o.Frames, o.X1, o.X2 = append(o.Frames, frame), append(o.X1, left), append(o.X2, left+20)
				o.Y1, o.Y2 = append(o.Y1, 45), append(o.Y2, 65)
			}
		}
		v.Objects = append(v.Objects, o)
	}
	return v
}

func TestPassagesAgreeEverywhere(t *testing.T) {
	if testing.Short() {
		t.Skip("long, and starts no goroutine for the race detector to watch")
	}
	r := rand.New(rand.NewPCG(11, 12))
	matched := map[string]int{
		"Crosses(a, 'gate')": 0, "Enters(a, 'yard'); Crosses(a, 'gate'); Leaves(a, 'yard')": 0,
		"Within(Crosses(a, 'gate'); Leaves(a, 'yard'), 1)":                                0,
		"Or(Enters(a, 'yard'), Leaves(a, 'yard')); Gap(0, 1); Crosses(a, 'gate', 'left')": 0,
		"Crosses(a, 'gate'); Gap(0, 9); Crosses(b, 'gate')":                               0,
		"Traverses(a, 'yard')": 0, "Enters(a, 'yard'); Leaves(a, 'yard'), Not(Traverses(a, 'yard'))": 0,
		"Left(a), AtLeast(1, p, Crosses(p, 'gate'))": 0,
	}
	for range 8 {
		v := hurryAndWait(r)
		o, segments, moments := newOracle(t, v), cut(t, v, segment.Rule{Frames: 5 + r.IntN(40)}), grow(t, r, v)
		for text := range matched {
			agree(t, o, segments, text)
			standing, err := bind(t, text).Standing(matchtest.FPS)
			if err != nil {
				t.Fatal(err)
			}
			events, _ := follow(t, rand.New(rand.NewPCG(1, 1)), text, standing, moments)
			matched[text] += events
		}
	}
	for text, events := range matched {
		if events == 0 {
			t.Errorf("%s never held", text)
		}
	}
}
