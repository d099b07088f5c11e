package ingest

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/internal/stitch"
)

const (
	// An object may be this many of its sizes from where it was, beyond what its speed explains.
	jumpSizes  = 2
	speedSlack = 1.25
	// longestCoast is the most seconds of a gap for which an object is taken to have kept its speed.
	longestCoast = 4
	// sideBoxes is how many boxes on each side of a gap give the speed there.
	sideBoxes = 6
	leastSide = 3
	// strollSizes is how many of its sizes a second any object may go while it is not seen.
	strollSizes = 0.5
)

// splitAtJumps gives a new id, such as 7-2, to what follows a jump that one object could not have made.
func (b *builder) splitAtJumps(all []track) []track {
	for i := range all {
		id, entries := all[i].id, all[i].entries
		jumps := b.findJumps(entries)
		pieces := jumps.Pieces(len(entries))
		if pieces == nil {
			continue
		}
		var objects [][]entry
		for _, e := range entries {
			object := pieces[pieceAt(pieces, e.frame)].Object
			if object == len(objects) {
				objects = append(objects, nil)
			}
			objects[object] = append(objects[object], e)
		}
		var names []string
		for n, entries := range objects[1:] {
			names = append(names, b.newID(PieceID(id, n+1)))
			all = append(all, track{names[n], entries})
		}
		all[i].entries = objects[0]
		put(&b.collector.renames.pieces, id, names)
		b.collector.Report.Change("objects that took over an id after a jump, named ID-2 and so on", len(names))
	}
	return all
}

// findJumps judges each step of an id's entries.
func (b *builder) findJumps(entries []entry) (jumps Jumps) {
	starts, previous, second := []int{0}, b.rect(entries[0]), int32(b.second())
	for i := 1; i < len(entries); i++ {
		box := b.rect(entries[i])
		switch {
		case followsOn(previous, box, entries[i].frame-entries[i-1].frame, second):
		case b.isJump(entries[:i], entries[i:]) && !slices.ContainsFunc(entries[max(0, i-sideBoxes):i], b.isBall):
			starts, jumps.At = append(starts, i), append(jumps.At, entries[i].frame)
		case i > 1 && b.strays(entries[i-2:i+1]):
			jumps.Strays = append(jumps.Strays, entries[i].frame)
		}
		previous = box
	}
	starts = append(starts, len(entries))
	for i := 2; i+1 < len(starts); i++ {
		if piece := entries[starts[i]:starts[i+1]]; b.resumes(entries[starts[i-2]:starts[i-1]], piece) {
			jumps.Resumed = append(jumps.Resumed, piece[0].frame)
		}
	}
	return jumps
}

// followsOn recognizes the usual step, which needs no closer look.
func followsOn(from, to rect, elapsed, second int32) bool {
	return to.touches(from) && elapsed <= second
}

// strays reports whether the last of three boxes, after no gap, is clear of where the first two were heading.
func (b *builder) strays(three []entry) bool {
	b.lookAround(three, nil)
	size := b.rect(three[2]).size()
	return three[2].frame-three[1].frame <= three[1].frame-three[0].frame &&
		b.miss(three) > cmp.Or(size, b.leastSize())
}

// miss is how far the last of three boxes is from where the first two were heading.
func (b *builder) miss(three []entry) float64 {
	change := b.velocity(three[1], three[2]).minus(b.velocity(three[0], three[1]))
	return change.length() * float64(three[2].frame-three[1].frame)
}

// resumes reports whether a piece goes on from the object that had the id just before another borrowed it.
func (b *builder) resumes(object, piece []entry) bool {
	return int(piece[0].frame-object[len(object)-1].frame) <= b.second() && !b.isJump(object, piece)
}

