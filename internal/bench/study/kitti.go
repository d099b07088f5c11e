package study

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/calibration"
	"equivocal/internal/describe"
	"equivocal/internal/describe/english"
	"equivocal/internal/formats"
	"equivocal/internal/predicate"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// Model-labelled sentences about five-second segments of the KITTI tracking sequences. No sequence is in
// both files. The last column of the test file lists every test segment of which the sentence is true.
var (
	//go:embed kitti-train.tsv
	trainingSentences string
	//go:embed kitti-test.tsv
	testSentences string
)

// Config is the kinds of word that a run may use.
type Config struct {
	Name               string
	noun, verb, adverb bool
}

// Configs are those of the paper.
var Configs = []Config{
	{"noun", true, false, false}, {"verb", false, true, false}, {"adverb", false, false, true},
	{"noun+verb", true, true, false}, {"verb+adverb", false, true, true}, {"all", true, true, true},
}

// Tops are the depths at which retrieval is measured.
var Tops = [...]int{1, 2, 3, 5}

// Result is one method's figures on the test sentences.
type Result struct {
	Tracks, Method, Config string
	Sentences, Segments    int
	describe.Tally
	HitRate, Relevance [len(Tops)]float64
}

// KITTI trains on the true tracks of the training sequences, and tests on the true
// tracks of the others and then on a tracker's, for those sequences that it has.
func KITTI(ctx context.Context, truth, tracker []*tracks.Video) ([]Result, error) {
	return measure(ctx, trainingSentences, testSentences, truth, tracker)
}

// measure is KITTI for any two tables of sentences.
func measure(ctx context.Context, training, tests string, truth, tracker []*tracks.Video) ([]Result, error) {
	actual, err := NewCorpus(truth, segment.Rule{}, predicate.Sites{})
	if err != nil {
		return nil, err
	}
	for _, video := range tracker { // a tracker's files hold no poses, so it is lent the true ones
		if same := actual.videos[video.Name]; video.Unposed && same != nil && same.Ego != nil && !same.Unposed {
			if err := calibration.Drive(video, calibration.Poses(same.Ego)); err != nil {
				return nil, err
			}
			video.Unposed = false
		}
	}
	tracked, err := NewCorpus(tracker, segment.Rule{}, predicate.Sites{})
	if err != nil {
		return nil, err
	}
	var results [2][]Result
	for _, config := range Configs {
		learned, err := config.train(ctx, training, actual)
		if err != nil {
			return nil, err
		}
		runs := []run{{config, "base", describe.EvenWeights}, {config, "learned", learned}}
		if config.Name == "all" {
			runs = append(runs, run{config, "default", describe.DefaultWeights()})
		}
		for i, corpus := range []*Corpus{actual, tracked} {
			for _, r := range runs {
				result, err := r.test(ctx, tests, corpus, actual)
				if err != nil {
					return nil, err
				}
				if result.Tracks = []string{"true", "tracker"}[i]; result.Sentences > 0 {
					results[i] = append(results[i], result)
				}
			}
		}
	}
	return slices.Concat(results[:]...), nil
}

// word reads a sentence without the kinds of word that the config leaves out.
func (c Config) word(corpus *Corpus, sentence string) (*describe.Description, error) {
	graph, err := corpus.Parse(sentence)
	if err != nil {
		return nil, err
	}
	for i := range graph.Nodes {
		node := &graph.Nodes[i]
		if !c.noun && !slices.Contains(node.Nouns, english.Ego) {
			node.Nouns = []string{english.Anything}
		}
		node.Facts = slices.DeleteFunc(node.Facts, func(f english.Fact) bool {
			switch {
			case f.Kind == english.Class || f.Kind == english.Attribute:
				return !c.noun
			case describe.IsMotion(f):
				return !c.verb
			}
			return !c.adverb
		})
	}
	return corpus.Word(graph), nil
}

