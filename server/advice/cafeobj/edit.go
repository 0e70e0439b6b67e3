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
	if len(premises) == 0 {
		return nil
	}
	file, span := reduction.File(), reduction.Command.Term.Span()
	before := strings.Join(premises, " implies ") + " implies "
	if top := goal.Formula.Op; top.IsOpen() && top.Precedence >= implies(goal).Precedence && top != implies(goal) {
		return []source.Edit{file.Insert(span.Start, before+"("), file.Insert(span.End, ")")}
	}
	return []source.Edit{file.Insert(span.Start, before)}
}

// splitPassage gives each case, which is some edits of the passage, a copy of that. If
// the goal has its passage to itself, that becomes the first case. Otherwise the goal
// moves out, since an assumption would apply to the reductions below it too.
func splitPassage(reduction workspace.Reduction, cases [][]source.Edit) []source.Edit {
	file, passage, command := reduction.File(), reduction.Script.Passage, reduction.Command
	outer := file.Indent(passage.Start)
	var others []source.Edit
	for _, other := range reduction.Script.Reductions() {
		if other.Start < command.Start {
			others = append(others, remove(file, other.Span()))
		}
	}
	inPlace, copied := cases[0], cases[1:]
	if len(reduction.Script.Reductions()) > 1 {
		inPlace, copied = []source.Edit{remove(file, command.Span())}, cases
	}
	tail := ""
	for _, edits := range copied {
		tail += "\n\n" + outer + applyWithin(file, source.Span{Start: passage.Start, End: command.End}, slices.Concat(others, edits)) + "\n" + outer + "close"
	}
	if !passage.Closed {
		tail = "\n" + outer + "close" + tail
	}
	return append(inPlace, file.Insert(syntax.AfterStatement(file, passage.End), tail))
}

// insertAssumption puts declarations below the last declaration above the goal,
// and so above any comment that introduces the goal.
func insertAssumption(reduction workspace.Reduction, lines ...string) source.Edit {
	file, body, command := reduction.File(), reduction.Script.Body, reduction.Command
	if !file.StartsLine(command.Start) {
		return file.Insert(command.Start, strings.Join(append(lines, ""), " "))
	}
	if i := slices.Index(body, syntax.Node(command)); i > 0 {
		if _, isEquation := body[i-1].(*syntax.Equation); isEquation {
			return file.Insert(syntax.AfterStatement(file, body[i-1].Span().End), strings.Join(append([]string{""}, lines...), "\n"+file.Indent(body[i-1].Span().Start)))
		}
	}
	return file.Insert(command.Start, strings.Join(append(lines, ""), "\n"+file.Indent(command.Start)))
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
