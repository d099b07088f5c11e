package describe_test

import (
	"slices"
	"strings"
	"testing"

	"equivocal/internal/bench/study"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

func TestSentencesBecomeQueries(t *testing.T) {
	corpus := corpusOf(t, streetZones(), street())
	for sentence, want := range map[string]string{
		"a red car on the left":       "Duration((Car(a), Color(a, 'red'), LeftQuadrant(a)), 0.5s)",
		"two vans or buses":           "(Or(Van(a), Bus(a)), Or(Van(b), Bus(b)))",
		"five cars and no buses":      "(AtLeast(5, a, Car(a)), No(b, Bus(b)))",
		"a van with no car near it":   "(Van(a), No(b, (Car(b), Near(b, a, 2))))",
		"a bus enters the crosswalk":  "(Bus(a), Enters(a, 'crossing'))",
		"a van stops":                 "Moving(a, 0.25); Duration((Van(a), Stopped(a, 0.15)), 0.3s)",
		"a van waits for 3 s, then a": "Duration((Van(a), Stopped(a, 0.15)), 3s)",
	} {
		if q, err := read(t, corpus, sentence).Query(); err != nil || q.String() != want {
			t.Errorf("%s:\n got %s, error %v\nwant %s", sentence, q, err, want)
		}
	}
	for _, sentence := range []string{"a tram", "a purple car", "a car behind a tram", "objects"} {
		if q, err := read(t, corpus, sentence).Query(); err == nil {
			t.Errorf("%s gives %s", sentence, q)
		}
	}
}

func foundByQuery(t *testing.T, corpus *study.Corpus, sentence string) string {
	q, err := read(t, corpus, sentence).Query()
	if err != nil {
		t.Fatal(sentence, err)
	}
	bound, err := match.Bind(q, corpus.Catalog)
	if err != nil {
		t.Fatal(q, err)
	}
	events, err := bound.Matcher(nil).Events([]*scene.Segment{corpus.Segments[corpus.Names[0]]})
	if err != nil {
		t.Fatal(q, err)
	}
	var ids []string
	for _, event := range events {
		ids = append(ids, event.Objects[0])
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), " ")
}

func TestQueriesFindWhatSentencesLocate(t *testing.T) {
	for corpus, sentences := range map[*study.Corpus][]string{
		corpusOf(t, predicate.Sites{}, drive()):  {"parked cars", "the vehicle ahead brakes", "oncoming cars", "a pedestrian crossing"},
		corpusOf(t, predicate.Sites{}, street()): {"cars turning left", "vehicles that wait and then move", "vehicles that stop"},
	} {
		for _, sentence := range sentences {
			if found, want := foundByQuery(t, corpus, sentence), located(t, corpus, sentence); found != want || want == "" {
				t.Errorf("%s: the query finds %q, the sentence %q", sentence, found, want)
			}
		}
	}
}
