package study

import (
	"context"
	"math/rand/v2"
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
)

// Bounds on the states that are supposed in one world.
const (
	// All states are supposed if there are no more than maxListed.
	maxListed  = 6000
	nearMisses = 1024
)

// supposer makes up states that are probably not reachable. They are the negative
// examples, and the random theories that tell an invariant from a tautology.
type supposer struct {
	*Sample
	outline *machine.Outline
	random  *rand.Rand
	// values has, for each question, the small ones and those that states have given.
	values [][]*term.Term
	known  map[int]bool
	states []int
	// isComplete is set if those are all.
	isComplete bool
}

// newSupposer starts with all the states that the values of the observations allow, if
// those are few, and else with near misses.
func newSupposer(ctx context.Context, outline *machine.Outline, sample *Sample) *supposer {
	p := &supposer{Sample: sample, outline: outline, random: rand.New(rand.NewPCG(uint64(sample.Size), 1)), known: map[int]bool{}}
	for _, state := range sample.States {
		p.known[state] = true
	}
	total := 1
	for i, question := range sample.World.Questions() {
		values := slices.Clone(sample.World.Domain(question.Sort))
		for _, state := range sample.States {
			values = append(values, sample.World.Answers(state)[i])
		}
		slices.SortFunc(values, term.ByID)
		p.values = append(p.values, slices.Compact(values))
		total = min(total*len(p.values[i]), maxListed+1)
	}
	if p.isComplete = total <= maxListed; !p.isComplete {
		p.states = p.nearMisses(ctx, nearMisses)
		return p
	}
	for _, n := range p.random.Perm(total) {
		var answers []*term.Term
		for _, values := range p.values {
			answers, n = append(answers, values[n%len(values)]), n/len(values)
		}
		p.states = p.appendNew(p.states, answers)
	}
	return p
}

// nearMisses returns new states that differ from a reachable one in a few places.
func (p *supposer) nearMisses(ctx context.Context, count int) (states []int) {
	for try := 0; try < 8*count && len(states) < count && ctx.Err() == nil; try++ {
		original := p.random.IntN(len(p.States))
		answers, last := slices.Clone(p.World.Answers(p.States[original])), 0
		for n := range []int{1, 1, 1, 1, 2, 2, 3, 6}[try%8] {
			if n == 0 || p.random.IntN(2) == 0 {
				last = p.random.IntN(len(answers))
			}
			p.change(answers, last, original)
		}
		states = p.appendNew(states, answers)
	}
	return states
}

func (p *supposer) appendNew(states []int, answers []*term.Term) []int {
	if state, ok := p.World.Suppose(answers); ok && !p.known[state] {
		p.known[state], states = true, append(states, state)
	}
	return states
}

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }

// change gives one question the answer of a state that was found at about the same
// time as the original, or of any state, or alters a part of its own answer.
func (p *supposer) change(answers []*term.Term, i, original int) {
	const nearby = 24
	value := pick(p.random, p.values[i])
	switch way := p.random.IntN(6); {
	case way < 3:
		value = p.World.Answers(pick(p.random, p.States[max(0, original-nearby):min(len(p.States), original+nearby)]))[i]
	case way < 5 && len(answers[i].Args) > 0:
		value = p.World.Evaluate(p.altered(answers[i], p.World.Questions()[i].Sort))
	}
	if value != nil {
		answers[i] = value
	}
}

// altered returns a value that differs in one place, by as little as may be.
func (p *supposer) altered(value *term.Term, sort *term.Sort) *term.Term {
	store, args := p.World.Store(), slices.Clone(value.Args)
	if len(args) > 1 && p.random.IntN(len(term.Parts(value))) > 0 || len(args) == 1 && !args[0].Sort.SameKind(value.Sort) {
		i := p.random.IntN(len(args))
		of := value.Op.Ranks[0].Args[min(i, value.Op.Arity()-1)]
		if value.Op.Assoc && p.random.IntN(3) > 0 {
			of = args[i].Sort
		}
		args[i] = p.altered(args[i], of)
		return store.Apply(value.Op, args...)
	}
	near := slices.DeleteFunc(args, func(arg *term.Term) bool { return !arg.Sort.Leq(sort) })
	for _, op := range p.outline.Constructors {
		if op.Arity() == 1 && op.Builds(sort) && op.Ranks[0].Accepts([]*term.Term{value}) {
			near = append(near, store.Apply(op, value))
		}
	}
	if len(near) == 0 || p.random.IntN(4) == 0 {
		near = append(near, p.World.Domain(sort)...)
	}
	if near = slices.DeleteFunc(near, func(other *term.Term) bool { return other == value }); len(near) == 0 {
		return value
	}
	return pick(p.random, near)
}
