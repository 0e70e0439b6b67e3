package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Bounds on the analysis of one lemma's cases.
const (
	maxBranches = 50_000
	maxGaps     = 256
	// maxUnfolded is how many splits on constructors one branch may have.
	maxUnfolded = 24
)

// coverage is how some cases cover the arguments of a lemma.
type coverage struct {
	// needed marks the cases that some arguments fall under first.
	needed []bool
	gaps   []gap
	// lopsided is the only split without its empty side, in a proof that writes such sides out.
	lopsided *goal
	// closed names the sorts that were split by their constructors.
	closed []string
	// obscure says why it is not known whether they cover all, if it is not.
	obscure string
}

// gap is arguments that no case is for.
type gap struct {
	facts []rewrite.Literal
	// beside is the condition of a case that it is the other side of.
	beside *goal
	// names has what the passages nearby call each constant of the analysis.
	names map[string]string
}

// analysis splits the arguments until each branch is within a case.
type analysis struct {
	coverage
	ctx       context.Context
	theory    *Theory
	signature *term.Signature
	overruled ots.Sorts
	// store makes equal conditions the same pointer.
	store              *term.Store
	shared             map[*term.Term]*term.Term
	names              map[string]string
	splittable         map[*term.Sort]bool
	branches, unfolded int
	// sides has the branches of the splits with passages on both, and oneSided the other splits.
	sides    []*facts
	oneSided []goal
}

// goal is a condition of a case that is yet to be shown.
type goal struct {
	condition
	// of is the index of the case.
	of int
	// open is set while it has variables, which stand for witnesses.
	open bool
	// guessed is set if it has a witness that no constructor accounts for.
	guessed bool
}

// candidate is a case that may be for the present branch.
type candidate struct {
	index int
	goals []goal
}

func newAnalysis(ctx context.Context, theory *Theory, overruled ots.Sorts) *analysis {
	signature := theory.Module.Signature()
	return &analysis{
		ctx: ctx, theory: theory, signature: signature, overruled: overruled,
		store: term.NewStore(signature), shared: map[*term.Term]*term.Term{},
		names: map[string]string{}, splittable: map[*term.Sort]bool{},
	}
}

// cover analyses the conditions of some cases, whose terms are those of a theory.
func cover(ctx context.Context, theory *Theory, overruled ots.Sorts, cases [][]condition) coverage {
	a := newAnalysis(ctx, theory, overruled)
	a.needed = make([]bool, len(cases))
	candidates := make([]candidate, len(cases))
	for i, conditions := range cases {
		candidates[i].index = i
		for _, c := range conditions {
			candidates[i].goals = append(candidates[i].goals, a.prepared(goal{condition: c, of: i}))
		}
	}
	a.run(func() {
		a.explore(&facts{analysis: a}, candidates, nil)
		if len(a.gaps) == 0 && len(a.oneSided) == 1 && slices.ContainsFunc(a.sides, (*facts).areContradictory) {
			a.lopsided = &a.oneSided[0]
		}
	})
	return a.coverage
}

func (a *analysis) run(work func()) {
	defer func() {
		if stop := recover(); stop != nil {
			err, isError := stop.(error)
			if _, isLimit := errors.AsType[*rewrite.Undecided](err); !isError || !isLimit && a.ctx.Err() == nil {
				panic(stop)
			}
			a.obscure = err.Error()
		}
	}()
	work()
}

func (a *analysis) prepared(g goal) goal {
	g.open = g.Atom.Contains((*term.Term).IsVariable)
	return g
}

// same reports whether two goals without witnesses are about one atom.
func (a *analysis) same(g, other goal) bool {
	return !other.open && g.Atom.Op == other.Atom.Op && a.share(g.Atom) == a.share(other.Atom)
}

func (a *analysis) share(atom *term.Term) *term.Term {
	shared, known := a.shared[atom]
	if !known {
		shared = a.store.Share(atom)
		a.shared[atom] = shared
	}
	return shared
}

