package calibration

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomFootprint(r *rand.Rand) Footprint {
	sin, cos := math.Sincos(r.Float64() * 2 * math.Pi)
	return Footprint{Point{r.Float64() * 16, r.Float64() * 16}, Point{cos, sin}, 0.2 + 4*r.Float64(), 0.2 + r.Float64()}
}

// sampledGap walks round the edge of a, and measures from each step to the nearest point of b.
func sampledGap(a, b *Footprint) float64 {
	pose := func(f *Footprint) Pose { return Pose{f.Centre, math.Atan2(f.Facing.Y, f.Facing.X)} }
	from, to, least := pose(a), pose(b), math.Inf(1)
	for step := -200.0; step <= 200; step++ {
		for _, p := range []Point{{step / 200, 1}, {step / 200, -1}, {1, step / 200}, {-1, step / 200}} {
			q := to.Local(from.World(Point{p.X * a.HalfLength, p.Y * a.HalfBreadth}))
			least = min(least, math.Hypot(max(0, math.Abs(q.X)-b.HalfLength), max(0, math.Abs(q.Y)-b.HalfBreadth)))
		}
	}
	return least
}

func TestGapAgreesWithSampling(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		a, b := randomFootprint(r), randomFootprint(r)
		if got, want := a.Gap(&b), min(sampledGap(&a, &b), sampledGap(&b, &a)); !(math.Abs(got-want) < 0.01) {
			t.Fatalf("%v and %v: gap %v, want %v", a, b, got, want)
		}
	}
}

func TestTimesAgreeWithStepping(t *testing.T) {
	const step, horizon = 0.002, 5
	r := rand.New(rand.NewPCG(1, 3))
	for i := range 500 {
		a, b, velocity := randomFootprint(r), randomFootprint(r), Point{5 * r.NormFloat64(), 5 * r.NormFloat64()}
		if i%10 == 0 {
			a.Facing, velocity.Y = Point{X: 1}, 0
		}
		touch, within := float64(horizon), float64(horizon)
		for time := float64(horizon); time > -step/2; time -= step {
			moved := b
			moved.Centre = Point{b.Centre.X + velocity.X*time, b.Centre.Y + velocity.Y*time}
			if a.Touches(&moved) {
				touch = time
			}
			if a.Centre.Distance(moved.Centre) <= 2 {
				within = time
			}
		}
		if got := min(horizon, a.TimeToTouch(&b, velocity)); !(math.Abs(got-touch) < 2*step) {
			t.Fatalf("%v and %v at %v: touch after %v, want %v", a, b, velocity, got, touch)
		}
		if got := min(horizon, TimeToWithin(b.Centre.Minus(a.Centre), velocity, 2)); !(math.Abs(got-within) < 2*step) {
			t.Fatalf("%v and %v at %v: within 2 m after %v, want %v", a, b, velocity, got, within)
		}
	}
}