func (c Config) train(ctx context.Context, sentences string, corpus *Corpus) (describe.Weights, error) {
	labelled, err := formats.ReadSentences(ctx, "-", strings.NewReader(sentences))
	if err != nil {
		return describe.Weights{}, err
	}
	examples, _, err := corpus.Examples(labelled, corpus.Segments)
	for i := 0; err == nil && i < len(examples); i++ {
		examples[i].Description, err = c.word(corpus, labelled[i].Sentence)
	}
	if err != nil {
		return describe.Weights{}, fmt.Errorf("the sentences are about KITTI's tracking sequences 0000 to 0010: %w", err)
	}
	return describe.Train(ctx, examples, describe.DefaultWeights())
}

type run struct {
	Config
	method  string
	weights describe.Weights
}

func (r run) test(ctx context.Context, sentences string, corpus, truth *Corpus) (Result, error) {
	result := Result{Method: r.method, Config: r.Name}
	var rows [][]string
	var pool []string
	for _, line := range strings.Split(strings.TrimSpace(sentences), "\n")[1:] {
		if row := strings.Split(line, "\t"); corpus.Segments[row[0]] != nil {
			rows, pool = append(rows, row), append(pool, row[0])
		}
	}
	pool = slices.Compact(pool)
	result.Sentences, result.Segments = len(rows), len(pool)
	for _, row := range rows {
		description, err := r.word(corpus, row[1])
		if err != nil {
			return result, err
		}
		scorer, scores := description.Scorer(ctx, r.weights), make([]float64, len(pool))
		match := scorer.Match
		if r.method == "base" {
			match = scorer.Alone
		}
		for i, name := range pool {
			found, err := match(corpus.Segments[name])
			if err != nil {
				return result, err
			}
			if scores[i] = found.Score; name == row[0] {
				result.Add(corpus.identify(found, name, truth), strings.Fields(row[2]))
			}
		}
		result.rank(pool, scores, row[0], strings.Fields(row[3]))
	}
	return result, nil
}

func (r *Result) rank(pool []string, scores []float64, described string, relevant []string) {
	for at, k := range Tops {
		for i, name := range pool {
			share := chanceInTop(scores[i], scores, k) / float64(r.Sentences)
			if name == described {
				r.HitRate[at] += share
			}
			if slices.Contains(relevant, name) {
				r.Relevance[at] += share / float64(k)
			}
		}
	}
}

// identify gives each of a tracker's objects the id of the true object that it covers in most of its frames.
func (c *Corpus) identify(match describe.Match, name string, truth *Corpus) describe.Match {
	if c == truth {
		return match
	}
	s := c.Segments[name]
	objects := c.videos[s.Video()].Objects
	for i, found := range match.Objects {
		o := &objects[slices.IndexFunc(objects, func(o tracks.Object) bool { return o.ID == found.Object })]
		from, to := rowsIn(o, s)
		match.Objects[i].Object = "false " + o.ID
		most := (to - from) / 2
		for _, actual := range truth.videos[s.Video()].Objects {
			if shared := framesCovered(o, from, to, &actual); shared > most {
				match.Objects[i].Object, most = actual.ID, shared
			}
		}
	}
	return match
}

// framesCovered counts the rows in which two boxes' intersection is at least half their union.
func framesCovered(a *tracks.Object, from, to int, b *tracks.Object) (frames int) {
	area := func(o *tracks.Object, i int) float64 { return (o.X2[i] - o.X1[i]) * (o.Y2[i] - o.Y1[i]) }
	for i := from; i < to; i++ {
		if j, seen := slices.BinarySearch(b.Frames, a.Frames[i]); seen {
			shared := max(min(a.X2[i], b.X2[j])-max(a.X1[i], b.X1[j]), 0) * max(min(a.Y2[i], b.Y2[j])-max(a.Y1[i], b.Y1[j]), 0)
			if 3*shared >= area(a, i)+area(b, j) {
				frames++
			}
		}
	}
	return frames
}
