package system

import (
	"math/big"
	"slices"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/term"
)

// maxDomain is the most values that a sort's domain has.
const maxDomain = 32

type result struct {
	term  *term.Term
	known bool
}

// Domain returns a few small values of a sort, the smallest first.
func (w *World) Domain(sort *term.Sort) []*term.Term {
	domain, known := w.domains[sort]
	if t := w.types[sort]; !known && t != nil {
		_ = w.ev.Try(func() { // a type that cannot be evaluated has none
			values, _ := w.ev.Values(t)
			for _, v := range values[:min(len(values), maxDomain)] {
				domain = append(domain, w.termOf(v, sort))
			}
		})
		w.domains[sort] = domain
	}
	return domain
}

// Evaluate returns the value of a term without variables, or nil if it has none.
func (w *World) Evaluate(ground *term.Term) *term.Term {
	t := w.store.Share(ground)
	if int(t.ID) < len(w.results) && w.results[t.ID].known {
		return w.results[t.ID].term
	}
	value := w.compute(t)
	if value == nil && w.ev.Context.Err() != nil {
		return nil // it may have one yet
	}
	if missing := w.store.Len() - len(w.results); missing > 0 {
		w.results = append(w.results, make([]result, missing)...)
	}
	w.results[t.ID] = result{value, true}
	return value
}

func (w *World) compute(t *term.Term) *term.Term {
	switch role := t.Op.Role; {
	case t.Op == term.Element && w.values[t] != nil:
		return t
	case t.Op == term.Literal:
		if n := t.Number(); n != nil && n.IsInt() && n.Num().BitLen() < 32 {
			return w.termOf(w.ev.Int(int(n.Num().Int64())), nil)
		}
		return nil
	case role == term.True, role == term.False:
		return w.termOf(w.ev.Bool(role == term.True), nil)
	case role == term.If:
		condition := w.Evaluate(t.Args[0])
		if condition == nil {
			return nil
		} else if condition.Is(term.True) {
			return w.Evaluate(t.Args[1])
		}
		return w.Evaluate(t.Args[2])
	case role == term.And, role == term.Or, role == term.Implies:
		// As in PVS, the right side need have no value if the left one decides.
		left := w.Evaluate(t.Args[0])
		if left == nil {
			return nil
		} else if left.Is(term.True) == (role == term.Or) {
			return w.termOf(w.ev.Bool(role != term.And), nil)
		}
		return w.Evaluate(t.Args[1])
	}
	m, args := w.system.meanings[t.Op], make([]*eval.Value, len(t.Args))
	for i, arg := range t.Args {
		if args[i] = w.valueOf(arg); args[i] == nil {
			return nil
		}
	}
	if m.compute == nil {
		return nil
	}
	var value *term.Term
	_ = w.ev.Try(func() { value = w.apply(t.Op, m, args) }) // it then has no value
	return value
}

// apply computes an operator on arguments, if they and the result have the types of its rank.
func (w *World) apply(op *term.Op, m meaning, args []*eval.Value) *term.Term {
	rank := op.Ranks[0]
	conform := func(v *eval.Value, sort *term.Sort) *eval.Value {
		// The sort of a subtype of other data is that of the whole type.
		if t := w.types[sort]; v != nil && t != nil && (t.Kind == eval.Number || !t.IsSubtype()) {
			return w.ev.Conform(v, t)
		}
		return v
	}
	for i, sort := range rank.Args {
		if args[i] = conform(args[i], sort); args[i] == nil {
			return nil
		}
	}
	if v := conform(m.compute(w, args), rank.Result); v != nil {
		return w.termOf(v, rank.Result)
	}
	return nil
}

func (w *World) valueOf(t *term.Term) *eval.Value {
	if t == nil {
		return nil
	}
	return w.values[w.Evaluate(t)]
}

// termOf returns the term for a value of a sort. Given no sort, it takes the first that fits.
func (w *World) termOf(v *eval.Value, sort *term.Sort) *term.Term {
	if t := w.terms[sorted{v, sort}]; t != nil {
		return t
	}
	t := w.store.Share(w.newTerm(v, sort))
	w.terms[sorted{v, sort}], w.values[t] = t, v
	return t
}

// sorted is a value at a sort. The empty list has many.
type sorted struct {
	value *eval.Value
	sort  *term.Sort
}

func (w *World) newTerm(v *eval.Value, sort *term.Sort) *term.Term {
	signature := w.system.outline.Signature
	if sort == nil {
		at := slices.IndexFunc(signature.Sorts, func(s *term.Sort) bool { return w.types[s] != nil && w.types[s].Kind == v.Kind && w.types[s].Fits(v) })
		sort = signature.Sorts[max(at, otherSort)]
	}
	switch builders := w.system.builders[sort]; {
	case v.Kind == eval.Boolean:
		return signature.Formula([]term.Role{term.False, term.True}[v.Number])
	case v.Kind == eval.Number:
		return signature.Literals.Number(big.NewRat(int64(v.Number), 1))
	case builders != nil:
		parts := v.Parts
		if v.Kind == eval.Record {
			parts = nil
			for _, field := range w.types[sort].Fields {
				parts = append(parts, w.ev.Field(v, field))
			}
		}
		return w.store.Apply(builders[v.Number], w.termsOf(parts, builders[v.Number].Ranks[0].Args)...)
	}
	return term.NewElement(v.String(), sort)
}

// termsOf returns the terms for some values. The sorts may be nil.
func (w *World) termsOf(values []*eval.Value, sorts []*term.Sort) (terms []*term.Term) {
	for i, v := range values {
		var sort *term.Sort
		if sorts != nil {
			sort = sorts[i]
		}
		terms = append(terms, w.termOf(v, sort))
	}
	return terms
}
