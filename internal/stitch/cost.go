package stitch

import (
	"math"

	"equivocal/tracks"
)

const (
	// A join may miss by this share of the object's size, and by as much again for each second of the gap.
	nearMiss   = 0.2
	mostGrowth = 1.4 // of the object's size across the gap
)

// trackEnd is an object's first or last box, with its velocity there in pixels a frame.
type trackEnd struct {
	frame              int32
	x, y, dx, dy, size float64
}

// endOf takes the velocity between the box at an end and an inner one.
func endOf(o *tracks.Object, end, inner, second int) trackEnd {
	centre := func(i int) (x, y float64) { return (o.X1[i] + o.X2[i]) / 2, (o.Y1[i] + o.Y2[i]) / 2 }
	e := trackEnd{frame: o.Frames[end], size: max(o.X2[end]-o.X1[end], o.Y2[end]-o.Y1[end])}
	e.x, e.y = centre(end)
	x, y := centre(inner)
	// The velocity of a very short track is mostly jitter, and counts for less.
	elapsed := float64(e.frame - o.Frames[inner])
	elapsed = math.Copysign(max(math.Abs(elapsed), float64(second)/2), elapsed)
	e.dx, e.dy = (e.x-x)/elapsed, (e.y-y)/elapsed
	return e
}

// endCache measures each track's ends once, when they are first needed.
type endCache struct {
	tracks Tracks
	second int
	ends   []trackEnds
}

type trackEnds struct {
	first, last      trackEnd
	measured, usable bool
}

func (c *endCache) of(track int) *trackEnds {
	if c.ends == nil {
		c.ends = make([]trackEnds, c.tracks.Len())
	}
	e := &c.ends[track]
	if e.measured {
		return e
	}
	e.measured = true
	if o := c.tracks.Boxes(track); o != nil {
		last := len(o.Frames) - 1
		inward := min(c.second, last)
		e.first, e.last, e.usable = endOf(o, 0, inward, c.second), endOf(o, last, last-inward, c.second), true
	}
	return e
}

func (c *endCache) cost(before, after int) float64 {
	a, b := c.of(before), c.of(after)
	if !a.usable || !b.usable {
		return math.Inf(1)
	}
	return joinCost(a.last, b.first, float64(c.second))
}

// joinCost is how far the two ends miss each other when both keep their velocity, as a share of what is allowed.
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
