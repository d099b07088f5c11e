package describe_test

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"equivocal/fault"
	"equivocal/internal/bench/study"
	"equivocal/internal/describe"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

var streetSentences = []string{
	"a car", "three red cars", "a bus stops", "vehicles turning left", "a white van following a car", "no pedestrians",
	"a car waits while a pedestrian crosses", "a car overtakes a cyclist, then turns right", "a van and no buses",
	"a red bus reverses into a cyclist", "a vehicle turns left and brakes near a vehicle that is speeding up",
	"people near a parked van", "two cars waiting for 4 seconds near the crosswalk",
}

func streets(t testing.TB, videos int) (*study.Corpus, []*scene.Segment) {
	var all []*tracks.Video
	for number := range videos {
		all = append(all, streetsim.Generate(streetsim.Options{Seed: 3, Jitter: 0.5}, number))
	}
	corpus := corpusOf(t, streetZones(), all...)
	var segments []*scene.Segment
	for _, name := range corpus.Names {
		segments = append(segments, corpus.Segments[name])
	}
	return corpus, segments
}

// giveSheets makes those that a description can read, until the function that it returns is called.
func giveSheets(d *describe.Description, sites *predicate.Sites, segments []*scene.Segment) (remove func()) {
	var stage predicate.Stage
	var work predicate.Workspace
	indexes := make([]scene.Index, len(segments))
	for i, s := range segments {
		stage.Open(s, sites, &work)
		for _, sheet := range d.AddSheets(nil, s) {
			rows := stage.AppendSheet(nil, sheet, stage.Measure)
			indexes[i].Sheets = append(indexes[i].Sheets, scene.Sheet{Key: sheet.Key, Starts: []int64{0, int64(len(rows))}, Bytes: rows})
		}
		s.SetIndex(&indexes[i], 0)
	}
	return func() { clear(indexes) }
}

func TestSearchPrunesNothingThatBelongsInTheTop(t *testing.T) {
	corpus, segments := streets(t, 30)
	for _, sentence := range streetSentences {
		description := read(t, corpus, sentence)
		scorer := description.Scorer(t.Context(), describe.DefaultWeights())
		var all []describe.Hit
		for i, s := range segments {
			found, err := scorer.Match(s)
			if err != nil {
				t.Fatal(err)
			}
			if found.Score > 0 {
				all = append(all, describe.Hit{Segment: i, Match: found})
			}
		}
		slices.SortStableFunc(all, func(a, b describe.Hit) int { return cmp.Compare(b.Score, a.Score) })
		removeSheets := giveSheets(description, &corpus.Catalog.Sites, segments)
		for _, c := range []struct{ top, workers, batch int }{{1, 1, 1000}, {10, 2, 47}, {150, 3, 200}} {
			search := description.Search(t.Context(), describe.DefaultWeights(), c.top, c.workers)
			for batch := range slices.Chunk(segments, c.batch) {
				if err := search.Add(batch); err != nil {
					t.Fatal(err)
				}
			}
			if want := all[:min(c.top, len(all))]; len(want)+len(search.Hits) > 0 && !reflect.DeepEqual(search.Hits, want) {
				t.Errorf("%s, %+v: the hits differ from matching every segment", sentence, c)
			}
		}
		removeSheets()
	}
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	corpus, segments := streets(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := read(t, corpus, "a car").Search(ctx, describe.EvenWeights, 5, 2).Add(segments); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

// Whatever is typed, on any kind of data, gives a result or a refusal; and a query that is given can be run.
func TestWordSaladMatches(t *testing.T) {
	words := strings.Fields(strings.Join(streetSentences, " ") + " it them we us each other that not or and with without no after " +
		"behind ahead of near follows passes is by 2 within 5 m faster than , . cars another one cuts in between giraffe purple")
	rng := rand.New(rand.NewPCG(9, 9))
	for _, corpus := range []*study.Corpus{corpusOf(t, streetZones(), street()), corpusOf(t, predicate.Sites{}, drive())} {
		for range 1500 {
			var sentence string
			for range 1 + rng.IntN(14) {
				sentence += words[rng.IntN(len(words))] + " "
			}
			checkUsable(t, corpus, sentence)
		}
	}
}

func checkUsable(t *testing.T, corpus *study.Corpus, sentence string) {
	if reading, err := corpus.Exact(sentence); err == nil {
		if _, err := match.Bind(reading.Query, corpus.Catalog); err != nil {
			t.Fatalf("%q: %s: %v", sentence, reading.Query, err)
		}
	}
	if plan, err := corpus.Plan(sentence); err == nil && plan.Ranking == nil && plan.Reading == nil {
		t.Fatalf("%q has an empty plan", sentence)
	}
	description, err := corpus.Read(sentence)
	if err != nil {
		return
	}
	segment := corpus.Segments[corpus.Names[0]]
	found, err := description.Scorer(t.Context(), describe.DefaultWeights()).Match(segment)
	if err != nil || !(found.Score >= 0 && found.Score <= 1) {
		t.Fatalf("%q: score %v, error %v", sentence, found.Score, err)
	}
	search := description.Search(t.Context(), describe.DefaultWeights(), 1, 1)
	if err := search.Add([]*scene.Segment{segment}); err != nil || (len(search.Hits) == 1) != (found.Score > 0) {
		t.Fatalf("%q: score %v but hits %v, error %v", sentence, found.Score, search.Hits, err)
	}
}

func BenchmarkSearch(b *testing.B) {
	corpus, segments := streets(b, 834) // 10,008 segments
	for _, sentence := range streetSentences {
		b.Run(sentence, func(b *testing.B) {
			for b.Loop() {
				if err := read(b, corpus, sentence).Search(b.Context(), describe.DefaultWeights(), 10, 1).Add(segments); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAnOverlongSegmentIsRefused(t *testing.T) {
	corner := []float64{1, 1}
	video := &tracks.Video{Name: "v", Objects: []tracks.Object{{ID: "1", Frames: []int32{0, describe.MaxFrames}, X1: corner, Y1: corner, X2: corner, Y2: corner}}}
	corpus, err := study.NewCorpus([]*tracks.Video{video}, segment.Rule{Whole: true}, predicate.Sites{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = read(t, corpus, "objects").Scorer(t.Context(), describe.EvenWeights).Match(corpus.Segments["v"])
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != fault.OverLimit {
		t.Errorf("error %v", err)
	}
}

func BenchmarkPlan(b *testing.B) {
	corpus, _ := streets(b, 1)
	for b.Loop() {
		for _, sentence := range streetSentences {
			if _, err := corpus.Plan(sentence); err != nil {
				b.Fatal(err)
			}
		}
	}
}
