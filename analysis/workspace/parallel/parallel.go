// Package parallel spreads independent work over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is how many jobs run at once: the processors that the program has at its start.
var Workers = runtime.GOMAXPROCS(0)

// Each calls do for each index below n, in order of starting, until ctx ends.
// A panic comes back on the caller's goroutine, where it costs one request.
func Each(ctx context.Context, n int, do func(int)) error {
	var next atomic.Int64
	var fault atomic.Pointer[any]
	work := func() {
		defer func() {
			if caught := recover(); caught != nil {
				fault.Store(&caught)
			}
		}()
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	// The caller works too, which spares short jobs the wait for a thread to wake.
	var helpers sync.WaitGroup
	for range min(n, Workers) - 1 {
		helpers.Go(work)
	}
	work()
	if helpers.Wait(); fault.Load() != nil {
		panic(*fault.Load())
	}
	return ctx.Err()
}

// Do runs jobs that write to different things, and waits for them.
func Do(jobs ...func()) {
	_ = Each(context.Background(), len(jobs), func(i int) { jobs[i]() }) // it is never cancelled
}
