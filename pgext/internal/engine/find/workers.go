package find

import (
	"context"
	"sync"

	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

const (
	segmentsPerTurn = 256 // that a thread takes at a time
	prefetchAhead   = 2   // segments, or videos
)

// Workers matches one query on all of a call's threads.
type Workers struct {
	ctx      context.Context //nolint:containedctx // they last for one call
	settings pgcall.Settings
	bound    *match.Bound
	matchers []*match.Matcher // one for each thread, made when it first works
	large    sync.Mutex       // held by the thread whose video has very many events
}

// NewWorkers starts none yet.
func NewWorkers(c *pgcall.Call, bound *match.Bound) *Workers {
	return &Workers{ctx: c.Context(), settings: c.Settings, bound: bound, matchers: make([]*match.Matcher, c.ScanThreads())}
}

// Holds says which segments of a batch hold the event.
func (w *Workers) Holds(batch dataset.Batch) ([]bool, error) {
	holds := make([]bool, len(batch))
	turn := min(segmentsPerTurn, 1+len(batch)/(8*len(w.matchers))) // a few crowded segments are worth sharing too
	return holds, w.each((len(batch)+turn-1)/turn, func(m *match.Matcher, piece int) (err error) {
		for i := piece * turn; i < min((piece+1)*turn, len(batch)); i++ {
			batch[min(i+prefetchAhead, len(batch)-1)].Scene.Prefetch()
			if holds[i], err = m.Holds(&batch[i].Scene); err != nil {
				return err
			}
		}
		return nil
	})
}

// each shares n pieces of work among the threads.
func (w *Workers) each(n int, work func(m *match.Matcher, piece int) error) error {
	return parallel.Each(w.ctx, len(w.matchers), n, func(thread, piece int) error {
		if w.matchers[thread] == nil {
			w.matchers[thread] = w.bound.Matcher(func() bool { return w.ctx.Err() != nil })
		}
		return work(w.matchers[thread], piece)
	})
}
