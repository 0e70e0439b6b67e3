package rewrite

import (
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
	if r.Presumed = r.Presumed || a != b; a == b || r.IsConstructor == nil || r.clash(a, b) {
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

// clash reports whether constructors show two normal forms to differ, whatever
// else in them stands for.
func (r *Reducer) clash(a, b *term.Term) bool {
	isFree := func(t *term.Term) bool { return !t.Op.Assoc && !t.Op.Comm && t.Op.Identity == nil }
	switch {
	case a == b || !r.isBuilt(a) || !r.isBuilt(b):
		return false
	case isFree(a) && isFree(b):
		return a.Op != b.Op || a.Text != b.Text || !slices.EqualFunc(a.Args, b.Args, func(x, y *term.Term) bool { return !r.clash(x, y) })
	}
	isOpen := func(t *term.Term) bool { return !r.isBuilt(t) }
	// A chain with an element in it is not the empty one.
	isEmpty := func(empty, chain *term.Term) bool {
		return chain.Op.Identity != nil && empty.Equal(chain.Op.Identity) && slices.ContainsFunc(chain.Args, func(x *term.Term) bool { return !empty.Sort.Leq(x.Sort) })
	}
	return !a.Contains(isOpen) && !b.Contains(isOpen) || isEmpty(a, b) || isEmpty(b, a)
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
	if t.Is(term.Equal) && !r.clash(t.Args[0], t.Args[1]) { // the built-in X = X is one of the others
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
	return slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return arg.Contains(isOpen) }) &&
		(t.Op.Comm || t.Op.Assoc || slices.EqualFunc(left.Args, t.Args, func(x, y *term.Term) bool { return !r.clash(x, y) }))
}
