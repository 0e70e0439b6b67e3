package cafeobj

import (
	"context"
	"slices"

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
	subjects := a.subjects(snapshot, checked)
	for _, s := range subjects {
		report.Subjects = append(report.Subjects, s)
	}
	review(report, checked, subjects)
	report.Invariants = func() []advice.Invariant {
		invariants := invariantsOf(snapshot, checked)
		for i, invariant := range invariants {
			if slices.ContainsFunc(subjects, func(s *subject) bool { return s.refutes(invariant.Name) }) {
				invariants[i].Status, invariants[i].Because = "refuted", "a reachable state breaks it"
			}
		}
		return invariants
	}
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
