package prove

import (
	"slices"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/term"
	"lemmata/learner/study"
)

// lemma is one with its proof so far.
type lemma struct {
	*proof.Lemma
	// induction is the index of the variable that its steps take apart, or -1.
	induction int
	// steps is empty for an axiom.
	steps []*step
	// depth counts the conjectures between it and the property.
	depth int
	// isGranted is set if it has no steps, and is no axiom.
	isGranted bool
}

// step is one case of an induction.
type step struct {
	*obligation
	// value is what the variable of the induction is, and args are those of the conclusion.
	value      *term.Term
	args       []*term.Term
	hypotheses []*proof.Instance
	tree       *tree
	isTried    bool
}

// stepsOf returns one for each constructor, or a single one if there is no induction.
func (p *Prover) stepsOf(l *lemma) (steps []*step) {
	shapes := []*term.Term{nil}
	if l.induction >= 0 {
		shapes = p.shapes(l.Variables[l.induction].Sort)
		slices.SortStableFunc(shapes, func(a, b *term.Term) int { return min(1, len(a.Args)) - min(1, len(b.Args)) })
	}
	for _, shape := range shapes {
		steps = append(steps, p.stepOf(l, shape))
	}
	return steps
}

func (p *Prover) stepOf(l *lemma, shape *term.Term) *step {
	s := &step{obligation: &obligation{engine: p.engine, signature: p.outline.Signature.Extend(), models: map[*term.Op]*term.Term{}}}
	for i, variable := range l.Variables {
		if s.args = append(s.args, nil); i != l.induction {
			s.args[i] = s.constant(variable.Sort, variable)
		}
	}
	var state *term.Term
	if shape != nil {
		s.value = s.filled(shape, l.Variables[l.induction])
		s.args[l.induction] = s.value
		for _, part := range s.value.Args {
			if part.Sort.Leq(l.Variables[l.induction].Sort) && p.system.IsSmaller(part, s.value) && (l.State >= 0 || p.system.IsRecursive(part.Sort)) {
				s.hypotheses = append(s.hypotheses, l.Instance(slices.Replace(slices.Clone(s.args), l.induction, l.induction+1, part)))
				if l.State >= 0 {
					state = part
				}
			}
		}
	}
	formula := l.Instance(s.args).Formula
	for _, hypothesis := range slices.Backward(s.hypotheses) {
		formula = s.signature.Formula(term.Implies, hypothesis.Formula, formula)
	}
	s.goal = proof.Pose(p.system, s.signature, formula, state, func(instance *proof.Instance) bool {
		return instance.Lemma != l.Lemma || l.State >= 0 || s.value != nil && p.system.IsSmaller(instance.Args[l.induction], s.value)
	})
	return s
}

// Attempt is the search by one strategy. Each conjecture brings obligations of its
// own. If one of those fails, the conjecture is barred, and what used it is proved again.
type Attempt struct {
	*Prover
	Strategy
	property *lemma
	// invariants has every one that may be used, by the order in which they came.
	invariants  []*lemma
	conjectures map[string]*proof.Lemma
	barred      map[string]bool
	// isFrugal keeps it from finding any lemma.
	isFrugal bool
	// IsComplete and IsConditional are as in a [Proof].
	IsComplete, IsConditional bool
}

func (a *Attempt) adopt(stated *proof.Lemma, user *lemma) {
	if stated.State >= 0 && a.lemmaOf(stated) == nil {
		l := &lemma{Lemma: stated, induction: stated.State}
		if user != nil {
			l.depth = user.depth + 1
		}
		l.steps, a.invariants = a.stepsOf(l), append(a.invariants, l)
	}
}

func (a *Attempt) lemmaOf(stated *proof.Lemma) *lemma {
	for _, l := range slices.Concat(a.invariants, a.data) {
		if l.Lemma == stated {
			return l
		}
	}
	return nil
}

// needed returns the property and all that its proof rests on so far.
func (a *Attempt) needed() []*lemma {
	needed := []*lemma{a.property}
	for i := 0; i < len(needed); i++ {
		for _, used := range needed[i].uses() {
			if l := a.lemmaOf(used); !slices.Contains(needed, l) {
				needed = append(needed, l)
			}
		}
	}
	return needed
}

