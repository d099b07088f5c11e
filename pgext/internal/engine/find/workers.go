package find

import (
	"context"
	"sync"
	"sync/atomic"

	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

const segmentsPerTurn = 512 // that a thread takes at a time

// Workers matches one query on all of a call's threads.
type Workers struct {
	ctx      context.Context //nolint:containedctx // they last for one call
	settings pgcall.Settings
	bound    *match.Bound
	matchers []*match.Matcher              // one for each thread, made when it first works
	large    sync.Mutex                    // held by the thread whose video has very many events
	holder   atomic.Pointer[match.Matcher] // that thread's
}

// NewWorkers starts none yet.
func NewWorkers(c *pgcall.Call, bound *match.Bound) *Workers {
	return &Workers{ctx: c.Context(), settings: c.Settings, bound: bound, matchers: make([]*match.Matcher, c.ScanThreads())}
}

// Holds says which segments of a batch hold the event.
func (w *Workers) Holds(batch dataset.Batch) ([]bool, error) {
	holds := make([]bool, len(batch))
	return holds, w.sift(len(batch), nil, batch.SceneAt, func(m *match.Matcher, i int) (err error) {
		holds[i], err = m.Holds(batch.SceneAt(i))
		return err
	})
}

// sift shares Matcher.Sift among the threads. One of them first does any other job that is given.
func (w *Workers) sift(
	n int, meanwhile func() error, segment func(i int) *scene.Segment, visit func(m *match.Matcher, i int) error,
) error {
	turn := min(segmentsPerTurn, 1+n/(8*len(w.matchers))) // a few crowded segments are worth sharing too
	pieces, jobs := (n+turn-1)/turn, 0
	if meanwhile != nil {
		jobs = 1
	}
	return parallel.Each(w.ctx, len(w.matchers), jobs+pieces, func(thread, item int) error {
		if item < jobs {
			return meanwhile()
		}
		m, from := w.matcher(thread), (item-jobs)*turn
		return m.Sift(min(turn, n-from), func(i int) *scene.Segment { return segment(from + i) },
			func(i int) error { return visit(m, from+i) })
	})
}

// together gives work one matcher, which the other threads help.
func (w *Workers) together(work func(m *match.Matcher) error) error {
	m := w.matcher(0)
	defer func() { m.Helpers = nil }()
	for thread := 1; thread < len(w.matchers); thread++ {
		m.Helpers = append(m.Helpers, w.matcher(thread))
	}
	return work(m)
}

// forget drops the matchers, which remember segments by their addresses.
func (w *Workers) forget() {
	for _, m := range w.matchers {
		if m != nil {
			m.Recycle()
		}
	}
	clear(w.matchers)
}

func (w *Workers) matcher(thread int) *match.Matcher {
	if w.matchers[thread] == nil {
		w.matchers[thread] = w.bound.Matcher(func() bool { return w.ctx.Err() != nil })
	}
	return w.matchers[thread]
}
