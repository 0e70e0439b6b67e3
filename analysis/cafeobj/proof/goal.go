package proof

import (
	"context"
	"errors"
	"slices"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Kind is the part that a goal plays in a proof about states.
type Kind int

// The kinds.
const (
	// Stateless goals speak of no state, or of several unrelated ones.
	Stateless Kind = iota
	// Base goals are about an initial state.
	Base
	// Step goals are about the state after an action.
	Step
	// SameState goals are about an arbitrary state.
	SameState
)

// Goal is a Boolean reduction in its passage, with its terms and tables alive.
// It belongs to one goroutine.
type Goal struct {
	// System is that of the opened module, unless the passage changes its sorts.
	System *ots.System
	// Context is the opened module with what the passage declares above the goal.
	Context *module.Module
	// Signature is that of Context, or an extension of it by constants.
	Signature *term.Signature
	Command   *syntax.Reduce
	Formula   *term.Term
	// Outcome is set by [Script.Inspect].
	Outcome Outcome
	// Assumptions are the passage's equations, in the order written.
	Assumptions []*module.Equation
	Kind        Kind
	// State is the one state at which invariants may be assumed, or nil.
	State *term.Term
	// Premises and Conclusion are the parts of Formula, with abbreviations such
	// as istep unfolded.
	Premises   []*term.Term
	Conclusion *term.Term

	stated []*module.Equation // the passage's :nonexec equations
	// admits, unless nil, says which instances a goal that is not written may assume.
	admits  func(*Instance) bool
	reducer *rewrite.Reducer
	residue *term.Term
}

// Goal prepares one reduction of the script. system is that of the opened module.
func (s *Script) Goal(ctx context.Context, command *syntax.Reduce, system *ots.System) (*Goal, error) {
	var layers []*module.Module
	s.walk(func(red *syntax.Reduce, declared []*module.Module) bool {
		layers = declared
		return red != command
	})
	if len(layers) > 0 && len(command.Term) > 0 {
		context := layers[len(layers)-1]
		if formula, _ := context.Term(command.Term); formula != nil {
			return newGoal(system, layers, command, formula, rewrite.NewReducer(ctx, context.System())), nil
		}
	}
	return nil, errors.New("the goal has an error")
}

func newGoal(system *ots.System, layers []*module.Module, command *syntax.Reduce, formula *term.Term, reducer *rewrite.Reducer) *Goal {
	g := &Goal{System: system, Context: layers[len(layers)-1], Command: command, Formula: formula, reducer: reducer}
	g.Signature = g.Context.Signature()
	if !g.Context.Shares(system.Module) {
		g.System = ots.Recognise(g.Context)
	}
	for _, layer := range layers[1:] {
		for _, e := range g.Context.StatedBy(layer) {
			if e.NonExec {
				g.stated = append(g.stated, e)
			} else {
				g.Assumptions = append(g.Assumptions, e)
			}
		}
	}
	g.classify()
	return g
}

// Residue returns the normal form of the goal.
func (g *Goal) Residue() (*term.Term, error) {
	var err error
	if g.residue == nil {
		g.residue, err = g.reducer.Reduce(g.Formula)
	}
	return g.residue, err
}

// ReducedConclusion returns what the goal leaves without its premises, as a
// plain tree, or nil if that is undecided.
func (g *Goal) ReducedConclusion() *term.Term { return g.Reduced(g.Conclusion) }

// Reduced returns the normal form of a term in the passage, as a plain tree, or nil.
func (g *Goal) Reduced(t *term.Term) *term.Term {
	if normal, err := g.reducer.Reduce(t); err == nil {
		return g.reducer.Readable(normal)
	}
	return nil
}

// Same reports whether two terms are one, but for the order and the brackets that do not count.
func (g *Goal) Same(a, b *term.Term) bool {
	return g.reducer.Store.Share(a) == g.reducer.Store.Share(b)
}

// Differ reports whether the equations show two terms to be unequal.
func (g *Goal) Differ(a, b *term.Term) bool {
	normal, _ := g.reducer.Reduce(g.Signature.Formula(term.Equal, a, b))
	return normal == g.reducer.False
}

// Match returns the values of some variables at which a pattern is a term, or nil.
func (g *Goal) Match(pattern *term.Term, variables []*term.Term, t *term.Term) []*term.Term {
	for _, values := range g.reducer.Matches(rewrite.NewPattern(pattern, variables), g.reducer.Store.Share(t)) {
		return append([]*term.Term{}, values...)
	}
	return nil
}

// Presumed reports whether the passage has taken terms to differ because they are written differently.
func (g *Goal) Presumed() bool { return g.reducer.Presumed }

// Hypotheses returns the lemmas that the passage itself states.
func (g *Goal) Hypotheses() []*Lemma { return StatedLemmas(g.System, g.stated) }

func (g *Goal) classify() {
	signature := g.Signature
	g.Premises, g.Conclusion = premisesOf(g.Formula)
	for seen := map[*term.Op]bool{}; !seen[g.Conclusion.Op]; {
		seen[g.Conclusion.Op] = true
		if e := g.System.Definition(g.Conclusion.Op); e != nil && !speaksOfOneState(g.System, e.Left, e.Right) {
			premises, conclusion := premisesOf(signature.Substitute(e.Right, e.Left.Args, g.Conclusion.Args))
			g.Premises, g.Conclusion = append(g.Premises, premises...), conclusion
		}
	}
	var roots []*term.Term
	g.Kind = SameState
	for sub := range g.Conclusion.Subterms() {
		if !g.System.IsState(sub) {
			continue
		}
		root, steps := g.rootOf(sub)
		if steps > 0 {
			g.Kind = Step
		}
		if !slices.ContainsFunc(roots, root.Equal) {
			roots = append(roots, root)
		}
	}
	switch {
	case len(roots) != 1 || !roots[0].IsConstant():
		g.Kind = Stateless
	case slices.Contains(g.System.Initials, roots[0].Op):
		g.Kind = Base
	default:
		g.State = roots[0]
	}
}

// rootOf follows a state back through actions, and through assumptions such as
// s' = try(s,k), and counts the actions.
func (g *Goal) rootOf(state *term.Term) (root *term.Term, steps int) {
	for unused := slices.Clone(g.Assumptions); ; {
		i := slices.IndexFunc(unused, func(e *module.Equation) bool { return e.Left.Equal(state) })
		switch {
		case g.System.IsAction(state):
			state, steps = state.Args[g.System.StateArgument(state.Op)], steps+1
		case i >= 0:
			state = unused[i].Right
			unused = slices.Delete(unused, i, i+1)
		default:
			return state, steps
		}
	}
}

// Proves reports whether the goal concludes the lemma, or part of it does.
func (g *Goal) Proves(lemma *Lemma) bool { return g.concludedAt(lemma) != nil }

// concludedAt returns the arguments at which it does, or nil. It may say the
// lemma by its name or in full.
func (g *Goal) concludedAt(lemma *Lemma) []*term.Term {
	for sub := range g.Conclusion.Subterms() {
		if lemma.isCitedBy(sub) {
			return sub.Args
		}
	}
	if _, conclusion := premisesOf(lemma.Statement); g.Context.Shares(lemma.system.Module) && (lemma.Predicate == nil || lemma.State < 0) {
		// At a computed value it is a use of the lemma, and no case of its proof.
		isComputed := func(t *term.Term) bool { return !g.System.IsBuilt(t) && !g.System.IsArbitrary(t.Op) }
		args := g.Match(conclusion, lemma.Variables, g.Conclusion)
		if !slices.ContainsFunc(args, func(arg *term.Term) bool { return arg != nil && arg.Contains(isComputed) }) {
			return args
		}
	}
	return nil
}

// Cites reports whether the lemma's predicate is among the goal's premises,
// other than as the induction hypothesis.
func (g *Goal) Cites(lemma *Lemma) bool {
	return slices.ContainsFunc(g.Premises, func(premise *term.Term) bool { return lemma.isCitedBy(premise) && !g.isHypothesis(premise) })
}

// isHypothesis reports whether formula is the conclusion one step earlier:
// at the earlier state, or with one argument replaced by a part of it.
func (g *Goal) isHypothesis(formula *term.Term) bool {
	if formula.Op != g.Conclusion.Op {
		return false
	}
	earlier := 0
	for i, arg := range formula.Args {
		switch later := g.Conclusion.Args[i]; {
		case arg.Equal(later):
		case g.Kind == Step && arg.Equal(g.State), slices.ContainsFunc(later.Args, arg.Equal) && !g.System.IsState(arg) && arg.IsConstant():
			earlier++
		default:
			return false
		}
	}
	return earlier == 1
}

// mayAssume reports whether an instance may be assumed. An invariant is known
// only at the earlier state, and a lemma in its own proof only on smaller data.
func (g *Goal) mayAssume(instance *Instance) bool {
	if g.admits != nil {
		return g.admits(instance)
	}
	own := g.concludedAt(instance.Lemma)
	if own == nil || g.Kind == Step && instance.Lemma.State >= 0 {
		return true
	}
	// The induction is on the first argument that a constructor has taken apart.
	for i, arg := range own {
		if arg != nil && len(arg.Args) > 0 && instance.Lemma.State < 0 && g.System.IsBuilt(arg) {
			return g.System.IsSmaller(instance.Args[i], arg)
		}
	}
	return false
}
