package prove

import (
	"cmp"
	"slices"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// maxRounds bounds how often assumptions are drawn from the facts of one branch.
const maxRounds = 40

// workPerBranch is that of making a reducer.
const workPerBranch = 40

// branch is one case of an obligation, as the interpreter would see it.
//
// A new equation may rewrite inside the left side of an older one, which then never
// applies. So a branch keeps what it knows as facts, and assumes again whatever
// those say that its equations no longer do.
type branch struct {
	*obligation
	*proof.Goal
	facts       []*term.Term
	assumptions []assumption
	// isEmpty is set if the facts contradict each other, and isLost if a reduction has failed.
	isEmpty, isLost bool
}

type assumption struct {
	*rewrite.Equation
	// isRestated is set if it only follows from earlier ones.
	isRestated bool
}

func (o *obligation) root() *branch {
	b := &branch{obligation: o}
	for _, e := range o.goal.Assumptions {
		if statement := ots.Statement(o.signature, e); e.Condition == nil && !o.system.IsState(e.Left) && len(term.Variables(statement)) == 0 {
			b.facts = append(b.facts, statement)
		}
	}
	b.rebuild()
	b.settle(0)
	return b
}

func (b *branch) rebuild() {
	equations := make([]*rewrite.Equation, len(b.assumptions))
	for i, a := range b.assumptions {
		equations[i] = a.Equation
	}
	b.Goal = b.goal.Assuming(b.ctx, b.signature, equations)
	b.work -= workPerBranch + 4*len(equations)
}

// reduce returns the normal form of a formula. If there is none, the branch is lost.
func (b *branch) reduce(formula *term.Term) *term.Term {
	normal := b.normal(formula)
	if normal == nil {
		b.isLost = true
		return b.Reducer().False
	}
	return normal
}

// value is reduce for a lemma's instance, which says nothing if it has no normal form.
func (b *branch) value(formula *term.Term) *term.Term {
	return cmp.Or(b.normal(formula), b.Reducer().True)
}

func (b *branch) normal(formula *term.Term) *term.Term {
	r := b.Reducer()
	before := r.Steps() + r.Store.Len()
	normal, err := r.Reduce(formula)
	if b.work -= 4 + r.Steps() + r.Store.Len() - before; err != nil || normal.Sort.IsError() {
		return nil
	}
	return normal
}

// assume returns the case in which a literal holds.
func (b *branch) assume(l rewrite.Literal) *branch {
	// A guard that fails is left folded: one passage then does for all the ways in which it can.
	if !l.Positive && b.system.Definition(l.Atom.Op) != nil {
		next := &branch{obligation: b.obligation, facts: b.facts, assumptions: append(slices.Clip(b.assumptions), assumption{Equation: b.truthOf(l)})}
		next.rebuild()
		return next
	}
	return b.given(l.Formula(b.signature))
}

// given returns the case in which some formulas hold.
func (b *branch) given(formulas ...*term.Term) *branch {
	next := &branch{obligation: b.obligation, Goal: b.Goal, facts: slices.Concat(formulas, b.facts), assumptions: slices.Clip(b.assumptions)}
	next.settle(len(formulas))
	return next
}

// settle assumes the literals that the facts imply. So many of the first facts are new.
func (b *branch) settle(fresh int) {
	for range maxRounds {
		var added []assumption
		var rewritten []*term.Term
		for i, fact := range b.facts {
			value := b.value(fact)
			if value == b.Reducer().False {
				b.isEmpty = true
				return
			}
			for _, l := range b.implied(value) {
				// One that may rewrite another's atom waits for the next round.
				e := b.equation(l)
				isTouched := func(t *term.Term) bool { return slices.ContainsFunc(rewritten, t.Equal) }
				if e.Left.Contains(isTouched) || e.Right.Contains(isTouched) || slices.ContainsFunc(added, func(a assumption) bool { return a.Right.Contains(e.Left.Equal) }) {
					continue
				}
				added, rewritten = append(added, assumption{e, i >= fresh}), append(rewritten, e.Left)
			}
		}
		if len(added) == 0 {
			if added = b.lastValues(); len(added) == 0 {
				return
			}
		}
		if slices.ContainsFunc(b.assumptions, func(old assumption) bool { return old.Left.Equal(added[0].Left) }) {
			return // an equation that never applies would be added for ever
		}
		b.assumptions = append(b.assumptions, added...)
		b.rebuild()
	}
}

// implied returns the literals that a normal form implies, and that can be assumed.
func (b *branch) implied(value *term.Term) (literals rewrite.Case) {
	r := b.Reducer()
	for _, atom := range r.Atoms(value) {
		holds, _ := r.Connect(term.Implies, value, atom)
		both, _ := r.Connect(term.And, value, atom)
		if holds != r.True && both != r.False {
			continue
		}
		l := rewrite.Literal{Atom: atom, Positive: holds == r.True}
		if sides := atom.Args; atom.Is(term.Equal) && (isTruth(sides[0]) || isTruth(sides[1])) {
			// The interpreter takes `p = true` for an atom of its own.
			inner, truth := sides[0], sides[1]
			if isTruth(inner) {
				inner, truth = truth, inner
			}
			if l.Positive != (truth == r.True) {
				inner, _ = r.Connect(term.Not, inner)
			}
			literals = append(literals, b.implied(inner)...)
		} else if b.isAssumable(atom) {
			literals = append(literals, l)
		}
	}
	return literals
}

func isTruth(t *term.Term) bool { return t.Is(term.True) || t.Is(term.False) }

// isAssumable reports whether an atom can stand on the left of an equation as it is.
func (b *branch) isAssumable(atom *term.Term) bool {
	return !atom.Contains(func(t *term.Term) bool {
		return t.Op == term.Decision || t.Is(term.If) || t.IsVariable() || b.system.IsAction(t)
	})
}

// lastValues assumes that a term of an enumeration is the one constant that it has not been denied.
func (b *branch) lastValues() []assumption {
	for _, a := range b.assumptions {
		if !a.Left.Is(term.Equal) || !a.Right.Is(term.False) {
			continue
		}
		for side, constant := range a.Left.Args {
			subject := b.Reducer().Store.Share(a.Left.Args[1-side])
			if !constant.IsConstant() || !b.system.IsBuilt(constant) || !b.isEnumeration(subject.Sort) || b.system.IsBuilt(subject) || b.value(subject) != subject {
				continue
			}
			left := slices.DeleteFunc(b.system.Shapes(subject.Sort, nil, ots.Blank), func(value *term.Term) bool { return b.Differ(subject, value) })
			if len(left) == 1 {
				return []assumption{{&rewrite.Equation{Left: subject, Right: left[0]}, true}}
			}
			b.isEmpty = b.isEmpty || len(left) == 0
		}
	}
	return nil
}

func (b *branch) truthOf(l rewrite.Literal) *rewrite.Equation {
	truth := term.False
	if l.Positive {
		truth = term.True
	}
	return &rewrite.Equation{Left: l.Atom, Right: b.signature.Formula(truth)}
}

// equation returns the one that makes a literal hold. For an equality, rewriting one
// side to the other says more than `(l = r) = true` does.
func (b *branch) equation(l rewrite.Literal) *rewrite.Equation {
	if l.Atom = b.Reducer().Readable(l.Atom); !l.Positive || !l.Atom.Is(term.Equal) {
		return b.truthOf(l)
	}
	left, right := l.Atom.Args[0], l.Atom.Args[1]
	if slices.Compare(b.fitness(right, left), b.fitness(left, right)) > 0 {
		left, right = right, left
	}
	if b.fitness(left, right)[0] == 0 {
		return b.truthOf(l)
	}
	return &rewrite.Equation{Left: left, Right: right}
}

// fitness says how good an equation from one term to another would be.
func (b *branch) fitness(from, to *term.Term) []int {
	hidden := 0
	for _, a := range b.Assumptions {
		hidden += count(a.Left.Contains(from.Equal))
	}
	isComputed := func(t *term.Term) bool { return len(t.Args) > 0 && !slices.Contains(b.system.Observers, t.Op) }
	return []int{
		count(!b.system.IsBuilt(from) && !to.Contains(from.Equal) && (len(from.Args) > 0 || b.system.IsArbitrary(from.Op))),
		count(to.Sort.Leq(from.Sort)),
		// What an observation is made of is worth showing.
		count(slices.Contains(b.system.Observers, from.Op) && isComputed(to) && len(to.Args) > 1),
		count(len(from.Args) > 0), -hidden, from.Size(), -from.Op.ID,
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// atomIn returns the best atom of a normal form to split on, or nil. What blocks
// rewriting goes first, and then what settles one side.
func (b *branch) atomIn(value *term.Term, settled *term.Term) *term.Term {
	r := b.Reducer()
	atoms := r.Obstacles(value)
	if len(atoms) == 0 {
		atoms = r.Atoms(value)
	}
	var best *term.Term
	var highest []int
	for _, atom := range atoms {
		if atom = b.innermost(atom); !b.isAssumable(atom) {
			continue
		}
		ifTrue, _ := r.Connect(term.Implies, atom, value)
		ifFalse, _ := r.Connect(term.Or, atom, value)
		if settled == r.False {
			ifTrue, _ = r.Connect(term.And, atom, value)
			ifFalse, _ = r.Connect(term.Implies, value, atom)
			ifFalse, _ = r.Connect(term.Not, ifFalse)
		}
		isNaming := atom.Is(term.Equal) && slices.ContainsFunc(atom.Args, func(side *term.Term) bool { return b.system.IsArbitrary(side.Op) }) && !atom.Contains(b.system.IsState)
		if merit := []int{count(ifTrue == settled || ifFalse == settled), count(isNaming)}; best == nil || slices.Compare(merit, highest) > 0 {
			best, highest = atom, merit
		}
	}
	if best == nil {
		return nil
	}
	return r.Readable(best)
}

// innermost returns an atom inside another, such as p in `p = true`, or else that itself.
func (b *branch) innermost(atom *term.Term) *term.Term {
	for sub := range atom.Subterms() {
		if sub != atom && sub.Sort == b.signature.Bool() && !isTruth(sub) {
			return b.innermost(b.Reducer().Atoms(b.value(sub))[0])
		}
	}
	return atom
}
