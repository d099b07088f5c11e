package task

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/synth"
)

// These have a variant for each filter.
const (
	sampleKey cache.Key[synth.Dataset] = "sample"
	videosKey cache.Key[[]string]      = "videos that pass"
)

// sample describes the segments that the task learns from.
func (t *task) sample() (synth.Dataset, error) {
	if t.sampled != nil {
		return *t.sampled, nil
	}
	sample, err := sampleKey.For(string(t.filter)).LoadShared(t.d.Cache, t.readSample)
	if err != nil {
		return sample, err
	}
	sample.Memory = t.d.Cache.Budget()
	if sample.Catalog, err = t.d.WithDefinitions(sample.Catalog); err != nil {
		return sample, err
	}
	t.sampled = &sample
	return sample, nil
}

func (t *task) readSample() (sample synth.Dataset, err error) {
	videos, err := t.videos()
	if err != nil {
		return sample, err
	}
	catalog, err := t.d.Catalog(videos)
	if err != nil {
		return sample, err
	}
	sample.Catalog = predicate.WithLearned(catalog, nil)
	sample.Catalog.Defined, sample.Catalog.Outdated = nil, nil // these can change within a version
	shuffled, err := Shuffle.Collect(t.d.Segments, videos)
	if err != nil {
		return sample, err
	}
	for _, segment := range shuffled[:min(len(shuffled), synth.MaxPool)] {
		sample.Names = append(sample.Names, segment.Name)
	}
	sample.Longest, err = longestSegment(t.d, videos)
	return sample, err
}

// videos lists, in order, those that pass the task's filter, or returns nil for all.
func (t *task) videos() ([]string, error) {
	if string(t.filter) == noFilter {
		return nil, nil
	}
	return videosKey.For(string(t.filter)).LoadShared(t.d.Cache, func() ([]string, error) {
		videos, err := t.d.ChooseVideos(nil, t.filter)
		if err != nil || videos == nil || len(videos) > 0 {
			return videos, err
		}
		return nil, fault.New(fault.NotReady, "no video passes the filter %.200s", t.filter).WithHint("widen it")
	})
}

type hashedName struct {
	Hash uint64
	Name string
}

func (a hashedName) compare(b hashedName) int {
	if a.Hash != b.Hash {
		return cmp.Compare(a.Hash, b.Hash)
	}
	return strings.Compare(a.Name, b.Name)
}

// Shuffle yields the first synth.MaxPool segments of some videos on each server. They are
// ordered by a hash of their names, so that importing more leaves the others in their order.
var Shuffle = dataset.Operation[[]string, hashedName]{Name: "sample", Produce: shuffle, Compare: hashedName.compare}

func shuffle(segments *dataset.Segments, videos []string, yield func(hashedName) error) error {
	var all []hashedName
	trim := func() {
		slices.SortFunc(all, hashedName.compare)
		all = all[:min(len(all), synth.MaxPool)]
	}
	err := segments.Names(videos, func(name []byte) {
		if all = append(all, hashedName{scatter(name), string(name)}); len(all) == 4*synth.MaxPool {
			trim()
		}
	})
	if err != nil {
		return err
	}
	trim()
	return dataset.YieldEach(all, yield)
}

// scatter is FNV, whose high bits barely follow a name's last character, and then a round of mixing.
func scatter(name []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(name)
	x := h.Sum64()
	x = (x ^ x>>32) * 0x9e3779b97f4a7c15
	return (x ^ x>>29) * 0xbf58476d1ce4e5b9
}

// longestSegment is not given unless some video is cut. It is in seconds if rates differ.
func longestSegment(d *dataset.Dataset, videos []string) (query.Amount, error) {
	var frames, seconds *float64
	err := d.Call.QueryRow(`select case when bool_or(cut) then max(frames)::float8 end,
			case when every(fps is not null) and min(fps) < max(fps) then max(frames / fps) end
		from (select fps, segment_frames > 0 as cut,
				coalesce(nullif(segment_frames, 0), last_frame - first_frame + 1) as frames
			from equivocal.videos where dataset = $1 and segment_count > 0 and ($2 is null or video = any ($2))) v`,
		d.Name, videos).Scan(&frames, &seconds)
	switch {
	case err != nil || frames == nil:
		return query.Amount{}, err
	case seconds != nil:
		return query.Of(math.Ceil(*seconds*100)/100, query.Seconds), nil
	}
	return query.Of(*frames, query.Plain), nil
}
