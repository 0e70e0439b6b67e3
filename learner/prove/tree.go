package prove

import (
	"context"
	"slices"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Bounds on the search in one obligation.
const (
	maxSplits = 60
	// maxJustified is how often one path may ask for more lemmas, and maxUnfolded how
	// often it may split on constructors.
	maxJustified, maxUnfolded = 4, 3
	maxPremises               = 3
)

// engine is what all obligations of one system share.
type engine struct {
	ctx       context.Context
	system    *ots.System
	overruled ots.Sorts
	// work is how much more may be done, in rewrite steps and new terms.
	work int
}

func (e *engine) isSpent() bool { return e.work <= 0 || e.ctx.Err() != nil }

func (e *engine) isEnumeration(sort *term.Sort) bool {
	return e.system.CanSplit(sort, e.overruled) && !slices.ContainsFunc(e.system.Shapes(sort, nil, ots.Blank), func(t *term.Term) bool {
		return t.Op == term.Element || len(t.Args) > 0
	})
}

// isRecord reports whether all values of a sort have one constructor, of other sorts.
func (e *engine) isRecord(sort *term.Sort) bool {
	return e.system.CanSplit(sort, e.overruled) && len(e.shapes(sort)) == 1 && !e.system.IsRecursive(sort)
}

// shapes returns the kinds of value of a closed sort, with blanks for their parts. The
// subsorts of a recursive one, such as the empty and the other queues, are split in turn.
func (e *engine) shapes(sort *term.Sort) []*term.Term {
	shapes := e.system.Shapes(sort, nil, ots.Blank)
	for i := 0; i < len(shapes) && e.system.IsRecursive(sort); i++ {
		if own := e.system.Shapes(shapes[i].Sort, nil, ots.Blank); shapes[i].Op == term.Element && len(own) == 1 && own[0].Op != term.Element {
			shapes[i] = own[0]
		}
	}
	return shapes
}

// obligation is one formula to reduce to true in every case.
type obligation struct {
	*engine
	goal      *proof.Goal
	signature *term.Signature
	// models has, for each constant that has been made up, the variable that it stands for, or nil.
	models map[*term.Op]*term.Term
	// justify returns instances that rule out a case in which the goal is false, or nil.
	justify func(*branch) []*proof.Instance
	// lastResort is asked when no split on constructors helps either.
	lastResort func(*branch) []*proof.Instance
	// persists keeps it going after a case is stuck.
	persists bool
	recent   []*proof.Instance
}

// constant declares a new one.
func (o *obligation) constant(sort *term.Sort, model *term.Term) *term.Term {
	name := "c" + string(rune('a'+len(o.models)%26)) + string(rune('a'+len(o.models)/26%26))
	op := &term.Op{Name: name, Form: []string{name}, Ranks: []term.Rank{{Result: sort}}}
	o.signature.Add(op)
	o.models[op] = model
	return o.signature.Apply(op)
}

// filled returns a shape with a new constant for each blank. Those of a variable's sort are like it.
func (o *obligation) filled(shape, variable *term.Term) *term.Term {
	return o.signature.Replace(shape, func(t *term.Term) *term.Term {
		switch {
		case t.Op != term.Element:
			return nil
		case variable != nil && t.Sort == variable.Sort:
			return o.constant(t.Sort, variable)
		case t != shape && !o.system.IsState(shape) && o.isRecord(t.Sort): // no split could say more, and a definition may look for the fields
			return o.filled(o.shapes(t.Sort)[0], nil)
		}
		return o.constant(t.Sort, nil)
	})
}

// tree is the proof of a branch. It has sides, or else it is one passage. A nil tree is an empty case.
type tree struct {
	sides    []side
	premises []*proof.Instance
	isStuck  bool
	// hollow, unless nil, is a term on whose constructors the case turns out to be empty. No
	// passage could show that, so the split must be made before the one that led here.
	hollow *term.Term
}

type side struct {
	rewrite.Literal
	*tree
}

func (t *tree) leaves() (leaves []*tree) {
	if t == nil {
		return nil
	}
	for _, s := range t.sides {
		leaves = append(leaves, s.leaves()...)
	}
	if t.sides == nil {
		return []*tree{t}
	}
	return leaves
}

func (t *tree) isClosed() bool {
	return !slices.ContainsFunc(t.leaves(), func(leaf *tree) bool { return leaf.isStuck })
}

func (t *tree) instances() (all []*proof.Instance) {
	for _, leaf := range t.leaves() {
		all = appendNew(all, leaf.premises...)
	}
	return all
}

func appendNew(instances []*proof.Instance, more ...*proof.Instance) []*proof.Instance {
	for _, instance := range more {
		if !slices.ContainsFunc(instances, func(old *proof.Instance) bool {
			return old.Lemma == instance.Lemma && old.Formula.Equal(instance.Formula)
		}) {
			instances = append(slices.Clip(instances), instance)
		}
	}
	return instances
}

// path is what has been spent on the way to a branch, and the instances that are meant to close it.
type path struct {
	splits, justified, unfolded int
	instances                   []*proof.Instance
}

// prove splits on the guard of a step first, if that has a name.
func (o *obligation) prove(guard *term.Term) *tree {
	b := o.root()
	if guard != nil && o.system.Definition(guard.Op) != nil && b.reduce(b.Formula) != b.Reducer().True {
		if idle := b.assume(rewrite.Literal{Atom: guard}); idle.reduce(b.Formula) == idle.Reducer().True {
			enabled := rewrite.Literal{Atom: guard, Positive: true}
			return &tree{sides: []side{{rewrite.Literal{Atom: guard}, &tree{}}, {enabled, b.assume(enabled).solve(path{})}}}
		}
	}
	return b.solve(path{})
}

func (b *branch) solve(p path) *tree {
	if b.isEmpty {
		return nil
	}
	r, residue := b.Reducer(), b.reduce(b.Formula)
	if b.isLost || b.isSpent() || p.splits > maxSplits {
		return &tree{isStuck: true}
	}
	if premises, ok := b.closing(appendNew(p.instances, b.recent...)); ok {
		return &tree{premises: premises}
	}
	p.splits++
	atom := b.atomIn(residue, r.True)
	if residue != r.False && atom == nil {
		return &tree{isStuck: true}
	}
	// What is left of the facts and of the instances decides the rest, the shortest first.
	var open []*term.Term
	for _, instance := range p.instances {
		open = append(open, b.value(instance.Formula))
	}
	slices.SortStableFunc(open, func(x, y *term.Term) int { return len(r.Atoms(x)) - len(r.Atoms(y)) })
	for _, fact := range b.facts {
		open = append(open, b.value(fact))
	}
	for ; atom == nil && len(open) > 0; open = open[1:] {
		atom = b.atomIn(open[0], r.False)
	}
	if atom != nil {
		t := b.split(p, rewrite.Literal{Atom: atom, Positive: true}, rewrite.Literal{Atom: atom})
		if i := slices.IndexFunc(t.leaves(), func(leaf *tree) bool { return leaf.hollow != nil }); i >= 0 && t.isClosed() && p.unfolded < maxUnfolded {
			return b.unfold(p, t.leaves()[i].hollow)
		}
		return t
	}
	return b.rescue(p)
}

// rescue is for a case in which all is decided, and the goal is false.
func (b *branch) rescue(p path) *tree {
	ask := func(justify func(*branch) []*proof.Instance) (*tree, bool) {
		if justify == nil || p.justified == maxJustified {
			return nil, false
		}
		found := justify(b)
		more := path{p.splits, p.justified + 1, p.unfolded, appendNew(p.instances, found...)}
		if len(more.instances) == len(p.instances) {
			return nil, false
		}
		const remembered = 6
		b.recent = appendNew(found, b.recent[:min(len(b.recent), remembered)]...)
		return b.solve(more), true
	}
	if t, asked := ask(b.justify); asked {
		return t
	}
	if p.unfolded < maxUnfolded {
		for _, subject := range b.inspected() {
			if t := b.unfold(p, subject); t.isClosed() {
				return t
			}
		}
	}
	if p.unfolded == 0 {
		if t, asked := ask(b.lastResort); asked {
			return t
		}
	}
	return &tree{isStuck: true}
}

// unfold splits on the constructors of a term.
func (b *branch) unfold(p path, subject *term.Term) *tree {
	var cases []rewrite.Literal
	for _, shape := range b.shapes(subject.Sort) {
		cases = append(cases, rewrite.Literal{Atom: b.signature.Formula(term.Equal, subject, b.filled(shape, nil)), Positive: true})
	}
	p.unfolded++
	t := b.split(p, cases...)
	if !slices.ContainsFunc(t.leaves(), func(leaf *tree) bool { return leaf.hollow == nil }) {
		return &tree{hollow: subject}
	}
	return t
}

func (b *branch) split(p path, cases ...rewrite.Literal) *tree {
	t, isStuck := &tree{}, false
	for _, l := range cases {
		s := side{l, &tree{isStuck: true}}
		if !isStuck || b.persists {
			s.tree = b.assume(l).solve(p)
		}
		t.sides, isStuck = append(t.sides, s), isStuck || !s.isClosed()
	}
	if len(t.leaves()) == 0 {
		return nil
	}
	return t
}

// inspected returns the first few terms whose constructors would let some assumption be rewritten.
func (b *branch) inspected() (subjects []*term.Term) {
	const most = 2
	for _, a := range slices.Backward(b.Assumptions) {
		if !b.Same(b.value(a.Left), b.value(a.Right)) {
			continue
		}
		for _, whole := range []*term.Term{a.Left, a.Right} {
			for sub := range whole.Subterms() {
				for i, arg := range sub.Args {
					isOpaque := b.system.IsArbitrary(arg.Op) || slices.Contains(b.system.Observers, arg.Op) || slices.Contains(b.system.Outline().Parameters, arg.Op)
					if isOpaque && (b.wants(sub, i) || b.system.IsConstructor(sub.Op) && b.isRecord(arg.Sort)) && !b.system.IsState(arg) && b.isWorthUnfolding(arg.Sort) &&
						b.Same(b.value(arg), arg) && !slices.ContainsFunc(subjects, arg.Equal) && len(subjects) < most {
						subjects = append(subjects, arg)
					}
				}
			}
		}
	}
	return subjects
}

// isWorthUnfolding leaves bags and built-in numbers whole in a step: each part of one is as unknown as the whole.
func (b *branch) isWorthUnfolding(sort *term.Sort) bool {
	return b.system.CanSplit(sort, b.overruled) && (b.State == nil || !slices.ContainsFunc(b.shapes(sort), func(shape *term.Term) bool {
		return shape.Op.Assoc && shape.Op.Comm || shape.Op == term.Literal
	}))
}

// wants reports whether an operator is defined by cases on an argument, or that is compared with a built value or is one of a few.
func (b *branch) wants(t *term.Term, argument int) bool {
	if t.Is(term.Equal) {
		return b.system.IsBuilt(t.Args[1-argument]) || b.isEnumeration(t.Args[argument].Sort)
	}
	return b.system.Inspects(t.Op, min(argument, t.Op.Arity()-1))
}

// closing returns a few of some instances that make the goal true, if a few do.
func (b *branch) closing(instances []*proof.Instance) (premises []*proof.Instance, ok bool) {
	r := b.Reducer()
	closes := func(premises []*proof.Instance) bool {
		rest := b.reduce(b.Formula)
		for _, premise := range premises {
			if joined, err := r.Connect(term.Implies, b.value(premise.Formula), rest); err == nil {
				rest = joined
			}
		}
		return rest == r.True
	}
	if closes(nil) {
		return nil, true
	}
	premises = slices.DeleteFunc(slices.Clone(instances), func(instance *proof.Instance) bool { return b.value(instance.Formula) == r.True })
	for i := range premises {
		if closes(premises[i : i+1]) {
			return premises[i : i+1], true
		}
	}
	if len(premises) > 4*maxPremises || !closes(premises) {
		return nil, false
	}
	premises = minimal(premises, closes)
	return premises, len(premises) <= maxPremises
}

// minimal returns a part of a list that is still enough, and from which nothing can
// be dropped. It keeps earlier members rather than later ones.
func minimal[T any](all []T, isEnough func([]T) bool) []T {
	kept := slices.Clone(all)
	for size := max(1, len(kept)/2); size > 0; size /= 2 {
		for end := len(kept); end > 0; end -= size {
			if fewer := slices.Delete(slices.Clone(kept), max(0, end-size), end); isEnough(fewer) {
				kept = fewer
			}
		}
	}
	return kept
}
