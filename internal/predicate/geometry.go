package predicate

import (
	"math"

	"equivocal/internal/scene"
)

// downward gives a measure along y as its user counts it: from the top of the picture, and by a calibration's own axis.
func downward(upward fill) fill {
	reversed := negated(upward)
	return func(out []float64, a, b rows, t *Test) {
		if a.space == picture || a.stage.site.Mirrored {
			reversed(out, a, b, t)
		} else {
			upward(out, a, b, t)
		}
	}
}

func offset(along func(in *space) *column) fill {
	return func(out []float64, a, b rows, _ *Test) {
		weightedSumEach(out, a.of(along(a.space)), b.of(along(b.space)), 1, -1)
	}
}

func edgeDistance(out []float64, a, _ rows, _ *Test) {
	x1, y1, x2, y2 := a.of(left), a.of(top), a.of(right), a.of(bottom)
	for i := range out {
		out[i] = min(x1[i], y1[i], float64(a.stage.Width)-x2[i], float64(a.stage.Height)-y2[i])
	}
}

func boxArea(out []float64, a, _ rows, _ *Test) {
	heights := a.of(height)
	for i, across := range a.of(width) {
		out[i] = across * heights[i]
	}
}

func aspect(out []float64, a, _ rows, _ *Test) {
	heights := a.of(height)
	for i, across := range a.of(width) {
		out[i] = across / heights[i]
	}
}

// direction is a vector's angle in degrees, and NaN if it has no length. It is several times faster than math.Atan2
// (Abramowitz and Stegun, formula 4.4.49), and is rounded to hide its error, so that a right angle is 90.
//
//simd:kernel
func direction(x, y float64) float64 {
	const steps = 1e4 // to a degree
	long, short := math.Abs(x), math.Abs(y)
	steep := short > long
	if steep {
		long, short = short, long
	}
	z := short / long
	q := z * z
	angle := z * (1 + q*(-0.3333314528+q*(0.1999355085+q*(-0.1420889944+q*(0.1065626393+
		q*(-0.0752896400+q*(0.0429096138+q*(-0.0161657367+q*0.0028662257)))))))) * (180 / math.Pi)
	if steep {
		angle = 90 - angle
	}
	if x < 0 {
		angle = 180 - angle
	}
	if y < 0 {
		angle = -angle
	}
	return math.RoundToEven(angle*steps) / steps
}

func lineDirection(out []float64, a, b rows, _ *Test) {
	ax, ay, bx, by := a.of(a.x), a.of(a.y), b.of(b.x), b.of(b.y)
	for i := range out {
		out[i] = direction(bx[i]-ax[i], by[i]-ay[i])
	}
}

func angleAtVertex(out []float64, a, c rows, _ *Test) {
	b := a.stage.vertex
	ax, ay, bx, by, cx, cy := a.of(a.x), a.of(a.y), b.of(b.x), b.of(b.y), c.of(c.x), c.of(c.y)
	for i := range out {
		out[i] = math.Abs(direction(bearing(ax[i]-bx[i], ay[i]-by[i], cx[i]-bx[i], cy[i]-by[i])))
	}
}

func headingDirection(out []float64, a, _ rows, _ *Test) { directionEach(out, a.of(a.hx), a.of(a.hy)) }

func bearingAngle(out []float64, a, b rows, _ *Test) {
	ahead, aside := bearings(b, a)
	directionEach(out, ahead, aside)
}

func forward(out []float64, a, b rows, _ *Test) {
	ahead, _ := bearings(a, b)
	copy(out, ahead)
}

// speedAlongHeading weighs the parts of a velocity ahead and to the left. Both are 0 for one at rest with no heading.
func speedAlongHeading(forward, leftward float64) fill {
	return func(out []float64, a, _ rows, _ *Test) {
		vx, vy, hx, hy, moving := a.of(a.vx), a.of(a.vy), a.of(a.hx), a.of(a.hy), a.of(a.moving)
		for i := range out {
			ahead, aside := bearing(vx[i], vy[i], hx[i], hy[i])
			if out[i] = forward*ahead + leftward*aside; moving[i] == 0 && math.IsNaN(out[i]) {
				out[i] = 0
			}
		}
	}
}

func frameSpeed(out []float64, a, _ rows, _ *Test) {
	xs, ys, frames, longest := a.all(a.x), a.all(a.y), a.frames(), int32(scene.Smoothing(a.stage.FPS))
	for i := range out {
		out[i] = undefined
		if row := a.from + i; row > 0 && frames[row]-frames[row-1] <= longest {
			out[i] = length(xs[row]-xs[row-1], ys[row]-ys[row-1]) * a.stage.FPS / float64(frames[row]-frames[row-1])
		}
	}
}

var heightRate = rate(height)

func growth(out []float64, a, _ rows, _ *Test) {
	heights := a.of(height)
	for i, change := range a.of(heightRate) {
		out[i] = change / heights[i]
	}
}

func relativeSpeed(out []float64, a, b rows, _ *Test) {
	apartEach(out, a.of(a.vx), a.of(a.vy), b.of(b.vx), b.of(b.vy))
}
