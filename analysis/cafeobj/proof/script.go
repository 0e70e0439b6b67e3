// Package proof reads proof scores. It evaluates the `red`s of a passage, says
// what kind of obligation a goal is, and finds what would bring an open goal
// nearer to true: instances of lemmas, case splits, and the stuck case as an
// example for the learner.
//
// It knows nothing of ranking, and produces terms rather than text.
package proof

import (
	"context"
	"slices"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Script is a run of declarations and reductions in the context of a module:
// a passage, or one reduction outside any.
type Script struct {
	// Opened is nil if an error has left the script without a module.
	Opened  *module.Module
	Body    []syntax.Node
	Library module.Library
	// Passage is nil outside open ... close, where no reduction is a goal.
	Passage *syntax.Passage
}

// Status is the state of a goal.
type Status string

// The states. Undecided is no kind of open: nothing is known.
const (
	Closed    Status = "closed"
	Open      Status = "open"
	Undecided Status = "undecided"
)

// Outcome is what came of one reduction. It holds no terms, so that keeping
// it does not keep the passage's tables.
type Outcome struct {
	// Result and Sort are empty if the reduction is undecided.
	Result, Sort string
	// IsGoal is set for a Boolean reduction in a passage.
	IsGoal bool
	Name   string
	Status Status
	// Blocked is set if an error elsewhere kept the reduction from running.
	Blocked bool
}

// Report is what came of a script: an outcome for each of its Reductions.
type Report struct {
	Outcomes    []Outcome
	Diagnostics []source.Diagnostic
}

// Reductions returns the reduction commands of the script.
func (s *Script) Reductions() (reds []*syntax.Reduce) {
	for _, node := range s.Body {
		if red, ok := node.(*syntax.Reduce); ok {
			reds = append(reds, red)
		}
	}
	return reds
}

// walk shows each reduction to visit, until that returns false. With it come the
// opened module and a layer for each run of declarations above it, or none after
// an error. It returns the errors in the declarations.
func (s *Script) walk(visit func(*syntax.Reduce, []*module.Module) bool) (diagnostics []source.Diagnostic) {
	var layers []*module.Module
	if s.Opened != nil {
		layers = append(layers, s.Opened)
	}
	start := 0
	declare := func(end int) {
		if layers != nil && start < end {
			layer, more := layers[len(layers)-1].Extend(s.Body[start:end], s.Library)
			if layers, diagnostics = append(layers, layer), append(diagnostics, more...); layer == nil {
				layers = nil
			}
		}
		start = end + 1
	}
	for i, node := range s.Body {
		red, ok := node.(*syntax.Reduce)
		if !ok {
			continue
		}
		// A slip in one reduction says nothing about the next.
		if i > start && s.Body[i-1].Span() == red.Span() {
			declare(i - 1)
			if start = i + 1; !visit(red, nil) {
				return diagnostics
			}
			continue
		}
		if declare(i); !visit(red, layers) {
			return diagnostics
		}
	}
	declare(len(s.Body))
	return diagnostics
}

// Check evaluates the script. The only error is that of ctx.
func (s *Script) Check(ctx context.Context) (Report, error) { return s.Inspect(ctx, nil, nil) }

// Inspect is Check, and shows each `red` that has been evaluated in the
// script's own module to visit, unless that is nil.
func (s *Script) Inspect(ctx context.Context, system *ots.System, visit func(*Goal)) (Report, error) {
	var report Report
	var reducers reducers
	declared := s.walk(func(red *syntax.Reduce, layers []*module.Module) bool {
		var context *module.Module
		if layers != nil {
			context = layers[len(layers)-1]
		}
		outcome, formula, diagnostics := s.evaluate(ctx, red, context, &reducers)
		if visit != nil && formula != nil && red.In == nil && red.Command != syntax.Exec {
			goal := newGoal(system, layers, red, formula, reducers.reducer)
			goal.Outcome = outcome
			visit(goal)
		}
		report.Outcomes = append(report.Outcomes, outcome)
		report.Diagnostics = append(report.Diagnostics, diagnostics...)
		return ctx.Err() == nil
	})
	report.Diagnostics = append(report.Diagnostics, declared...)
	return report, ctx.Err()
}

// reducers lets neighbouring reductions in one module share their work.
type reducers struct {
	module  *module.Module
	reducer *rewrite.Reducer
}

func (r *reducers) of(ctx context.Context, m *module.Module) *rewrite.Reducer {
	if r.module != m {
		r.module, r.reducer = m, rewrite.NewReducer(ctx, m.System())
	}
	return r.reducer
}

// longestResidue is how many characters of an open goal a diagnostic shows.
const longestResidue = 600

func (s *Script) evaluate(ctx context.Context, red *syntax.Reduce, context *module.Module, reducers *reducers) (outcome Outcome, formula *term.Term, diagnostics []source.Diagnostic) {
	outcome = Outcome{Status: Undecided, IsGoal: s.Passage != nil && red.In == nil && red.Command != syntax.Exec, Name: red.Keyword.Text}
	if red.In != nil {
		context, diagnostics = module.Evaluate(red.In, s.Library)
	}
	if context == nil || len(red.Term) == 0 {
		outcome.Blocked = true
		return outcome, formula, diagnostics
	}
	formula, problem := context.Term(red.Term)
	switch {
	case problem != nil:
		return outcome, formula, append(diagnostics, *problem)
	case formula == nil:
		outcome.Blocked = true
		return outcome, formula, diagnostics
	}
	outcome.Name = nameOf(formula)
	outcome.IsGoal = outcome.IsGoal && formula.Sort.SameKind(context.Signature().Bool())

	reducer := reducers.of(ctx, context)
	normal, err := reduce(reducer, red, formula)
	switch {
	case err != nil:
		return outcome, formula, append(diagnostics, *source.Warningf(red.Span(), source.Undecided, "undecided: %v", err))
	case normal == reducer.True:
		outcome.Status = Closed
	case context.Incomplete(): // the missing import may have the equations that close it
		outcome.Blocked = true
		return outcome, formula, diagnostics
	default:
		outcome.Status = Open
	}
	outcome.Result, outcome.Sort = reducer.Readable(normal).String(), normal.Sort.Name
	if outcome.IsGoal && outcome.Status == Open {
		message := "open goal: it remains to show " + source.Excerpt(outcome.Result, longestResidue)
		if normal == reducer.False {
			message = "open goal: it reduces to false, so a lemma must rule this case out"
		}
		diagnostics = append(diagnostics, *source.Warningf(red.Span(), source.OpenGoal, "%s", message))
	}
	return outcome, formula, diagnostics
}

func reduce(reducer *rewrite.Reducer, red *syntax.Reduce, t *term.Term) (*term.Term, error) {
	switch red.Command {
	case syntax.Bred:
		return reducer.ReduceBehaviourally(t)
	case syntax.Exec:
		return reducer.Execute(t)
	default:
		return reducer.Reduce(t)
	}
}

// nameOf names a goal after the predicate that it concludes.
func nameOf(formula *term.Term) string {
	_, conclusion := premisesOf(formula)
	if conclusion.Op.Role == term.NoRole && !conclusion.Op.IsMixfix() && conclusion.Text == "" {
		return conclusion.Op.Name
	}
	return source.Excerpt(conclusion.String(), 60)
}

// premisesOf takes `a and b implies c implies d` apart.
func premisesOf(formula *term.Term) (premises []*term.Term, conclusion *term.Term) {
	for ; formula.Is(term.Implies); formula = formula.Args[1] {
		if premise := formula.Args[0]; premise.Is(term.And) {
			premises = slices.Concat(premises, premise.Operands(premise.Op))
		} else {
			premises = append(premises, premise)
		}
	}
	return premises, formula
}
