package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// inspection is that of one module's own equations.
type inspection struct {
	*Theory
	ctx       context.Context
	file      *source.File
	decl      *syntax.Module
	signature *term.Signature
	found     []source.Diagnostic
}

// Inspect finds what a module leaves undefined or defines twice.
func Inspect(ctx context.Context, theory *Theory, file *source.File, decl *syntax.Module) []source.Diagnostic {
	in := &inspection{Theory: theory, ctx: ctx, file: file, decl: decl, signature: theory.Module.Signature()}
	for _, action := range theory.Actions {
		if theory.IsConstructor(action) {
			in.inspectAction(action)
		}
	}
	in.inspectConstants()
	return in.found
}

func (in *inspection) isOwn(e *module.Equation) bool {
	return e.Origin != nil && e.Origin.Module == in.Module
}

func (in *inspection) spanOf(e *module.Equation) source.Span {
	return syntax.NodeAt(in.decl.Body, in.decl.Start+e.Origin.Offset).Span()
}

// below offers to add lines below an equation.
func (in *inspection) below(d *source.Diagnostic, e *module.Equation, title string, lines ...string) {
	end, indent := syntax.AfterStatement(in.file, in.spanOf(e).End), "\n"+in.file.Indent(in.spanOf(e).Start)
	in.found = append(in.found, *d.With(title, source.Span{Start: end, End: end}, indent+strings.Join(lines, indent)))
}

// effect is an equation about an observer after an action, or about the action
// itself, in the constants of the analysis.
type effect struct {
	*module.Equation
	when []condition
}

func (in *inspection) inspectAction(action *term.Op) {
	var own *module.Equation // the last equation on its effects
	for _, observer := range in.Observers {
		for _, e := range in.Defining(observer) {
			if in.isOwn(e) && e.Left.Args[in.StateArgument(observer)].Op == action && (own == nil || e.Origin.Offset > own.Origin.Offset) {
				own = e
			}
		}
	}
	if own == nil {
		in.checkUnused(action)
		return
	}
	step := in.generic(action, "a", nil)
	stutters := in.effects(in.Defining(action), step)
	for _, observer := range in.Observers {
		observed := in.generic(observer, "o", step)
		effects := in.effects(in.Defining(observer), observed)
		if len(effects) == 0 {
			in.missingFrame(own, observer)
			continue
		}
		for _, stutter := range stutters {
			for _, e := range effects {
				in.checkOverlap(e, stutter)
			}
		}
		// A behavioural specification leaves things open on purpose.
		if len(stutters) > 0 || !in.State.IsHidden() {
			in.checkComplete(observed, effects, stutters)
		}
	}
}

// checkUnused finds an action that the module declares, but says nothing about.
func (in *inspection) checkUnused(action *term.Op) {
	origin := cmp.Or(in.Module.Origins(action)...)
	isObserved := func(observer *term.Op) bool {
		return slices.ContainsFunc(in.Defining(observer), func(e *module.Equation) bool {
			state := e.Left.Args[in.StateArgument(observer)]
			return !in.isOwn(e) || state.IsVariable() || state.Op == action
		})
	}
	if origin != nil && origin.Module == in.Module && action.IsConstructor() && len(in.Defining(action)) == 0 && !slices.ContainsFunc(in.Observers, isObserved) {
		at := syntax.NodeAt(in.decl.Body, in.decl.Start+origin.Offset).Span()
		in.found = append(in.found, *source.Warningf(at, source.MissingEquation, "no equation says what any observer is after `%s`", action.Name))
	}
}

// generic applies an operator to constants of the analysis, or to a given state.
func (in *inspection) generic(op *term.Op, stem string, state *term.Term) *term.Term {
	args := make([]*term.Term, op.Arity())
	for i, sort := range op.Ranks[0].Args {
		if args[i] = term.NewElement(stem+strconv.Itoa(i), sort); state != nil && i == in.StateArgument(op) {
			args[i] = state
		}
	}
	return in.signature.Apply(op, args...)
}

