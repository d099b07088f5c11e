package task

import (
	"slices"

	"equivocal/internal/predicate"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/synth"
)

// sharedPool is a pool with the learners on it, which would otherwise keep it alive after it was let go.
type sharedPool struct {
	*synth.Pool
	learners []*learning // the most recently used first
}

const poolKey cache.Key[*sharedPool] = "pool"

// takePool takes the task's pool out of the cache, or makes it. Nothing else can use it until it is put back.
func (t *task) takePool() (pool *sharedPool, key cache.Key[*sharedPool], fresh bool, err error) {
	sample, err := t.sample()
	if err != nil {
		return nil, "", false, err
	}
	q, err := t.starter()
	if err != nil {
		return nil, "", false, err
	}
	starter := ""
	if q != nil {
		starter = q.String()
	}
	key = poolKey.For(sample.Memory, string(t.filter), sample.Catalog.Defined, starter)
	if pool, ok := key.Get(t.d.Cache); ok {
		key.Remove(t.d.Cache)
		return pool, key, false, nil
	}
	pool, sample.Catalog = &sharedPool{}, predicate.WithLearned(sample.Catalog, nil) // which would outlast this call
	pool.Pool, err = synth.NewPool(t.session(), sample, starter)
	return pool, key, true, err
}

// putPool keeps a pool for later calls, unless it has grown too large.
func (t *task) putPool(pool *sharedPool, key cache.Key[*sharedPool]) {
	bytes := pool.Bytes()
	for _, l := range pool.learners {
		bytes += l.bytes()
	}
	if bytes <= t.d.Call.Memory/2 {
		key.Put(t.d.Cache, pool, bytes)
	}
}

func (t *task) session() synth.Session {
	return synth.Session{Context: t.d.Call.Context(), Threads: t.d.Call.Threads, Fetch: t.fetch, Videos: t.eachVideo}
}

func (t *task) fetch(names []string, boxes bool) ([]*synth.Segment, error) {
	sites, err := t.d.Sites()
	if err != nil {
		return nil, err
	}
	excerpts, err := t.cutExcerpts(names, false)
	if err != nil {
		return nil, err
	}
	isExcerpt := func(name string) bool { return excerpts[name] != nil }
	stored, err := t.d.Segments.Fetch(slices.DeleteFunc(slices.Clone(names), isExcerpt), boxes, sites)
	if err != nil {
		return nil, err
	}
	segments := make([]*synth.Segment, len(names))
	for i, name := range names {
		if isExcerpt(name) {
			segments[i] = (*synth.Segment)(excerpts[name])
		} else {
			segments[i], stored = (*synth.Segment)(stored[0]), stored[1:]
		}
	}
	return segments, nil
}
