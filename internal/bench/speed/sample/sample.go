// Package sample has tracks of which everything can be asked, and a query for each construct of the language.
package sample

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"

	"equivocal/client"
	"equivocal/internal/calibration"
	"equivocal/tracks"
)

// Info is that of every video here.
var Info = tracks.Info{FPS: 25, Width: 480, Height: 320}

// SceneFrames is the length of each of the Scenes.
const SceneFrames = 128

var sizes = calibration.Sizes{"car": {4.4, 1.8}, "van": {5.5, 2}, "person": {0.5, 0.5}}

// Scenes makes videos whose objects come early and stay to the end. With five, one has about 560 boxes.
func Scenes(seed uint64, count, objects int) iter.Seq2[*tracks.Video, error] {
	return func(yield func(*tracks.Video, error) bool) {
		r := rand.New(rand.NewPCG(seed, 2))
		for i := range count {
			v := &tracks.Video{Name: strconv.Itoa(i), Info: Info}
			for id := range objects {
				late := id % 5 * r.IntN(17)
				v.Objects = append(v.Objects, gliding(r, id, late, SceneFrames-late))
			}
			v.Relationships = []tracks.Relationship{{Name: "tows", Objects: []int{0, 1}, Spans: []tracks.Span{{First: 20, Last: 60}}}}
			if sizes.Apply(v); !yield(v, nil) {
				return
			}
		}
	}
}

// Recording makes one long video, through which objects pass for two to eight seconds each.
func Recording(seed uint64, seconds, objects int) *tracks.Video {
	r, v := rand.New(rand.NewPCG(seed, 4)), &tracks.Video{Name: "recording", Info: Info}
	for id := range objects {
		v.Objects = append(v.Objects, gliding(r, id, r.IntN(max(1, seconds*int(Info.FPS)-200)), 50+r.IntN(150)))
	}
	sizes.Apply(v)
	return v
}

// gliding is an object that crosses the picture on a curve, and bounces off its edges.
func gliding(r *rand.Rand, id, first, frames int) tracks.Object {
	column := func() []float64 { return make([]float64, frames) }
	o := tracks.Object{
		ID: strconv.Itoa(id), Frames: make([]int32, frames), X1: column(), Y1: column(), X2: column(), Y2: column(),
		Numbers: []tracks.Numbers{{Name: tracks.Score, Values: column()}},
		Properties: []tracks.Attribute{
			{Key: tracks.Class, Value: []string{"car", "van", "person"}[r.IntN(3)]}, {Key: "color", Value: []string{"red", "blue", "green"}[r.IntN(3)]},
		},
	}
	width, height := float64(Info.Width), float64(Info.Height)
	x, y, half := width*r.Float64(), height*r.Float64(), float64(10+r.IntN(15))
	heading, turn, speed := 2*math.Pi*r.Float64(), r.NormFloat64()/100, 3*r.Float64()
	for i := range frames {
		heading += turn
		sin, cos := math.Sincos(heading)
		x, y = x+speed*cos, y+speed*sin
		cx, cy := bounced(x, width), bounced(y, height)
		o.Frames[i], o.Numbers[0].Values[i] = int32(first+i), float64(r.IntN(100))/100
		o.X1[i], o.Y1[i], o.X2[i], o.Y2[i] = cx-half, cy-half, cx+half, cy+half
	}
	return o
}

// bounced folds a position into the whole numbers from 0 to size.
func bounced(position, size float64) float64 {
	return math.RoundToEven(math.Abs(position - 2*size*math.RoundToEven(position/(2*size))))
}

// Survey gives a dataset of these videos the zone 'yard', the line 'gate' and a calibration.
func Survey(ctx context.Context, db *client.Client, dataset string) error {
	_, err := db.Pool().Exec(ctx, `select equivocal.set_zone($1, 'yard', '[[100,60],[300,40],[400,150],[330,280],[120,250]]'),
		equivocal.set_line($1, 'gate', '[[240,40],[250,280]]'),
		equivocal.calibrate($1, '[{"x":0,"y":0,"ground_x":0,"ground_y":32}, {"x":480,"y":0,"ground_x":48,"ground_y":32},
			{"x":480,"y":320,"ground_x":48,"ground_y":0}, {"x":0,"y":320,"ground_x":0,"ground_y":0}]')`, dataset)
	return client.Explain(ctx, err)
}

// Define gives a dataset the user-defined predicate Level.
func Define(ctx context.Context, db *client.Client, dataset string) error {
	_, err := db.DefinePredicate(ctx, dataset, "Level", "abs(a.cy - b.cy) < 5", false)
	return err
}
