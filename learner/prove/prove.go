// Package prove writes whole proofs of invariants of CafeOBJ transition systems.
//
// It keeps a graph of obligations, one for each lemma and action. An obligation is
// split on its guard and then on whatever is undecided. Where all is decided and the
// goal is false, it tries the lemmas that it has, then a lemma about data, which it
// proves by an induction of its own, and then a conjecture from the reachable states,
// whose obligations join the graph.
//
// It produces terms. Whoever writes them out has the audit judge the text.
package prove

import (
	"context"
	"slices"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/machine"
	"lemmata/analysis/term"
	"lemmata/learner/study"
)

// Prover proves invariants of one system, and keeps the lemmas about data that it
// finds. It belongs to one goroutine.
type Prover struct {
	*engine
	outline *machine.Outline
	denier  *study.Denier
	// given are the user's invariants.
	given []*proof.Lemma

	// data has the lemmas about data that may be used. failed has, for others, how deeply
	// their proofs could nest when they failed.
	data      []*lemma
	dataByKey map[string]*lemma
	failed    map[string]int
	// unproved has those that a case needed and every test has passed, but that have failed.
	unproved   []*term.Term
	impossible map[string]bool
	nesting    int
	// changesBags is set if some function computes on a commutative collection.
	changesBags bool
	// grants lets a fact about the built-in numbers be used without a proof.
	grants bool
}

// New returns a prover that may use some lemmas, none of them known to be false. The
// session needs the depth [study.Deep].
func New(ctx context.Context, session study.Session, system *ots.System, overruled ots.Sorts, lemmas []*proof.Lemma) *Prover {
	p := &Prover{
		engine: &engine{ctx: ctx, system: system, overruled: overruled}, outline: system.Outline(), denier: session.Denier(),
		dataByKey: map[string]*lemma{}, failed: map[string]int{}, impossible: map[string]bool{},
	}
	p.changesBags = slices.ContainsFunc(p.outline.Constructors, func(join *term.Op) bool {
		return join.Assoc && join.Comm && slices.ContainsFunc(p.outline.Functions, func(op *term.Op) bool {
			return op.Ranks[0].Result == join.Ranks[0].Result && slices.Contains(op.Ranks[0].Args, op.Ranks[0].Result)
		})
	})
	for _, stated := range lemmas {
		switch p.work = workPerDataLemma; {
		case stated.State >= 0:
			p.given = append(p.given, stated)
		case stated.Predicate == nil:
			p.data = append(p.data, &lemma{Lemma: stated})
		default:
			p.proveData(&lemma{Lemma: stated})
		}
	}
	return p
}

// Strategy is one way to look for the lemmas.
type Strategy struct {
	// list has what has been learned from the specification alone. Conjectures come from there
	// before a stuck case is generalised.
	list *study.Findings
	// depth is how far from the property a conjecture may be, and lemmas how many there may be.
	depth, lemmas int
	// A conjecture larger than largest is the stuck case said again, and its own proof would need a larger one.
	largest, budget int
	grants          bool
}

// The strategies. Generalising stuck cases finds few lemmas when it works, but may
// go on for ever where a lemma needs an operator that no case mentions.
var (
	// Given conjectures nothing about states.
	Given = Strategy{budget: 200_000_000}
	// Generalising gives up soon, Brief a little later, and Thorough does not.
	Generalising = Strategy{depth: 4, lemmas: 12, largest: 30, budget: 2_000_000}
	Brief        = Strategy{depth: 16, lemmas: 240, largest: 44, budget: 6_000_000}
	Thorough     = Strategy{depth: 16, lemmas: 240, largest: 44, budget: 400_000_000}
)

// Listed prefers the invariants that have been learned from the specification alone.
func Listed(list *study.Findings) Strategy {
	return Strategy{list: list, depth: 8, lemmas: 24, largest: 30, budget: 30_000_000}
}

// Granting returns the strategy that also takes for granted the facts about the built-in
// numbers which pass every test. No equations define those numbers, so few such facts have proofs.
func (s Strategy) Granting() Strategy {
	s.grants = true
	return s
}

// workToEconomise is what may be spent on a shorter proof, besides twice what the first one took.
const workToEconomise = 200_000

// Proof is as much of one as has been found.
type Proof struct {
	// IsConditional is set if it would be complete but for the wanted facts, which it uses.
	IsComplete, IsConditional bool
	// Lemmas start with the property.
	Lemmas []*Lemma
	// Wanted are facts about data that it could not prove, the shortest first.
	Wanted []*term.Term
}

// Lemma is one with its proof.
type Lemma struct {
	*proof.Lemma
	// Induction is the index of the variable that its steps take apart, or -1.
	Induction int
	// Steps is empty for an axiom of the specification, and for a fact that is taken for granted.
	Steps []Step
	Uses  []*proof.Lemma
}

// Step is one case of an induction.
type Step struct {
	// Value is what the variable of the induction is, or nil.
	Value      *term.Term
	Hypotheses []*proof.Instance
	Conclusion *proof.Instance
	Passages   []Passage
	// Constants has those that have been made up, each with the variable that it stands for, or nil.
	Constants map[*term.Op]*term.Term
}

