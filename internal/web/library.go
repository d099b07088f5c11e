package web

import (
	"context"
	"os"
	"sync"
	"time"

	"equivocal/fault"
	"equivocal/internal/footage"
)

// library makes footage ready for browsers. It converts one file at a time, and outlives the request that asked.
type library struct {
	ctx        context.Context
	stop       context.CancelFunc
	cache      string
	running    sync.WaitGroup
	converting sync.Mutex

	mu    sync.Mutex
	reels map[fileVersion]*reel
}

type fileVersion struct {
	path     string
	size     int64
	modified time.Time
}

// reel is a file that browsers play. Its other fields are set once ready is closed.
type reel struct {
	ready chan struct{}
	file  footage.File // as it was linked
	path  string
	err   error
}

func newLibrary(ctx context.Context, cache string) *library {
	ctx, stop := context.WithCancel(ctx)
	return &library{ctx: ctx, stop: stop, cache: cache, reels: map[fileVersion]*reel{}}
}

func (l *library) close() {
	l.stop()
	l.running.Wait()
}

// reel starts on a file, unless it has before.
func (l *library) reel(path string) (*reel, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fault.New(fault.NotReady, "cannot open the footage %s", path).WithHint("import the tracks again, with --video FILE")
	}
	version := fileVersion{path, info.Size(), info.ModTime()}
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.reels[version]
	if r == nil {
		r = &reel{ready: make(chan struct{})}
		l.reels[version] = r
		l.running.Go(func() {
			defer close(r.ready)
			r.err = l.prepare(r, path)
		})
	}
	return r, nil
}

func (l *library) prepare(r *reel, path string) (err error) {
	if r.file, err = footage.Probe(l.ctx, path); err != nil { // which refuses whatever is not a video
		return err
	}
	if !r.file.PlaysInBrowsers() {
		l.converting.Lock()
		defer l.converting.Unlock()
	}
	r.path, err = r.file.ForBrowsers(l.ctx, l.cache)
	return err
}
