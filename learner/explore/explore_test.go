package explore_test

import (
	"context"
	"slices"
	"testing"

	"lemmata/learner/explore"
)

// counter adds 1 or doubles, below a limit. Its third move is never enabled.
type counter struct{ limit, work int }

func (c *counter) Initial() []int { return []int{0} }
func (c *counter) Moves(int) int  { return 3 }
func (c *counter) Work() int      { return c.work }
func (c *counter) Step(state, move int) (int, bool) {
	c.work++
	next := []int{state + 1, 2 * state, state}[move]
	return next, next < c.limit
}

func TestASmallSystemIsExhausted(t *testing.T) {
	sample := explore.Reach(t.Context(), &counter{limit: 7}, explore.Bounds{States: 100, Work: 1000, Breadth: 1})
	if want := []int{0, 1, 2, 3, 4, 6, 5}; !sample.Exhausted || !slices.Equal(sample.States, want) {
		t.Errorf("got %+v", sample)
	}
	trace, found := sample.Nearest(func(state int) bool { return state > 4 })
	if want := []explore.Step{{0, 0, 1}, {1, 0, 2}, {2, 0, 3}, {3, 1, 6}}; !found || !slices.Equal(trace.Steps, want) {
		t.Errorf("the nearest state is reached by %v", trace)
	}
}

func TestWalksGoDeepAndRepeat(t *testing.T) {
	reach := func() *explore.Sample {
		return explore.Reach(t.Context(), &counter{limit: 1 << 60}, explore.Bounds{States: 100, Work: 1000, Breadth: 0.5, Seed: 1})
	}
	sample := reach()
	if sample.Exhausted || len(sample.States) != 100 || slices.Max(sample.States) < 10_000 || !slices.Equal(sample.States, reach().States) {
		t.Errorf("got %+v", sample)
	}
}

func TestLimits(t *testing.T) {
	machine := &counter{limit: 1 << 60}
	if explore.Reach(t.Context(), machine, explore.Bounds{States: 1 << 30, Work: 500}); machine.work > 503 {
		t.Errorf("did %d steps", machine.work)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if sample := explore.Reach(ctx, machine, explore.Bounds{States: 1 << 30, Work: 1 << 30}); len(sample.States) > 1 || sample.Exhausted {
		t.Errorf("a cancelled search gave %+v", sample)
	}
}
