// Package parallel spreads independent work over the processors.
package parallel

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Each calls do for each index below n, until ctx ends.
func Each(ctx context.Context, n int, do func(int)) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	faults := make(chan any, n)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		workers.Go(func() error {
			defer func() {
				if fault := recover(); fault != nil {
					faults <- fault
				}
			}()
			do(i)
			return nil
		})
	}
	_ = workers.Wait() // no worker fails
	if len(faults) > 0 {
		panic(<-faults) // on the caller's goroutine, where it costs one request
	}
	return ctx.Err()
}
