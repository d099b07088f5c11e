package predicate

import (
	"math"

	"equivocal/internal/simd"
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
		out, jitter, spread := t.blank(), t.blank(), t.blank()
		from, to := wanted(t)
		t.jitter(jitter, spread, from, to, halves*t.stage.smoothing)
		// Near the horizon the scale changes within the jitter, so it is taken at the far side of that.
		noise := out[from:to]
		weightedSumEach(noise, t.all(bottom)[from:], jitter[from:], 1, -noiseDeviations)
		plane.Scales(noise, t.all(centreX)[from:], noise)
		productEach(noise, noise, jitter[from:], spread[from:])
		return out
	})
}

//simd:kernel
func product(a, b, c float64) float64 { return a * b * c }

// jitter writes jitterIn for some rows, with windows of so many frames on each side.
func (t *track) jitter(pixels, spread []float64, from, to, reach int) {
	sums, last := t.all(roughnessSum), t.Rows-1
	defer t.stage.work.numbers.Release(t.stage.work.numbers.Mark())
	rough, bends, frames := t.blank(), t.blank(), t.blank()
	if len(t.Runs) == 1 && t.Rows <= vectorFrames && reach < last {
		// A window's sum is that at its last row, less that at its second.
		simd.Fill(rough[copy(rough, sums[reach:]):], sums[last])
		simd.Fill(bends[:reach], sums[1])
		copy(bends[reach:], sums[1:])
		windowRoughnessEach(rough, bends, frames, rough, bends, ordinals(), float64(reach), float64(last))
	} else {
		numbers, first, end := t.frames(), 0, 0
		for i := from; i < to; i++ {
			for end < last && int(numbers[end+1]-numbers[i]) <= reach {
				end++
			}
			for int(numbers[i]-numbers[first]) > reach {
				first++
			}
			rough[i], bends[i] = sums[end]-sums[min(first+1, end)], float64(end-first-1)
			frames[i] = float64(numbers[end] - numbers[first] + 1)
		}
	}
	jitterInEach(pixels[from:to], spread[from:], rough[from:], bends[from:], frames[from:], t.stage.FPS)
}

//simd:kernel
func windowRoughness(through, before, ordinal float64, reach, last simd.Fixed) (rough, bends, frames float64) {
	frames = simd.Min(ordinal+reach, last) - simd.Max(ordinal-reach, 0) + 1
	return through - before, frames - 2, frames
}

// jitterIn gives a window's jitter in pixels, and what each pixel adds to the deviation of its slope.
// A second difference has six times the variance, and a least-squares slope
// through n points over a length has 12 / (n length²) of theirs.
//
//simd:kernel
func jitterIn(rough, bends, frames float64, fps simd.Fixed) (pixels, spread float64) {
	pixels, variance := 1, rough*(1/(6*bends))
	if bends > 0 && variance > 1 {
		pixels = math.Sqrt(variance)
	}
	return pixels, fps * math.Sqrt(12/(bends+2)) / frames
}

// roughnessSum is the running sum of the squared second differences of a box's bottom.
// They are whole numbers, so that differences of the sum do not depend on where the segment was cut.
var roughnessSum = newColumn(func(t *track, out []float64) {
	ys, padded := t.all(bottom), out[:(len(out)+7)&^7]
	clear(padded)
	if len(out) > 2 {
		squaredBendEach(out[2:], ys, ys[1:], ys[2:])
	}
	for _, run := range t.Runs[min(1, len(t.Runs)):] { // a bend counts only between equal steps
		for i := max(2, run.Row); i < min(run.Row+2, len(out)); i++ {
			if t.frameOf(i)-t.frameOf(i-1) != t.frameOf(i-1)-t.frameOf(i-2) {
				out[i] = 0
			}
		}
	}
	simd.Accumulate(padded)
})

//simd:kernel
func squaredBend(y0, y1, y2 float64) float64 {
	const largest = 1 << 20
	bend := y2 - 2*y1 + y0
	return simd.Min(math.Trunc(float64(bend*bend)+0.5), largest)
}

