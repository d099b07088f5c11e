// Package study measures search by description, in memory, as Lin et al. did, and makes the default weights.
package study

import (
	"context"
	"slices"

	"equivocal/internal/describe"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// Corpus is some videos, cut into segments, with a reader for them.
type Corpus struct {
	*describe.Reader
	Catalog  *predicate.Catalog
	Names    []string
	Segments map[string]*scene.Segment
	videos   map[string]*tracks.Video
}

// NewCorpus cuts videos. Of their attributes it offers only the properties.
func NewCorpus(videos []*tracks.Video, rule segment.Rule, sites predicate.Sites) (*Corpus, error) {
	c := &Corpus{
		Catalog:  &predicate.Catalog{Attributes: map[string][]string{}, Sites: sites},
		Segments: map[string]*scene.Segment{}, videos: map[string]*tracks.Video{},
	}
	for _, video := range videos {
		rows, err := segment.Cut(video, rule)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if c.Segments[row.Name], err = scene.Open(row.Scene, row.Boxes); err != nil {
				return nil, err
			}
			c.Names = append(c.Names, row.Name)
			c.Catalog.Note(video.Name, row.Has)
		}
		c.videos[video.Name] = video
		for _, o := range video.Objects {
			for _, p := range o.Properties {
				if !slices.Contains(c.Catalog.Attributes[p.Key], p.Value) {
					c.Catalog.Attributes[p.Key] = append(c.Catalog.Attributes[p.Key], p.Value)
				}
			}
		}
	}
	c.Reader = describe.NewReader(c.Catalog, nil)
	return c, nil
}

// rowsIn returns the rows of an object that lie in a segment, from one up to another.
func rowsIn(o *tracks.Object, s *scene.Segment) (from, to int) {
	from, _ = slices.BinarySearch(o.Frames, int32(s.Origin))
	to, _ = slices.BinarySearch(o.Frames, int32(s.Origin+s.Frames))
	return from, to
}

// ranks tells where a score stands among others: how many are better, and how many equal, itself included.
func ranks(score float64, all []float64) (better, equal int) {
	for _, other := range all {
		if other > score {
			better++
		} else if other == score {
			equal++
		}
	}
	return better, equal
}

// chanceInTop is how likely a score is to be among the best k, if ties fall at random.
func chanceInTop(score float64, all []float64, k int) float64 {
	better, equal := ranks(score, all)
	return min(max(float64(k-better)/float64(equal), 0), 1)
}

func (c *Corpus) addCloseness(ctx context.Context, scores []float64, sentence string) error {
	graph, err := c.Parse(sentence)
	if err != nil {
		return err
	}
	scorer := c.Word(graph).Scorer(ctx, describe.DefaultWeights())
	for i, name := range c.Names {
		closeness, err := scorer.Closeness(c.Segments[name])
		if err != nil {
			return err
		}
		scores[i] += closeness
	}
	return nil
}
