package system

import (
	"math/big"
	"slices"
	"strconv"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/term"
)

// maxTranslated bounds the expressions that are looked at for one claim or transition.
const maxTranslated = 20_000

// translator turns expressions about one state into terms.
type translator struct {
	*System
	ev *eval.Evaluator
	// states has the variable for the state, and those that have been equated with it.
	states    []*eval.Variable
	variables map[*eval.Variable]*term.Term
	fuel      int
}

// polarity says whether a formula is asserted, denied or merely used.
type polarity int

const asserted, used polarity = 1, 0

func (s *System) translate(ev *eval.Evaluator) {
	about := func(state *eval.Variable) *translator {
		return &translator{s, ev, []*eval.Variable{state}, map[*eval.Variable]*term.Term{}, maxTranslated}
	}
	for _, c := range s.Claims {
		if c.Property = about(c.property.state).term(c.property.body, nil, asserted); c.Property == nil {
			c.Property = s.outline.Signature.Apply(s.opaque(c), s.variable)
		}
		about(c.property.state).collect(c.property.body)
	}
	for _, step := range s.steps {
		for _, formula := range step.Formulas {
			about(step.Given).collect(formula)
		}
		(&actionReader{about(step.Given), step.Sought}).list(step.Formulas)
	}
}

// opaque returns an operator that is a claim's property as a whole.
func (s *System) opaque(c *Claim) *term.Op {
	p := c.property
	parameters := p.parameters()
	m := meaning{compute: func(w *World, args []*eval.Value) *eval.Value {
		w.ev.Set(p.state, args[0])
		return w.ev.Bool(w.ev.HoldsForAll(parameters, p.body))
	}}
	if p.text != nil {
		m.spell = func(args []string) string { return "(" + s.closed(p, args[0]) + ")" }
	}
	name := p.name
	if name == "" {
		name = c.Name
	}
	return s.add(name, []*term.Sort{s.outline.State}, s.outline.Signature.Bool(), m)
}

func (tr *translator) isState(v *eval.Variable) bool { return slices.Contains(tr.states, v) }

// noteAliases finds the author's name for the earlier state in a case of an inductive definition.
func (tr *translator) noteAliases(n eval.Node) {
	if n.Connective() != "AND" {
		return
	}
	for _, conjunct := range n.Conjuncts() {
		if c := conjunct.Plain(); c.Connective() == "=" && isName(c.Args[2], earlierState) && c.Arg(1).Variable() != nil {
			tr.states = append(tr.states, c.Arg(1).Variable())
		}
	}
}

// collect adds the greatest parts of an expression that are terms to the phrases.
func (tr *translator) collect(n eval.Node) {
	n = n.Plain()
	tr.noteAliases(n)
	if t := tr.term(n, nil, used); t != nil || tr.fuel <= 0 {
		if t != nil && !t.IsVariable() && !slices.ContainsFunc(tr.outline.Phrases, t.Equal) {
			tr.outline.Phrases = append(tr.outline.Phrases, t)
		}
		return
	}
	if body, e, ok := tr.ev.Unfold(n); ok && (e == nil || e.Keyword == "" && !e.IsStandard()) {
		tr.collect(body)
		return
	}
	for _, b := range n.Bindings {
		if b.Value != nil {
			tr.collect(eval.Node{Expr: b.Value, Env: n.Env})
		} else {
			_, n.Env = n.Env.Declare(b)
		}
	}
	for i := range n.Args {
		if n.Kind != syntax.Apply || i > 0 {
			tr.collect(n.Arg(i))
		}
	}
}

// term returns an expression as a term, or nil. An overloaded constant is of the wanted sort.
func (tr *translator) term(n eval.Node, wanted *term.Sort, sense polarity) *term.Term {
	if tr.fuel--; tr.fuel <= 0 {
		return nil
	}
	n = n.Plain()
	if p, args := tr.place(n); p != nil {
		return tr.apply(p.observer, args...)
	}
	switch n.Kind {
	case syntax.Number:
		if number, ok := eval.Numeral(n.Text); ok {
			return tr.outline.Signature.Literals.Number(big.NewRat(int64(number), 1))
		}
	case syntax.Conditional:
		return tr.conditional(n, 0, wanted)
	case syntax.Binder:
		return tr.quantified(n, sense)
	case syntax.Field:
		return tr.call(n.Text, []eval.Node{n.Arg(0)}, nil, nil)
	case syntax.NameExpr, syntax.Apply:
		if v := n.Variable(); v != nil {
			return tr.variableFor(v)
		}
		return tr.application(n, wanted, sense)
	default:
	}
	return nil
}

// apply returns nil unless the operator takes the arguments.
func (tr *translator) apply(op *term.Op, args ...*term.Term) *term.Term {
	if op == nil || op.Arity() != len(args) || slices.Contains(args, nil) || !op.Ranks[0].Accepts(args) ||
		(op.Role == term.Equal || op.Role == term.If) && !args[len(args)-2].Sort.SameKind(args[len(args)-1].Sort) {
		return nil
	}
	return tr.outline.Signature.Apply(op, args...)
}

func (tr *translator) variableFor(v *eval.Variable) *term.Term {
	if known, ok := tr.variables[v]; ok || v.Type.Expr == nil || tr.isState(v) {
		return known
	}
	t := tr.ev.Type(v.Type)
	sort := tr.sorts[nameOf(t)]
	if sort == nil || t.Kind == eval.Unclear || t.IsSubtype() && t.Kind != eval.Number {
		return nil
	}
	taken := []string{tr.variable.Text}
	for _, other := range tr.variables {
		taken = append(taken, other.Text)
	}
	name := v.Name
	for n := 2; slices.Contains(taken, name); n++ {
		name = v.Name + strconv.Itoa(n)
	}
	tr.variables[v] = term.NewVariable(name, sort)
	return tr.variables[v]
}

