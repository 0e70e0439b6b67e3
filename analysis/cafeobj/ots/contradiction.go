package ots

import (
	"context"
	"fmt"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Contradiction says how the equations contradict each other, if it finds small values at
// which they make the two sides of a disequation the same. Otherwise it is empty.
func (s *System) Contradiction(ctx context.Context) string {
	world, err := s.World(ctx, 1, 0)
	if err != nil {
		return ""
	}
	w := world.(*World)
	const mostTuples = 64
	isComputed := func(t *term.Term) bool {
		return len(s.defining[t.Op]) > 0 && !t.Is(term.Equal) && !w.isBuilder[t.Op]
	}
	// This reducer makes no choice, so it finds only what the equations say.
	plain := rewrite.NewReducer(ctx, s.Module.System())
	plain.Limits.Steps = stepsPerQuestion
	for _, e := range s.equations {
		if e.NonExec || e.Use != rewrite.Always || e.Condition != nil || !e.Left.Is(term.Equal) || !e.Right.Is(term.False) || !e.Left.Contains(isComputed) || e.Left.Contains(s.IsState) {
			continue
		}
		left := w.store.Share(e.Left)
		variables := term.Variables(left)
		for _, values := range tuples(w.domainsOf(variables), mostTuples, w.random(0)) {
			instance := w.store.Substitute(left, variables, values)
			a, _ := plain.Reduce(instance.Args[0])
			if b, _ := plain.Reduce(instance.Args[1]); a != nil && a == b {
				return fmt.Sprintf("by one, %s is false, and by others both sides are %s", instance, a)
			}
		}
	}
	return ""
}
