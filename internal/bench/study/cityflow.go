package study

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"equivocal/fault"
	"equivocal/internal/describe/english"
	"equivocal/internal/predicate"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// CityFlow holds the tracks of CityFlow-NL: each is one vehicle, with the sentences that describe it.
type CityFlow map[string]struct {
	Boxes     [][4]float64 `json:"boxes"` // left, top, width and height, at 10 frames a second
	Sentences []string     `json:"nl"`
}

// ReadCityFlow reads that data set's JSON.
func ReadCityFlow(text io.Reader) (all CityFlow, err error) {
	if err := json.NewDecoder(text).Decode(&all); err != nil {
		return nil, fault.New(fault.Malformed, "not CityFlow-NL tracks: %v", err)
	}
	return all, nil
}

// Sentences lists all the sentences, in the order of their tracks' ids.
func (c CityFlow) Sentences() (all []string) {
	for _, id := range slices.Sorted(maps.Keys(c)) {
		all = append(all, c[id].Sentences...)
	}
	return all
}

// ReciprocalRank ranks all the tracks for each, by the sum of its sentences' closeness. It returns
// the mean reciprocal rank of the right one, with ties falling at random, and that of chance.
func (c CityFlow) ReciprocalRank(ctx context.Context) (mean, chance float64, err error) {
	corpus, err := NewCorpus(c.videos(), segment.Rule{Whole: true}, predicate.Sites{})
	if err != nil {
		return 0, 0, err
	}
	n := float64(len(corpus.Names))
	for own, id := range corpus.Names {
		scores := make([]float64, len(corpus.Names))
		for _, sentence := range c[id].Sentences {
			if err := corpus.addCloseness(ctx, scores, sentence); err != nil {
				return 0, 0, err
			}
		}
		better, equal := ranks(scores[own], scores)
		for place := range equal {
			mean += 1 / float64(better+place+1) / float64(equal) / n
		}
		chance += 1 / float64(own+1) / n
	}
	return mean, chance, nil
}

func (c CityFlow) videos() (videos []*tracks.Video) {
	for _, id := range slices.Sorted(maps.Keys(c)) {
		o := tracks.Object{ID: "1"}
		for frame, box := range c[id].Boxes {
			o.Frames = append(o.Frames, int32(frame))
			o.X1, o.Y1 = append(o.X1, box[0]), append(o.Y1, box[1])
			o.X2, o.Y2 = append(o.X2, box[0]+box[2]), append(o.Y2, box[1]+box[3])
		}
		videos = append(videos, &tracks.Video{Name: id, Info: tracks.Info{FPS: 10}, Objects: []tracks.Object{o}})
	}
	return videos
}

// Coverage counts sentences by how well they parse.
type Coverage struct {
	Sentences int
	Graphs    int // give a graph whose subject is understood
	Whole     int // and have no word that is not
}

// Cover parses sentences with the built-in words alone.
func Cover(sentences []string) (c Coverage) {
	for _, sentence := range sentences {
		c.Sentences++
		graph, err := new(english.Vocabulary).Parse(sentence)
		if err == nil && slices.ContainsFunc(graph.Nodes, func(n english.Node) bool { return n.Nouns != nil && !n.Landmark }) {
			if c.Graphs++; graph.Unknown == nil {
				c.Whole++
			}
		}
	}
	return c
}
