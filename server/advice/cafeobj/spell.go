package cafeobj

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/invent"
	"lemmata/learner/study"
	"lemmata/server/advice/inquiry"
)

// namer gives variables the names that a module's author would.
type namer struct {
	module *module.Module
	// usual are the variables of the invariants, then the declared ones, and then those of the other equations.
	usual []*term.Term
	// declared may be used without their sorts.
	declared []*term.Term
}

func newNamer(m *module.Module, invariants []*proof.Lemma, declared ...*term.Term) namer {
	n := namer{module: m, declared: declared}
	for _, invariant := range invariants {
		n.usual = append(n.usual, invariant.Variables...)
	}
	n.usual = append(n.usual, declared...)
	for e := range m.Equations() {
		n.usual = append(n.usual, e.Left)
	}
	n.usual = term.Variables(n.usual...)
	return n
}

// names returns a variable with a fitting name for each of some.
func (n namer) names(variables []*term.Term) (named []*term.Term) {
	for _, variable := range variables {
		isFree := func(v *term.Term) bool {
			other := n.module.Named(v.Text)
			return v.Sort.Name == variable.Sort.Name && !slices.ContainsFunc(named, func(t *term.Term) bool { return t.Text == v.Text }) &&
				!n.module.Signature().IsKeyword(v.Text) && !proof.IsExistential(v) && (other == nil || other.IsVariable() && other.Sort.Name == v.Sort.Name)
		}
		if i := slices.IndexFunc(n.usual, isFree); i >= 0 {
			named = append(named, term.NewVariable(n.usual[i].Text, variable.Sort))
			continue
		}
		initial := "X"
		if letter := strings.ToUpper(variable.Sort.Name[:1]); "A" <= letter && letter <= "Z" {
			initial = letter
		}
		fresh := term.NewVariable(initial, variable.Sort)
		for number := 1; !isFree(fresh); number++ {
			fresh = term.NewVariable(initial+strconv.Itoa(number), variable.Sort)
		}
		named = append(named, fresh)
	}
	return named
}

// equation returns a statement that gives each variable on its left its sort, unless that is declared.
func (n namer) equation(left, right *term.Term) string {
	signature, variables := n.module.Signature(), term.Variables(left)
	named := n.names(variables)
	sorted := slices.Clone(named)
	for i, variable := range named {
		if !slices.ContainsFunc(n.declared, func(v *term.Term) bool { return v.Text == variable.Text }) {
			sorted[i] = term.NewVariable(variable.Text+":"+variable.Sort.Name, variable.Sort)
		}
	}
	return (&rewrite.Equation{Left: signature.Substitute(left, variables, sorted), Right: signature.Substitute(right, variables, named)}).Declaration()
}

func declaration(op *term.Op) string {
	var sorts []string
	for _, sort := range op.Ranks[0].Args {
		sorts = append(sorts, sort.Name)
	}
	return fmt.Sprintf("op %s : %s -> Bool", op.Name, strings.Join(sorts, " "))
}

// Define returns the lines that declare and define an invented predicate.
func (n namer) Define(p *invent.Predicate) []string {
	lines := []string{declaration(p.Op)}
	for _, e := range p.Equations(n.module.Signature()) {
		lines = append(lines, n.equation(e.Left, e.Right))
	}
	return lines
}

// SpellLemma gives a formula's variables their names.
func (n namer) SpellLemma(formula *term.Term) string {
	variables := term.Variables(formula)
	return n.module.Signature().Substitute(formula, variables, n.names(variables)).String()
}

// speller is CafeOBJ as an [inquiry.Language].
type speller struct {
	namer
	system *ots.System
}

// Spell keeps the names of the author's own variables.
func (s speller) Spell(t *term.Term) string {
	if slices.ContainsFunc(term.Variables(t), func(v *term.Term) bool { return !slices.ContainsFunc(s.usual, v.Equal) }) {
		return s.SpellLemma(t)
	}
	return t.String()
}

// Justify replays the run by the module's own equations.
func (s speller) Justify(ctx context.Context, run *study.Run, claim *inquiry.Claim) ([]machine.Choice, bool) {
	replay, ok := s.system.Replay(ctx, run.World, run.States, run.Moves, run.Instance(claim.Formula))
	return replay.Choices, ok
}
