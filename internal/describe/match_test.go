package describe_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"equivocal/fault"
	"equivocal/internal/describe"
	"equivocal/internal/predicate"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

func TestLocatesFromAMovingCar(t *testing.T) {
	wantLocated(t, corpusOf(t, predicate.Sites{}, drive()), map[string]string{
		"vehicles":                                   "lead oncoming parked1 parked2",
		"people":                                     "walker",
		"parked cars":                                "parked1 parked2",
		"cars that are not parked":                   "oncoming",
		"vehicles that are not cars":                 "lead",
		"automobiles on the left":                    "oncoming",
		"the vehicle in front of us":                 "lead",
		"we are following a van":                     "lead",
		"vehicles which are braking":                 "lead",
		"oncoming traffic":                           "oncoming",
		"an SUV is coming toward us":                 "oncoming",
		"a bicyclist is riding on the right":         "rider",
		"someone crosses in front of me":             "walker",
		"a man walking from right to left":           "walker",
		"a man walking from left to right":           "",
		"light colored vehicles":                     "lead parked2",
		"red or black cars":                          "oncoming parked1",
		"cars faster than 25 km/h":                   "oncoming",
		"cars faster than 33 km/h":                   "",
		"a cyclist while we are moving":              "rider",
		"a car within 9 m of a pedestrian is silver": "[walker] parked2",
		"A black car is parked. A van slows down.":   "lead parked1",
	})
}

func TestLocatesInThePictureAlone(t *testing.T) {
	wantLocated(t, corpusOf(t, predicate.Sites{}, street()), map[string]string{
		"vehicles turning left":                     "turner",
		"vehicles turning right":                    "",
		"parked vehicles":                           "parked",
		"vehicles that stop":                        "stopper",
		"a van stands":                              "stopper", // if only for the last third
		"vehicles that start to move":               "starter",
		"vehicles that move and then wait":          "stopper",
		"vehicles that wait and then move":          "starter",
		"vehicles that move after waiting":          "starter",
		"vehicles waiting for 4 seconds":            "parked",
		"cars driving to the left":                  "west",
		"a van stops, then a blue car is moving":    "stopper west",
		"a van starts to move, then a car is red":   "turner",
		"a bus starts to move, then a van is fast.": "starter",
	})
}

func TestWhatIsNotThereMatchesNothing(t *testing.T) {
	wantLocated(t, corpusOf(t, predicate.Sites{}, drive()), map[string]string{
		"a bus":                         "",
		"a parked van":                  "",
		"a purple car":                  "",
		"a cyclist on the left":         "",
		"a car following a bus":         "",
		"a van and no pedestrians":      "",
		"a van and no parked cyclists":  "lead",
		"a tram and a van":              "lead",
		"a van with no giraffe near it": "lead",
	})
}

func TestEachObjectServesOnePhrase(t *testing.T) {
	wantLocated(t, corpusOf(t, predicate.Sites{}, drive()), map[string]string{
		"a parked car and a black car": "parked1 parked2", // the first phrase must leave the black one
		"two parked cars":              "parked1 parked2",
		"three parked cars":            "parked1 parked2",
		"a van and another van":        "lead",
	})
	if got := located(t, corpusOf(t, predicate.Sites{}, drive()), "a parked car"); strings.Contains(got, " ") || got == "" {
		t.Errorf("a singular located %q", got)
	}
}

func TestRelationsAndZones(t *testing.T) {
	video := streetsim.Film("v", streetsim.Options{Seconds: 5, FPS: 10},
		actor("first", "van", "white", streetsim.Straight(-10, -2, 0, 5)),
		actor("second", "car", "red", streetsim.Straight(-20, -2, 0, 5)),
		actor("passer", "car", "blue", streetsim.Straight(-22, -5, 0, 9)),
		actor("rider", "cyclist", "", streetsim.Straight(-8, -7, 0, 3)),
		actor("far", "car", "red", streetsim.Straight(-5, 45, 0, 0)),
	)
	wantLocated(t, corpusOf(t, streetZones(), video), map[string]string{
		"a red car following a van":        "[first] second",
		"a van following a red car":        "",
		"a van followed by a red car":      "[second] first",
		"cars overtaking a cyclist":        "[rider] passer",
		"a cyclist overtaking a blue car":  "",
		"cars with no van near them":       "far",
		"red cars in the east inner":       "second",
		"red cars outside the east inner":  "far",
		"vans that cross the stop east":    "first",
		"a blue car enters the crosswalk":  "passer",
		"a cyclist enters the side street": "",
	})
}

