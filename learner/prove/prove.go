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
	"lemmata/analysis/workspace/progress"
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

	// data has the lemmas about data that may be used, and dataByKey also nil for those that failed.
	data       []*lemma
	dataByKey  map[string]*lemma
	impossible map[string]bool
	nesting    int
	// changesBags is set if some function computes on a commutative collection.
	changesBags bool
}

// New returns a prover that may use some lemmas, none of them known to be false. The
// session needs the depth [study.Deep].
func New(ctx context.Context, session study.Session, system *ots.System, overruled ots.Sorts, lemmas []*proof.Lemma) *Prover {
	p := &Prover{
		engine: &engine{ctx: ctx, system: system, overruled: overruled}, outline: system.Outline(), denier: session.Denier(),
		dataByKey: map[string]*lemma{}, impossible: map[string]bool{},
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

// The strategies are tried in turn. Generalising stuck cases finds the fewest lemmas
// when it works, but may go on for ever where a lemma needs an operator that no case mentions.
var strategies = []strategy{
	{depth: 0, budget: 400_000_000},
	{depth: 4, lemmas: 12, largest: 30, budget: 3_000_000},
	{prefersList: true, depth: 8, lemmas: 24, largest: 30, budget: 30_000_000},
	{depth: 12, lemmas: 160, largest: 44, budget: 400_000_000},
}

// fewLemmas are so few that no other strategy is tried for a shorter proof.
const fewLemmas = 4

// Proof is as much of one as has been found.
type Proof struct {
	IsComplete bool
	// Lemmas start with the property.
	Lemmas []*Lemma
}

// Lemma is one with its proof.
type Lemma struct {
	*proof.Lemma
	// Induction is the index of the variable that its steps take apart, or -1.
	Induction int
	// Steps is empty for an axiom of the specification.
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

// Prove returns a whole proof or, if it finds none or its context ends, the part of one
// that has least left open. list returns invariants that have been learned from the
// specification alone, and is called only if they are needed.
func (p *Prover) Prove(property *proof.Lemma, list func() *study.Findings) *Proof {
	var best *attempt
	learned := &study.Findings{}
	meter := progress.Expect(p.ctx, len(strategies))
	for _, s := range strategies {
		if s.prefersList && p.ctx.Err() == nil {
			learned = list()
		}
		a := &attempt{Prover: p, strategy: s, listed: slices.Concat(learned.Invariants, learned.Spare), conjectures: map[string]*proof.Lemma{}, barred: map[string]bool{}}
		for _, stated := range append([]*proof.Lemma{property}, p.given...) {
			a.adopt(stated, nil)
		}
		debug("STRATEGY", s, len(a.listed))
		// Those that made the property inductive in the supposed states are likely to do so here.
		for i := 0; s.prefersList && i < learned.Needed; i++ {
			if conjecture := a.conjecture(learned.Invariants[i].Denies); conjecture != nil {
				a.adopt(conjecture, a.invariants[0])
			}
		}
		a.property, p.work = a.invariants[0], s.budget
		if a.isComplete = a.run(); a.isComplete {
			p.work = s.budget
			a.economise()
		}
		debug("END", a.isComplete, p.work, len(a.needed()))
		if meter.Step(); best == nil || a.isComplete && (!best.isComplete || a.size() < best.size()) || !best.isComplete && a.closed() > best.closed() {
			best = a
		}
		if best.isComplete && (s.depth == 0 || s.prefersList || len(best.needed()) <= 1+fewLemmas || p.denier.IsCostly()) {
			break
		}
	}
	return best.proof()
}

// closed counts the closed steps of the lemmas that are nearest to the property.
func (a *attempt) closed() (steps int) {
	for _, l := range a.needed() {
		for _, s := range l.steps {
			steps += count(l.depth <= 1 && s.isTried && s.tree.isClosed())
		}
	}
	return steps
}

// workToFinish is what may be spent on the steps that are left, after all else.
const workToFinish = 4_000_000

func (a *attempt) proof() *Proof {
	// What has been found is written out even if time is up.
	inTime := a.ctx
	a.ctx, a.work = context.WithoutCancel(inTime), workToFinish
	defer func() { a.ctx = inTime }()
	conjecture := func(b *branch) *term.Term {
		if inTime.Err() == nil && a.work > 0 && b.State != nil && b.reduce(b.Formula) == b.Reducer().False {
			for _, instance := range a.denial(b, nil) {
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
	result := &Proof{IsComplete: a.isComplete}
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
