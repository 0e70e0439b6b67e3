package rewrite

import (
	"math"
	"slices"

	"lemmata/analysis/term"
)

// Refusal is a term that was left undecided, because its parts may be equal.
type Refusal struct {
	Term *term.Term
	// Within is the latest equation at work that compares terms, or nil.
	Within *Equation
}

func (r *Reducer) refuse(t *term.Term) {
	if r.Refused != nil {
		return
	}
	r.Refused = &Refusal{Term: t}
	compares := func(sub *term.Term) bool { return sub.Op == t.Op }
	for _, f := range r.pending {
		if f.rule == nil {
			continue
		}
		if e := f.rule.equation; e.Right.Contains(compares) || e.Condition != nil && e.Condition.Contains(compares) {
			r.Refused.Within = e
		}
	}
}

// compare decides == or =/=.
func (r *Reducer) compare(t *term.Term) *term.Term {
	a, b, signature := t.Args[0], t.Args[1], r.Store.Signature
	if r.Presumed = r.Presumed || a != b; a == b || r.IsConstructor == nil || r.Clash(a, b) {
		return r.truth(a == b == t.Is(term.Identical))
	}
	equal := r.normalize(r.Store.Apply(signature.Builtin(term.Equal), a, b))
	if equal != r.False && equal != r.True {
		r.refuse(t)
	}
	if t.Is(term.Different) {
		return r.connect(term.Not, equal, equal)
	}
	return equal
}

func (r *Reducer) isBuilt(t *term.Term) bool {
	return t.Op == term.Literal || t == r.True || t == r.False || t.Text == "" && t.Op != term.Decision && r.IsConstructor(t.Op)
}

// Clash reports whether constructors show two normal forms to differ, whatever
// else in them stands for. It needs IsConstructor.
func (r *Reducer) Clash(a, b *term.Term) bool {
	isOpen := func(t *term.Term) bool { return !r.isBuilt(t) }
	for _, chain := range []*term.Term{a, b} {
		if chain.Op.Assoc && !chain.Op.Idem && r.isBuilt(chain) {
			fewestA, mostA := lengthOf(a, chain.Op)
			if fewestB, mostB := lengthOf(b, chain.Op); mostA < fewestB || mostB < fewestA {
				return true
			}
		}
	}
	switch {
	case a == b || isOpen(a) || isOpen(b):
		return false
	case a.Op.IsFree() && b.Op.IsFree():
		return a.Op != b.Op || a.Text != b.Text || !slices.EqualFunc(a.Args, b.Args, func(x, y *term.Term) bool { return !r.Clash(x, y) })
	}
	return !a.Contains(isOpen) && !b.Contains(isOpen)
}

// differ is Clash, or else asks the equations about the arguments of one constructor.
func (r *Reducer) differ(a, b *term.Term) bool {
	return r.Clash(a, b) || a.Op == b.Op && r.isBuilt(a) && a.Op.IsFree() && !slices.EqualFunc(a.Args, b.Args, func(x, y *term.Term) bool {
		return r.normalize(r.Store.Apply(r.Store.Signature.Builtin(term.Equal), x, y)) != r.False
	})
}

// lengthOf returns how few and how many elements a term may have as a chain of op.
func lengthOf(t *term.Term, op *term.Op) (fewest, most int) {
	for _, operand := range t.Operands(op) {
		switch {
		case op.Identity != nil && operand.Equal(op.Identity):
		case op.Builds(operand.Sort) || op.Identity != nil && op.Identity.Sort.Leq(operand.Sort):
			most += math.MaxInt16
		default:
			fewest, most = fewest+1, most+1
		}
	}
	return fewest, most
}

// otherwise applies an owise equation, for no other one has applied to t.
func (r *Reducer) otherwise(t *term.Term, set *ruleSet) *term.Term {
	next := r.rewrite(t, t.Args, set, 1<<Otherwise)
	if r.Presumed = r.Presumed || next != nil; next == nil || r.IsConstructor == nil {
		return next
	}
	for ; set != nil; set = set.older {
		for _, rule := range set.rules {
			if rule.equation.Use == Always && r.mayApply(rule, t) {
				r.refuse(t)
				return nil
			}
		}
	}
	if t.Is(term.Equal) && next == r.False && !r.differ(t.Args[0], t.Args[1]) { // the built-in X = X is one of the others
		r.refuse(t)
		return nil
	}
	return next
}

// mayApply reports whether a rule that does not apply to t might to an instance of it.
func (r *Reducer) mayApply(rule *rule, t *term.Term) bool {
	b, trail := make(bindings, rule.slots), len(r.trail)
	defer func() { r.trail = r.trail[:trail] }()
	if r.match(rule.left, t, b, func() bool { return true }) {
		return len(rule.conditions) == 0 || rule.conditions[0].binds != nil || r.normalize(r.build(rule.conditions[0].value, b)) != r.False
	}
	left := r.Store.Share(rule.equation.Left)
	isOpen := func(sub *term.Term) bool { return !r.isBuilt(sub) }
	fits := func(args ...*term.Term) bool {
		return slices.EqualFunc(left.Args, args, func(x, y *term.Term) bool { return x.Sort.SameKind(y.Sort) && !r.Clash(x, y) })
	}
	return slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return arg.Contains(isOpen) }) &&
		(t.Op.Assoc || fits(t.Args...) || t.Op.Comm && fits(t.Args[1], t.Args[0]))
}
