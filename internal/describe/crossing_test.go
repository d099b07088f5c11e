package describe_test

import (
	"math"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/streetsim"
)

func wantFound(t *testing.T, cases map[string]string, actors ...streetsim.Actor) {
	t.Helper()
	video := streetsim.Film("v", streetsim.Options{Seconds: 20, FPS: 10, Metres: true}, actors...)
	corpus := corpusOf(t, streetZones(), video)
	for sentence, want := range cases {
		if got := foundByQuery(t, corpus, sentence); got != want {
			t.Errorf("%s: found %q, want %q", sentence, got, want)
		}
	}
}

func TestACrossingIsJudgedWhole(t *testing.T) {
	north := func(id string, x, y float64) streetsim.Actor {
		return actor(id, "pedestrian", "", streetsim.Straight(x, y, math.Pi/2, 1.4))
	}
	wantFound(t, map[string]string{
		"a pedestrian crosses the road":                 "close free",
		"a pedestrian is crossing the road":             "close free midway",
		"a pedestrian crosses while no car is near":     "free",
		"a pedestrian is crossing while no car is near": "close free midway",
	}, north("free", -12, -10), north("close", 8, -10), north("midway", -8, 0),
		actor("car", "car", "red", streetsim.Straight(12, 5, 0, 0)))
}

func TestBothAreInTheZoneThroughWhichOneFollows(t *testing.T) {
	wantFound(t, map[string]string{"a car follows a van through the crossing": "behind"},
		actor("behind", "car", "red", streetsim.Straight(-24, -2, 0, 3)),
		actor("ahead", "van", "red", streetsim.Straight(-14, -2, 0, 3)),
		actor("late", "car", "red", streetsim.Straight(-14, 2, 0, 3)),
		actor("beyond", "van", "red", streetsim.Straight(6, 2, 0, 3)))
}

func TestOneIsThereFirstOnlyIfTheOtherHasNotBeen(t *testing.T) {
	toAndFro := func(t float64) calibration.Pose {
		return calibration.Pose{Point: calibration.Point{X: 14 - 3*math.Abs(t-10), Y: 2}}
	}
	wantFound(t, map[string]string{
		"a van reaches the crossing before a car does": "",
		"a van reaches the crossing after a car does":  "car", // which comes first,
	}, actor("car", "car", "red", toAndFro), actor("van", "van", "red", streetsim.Straight(-20, -2, 0, 1.8)))
}

func TestAStopIsFoundWhereverACutFalls(t *testing.T) {
	for tenths := 40; tenths <= 64; tenths += 2 {
		slow := float64(tenths) / 10 // when it passes 1 m/s, as it slows ever more gently
		path := func(t float64) calibration.Pose {
			return calibration.Pose{Point: calibration.Point{X: 10 - math.Exp(0.6*(slow-t))/0.6, Y: -2}}
		}
		corpus := corpusOf(t, predicate.Sites{},
			streetsim.Film("v", streetsim.Options{Seconds: 10, FPS: 10, Metres: true}, actor("bus", "bus", "red", path)))
		first := located(t, corpus, "a bus stops")
		if corpus.Names = corpus.Names[1:]; first == "" && located(t, corpus, "a bus stops") == "" {
			t.Errorf("a stop at %g s is in neither segment", slow)
		}
	}
}

func TestAWobbleIsNoTurn(t *testing.T) {
	wobble := func(t float64) calibration.Pose {
		const speed, angle = 4, 0.19
		return calibration.Pose{
			Point:   calibration.Point{X: -10 + speed*t, Y: speed * angle * max(t-2.5, 0)},
			Heading: angle * min(max((t-2.25)/0.5, 0), 1),
		}
	}
	video := streetsim.Film("v", streetsim.Options{Seconds: 5, FPS: 10, Metres: true}, actor("car", "car", "red", wobble))
	wantLocated(t, corpusOf(t, predicate.Sites{}, video), map[string]string{"a car turns left": ""})
}