// place returns the part of the state that n is, with the state and the indexes on the way.
func (tr *translator) place(n eval.Node) (*place, []*term.Term) {
	child := func(subject eval.Node, field string) (*place, []*term.Term) {
		if p, args := tr.place(subject); p != nil && slices.Contains(p.Fields, field) {
			return p.children[slices.Index(p.Fields, field)], args
		}
		return nil, nil
	}
	index := func(function eval.Node, indexes []*syntax.Expr, env *eval.Env) (*place, []*term.Term) {
		p, args := tr.place(function)
		if p == nil || p.Kind != eval.Function || len(indexes) != len(spread(p.Parts[0])) {
			return nil, nil
		}
		for i, sort := range tr.sortsOf(spread(p.Parts[0])...) {
			args = append(args, tr.term(eval.Node{Expr: indexes[i], Env: env}, sort, used))
		}
		return p.children[0], args
	}
	switch n = n.Plain(); {
	case tr.isState(n.Variable()):
		return tr.root, []*term.Term{tr.variable}
	case n.Kind == syntax.Field:
		return child(n.Arg(0), n.Text)
	case n.Kind != syntax.Apply || len(n.Args) < 2 || n.Connective() == "NOT":
		return nil, nil
	case len(n.Args) == 3 && (n.Operator() == "member" || n.Operator() == "∈") && !tr.scope.Declares(n.Operator()):
		return index(n.Arg(2), n.Args[1:2], n.Env)
	case len(n.Args) == 2 && n.Operator() != "":
		if p, args := child(n.Arg(1), n.Operator()); p != nil {
			return p, args
		}
	}
	return index(n.Arg(0), n.Args[1:], n.Env)
}

func (tr *translator) conditional(n eval.Node, from int, wanted *term.Sort) *term.Term {
	switch len(n.Args) - from {
	case 0: // a COND without ELSE
		return nil
	case 1:
		return tr.term(n.Arg(from), wanted, used)
	}
	return tr.apply(tr.operators["IF"], tr.term(n.Arg(from), nil, used), tr.term(n.Arg(from+1), wanted, used), tr.conditional(n, from+2, wanted))
}

// quantified frees the variables of a quantifier that means "for all" where it stands.
func (tr *translator) quantified(n eval.Node, sense polarity) *term.Term {
	connective := "IMPLIES"
	if n.Text == "EXISTS" && sense == -asserted {
		connective = "AND"
	} else if n.Text != "FORALL" || sense != asserted {
		return nil
	}
	inner := clause{}.within(n.Bindings, n.Arg(0))
	t := tr.term(inner.conclusion, nil, sense)
	for _, h := range slices.Backward(inner.hypotheses) {
		t = tr.apply(tr.operators[connective], tr.term(h, nil, used), t)
	}
	return t
}

func (tr *translator) application(n eval.Node, wanted *term.Sort, sense polarity) *term.Term {
	switch word := n.Connective(); {
	case word == "NOT":
		return tr.apply(tr.operators[word], tr.term(n.Arg(1), nil, -sense))
	case word == "AND", word == "OR":
		return tr.apply(tr.operators[word], tr.term(n.Arg(1), nil, sense), tr.term(n.Arg(2), nil, sense))
	case word == "IMPLIES":
		return tr.apply(tr.operators[word], tr.term(n.Arg(1), nil, -sense), tr.term(n.Arg(2), nil, sense))
	case word == "/=":
		return tr.apply(tr.operators["NOT"], tr.binary("=", n))
	case tr.operators[word] != nil:
		return tr.binary(word, n)
	}
	head, groups := n.Call()
	if head.Kind == syntax.NameExpr && head.Variable() == nil && len(groups) <= 1 {
		if op := tr.operators[head.Name.ID]; op != nil {
			return tr.apply(op)
		}
		if t := tr.call(head.Name.ID, slices.Concat(groups...), tr.ev.Definition(n), wanted); t != nil {
			return t
		}
	}
	if body, e, ok := tr.ev.Unfold(n); ok && (e == nil || e.Keyword == "") {
		return tr.term(body, wanted, sense)
	}
	return nil
}

func (tr *translator) binary(word string, n eval.Node) *term.Term {
	left := tr.term(n.Arg(1), nil, used)
	if left == nil {
		return nil
	}
	return tr.apply(tr.operators[word], left, tr.term(n.Arg(2), left.Sort, used))
}

// call applies the constructor or the function of a name, which e declares unless it is nil.
func (tr *translator) call(name string, args []eval.Node, e *eval.Entry, wanted *term.Sort) *term.Term {
	for _, op := range slices.Concat(tr.outline.Constructors, tr.outline.Functions) {
		rank, decl := op.Ranks[0], tr.meanings[op].decl
		own := e != nil && e.Generated == "" && !e.IsStandard()
		// An enumeration's recogniser is an equation.
		if op.Name+"?" == name && !own && len(args) == 1 && rank.Constructor && op.Arity() == 0 {
			if t := tr.apply(tr.operators["="], tr.term(args[0], rank.Result, used), tr.apply(op)); t != nil {
				return t
			}
		}
		if op.Name != name || op.Arity() != len(args) || wanted != nil && !rank.Result.SameKind(wanted) || own && decl != e.Decl {
			continue
		}
		terms := make([]*term.Term, len(args))
		for i, arg := range args {
			terms[i] = tr.term(arg, rank.Args[i], used)
		}
		if t := tr.apply(op, terms...); t != nil {
			return t
		}
	}
	return nil
}