// isJump reports whether the first box of after is too far from the last of before for the speed on either side.
func (b *builder) isJump(before, after []entry) bool {
	before, after = before[max(0, len(before)-sideBoxes):], after[:min(len(after), sideBoxes)]
	b.lookAround(before, after)
	end, start := before[len(before)-1], after[0]
	from, to := b.rect(end), b.rect(start)
	way := to.centre().minus(from.centre())
	distance, elapsed := way.length(), float64(start.frame-end.frame)
	excess := distance - b.leeway(from, to, elapsed)
	if min(len(before), len(after)) < leastSide { // its speed is known on one side only, so ask for twice as much
		excess -= distance / 2
	} else if b.classChanges(before, after) && (!from.sizedLike(to) || !b.staysOnCourse(before, after)) {
		return excess > 0 || isPerson(b.class(end)) != isPerson(b.class(start)) && !from.coincides(to)
	}
	if excess <= 0 || max(len(before), len(after)) < leastSide || b.staysOnCourse(before, after) {
		return false
	}
	leaving, arriving := b.usualVelocity(before), b.usualVelocity(after)
	speed := max(leaving.length(), arriving.length())
	if speed == 0 && elapsed == 1 { // a tracker's boxes are never quite still, so these were placed by hand
		return false
	}
	if int(elapsed) > b.second() { // given long enough any speed would do, so it must be the right way
		speed = max(0, leaving.dot(way), arriving.dot(way)) / distance
	}
	travel := speedSlack * speed * min(elapsed, float64(longestCoast*b.second()))
	stroll := strollSizes * max(from.size(), to.size()) * min(elapsed/b.rate(), longestCoast)
	unseen := elapsed > 1 || b.isOutside(from) || b.isOutside(to)
	return excess > max(travel, stroll) && (!unseen || !b.returns(from, to, leaving)) && !b.mayBeOutside(from, to)
}

// leeway is how far apart two boxes of an object that stands still may be.
func (b *builder) leeway(from, to rect, elapsed float64) float64 {
	size := max(from.size(), to.size(), b.leastSize())
	if elapsed == 1 { // a large box does not waver in proportion
		return min(jumpSizes*size, size+2*jumpSizes*b.leastSize())
	}
	return jumpSizes * size
}

// staysOnCourse reports whether an object is next seen where its speed was taking it, and goes on as it did.
func (b *builder) staysOnCourse(before, after []entry) bool {
	if min(len(before), len(after)) < leastSide {
		return false
	}
	end := before[len(before)-1]
	across := b.velocity(end, after[0])
	tolerance := across.length()/4 + b.rect(end).size()/2/float64(after[0].frame-end.frame)
	return b.velocity(before[0], end).minus(across).length() <= tolerance &&
		b.velocity(after[0], after[len(after)-1]).minus(across).length() <= tolerance
}

// isBall recognizes what is struck or thrown, and so may be next seen anywhere.
func (b *builder) isBall(e entry) bool {
	class := b.class(e)
	return strings.HasSuffix(class, "ball") || class == "puck" || class == "shuttlecock" || class == "frisbee"
}

// classChanges reports whether no class is on both sides.
func (b *builder) classChanges(before, after []entry) bool {
	return !slices.ContainsFunc(before, func(x entry) bool {
		class := b.class(x)
		agrees := func(y entry) bool { return cmp.Or(b.class(y), class) == class }
		return class == "" || slices.ContainsFunc(after, agrees)
	})
}

func (b *builder) velocity(from, to entry) vector {
	return b.rect(to).centre().minus(b.rect(from).centre()).over(float64(to.frame - from.frame))
}

// usualVelocity is that of the step of median speed, which another jump nearby does not change.
func (b *builder) usualVelocity(entries []entry) vector {
	var steps [sideBoxes]vector
	n := len(entries) - 1
	for i := range n {
		steps[i] = b.velocity(entries[i], entries[i+1])
	}
	slices.SortFunc(steps[:n], func(v, w vector) int { return cmp.Compare(v.dot(v), w.dot(w)) })
	return steps[max(0, n-1)/2]
}

func (b *builder) second() int { return stitch.Second(b.rate()) }

// rate is the frame rate, or a usual one if that is not known by now.
func (b *builder) rate() float64 {
	if b.grid != nil {
		return b.grid.fps
	}
	return cmp.Or(b.collector.options.FPS, b.video.source.videos[b.video.name].info.FPS, float64(stitch.Second(0)))
}
