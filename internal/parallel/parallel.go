// Package parallel is the one place that starts goroutines for code that may
// run in a backend, where an unrecovered panic would take the server down.
package parallel

import (
	"context"
	"runtime/debug"
	"sync/atomic"

	"equivocal/fault"
)

// Guard calls work and turns a panic into an error, as it does a read of a mapped file that has been cut short.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			failure := fault.New(fault.Internal, "internal error: %v", cause)
			failure.Detail = string(debug.Stack())
			err = failure
		}
	}()
	return work()
}

// Go runs work in a goroutine. The channel, which need not be read, receives its result.
func Go(work func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- Guard(work) }()
	return result
}

// Each calls work for items 0 to n-1 on at most the given number of workers,
// of which the caller is the first. It stops at an error or when ctx ends, and
// returns once every worker has.
func Each(ctx context.Context, workers, n int, work func(worker, item int) error) error {
	var next atomic.Int64
	drain := func(worker int) error {
		defer next.Store(int64(n))
		for item := int(next.Add(1)) - 1; item < n; item = int(next.Add(1)) - 1 {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := work(worker, item); err != nil {
				return err
			}
		}
		return nil
	}
	var others []<-chan error
	for worker := 1; worker < min(workers, n); worker++ {
		others = append(others, Go(func() error { return drain(worker) }))
	}
	err := Guard(func() error { return drain(0) })
	for _, other := range others {
		if failure := <-other; err == nil {
			err = failure
		}
	}
	return err
}
