package segment

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"equivocal/internal/match/matchtest"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

func join(t *testing.T, rows []Row) *tracks.Video {
	t.Helper()
	var segments []*scene.Segment
	for _, row := range rows {
		s, err := scene.Open(row.Scene, row.Boxes)
		if err != nil {
			t.Fatal(err)
		}
		segments = append(segments, s)
	}
	v, err := scene.Join(segments)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// describe lists all that a video says about visible objects, in an order of its own.
func describe(v *tracks.Video) []string {
	lines := []string{fmt.Sprint(v.Name, v.Info, v.Ego)}
	during := func(spans []tracks.Span, what string, objects ...int) {
		for _, span := range spans {
			for frame := span.First; frame <= span.Last; frame++ {
				if !slices.ContainsFunc(objects, func(i int) bool { return !slices.Contains(v.Objects[i].Frames, frame) }) {
					lines = append(lines, fmt.Sprint(what, v.Objects[objects[0]].ID, v.Objects[objects[len(objects)-1]].ID, frame))
				}
			}
		}
	}
	for i, o := range v.Objects {
		lines = append(lines, fmt.Sprint(o.ID, o.Frames, o.X1, o.Y1, o.X2, o.Y2, o.Numbers, o.Properties))
		for _, state := range o.States {
			during(state.Spans, state.Key+state.Value, i)
		}
	}
	for _, r := range v.Relationships {
		during(r.Spans, r.Name, r.Objects...)
	}
	slices.Sort(lines)
	return lines
}

func TestJoinUndoesCut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		v := matchtest.Video(r, "v", 1+r.IntN(5), 1+r.IntN(300))
		scores := tracks.Numbers{Name: tracks.Score}
		for range v.Objects[0].Frames {
			scores.Values = append(scores.Values, []float64{float64(r.Float32()), math.NaN()}[r.IntN(2)])
		}
		v.Objects[0].Numbers = []tracks.Numbers{scores}
		v.Ego = &tracks.Object{ID: "ego", Numbers: []tracks.Numbers{{Name: tracks.GroundX}}}
		for frame := range int32(500) {
			v.Ego.Frames, v.Ego.Numbers[0].Values = append(v.Ego.Frames, frame), append(v.Ego.Numbers[0].Values, r.NormFloat64())
		}
		rows, err := Cut(v, Rule{Frames: 1 + r.IntN(200)})
		if err != nil {
			t.Fatal(err)
		}
		got, want := describe(join(t, rows)), describe(v)
		if len(got) != len(want) {
			t.Fatalf("joined %d facts from %d", len(got), len(want))
		}
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("joined %.300s\nfrom %.300s", got[i], want[i])
			}
		}
	}
}

func point(frames ...int32) *tracks.Video {
	zeros := make([]float64, len(frames))
	return &tracks.Video{Name: "v", Objects: []tracks.Object{{ID: "1", Frames: frames, X1: zeros, Y1: zeros, X2: zeros, Y2: zeros}}}
}

func TestSegmentNames(t *testing.T) {
	for _, c := range []struct {
		rule   Rule
		frames []int32
		want   []string
	}{
		{Rule{Frames: 20}, []int32{5, 34}, []string{"v"}},
		{Rule{Frames: 20}, []int32{5, 35}, []string{"v:0", "v:20"}},
		{Rule{Frames: 20}, []int32{45, 100}, []string{"v:40", "v:100"}},
		{Rule{Frames: 20, Growing: true}, []int32{5}, []string{"v:0"}},
		{Rule{Whole: true}, []int32{0, 9000}, []string{"v"}},
		{Rule{}, []int32{0, 300}, []string{"v:0", "v:256"}},
		{Rule{}, nil, nil},
	} {
		rows, err := Cut(point(c.frames...), c.rule)
		var names []string
		for _, row := range rows {
			names = append(names, row.Name)
		}
		if err != nil || !slices.Equal(names, c.want) {
			t.Errorf("frames %v by %+v: got %v, %v; want %v", c.frames, c.rule, names, err, c.want)
		}
	}
}

func TestBadVideosAreRefused(t *testing.T) {
	inverted := point(1)
	inverted.Objects[0].X1 = []float64{3}
	for name, v := range map[string]*tracks.Video{
		"unordered": point(2, 1), "negative": point(-1), "too long": point(0, tracks.MaxSpan+1), "inverted": inverted,
	} {
		if _, err := Cut(v, Rule{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
