package audit

import (
	"context"
	"fmt"
	"slices"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Passage is what the audit reads off one passage by itself.
type Passage struct {
	Cases       []*Case
	Diagnostics []source.Diagnostic
	// presumptions are yet to be given their fixes, which may be in other files.
	presumptions []presumption
}

// presumption is a `true` that rests on arbitrary constants being different.
type presumption struct {
	source.Diagnostic
	// culprit is the equation that compares them, or nil if the `red` does.
	culprit *module.Origin
}

// Check evaluates a script, and reads its goals as they come. theory is that of
// the module that it opens. All spans of the passage count from an offset.
func Check(ctx context.Context, script *proof.Script, theory *Theory, start int) (proof.Report, *Passage, error) {
	p, checked := &Passage{}, 0
	report, err := script.Inspect(ctx, theory.System, func(goal *proof.Goal) {
		r := &reader{Passage: p, Goal: goal, script: script, theory: theory, base: theory}
		if !goal.Context.Shares(theory.Module) || r.statesLemma() {
			r.theory = NewTheory(goal.Context)
		}
		r.checkAssumptions(checked)
		checked = len(goal.Assumptions)
		if !goal.Outcome.IsGoal {
			return
		}
		cases := r.readCases()
		if r.presumes(ctx) {
			for _, c := range cases {
				c.unsound = true
			}
		}
		p.Cases = append(p.Cases, cases...)
	})
	p.shift(-start)
	return report, p, err
}

func (p *Passage) shift(delta int) {
	p.Diagnostics = source.Shifted(p.Diagnostics, delta)
	for i, presumed := range p.presumptions {
		if p.presumptions[i].Span = presumed.Span.Shift(delta); presumed.culprit.InPassage() {
			p.presumptions[i].culprit = &module.Origin{Offset: presumed.culprit.Offset + delta}
		}
	}
	for _, c := range p.Cases {
		c.Span = c.Span.Shift(delta)
		for i := range c.conditions {
			c.conditions[i].span = c.conditions[i].span.Shift(delta)
		}
		for i := range c.premises {
			c.premises[i].span = c.premises[i].span.Shift(delta)
		}
	}
}

// statesLemma reports whether the passage has a predicate or an equation of its
// own that a goal could cite.
func (r *reader) statesLemma() bool {
	return slices.ContainsFunc(r.Assumptions, func(e *module.Equation) bool {
		return r.base.isLocal(e.Left.Op) && len(e.Left.Args) > 0 && e.Left.Sort == r.Context.Signature().Bool()
	}) || len(r.Hypotheses()) > 0
}

// checkAssumptions finds those from an index on that do not hold where they are meant to. That
// cannot make a goal true, so in a closed one only a plain contradiction counts.
func (r *reader) checkAssumptions(from int) {
	for i, e := range r.Assumptions {
		if i < from || e.Condition != nil || e.Use != rewrite.Always || e.Left.Contains((*term.Term).IsVariable) {
			continue
		}
		if rival := slices.IndexFunc(r.Assumptions[:i], func(other *module.Equation) bool { return r.contradict(other, e) }); rival >= 0 {
			r.report(source.Warningf(r.syntaxOf(e).Span(), source.DeadAssumption,
				"this contradicts the assumption `%s` above it, so the case is empty", r.Assumptions[rival]))
		} else if r.Outcome.Status == proof.Open {
			r.checkAlive(e)
		}
	}
}

// contradict reports whether two assumptions give one term different values, or
// one says that terms are equal and the other that they are not.
func (r *reader) contradict(a, b *module.Equation) bool {
	denies := func(denial, equation *module.Equation) bool {
		return denial.Left.Is(term.Equal) && denial.Right.Is(term.False) && r.Same(denial.Left, r.Context.Signature().Formula(term.Equal, equation.Left, equation.Right))
	}
	if a.Condition != nil {
		return false
	}
	return a.Left.Op == b.Left.Op && r.Same(a.Left, b.Left) && r.Differ(a.Right, b.Right) || denies(a, b) || denies(b, a)
}

func (r *reader) checkAlive(e *module.Equation) {
	written, left, right := r.syntaxOf(e), r.Reduced(e.Left), r.Reduced(e.Right)
	if left == nil || right == nil || r.Same(left, right) {
		return
	}
	d := source.Warningf(written.Span(), source.DeadAssumption, "this assumption never applies: other equations rewrite its left side to `%s`", source.Excerpt(left.String(), 80))
	switch {
	case r.Differ(left, right):
		d.Message = fmt.Sprintf("this contradicts the other equations, by which its left side is `%s`, so the case is empty", source.Excerpt(left.String(), 80))
	case left.Op == e.Left.Op:
		text := left.String()
		if left.Op.IsOpen() {
			text = "(" + text + ")"
		}
		d.With("Change its left side to "+text, written.Left.Span(), text)
	}
	r.report(d)
}

// presumes reports whether the goal is true only because arbitrary constants are written differently.
func (r *reader) presumes(ctx context.Context) bool {
	if r.Outcome.Status != proof.Closed || !r.Presumed() {
		return false
	}
	cautious := rewrite.NewReducer(ctx, r.Context.System())
	cautious.IsConstructor = r.theory.IsConstructor
	result, err := cautious.Reduce(r.Formula)
	refused := cautious.Refused
	if result == cautious.True || refused == nil || err == nil && !result.Contains(func(t *term.Term) bool { return t.IsVariable() || r.isArbitrary(t) }) {
		return false
	}
	text := source.Excerpt(cautious.Readable(refused.Term).String(), 80)
	p := presumption{Diagnostic: *source.Warningf(r.Command.Span(), source.UnsoundStep,
		"this is true only because an `owise` equation decides `%s`, though another may apply to the values that its constants stand for", text)}
	if refused.Term.Is(term.Identical) || refused.Term.Is(term.Different) {
		p.Message = fmt.Sprintf("this is true only because `%s` takes its sides to differ, though they may stand for the same value: use `=`, and split on it", text)
		for e := range r.Context.Equations() {
			if &e.Equation == refused.Within {
				p.culprit = e.Origin
			}
		}
	}
	r.presumptions = append(r.presumptions, p)
	return true
}
