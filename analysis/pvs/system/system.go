// Package system finds the state machines of PVS theories and runs them.
//
// A machine is known by the formulas that claim an invariant of it: they say
// what its initial states and its transitions are, whatever those are called.
// Each is a [machine.System], whose terms can be spelt as PVS again.
package system

import (
	"slices"
	"strings"
	"sync"

	"lemmata/analysis/machine"
	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// System is a state machine of a theory. Goroutines may share it.
type System struct {
	// Claims are in the order of the file. There is at least one.
	Claims []*Claim
	// Definitions has that of each of the outline's actions.
	Definitions map[string]*eval.Entry

	behaviour
	scope   *eval.Scope
	outline machine.Outline
	// variable is the state in phrases and claims, under the author's name for it.
	variable *term.Term
	sorts    map[string]*term.Sort // by the names of types
	builders map[*term.Sort][]*term.Op
	meanings map[*term.Op]meaning
	// operators has the built-in ones by their words.
	operators map[string]*term.Op
	root      *place
	style     func() style
	largest   func() int
}

// behaviour is how a machine starts and moves.
type behaviour struct {
	state          func(*eval.Evaluator) *eval.Type
	initial, steps []*eval.Problem
}

// Claim is a formula which says that a property is invariant.
type Claim struct {
	// Name and Span are those of the formula's name.
	Name string
	Span source.Span
	// Formulas names all that make the claim together, such as a base case and a
	// lemma for each action. A counterexample refutes one of them. Name is the last.
	Formulas []string
	// Predicate is empty if the property has no name.
	Predicate string
	// Inductive is set if every step is said to keep the property, even from a
	// state that cannot be reached.
	Inductive bool
	// StepOnly is set if nothing is said of the initial states. They are then a
	// guess, and a trace from one that breaks the property refutes nothing.
	StepOnly bool
	// Property holds for all values of its variables, of which one is the state.
	Property *term.Term

	property property
	formulas []*eval.Entry
}

// Outline returns what may be said of the states.
func (s *System) Outline() *machine.Outline { return &s.outline }

// Theory returns the one that makes the claims.
func (s *System) Theory() *syntax.Theory { return s.scope.Theory }

// Find returns the machines of the theories of a file.
func Find(file *syntax.File, find eval.Finder) (systems []*System) {
	for _, theory := range file.Theories {
		if !slices.ContainsFunc(theory.Decls, isClaimed) {
			continue
		}
		scope := eval.NewScope(file, theory, find)
		r := &recogniser{Evaluator: eval.New(scope, probeSize, 0), scope: scope}
		var found []*System
		byKey := map[string]*System{}
		for _, c := range r.claims() {
			key := c.key()
			if byKey[key] == nil {
				byKey[key] = &System{behaviour: c.behaviour, scope: scope, Definitions: map[string]*eval.Entry{}}
				found = append(found, byKey[key])
			}
			byKey[key].Claims = append(byKey[key].Claims, c.Claim)
		}
		for _, s := range found {
			s.style, s.largest = sync.OnceValue(func() style { return styleOf(file.Source) }), sync.OnceValue(s.largestNumeral)
			if r.Try(func() { s.describe(r.Evaluator) }) == nil {
				systems = append(systems, s)
			}
		}
	}
	return systems
}

// probeSize is that of the model in which types are looked at.
const probeSize = 2

func isClaimed(d *syntax.Decl) bool { return d.Kind == syntax.Formula && !d.IsAxiom() && d.Body != nil }

// key is the same for two ways of writing one machine.
func (b behaviour) key() string {
	return keyOfProblems(b.initial) + "\n" + keyOfProblems(b.steps)
}

func keyOfProblems(problems []*eval.Problem) string {
	var keys []string
	for _, p := range problems {
		for _, formula := range p.Formulas {
			keys = append(keys, keyOf(formula, map[*eval.Variable]string{p.Given: "%pre", p.Sought: "%post"}))
		}
		keys = append(keys, ";")
	}
	return strings.Join(keys, " ")
}

// keyOf writes an expression out, with other names for some variables.
func keyOf(n eval.Node, names map[*eval.Variable]string) string {
	var parts []string
	switch n = n.Plain(); n.Kind {
	case syntax.NameExpr:
		if v := n.Variable(); v != nil && names[v] != "" {
			return names[v]
		}
		return n.Name.ID
	case syntax.Apply:
		for i := range n.Args {
			parts = append(parts, keyOf(n.Arg(i), names))
		}
	default:
		parts = append(parts, n.Written())
		for _, name := range n.Free() {
			parts = append(parts, keyOf(eval.Node{Expr: eval.Named(name, n.Span), Env: n.Env}, names))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// largestNumeral returns the greatest number that the theory and its imports write.
func (s *System) largestNumeral() (largest int) {
	for _, scope := range s.scope.Visible() {
		for _, e := range scope.Entries {
			e.Body.Walk(func(e *syntax.Expr, _ []string) bool {
				if e.Kind == syntax.Number {
					number, _ := eval.Numeral(e.Text)
					largest = max(largest, number)
				}
				return true
			})
		}
	}
	return largest
}
