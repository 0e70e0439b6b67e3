package proof

import (
	"context"
	"slices"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Pose returns a goal that no passage has yet. Its signature extends the system's by
// constants. It may assume invariants at a state, unless that is nil, and only the
// instances that admits accepts.
func Pose(system *ots.System, signature *term.Signature, formula, state *term.Term, admits func(*Instance) bool) *Goal {
	return &Goal{System: system, Context: system.Module, Signature: signature, Formula: formula, Conclusion: formula, State: state, admits: admits}
}

// Assuming returns the goal with more assumptions than its passage has, over an extension of its signature.
func (g *Goal) Assuming(ctx context.Context, signature *term.Signature, equations []*rewrite.Equation) *Goal {
	next := *g
	next.Signature, next.residue, next.Assumptions = signature, nil, slices.Clip(g.Assumptions)
	for _, e := range equations {
		next.Assumptions = append(next.Assumptions, &module.Equation{Equation: *e})
	}
	next.reducer = rewrite.NewReducer(ctx, rewrite.NewSystem(signature, g.Context.System(), equations))
	next.reducer.Limits = trialLimits
	return &next
}

// Reducer returns the one that has the goal's assumptions.
func (g *Goal) Reducer() *rewrite.Reducer { return g.reducer }

// Instances returns, for each lemma, up to limit instances that the goal may assume, the likeliest first.
func (g *Goal) Instances(lemmas []*Lemma, limit int) (instances [][]*Instance) {
	residue, err := g.Residue()
	if err != nil {
		return make([][]*Instance, len(lemmas))
	}
	m := g.material(residue)
	for _, lemma := range lemmas {
		instances = append(instances, m.candidates(lemma, limit))
	}
	return instances
}

// Instance returns a lemma at some arguments.
func (l *Lemma) Instance(args []*term.Term) *Instance {
	return &Instance{Lemma: l, Args: args, Formula: l.system.Module.Signature().Substitute(l.Formula, l.Variables, args)}
}
