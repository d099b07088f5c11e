package ingest

import (
	"cmp"
	"slices"
)

// returns reports whether an object left at an edge of the frame, and is next seen at the same edge.
func (b *builder) returns(from, to rect, leaving vector) bool {
	frame, known := b.frame()
	margins := func(r rect) [4]float64 { return [4]float64{r.x1, r.y1, frame.x - r.x2, frame.y - r.y2} }
	outward := [4]float64{-leaving.x, -leaving.y, leaving.x, leaving.y}
	for edge := range outward {
		atEdge := margins(from)[edge] <= from.size()/4 && margins(to)[edge] <= to.size()/4
		if atEdge && (known || edge < 2 || 3*outward[edge] > leaving.length()) {
			return true
		}
	}
	return false
}

// isOutside recognizes a box that was not seen in the picture, but worked out.
func (b *builder) isOutside(box rect) bool {
	frame, _ := b.frame()
	return !box.touches(rect{0, 0, frame.x, frame.y})
}

// frame returns the frame's size where it is known by now, and otherwise how far the boxes reach.
func (b *builder) frame() (size vector, known bool) {
	options, source := &b.collector.options, b.video.source
	info := source.videos[b.video.name].info
	size = vector{float64(cmp.Or(options.Width, info.Width)), float64(cmp.Or(options.Height, info.Height))}
	switch units := source.units(); {
	case units == Fraction:
		return vector{1, 1}, true
	case units == Percent:
		return vector{100, 100}, true
	case size.x > 0:
		return size, true
	}
	if b.reach == nil {
		b.reach = b.reachOf(b.entries)
	}
	return *b.reach, false
}

func (b *builder) reachOf(entries []entry) *vector {
	var reach vector
	for _, e := range entries {
		box := b.rect(e)
		reach = vector{max(reach.x, box.x2), max(reach.y, box.y2)}
	}
	return &reach
}

// lookAround judges a growing video's frame, if its size is unknown, by the boxes around one step alone.
// Otherwise any later box could change the answer.
func (b *builder) lookAround(before, after []entry) {
	if b.collector.options.Growing {
		b.reach, b.smallest = b.reachOf(slices.Concat(before, after)), 0
		b.usualReach = b.reach
	}
}

// leastSize stands for the size of a point or a ball, whose own says nothing of how far it may stray.
func (b *builder) leastSize() float64 {
	if b.smallest == 0 {
		frame, _ := b.frame()
		b.smallest = max(frame.x, frame.y) / 40
	}
	return b.smallest
}

// mayBeOutside recognizes two small boxes beyond nearly all others, in a frame whose edge may lie before them.
func (b *builder) mayBeOutside(from, to rect) bool {
	if _, known := b.frame(); known || max(from.size(), to.size()) >= b.leastSize() {
		return false
	}
	if b.usualReach == nil {
		rights, bottoms := make([]float64, len(b.entries)), make([]float64, len(b.entries))
		for i, e := range b.entries {
			_, _, rights[i], bottoms[i] = b.corners(e)
		}
		slices.Sort(rights)
		slices.Sort(bottoms)
		b.usualReach = &vector{rights[len(rights)*9/10], bottoms[len(bottoms)*9/10]}
	}
	return min(from.x1, to.x1) > b.usualReach.x || min(from.y1, to.y1) > b.usualReach.y
}
