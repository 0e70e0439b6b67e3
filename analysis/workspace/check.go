package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/cafeobj/module"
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
	// Audit is that of its project, or empty if it has no passage.
	Audit *audit.Result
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
	checked := &Checked{Document: document, Audit: &audit.Result{}, Diagnostics: append(s.inspect(ctx, document), document.Diagnostics...)}
	if slices.ContainsFunc(document.Scripts, func(script *Script) bool { return script.Passage != nil }) {
		if audited, err := s.Audit(ctx, document); err == nil {
			checked.Audit = audited
		}
	}
	for i, r := range s.results(ctx, document.Scripts) {
		script := document.Scripts[i]
		checked.Diagnostics = append(checked.Diagnostics, source.Shifted(r.Diagnostics, script.Span.Start)...)
		if r.read != nil {
			checked.Diagnostics = append(checked.Diagnostics, script.entry(r).Findings(s.Declaration)...)
		}
		for n, command := range script.Reductions() {
			checked.Reductions = append(checked.Reductions, Reduction{r.Outcomes[n], script, command, n})
		}
	}
	checked.Diagnostics = append(checked.Diagnostics, checked.Audit.Diagnostics[path]...)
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

// result is what came of a script. Its spans count from the start of that.
type result struct {
	proof.Report
	// read is nil unless the script is a passage.
	read *audit.Passage
	// opened is the module whose terms that has. The same text may be elaborated twice.
	opened *module.Module
}

func (s *Snapshot) cached(script *Script) (result, bool) {
	r, known := s.workspace.results.Get(script.Key)
	return r, known && (r.read == nil || r.opened == script.Opened)
}

// results evaluates scripts on all cores.
func (s *Snapshot) results(ctx context.Context, scripts []*Script) []result {
	results := make([]result, len(scripts))
	var missing []int
	for i, script := range scripts {
		var known bool
		if results[i], known = s.cached(script); !known {
			missing = append(missing, i)
		}
	}
	meter := progress.Expect(ctx, len(missing))
	_ = parallel.Each(context.WithoutCancel(ctx), len(missing), func(n int) { // after ctx ends, each still needs its result
		results[missing[n]] = s.evaluate(ctx, scripts[missing[n]])
		meter.Step()
	})
	return results
}

// Outcomes evaluates one script, or finds that it has been.
func (s *Snapshot) Outcomes(ctx context.Context, script *Script) []proof.Outcome {
	return s.evaluate(ctx, script).Outcomes
}

// evaluate takes what ctx or a fault of ours cuts short to be undecided.
func (s *Snapshot) evaluate(ctx context.Context, script *Script) (r result) {
	if cached, ok := s.cached(script); ok {
		return cached
	}
	err, start := ctx.Err(), script.Span.Start
	defer func() {
		if fault := recover(); fault != nil {
			r, err = result{Report: unfinished(script, fmt.Sprintf("lemmata failed on this passage: %v", fault))}, errors.ErrUnsupported
		}
		if r.Diagnostics = source.Shifted(r.Diagnostics, -start); err == nil {
			s.workspace.results.Add(script.Key, r)
		}
	}()
	switch {
	case err != nil:
	case script.Passage != nil && script.Opened != nil:
		r.opened = script.Opened
		r.Report, r.read, err = audit.Check(ctx, &script.Script, s.Theory(script.Opened), start)
	default:
		r.Report, err = script.Check(ctx)
	}
	if err != nil {
		r = result{Report: unfinished(script, context.Cause(ctx).Error())}
	}
	return r
}

func unfinished(script *Script, reason string) (report proof.Report) {
	for _, command := range script.Reductions() {
		report.Outcomes = append(report.Outcomes, proof.Outcome{Status: proof.Undecided, IsGoal: script.Passage != nil, Name: command.Keyword.Text})
		report.Diagnostics = append(report.Diagnostics, *source.Warningf(command.Span(), source.Undecided, "undecided: %s", reason))
	}
	return report
}
