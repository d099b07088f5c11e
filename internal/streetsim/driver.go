package streetsim

import (
	"math"

	"equivocal/internal/calibration"
)

// Directions along X.
const (
	east = 1.0
	west = -1.0
)

const (
	hardestBraking = 8.0 // metres a second squared
	patience       = 8.0 // seconds that anyone waits before trying another way
)

// driver is what a vehicle or a cyclist intends.
type driver struct {
	direction float64
	lane      float64 // metres right of the centre line
	settling  float64 // seconds before another change of lane
	turns     bool    // into the side street
	turning   bool
	dwell     float64 // seconds still to wait at the bus stop
}

func (s *street) plan(u *user) {
	switch {
	case u.Class == "bus" && u.direction == west:
		u.dwell = s.between(3, 7)
	case u.Class == "car" || u.Class == "van":
		besideSideStreet := u.direction == west && u.lane == outerLane || u.direction == east && u.lane == innerLane
		u.turns = besideSideStreet && s.chance(0.25)
	}
}

func (s *street) drive(u *user, dt float64) {
	gap, leader := s.obstacle(u)
	acceleration := u.follow(math.Inf(1), 0)
	if leader != nil {
		acceleration = u.follow(gap, leader.speed*math.Cos(leader.Heading-u.Heading))
	}
	if stop, ok := s.stopAhead(u, dt); ok {
		acceleration = min(acceleration, u.follow(stop+1, 0))
	}
	if u.turns {
		u.prepareTurn()
	} else if u.settling -= dt; u.settling <= 0 && u.Class != "cyclist" && u.Class != "bus" {
		s.chooseLane(u, gap, leader, dt)
	}
	u.speed = max(0, u.speed+acceleration*dt)
	u.steer(dt)
}

// follow is the acceleration of the intelligent driver model, behind something gap metres ahead.
func (u *user) follow(gap, leaderSpeed float64) float64 {
	headway, push, comfort := 1.3, 1.8, 2.2
	if u.hasty {
		headway, push, comfort = 0.5, 2.6, 6
	}
	wantedGap := 1.5 + max(0, u.speed*headway+u.speed*(u.speed-leaderSpeed)/(2*math.Sqrt(push*comfort)))
	crowding, pace := wantedGap/max(gap, 0.1), u.speed/u.wanted
	return max(-hardestBraking, push*(1-pace*pace*pace*pace-crowding*crowding))
}

// obstacle returns the nearest road user in u's way and the gap to it, or nil.
func (s *street) obstacle(u *user) (gap float64, leader *user) {
	gap = 45
	for _, other := range s.users {
		ahead, aside := (other.X-u.X)*u.direction, min(math.Abs(other.Y-u.Y), math.Abs(other.Y+u.direction*u.lane))
		if u.turning {
			local := u.Local(other.Point)
			ahead, aside = local.X, math.Abs(local.Y)
		}
		margin := 0.3
		switch {
		case other.walks():
			margin = 1.2
		case other.turning && !u.turning:
			margin = 2 // it lies across the lane
		case other.direction != u.direction && !other.turning, u.turning && !other.turning:
			continue
		}
		space := ahead - (u.Length+other.Length)/2
		if other != u && space > 0 && space < gap && aside < (u.Breadth+other.Breadth)/2+margin && !other.onPavement() {
			gap, leader = space, other
		}
	}
	return gap, leader
}

// stopAhead returns the distance from u's front to the nearest place where it must stop.
func (s *street) stopAhead(u *user, dt float64) (distance float64, ok bool) {
	if s.ego != nil || u.turning {
		return 0, false
	}
	distance = math.Inf(1)
	consider := func(x float64) {
		d := (x-u.X)*u.direction - u.Length/2
		if d > -0.5 && u.speed*u.speed < 10*(d+0.6) {
			distance = min(distance, d)
		}
	}
	if s.crossingInUse(u) {
		consider((crossingWest+crossingEast)/2 - u.direction*3.5)
	}
	if u.turns && u.direction == east && s.oncoming(u) {
		consider(sideWest - 1)
		if u.speed < 0.2 {
			u.waited += dt
		}
		if u.waited > patience {
			u.turns, u.wanted = false, 9
		}
	}
	if u.dwell > 0 {
		consider(busStop - u.Length/2)
		if u.speed < 0.2 && u.X < busStop+3 {
			u.dwell -= dt
		}
	}
	return distance, !math.IsInf(distance, 1)
}

// oncoming reports whether a left turn must wait.
func (s *street) oncoming(u *user) bool {
	accepted := 4.5 // seconds
	if u.hasty {
		accepted = 3
	}
	for _, other := range s.users {
		if other.direction == west && other.Y < kerb+2 && other.X > sideWest && other.X-sideEast < other.speed*accepted+2 {
			return true
		}
	}
	return false
}

func (u *user) prepareTurn() {
	toGo := (sideLane - u.X) * u.direction
	u.turning = u.turning || toGo < 7.5
	switch {
	case u.Y > kerb+4:
		u.wanted = 8
	case toGo < 40:
		u.wanted = min(u.wanted, 4.5+max(0, toGo-8)/3)
	}
}

func (s *street) chooseLane(u *user, gap float64, leader *user, dt float64) {
	const closePass = outerLane - 1.1
	behind := 6.0
	if u.hasty {
		behind = 3
	}
	other := innerLane
	if u.lane != outerLane {
		other = outerLane
	}
	heldUp := leader != nil && !leader.walks() && gap < 8+1.2*u.speed && leader.speed < u.wanted-2.5
	switch {
	case u == s.ego && !heldUp && u.lane == outerLane:
	case heldUp && u.hasty && leader.Class == "cyclist" && u.lane == outerLane:
		u.lane, u.settling = closePass, 4
	case u.speed > 2 && (heldUp || s.chance(dt*s.restlessness(u))) && s.laneFree(u, other, 12, behind):
		u.lane, u.settling = other, 4
	}
}

// restlessness is how often, per second, a driver changes lane without being held up.
func (s *street) restlessness(u *user) float64 {
	if u.lane != outerLane && (s.ego != nil || u.lane != innerLane) {
		return 0.3
	}
	return 0.015
}

// laneFree reports whether a lane is empty for some metres ahead of u and behind it.
func (s *street) laneFree(u *user, lane, ahead, behind float64) bool {
	y := -u.direction * lane
	for _, other := range s.users {
		aside := min(math.Abs(other.Y-y), math.Abs(other.direction*other.lane+y)) // where it is, or is heading
		if other == u || other.walks() || aside > 2.6 {
			continue
		}
		along, reach := (other.X-u.X)*u.direction, (u.Length+other.Length)/2
		if along < reach+ahead && along > -reach-behind-2*max(0, other.speed-u.speed) {
			return false
		}
	}
	return true
}

// steer moves u along an arc towards a point some way down its lane.
func (u *user) steer(dt float64) {
	reach := 4 + 0.8*u.speed
	aim := calibration.Point{X: u.X + u.direction*reach, Y: -u.direction * u.lane}
	if u.turning {
		aim = calibration.Point{X: sideLane, Y: u.Y + 5}
	}
	local := u.Local(aim)
	u.Heading += u.speed * dt * 2 * local.Y / (local.X*local.X + local.Y*local.Y)
	u.Point = u.World(calibration.Point{X: u.speed * dt})
}
