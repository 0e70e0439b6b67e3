package system

import (
	"slices"
	"strings"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
)

// property is what a claim says of one state.
type property struct {
	body  eval.Node
	state *eval.Variable
	name  string
	// text writes the body, given the name of the state. It is nil if the
	// formula has it from a definition.
	text func(state string) string
	// sites are where the formulas would name another property instead.
	sites []site
}

// site is a span whose place a name takes, between two texts.
type site struct {
	span          source.Span
	before, after string
}

// parameters returns the variables of the property, but for the state.
func (p property) parameters() []*eval.Variable {
	return slices.DeleteFunc(eval.Variables(p.body), func(v *eval.Variable) bool { return v == p.state })
}

// occurrences returns the parts of a formula that are the same as an expression.
func occurrences(formula, wanted eval.Node) (found []*syntax.Expr) {
	key, kind := keyOf(wanted, nil), wanted.Plain().Kind
	formula.Walk(func(e *syntax.Expr, bound []string) bool {
		same := e.Kind == kind && !slices.Contains(bound, key) && keyOf(eval.Node{Expr: e, Env: formula.Env}, nil) == key
		if same {
			found = append(found, e)
		}
		return !same
	})
	return found
}

// abstracted returns a formula with a variable in the place of an expression.
func abstracted(formula, from eval.Node, to *eval.Variable) eval.Node {
	found := occurrences(formula, from)
	return eval.Node{Env: formula.Env.Alias(to.Name, to.At(formula)), Expr: formula.Replace(func(e *syntax.Expr) *syntax.Expr {
		if slices.Contains(found, e) {
			return eval.Named(to.Name, e.Span)
		}
		return nil
	})}
}

// propertyOf reads what a conclusion says of a state, given some antecedents.
func (c clause) propertyOf(conclusion, state eval.Node, antecedents []eval.Node) property {
	p := property{state: state.Variable()}
	formulas := append(slices.Clip(antecedents), conclusion)
	if p.state == nil {
		p.state = &eval.Variable{Name: "%state"}
	}
	for _, formula := range slices.Backward(formulas) {
		if state.Variable() == nil {
			formula = abstracted(formula, state, p.state)
		}
		if p.body.Expr != nil {
			formula = formula.Named("IMPLIES").Apply(formula, p.body)
		}
		p.body = formula
	}
	if head, _ := conclusion.Call(); head.Kind == syntax.NameExpr && conclusion.Plain().Connective() == "" && conclusion.Plain().Kind == syntax.Apply {
		p.name = head.Name.ID
	}
	if p.sites = c.siteOf(conclusion, state); p.sites != nil && !slices.ContainsFunc(antecedents, c.isElsewhere) {
		p.text = func(name string) string {
			texts := make([]string, len(formulas))
			for i, formula := range formulas {
				if texts[i] = written(formula, state, name); len(formulas) > 1 {
					texts[i] = "(" + texts[i] + ")"
				}
			}
			return strings.Join(texts, " IMPLIES ")
		}
	}
	return p
}

// isElsewhere reports whether an expression is from a definition, and not the formula's own.
func (c clause) isElsewhere(n eval.Node) bool { return n.Env.Home() != c.formula }

// predicateOf returns what a formula applies to a state and nothing else, if it does.
func predicateOf(formula, state eval.Node) (eval.Node, bool) {
	if formula = formula.Plain(); formula.Kind != syntax.Apply || len(formula.Args) != 2 || keyOf(formula.Arg(1), nil) != keyOf(state, nil) {
		return formula, false
	}
	predicate := formula.Arg(0).Plain()
	return predicate, predicate.Kind == syntax.NameExpr || len(occurrences(predicate, state)) == 0
}

// siteOf returns where the clause's formula says something of a state, if it does so itself.
func (c clause) siteOf(formula, state eval.Node) []site {
	if predicate, ok := predicateOf(formula, state); ok && !c.isElsewhere(predicate) {
		return []site{{span: predicate.Span}}
	}
	if c.isElsewhere(formula) || c.isElsewhere(state) {
		return nil
	}
	return []site{{span: formula.Span, after: "(" + state.Written() + ")"}}
}

// written returns the text of a formula with a name in the place of a state.
func written(formula, state eval.Node, name string) string {
	if predicate, ok := predicateOf(formula, state); ok && predicate.Kind == syntax.Binder {
		return "(" + predicate.Written() + ")(" + name + ")"
	} else if ok {
		return predicate.Written() + "(" + name + ")"
	}
	var sites []site
	for _, e := range occurrences(formula, state) {
		sites = append(sites, site{span: e.Span})
	}
	return spliced(formula.Env.Home().Scope.File.Source, formula.Span, sites, name)
}

// spliced returns the text of a span with a name at those of the sites that are in it.
func spliced(file *source.File, span source.Span, sites []site, name string) string {
	var text strings.Builder
	for _, s := range slices.SortedFunc(slices.Values(sites), func(a, b site) int { return a.span.Start - b.span.Start }) {
		if span.Contains(s.span) {
			text.WriteString(file.Text[span.Start:s.span.Start] + s.before + name + s.after)
			span.Start = s.span.End
		}
	}
	return text.String() + file.Slice(span)
}
