// Package stitch decides which tracks are pieces of one object that a tracker lost and gave a new id.
// An import joins the pieces, and a description scores them as one.
package stitch

import (
	"cmp"
	"math"
	"slices"

	"equivocal/tracks"
)

const (
	// mostRivals bounds the starts that one end is compared with, or time would be quadratic.
	mostRivals  = 500
	mostChoices = 4 // of them that are kept
)

// MaxGap is the most frames that a join may span.
const MaxGap = 10_000

// Tracks are the candidates, numbered from 0.
type Tracks interface {
	Len() int
	// Lifetime returns a track's first and last frame. For an end that is out of view it gives Before or After.
	Lifetime(track int) (first, last int)
	SameClass(a, b int) bool
	// Boxes returns at least one of a track's frames and boxes, valid until the next call.
	// It is asked only of tracks that have a candidate, and nil rules one out.
	Boxes(track int) *tracks.Object
}

// Frames that no track can be joined at.
const (
	Before = math.MinInt32
	After  = math.MaxInt32
)

// Join says that one track goes on as another.
type Join struct {
	Before, After int
	cost          float64 // below 1
}

// Second is about how many frames a second has, at a rate that is 0 if unknown. It is the usual longest gap.
func Second(fps float64) int {
	if fps == 0 {
		return 25
	}
	return int(min(max(math.Round(fps), 1), MaxGap))
}

// Find pairs ends with starts of the same class, at most longest frames later, best first. Each is used once.
func Find(all Tracks, fps float64, longest int) []Join {
	type start struct{ track, frame int }
	starts := make([]start, 0, all.Len())
	for track := range all.Len() {
		if first, _ := all.Lifetime(track); first != Before {
			starts = append(starts, start{track, first})
		}
	}
	slices.SortStableFunc(starts, func(a, b start) int { return cmp.Compare(a.frame, b.frame) })
	measured := endCache{tracks: all, second: Second(fps)}
	var candidates []Join
	for before := range all.Len() {
		_, last := all.Lifetime(before)
		next, _ := slices.BinarySearchFunc(starts, last+1, func(s start, frame int) int {
			return cmp.Compare(s.frame, frame)
		})
		own := len(candidates)
		for _, after := range starts[next:min(next+mostRivals, len(starts))] {
			if after.frame-last-1 > longest {
				break
			}
			if !all.SameClass(before, after.track) {
				continue
			}
			if cost := measured.cost(before, after.track); cost < 1 {
				candidates = append(candidates, Join{before, after.track, cost})
			}
		}
		slices.SortStableFunc(candidates[own:], cheaperFirst)
		candidates = candidates[:min(len(candidates), own+mostChoices)]
	}
	return cheapest(candidates)
}

// cheapest keeps each join whose end and start no cheaper one has taken.
func cheapest(candidates []Join) []Join {
	slices.SortStableFunc(candidates, cheaperFirst)
	ended, started := map[int]bool{}, map[int]bool{}
	return slices.DeleteFunc(candidates, func(j Join) bool {
		if ended[j.Before] || started[j.After] {
			return true
		}
		ended[j.Before], started[j.After] = true, true
		return false
	})
}

func cheaperFirst(a, b Join) int { return cmp.Compare(a.cost, b.cost) }

// Chains returns the pieces of each joined object in order of time, by its first piece.
func Chains(joins []Join) map[int][]int {
	next, continues := map[int]int{}, map[int]bool{}
	for _, j := range joins {
		next[j.Before], continues[j.After] = j.After, true
	}
	chains := map[int][]int{}
	for first := range next {
		if continues[first] {
			continue
		}
		for piece, more := first, true; more; piece, more = next[piece] {
			chains[first] = append(chains[first], piece)
		}
	}
	return chains
}
