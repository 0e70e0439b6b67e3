package proof

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Lemma is something that a goal may take as a premise: an invariant, a
// predicate that states a fact about data, or a labelled or :nonexec equation.
type Lemma struct {
	Name string
	// Home is the module that states it. It is nil for a conjecture.
	Home *module.Module
	// Origin is where its equation starts.
	Origin *module.Origin
	// Formula is what a goal cites, and Statement what that says.
	Formula, Statement *term.Term
	// Variables are those of Formula.
	Variables []*term.Term
	// State is the index of the variable for the state, or -1.
	State int
	// Predicate is the operator that names the lemma, if it has one.
	Predicate *term.Op
	// Part is set if another lemma is defined by this predicate. Unless some
	// `red` uses it too, it is then only a part of that lemma.
	Part bool

	system *ots.System
}

// Declared returns where the lemma's predicate is, or nil.
func (l *Lemma) Declared() *module.Origin { return cmp.Or(l.system.Module.Origins(l.Predicate)...) }

// isCitedBy goes by name, since a passage that declares sorts has operators of its own.
func (l *Lemma) isCitedBy(t *term.Term) bool {
	return l.Predicate != nil && t.Op.Name == l.Predicate.Name && len(t.Args) == len(l.Variables)
}

// NewLemma returns the lemma that is cited by its statement.
func NewLemma(system *ots.System, name string, statement *term.Term) *Lemma {
	variables := term.Variables(statement)
	return &Lemma{
		Name: name, Formula: statement, Statement: statement,
		Variables: variables, State: slices.IndexFunc(variables, system.IsState), system: system,
	}
}

// Called returns the lemma as a new predicate on its variables, with the one at an index first, if there is one.
func (l *Lemma) Called(name string, first int) *term.Term {
	signature, args := l.system.Module.Signature(), slices.Clone(l.Variables)
	if first > 0 {
		args = slices.Insert(slices.Delete(args, first, first+1), 0, l.Variables[first])
	}
	rank := term.Rank{Result: signature.Bool()}
	for _, arg := range args {
		rank.Args = append(rank.Args, arg.Sort)
	}
	return signature.Apply(&term.Op{Name: name, Form: []string{name}, Ranks: []term.Rank{rank}}, args...)
}

// Lemmas returns the lemmas in the scope of a system, in the order of their
// declaration.
func Lemmas(system *ots.System) []*Lemma {
	return slices.DeleteFunc(Statements(system), func(lemma *Lemma) bool { return slices.ContainsFunc(lemma.Variables, IsExistential) })
}

// Statements is Lemmas with those that do not hold for every instance.
func Statements(system *ots.System) []*Lemma {
	claims := claimsOf(system)
	parts := map[*term.Op]bool{}
	for _, claim := range claims {
		for sub := range claim.Statement.Subterms() {
			parts[sub.Op] = true
		}
	}
	for _, claim := range claims {
		claim.Part = parts[claim.Predicate]
	}
	stated := StatedLemmas(system, slices.Collect(system.Module.Equations()))
	slices.Reverse(stated)
	return append(claims, stated...)
}

// IsExistential follows the convention that ?X stands for some value that the
// proof supplies. Such a claim does not hold for every instance.
func IsExistential(variable *term.Term) bool { return strings.HasPrefix(variable.Text, "?") }

// claimsOf returns the predicates that are defined outright and that the
// system's own workings do not use.
func claimsOf(system *ots.System) (claims []*Lemma) {
	helpers := system.Helpers()
	for op := range system.Module.Signature().Ops() {
		definition := system.Definition(op)
		if definition == nil || helpers[op] || op.Arity() == 0 || !speaksOfOneState(system, definition.Left, definition.Right) {
			continue
		}
		claim := NewLemma(system, op.Name, definition.Left)
		claim.Home, claim.Statement, claim.Predicate, claim.Origin = definition.Home, definition.Right, op, definition.Origin
		claims = append(claims, claim)
	}
	return claims
}

// speaksOfOneState reports whether the only state in the terms, if any, is one
// variable. A predicate such as istep, about s and s', is a goal and no lemma.
func speaksOfOneState(system *ots.System, terms ...*term.Term) bool {
	states := slices.DeleteFunc(term.Variables(terms...), func(variable *term.Term) bool { return !system.IsState(variable) })
	return len(states) <= 1 && !slices.ContainsFunc(terms, func(t *term.Term) bool {
		return t.Contains(func(sub *term.Term) bool { return system.IsState(sub) && !sub.IsVariable() })
	})
}

// StatedLemmas returns the labelled and :nonexec equations, but for those that
// only repeat that a predicate holds.
func StatedLemmas(system *ots.System, equations []*module.Equation) (lemmas []*Lemma) {
	for _, e := range equations {
		if !e.NonExec && len(e.Labels) == 0 || system.Definition(e.Left.Op) != nil && (e.Right.Is(term.True) || !e.NonExec) {
			continue
		}
		statement := ots.Statement(system.Module.Signature(), e)
		if statement.Contains(system.IsAction) || statement.Contains(func(t *term.Term) bool { return t.Is(term.Match) }) {
			continue
		}
		name := strings.Join(e.Labels, " ")
		if name == "" {
			name = nameOf(statement)
		}
		lemma := NewLemma(system, name, statement)
		lemma.Home, lemma.Origin = e.Home, e.Origin
		lemmas = append(lemmas, lemma)
	}
	return lemmas
}

// Counterexample returns formulas that all hold where the lemma fails. Taking
// it apart lets a search drop an assignment at the first premise that is false.
func (l *Lemma) Counterexample() (literals rewrite.Case) {
	var add func(formula *term.Term, truth bool)
	add = func(formula *term.Term, truth bool) {
		switch {
		case formula.Is(term.Not):
			add(formula.Args[0], !truth)
		case formula.Is(term.And) && truth, formula.Is(term.Or) && !truth:
			add(formula.Args[0], truth)
			add(formula.Args[1], truth)
		case formula.Is(term.Implies) && !truth:
			add(formula.Args[0], true)
			add(formula.Args[1], false)
		default:
			literals = append(literals, rewrite.Literal{Atom: formula, Positive: truth})
		}
	}
	add(l.Statement, false)
	return literals
}

// Entails reports whether one instance of l gives other, by reduction alone.
func (l *Lemma) Entails(ctx context.Context, other *Lemma) bool {
	system := l.system
	g := &Goal{System: system, Context: system.Module, Signature: system.Module.Signature(), Kind: Step, reducer: rewrite.NewReducer(ctx, system.Module.System())}
	var arbitrary []*term.Term
	for i, variable := range other.Variables {
		if arbitrary = append(arbitrary, term.NewElement(variable.Text, variable.Sort)); i == other.State {
			g.State = arbitrary[i]
		}
	}
	g.Formula = system.Module.Signature().Substitute(other.Statement, other.Variables, arbitrary)
	g.Conclusion = g.Formula
	return g.Closing(l) != nil
}

// Instance is a lemma with a term for each of its variables.
type Instance struct {
	Lemma *Lemma
	Args  []*term.Term
	// Formula is the premise to write.
	Formula *term.Term
	// Equation, unless nil, is to be assumed in its place.
	Equation *rewrite.Equation

	value *term.Term // its normal form in the goal's passage
	// matched counts the lemma's terms that were found in the goal.
	matched int
}
