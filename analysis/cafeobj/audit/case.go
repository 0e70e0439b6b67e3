package audit

import (
	"cmp"
	"slices"
	"strconv"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Case is what one goal shows of one lemma. Its terms have variables for the
// passage's arbitrary constants, and so do not keep the passage alive.
type Case struct {
	Lemma  *Lemma
	Status proof.Status
	// Span is the `red`. Like all spans here, it counts from the start of the passage.
	Span source.Span

	// theory is that of its terms, and opened that of the module of its passage.
	theory, opened *Theory
	// conditions say which arguments the case is for.
	conditions []condition
	premises   []premise
	// descends is the argument that is smaller in its hypothesis, or -1.
	descends int
	// obscure says why the audit cannot follow it, if it cannot.
	obscure string
	unsound bool
	// example is set if the conclusion has no arbitrary constant.
	example bool
}

type condition struct {
	rewrite.Literal
	span source.Span
	// implicit is set if it is no assumption, but how the conclusion is written.
	implicit bool
}

// premise is the use of a lemma.
type premise struct {
	lemma *Lemma
	span  source.Span
	// earlier is set if it is used before the step, and smaller if on smaller data.
	earlier, smaller bool
}

// argument returns what stands for an argument of a lemma in all its cases.
func argument(lemma *Lemma, i int) *term.Term {
	return term.NewElement("$"+strconv.Itoa(i), lemma.Variables[i].Sort)
}

// instance is a lemma at some arguments.
type instance struct {
	lemma *Lemma
	args  []*term.Term
}

// reader reads the goals of one passage.
type reader struct {
	*Passage
	*proof.Goal
	script *proof.Script
	theory *Theory
	// base is the theory of the opened module. It differs if the passage states lemmas.
	base *Theory
}

func (r *reader) report(d *source.Diagnostic) {
	if !slices.Contains(r.Diagnostics, *d) {
		r.Diagnostics = append(r.Diagnostics, *d)
	}
}

// syntaxOf returns how an assumption is written.
func (r *reader) syntaxOf(e *module.Equation) *syntax.Equation {
	return syntax.NodeAt(r.script.Body, e.Origin.Offset).(*syntax.Equation)
}

// instanceOf returns the lemma that a formula is an instance of. An invariant must
// be named, and any other lemma may be said in full.
func (r *reader) instanceOf(formula *term.Term) (instance, bool) {
	if lemma := r.theory.byPredicate[formula.Op]; lemma != nil {
		return instance{lemma, formula.Args}, true
	}
	for _, lemma := range r.theory.Lemmas {
		if (lemma.Predicate == nil || lemma.State < 0) && lemma.Statement.Op == formula.Op {
			if args := r.Match(lemma.Statement, lemma.Variables, formula); args != nil && !slices.Contains(args, nil) {
				return instance{lemma, args}, true
			}
		}
	}
	return instance{}, false
}

// readCases adds a case for each lemma that the goal concludes.
func (r *reader) readCases() (cases []*Case) {
	conclusions := []*term.Term{r.Conclusion}
	if r.Conclusion.Is(term.And) {
		conclusions = r.Conclusion.Operands(r.Conclusion.Op)
	}
	for _, conclusion := range conclusions {
		concluded, ok := r.instanceOf(conclusion)
		if !ok && len(r.Premises) > 0 { // a conditional lemma, said in full
			if concluded, ok = r.instanceOf(r.Context.Signature().Formula(term.Implies, r.Premises[len(r.Premises)-1], conclusion)); ok {
				defer func(all []*term.Term) { r.Premises = all }(r.Premises)
				r.Premises = r.Premises[:len(r.Premises)-1]
			}
		}
		if ok {
			if c := r.readCase(concluded); c != nil {
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// caseReader reads one case.
type caseReader struct {
	*reader
	*Case
	concluded instance
	// definitions has what the passage says that its arbitrary constants are.
	definitions map[*term.Op]*module.Equation
}

func (r *reader) readCase(concluded instance) *Case {
	c := &caseReader{
		reader: r, concluded: concluded, definitions: map[*term.Op]*module.Equation{},
		Case: &Case{Lemma: concluded.lemma, Status: r.Outcome.Status, Span: r.Command.Span(), theory: r.theory, opened: r.base, descends: -1},
	}
	for _, e := range r.Assumptions {
		if r.isArbitrary(e.Left) && e.Condition == nil && c.definitions[e.Left.Op] == nil {
			c.definitions[e.Left.Op] = e
		}
	}
	if at := c.Lemma.State; at >= 0 {
		// A run from an initial state is a test, and no part of a proof.
		if state := c.unfolded(concluded.args[at]); r.theory.IsAction(state) && !state.Contains(c.isArbitraryState) {
			return nil
		}
	}
	if slices.ContainsFunc(c.Lemma.Variables, proof.IsExistential) {
		c.obscure = "`" + c.Lemma.Name + "` has an existential variable"
	}
	c.example = c.Lemma.State < 0 && !slices.ContainsFunc(concluded.args, func(arg *term.Term) bool { return arg.Contains(r.isArbitrary) || arg.Contains((*term.Term).IsVariable) })
	for i, arg := range concluded.args {
		equal := r.Context.Signature().Formula(term.Equal, argument(c.Lemma, i), c.general(arg))
		c.conditions = append(c.conditions, condition{rewrite.Literal{Atom: equal, Positive: true}, c.Span, true})
	}
	if at := c.Lemma.State; at > 0 { // the kind of state is the first split
		c.conditions[0], c.conditions[at] = c.conditions[at], c.conditions[0]
	}
	for _, e := range r.Assumptions {
		c.readAssumption(e)
	}
	for _, formula := range r.Premises {
		if used, ok := r.instanceOf(formula); ok {
			c.use(used, c.spanOfUse(used.lemma))
		} else {
			c.assume(formula, c.Span)
		}
	}
	return c.Case
}

func (r *reader) isArbitrary(t *term.Term) bool { return r.theory.isArbitrary(t) }

func (c *caseReader) isArbitraryState(t *term.Term) bool {
	return c.reader.theory.IsState(t) && (t.IsVariable() || c.isArbitrary(t))
}

// unfolded replaces each arbitrary constant by what the passage says it is.
func (c *caseReader) unfolded(t *term.Term) *term.Term { return c.unfold(t, false, nil) }

func (c *caseReader) unfold(t *term.Term, onlyStates bool, within []*term.Op) *term.Term {
	return c.Context.Signature().Replace(t, func(sub *term.Term) *term.Term {
		if e := c.definitions[sub.Op]; e != nil && (!onlyStates || c.reader.theory.IsState(sub)) && !slices.Contains(within, sub.Op) {
			return c.unfold(e.Right, onlyStates, append(within, sub.Op))
		}
		return nil
	})
}

// general returns a term with its states written out, and variables for its arbitrary constants.
func (c *caseReader) general(t *term.Term) *term.Term {
	return c.Context.Signature().Replace(t, func(sub *term.Term) *term.Term {
		switch {
		case len(sub.Args) > 0 && cmp.Or(c.Context.Origins(sub.Op)...).InPassage():
			c.obscure = "it depends on `" + sub.Op.Name + "`, which the passage declares"
		case !c.isArbitrary(sub):
		case c.definitions[sub.Op] != nil && c.reader.theory.IsState(sub) && !c.unfold(sub, true, nil).Contains(sub.Equal):
			return c.general(c.unfold(sub, true, nil))
		default:
			return term.NewVariable(sub.Op.Name, sub.Sort)
		}
		return nil
	})
}

func (c *caseReader) readAssumption(e *module.Equation) {
	span, statement := c.syntaxOf(e).Span(), ots.Statement(c.Context.Signature(), e)
	variables := term.Variables(statement)
	used, isLemma := c.instanceOf(statement)
	switch {
	case c.definitions[e.Left.Op] == e && c.reader.theory.IsState(e.Left):
	case !c.Context.IsAssumption(e):
	// A predicate on data is more often split on than it is a lemma.
	case isLemma && (used.lemma.State >= 0 || used.lemma.Predicate == nil || used.lemma == c.Lemma || len(variables) > 0 || statement.Op != used.lemma.Predicate):
		c.use(used, span)
	case len(variables) > 0:
		c.fault(span, "this assumes `%s` for every %s, which is no case and no lemma: use an arbitrary constant",
			source.Excerpt(statement.String(), 80), variables[0].Text)
	case e.Condition == nil && (e.Right.Is(term.True) || e.Right.Is(term.False)):
		c.conditions = append(c.conditions, condition{Literal: literalOf(c.general(e.Left), e.Right.Is(term.True)), span: span})
	default:
		c.assume(statement, span)
	}
}

func (c *caseReader) assume(formula *term.Term, span source.Span) {
	c.conditions = append(c.conditions, condition{Literal: literalOf(c.general(formula), true), span: span})
}

func literalOf(formula *term.Term, truth bool) rewrite.Literal {
	switch {
	case formula.Is(term.Not), formula.Is(term.Equal) && formula.Args[1].Is(term.False):
		return literalOf(formula.Args[0], !truth)
	case formula.Is(term.Equal) && formula.Args[1].Is(term.True):
		return literalOf(formula.Args[0], truth)
	}
	return rewrite.Literal{Atom: formula, Positive: truth}
}

func (c *caseReader) fault(span source.Span, format string, args ...any) {
	c.unsound = true
	c.report(source.Warningf(span, source.UnsoundStep, format, args...))
}

// spanOfUse returns the lemma's name in the `red`, or else all of that.
func (c *caseReader) spanOfUse(lemma *Lemma) source.Span {
	if i := slices.IndexFunc(c.Command.Term, func(t syntax.Token) bool { return t.Text == lemma.Name }); i >= 0 {
		return c.Command.Term[i].Span()
	}
	return c.Span
}

func (c *caseReader) use(used instance, span source.Span) {
	p, theory := premise{lemma: used.lemma, span: span}, c.reader.theory
	if at := used.lemma.State; at >= 0 {
		state, own := c.unfolded(used.args[at]), (*term.Term)(nil)
		if c.Lemma.State >= 0 {
			own = c.unfolded(c.concluded.args[c.Lemma.State])
		}
		p.earlier = own != nil && theory.IsSmaller(state, own)
		switch {
		case p.earlier, slices.Contains(theory.Initials, state.Op):
		case theory.IsAction(state):
			c.fault(span, "this assumes `%s` after the step, at %s: an invariant is known only before it", used.lemma.Name, source.Excerpt(state.String(), 60))
			return
		case own == nil || !state.Equal(own):
			c.fault(span, "this assumes `%s` at %s, which need not be reachable", used.lemma.Name, source.Excerpt(state.String(), 60))
			return
		}
	} else {
		for i, own := range c.concluded.args {
			isSmaller := func(arg *term.Term) bool { return theory.IsSmaller(c.unfolded(arg), c.unfolded(own)) }
			if p.smaller = p.smaller || slices.ContainsFunc(used.args, isSmaller); used.lemma == c.Lemma && !p.earlier && isSmaller(used.args[i]) && (c.descends < 0 || c.descends == i) {
				p.earlier, c.descends = true, i
			}
		}
	}
	c.premises = append(c.premises, p)
}
