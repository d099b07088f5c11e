package predicate

import (
	"math"

	"equivocal/internal/calibration"
	"equivocal/internal/scene"
)

// Through a calibrated camera a pixel of jitter is centimetres on the ground, and near the horizon metres.
const (
	gentleAcceleration = 1 // metres a second, each second: the default threshold
	// The slope of a slope over a second has this many times its noise.
	accelerationNoise = 2.03
	noiseDeviations   = 5 // beyond which a value is more than jitter
)

var (
	speedNoise, slowNoise = slopeNoise(1, (*track).allRows), slopeNoise(2, (*track).ownRows)
	slowVX, slowVY        = rateOver(uncutGroundX, 2), rateOver(uncutGroundY, 2)
)

// slopeNoise is the standard deviation, in metres a second, that jitter gives a velocity over so many half
// seconds on each side. It takes the jitter from the boxes, but as a pixel at least. It is empty without a calibration,
// and holds only the rows that are wanted.
func slopeNoise(halves int, wanted func(*track) (from, to int)) *column {
	return newOptionalColumn(func(t *track) []float64 {
		plane := t.stage.site.Ground
		if plane == nil {
			return nil
		}
		out, frames, reach := t.stage.work.numbers.Take(t.Rows), t.frames(), int32(halves*scene.Smoothing(t.stage.FPS))
		xs, ys, roughness := t.all(centreX), t.all(bottom), t.all(roughnessSum)
		var from, to, bends int
		var length int32
		var perBend, spread float64 // which change only with the window
		for i, end := wanted(t); i < end; i++ {
			for to+1 < len(frames) && frames[to+1]-frames[i] <= reach {
				to++
			}
			for frames[i]-frames[from] > reach {
				from++
			}
			if bends != to-from-1 || length != frames[to]-frames[from]+1 {
				bends, length = to-from-1, frames[to]-frames[from]+1
				// A second difference has six times the variance, and a least-squares slope
				// through n points over a length has 12 / (n length²) of theirs.
				perBend, spread = 1/float64(6*bends), t.stage.FPS*math.Sqrt(12/float64(bends+2))/float64(length)
			}
			jitter := 1.0
			if bends > 0 {
				if variance := (roughness[to] - roughness[from+1]) * perBend; variance > 1 {
					jitter = math.Sqrt(variance)
				}
			}
			// Near the horizon the scale changes within the jitter, so it is taken at the far side of that.
			out[i] = plane.Scale(calibration.Point{X: xs[i], Y: ys[i] - noiseDeviations*jitter}) * jitter * spread
		}
		return out
	})
}

// roughnessSum is the running sum of the squared second differences of a box's bottom.
// They are whole numbers, so that differences of the sum do not depend on where the segment was cut.
var roughnessSum = newColumn(func(t *track, out []float64) {
	const largest = 1 << 20
	ys, frames, sum := t.all(bottom), t.frames(), int64(0)
	for i := range out {
		if i >= 2 && frames[i]-frames[i-1] == frames[i-1]-frames[i-2] {
			if bend := ys[i] - 2*ys[i-1] + ys[i-2]; bend*bend < largest {
				sum += int64(float64(bend*bend) + 0.5)
			} else {
				sum += largest
			}
		}
		out[i] = float64(sum)
	}
})

// couldBeJitter reports whether noise may be all there is to a value that would otherwise pass for motion, or for rest.
func couldBeJitter(value, noise, resting float64) bool {
	return value < noiseDeviations*noise && (value >= resting || noise >= resting)
}

// plainlyMoves spares most rows a square root and couldBeJitter.
func plainlyMoves(vx, vy, noise float64) bool {
	return math.Abs(vx) >= noiseDeviations*noise || math.Abs(vy) >= noiseDeviations*noise
}

// shareOfNoise is how much of a velocity's noise, which lies mostly along the line of sight, reaches its speed.
func (t *track) shareOfNoise(in *space, row int, noise float64) float64 {
	plane, x, y := t.stage.site.Ground, t.all(centreX)[row], t.all(bottom)[row]
	at, velocity := plane.Ground(point{X: x, Y: y}), point{X: t.all(in.vx)[row], Y: t.all(in.vy)[row]}
	across, down := plane.Ground(point{X: x + 1, Y: y}).Minus(at), plane.Ground(point{X: x, Y: y + 1}).Minus(at)
	speed := norm(velocity)
	along := length(across.Dot(velocity), down.Dot(velocity)) / (speed * norm(down))
	// The way that it goes is itself unsure, by the noise over the speed.
	if share := along + 2*noise/speed; share < 1 {
		return share
	}
	return 1
}

// pace is the speed in the world that thresholds are compared with. It holds only the segment's own rows.
//
// Over one second, jitter is a large share of a walker's speed. So the speed over two seconds is taken
// instead, wherever jitter explains the difference between the two. A real change of speed does not pass that test.
var pace = newColumn(func(t *track, out []float64) {
	const (
		deviations = 4
		harmless   = 0.03 // jitter that can explain only this share of the speed is left alone
	)
	copy(out, t.all(world.speed))
	var vx, vy, slowVXs, slowVYs, slowNoises []float64
	noises := t.all(speedNoise)
	if len(noises) == 0 {
		return
	}
	for i, end := t.ownRows(); i < end; i++ {
		explained := deviations * noises[i]
		if explained <= harmless*out[i] {
			continue
		}
		if vx == nil {
			vx, vy = t.all(world.slopeX), t.all(world.slopeY)
			slowVXs, slowVYs, slowNoises = t.all(slowVX), t.all(slowVY), t.all(slowNoise)
		}
		slow := length(slowVXs[i], slowVYs[i])
		if math.Abs(slow-length(vx[i], vy[i])) < explained {
			if out[i] = slow; couldBeJitter(slow, slowNoises[i], t.all(world.resting)[i]) {
				out[i] = undefined
			}
		}
	}
})

// leastPace gives the rows whose pace is lost in jitter their speed across the line of sight, where that is not.
// Far away, a pixel across is a small part of the ground that a pixel down is.
func leastPace(paces []float64, a rows) {
	plane := a.stage.site.Ground
	if a.space != world || plane == nil || allKnown(paces) {
		return
	}
	xs, ys, vx, widths, noises := a.of(centreX), a.of(bottom), a.of(seenVX), a.of(width), a.of(speedNoise)
	cut := a.all(cutOnGround)
	for i, speed := range paces {
		if !math.IsNaN(speed) || len(cut) > 0 && cut[a.from+i] != 0 {
			continue
		}
		foot, seen := point{X: xs[i], Y: ys[i]}, math.Abs(vx[i])
		if !(seen > restingWidths*widths[i] && seen > noiseDeviations*noises[i]/plane.Scale(foot)) {
			continue
		}
		at := plane.Ground(foot)
		across := plane.Ground(point{X: foot.X + 1, Y: foot.Y}).Minus(at)
		down := plane.Ground(point{X: foot.X, Y: foot.Y + 1}).Minus(at)
		if least := seen * math.Abs(across.Cross(down)) / norm(down); least > restingMetres {
			paces[i] = least
		}
	}
}

// measuredSpeed is the column that Stopped and Moving read.
func measuredSpeed(in *space) *column {
	if in == world {
		return pace
	}
	return in.speed
}
