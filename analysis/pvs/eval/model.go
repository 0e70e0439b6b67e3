package eval

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"lemmata/analysis/pvs/syntax"
)

// maxAttempts is how many seeded models are held against the axioms.
const maxAttempts = 200

// Choice is the value that a model gives an uninterpreted constant at some arguments.
type Choice struct {
	Constant *Entry
	Args     []*Value
	Value    *Value
}

// Choices returns those made so far.
func (ev *Evaluator) Choices() []Choice { return ev.choices }

// choose gives a constant a value that depends on nothing but the seed and the
// size. A function gets each of its own when it is first asked.
func (ev *Evaluator) choose(e *Entry, args []*Value, t *Type) *Value {
	if t.Kind == Function && t.holds == nil {
		known := map[*Value]*Value{}
		return &Value{Kind: Function, domain: func() *Type { return t.Parts[0] }, call: func(arg *Value) *Value {
			if arg = ev.Conform(arg, t.Parts[0]); arg == nil {
				ev.failf("%s outside its domain", e.Name)
			}
			if known[arg] == nil {
				known[arg] = ev.choose(e, append(slices.Clip(args), arg), t.Parts[1])
			}
			return known[arg]
		}}
	}
	values, _ := ev.Values(t)
	if len(values) == 0 {
		ev.failf("%s, as no small value has its type", e.Name)
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, e.Name, args)
	v := values[rand.New(rand.NewPCG(ev.seed, hash.Sum64())).IntN(len(values))]
	// A number with no bound is mostly a count of things, so the first model gives it the size.
	if size := ev.Int(ev.size); len(args) == 0 && t.IsUnbounded() && ev.sized && slices.Contains(values, size) {
		v = size
	}
	ev.choices = append(ev.choices, Choice{e, args, v})
	return v
}

// Model returns an evaluator in which no axiom or assumption is false. It also
// returns those that could not be shown true, for which it may be no model.
func Model(ctx context.Context, scope *Scope, size int, seed uint64) (*Evaluator, []*Entry, error) {
	var broken *Entry
	spent := 0
	for attempt := uint64(0); attempt < maxAttempts && spent < 4*maxSteps && ctx.Err() == nil; attempt++ {
		ev := New(scope, size, seed*maxAttempts+attempt)
		ev.Context, ev.sized = ctx, attempt < maxAttempts/4
		var doubts []*Entry
		if doubts, broken = ev.checkAxioms(scope); broken == nil {
			return ev, doubts, ctx.Err()
		}
		spent += ev.Steps
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	return nil, nil, &Error{broken.Scope.File.Source, broken.Span, "the theory, as no small model was found for " + broken.Name}
}

func (ev *Evaluator) checkAxioms(scope *Scope) (doubts []*Entry, broken *Entry) {
	for _, s := range scope.Visible() {
		for _, e := range s.Entries {
			if e.Kind != syntax.Formula || !e.IsAxiom() || e.Generated != "" || e.Body == nil {
				continue
			}
			closed := &syntax.Expr{Kind: syntax.Binder, Text: "FORALL", Bindings: e.FreeVariables(), Args: []*syntax.Expr{e.Body}, Span: e.Body.Span}
			holds := true
			if ev.Try(func() { holds = ev.Holds(Node{closed, e.Env}) }) != nil {
				doubts = append(doubts, e)
			}
			if !holds {
				return nil, e
			}
		}
	}
	return doubts, nil
}

// FreeVariables returns those that a formula leaves to be bound by FORALL.
func (e *Entry) FreeVariables() (bindings []syntax.Binding) {
	for _, name := range e.Body.Free() {
		if e.VariableNamed(name) != nil {
			bindings = append(bindings, syntax.Binding{Name: name})
		}
	}
	return bindings
}

// HoldsForAll reports whether a formula holds for all values of some variables.
func (ev *Evaluator) HoldsForAll(variables []*Variable, formula Node) bool {
	if len(variables) == 0 {
		return ev.Holds(formula)
	}
	values, all := ev.Values(ev.Type(variables[0].Type))
	for _, v := range values {
		if ev.Set(variables[0], v); !ev.HoldsForAll(variables[1:], formula) {
			return false
		}
	}
	if !all {
		ev.failf(endless)
	}
	return true
}