// Attempt looks for a proof by one strategy, until that is spent or the context ends.
func (p *Prover) Attempt(property *proof.Lemma, s Strategy) *Attempt {
	a := &Attempt{Prover: p, Strategy: s, conjectures: map[string]*proof.Lemma{}, barred: map[string]bool{}}
	for _, stated := range append([]*proof.Lemma{property}, p.given...) {
		a.adopt(stated, nil)
	}
	a.property, p.work, p.grants = a.invariants[0], s.budget, s.grants
	// Those that made the property inductive in the supposed states are likely to do so here.
	for i := 0; s.list != nil && i < s.list.Needed; i++ {
		if conjecture := a.conjecture(s.list.Invariants[i].Denies); conjecture != nil {
			a.adopt(conjecture, a.property)
		}
	}
	if a.run() {
		p.work = 2*(s.budget-p.work) + workToEconomise
		a.economise()
		a.IsConditional = len(a.granted()) > 0
		a.IsComplete = !a.IsConditional
	}
	return a
}

// WantsNumbers reports whether it has missed a fact about the built-in numbers.
func (a *Attempt) WantsNumbers() bool { return slices.ContainsFunc(a.unproved, a.isAboutNumbers) }

func (a *Attempt) granted() (statements []*term.Term) {
	for _, l := range a.needed() {
		if l.isGranted {
			statements = append(statements, l.Statement)
		}
	}
	return statements
}

// Lemmas counts those that it rests on.
func (a *Attempt) Lemmas() int { return len(a.needed()) - 1 }

// Better returns the one with the shorter proof or, if neither has one, with more closed near the property.
func Better(a, b *Attempt) *Attempt {
	merit := func(a *Attempt) []int {
		size, closed := 0, 0
		for _, l := range a.needed() {
			size += 16 + l.Statement.Size()
			for _, s := range l.steps {
				closed += count(l == a.property && s.isTried && s.tree.isClosed())
			}
		}
		return []int{count(a.IsComplete), count(a.IsConditional), closed, -size}
	}
	if slices.Compare(merit(b), merit(a)) > 0 {
		return b
	}
	return a
}

// workToFinish is what may be spent on the steps that are left, after all else.
const workToFinish = 4_000_000

// Proof returns all that the attempt has closed, and the cases that it has not.
func (a *Attempt) Proof() *Proof {
	// What has been found is written out even if time is up.
	inTime := a.ctx
	a.ctx, a.work = context.WithoutCancel(inTime), workToFinish
	defer func() { a.ctx = inTime }()
	conjecture := func(b *branch) *term.Term {
		if inTime.Err() == nil && a.work > 0 && b.State != nil && b.reduce(b.Formula) == b.Reducer().False {
			for _, instance := range a.denial(b) {
				return instance.Lemma.Statement
			}
		}
		return nil
	}
	for _, l := range a.needed() {
		for _, s := range l.steps {
			if l.State >= 0 && (!s.isTried || !s.tree.isClosed()) {
				known := a.needed()
				s.persists, s.recent, s.justify = true, nil, func(b *branch) []*proof.Instance { return b.refutation(statedOf(known), nil) }
				s.tree = s.prove(a.system.Guard(s.value))
			}
		}
	}
	result := &Proof{IsComplete: a.IsComplete, IsConditional: a.IsConditional, Wanted: a.granted()}
	if !a.IsConditional {
		result.Wanted = append(result.Wanted, a.unproved...)
	}
	slices.SortStableFunc(result.Wanted, func(x, y *term.Term) int { return x.Size() - y.Size() })
	for i := 0; i < len(a.needed()); i++ {
		l := a.needed()[i]
		for _, s := range l.steps {
			s.tree = s.root().simplify(s.tree)
		}
		written := &Lemma{Lemma: l.Lemma, Induction: l.induction, Uses: l.uses()}
		for _, s := range l.steps {
			written.Steps = append(written.Steps, Step{s.value, s.hypotheses, l.Instance(s.args), s.root().passages(s.tree, conjecture), s.models})
		}
		result.Lemmas = append(result.Lemmas, written)
	}
	return result
}

func statedOf(lemmas []*lemma) (stated []*proof.Lemma) {
	for _, l := range lemmas {
		stated = append(stated, l.Lemma)
	}
	return stated
}

// workToFinishGoal keeps Finish quick enough for a menu.
const workToFinishGoal = 100_000

// Finish returns cases that close a goal by some lemmas, or nil, and the constants that they make up.
func Finish(ctx context.Context, goal *proof.Goal, overruled ots.Sorts, lemmas []*proof.Lemma) ([]Passage, map[*term.Op]*term.Term) {
	o := &obligation{
		engine: &engine{ctx, goal.System, overruled, workToFinishGoal}, goal: goal, signature: goal.Signature.Extend(), models: map[*term.Op]*term.Term{},
		justify: func(b *branch) []*proof.Instance { return b.refutation(lemmas, nil) },
	}
	t := o.prove(nil)
	if !t.isClosed() || o.isSpent() {
		return nil, nil
	}
	return o.root().passages(o.root().simplify(t), func(*branch) *term.Term { return nil }), o.models
}
