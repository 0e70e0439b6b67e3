package rewrite

import (
	"slices"

	"lemmata/analysis/term"
)

// mode says which rules apply where a term stands. A term has a normal form in each.
type mode uint8

const (
	// shielded is a place of hidden sort that no observation reaches, so that
	// behavioural equations do not apply there.
	shielded mode = 1 << iota
	// executing adds the transitions.
	executing
	// comparing makes == observe its arguments.
	comparing
	modes
)

// Reduce returns the normal form of t, as a shared term. The error is an
// [*Undecided] or that of the context.
func (r *Reducer) Reduce(t *term.Term) (*term.Term, error) {
	if t.Sort.IsHidden() && r.system.behavioural {
		return r.reduceIn(shielded, t)
	}
	return r.reduceIn(0, t)
}

// ReduceObserved is Reduce for a term that stands below a behavioural
// operator, so that behavioural equations apply to it too.
func (r *Reducer) ReduceObserved(t *term.Term) (*term.Term, error) { return r.reduceIn(0, t) }

// ReduceBehaviourally is the interpreter's `bred`.
func (r *Reducer) ReduceBehaviourally(t *term.Term) (*term.Term, error) {
	return r.reduceIn(comparing, t)
}

// Execute is the interpreter's `exec`.
func (r *Reducer) Execute(t *term.Term) (*term.Term, error) { return r.reduceIn(executing, t) }

func (r *Reducer) reduceIn(m mode, t *term.Term) (normal *term.Term, err error) {
	err = r.guarded(func() { normal = r.normalizeIn(m, r.Store.Share(t)) })
	return normal, err
}

func (r *Reducer) normalizeIn(m mode, t *term.Term) *term.Term {
	outer := r.enter(m)
	t = r.normalize(t)
	r.enter(outer)
	return t
}

// enter returns the mode that it leaves.
func (r *Reducer) enter(m mode) (outer mode) {
	if outer = r.mode; m != outer {
		r.memos[outer], r.normal, r.mode = r.normal, r.memos[m], m
	}
	return outer
}

// modeBelow returns that of an argument of op.
func (r *Reducer) modeBelow(op *term.Op, arg *term.Term) mode {
	observes := op.Behavioural || r.mode&comparing != 0 && (op.Role == term.Identical || op.Role == term.Different)
	if arg.Sort.IsHidden() && (r.mode&shielded != 0 || !observes) {
		return r.mode | shielded
	}
	return r.mode &^ shielded
}

// IsObservable reports whether a behavioural equation can ever apply to a term:
// no operator in it that is not behavioural has an argument of hidden sort.
func IsObservable(t *term.Term) bool {
	return !t.Contains(func(sub *term.Term) bool {
		return !sub.Op.Behavioural && slices.ContainsFunc(sub.Args, func(arg *term.Term) bool { return arg.Sort.IsHidden() })
	})
}