// couldBeJitter reports whether noise may be all there is to a value that would otherwise pass for motion, or for rest.
func couldBeJitter(value, noise, resting float64) bool {
	return value < noiseDeviations*noise && (value >= resting || noise >= resting)
}

// shareOfNoise is how much of a velocity's noise, which lies mostly along the line of sight, reaches its speed.
func (t *track) shareOfNoise(in *space, noise []float64) []float64 {
	plane, xs, ys := t.stage.site.Ground, t.all(centreX), t.all(bottom)
	x, y, acrossX, acrossY, downX, downY := t.blank(), t.blank(), t.blank(), t.blank(), t.blank(), t.blank()
	plane.Grounds(x, y, xs, ys)
	nextPixelEach(acrossX, downY, xs, ys)
	plane.Grounds(acrossX, acrossY, acrossX, ys)
	plane.Grounds(downX, downY, xs, downY)
	shareAlongEach(x, x, y, acrossX, acrossY, downX, downY, t.all(in.vx), t.all(in.vy), noise)
	return x
}

//simd:kernel
func nextPixel(x, y float64) (across, down float64) { return x + 1, y + 1 }

// shareAlong takes a place on the ground, and those a pixel across and a pixel down from it.
//
//simd:kernel
func shareAlong(x, y, acrossX, acrossY, downX, downY, vx, vy, noise float64) float64 {
	acrossX, acrossY, downX, downY = acrossX-x, acrossY-y, downX-x, downY-y
	speed := length(vx, vy)
	along := length(acrossX*vx+acrossY*vy, downX*vx+downY*vy) / (speed * length(downX, downY))
	// The way that it goes is itself unsure, by the noise over the speed.
	return simd.Min(along+2*noise/speed, 1)
}

// pace is the speed in the world that thresholds are compared with. It holds only the segment's own rows.
//
// Over one second, jitter is a large share of a walker's speed. So the speed over two seconds is taken
// instead, wherever jitter explains the difference between the two. A real change of speed does not pass that test.
var pace = newOptionalColumn(func(t *track) []float64 {
	speeds, noises := t.all(world.speed), t.all(speedNoise)
	from, to := t.ownRows()
	if len(noises) == 0 {
		return speeds
	}
	if from += harmlessWhile(speeds[from:to], noises[from:]); from == to {
		return speeds
	}
	out, r := t.blank(), rows{track: t, from: from, n: to - from}
	copy(out, speeds)
	steadierEach(out[from:to], speeds[from:], noises[from:], r.of(world.slopeX), r.of(world.slopeY),
		r.of(slowVX), r.of(slowVY), r.of(slowNoise), r.of(world.resting))
	return out
})

// explainedDeviations is how many times its noise a speed may be off by jitter.
const explainedDeviations = 4

// harmless reports whether jitter can explain so small a share of a speed that it is left alone.
//
//simd:kernel
func harmless(speed, noise float64) bool { return explainedDeviations*noise <= 0.03*speed }

//simd:kernel
func steadier(speed, noise, vx, vy, slowX, slowY, slowNoise, resting float64) float64 {
	slow := length(slowX, slowY)
	if harmless(speed, noise) || !(math.Abs(slow-length(vx, vy)) < explainedDeviations*noise) {
		return speed
	}
	if couldBeJitter(slow, slowNoise, resting) {
		return math.NaN()
	}
	return slow
}

// leastPace gives the rows whose pace is lost in jitter their speed across the line of sight, where that is not.
// Far away, a pixel across is a small part of the ground that a pixel down is.
func leastPace(paces []float64, a rows) {
	plane := a.stage.site.Ground
	if a.space != world || plane == nil {
		return
	}
	var xs, ys, vx, widths, noises []float64
	cut := a.orZeros(cutOnGround)[a.from:]
	for i := knownWhile(paces); i < len(paces); i++ {
		if known(paces[i]) || cut[i] != 0 {
			continue
		}
		if xs == nil {
			xs, ys, vx, widths, noises = a.of(centreX), a.of(bottom), a.of(seenVX), a.of(width), a.of(speedNoise)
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
