package describe_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/bench/study"
	"equivocal/internal/calibration"
	"equivocal/internal/describe"
	"equivocal/internal/predicate"
	"equivocal/internal/segment"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

func actor(id, class, colour string, path func(float64) calibration.Pose) streetsim.Actor {
	return streetsim.Actor{ID: id, Class: class, Color: colour, Path: path}
}

// pace goes east from (x, y) at one speed, and changes evenly to another between the seconds 1.5 and 3.5.
func pace(x, y, before, after float64) func(float64) calibration.Pose {
	return func(t float64) calibration.Pose {
		changing := min(max(t-1.5, 0), 2)
		extra := (after - before) * (changing*changing/4 + max(t-3.5, 0))
		return calibration.Pose{Point: calibration.Point{X: x + before*t + extra, Y: y}}
	}
}

// bend goes east from (x, y) round a circle, to the left for a positive radius.
func bend(x, y, radius, speed float64) func(float64) calibration.Pose {
	return func(t float64) calibration.Pose {
		angle := speed * t / radius
		return calibration.Pose{Point: calibration.Point{X: x + radius*math.Sin(angle), Y: y + radius*(1-math.Cos(angle))}, Heading: angle}
	}
}

// drive is five seconds from a car that goes east at 6 m/s.
func drive() *tracks.Video {
	return streetsim.Film("drive", streetsim.Options{Seconds: 5, FPS: 10, Moving: true},
		actor("ego", "car", "", streetsim.Straight(0, 0, 0, 6)),
		actor("lead", "van", "white", pace(20, 0, 10, 4)),
		actor("oncoming", "car", "red", streetsim.Straight(75, 4, math.Pi, 8)),
		actor("parked1", "car", "black", streetsim.Straight(44, -4, 0, 0)),
		actor("parked2", "car", "silver", streetsim.Straight(52, -4, 0, 0)),
		actor("rider", "cyclist", "", streetsim.Straight(18, -3, 0, 5)),
		actor("walker", "pedestrian", "", streetsim.Straight(60, -3.5, math.Pi/2, 1.4)),
	)
}

// street is five seconds from the mast, in pixels alone.
func street() *tracks.Video {
	return streetsim.Film("street", streetsim.Options{Seconds: 5, FPS: 25, Jitter: 0.5},
		actor("turner", "car", "red", bend(-12, -4, 12, 4)),
		actor("stopper", "van", "blue", pace(0, -6, 5, 0)),
		actor("starter", "bus", "white", pace(-4, 8, 0, 6)),
		actor("west", "car", "blue", streetsim.Straight(25, 3, math.Pi, 7)),
		actor("parked", "car", "black", streetsim.Straight(16, -9, 0, 0)),
	)
}

func corpusOf(t testing.TB, sites predicate.Sites, videos ...*tracks.Video) *study.Corpus {
	t.Helper()
	corpus, err := study.NewCorpus(videos, segment.Rule{}, sites)
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func streetZones() predicate.Sites {
	var site predicate.Site
	for _, z := range streetsim.Zones() {
		site.Zones = append(site.Zones, predicate.Zone{Name: z.Name, Line: z.Line, Anchor: predicate.Bottom, Paths: [][]calibration.Point{z.Points}})
	}
	return predicate.Sites{All: []predicate.Site{site}}
}

func read(t testing.TB, corpus *study.Corpus, sentence string) *describe.Description {
	t.Helper()
	description, err := corpus.Read(sentence)
	if err != nil {
		t.Fatalf("%s: %v", sentence, err)
	}
	return description
}

// located lists the ids that a sentence is about in a corpus's first segment, sorted, with landmarks in brackets.
func located(t *testing.T, corpus *study.Corpus, sentence string) string {
	t.Helper()
	match, err := read(t, corpus, sentence).Scorer(t.Context(), describe.DefaultWeights()).Match(corpus.Segments[corpus.Names[0]])
	if err != nil {
		t.Fatalf("%s: %v", sentence, err)
	}
	var ids []string
	for _, found := range match.Objects {
		if found.Landmark {
			found.Object = "[" + found.Object + "]"
		}
		ids = append(ids, found.Object)
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func wantLocated(t *testing.T, corpus *study.Corpus, cases map[string]string) {
	t.Helper()
	for sentence, want := range cases {
		if got := located(t, corpus, sentence); got != want {
			t.Errorf("%s: located %q, want %q", sentence, got, want)
		}
	}
}
