package prove

import (
	"cmp"
	"slices"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
	"lemmata/learner/study"
)

// instancesPerLemma is how many are tried in one case.
const instancesPerLemma = 48

// informative returns the instances of some lemmas that say something new in a
// branch, those of earlier lemmas first.
func (b *branch) informative(lemmas []*proof.Lemma) (instances []*proof.Instance) {
	seen := map[*term.Term]bool{b.Reducer().True: true}
	for _, l := range lemmas {
		b.work -= l.Statement.Size() * (8 + len(b.Assumptions))
	}
	for _, own := range b.Instances(lemmas, instancesPerLemma) {
		slices.SortStableFunc(own, func(x, y *proof.Instance) int { return x.Formula.Size() - y.Formula.Size() })
		for _, instance := range own {
			if value := b.value(instance.Formula); !seen[value] {
				seen[value], instances = true, append(instances, instance)
			}
		}
	}
	return instances
}

func (b *branch) with(instances []*proof.Instance) *branch {
	formulas := make([]*term.Term, len(instances))
	for i, instance := range instances {
		formulas[i] = instance.Formula
	}
	return b.given(formulas...)
}

// refutation returns a few instances of lemmas that contradict a branch, or nil. If it
// finds none, it may ask about the data in all that they imply.
func (b *branch) refutation(lemmas []*proof.Lemma, aboutData func(*branch) *proof.Instance) []*proof.Instance {
	const rounds = 2
	var instances []*proof.Instance
	knowing := b
	for round := 0; round < rounds && !knowing.isEmpty; round++ {
		more := knowing.informative(lemmas)
		if i := slices.IndexFunc(more, func(instance *proof.Instance) bool { return b.value(instance.Formula) == b.Reducer().False }); i >= 0 {
			return more[i : i+1]
		}
		before := len(knowing.assumptions)
		if instances = append(instances, more...); len(more) > 0 {
			knowing = b.with(instances)
		}
		if len(knowing.assumptions) == before {
			break
		}
	}
	if !knowing.isEmpty {
		if aboutData == nil {
			return nil
		}
		// What follows from no lemma is the simpler.
		if fact := aboutData(b); fact != nil {
			return []*proof.Instance{fact}
		}
		fact := aboutData(knowing)
		if fact == nil {
			return nil
		}
		instances = append(instances, fact)
		if !b.with(instances).isEmpty { // it is in terms that another order of rewriting does not give
			return minimal(instances[:len(instances)-1], func(some []*proof.Instance) bool { return b.isSpent() || aboutData(b.with(some)) != nil })
		}
	}
	return minimal(instances, func(some []*proof.Instance) bool { return !b.isSpent() && b.with(some).isEmpty })
}

// justify rules out a case of an invariant's proof: by the lemmas that there are, or by a new one.
func (a *Attempt) justify(b *branch, owner *lemma) []*proof.Instance {
	known, aboutData := a.usable(), a.aboutData
	if a.isFrugal {
		aboutData = nil
	}
	if found := b.refutation(known, aboutData); found != nil || b.State == nil || !a.mayInvent(owner) {
		return found
	}
	found := a.fromList(b, known)
	if found == nil {
		found = a.denial(b)
	}
	for _, instance := range found {
		a.adopt(instance.Lemma, owner)
	}
	return found
}

// denial generalises the case itself.
func (a *Attempt) denial(b *branch) []*proof.Instance {
	example, _, err := b.Examples()
	if err != nil {
		return nil
	}
	defer a.charge()()
	clauses := a.denier.Deny(example, a.barred)
	slices.SortStableFunc(clauses, func(x, y ilp.Clause) int { return a.compare(x.Denies, y.Denies) })
	for _, clause := range clauses {
		for _, c := range append(a.denier.Conclusions(clause), clause) {
			if conjecture := a.conjecture(c.Denies); conjecture != nil {
				if found := b.refutation([]*proof.Lemma{conjecture}, nil); found != nil {
					return found
				}
			}
		}
	}
	return nil
}

// compare prefers a clause that is short, and that speaks of few things.
func (a *Attempt) compare(x, y rewrite.Case) int {
	fx, fy := x.Formula(a.outline.Signature), y.Formula(a.outline.Signature)
	return cmp.Or(cmp.Compare(fx.Size(), fy.Size()), cmp.Compare(len(term.Variables(fx)), len(term.Variables(fy))))
}

// fromList takes what has been learned from the specification alone: one invariant if
// that will do, and else as few as it can.
func (a *Attempt) fromList(b *branch, known []*proof.Lemma) []*proof.Instance {
	if a.list == nil {
		return nil
	}
	var listed []*proof.Lemma
	for _, invariant := range slices.Concat(a.list.Invariants, a.list.Spare) {
		if conjecture := a.conjecture(invariant.Denies); conjecture != nil && !slices.Contains(known, conjecture) && len(b.informative([]*proof.Lemma{conjecture})) > 0 {
			listed = append(listed, conjecture)
		}
	}
	if len(listed) == 0 {
		return nil
	}
	for _, aboutData := range []func(*branch) *proof.Instance{nil, a.aboutData} {
		for _, conjecture := range listed[:min(len(listed), triedAlone)] {
			if found := b.refutation(append(slices.Clip(known), conjecture), aboutData); found != nil || b.isSpent() {
				return found
			}
		}
	}
	return b.refutation(slices.Concat(known, listed), a.aboutData)
}

const (
	triedAlone = 12
	// workPerQuestion is the least that asking the worlds costs.
	workPerQuestion = 500
)

// charge returns what takes from the budget all that the worlds do in the meantime.
func (p *Prover) charge() func() {
	before := p.denier.Work()
	return func() {
		if p.work -= workPerQuestion + p.denier.Work() - before; p.denier.IsFull() {
			p.work = min(p.work, 0)
		}
	}
}

// conjecture returns the one lemma that denies a case, or nil if that has failed.
func (a *Attempt) conjecture(denied rewrite.Case) *proof.Lemma {
	statement := study.Statement(a.outline, denied)
	key := study.Key(statement)
	if a.barred[key] || statement.Size() > a.largest || a.outline.IsForeign(statement) {
		return nil
	}
	if a.conjectures[key] == nil {
		a.conjectures[key] = proof.NewLemma(a.system, "", statement)
	}
	return a.conjectures[key]
}
