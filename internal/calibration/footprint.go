package calibration

import "math"

// Footprint is the rectangle of ground under an object.
type Footprint struct {
	Centre                  Point
	Facing                  Point // of length 1
	HalfLength, HalfBreadth float64
}

// Dot is the scalar product of two vectors.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Cross is positive when q points to the left of p.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Minus is the vector from q to p.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// axes holds a value for each side of two footprints: a's length and breadth, then b's.
type axes struct{ along, across, otherAlong, otherAcross float64 }

func project(a, b *Footprint, v Point) axes {
	return axes{a.Facing.Dot(v), a.Facing.Cross(v), b.Facing.Dot(v), b.Facing.Cross(v)}
}

// reaches returns, for each axis, how far apart the centres can be with the shadows on it still touching.
// Two rectangles touch exactly when their shadows do on all four.
func reaches(a, b *Footprint) axes {
	cos, sin := math.Abs(a.Facing.Dot(b.Facing)), math.Abs(a.Facing.Cross(b.Facing))
	return axes{
		shadow(a.HalfLength, b, cos, sin), shadow(a.HalfBreadth, b, sin, cos), shadow(b.HalfLength, a, cos, sin), shadow(b.HalfBreadth, a, sin, cos),
	}
}

// shadow adds to half a side the shadow on it of another footprint's halves, given their cosines to it.
func shadow(own float64, other *Footprint, ofLength, ofBreadth float64) float64 {
	return own + other.HalfLength*ofLength + other.HalfBreadth*ofBreadth
}

// Beyond reports whether the shadows of two footprints, on one of their sides, are more than a distance apart.
// Their Gap is then more than that too, and this is far quicker to tell. It is false if a position is unknown.
func (a *Footprint) Beyond(b *Footprint, distance float64) bool {
	apart, cos, sin := b.Centre.Minus(a.Centre), math.Abs(a.Facing.Dot(b.Facing)), math.Abs(a.Facing.Cross(b.Facing))
	return math.Abs(a.Facing.Cross(apart))-distance > shadow(a.HalfBreadth, b, sin, cos) ||
		math.Abs(a.Facing.Dot(apart))-distance > shadow(a.HalfLength, b, cos, sin) ||
		math.Abs(b.Facing.Cross(apart))-distance > shadow(b.HalfBreadth, a, sin, cos) ||
		math.Abs(b.Facing.Dot(apart))-distance > shadow(b.HalfLength, a, cos, sin)
}

// Touches reports whether two footprints share a point.
func (a *Footprint) Touches(b *Footprint) bool {
	return !a.Beyond(b, 0) && !math.IsNaN(a.Centre.X+b.Centre.X+a.Centre.Y+b.Centre.Y)
}

// Across is how far a footprint reaches to each side of a line through its centre, times the length of the line's direction.
func (a *Footprint) Across(direction Point) float64 {
	return a.HalfLength*math.Abs(a.Facing.Cross(direction)) + a.HalfBreadth*math.Abs(a.Facing.Dot(direction))
}

// Gap is the shortest distance between the edges of two footprints, and 0 if they touch.
func (a *Footprint) Gap(b *Footprint) float64 {
	if a.Touches(b) {
		return 0
	}
	return math.Sqrt(min(a.toCorners(b), b.toCorners(a)))
}

// toCorners is the squared distance to the nearest corner of b.
func (a *Footprint) toCorners(b *Footprint) float64 {
	apart := b.Centre.Minus(a.Centre)
	x, y := a.Facing.Dot(apart), a.Facing.Cross(apart)
	cos, sin := a.Facing.Dot(b.Facing), a.Facing.Cross(b.Facing)
	lx, ly, bx, by := b.HalfLength*cos, b.HalfLength*sin, -b.HalfBreadth*sin, b.HalfBreadth*cos
	to := func(x, y float64) float64 {
		x, y = math.Abs(x)-a.HalfLength, math.Abs(y)-a.HalfBreadth
		x, y = x+math.Abs(x), y+math.Abs(y) // twice the positive part, without a branch
		return (x*x + y*y) / 4
	}
	return min(to(x+lx+bx, y+ly+by), to(x+lx-bx, y+ly-by), to(x-lx+bx, y-ly+by), to(x-lx-bx, y-ly-by))
}

// TimeToTouch is how long b takes to touch a, moving at a velocity relative to it and neither turning.
// It is 0 if they touch already, and infinite if they never will.
func (a *Footprint) TimeToTouch(b *Footprint, velocity Point) float64 {
	apart, drift, reach := project(a, b, b.Centre.Minus(a.Centre)), project(a, b, velocity), reaches(a, b)
	first, last := 0.0, math.Inf(1)
	narrow := func(apart, drift, reach float64) {
		if drift != 0 {
			middle, half := -apart/drift, reach/math.Abs(drift)
			first, last = max(first, middle-half), min(last, middle+half)
		} else if !(math.Abs(apart) <= reach) {
			last = -1
		}
	}
	narrow(apart.along, drift.along, reach.along)
	narrow(apart.across, drift.across, reach.across)
	narrow(apart.otherAlong, drift.otherAlong, reach.otherAlong)
	narrow(apart.otherAcross, drift.otherAcross, reach.otherAcross)
	if first > last {
		return math.Inf(1)
	}
	return first
}

// TimeToWithin is how long a point, now at apart and moving at velocity, takes to come within a distance of the origin.
// It is 0 if it is that near already, and infinite if it never will be.
func TimeToWithin(apart, velocity Point, distance float64) float64 {
	excess, closing := apart.Dot(apart)-distance*distance, -apart.Dot(velocity)
	discriminant := closing*closing - excess*velocity.Dot(velocity)
	switch {
	case excess <= 0:
		return 0
	case closing <= 0 || discriminant < 0:
		return math.Inf(1)
	}
	return excess / (closing + math.Sqrt(discriminant))
}
