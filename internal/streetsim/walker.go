package streetsim

import (
	"math"

	"equivocal/internal/calibration"
)

const lookBothWays = 1.5 // seconds

// walker is what a pedestrian intends.
type walker struct {
	route    []calibration.Point
	crossing bool // waiting at the kerb, or on the way over
}

func (u *user) onPavement() bool { return u.walks() && math.Abs(u.Y) > kerb }

func (s *street) admitPedestrian() {
	u := s.newUser("pedestrian", clothes)
	u.wanted = s.between(1.2, 1.7)
	if s.chance(0.1) {
		u.wanted = s.between(2.6, 3.4) // a runner
	}
	side, from, to := s.sign(), s.sign(), s.sign()
	y := pavement + s.between(-0.5, 0.8)
	u.Point = calibration.Point{X: from * 32, Y: side * y}
	switch {
	case s.ego != nil:
		u.X = s.centre() + streetEnd
		u.route = []calibration.Point{{X: u.X + to*100, Y: u.Y}}
	case s.chance(0.55):
		u.route = []calibration.Point{{X: -from * 36, Y: u.Y}}
	default:
		x := s.between(crossingWest+0.7, crossingEast-0.7)
		if u.hasty = s.chance(0.25); u.hasty {
			x = s.between(-16, -9) // away from the crossing
		}
		u.route = []calibration.Point{
			{X: x, Y: u.Y}, {X: x, Y: side * (kerb + 0.6)}, {X: x, Y: -side * (kerb + 0.6)}, {X: x, Y: -u.Y}, {X: to * 36, Y: -u.Y},
		}
	}
	s.users = append(s.users, u)
}

func (s *street) sign() float64 { return float64(2*s.random.IntN(2) - 1) }

func (s *street) walk(u *user, dt float64) {
	next := u.route[0]
	u.Heading = math.Atan2(next.Y-u.Y, next.X-u.X)
	u.crossing = next.Y*u.Y < 0 || !u.onPavement()
	u.speed = u.wanted
	if u.crossing {
		blocker := s.inTheWay(u)
		switch {
		case blocker != nil && blocker.speed < 0.1 && u.waited > patience:
			u.Heading = blocker.Heading + math.Pi // round the back of it
		case blocker != nil, !u.hasty && u.waited < lookBothWays:
			u.speed, u.waited = 0, u.waited+dt
			return
		}
	}
	if u.Distance(next) <= u.speed*dt {
		u.Point, u.route = next, u.route[1:]
		return
	}
	u.Point = u.World(calibration.Point{X: u.speed * dt})
}

// inTheWay returns a vehicle into whose way a pedestrian's next step would be, or nil.
func (s *street) inTheWay(u *user) *user {
	step := u.World(calibration.Point{X: 1.2})
	for _, other := range s.users {
		if other.walks() {
			continue
		}
		local := other.Local(step)
		beside := math.Abs(local.Y) < other.Breadth/2+0.5
		alreadyInFront := math.Abs(other.Local(u.Point).Y) < other.Breadth/2+0.3
		if beside && !alreadyInFront && local.X > -other.Length/2-0.5 && local.X < other.Length/2+0.25+other.speed*1.5 {
			return other
		}
	}
	return nil
}

// crossingInUse reports whether a driver gives way: to anyone on their half of the crossing or coming up to it.
func (s *street) crossingInUse(u *user) bool {
	for _, other := range s.users {
		if !other.crossing || other.hasty {
			continue
		}
		right := -other.Y * u.direction
		leaving := math.Sin(other.Heading)*u.direction > 0
		if leaving && right > 0 || !leaving && right > -kerb/2 {
			return true
		}
	}
	return false
}
