package streetsim

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"equivocal/internal/calibration"
)

// Arrivals per second, both directions together.
const (
	vehicleRate    = 0.36
	cyclistRate    = 0.045
	pedestrianRate = 0.04
	parkedPerMetre = 0.03 // beside a moving camera's street
)

// A colour listed twice is twice as common.
var (
	paints  = []string{"white", "white", "black", "black", "gray", "gray", "red", "red", "blue", "blue", "green", "yellow"}
	clothes = []string{"black", "blue", "red", "white", "green", "yellow"}
)

// user is a road user in the simulation.
type user struct {
	Actor
	calibration.Pose
	speed, wanted float64 // metres a second; a parked car wants none
	hasty         bool    // follows closely, passes closely and brakes late
	waited        float64 // seconds, to cross or to turn
	driver
	walker
}

func (u *user) walks() bool { return u.Class == "pedestrian" }

// street is the state of the simulation.
type street struct {
	random  *rand.Rand
	density float64
	users   []*user
	ego     *user // nil under the mast
	arrived int
}

func newStreet(random *rand.Rand, options Options) *street {
	s := &street{random: random, density: options.Density}
	if options.Moving {
		s.ego = s.newVehicle("car", east, outerLane, 0)
		s.ego.wanted, s.ego.speed, s.ego.hasty = 10, 10, false
		s.users = append(s.users, s.ego)
		return s
	}
	for _, bay := range []float64{4.5, 10.5, 16.5} {
		if s.chance(0.3) {
			s.park(bay)
		}
	}
	return s
}

func (s *street) chance(p float64) bool             { return s.random.Float64() < p }
func (s *street) between(low, high float64) float64 { return low + (high-low)*s.random.Float64() }

// centre is the X around which the street is simulated.
func (s *street) centre() float64 {
	if s.ego != nil {
		return s.ego.X + 25
	}
	return 0
}

func (s *street) advance(dt float64) {
	s.admit(dt * s.density)
	for _, u := range s.users {
		switch {
		case u.walks():
			s.walk(u, dt)
		case u.wanted > 0:
			s.drive(u, dt)
		}
	}
	s.users = slices.DeleteFunc(s.users, func(u *user) bool {
		return math.Abs(u.X-s.centre()) > streetEnd+5 || u.Y > streetEnd || u.walks() && len(u.route) == 0
	})
}

func (s *street) admit(dt float64) {
	if s.chance(vehicleRate * dt) {
		s.admitVehicle([]string{"car", "car", "car", "car", "car", "car", "car", "car", "car", "van", "van", "bus"}[s.random.IntN(12)])
	}
	if s.chance(cyclistRate * dt) {
		s.admitVehicle("cyclist")
	}
	if s.chance(pedestrianRate * dt) {
		s.admitPedestrian()
	}
	if s.ego != nil && s.chance(parkedPerMetre*s.ego.speed*dt) {
		s.park(s.centre() + streetEnd)
	}
}

func (s *street) newUser(class string, colors []string) *user {
	s.arrived++
	return &user{Actor: Actor{
		ID: strconv.Itoa(s.arrived), Class: class, Color: colors[s.random.IntN(len(colors))], Size: Sizes[class],
	}}
}

func (s *street) newVehicle(class string, direction, lane, x float64) *user {
	u := s.newUser(class, paints)
	u.direction, u.lane = direction, lane
	u.Pose = calibration.Pose{Point: calibration.Point{X: x, Y: -direction * lane}, Heading: math.Acos(direction)}
	switch class {
	case "cyclist":
		u.wanted = s.between(3.5, 6)
	case "bus":
		u.wanted = s.between(7, 9)
	default:
		u.wanted, u.hasty = s.between(7, 13), s.chance(0.25)
	}
	if u.hasty {
		u.wanted += 3
	}
	u.speed = u.wanted
	return u
}

func (s *street) admitVehicle(class string) {
	direction, lane := east, outerLane
	if s.chance(0.5) {
		direction = west
	}
	if class == "cyclist" {
		lane = cycleLine
	} else if class != "bus" && s.chance(0.45) {
		lane = innerLane
	}
	u := s.newVehicle(class, direction, lane, s.centre()-direction*streetEnd)
	if s.ego != nil && direction == east && u.wanted < s.ego.speed {
		u.X = s.centre() + streetEnd // the camera catches up with it
	}
	if s.ego == nil {
		s.plan(u)
	}
	if s.laneFree(u, lane, 20, 12) {
		s.users = append(s.users, u)
	}
}

func (s *street) park(x float64) {
	u := s.newVehicle([]string{"car", "car", "van"}[s.random.IntN(3)], east, parkingLine, x)
	u.wanted, u.speed = 0, 0
	if s.laneFree(u, parkingLine, 0.5, 0.5) {
		s.users = append(s.users, u)
	}
}
