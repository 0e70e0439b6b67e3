package study

import (
	"slices"
	"strconv"

	"github.com/bits-and-blooms/bitset"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
	"lemmata/learner/theory"
)

// Bounds on theory formation.
const (
	maxRelations, formationSteps = 64, 200_000
	formedTables, maxFormed      = 12, 40
)

// former has atoms as the relations of a theory. Type 0 is the state, and each other is a sort.
type former struct {
	*learner
	sorts []*term.Sort
	// atoms has one for each relation, and columns its variables.
	atoms   []*term.Term
	columns [][]*term.Term
}

// formTheory proposes the conjectures of HR3 that can be said without an existential quantifier.
func (l *learner) formTheory() {
	f := &former{learner: l, sorts: []*term.Sort{l.State}}
	seen := map[string]bool{}
	for _, atom := range l.atoms {
		variables := slices.SortedStableFunc(slices.Values(term.Variables(atom)), func(a, b *term.Term) int { return TrueFirst(l.IsState(a), l.IsState(b)) })
		isLarge := func(v *term.Term) bool { return !l.IsState(v) && len(l.home.World.Domain(v.Sort)) > 6 }
		// The rules rename variables by themselves.
		key := Key(Statement(l.Outline, rewrite.Case{{Atom: atom}}))
		if seen[key] || len(variables) > 3 || slices.ContainsFunc(variables, isLarge) || len(f.atoms) == maxRelations {
			continue
		}
		seen[key], f.atoms, f.columns = true, append(f.atoms, atom), append(f.columns, variables)
		for _, variable := range variables {
			if !slices.Contains(f.sorts, variable.Sort) {
				f.sorts = append(f.sorts, variable.Sort)
			}
		}
	}
	if len(f.atoms) == 0 || len(l.supposed) == 0 {
		return
	}
	// An error is that of the context, which the caller sees too.
	formed, _ := theory.Form(l.ctx, f.background(l.home.tables), theory.Options{Rules: theory.AllRules, Size: 3, Arity: 3, Steps: formationSteps})
	kept, _ := formed.Prune(l.ctx, formed.Conjectures(), []*theory.Background{f.background(l.supposed)}, maxFormed)
	for _, conjecture := range kept {
		s := formed.State(conjecture)
		names := make([]string, len(s.Types))
		for i := range names {
			names[i] = strconv.Itoa(i)
		}
		denied := f.cases(s, s.Left, names, true)
		if s.Right != nil {
			denied = bothOf(denied, f.cases(s, s.Right, names, false))
		}
		if s.Kind == theory.Equivalence {
			denied = append(denied, bothOf(f.cases(s, s.Right, names, true), f.cases(s, s.Left, names, false))...)
		}
		for _, c := range denied {
			if len(term.Variables(c.Formula(l.Signature))) <= 1+max(2, len(l.variables)) {
				l.propose(l.shortened(c))
			}
		}
	}
}

// shortened drops the literals that a clause holds without.
func (l *learner) shortened(c rewrite.Case) rewrite.Case {
	for i := len(c) - 1; i >= 0 && len(c) > 1; i-- {
		if shorter := slices.Delete(slices.Clone(c), i, i+1); l.evidence.Test(l.ctx, shorter).Witness == nil {
			c = shorter
		}
	}
	return c
}

func (f *former) background(tables []*ilp.Table) *theory.Background {
	tables = tables[:min(len(tables), formedTables)]
	w, states := tables[0].World, 0
	for _, t := range tables {
		states += len(t.States)
	}
	b := &theory.Background{Types: []theory.Type{{Name: f.State.Name, Size: states, Subject: true}}}
	for _, sort := range f.sorts[1:] {
		b.Types = append(b.Types, theory.Type{Name: sort.Name, Size: len(w.Domain(sort)), Anonymous: true})
	}
	for i, atom := range f.atoms {
		r := theory.Relation{Name: atom.String(), Columns: []int{0}}
		data := slices.DeleteFunc(slices.Clone(f.columns[i]), f.IsState)
		for _, variable := range data {
			r.Columns = append(r.Columns, slices.Index(f.sorts, variable.Sort))
		}
		var fill func(numbers []int, values []*term.Term)
		fill = func(numbers []int, values []*term.Term) {
			if len(values) < len(data) {
				for n, value := range w.Domain(data[len(values)].Sort) {
					fill(append(slices.Clip(numbers), n), append(slices.Clip(values), value))
				}
				return
			}
			instance, column, first := w.Store().Share(f.Signature.Substitute(atom, data, values)), bitset.New(uint(states)), 0
			for _, t := range tables {
				holds, _ := t.Evaluate(instance, t.All())
				for row := range t.States {
					column.SetTo(uint(first+row), holds>>row&1 == 1)
				}
				first += len(t.States)
			}
			r.AddAll(column, numbers...)
		}
		fill(nil, nil)
		b.Relations = append(b.Relations, r)
	}
	return b
}

// cases returns some in which a formula has a truth value. It leaves out those that
// would have to speak of all values of a variable.
func (f *former) cases(s theory.Statement, formula *theory.Formula, names []string, truth bool) (cases []rewrite.Case) {
	variable := func(number int, name string) *term.Term { return term.NewVariable(name, f.sorts[s.Types[number]]) }
	switch formula.Op {
	case theory.Atom:
		var values []*term.Term
		for _, argument := range formula.Arguments[1:] {
			values = append(values, variable(argument.Index, names[argument.Index]))
		}
		data := slices.DeleteFunc(slices.Clone(f.columns[formula.Relation]), f.IsState)
		return []rewrite.Case{{{Atom: f.Signature.Substitute(f.atoms[formula.Relation], data, values), Positive: truth}}}
	case theory.Not:
		return f.cases(s, formula.Parts[0], names, !truth)
	case theory.And, theory.Or:
		for i, part := range formula.Parts {
			if own := f.cases(s, part, names, truth); i > 0 && truth == (formula.Op == theory.And) {
				cases = bothOf(cases, own)
			} else {
				cases = append(cases, own...)
			}
		}
	case theory.Exists, theory.AtLeast:
		if !truth || formula.Count > 2 {
			return nil
		}
		if cases = f.cases(s, formula.Parts[0], names, true); formula.Op == theory.AtLeast {
			n, renamed := formula.Variable, slices.Clone(names)
			renamed[n] += "'"
			differ := rewrite.Case{{Atom: f.Signature.Formula(term.Equal, variable(n, names[n]), variable(n, renamed[n]))}}
			cases = bothOf(bothOf(cases, f.cases(s, formula.Parts[0], renamed, true)), []rewrite.Case{differ})
		}
	}
	return cases
}
