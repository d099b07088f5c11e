package ingest

import (
	"cmp"
	"math"
	"slices"

	"equivocal/tracks"
)

const (
	// A join may miss by this share of the object's size, and by as much again for each second of the gap.
	nearMiss   = 0.2
	mostGrowth = 1.4 // of the object's size across the gap
	// mostRivals bounds the starts that one end is compared with, so that time grows with the number of tracks and not its square.
	mostRivals  = 500
	mostChoices = 4 // of them that are kept
)

// join says that one object goes on as another.
type join struct {
	before, after int
	cost          float64 // below 1
}

// trackEnd is an object's first or last box, with its pace there in pixels a frame.
type trackEnd struct {
	frame              int32
	x, y, dx, dy, size float64
}

func endOf(o *tracks.Object, last bool, frames int) trackEnd {
	end, inner := boxAt{o, 0}, boxAt{o, min(frames, len(o.Frames)-1)}
	if last {
		end.i, inner.i = len(o.Frames)-1, len(o.Frames)-1-inner.i
	}
	e := trackEnd{frame: end.frame(), size: max(end.width(), end.height())}
	e.x, e.y = end.centre()
	// The pace of a very short track is mostly jitter, and counts for less.
	x, y := inner.centre()
	elapsed := math.Copysign(max(math.Abs(float64(e.frame-inner.frame())), float64(frames)/2), float64(e.frame-inner.frame()))
	e.dx, e.dy = (e.x-x)/elapsed, (e.y-y)/elapsed
	return e
}

// findJoins pairs ends with starts of the same class, best first. Each is used once.
func findJoins(video *tracks.Video, longest int32) []join {
	objects, second := video.Objects, float64(usualGap(video))
	window := int(second) // frames from which a pace is taken
	starts, byStart := make([]trackEnd, len(objects)), make([]int, len(objects))
	for i := range objects {
		starts[i], byStart[i] = endOf(&objects[i], false, window), i
	}
	slices.SortStableFunc(byStart, func(a, b int) int { return cmp.Compare(starts[a].frame, starts[b].frame) })
	var candidates []join
	for before := range objects {
		end := endOf(&objects[before], true, window)
		first, _ := slices.BinarySearchFunc(byStart, end.frame+1, func(i int, frame int32) int { return cmp.Compare(starts[i].frame, frame) })
		own := len(candidates)
		for _, after := range byStart[first:min(first+mostRivals, len(byStart))] {
			if starts[after].frame-end.frame-1 > longest {
				break
			}
			cost := joinCost(end, starts[after], second)
			if cost < 1 && tracks.SameName(objects[before].Property(tracks.Class), objects[after].Property(tracks.Class)) {
				candidates = append(candidates, join{before, after, cost})
			}
		}
		slices.SortStableFunc(candidates[own:], cheaperFirst)
		candidates = candidates[:min(len(candidates), own+mostChoices)]
	}
	slices.SortStableFunc(candidates, cheaperFirst)
	ended, started := make([]bool, len(objects)), make([]bool, len(objects))
	return slices.DeleteFunc(candidates, func(j join) bool {
		if ended[j.before] || started[j.after] {
			return true
		}
		ended[j.before], started[j.after] = true, true
		return false
	})
}

func cheaperFirst(a, b join) int { return cmp.Compare(a.cost, b.cost) }

// joinCost is how far the two ends miss each other when both keep their pace, as a share of what is allowed.
func joinCost(end, start trackEnd, second float64) float64 {
	if end.size > mostGrowth*start.size || start.size > mostGrowth*end.size {
		return math.Inf(1)
	}
	elapsed := float64(start.frame - end.frame)
	miss := math.Hypot(end.x+(end.dx+start.dx)/2*elapsed-start.x, end.y+(end.dy+start.dy)/2*elapsed-start.y)
	// An object that leaves the frame is not the one that comes in there, going the other way.
	turn := math.Hypot(end.dx-start.dx, end.dy-start.dy) * elapsed / 4
	size := (end.size + start.size) / 2
	if size == 0 { // a point is taken to be as large as its travel in half a second
		size = (math.Hypot(end.dx, end.dy) + math.Hypot(start.dx, start.dy)) * second / 4
	}
	return (miss + turn) / (size*nearMiss*(1+elapsed/second) + math.SmallestNonzeroFloat64)
}

// stitch joins broken tracks under the id of their first piece, and returns the number of joins.
func stitch(video *tracks.Video, longest int32) int {
	joins := findJoins(video, longest)
	next, continues := map[int]int{}, map[int]bool{}
	for _, j := range joins {
		next[j.before], continues[j.after] = j.after, true
	}
	heirs := map[int]int{}
	for first := range next {
		if continues[first] {
			continue
		}
		pieces := []*tracks.Object{&video.Objects[first]}
		for i, more := next[first]; more; i, more = next[i] {
			pieces, heirs[i] = append(pieces, &video.Objects[i]), first
		}
		video.Objects[first] = concatenate(pieces)
	}
	for i := range heirs {
		video.Objects[i] = tracks.Object{}
	}
	dropEmptied(video, heirs)
	return len(joins)
}
