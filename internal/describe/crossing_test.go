package describe_test

import (
	"math"
	"strings"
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

		"after crossing while no car is near, a pedestrian walks": "free",
		"a pedestrian walks after crossing with no car nearby":    "free",
	}, north("free", -12, -10), north("close", 8, -10), north("midway", -8, 0),
		actor("car", "car", "red", streetsim.Straight(12, 5, 0, 0)))
}

func TestOneWhoTurnsBackHasNotGotAcross(t *testing.T) {
	turnAt := func(id string, x, from, turn float64) streetsim.Actor {
		return actor(id, "pedestrian", "", func(t float64) calibration.Pose {
			left := turn - from - 1.4*t
			return calibration.Pose{Point: calibration.Point{X: x, Y: turn - math.Abs(left)}, Heading: math.Atan(5 * left)}
		})
	}
	wantFound(t, map[string]string{
		"a pedestrian starts to cross and then turns back": "midway",
		"a pedestrian walking across the road":             "over",
	}, turnAt("midway", -12, -10, -2), turnAt("over", 8, -10, 10))
}

func TestBothAreInTheZoneThroughWhichOneFollows(t *testing.T) {
	wantFound(t, map[string]string{"a car follows a van through the crossing": "behind"},
		actor("behind", "car", "red", streetsim.Straight(-24, -2, 0, 3)),
		actor("ahead", "van", "red", streetsim.Straight(-14, -2, 0, 3)),
		actor("late", "car", "red", streetsim.Straight(-14, 2, 0, 3)),
		actor("beyond", "van", "red", streetsim.Straight(6, 2, 0, 3)))
}

func TestOneIsNotFirstWhereTheOtherAlreadyIs(t *testing.T) {
	toAndFro := func(t float64) calibration.Pose {
		return calibration.Pose{Point: calibration.Point{X: 14 - 3*math.Abs(t-10), Y: 2}}
	}
	wantFound(t, map[string]string{
		"a van reaches the crossing before a car does": "",
		"a van reaches the crossing after a car does":  "car", // which comes first,
	}, actor("car", "car", "red", toAndFro), actor("van", "van", "red", streetsim.Straight(-9.3, -2, 0, 1)))
}

func TestOneMayBeThereFirstOnALaterOccasion(t *testing.T) {
	toAndFro := func(t float64) calibration.Pose {
		return calibration.Pose{Point: calibration.Point{X: 14 - 3*math.Abs(t-10), Y: 2}}
	}
	wantFound(t, map[string]string{"a van reaches the crossing before a car does": "van"},
		actor("car", "car", "red", toAndFro), actor("van", "van", "red", streetsim.Straight(-12, -2, 0, 0.85)))
}

func TestTheVehicleBehindIsInTheSameLane(t *testing.T) {
	wantFound(t, map[string]string{"a car behind a bus": "behind"},
		actor("bus", "bus", "red", streetsim.Straight(-10, -2, 0, 1.5)),
		actor("behind", "car", "red", streetsim.Straight(-24, -2, 0, 1.5)),
		actor("aside", "car", "red", streetsim.Straight(-24, -5.5, 0, 1.5)),
		actor("oncoming", "car", "red", streetsim.Straight(5, 2, math.Pi, 1.5)))
}

func TestWhatHasLostItsHeadingMayStillHaveOneAhead(t *testing.T) {
	halting := func(id string, x float64) streetsim.Actor {
		return actor(id, "car", "red", func(t float64) calibration.Pose {
			return calibration.Pose{Point: calibration.Point{X: x + 3*min(t, 4), Y: -2}}
		})
	}
	video := streetsim.Film("v", streetsim.Options{Seconds: 20, FPS: 10}, halting("first", -4), halting("second", -11))
	if got := foundByQuery(t, corpusOf(t, streetZones(), video), "a car stops with no car ahead"); got != "first" {
		t.Errorf("found %q", got)
	}
}

func TestWhatWouldBeCheckedInPartIsRefused(t *testing.T) {
	r := traffic()
	for sentence, want := range map[string]string{
		"three pedestrians cross the road while no car is moving":       "throughout",
		"pedestrians crossing the road with no car within 10 m":         "throughout",
		"before crossing the road alone, a pedestrian waits":            "throughout",
		"a pedestrian who is crossing the road alone stops":             "throughout",
		"a pedestrian who crosses the road alone stops":                 "not be checked during",
		"a pedestrian who runs with no car nearby stops":                "not be checked during",
		"a car waits until a pedestrian crosses the road alone":         "edge to edge",
		"a pedestrian crosses alone and then a car turns within 5 s":    "edge to edge",
		"a pedestrian crosses the road and then a car stops within 5 s": "no way across",
		"two pedestrians are crossing while no car is near":             "one object at a time",
		"a pedestrian and a cyclist are moving while no car is near":    `"near"`,
		"a van reaches the crossing before the cars":                    "all of several",
		"a car crosses stop_east after all vans":                        "all of several",
		"the car behind a bus changes lane":                             "before it or after",
		"a car waits for 10 s with no van ahead":                        "only for 2 s",
		"a pedestrian steps into the road and goes back":                `"goes back"`,
		"a cyclist follows a car across the road":                       "no direction",
	} {
		if _, err := r.Exact(sentence); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", sentence, err, want)
		}
	}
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
