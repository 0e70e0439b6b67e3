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
	sample, err := explore.Reach(t.Context(), &counter{limit: 7}, explore.Bounds{States: 100, Work: 1000})
	if want := []int{0, 1, 2, 3, 4, 6, 5}; err != nil || !sample.Exhausted || !slices.Equal(sample.States, want) {
		t.Errorf("got %+v, %v", sample, err)
	}
}

func TestWalksGoDeepAndRepeat(t *testing.T) {
	reach := func() explore.Sample {
		sample, _ := explore.Reach(t.Context(), &counter{limit: 1 << 60}, explore.Bounds{States: 100, Work: 1000, Seed: 1})
		return sample
	}
	sample := reach()
	if sample.Exhausted || len(sample.States) != 100 || slices.Max(sample.States) < 10_000 || !slices.Equal(sample.States, reach().States) {
		t.Errorf("got %+v", sample)
	}
}

func TestLimits(t *testing.T) {
	machine := &counter{limit: 1 << 60}
	if _, err := explore.Reach(t.Context(), machine, explore.Bounds{States: 1 << 30, Work: 500}); err != nil || machine.work > 503 {
		t.Errorf("did %d steps, %v", machine.work, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := explore.Reach(ctx, machine, explore.Bounds{States: 1 << 30, Work: 1 << 30}); err == nil {
		t.Error("a cancelled search gave no error")
	}
}
