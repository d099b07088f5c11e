package predicate

import (
	"cmp"
	"math"
	"sync"

	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Below these speeds an object is at rest, and its velocity gives no heading.
const (
	restingWidths = 0.2 // box widths a second
	restingMetres = 0.5 // metres a second
	restingPixels = 10  // a second
)

const halfLaneMetres = 1.75

// space is the picture or the world, with the columns of motion in it. Both are
// right-handed, so in the picture y points up. Rates are per second.
type space struct {
	x, y, vx, vy   *column
	slopeX, slopeY *column // the velocity, even where it is an artefact
	cut            *column // NaN where the frame's edge falsifies it; empty if nowhere
	speed          *column
	resting        *column // the speed up to which it is at rest
	moving         *column // 1 or 0; NaN where the speed is unknown
	acceleration   *column // the change of speed
	turn           *column // degrees to the left; NaN near rest
	hx, hy         *column // the heading as a unit vector; NaN where unknown
	halfLane       *column // how far to the side another object may be and still be in line with this one
}

var (
	givenHeading = storedNumber(tracks.Heading)

	picture = newSpace(view{
		x: centreX, y: upward, cut: cutInPicture, noise: newOptionalColumn(func(*track) []float64 { return nil }),
		resting: blend(restingWidths, width, 0, width), halfLane: blend(0.5, width, 0, width),
	})
	world = newSpace(view{
		x: groundX, y: groundY, cut: cutOnGround, noise: speedNoise, heading: givenHeading,
		resting: restingOnGround, halfLane: onOwnScale(halfLaneMetres, 0.5, math.Inf(1)),
	})
)

// view is what a space is made from.
type view struct {
	x, y, heading     *column
	cut, noise        *column // where the frame's edge, and how much jitter, falsify a velocity
	resting, halfLane *column
}

// restingOnGround is zero on a small map, as it is for a point in a picture.
var restingOnGround = func() *column {
	usual := onOwnScale(restingMetres, restingWidths, restingPixels)
	return newOptionalColumn(func(t *track) []float64 {
		speeds := t.all(usual)
		if t.stage.Flags&scene.SmallMap != 0 {
			clear(speeds)
		}
		return speeds
	})
}()

// onOwnScale is so many metres, but from straight above no more than so many box widths, or for a point, pixels.
func onOwnScale(metres, widths, pixels float64) *column {
	return newColumn(func(t *track, out []float64) {
		for i := range out {
			out[i] = metres
		}
		site := t.stage.site
		if site.Ground == nil || !site.Overhead {
			return
		}
		scale := site.Ground.Scale(point{})
		for i, width := range t.all(width)[:len(out)] {
			out[i] = min(metres, scale*cmp.Or(widths*width, pixels))
		}
	})
}

func newSpace(v view) *space {
	s := &space{x: v.x, y: v.y, cut: v.cut, resting: v.resting, halfLane: v.halfLane}
	s.slopeX, s.slopeY = rate(uncut(v.x, v.cut)), rate(uncut(v.y, v.cut))
	resting, artefacts := v.resting, s.artefacts(v)
	s.vx, s.vy = uncut(s.slopeX, artefacts), uncut(s.slopeY, artefacts)
	s.speed = newColumn(func(t *track, out []float64) {
		vx, vy := t.all(s.vx)[:len(out)], t.all(s.vy)[:len(out)]
		for i := range out {
			out[i] = length(vx[i], vy[i])
		}
	})
	s.moving = newColumn(func(t *track, out []float64) {
		speed, resting := t.all(s.speed)[:len(out)], t.all(resting)[:len(out)]
		for i := range out {
			out[i] = flag(speed[i] > resting[i]) + 0*speed[i]
		}
	})
	s.acceleration = s.accelerating(rate(s.speed), v)
	s.turn = s.turning(rate(s.vx), rate(s.vy), resting)
	s.hx, s.hy = s.heading(v.heading)
	return s
}

// artefacts is NaN where a velocity was not measured, and 0 elsewhere. It is empty if all were.
func (s *space) artefacts(v view) *column {
	return newOptionalColumn(func(t *track) (unknown []float64) {
		cut, noise := t.all(v.cut), t.all(v.noise)
		if len(cut)+len(noise) == 0 {
			return nil
		}
		vx, vy, resting := t.all(s.slopeX), t.all(s.slopeY), t.all(v.resting)
		for i := range vx {
			if (len(cut) == 0 || cut[i] == 0) && (len(noise) == 0 || plainlyMoves(vx[i], vy[i], noise[i])) {
				continue
			}
			// A slope reaches a little way into the rows that are cut. Only rest is taken on trust there.
			speed := length(vx[i], vy[i])
			if speed > resting[i] && t.staysCut(cut, i) ||
				len(noise) > 0 && couldBeJitter(speed, noise[i], resting[i]) {
				unknown = t.markUnknown(unknown, i)
			}
		}
		return unknown
	})
}

// accelerating is the change of speed, where the speed is known and the change is more than jitter.
func (s *space) accelerating(change *column, v view) *column {
	return newOptionalColumn(func(t *track) []float64 {
		values, noise := t.all(change), t.all(v.noise)
		if len(t.all(v.cut))+len(noise) == 0 {
			return values
		}
		for i, speed := range t.all(s.speed) {
			hidden := func(share float64) bool {
				return couldBeJitter(math.Abs(values[i]), share*accelerationNoise*noise[i], gentleAcceleration)
			}
			if math.IsNaN(speed) || len(noise) > 0 && hidden(1) && hidden(t.shareOfNoise(s, i, noise[i])) {
				values[i] = undefined
			}
		}
		return values
	})
}

// turning is known only where the object keeps moving for half a second on each side.
// Near rest, a little noise swings the direction of the velocity right round.
func (s *space) turning(accelerationX, accelerationY, resting *column) *column {
	return newColumn(func(t *track, out []float64) {
		vx, vy, ax, ay := t.all(s.vx), t.all(s.vy), t.all(accelerationX), t.all(accelerationY)
		speed, rest, frames, reach := t.all(s.speed), t.all(resting), t.frames(), scene.Smoothing(t.stage.FPS)
		ahead, unsureUntil, margin := 0, -1, 1.0
		if t.stage.Flags&scene.Moving != 0 {
			margin = 1.5 // errors in the camera's poses make parked cars creep
		}
		for i := range out {
			for ; ahead < len(frames) && int(frames[ahead]) <= int(frames[i])+reach; ahead++ {
				if !(speed[ahead] > margin*rest[ahead]) {
					unsureUntil = int(frames[ahead]) + reach
				}
			}
			if out[i] = undefined; int(frames[i]) > unsureUntil {
				out[i] = (vx[i]*ay[i] - vy[i]*ax[i]) / (vx[i]*vx[i] + vy[i]*vy[i]) * (180 / math.Pi)
			}
		}
	})
}

// heading is the way an object faces: as the tracks give it, or else the way
// it moves or, for two seconds after it stops, last moved.
func (s *space) heading(given *column) (hx, hy *column) {
	return newColumnPair(func(t *track, hx, hy []float64) {
		n := len(hx)
		var angles []float64
		if given != nil && t.stage.site.Ground == nil {
			if angles = t.all(given); allKnown(angles) {
				directions(hx, hy, angles)
				return
			}
		}
		vx, vy, speed, moving, frames := t.all(s.vx)[:n], t.all(s.vy)[:n], t.all(s.speed)[:n], t.all(s.moving)[:n], t.frames()[:n]
		x, y, heldUntil, hold := undefined, undefined, 0, 4*scene.Smoothing(t.stage.FPS)
		for i := range hx {
			if moving[i] == 1 {
				inverse := 1 / speed[i]
				x, y, heldUntil = vx[i]*inverse, vy[i]*inverse, int(frames[i])+hold
			} else if int(frames[i]) > heldUntil {
				x, y = undefined, undefined
			}
			hx[i], hy[i] = x, y
		}
		directions(hx, hy, angles)
	})
}

// milliradians holds the cosine and sine of each from -π to π, which are the headings that imports store.
var milliradians = sync.OnceValue(func() (table *[2*halfTurn + 1][2]float64) {
	table = new([2*halfTurn + 1][2]float64)
	for i := range table {
		table[i][1], table[i][0] = math.Sincos(float64(i-halfTurn) / 1000)
	}
	return table
})

const halfTurn = 3142

// directions writes the unit vector of each angle that is known.
func directions(xs, ys, angles []float64) {
	if len(angles) == 0 {
		return
	}
	table := milliradians()
	for i, angle := range angles {
		if at := int(angle*1000 + halfTurn + 0.5); at >= 0 && at < len(table) && math.Abs(float64(at-halfTurn)-angle*1000) < 1e-9 {
			xs[i], ys[i] = table[at][0], table[at][1]
		} else if !math.IsNaN(angle) {
			ys[i], xs[i] = math.Sincos(angle)
		}
	}
}
