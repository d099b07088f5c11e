package predicate

import (
	"math"

	"equivocal/ground"
	"equivocal/scene"
	"equivocal/tracks"
)

var (
	givenHeading = storedNumber(tracks.Heading)

	// travelled is the running length of the path of an object's centre, from its first row here.
	travelled = newColumn(func(t *track, out []float64) {
		xs, ys := t.all(world.x), t.all(world.y)
		sum, last := 0.0, 0
		for i := range out {
			if !math.IsNaN(xs[i] + ys[i]) {
				if step := length(xs[i]-xs[last], ys[i]-ys[last]); step > 0 {
					sum += step
				}
				last = i
			}
			out[i] = sum
		}
	})
)

// postEncroachment is the time since either object last covered any of the ground that the other is now on.
// It is looked for only up to the threshold, and is undefined beyond.
func postEncroachment(out []float64, a, b rows, t *Test) {
	for i := range out {
		out[i] = undefined
	}
	reach := int32(math.Ceil(min(t.Threshold.Base(), scene.LookBack) * a.stage.FPS))
	arrivals(out, a, b, reach)
	arrivals(out, b, a, reach)
}

// arrivals lowers each row of out to the time since first was where second is, if that is at most reach frames.
func arrivals(out []float64, first, second rows, reach int32) {
	past, now, moving := newTrail(first.track), bodyOf(second.of), second.of(world.moving)
	oldest := 0
	for i := range out {
		row := first.from + i
		for past.frames[row]-past.frames[oldest] > reach {
			oldest++
		}
		if moving[i] != 1 {
			continue
		}
		if at, ok := past.lastTouch(now.footprint(i), row, oldest); ok {
			// On average the one left half a frame after it was last seen there, and the other came half a frame before it was.
			if time := float64(max(0, past.frames[row]-past.frames[at]-1)) / first.stage.FPS; !(out[i] <= time) {
				out[i] = time
			}
		}
	}
}

// trail is where an object has been.
type trail struct {
	body
	*track
	frames    []int32
	travelled []float64
}

func newTrail(t *track) trail { return trail{bodyOf(t.all), t, t.frames(), t.all(travelled)} }

// lastTouch finds the latest row, from newest back to oldest, in which the object touched a footprint.
func (t *trail) lastTouch(f ground.Footprint, newest, oldest int) (row int, ok bool) {
	for row = newest; row >= oldest; row-- {
		// The object cannot have touched until it is as far back along its path as it is now clear of f.
		room := t.room(&f, row)
		if room > 0 {
			until := t.travelled[row] - room
			if until < t.travelled[oldest] {
				return 0, false
			}
			for row > oldest && t.travelled[row-1] > until {
				row--
			}
			continue
		}
		was, is := t.footprintBefore(row, newest), f
		orient(&was, &is)
		if apart := was.Centre.Minus(is.Centre); sizeless(&was, &is) && apart.Dot(apart) <= contact*contact || was.Touches(&is) {
			return row, true
		}
	}
	return 0, false
}

// room is a lower bound on the gap between a footprint and the object in a row, whichever way either faces.
func (t *trail) room(f *ground.Footprint, row int) float64 {
	const slack = 0.25 // metres, for a size that changes along the track
	reach := max(contact, length(f.HalfLength, f.HalfBreadth)+length(t.halfLength[row], t.halfBreadth[row]))
	return length(t.x[row]-f.Centre.X, t.y[row]-f.Centre.Y) - reach - slack
}

// footprintBefore is the footprint in a row up to scene.LookBack before the row now. A heading that comes from
// motion is the present one, not one that was held, and is read late enough to need no frames from further back.
func (t *trail) footprintBefore(row, now int) ground.Footprint {
	f := t.footprint(row)
	if t.stage.site.Ground == nil && !math.IsNaN(t.all(givenHeading)[row]) {
		return f
	}
	before, _ := scene.Context(t.stage.FPS)
	for row < now && int(t.frames[now]-t.frames[row]) > before-scene.Smoothing(t.stage.FPS) {
		row++
	}
	if f.Facing.X = undefined; t.all(world.moving)[row] == 1 {
		speed := t.all(world.speed)[row]
		f.Facing = ground.Point{X: t.all(world.vx)[row] / speed, Y: t.all(world.vy)[row] / speed}
	}
	return f
}
