package cafeobj

import (
	"context"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace"
)

func implies(goal *proof.Goal) *term.Op { return goal.Context.Signature().Builtin(term.Implies) }

func asPremise(goal *proof.Goal, formula *term.Term) string { return formula.Operand(implies(goal)) }

// addPremises turns `red G .` into `red P implies G .`.
func addPremises(reduction workspace.Reduction, goal *proof.Goal, premises []string) []source.Edit {
	file, span := reduction.File(), reduction.Command.Term.Span()
	before := strings.Join(premises, " implies ") + " implies "
	if top := goal.Formula.Op; top.IsOpen() && top.Precedence >= implies(goal).Precedence && top != implies(goal) {
		return []source.Edit{file.Insert(span.Start, before+"("), file.Insert(span.End, ")")}
	}
	return []source.Edit{file.Insert(span.Start, before)}
}

// splitPassage gives each case a passage of its own. If the goal has its
// passage to itself, that becomes the first case. Otherwise the goal moves out,
// since an assumption would apply to the reductions below it too.
func splitPassage(reduction workspace.Reduction, split proof.Split) []source.Edit {
	file, passage, command := reduction.File(), reduction.Script.Passage, reduction.Command
	outer := file.Indent(passage.Start)
	assume := func(c proof.Case) source.Edit {
		return insertAssumption(reduction, c.Assumption.Declaration())
	}
	var others []source.Edit
	for _, other := range reduction.Script.Reductions() {
		if other.Start < command.Start {
			others = append(others, remove(file, other.Span()))
		}
	}
	copyFor := func(c proof.Case) string {
		span := source.Span{Start: passage.Start, End: command.End}
		return "\n\n" + outer + applyWithin(file, span, append(slices.Clip(others), assume(c))) + "\n" + outer + "close"
	}
	end, tail := syntax.AfterStatement(file, passage.End), copyFor(split.Cases[1])
	first := assume(split.Cases[0])
	if len(reduction.Script.Reductions()) > 1 {
		first, tail = remove(file, command.Span()), copyFor(split.Cases[0])+tail
	}
	if !passage.Closed {
		tail = "\n" + outer + "close" + tail
	}
	return []source.Edit{first, file.Insert(end, tail)}
}

// insertAssumption puts an equation below the last declaration above the goal,
// and so above any comment that introduces the goal.
func insertAssumption(reduction workspace.Reduction, equation string) source.Edit {
	file, body, command := reduction.File(), reduction.Script.Body, reduction.Command
	if !file.StartsLine(command.Start) {
		return file.Insert(command.Start, equation+" ")
	}
	indent := file.Indent(command.Start)
	if i := slices.Index(body, syntax.Node(command)); i > 0 {
		if _, isEquation := body[i-1].(*syntax.Equation); isEquation {
			return file.Insert(syntax.AfterStatement(file, body[i-1].Span().End), "\n"+file.Indent(body[i-1].Span().Start)+equation)
		}
	}
	return file.Insert(command.Start, equation+"\n"+indent)
}

// remove deletes a statement of a passage, with its lines if it has them to itself.
func remove(file *source.File, span source.Span) source.Edit {
	if lines := file.Lines(span); file.StartsLine(span.Start) && strings.TrimSpace(file.Text[span.End:lines.End]) == "" {
		span = source.Span{Start: file.LineSpan(file.Line(lines.Start) - 1).End, End: lines.End}
	}
	return file.Replace(span, "")
}

// applyWithin returns the text of span after edits, which start in or after it.
// It reaches as far as they do.
func applyWithin(file *source.File, span source.Span, edits []source.Edit) string {
	edits = slices.Clone(edits)
	for i := range edits {
		span.End = max(span.End, edits[i].Span.End)
		edits[i].Span = edits[i].Span.Shift(-span.Start)
	}
	return source.NewFile(file.Path, file.Slice(span)).Apply(edits).Text
}

// retry parses and evaluates the goal's passage as it would be after edits that
// touch nothing else. It returns the outcomes in each passage that has come of
// it, in which a reduction with an error is undecided.
func (a *findings) retry(ctx context.Context, edits []source.Edit) (passages [][]proof.Outcome, ok bool) {
	script, file := a.Goal.Script, a.Goal.File()
	tree := syntax.Parse(source.NewFile(file.Path, applyWithin(file, script.Span, edits)), script.Document.Syntax.CommentLike...)
	for _, item := range tree.Items {
		if passage, isPassage := item.(*syntax.Passage); isPassage {
			edited := proof.Script{Opened: script.Opened, Library: script.Library, Body: passage.Body, Passage: passage}
			report, err := edited.Check(ctx)
			if err != nil {
				return nil, false
			}
			passages = append(passages, report.Outcomes)
		}
	}
	return passages, len(passages) > 0
}
