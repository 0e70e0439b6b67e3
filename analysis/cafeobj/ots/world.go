package ots

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Bounds on the values that a world starts from. States may hold others.
const (
	valueDepth = 3 // of constructors, or one more than the size, unless that builds nothing
	maxValues  = 12
	// stepsPerQuestion bounds one evaluation; a ground one takes a handful.
	stepsPerQuestion = 20_000
)

// World is a finite instance of a system. Its answers depend on its size and
// seed alone. It belongs to one goroutine.
type World struct {
	system  *System
	size    int
	seed    uint64
	style   style
	reducer *rewrite.Reducer
	store   *term.Store

	constructors []*term.Op
	isBuilder    map[*term.Op]bool
	domains      map[domainKey][]*term.Term
	// chosen marks the operators that have been given a value that the
	// equations leave open.
	chosen map[*term.Op]bool

	states     []*state
	byConstant map[*term.Term]*state
	byAnswers  map[string]int
	// questions have anyState for the state, and numbers has the index of each.
	questions []*term.Term
	numbers   map[*term.Term]int
	anyState  *term.Term
	moves     []move
	obstacle  error
	inventory inventory
	// effort is the work that neither rewrites nor makes a term.
	effort int
}

type domainKey struct {
	sort  *term.Sort
	depth int
}

// style is how unspecified operators are interpreted. Axioms tend to ask for
// an order or a ring, which chance seldom gives.
type style int

const (
	byChance style = iota
	asOrder
	asStrictOrder
	styles
)

// World returns an instance in which each open sort has size elements of
// its own. The error says that no interpretation tried satisfies an axiom.
func (s *System) World(ctx context.Context, size int, seed uint64) (_ machine.World, err error) {
	const attempts = 4 * uint64(styles)
	constructors := s.Outline().Constructors
	for attempt := range attempts {
		w := &World{
			system: s, size: size, seed: seed + attempt<<32, style: style(attempt) % styles,
			reducer:      rewrite.NewReducer(ctx, s.Module.System()),
			constructors: constructors, isBuilder: map[*term.Op]bool{},
			domains: map[domainKey][]*term.Term{}, chosen: map[*term.Op]bool{},
			byConstant: map[*term.Term]*state{}, byAnswers: map[string]int{}, numbers: map[*term.Term]int{},
		}
		for _, op := range constructors {
			w.isBuilder[op] = true
		}
		w.store, w.reducer.Interpret, w.reducer.Limits.Steps = w.reducer.Store, w.interpret, stepsPerQuestion
		if err = w.checkAxioms(); err == nil || ctx.Err() != nil {
			return w, ctx.Err()
		}
	}
	return nil, err
}

// SetContext makes later evaluation stop when ctx ends.
func (w *World) SetContext(ctx context.Context) { w.reducer.SetContext(ctx) }

// Store holds the world's terms.
func (w *World) Store() *term.Store { return w.store }

// checkAxioms tests the :nonexec equations about data. One that fails with no
// choice of ours involved is simply false, and no other world would do better.
func (w *World) checkAxioms() error {
	const mostTuples = 2000
	for _, e := range w.system.equations {
		if !e.NonExec || e.Left.Contains(w.system.IsState) {
			continue
		}
		axiom := w.store.Share(Statement(w.store.Signature, e))
		if axiom.Contains(w.system.IsState) {
			continue
		}
		variables := term.Variables(axiom)
		for _, values := range tuples(w.domainsOf(variables), mostTuples, w.random(0)) {
			if w.Evaluate(w.store.Substitute(axiom, variables, values)) == w.reducer.False &&
				axiom.Contains(func(t *term.Term) bool { return w.chosen[t.Op] }) {
				return unsatisfied(e)
			}
		}
	}
	return nil
}

func unsatisfied(axiom *module.Equation) error {
	return fmt.Errorf("no finite interpretation was found that satisfies %s", &axiom.Equation)
}

func (w *World) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(w.seed, stream)) }

// Evaluate returns the value of a ground term, or nil if it has none.
func (w *World) Evaluate(t *term.Term) *term.Term {
	w.effort++
	if normal, err := w.reducer.Reduce(t); err == nil && w.isValue(normal) {
		return normal
	}
	return nil
}

func (w *World) isConstructor(op *term.Op) bool { return w.isBuilder[op] }

func (w *World) isValue(t *term.Term) bool {
	return t.Op == term.Element || t.Op == term.Literal || w.isBuilder[t.Op] && w.areValues(t.Args)
}

func (w *World) areValues(terms []*term.Term) bool {
	return !slices.ContainsFunc(terms, func(t *term.Term) bool { return !w.isValue(t) })
}

// interpret gives a meaning to a ground term that the equations leave stuck.
func (w *World) interpret(t *term.Term) *term.Term {
	op := t.Op
	switch {
	case t.Text != "":
		return nil
	case op.Idem && op.Comm:
		if distinct := slices.Compact(slices.Clone(t.Args)); len(distinct) < len(t.Args) && op.Assoc {
			return w.store.Apply(op, distinct...)
		}
		return nil
	case op.Role == term.Equal && w.areValues(t.Args):
		return w.reducer.False
	case op.Role != term.NoRole, w.isBuilder[op], w.system.IsState(t), t.Sort.IsError():
		return nil
	case slices.Contains(w.system.Observers, op):
		return w.observe(t)
	case op.Assoc, w.system.inPatterns[op], !w.areValues(t.Args):
		return nil // a choice could contradict the equations that mention it
	}
	return w.choose(t)
}