// explore looks at one branch. beside is the goal that was last split on.
func (a *analysis) explore(f *facts, candidates []candidate, beside *goal) {
	if a.branches++; a.branches > maxBranches || a.ctx.Err() != nil {
		panic(&rewrite.Undecided{Reason: fmt.Sprintf("its cases need more than %d splits to compare", maxBranches)})
	}
	for simplified := false; ; simplified = true {
		var blocked *unknown
		if candidates, blocked = a.bindWitnesses(f, candidates); len(candidates) == 0 {
			a.findGaps(f, beside, len(f.all()))
			return
		}
		if i := slices.IndexFunc(candidates, func(c candidate) bool { return len(c.goals) == 0 }); i >= 0 {
			a.needed[candidates[i].index] = true
			return
		}
		if blocked != nil && f.areContradictory() {
			return
		}
		if blocked != nil {
			if a.unfolded++; a.unfolded > maxUnfolded {
				panic(&rewrite.Undecided{Reason: fmt.Sprintf("a case needs more than %d splits on constructors", maxUnfolded)})
			}
			for _, value := range a.values(blocked.term.Sort, blocked.like) {
				a.explore(f.with(a.equality(blocked.term, value)), candidates, inherit(blocked.goal, beside))
			}
			a.unfolded--
			return
		}
		// Most proofs are trees, whose splits need no reasoning.
		pivot := candidates[0].goals[0]
		denied := a.isDenied(pivot, candidates)
		if denied {
			a.sides = append(a.sides, f.with(pivot.Literal), f.with(rewrite.Literal{Atom: pivot.Atom, Positive: !pivot.Positive}))
		} else if !simplified && !pivot.implicit {
			a.oneSided = append(a.oneSided, pivot)
		}
		if simplified || denied {
			a.split(f, candidates, inherit(pivot, beside))
			return
		}
		if f.areContradictory() {
			return
		}
		before := slices.Clone(candidates)
		if candidates = a.simplify(f, candidates); len(candidates) == 0 || candidates[0].index != before[0].index || len(candidates[0].goals) == 0 || candidates[0].goals[0] != before[0].goals[0] {
			a.explore(f, candidates, beside)
			return
		}
	}
}

// inherit keeps the doubt about a guessed witness for all that is split below it.
func inherit(g goal, above *goal) *goal {
	g.guessed = g.guessed || above != nil && above.guessed
	return &g
}

func (a *analysis) equality(left, right *term.Term) rewrite.Literal {
	return rewrite.Literal{Atom: a.signature.Formula(term.Equal, left, right), Positive: true}
}

func (a *analysis) isDenied(pivot goal, candidates []candidate) bool {
	return slices.ContainsFunc(candidates, func(c candidate) bool {
		return slices.ContainsFunc(c.goals, func(g goal) bool { return g.Positive != pivot.Positive && a.same(pivot, g) })
	})
}

func (a *analysis) split(f *facts, candidates []candidate, pivot *goal) {
	for _, truth := range []bool{pivot.Positive, !pivot.Positive} {
		var remaining []candidate
		for _, c := range candidates {
			switch i := slices.IndexFunc(c.goals, func(g goal) bool { return a.same(*pivot, g) }); {
			case i < 0:
				remaining = append(remaining, c)
			case c.goals[i].Positive != truth:
			default:
				remaining = append(remaining, candidate{c.index, without(c.goals, i)})
			}
		}
		a.explore(f.with(rewrite.Literal{Atom: pivot.Atom, Positive: truth}), remaining, pivot)
	}
}

// without leaves its argument as it is, and may share memory with it.
func without(goals []goal, i int) []goal {
	if i == 0 {
		return goals[1:]
	}
	return slices.Concat(goals[:i], goals[i+1:])
}

// simplify drops the goals that the facts show, and the cases that they rule out.
func (a *analysis) simplify(f *facts, candidates []candidate) (remaining []candidate) {
	for _, c := range candidates {
		possible := true
		c.goals = slices.DeleteFunc(slices.Clone(c.goals), func(g goal) bool {
			if g.open || !possible {
				return false
			}
			holds, fails := f.decide(g.Literal)
			possible = !fails
			return holds
		})
		if possible {
			remaining = append(remaining, c)
		}
	}
	return remaining
}

// findGaps is for a branch that no case is for. That is no gap if nothing is in
// it, as when it denies each constant of a closed sort. So many of its
// facts are yet to be looked at for such denials.
func (a *analysis) findGaps(f *facts, beside *goal, unseen int) {
	if f.areContradictory() || len(a.gaps) == maxGaps {
		return
	}
	literals := f.all()
	for i, literal := range slices.Backward(literals[:unseen]) {
		if literal.Positive || !literal.Atom.Is(term.Equal) {
			continue
		}
		for side, denied := range literal.Atom.Args {
			value, denied := f.valueOf(literal.Atom.Args[1-side]), f.valueOf(denied)
			if a.theory.IsBuilt(denied) && len(denied.Args) == 0 && !a.theory.IsBuilt(value) && denied.Sort.Leq(value.Sort) && a.canSplit(value.Sort) {
				for _, other := range a.values(value.Sort, nil) {
					a.findGaps(f.with(a.equality(value, other)), beside, i)
				}
				return
			}
		}
	}
	if beside != nil && beside.guessed {
		a.obscure = "a case has `" + source.Excerpt(spelt(a.signature, a.names, beside.Atom).String(), 80) + "`, which is no split on constructors"
		return
	}
	a.gaps = append(a.gaps, gap{literals, beside, maps.Clone(a.names)})
}

// spelt returns a term in the names that the passages use.
func spelt(signature *term.Signature, names map[string]string, t *term.Term) *term.Term {
	return signature.Replace(t, func(sub *term.Term) *term.Term {
		if name := names[sub.Text]; name != "" && sub.Op == term.Element {
			return term.NewElement(name, sub.Sort)
		}
		return nil
	})
}
