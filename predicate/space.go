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
	turn         *column // degrees to the left; NaN at rest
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
		vx, vy := t.all(s.vx), t.all(s.vy)
		for i := range out {
			out[i] = length(vx[i], vy[i])
		}
	})
	s.moving = combined(s.speed, resting, func(speed, resting float64) float64 { return flag(speed > resting) + 0*speed })
	s.acceleration = rate(s.speed)
	s.turn = s.turning(rate(s.vx), rate(s.vy))
	s.hx, s.hy = s.heading(s.vx, givenHeading, math.Cos), s.heading(s.vy, givenHeading, math.Sin)
	return s
}

func (s *space) turning(accelerationX, accelerationY *column) *column {
	return newColumn(func(t *track, out []float64) {
		vx, vy, ax, ay, moving := t.all(s.vx), t.all(s.vy), t.all(accelerationX), t.all(accelerationY), t.all(s.moving)
		for i := range out {
			if out[i] = undefined; moving[i] == 1 {
				out[i] = (vx[i]*ay[i] - vy[i]*ax[i]) / (vx[i]*vx[i] + vy[i]*vy[i]) * (180 / math.Pi)
			}
		}
	})
}

// heading is one component of the way an object faces: as the tracks give it,
// or else the way it moves or, for two seconds after it stops, last moved.
func (s *space) heading(velocity, given *column, component func(float64) float64) *column {
	return newColumn(func(t *track, out []float64) {
		v, speed, moving, frames := t.all(velocity), t.all(s.speed), t.all(s.moving), t.frames()
		held, heldUntil, hold := undefined, 0, 4*scene.Smoothing(t.stage.FPS)
		for i := range out {
			if moving[i] == 1 {
				held, heldUntil = v[i]/speed[i], int(frames[i])+hold
			} else if int(frames[i]) > heldUntil {
				held = undefined
			}
			out[i] = held
		}
		if given != nil && t.stage.site.Ground == nil {
			for i, angle := range t.all(given) {
				if !math.IsNaN(angle) {
					out[i] = component(angle)
				}
			}
		}
	})
}

// grain is how finely rate reads a column. Its running sums are integers, so
// they are exact, and do not depend on where the segment was cut.
const grain = 1 << 14

// rate is a column's change per second: the least-squares slope over half a second on each side.
func rate(of *column) *column { return rateOver(of, 1) }

// rateOver is rate over so many half seconds on each side.
func rateOver(of *column, halves int) *column {
	return newColumn(func(t *track, out []float64) {
		values, frames := t.all(of)[:len(out)], t.frames()[:len(out)]
		reach, perSecond := int64(halves*scene.Smoothing(t.stage.FPS)), t.stage.FPS/grain
		enough := max(2, reach/2+1)
		var n, sumF, sumFF, sumV, sumFV int64
		from, to := 0, 0
		for i, frame := range frames {
			for ; to < len(frames) && int64(frames[to]) <= int64(frame)+reach; to++ {
				if value := values[to]; !math.IsNaN(value) {
					f, v := int64(frames[to]), int64(value*grain)
					n, sumF, sumFF, sumV, sumFV = n+1, sumF+f, sumFF+f*f, sumV+v, sumFV+f*v
				}
			}
			for ; int64(frames[from]) < int64(frame)-reach; from++ {
				if value := values[from]; !math.IsNaN(value) {
					f, v := int64(frames[from]), int64(value*grain)
					n, sumF, sumFF, sumV, sumFV = n-1, sumF-f, sumFF-f*f, sumV-v, sumFV-f*v
				}
			}
			if out[i] = undefined; n >= enough {
				out[i] = float64(n*sumFV-sumF*sumV) * perSecond / float64(n*sumFF-sumF*sumF)
			}
		}
	})
}