// choose picks a value for a term. Neighbouring seeds pick different ones.
func (w *World) choose(t *term.Term) *term.Term {
	values := w.Domain(t.Sort)
	if len(values) == 0 {
		return nil
	}
	w.chosen[t.Op] = true
	// Whoever leaves out what a collection is at the start means it to be empty.
	if i := slices.IndexFunc(w.constructors, func(op *term.Op) bool { return op.Identity != nil && op.Builds(t.Sort) }); i >= 0 && slices.Contains(w.system.Observers, t.Op) {
		return w.store.Share(w.constructors[i].Identity)
	}
	place := func(i int) int { return slices.Index(w.Domain(t.Op.Ranks[0].Args[i]), t.Args[i]) }
	switch {
	case w.style == byChance:
	case len(t.Args) == 1 && t.Sort == t.Op.Ranks[0].Args[0]:
		return values[(place(0)+1)%len(values)]
	case len(t.Args) == 2 && t.Sort == w.store.Signature.Bool():
		if place(0) < place(1) || place(0) == place(1) && w.style == asOrder {
			return w.reducer.True
		}
		return w.reducer.False
	}
	// Two seeds share a hash, so that they are sure to differ; other pairs do
	// not, so that two choices are not always equal or always different.
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, w.seed/2, t) // writing to a hash cannot fail
	// The hashes of f(a1) and f(a2) differ in few bits, until they are mixed.
	return values[(rand.NewPCG(hash.Sum64(), 0).Uint64()>>1+w.seed)%uint64(len(values))]
}

func (w *World) domainsOf(variables []*term.Term) [][]*term.Term {
	domains := make([][]*term.Term, len(variables))
	for i, variable := range variables {
		domains[i] = w.Domain(variable.Sort)
	}
	return domains
}

// Domain returns a few small values of a sort.
func (w *World) Domain(sort *term.Sort) (values []*term.Term) {
	for depth := max(valueDepth, w.size+1); depth <= 2*valueDepth+w.size && len(values) == 0; depth++ {
		values = w.valuesToDepth(sort, depth)
	}
	return values
}

func (w *World) valuesToDepth(sort *term.Sort, depth int) []*term.Term {
	key := domainKey{sort, depth}
	if values, ok := w.domains[key]; ok {
		return values
	}
	if depth == 0 {
		w.domains[key] = w.atomicValues(sort)
		return w.domains[key]
	}
	values := slices.Clone(w.valuesToDepth(sort, depth-1))
	w.domains[key] = values // for a choice made while the rest is being built
	var built [][]*term.Term
	for _, op := range w.constructors {
		if op.Arity() > 0 && op.Builds(sort) {
			built = append(built, w.applications(op, depth))
		}
	}
	// The constructors take turns, so that each is represented.
	most := max(maxValues, len(values)+len(built))
	for turn := range maxValues {
		for _, applications := range built {
			if turn < len(applications) && len(values) < most {
				if value := applications[turn]; value.Sort.Leq(sort) && !slices.Contains(values, value) {
					values = append(values, value)
				}
			}
		}
	}
	w.domains[key] = values
	return values
}

func (w *World) applications(op *term.Op, depth int) (values []*term.Term) {
	for _, rank := range op.Ranks {
		var domains [][]*term.Term
		for _, sort := range rank.Args {
			domains = append(domains, w.valuesToDepth(sort, depth-1))
		}
		for _, args := range tuples(domains, maxValues, w.random(uint64(op.ID))) {
			if value := w.Evaluate(w.store.Apply(op, args...)); value != nil {
				values = append(values, value)
			}
		}
	}
	return values
}

func (w *World) atomicValues(sort *term.Sort) (values []*term.Term) {
	add := func(value *term.Term) {
		if value != nil && value.Sort.Leq(sort) {
			values = append(values, w.store.Share(value))
		}
	}
	for _, op := range w.constructors {
		if op.Arity() == 0 {
			add(w.store.Apply(op))
		}
	}
	signature := w.store.Signature
	for n := range int64(w.size + 2) {
		add(signature.Literals.Number(big.NewRat(n, 1)))
	}
	add(signature.Literals.Number(big.NewRat(-1, 1)))
	for _, open := range signature.Sorts {
		if open.Leq(sort) && w.system.IsOpen(open, w.constructors) {
			for n := range w.size {
				name := fmt.Sprintf("%s%d", strings.ToLower(open.Name), n+1)
				for signature.IsKeyword(name) {
					name += "'"
				}
				add(term.NewElement(name, open))
			}
		}
	}
	return values
}

// tuples returns all ways to pick one value from each domain or, if there are
// more than limit, that many picked at random.
func tuples(domains [][]*term.Term, limit int, random *rand.Rand) [][]*term.Term {
	total := product(domains, limit)
	all := make([][]*term.Term, min(total, limit))
	for n := range all {
		rest := n
		for _, domain := range domains {
			if total > limit {
				rest = random.IntN(len(domain))
			}
			all[n], rest = append(all[n], domain[rest%len(domain)]), rest/len(domain)
		}
	}
	return all
}

// product returns how many tuples the domains give, or limit+1 if it is more.
func product(domains [][]*term.Term, limit int) int {
	total := 1
	for _, domain := range domains {
		total = min(total*len(domain), limit+1)
	}
	return total
}