// effects returns the equations that may apply to a term, with when they do.
func (in *inspection) effects(equations []*module.Equation, t *term.Term) (effects []effect) {
	for _, e := range equations {
		if at := in.StateArgument(t.Op); in.IsAction(t.Args[at]) && !e.Left.Args[at].IsVariable() && e.Left.Args[at].Op != t.Args[at].Op {
			continue
		}
		own := effect{Equation: e}
		for i, arg := range e.Left.Args {
			own.when = append(own.when, condition{Literal: rewrite.Literal{Atom: in.signature.Formula(term.Equal, t.Args[i], arg), Positive: true}})
		}
		if e.Condition != nil {
			own.when = append(own.when, condition{Literal: literalOf(e.Condition, true)})
		}
		effects = append(effects, own)
	}
	return effects
}

func (in *inspection) missingFrame(last *module.Equation, observer *term.Op) {
	step := last.Left.Args[in.StateArgument(last.Left.Op)]
	args := make([]*term.Term, observer.Arity())
	for i, sort := range observer.Ranks[0].Args {
		name := strings.ToUpper(sort.Name[:1])
		for slices.ContainsFunc(term.Variables(append(slices.Clone(args[:i]), step)...), func(v *term.Term) bool { return v.Text == name }) || in.signature.IsKeyword(name) {
			name += "'"
		}
		if args[i] = term.NewVariable(name, sort); i == in.StateArgument(observer) {
			args[i] = step
		}
	}
	left := in.signature.Apply(observer, args...)
	frame := rewrite.Equation{Left: in.declaring(left), Right: in.signature.Substitute(left, []*term.Term{step}, step.Args[in.StateArgument(step.Op):][:1])}
	d := source.Warningf(in.spanOf(last), source.MissingEquation, "no equation says what `%s` is after `%s`", observer.Name, step.Op.Name)
	in.below(d, last, fmt.Sprintf("Say that %s leaves %s unchanged", step.Op.Name, observer.Name), frame.Declaration())
}

// declaring gives the variables that the module does not declare their sorts.
func (in *inspection) declaring(t *term.Term) *term.Term {
	return in.signature.Replace(t, func(sub *term.Term) *term.Term {
		if declared := in.Module.Named(sub.Text); sub.IsVariable() && (declared == nil || !declared.Equal(sub)) {
			return term.NewVariable(sub.Text+":"+sub.Sort.Name, sub.Sort)
		}
		return nil
	})
}

// checkOverlap finds an equation that changes an observer even when the action has no effect.
func (in *inspection) checkOverlap(e, stutter effect) {
	step := e.Left.Args[in.StateArgument(e.Left.Op)]
	if !in.isOwn(e.Equation) || stutter.Condition == nil || !in.IsAction(step) || len(term.Variables(stutter.Left)) != len(stutter.Left.Args) {
		return
	}
	atStep := func(t *term.Term) *term.Term { return in.signature.Substitute(t, stutter.Left.Args, step.Args) }
	constant := func(t *term.Term) *term.Term {
		return in.signature.Replace(t, func(sub *term.Term) *term.Term {
			if sub.IsVariable() {
				return term.NewElement(sub.Text, sub.Sort)
			}
			return nil
		})
	}
	a := newAnalysis(in.ctx, in.Theory, ots.Sorts{})
	idle := literalOf(atStep(stutter.Condition), true)
	f := (&facts{analysis: a}).with(literalOf(constant(idle.Atom), idle.Positive))
	if e.Condition != nil {
		f = f.with(literalOf(constant(e.Condition), true))
	}
	a.run(func() {
		unchanged := in.signature.Substitute(e.Left, []*term.Term{step}, []*term.Term{atStep(stutter.Right)})
		if f.areContradictory() || f.reduce(constant(e.Right)) == f.reduce(constant(unchanged)) || f.reduce(constant(e.Right)).Is(term.If) && e.Condition != nil {
			return
		}
		guard := rewrite.Literal{Atom: idle.Atom, Positive: !idle.Positive}.Formula(in.signature).String()
		span := in.spanOf(e.Equation)
		d := source.Warningf(span, source.MissingEquation, "`%s` is defined twice where `%s` fails: this equation changes it, and another says that `%s` then does nothing",
			e.Left.Op.Name, source.Excerpt(guard, 80), step.Op.Name)
		if written := syntax.NodeAt(in.decl.Body, span.Start).(*syntax.Equation); e.Condition == nil && e.Use == rewrite.Always {
			right := in.file.Slice(written.Right.Span())
			if written.Right.Index("if") >= 0 {
				right = "(" + right + ")"
			}
			replaced := source.Span{Start: span.Start, End: written.Right.Span().End}
			d.With("Apply it only if "+guard, replaced, "c"+in.file.Text[span.Start:written.Right[0].Offset]+right+" if "+guard)
		}
		in.found = append(in.found, *d)
	})
}

