// Package scenario advises on files of triggered scenarios: it reports the vacuous
// and the inconsistent ones, and learns scenarios from the traces that the user
// accepts and rejects.
package scenario

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"lemmata/analysis/scenario"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/learner/vacuity/mts"
	"lemmata/server/advice"
)

// checker checks one composite.
type checker struct {
	*scenario.Composite
	specification *scenario.Specification
	report        *advice.Report
	findings      map[source.Diagnostic]finding
	// Traces that the composite contradicts are not among these.
	accepted, rejected [][]string
}

// Check returns the report on the file at an absolute path. If ctx ends first,
// it returns that error too, and what was not reached is undecided.
func Check(ctx context.Context, snapshot *workspace.Snapshot, path string) (*advice.Report, error) {
	file, err := snapshot.Source(path)
	if err != nil {
		return nil, err
	}
	specification, merger, findings := scenario.Read(file), mts.NewMerger(ctx), map[source.Diagnostic]finding{}
	report := &advice.Report{File: file, Diagnostics: specification.Diagnostics}
	for _, composite := range specification.Composites {
		(&checker{Composite: composite, specification: specification, report: report, findings: findings}).check(merger)
	}
	slices.SortStableFunc(report.Diagnostics, func(a, b source.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	report.Remedies = func(ctx context.Context, d source.Diagnostic) []advice.Suggestion {
		if f, found := findings[d]; found {
			return f.remedies(ctx)
		}
		return nil
	}
	report.Models = func(ctx context.Context) ([]advice.Model, error) { return models(ctx, file, specification) }
	return report, ctx.Err()
}

func (c *checker) check(merger *mts.Merger) {
	place := c.Mentions[0]
	if c.Name != "" {
		place = c.specification.Names[c.Name]
	}
	merged, err := merger.Merge(c.Scenarios)
	if err != nil {
		c.undecided(place, "consistency"+c.where(), err)
		return
	}
	if len(merged.Clash) > 0 {
		if c.Name == "" {
			place = c.specification.Names[merged.Clash[0].Name]
		}
		c.add(source.Errorf(place, source.Inconsistent, "%s", clashOf(merged)))
		return
	}
	for _, trace := range c.specification.Traces {
		if trace.Composite == "" || trace.Composite == c.Name {
			c.sort(merged, trace)
		}
	}
	for i := range c.Scenarios {
		c.judge(merged, i)
	}
}

// sort files a trace as accepted or rejected, unless the scenarios say otherwise.
func (c *checker) sort(merged *mts.Composite, trace scenario.Trace) {
	switch modality, err := merged.Modality(trace.Events); {
	case err != nil:
		c.undecided(trace.Span, "this trace"+c.where(), err)
	case trace.Accepted && modality == mts.Forbidden:
		c.add(source.Warningf(trace.Span, source.Inconsistent, "this trace is accepted, but the scenarios%s forbid it", c.where()))
	case !trace.Accepted && modality == mts.Required:
		c.add(source.Warningf(trace.Span, source.Inconsistent, "this trace is rejected, but the scenarios%s require it", c.where()))
	case trace.Accepted:
		c.accepted = append(c.accepted, trace.Events)
	default:
		c.rejected = append(c.rejected, trace.Events)
	}
}

func (c *checker) judge(merged *mts.Composite, index int) {
	name, place := c.Scenarios[index].Name, c.Mentions[index]
	verdict, err := merged.Judge(index, c.rejected)
	if err != nil {
		c.undecided(place, "the vacuity of "+name+c.where(), err)
		return
	}
	if verdict.Vacuity == mts.Never {
		return
	}
	reason := "a system need never trigger it. Witness: " + strings.Join(verdict.Witness, ", ")
	if verdict.Vacuity == mts.Always {
		reason = "no system can trigger it"
	} else if verdict.Witness == nil {
		reason = "a system need never trigger it, and every witness is rejected"
	}
	d := source.Warningf(place, source.Vacuous, "%s is %s%s: %s", name, verdict.Vacuity, c.where(), reason)
	c.add(d)
	c.findings[*d] = finding{c, index, verdict.Witness, slices.ContainsFunc(c.accepted, func(trace []string) bool { return merged.Triggers(index, trace) })}
}

func (c *checker) add(d *source.Diagnostic) { c.report.Diagnostics = append(c.report.Diagnostics, *d) }

func (c *checker) undecided(place source.Span, what string, err error) {
	c.add(source.Warningf(place, source.Undecided, "%s is undecided: %s", what, reasonFor(err)))
}

func reasonFor(err error) string {
	if limit, ok := errors.AsType[*mts.LimitError](err); ok {
		return "it is past the limit of " + advice.Plural(limit.Limit, limit.Unit) + " " + limit.Of
	}
	return "the time ran out"
}

func (c *checker) where() string {
	if c.Name == "" {
		return ""
	}
	return " in " + c.Name
}

func namesOf(scenarios []*scenario.Scenario) (names []string) {
	for _, s := range scenarios {
		names = append(names, s.Name)
	}
	return names
}

func clashOf(merged *mts.Composite) string {
	names := namesOf(merged.Clash)
	return "no system satisfies " + strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1] + " together"
}
