// Package progress lets long work say how far it has got, to whoever listens.
package progress

import (
	"context"
	"sync/atomic"
)

// Meter counts steps of work. Goroutines may share it, and a nil one counts nothing.
type Meter struct{ done, expected atomic.Int64 }

type key struct{}

// With returns a context whose work a new meter counts.
func With(ctx context.Context) (context.Context, *Meter) {
	meter := &Meter{}
	return context.WithValue(ctx, key{}, meter), meter
}

// Expect announces more steps to the meter of a context, and returns that.
func Expect(ctx context.Context, steps int) *Meter {
	meter, _ := ctx.Value(key{}).(*Meter)
	if meter != nil {
		meter.expected.Add(int64(steps))
	}
	return meter
}

// Step counts one as done.
func (m *Meter) Step() {
	if m != nil {
		m.done.Add(1)
	}
}

// Read returns how many steps are done, and how many have been announced.
func (m *Meter) Read() (done, expected int64) { return m.done.Load(), m.expected.Load() }
