package predicate

import (
	"math"

	"equivocal/scene"
	"equivocal/tracks"
)

// Below these speeds an object is at rest, and its velocity gives no heading.
const (
	restingWidths = 0.2 // box widths a second
	restingMetres = 0.5 // metres a second
)

// space is the picture or the world, with the columns of motion in it. Both are
// right-handed, so in the picture y points up. Rates are per second.
type space struct {
	x, y, vx, vy *column
	speed        *column
	moving       *column // 1 or 0; NaN where the speed is unknown
	acceleration *column // the change of speed
	turn         *column // degrees to the left; NaN near rest
	hx, hy       *column // the heading as a unit vector; NaN where unknown
	halfLane     *column // how far to the side another object may be and still be in line with this one
}

var (
	picture = newSpace(centreX, upward, nil, blend(restingWidths, width, 0, width), blend(0.5, width, 0, width))
	world   = newSpace(groundX, groundY, storedNumber(tracks.Heading), constant(restingMetres), constant(1.75))
)

func constant(value float64) *column {
	return newColumn(func(_ *track, out []float64) {
		for i := range out {
			out[i] = value
		}
	})
}

func newSpace(x, y, givenHeading, resting, halfLane *column) *space {
	s := &space{x: x, y: y, vx: rate(x), vy: rate(y), halfLane: halfLane}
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
	s.acceleration = rate(s.speed)
	s.turn = s.turning(rate(s.vx), rate(s.vy), resting)
	s.hx, s.hy = s.heading(givenHeading)
	return s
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
		if given != nil && t.stage.site.Ground == nil {
			for i, angle := range t.all(given) {
				if !math.IsNaN(angle) {
					hy[i], hx[i] = math.Sincos(angle)
				}
			}
		}
	})
}