// checkComplete finds arguments for which no equation gives an observer a value.
func (in *inspection) checkComplete(observed *term.Term, effects, stutters []effect) {
	var cases [][]condition
	for _, e := range slices.Concat(effects, stutters) {
		// These decide whatever they are given.
		if e.Use == rewrite.Otherwise || e.Condition != nil && e.Condition.Contains(func(t *term.Term) bool { return t.Is(term.Identical) || t.Is(term.Different) || t.Is(term.Match) }) {
			return
		}
		cases = append(cases, e.when)
	}
	i := slices.IndexFunc(effects, func(e effect) bool { return in.isOwn(e.Equation) })
	if c := cover(in.ctx, in.Theory, ots.Sorts{}, cases); len(c.gaps) > 0 && i >= 0 {
		named := func(t *term.Term) string {
			return source.Excerpt(spelt(in.signature, c.gaps[0].names, t).String(), 200)
		}
		in.found = append(in.found, *source.Warningf(in.spanOf(effects[i].Equation), source.MissingEquation, "no equation says what `%s` is where %s",
			named(observed), named(rewrite.Case(c.gaps[0].facts).Formula(in.signature))))
	}
}

// inspectConstants finds the constants that are not said to differ, though others of their sort are.
func (in *inspection) inspectConstants() {
	said, compared := map[*term.Sort]*module.Equation{}, map[*term.Sort]*module.Equation{}
	isValue := func(t *term.Term) bool { return t.Text == "" && len(t.Args) == 0 && in.IsConstructor(t.Op) }
	for e := range in.Module.Equations() {
		if e.Left.Is(term.Equal) && isValue(e.Left.Args[0]) && isValue(e.Left.Args[1]) && e.Right.Is(term.False) {
			if sort := e.Left.Args[0].Sort; said[sort] == nil || in.isOwn(e) {
				said[sort] = e
			}
		} else if in.isOwn(e) && in.StateArgument(e.Left.Op) >= 0 {
			for sub := range ots.Statement(in.signature, e).Subterms() {
				if sub.Is(term.Equal) && isValue(sub.Args[1]) && !sub.Args[0].Equal(e.Left) {
					compared[sub.Args[1].Sort] = e
				}
			}
		}
	}
	reducer := rewrite.NewReducer(in.ctx, in.Module.System())
	for _, sort := range in.signature.Sorts {
		anchor := cmp.Or(said[sort], compared[sort])
		if anchor == nil || !in.isOwn(anchor) || said[sort] == nil && in.IsOpen(sort, in.AllConstructors()) {
			continue
		}
		values := slices.DeleteFunc(in.Shapes(sort, nil, ots.Blank), func(t *term.Term) bool { return !isValue(t) })
		var missing, lines []string
		for i, a := range values {
			for _, b := range values[i+1:] {
				equal := in.signature.Formula(term.Equal, a, b)
				if normal, err := reducer.Reduce(equal); err == nil && normal.Is(term.Equal) {
					missing, lines = append(missing, "`"+equal.String()+"`"), append(lines, "eq ("+equal.String()+") = false .")
				}
			}
		}
		if len(missing) > 0 {
			d := source.Warningf(in.spanOf(anchor), source.MissingEquation, "no equation decides %s: CafeOBJ does not take constructors to differ", source.Excerpt(strings.Join(missing, ", "), 200))
			in.below(d, anchor, "Say that they differ", lines...)
		}
	}
}
