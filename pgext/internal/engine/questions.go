package engine

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"equivocal/internal/describe"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
)

// What a coordinator asks of shards. A video is on one shard, so answers by video need only be put in order.
const (
	askSegments question[matching, map[string][]string]      = "find_segments"
	askEvents   question[matching, map[string][]match.Event] = "find"
	askSearch   question[searching, []hit]                   = "search"
	askSample   question[[]string, []string]                 = "sample"
	askDigests  question[struct{}, []string]                 = "digests"
)

func init() {
	askSegments.answeredBy(segmentsOfPart)
	askEvents.answeredBy(eventsOfPart)
	askSearch.answeredBy(searchPart)
	askSample.answeredBy((*dataset).shuffledSegments)
	askDigests.answeredBy(func(d *dataset, _ struct{}) ([]string, error) { return d.digestLists() })
}

// matching is a finder, as it crosses the wire.
type matching struct {
	Bound  string
	Videos []string
}

func (m matching) finder(d *dataset) (*finder, error) {
	bound, err := match.ParseBound(m.Bound)
	if err != nil {
		return nil, err
	}
	return d.finder(bound, m.Videos), nil
}

// matchOnShards returns what the shards find in each video, and those videos in order.
func matchOnShards[T any](f *finder, q question[matching, map[string][]T]) (found map[string][]T, videos []string, err error) {
	answers, err := q.ofShards(f.dataset, matching{f.bound.String(), f.want.videos})
	found = map[string][]T{}
	for _, answer := range answers {
		maps.Copy(found, answer)
	}
	return found, slices.Sorted(maps.Keys(found)), err
}

func segmentsOfPart(d *dataset, m matching) (map[string][]string, error) {
	f, err := m.finder(d)
	if err != nil {
		return nil, err
	}
	found := map[string][]string{}
	return found, f.segments(func(video, segment string) error {
		found[video] = append(found[video], segment)
		return nil
	})
}

func (f *finder) segmentsOnShards(visit func(video, segment string) error) error {
	found, videos, err := matchOnShards(f, askSegments)
	for _, video := range videos {
		for i := 0; i < len(found[video]) && err == nil; i++ {
			err = visit(video, found[video][i])
		}
	}
	return err
}

func eventsOfPart(d *dataset, m matching) (map[string][]match.Event, error) {
	f, err := m.finder(d)
	if err != nil {
		return nil, err
	}
	found := map[string][]match.Event{}
	return found, f.events(func(in videoEvents) error {
		found[in.video] = in.events
		return nil
	})
}

func (f *finder) eventsOnShards(visit func(videoEvents) error) error {
	found, videos, err := matchOnShards(f, askEvents)
	total := 0
	for _, events := range found {
		total += len(events)
	}
	switch {
	case total > match.MaxEvents:
		return match.TooManyEvents()
	case f.inspects && total > 0:
		return f.eventsIn(selection{videos: videos, boxes: f.want.boxes}, visit)
	}
	for i := 0; i < len(videos) && err == nil; i++ {
		err = visit(videoEvents{video: videos[i], events: found[videos[i]]})
	}
	return err
}

// searching is a search, with all that a shard needs to read the sentence as the coordinator did.
type searching struct {
	Sentence string
	Top      int
	Videos   []string
	Words    map[string]string
	Weights  describe.Weights
	Catalog  predicate.Catalog
}

func searchPart(d *dataset, s searching) ([]hit, error) {
	description, err := describe.NewReader(&s.Catalog, s.Words).Read(s.Sentence)
	if err != nil {
		return nil, err
	}
	return d.rank(description, s.Weights, min(s.Top, mostHits), s.Videos)
}

// searchOnShards keeps the best of each shard's best. Equals stay in order of video and time.
func (d *dataset) searchOnShards(s searching) ([]hit, error) {
	catalog, err := d.catalogOf(s.Videos)
	if err != nil {
		return nil, err
	}
	s.Catalog = *catalog
	if s.Words, err = d.words(); err != nil {
		return nil, err
	}
	answers, err := askSearch.ofShards(d, s)
	hits := slices.Concat(answers...)
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Video, b.Video)) })
	return hits[:min(len(hits), s.Top)], err
}

func (d *dataset) samplesOfShards(videos []string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		samples, err := askSample.ofShards(d, videos)
		if err != nil {
			yield(nil, err)
		}
		for _, name := range slices.Concat(samples...) {
			if !yield([]byte(name), nil) {
				return
			}
		}
	}
}
