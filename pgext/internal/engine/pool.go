package engine

import (
	"fmt"

	"equivocal/fault"
	"equivocal/internal/scene"
	"equivocal/synth"
)

// sharedPool is a pool with the learners on it, which would otherwise keep it alive after it was let go.
type sharedPool struct {
	*synth.Pool
	learners []*learning // the most recently used first
}

// takePool takes the task's pool off the shelf, or makes it. Nothing else can use it until it is put back.
func (t *task) takePool() (pool *sharedPool, key string, fresh bool, err error) {
	sample, err := t.sample()
	if err != nil {
		return nil, "", false, err
	}
	starter := ""
	if q, err := t.starter(); err != nil {
		return nil, "", false, err
	} else if q != nil {
		starter = q.String()
	}
	key = fmt.Sprintf("pool %d %s %v %s", sample.Memory, t.filter, sample.Catalog.Defined, starter)
	if pool, ok := kept[*sharedPool](t.dataset, key); ok {
		memory.remove(t.dataset.name, key)
		return pool, key, false, nil
	}
	pool = &sharedPool{}
	pool.Pool, err = synth.NewPool(t.session(), sample, starter)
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

// fetch opens segments by name, in that order.
func (d *dataset) fetch(names []string, boxes bool) ([]*scene.Segment, error) {
	if len(names) == 0 {
		return nil, nil
	}
	all, resident := d.resident(boxes)
	places, indexed := kept[map[string]int](d, "places")
	if !resident {
		var err error
		if all, err = d.gather(selection{segments: names, boxes: boxes, anyOrder: true}); err != nil {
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
