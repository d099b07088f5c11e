package engine

import (
	"cmp"
	"hash/fnv"
	"iter"
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/query"
	"equivocal/synth"
)

// sample describes the segments that the task learns from.
func (t *task) sample() (synth.Dataset, error) {
	if t.sampled != nil {
		return *t.sampled, nil
	}
	sample, err := remembered(t.dataset, "sample "+string(t.filter), t.readSample)
	if err != nil {
		return sample, err
	}
	sample.Memory = t.budget()
	if sample.Catalog, err = t.withDefinitions(sample.Catalog); err == nil {
		t.sampled = &sample
	}
	return sample, err
}

func (t *task) readSample() (sample synth.Dataset, err error) {
	videos, err := t.videos()
	if err != nil {
		return sample, err
	}
	catalog, err := t.catalogOf(videos)
	if err != nil {
		return sample, err
	}
	sample.Catalog = new(*catalog)
	sample.Catalog.Defined, sample.Catalog.Outdated = nil, nil // these can change within a version
	if sample.Names, err = t.shuffledSegments(videos); err == nil {
		sample.Longest, err = t.longestSegment(videos)
	}
	return sample, err
}

// videos lists, in order, those that pass the task's filter, or returns nil for all.
func (t *task) videos() ([]string, error) {
	if string(t.filter) == noFilter {
		return nil, nil
	}
	return remembered(t.dataset, "videos "+string(t.filter), func() ([]string, error) {
		videos, err := t.chooseVideos(nil, t.filter)
		if err == nil && videos != nil && len(videos) == 0 {
			err = fault.New(fault.NotReady, "no video passes the filter %.200s", t.filter).WithHint("widen it")
		}
		return videos, err
	})
}

// shuffledSegments orders segments by a hash of their names, so that importing more leaves the others in their order.
func (d *dataset) shuffledSegments(videos []string) ([]string, error) {
	type hashed struct {
		hash uint64
		name string
	}
	var all []hashed
	trim := func() {
		slices.SortFunc(all, func(a, b hashed) int {
			if a.hash != b.hash {
				return cmp.Compare(a.hash, b.hash)
			}
			return strings.Compare(a.name, b.name)
		})
		all = all[:min(len(all), synth.MaxPool)]
	}
	for name, err := range d.sampleCandidates(videos) {
		if err != nil {
			return nil, err
		}
		if all = append(all, hashed{scatter(name), string(name)}); len(all) == 4*synth.MaxPool {
			trim()
		}
	}
	trim()
	names := make([]string, len(all))
	for i := range all {
		names[i] = all[i].name
	}
	return names, nil
}

// sampleCandidates yields the name of every segment of some videos, or else each shard's own sample of them.
func (d *dataset) sampleCandidates(videos []string) iter.Seq2[[]byte, error] {
	if d.parts != nil {
		return d.samplesOfShards(videos)
	}
	sql, args := "select segment from "+d.rows(), []any{d.name}
	if videos != nil {
		sql, args = sql+" and video = any ($2)", append(args, videos)
	}
	return func(yield func([]byte, error) bool) {
		for row, err := range d.call.Query(sql, args...) {
			if err != nil {
				yield(nil, err)
			} else if !yield(row.Values[0], nil) {
				return
			}
		}
	}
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
func (d *dataset) longestSegment(videos []string) (query.Amount, error) {
	var frames, seconds *float64
	err := d.call.QueryRow(`select case when bool_or(cut) then max(frames)::float8 end,
			case when every(fps is not null) and min(fps) < max(fps) then max(frames / fps) end
		from (select fps, segment_frames > 0 as cut, coalesce(nullif(segment_frames, 0), last_frame - first_frame + 1) as frames
			from equivocal.videos where dataset = $1 and segment_count > 0 and ($2 is null or video = any ($2))) v`,
		d.name, videos).Scan(&frames, &seconds)
	switch {
	case err != nil || frames == nil:
		return query.Amount{}, err
	case seconds != nil:
		return query.Of(math.Ceil(*seconds*100)/100, query.Seconds), nil
	}
	return query.Of(*frames, query.Plain), nil
}