// lose cuts frames out of an object and gives the rest a new id, as a tracker does.
func lose(video *tracks.Video, id string, from, to int) {
	at := slices.IndexFunc(video.Objects, func(o tracks.Object) bool { return o.ID == id })
	whole := video.Objects[at]
	part := func(id string, from, to int) tracks.Object {
		return tracks.Object{
			ID: id, Properties: whole.Properties, Frames: whole.Frames[from:to],
			X1: whole.X1[from:to], Y1: whole.Y1[from:to], X2: whole.X2[from:to], Y2: whole.Y2[from:to],
		}
	}
	video.Objects[at] = part(id, 0, from)
	video.Objects = append(video.Objects, part(id+"-again", to, len(whole.Frames)))
}

func TestBrokenTracksStillMatch(t *testing.T) {
	video := street()
	lose(video, "stopper", 66, 76)
	lose(video, "west", 50, 60)
	wantLocated(t, corpusOf(t, predicate.Sites{}, video), map[string]string{
		"a van moves and then waits": "stopper stopper-again",
		"a blue car":                 "west west-again",
	})
}

// The bus pulls away before the van has stopped.
func TestAWhileThatIsNotKeptOnlyLowersTheScore(t *testing.T) {
	corpus := corpusOf(t, predicate.Sites{}, street())
	var scores []float64
	for _, sentence := range []string{"a van waits while a bus moves", "a van waits while a bus waits"} {
		wantLocated(t, corpus, map[string]string{sentence: "starter stopper"})
		scorer := read(t, corpus, sentence).Scorer(t.Context(), describe.DefaultWeights())
		match, err := scorer.Match(corpus.Segments["street"])
		if err != nil {
			t.Fatal(err)
		}
		scores = append(scores, match.Score)
	}
	if scores[1] >= scores[0] {
		t.Errorf("kept, it scores %v, and not kept %v", scores[0], scores[1])
	}
}

func TestNoWordIsDroppedSilently(t *testing.T) {
	plain := drive()
	for i := range plain.Objects {
		plain.Objects[i].Properties = plain.Objects[i].Properties[:1]
	}
	unposed := drive()
	unposed.Unposed = true
	for _, c := range []struct {
		video          *tracks.Video
		sentence, note string
	}{
		{plain, "a red van", `"red" was left out: the dataset has no attribute for color`},
		{drive(), "a purple van", `"purple" is true of nothing`},
		{drive(), "a wobbly van", `"wobbly" was not understood`},
		{drive(), "a van at the junction", `"at the junction" was left out: the dataset has no zone for intersection`},
		{drive(), "a van is truning", `"truning" was not understood`},
		{drive(), "a van and a vechicle", `did you mean "vehicle"?`},
		{drive(), "a minivan", `"a minivan" can be any van`},
		{drive(), "a tram", `"a tram" matches nothing`},
		{drive(), "a van is reversing", `"reversing" was left out`},
		{unposed, "a parked van", "the poses of the moving camera"},
		{street(), "a van following us", "an ego vehicle"},
	} {
		notes := read(t, corpusOf(t, predicate.Sites{}, c.video), c.sentence).Notes
		if len(notes) != 1 || !strings.Contains(notes[0], c.note) {
			t.Errorf("%s: notes %q, want %q", c.sentence, notes, c.note)
		}
	}
	wantLocated(t, corpusOf(t, predicate.Sites{}, unposed), map[string]string{"oncoming cars on the left": "oncoming"})
}

func TestNothingUsableListsWhatCanBeAsked(t *testing.T) {
	corpus := corpusOf(t, streetZones(), street())
	for _, sentence := range []string{"", "lorem ipsum", "a giraffe is crossing", "wobbly things", "?!"} {
		_, err := corpus.Read(sentence)
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok || !strings.Contains(refusal.Hint, `"van"`) || !strings.Contains(refusal.Hint, `"crossing"`) || !strings.Contains(refusal.Hint, `"brake"`) {
			t.Errorf("%q: error %v", sentence, err)
		}
	}
}

func TestStoredStatesAndRelationshipsAnswerWords(t *testing.T) {
	video := street()
	video.Objects[0].States = []tracks.State{{Attribute: tracks.Attribute{Key: "occluded", Value: "true"}, Spans: []tracks.Span{{First: 10, Last: 60}}}}
	video.Relationships = []tracks.Relationship{{Name: "tows", Objects: []int{1, 2}, Spans: []tracks.Span{{First: 0, Last: 50}}}}
	corpus := corpusOf(t, predicate.Sites{}, video)
	corpus.Catalog.Attributes["occluded"], corpus.Catalog.Relationships = []string{"true"}, map[string]int{"tows": 2}
	corpus.Reader = describe.NewReader(corpus.Catalog, map[string]string{"banger": "red car"})
	tower, towed := video.Objects[1].ID, video.Objects[2].ID
	wantLocated(t, corpus, map[string]string{
		"occluded vehicles":            video.Objects[0].ID,
		"vehicles towing a vehicle":    "[" + towed + "] " + tower,
		"vehicles towed by a vehicle":  "[" + tower + "] " + towed,
		"bangers that are not stopped": "turner",
	})
}
