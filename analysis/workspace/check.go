package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace/parallel"
	"lemmata/analysis/workspace/progress"
)

// Checked is a document with the results of all its scripts.
type Checked struct {
	*Document
	// Diagnostics are all those of the file, in its order.
	Diagnostics []source.Diagnostic
	Reductions  []Reduction
}

// Reduction is one reduction command and what came of it.
type Reduction struct {
	proof.Outcome
	Script  *Script
	Command *syntax.Reduce
	// Index is the number, from 0, of the command among those of its script.
	Index int
}

// File returns the file that the command is in.
func (r Reduction) File() *source.File { return r.Script.Document.Syntax.Source }

// Line returns the line of the command's keyword.
func (r Reduction) Line() int { return r.File().Line(r.Command.Keyword.Offset) }

// Assumptions returns the equations that apply to the command, as written.
func (r Reduction) Assumptions() (texts []string) {
	for _, node := range r.Script.Body {
		if e, ok := node.(*syntax.Equation); ok && !e.NonExec && e.Start < r.Command.Start {
			texts = append(texts, strings.Join(strings.Fields(r.File().Slice(e.Span())), " "))
		}
	}
	return texts
}

// OpenGoals returns the goals that are known not to reduce to true.
func (c *Checked) OpenGoals() []Reduction {
	return slices.DeleteFunc(slices.Clone(c.Reductions), func(r Reduction) bool { return !r.IsGoal || r.Status != proof.Open })
}

// Check evaluates a file on all cores. If ctx ends first, it returns that
// error together with what it has, in which the rest is undecided.
func (s *Snapshot) Check(ctx context.Context, path string) (*Checked, error) {
	document, err := s.Document(path)
	if err != nil {
		return nil, err
	}
	reports := make([]proof.Report, len(document.Scripts))
	meter := progress.Expect(ctx, len(reports))
	_ = parallel.Each(context.WithoutCancel(ctx), len(reports), func(i int) { // after ctx ends, each still needs its report
		reports[i] = s.Report(ctx, document.Scripts[i])
		meter.Step()
	})

	checked := &Checked{Document: document, Diagnostics: slices.Clone(document.Diagnostics)}
	for i, script := range document.Scripts {
		checked.Diagnostics = append(checked.Diagnostics, reports[i].Diagnostics...)
		for n, command := range script.Reductions() {
			checked.Reductions = append(checked.Reductions, Reduction{reports[i].Outcomes[n], script, command, n})
		}
	}
	checked.explainBlocked()
	slices.SortStableFunc(checked.Diagnostics, func(a, b source.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	checked.Diagnostics = slices.Compact(checked.Diagnostics)
	return checked, ctx.Err()
}

// explainBlocked tells why reductions did not run, unless the file shows an
// error itself.
func (c *Checked) explainBlocked() {
	if slices.ContainsFunc(c.Diagnostics, func(d source.Diagnostic) bool { return d.Severity == source.Error }) {
		return
	}
	for _, r := range c.Reductions {
		reason := "its module is not evaluated in full"
		if r.Script.trouble != "" {
			reason = "of an error at " + r.Script.trouble
		}
		if r.Blocked && !slices.ContainsFunc(c.Diagnostics, func(d source.Diagnostic) bool { return d.Code == source.Undecided && r.Command.Span().Contains(d.Span) }) {
			c.Diagnostics = append(c.Diagnostics, *source.Warningf(r.Command.Span(), source.Undecided, "undecided, because %s", reason))
		}
	}
}

// Report evaluates one script, or finds that it has been. What ctx or a fault
// of ours cuts short is undecided.
func (s *Snapshot) Report(ctx context.Context, script *Script) (report proof.Report) {
	start := script.Span.Start
	if cached, ok := s.workspace.reports.Get(script.Key); ok {
		return proof.Report{Outcomes: cached.Outcomes, Diagnostics: source.Shifted(cached.Diagnostics, start)}
	}
	defer func() {
		if fault := recover(); fault != nil {
			report = unfinished(script, fmt.Sprintf("lemmata failed on this passage: %v", fault))
		}
	}()
	if ctx.Err() == nil {
		if report, err := script.Check(ctx); err == nil {
			s.workspace.reports.Add(script.Key, proof.Report{Outcomes: report.Outcomes, Diagnostics: source.Shifted(report.Diagnostics, -start)})
			return report
		}
	}
	return unfinished(script, context.Cause(ctx).Error())
}

func unfinished(script *Script, reason string) (report proof.Report) {
	for _, command := range script.Reductions() {
		report.Outcomes = append(report.Outcomes, proof.Outcome{Status: proof.Undecided, IsGoal: script.Passage != nil, Name: command.Keyword.Text})
		report.Diagnostics = append(report.Diagnostics, *source.Warningf(command.Span(), source.Undecided, "undecided: %s", reason))
	}
	return report
}
