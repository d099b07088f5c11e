// Package matchtest makes random videos and queries for property tests.
package matchtest

import (
	"math"
	"math/rand/v2"
	"strconv"

	"equivocal/tracks"
)

// The frame of every random video.
const (
	Width  = 200
	Height = 120
	FPS    = 10
)

// What random videos store.
var (
	Classes = []string{"car", "person"}
	Colors  = []string{"red", "blue", "green"}
	Lights  = []string{"on", "off"} // values of the state attribute "light"
)

// Holds is the stored relationship of random videos.
const Holds = "holds"

// Video makes a video of objects that wander, pause and drop out of view, over about so many frames.
func Video(r *rand.Rand, name string, objects, frames int) *tracks.Video {
	v := &tracks.Video{Name: name, Info: tracks.Info{FPS: FPS, Width: Width, Height: Height}}
	start, grain := r.IntN(100), []float64{1, 1, 100, 3}[r.IntN(4)]
	for i := range objects {
		first := start + r.IntN(frames/2+1)*r.IntN(2)
		o := wander(r, first, max(first, start+frames-1-r.IntN(frames/2+1)*r.IntN(2)), grain)
		o.Numbers = nose(rand.New(rand.NewPCG(uint64(first), uint64(i))), &o)
		o.ID = "t" + strconv.Itoa(i)
		o.Properties = []tracks.Attribute{{Key: tracks.Class, Value: pick(r, Classes)}, {Key: "color", Value: pick(r, Colors)}}
		o.States = []tracks.State{{Attribute: tracks.Attribute{Key: "light", Value: pick(r, Lights)}, Spans: spans(r, start, frames)}}
		v.Objects = append(v.Objects, o)
	}
	for a := range objects {
		if b := r.IntN(objects); a != b {
			v.Relationships = append(v.Relationships,
				tracks.Relationship{Name: Holds, Objects: []int{a, b}, Spans: spans(r, start, frames)})
		}
	}
	return v
}

func pick[T string | int](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

// rounded goes through an integer so as never to give -0, which prints differently from the 0 that is stored for it.
func rounded(value, grain float64) float64 { return float64(int(math.Round(value*grain))) / grain }

// wander walks a box about the frame, its corners rounded to one part in grain.
func wander(r *rand.Rand, first, last int, grain float64) tracks.Object {
	var o tracks.Object
	x, y, w, h := r.Float64()*Width, r.Float64()*Height, float64(8+r.IntN(35)), float64(8+r.IntN(35))
	var vx, vy float64
	round := func(value float64) float64 { return rounded(value, grain) }
	for frame := first; frame <= last; frame++ {
		if frame == first || r.IntN(15) == 0 {
			pace := float64(r.IntN(4))
			vx, vy = r.NormFloat64()*2*pace, r.NormFloat64()*pace
		}
		x, y = min(max(x+vx, 0), Width), min(max(y+vy, 0), Height)
		o.Frames = append(o.Frames, int32(frame))
		o.X1, o.Y1 = append(o.X1, round(x-w/2)), append(o.Y1, round(y-h/2))
		o.X2, o.Y2 = append(o.X2, round(x+w/2)), append(o.Y2, round(y+h/2))
		if r.IntN(40) == 0 {
			frame += 1 + r.IntN(1<<r.IntN(7))
		}
	}
	return o
}

// nose is a keypoint that moves about within the box, and is now and then hidden.
func nose(r *rand.Rand, o *tracks.Object) []tracks.Numbers {
	var xs, ys, scores []float64
	share, hidden := r.Float64(), false
	for row := range o.Frames {
		if share = min(1, max(0, share+0.1*r.NormFloat64())); r.IntN(30) == 0 || hidden && r.IntN(4) == 0 {
			hidden = !hidden
		}
		x, y, score := rounded(o.X1[row]+share*(o.X2[row]-o.X1[row]), 1), rounded(o.Y1[row], 1), rounded(share, 100)
		if hidden {
			x, y, score = math.NaN(), math.NaN(), math.NaN()
		}
		xs, ys, scores = append(xs, x), append(ys, y), append(scores, score)
	}
	return []tracks.Numbers{{Name: "nose_score", Values: scores}, {Name: "nose_x", Values: xs}, {Name: "nose_y", Values: ys}}
}

func spans(r *rand.Rand, start, frames int) []tracks.Span {
	var list []tracks.Span
	for first := start + r.IntN(30); first < start+frames; {
		last := first + r.IntN(40)
		list = append(list, tracks.Span{First: int32(first), Last: int32(last)})
		first = last + 2 + r.IntN(30)
	}
	return list
}
