package cafeobj

import (
	"context"
	"sync"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
)

// Check evaluates a file. If ctx ends first, it returns that error too.
func (a *Advisor) Check(ctx context.Context, snapshot *workspace.Snapshot, path string) (*advice.Report, error) {
	checked, err := snapshot.Check(ctx, path)
	if checked == nil {
		return nil, err
	}
	report := &advice.Report{File: checked.Syntax.Source, Diagnostics: checked.Diagnostics}
	report.Invariants = sync.OnceValue(func() []advice.Invariant { return invariantsOf(snapshot, checked) })
	for _, r := range checked.Reductions {
		report.Reductions = append(report.Reductions, advice.Reduction{Span: r.Command.Span(), Result: r.Result, Sort: r.Sort})
		if !r.IsGoal {
			continue
		}
		goal := &advice.Goal{
			Name: r.Name, Status: advice.Status(r.Status), Remaining: r.Result, Assumptions: r.Assumptions,
			Span: r.Command.Span(), Extent: r.Command.Span(), Context: r.Script.Span,
		}
		if r.Status == proof.Open {
			goal.Adviser = &request{Advisor: a, Snapshot: snapshot, Checked: checked, Goal: r}
		}
		report.Goals, report.Claims = append(report.Goals, goal), append(report.Claims, advice.Claim{Name: r.Name, Line: r.Line(), Status: goal.Status})
	}
	return report, err
}
