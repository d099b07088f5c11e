package watch

import (
	"math/rand/v2"
	"slices"
	"testing"

	"equivocal/tracks"
)

func TestSpansAreTheRunsOfASet(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var got spans
		var members [48]bool
		for range 30 {
			n := r.Int32N(40)
			if got.has(n) != members[n] {
				t.Fatalf("%v has %d: %v", got, n, got.has(n))
			}
			if members[n] {
				got.remove(n)
				members[n] = false
			} else {
				added := tracks.Span{First: n, Last: n + r.Int32N(6)}
				got.add(added)
				for ; n <= added.Last; n++ {
					members[n] = true
				}
			}
			var want []tracks.Span
			for n, member := range members {
				if member {
					want = tracks.Extend(want, only(int32(n)))
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}

func TestFramesStayWithinWhatAVideoCanHave(t *testing.T) {
	if got := frames(-40, tracks.MaxFrame+40); got != everyFrame {
		t.Errorf("got %v", got)
	}
	if got := framesOf(chunksOf(tracks.Span{First: 33, Last: 64})); got != (tracks.Span{First: 32, Last: 95}) {
		t.Errorf("the chunks of frames 33 to 64 hold %v", got)
	}
}
