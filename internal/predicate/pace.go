package predicate

import (
	"math"

	"equivocal/internal/calibration"
	"equivocal/internal/scene"
)

var slowVX, slowVY = rateOver(groundX, 2), rateOver(groundY, 2)

// pace is the speed in the world that thresholds are compared with.
//
// Through a calibrated camera a pixel of jitter is centimetres on the ground, which over one second
// is a large share of a walker's speed. So the speed over two seconds is taken instead, wherever
// jitter explains the difference between the two. A real change of speed does not pass that test.
var pace = newColumn(func(t *track, out []float64) {
	const (
		deviations = 4
		harmless   = 0.03 // jitter that can explain only this share of the speed is left alone
	)
	copy(out, t.all(world.speed))
	plane, frames, reach := t.stage.site.Ground, t.frames(), int32(scene.Smoothing(t.stage.FPS))
	if plane == nil {
		return
	}
	xs, ys, from, to := t.all(centreX), t.all(bottom), 0, 0
	var n int
	var spread float64
	var vx, vy []float64
	for i, speed := range out {
		for to < len(frames) && frames[to]-frames[i] <= reach {
			to++
		}
		for frames[i]-frames[from] > reach {
			from++
		}
		// The variance of a least-squares slope through n evenly spaced points is 12 / n³ of theirs.
		if n != to-from {
			n = to - from
			spread = math.Sqrt(12 / float64(n*n*n))
		}
		explained := deviations * plane.Scale(calibration.Point{X: xs[i], Y: ys[i]}) * t.stage.FPS * spread
		if explained > harmless*speed {
			if vx == nil {
				vx, vy = t.all(slowVX), t.all(slowVY)
			}
			if slow := length(vx[i], vy[i]); math.Abs(slow-speed) < explained {
				out[i] = slow
			}
		}
	}
})

// measuredSpeed is the column that Stopped and Moving read.
func measuredSpeed(in *space) *column {
	if in == world {
		return pace
	}
	return in.speed
}
