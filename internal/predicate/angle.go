package predicate

import (
	"math"

	"equivocal/internal/scene"
)

// conflictAngle is that between two objects' headings, each as it passed the place of their encroachment.
// Their headings at one time would differ for a follower in a bend.
func conflictAngle(out []float64, a, b rows, t *Test) {
	a.stage.cutoff = scene.LookBack
	postEncroachment(out, a, b, t)
	first, second := newTrail(a), newTrail(b)
	for i, time := range out {
		if math.IsNaN(time) {
			continue
		}
		angle, since := first.angleTo(&second, i)
		if other, otherSince := second.angleTo(&first, i); otherSince < since || otherSince == since && other < angle {
			angle = other
		}
		out[i] = angle
	}
}

// angleTo compares the second's heading in one of its rows with this object's at that place.
// It also gives the frames since this one left the place.
func (t *trail) angleTo(second *trail, i int) (angle float64, since int32) {
	if !second.moves(second.from + i) {
		return undefined, math.MaxInt32
	}
	var f arrival
	second.arrive(&f, second.from+i)
	now, reach := t.from+i, int32(math.Ceil(scene.LookBack*t.stage.FPS))
	since, nearest, least := math.MaxInt32, -1, math.Inf(1)
	beyond := 1.001 * (t.footprintRadius() + second.footprintRadius())
	t.bodies()
	for row := now; row >= 0 && t.frames[now]-t.frames[row] <= reach; row-- {
		apart := norm(t.centre(row).Minus(f.Centre))
		if apart > beyond || apart >= least || !t.touches(&f, row, now) {
			continue
		}
		since = min(since, t.frames[now]-t.frames[row])
		if known := t.headingRow(row, now); apart < least && t.onCourse(known) {
			nearest, least = known, apart
		}
	}
	if nearest < 0 {
		return undefined, since
	}
	turn := t.turnAt(f.Centre, f.Facing, nearest, now)
	if turn > alignedTurn && t.led(second, i, max(f.girth/2, f.HalfBreadth)) {
		turn = 0
	}
	return turn * (180 / math.Pi), since
}

// alignedTurn is the most by which a follower's heading differs from its leader's at the same place.
const alignedTurn = 15 * math.Pi / 180

// led reports whether the second was lately on this object's path, to within some metres, and facing along it.
// Their paths then part rather than meet, whichever of them turns off.
func (t *trail) led(second *trail, i int, aside float64) bool {
	now, secondNow := t.from+i, second.from+i
	stride := max(1, int(t.stage.FPS/5))
	for past := secondNow; past >= 0 && t.frames[now]-second.frames[past] <= t.trusted; past -= stride {
		if !second.onCourse(past) {
			continue
		}
		at, nearest, least := second.centre(past), -1, math.Inf(1)
		for row := now; row >= 0 && t.frames[now]-t.frames[row] <= t.trusted; row -= stride {
			if apart := norm(t.centre(row).Minus(at)); apart < least && t.onCourse(row) {
				nearest, least = row, apart
			}
		}
		if nearest >= 0 && math.Abs(t.facing(nearest).Cross(at.Minus(t.centre(nearest)))) <= aside &&
			t.turnAt(at, second.facing(past), nearest, now) <= alignedTurn {
			return true
		}
	}
	return false
}

// turnAt is the angle, in radians, between a heading at a place and the object's own as it passed there, near a row.
func (t *trail) turnAt(place, heading point, row, now int) float64 {
	return math.Abs(math.Remainder(turnFrom(heading, t.facing(row))-t.turnSince(place, row, now), 2*math.Pi))
}

// turnSince estimates how far the object turned between passing a place and a row, from how it went on turning.
// It may have passed before it came into view, or longer ago than can be looked back.
func (t *trail) turnSince(place point, row, now int) float64 {
	past := t.centre(row).Minus(place).Dot(t.facing(row))
	for later := row + 1; later <= now && past > 0; later++ {
		if gone := norm(t.centre(later).Minus(t.centre(row))); gone >= past && t.onCourse(later) {
			return turnFrom(t.facing(row), t.facing(later)) * past / gone
		}
	}
	return 0
}

func (t *trail) centre(row int) point { return point{X: t.body.x[row], Y: t.body.y[row]} }

func (t *trail) facing(row int) point { return point{X: t.body.hx[row], Y: t.body.hy[row]} }

// turnFrom is in radians, to the left.
func turnFrom(from, to point) float64 { return math.Atan2(from.Cross(to), from.Dot(to)) }