func (l *lemma) uses() (used []*proof.Lemma) {
	for _, s := range l.steps {
		for _, instance := range s.tree.instances() {
			if !slices.Contains(used, instance.Lemma) {
				used = append(used, instance.Lemma)
			}
		}
	}
	return used
}

// usable returns the lemmas that the proof needs anyway, and then the others.
func (a *Attempt) usable() (lemmas []*proof.Lemma) {
	for _, l := range slices.Concat(a.needed(), a.invariants, a.data) {
		if !slices.Contains(lemmas, l.Lemma) {
			lemmas = append(lemmas, l.Lemma)
		}
	}
	return lemmas
}

func (a *Attempt) mayInvent(owner *lemma) bool {
	conjectured := slices.DeleteFunc(a.needed(), func(l *lemma) bool { return l.State < 0 || l.Name != "" })
	return !a.isFrugal && owner.depth < a.depth && len(conjectured) < a.lemmas
}

// run reports whether it has proved all that the property needs.
func (a *Attempt) run() bool {
	for !a.isSpent() {
		l, s := a.next()
		if s == nil {
			return true
		}
		if a.try(l, s); s.tree.isClosed() || a.isSpent() {
			continue
		}
		if l == a.property {
			return false
		}
		a.bar(l)
	}
	return false
}

// next returns a step that has not been tried, or nil.
func (a *Attempt) next() (*lemma, *step) {
	for _, l := range a.needed() {
		if i := slices.IndexFunc(l.steps, func(s *step) bool { return !s.isTried }); i >= 0 && l.State >= 0 {
			return l, l.steps[i]
		}
	}
	return nil, nil
}

func (a *Attempt) try(l *lemma, s *step) {
	s.justify, s.recent = func(b *branch) []*proof.Instance { return a.justify(b, l) }, nil
	s.tree = s.prove(a.system.Guard(s.value))
	s.isTried = s.tree.isClosed() || !a.isSpent()
}

// bar gives a lemma up.
func (a *Attempt) bar(barred *lemma) {
	a.barred[study.Key(barred.Statement)] = true
	a.invariants = slices.DeleteFunc(a.invariants, func(l *lemma) bool { return l == barred })
	a.data = slices.DeleteFunc(slices.Clone(a.data), func(l *lemma) bool { return l == barred })
	for _, l := range a.invariants {
		for _, s := range l.steps {
			if slices.ContainsFunc(s.tree.instances(), func(instance *proof.Instance) bool { return instance.Lemma == barred.Lemma }) {
				s.tree, s.isTried = nil, false
			}
		}
	}
}

// economise does without each lemma that the others, or a split on constructors, can stand in for.
func (a *Attempt) economise() {
	a.isFrugal = true
	defer func(all []*lemma) { a.data = all }(a.data)
	for _, spare := range slices.Backward(a.needed()[1:]) {
		needed, before := a.needed(), map[*step]*tree{}
		keep := func(kept []*lemma) {
			a.invariants = slices.DeleteFunc(slices.Clone(kept), func(l *lemma) bool { return l.State < 0 })
			a.data = slices.DeleteFunc(slices.Clone(kept), func(l *lemma) bool { return l.State >= 0 })
		}
		if keep(needed); !slices.Contains(needed, spare) || slices.ContainsFunc(a.data, func(l *lemma) bool { return l != spare && slices.Contains(l.uses(), spare.Lemma) }) {
			continue
		}
		for _, l := range a.invariants {
			for _, s := range l.steps {
				before[s] = s.tree
			}
		}
		// No one lemma may take all the work that is left.
		saved := a.work * 2 / 3
		a.work -= saved
		a.bar(spare)
		for l, s := a.next(); s != nil; l, s = a.next() {
			if a.try(l, s); !s.tree.isClosed() {
				for s, t := range before {
					s.tree, s.isTried = t, true
				}
				keep(needed)
			}
		}
		a.work += saved
	}
}
