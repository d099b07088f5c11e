package segment

import (
	"math/rand/v2"
	"slices"
	"testing"

	"equivocal/internal/match/matchtest"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

func TestAnExcerptHoldsWhatTheSegmentOfThoseFramesDid(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		v := matchtest.Video(r, "v", 1+r.IntN(5), 1+r.IntN(300))
		before, err := Cut(v, Rule{Frames: 10 + r.IntN(60)})
		if err != nil {
			t.Fatal(err)
		}
		after, err := Cut(v, Rule{Frames: 10 + r.IntN(60)})
		if err != nil {
			t.Fatal(err)
		}
		sources := make([]*scene.Segment, len(after))
		for i, row := range after {
			if sources[i], err = scene.Open(row.Scene, row.Boxes); err != nil {
				t.Fatal(err)
			}
		}
		for _, row := range before {
			excerpt, err := Excerpt(sources, join(t, after), tracks.Span{First: row.First, Last: row.Last})
			if err != nil {
				t.Fatal(err)
			}
			got, err := scene.Join([]*scene.Segment{excerpt})
			if err != nil {
				t.Fatal(err)
			}
			want := join(t, []Row{row})
			got.Ego, want.Ego = nil, nil // a segment also keeps ego's path up to the next
			if !slices.Equal(describe(got), describe(want)) {
				t.Fatalf("%s:\ngot  %q\nwant %q", row.Name, describe(got), describe(want))
			}
		}
	}
}
