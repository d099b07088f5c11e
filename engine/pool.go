package engine

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/query"
	"equivocal/scene"
	"equivocal/synth"
)

// sharedPool is a pool with the learners on it, which would otherwise keep it alive after it was let go.
type sharedPool struct {
	*synth.Pool
	learners []*learning // the most recently used first
}

// takePool takes the task's pool off the shelf, or makes it. Nothing else can use it until it is put back.
func (t *task) takePool() (pool *sharedPool, key string, fresh bool, err error) {
	starter := ""
	if q, err := t.starter(); err != nil {
		return nil, "", false, err
	} else if q != nil {
		starter = q.String()
	}
	key = fmt.Sprintf("pool %d %s %s", t.call.Memory, t.filter, starter)
	if pool, ok := kept[*sharedPool](t.dataset, key); ok {
		memory.remove(t.dataset.name, key)
		return pool, key, false, nil
	}
	dataset, err := t.sample()
	if err != nil {
		return nil, "", false, err
	}
	pool = &sharedPool{}
	pool.Pool, err = synth.NewPool(t.session(), dataset, starter)
	return pool, key, true, err
}

// putPool keeps a pool for later calls, unless it has grown too large.
func (t *task) putPool(pool *sharedPool, key string) {
	bytes := pool.Bytes()
	for _, l := range pool.learners {
		bytes += l.bytes()
	}
	if bytes <= t.call.Memory/2 {
		keep(t.dataset, key, pool, bytes)
		t.resident(false) // the pool may point into these, so it must be the first to go
	}
}

func (t *task) session() synth.Session {
	return synth.Session{Context: t.call.Context(), Threads: t.call.Threads, Fetch: t.fetch}
}

// sample describes the segments that the task learns from.
func (t *task) sample() (sample synth.Dataset, err error) {
	key := "sample " + string(t.filter)
	sample, ok := kept[synth.Dataset](t.dataset, key)
	if sample.Memory = t.budget(); ok {
		return sample, nil
	}
	videos, err := t.videos()
	if err != nil {
		return sample, err
	}
	if videos != nil && len(videos) == 0 {
		return sample, fault.New(fault.NotReady, "no video passes the filter %.200s", t.filter).WithHint("widen it")
	}
	if sample.Catalog, err = t.catalogOf(videos); err != nil {
		return sample, err
	}
	if sample.Names, err = t.shuffledSegments(videos); err != nil {
		return sample, err
	}
	if sample.Longest, err = t.longestSegment(videos); err == nil {
		keep(t.dataset, key, sample, textBytes(sample.Names))
	}
	return sample, err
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
	sql, args := "select segment from equivocal.segments where dataset = $1", []any{d.name}
	if videos != nil {
		sql, args = sql+" and video = any ($2)", append(args, videos)
	}
	for row, err := range d.call.Query(sql, args...) {
		if err != nil {
			return nil, err
		}
		if all = append(all, hashed{scatter(row.Values[0]), string(row.Values[0])}); len(all) == 4*synth.MaxPool {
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

// fetch opens segments by name, in that order.
func (d *dataset) fetch(names []string, boxes bool) ([]*scene.Segment, error) {
	if len(names) == 0 {
		return nil, nil
	}
	all, resident := d.resident(boxes)
	places, indexed := kept[map[string]int](d, "places")
	if !resident {
		var err error
		if all, err = d.gather(selection{segments: names, boxes: boxes}); err != nil {
			return nil, err
		}
	}
	if !resident || !indexed {
		places = make(map[string]int, len(all))
		for i := range all {
			places[all[i].name] = i
		}
	}
	const perPlace = 48
	if resident && !indexed {
		keep(d, "places", places, perPlace*int64(len(places)))
	}
	segments := make([]*scene.Segment, len(names))
	for i, name := range names {
		place, ok := places[name]
		if !ok {
			return nil, fault.New(fault.Unknown, "unknown segment %q", name)
		}
		segments[i] = &all[place].scene
	}
	return segments, nil
}
