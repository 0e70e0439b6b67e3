package cafeobj

import (
	"context"
	"slices"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/server/advice"
	"lemmata/server/advice/inquiry"
)

// quickWithoutMemo is how many steps the interpreter replays at once in any case.
const quickWithoutMemo = 4

// hasOverloadedConstant reports whether two sorts have a constant of one name. The
// interpreter's memo takes one for the other.
func hasOverloadedConstant(signature *term.Signature) bool {
	seen := map[string]bool{}
	for op := range signature.Ops() {
		if op.Arity() == 0 && seen[op.Name] {
			return true
		}
		seen[op.Name] = seen[op.Name] || op.Arity() == 0
	}
	return false
}

// counterexample writes the passage that replays a trace.
func (d *dossier) counterexample(ctx context.Context, property *proof.Lemma, r *inquiry.Refutation) *advice.Proof {
	signature := d.system.Module.Signature()
	replay, _ := d.system.Replay(context.WithoutCancel(ctx), r.World, r.States, r.Moves, r.Instance(property.Formula)) // it has been justified
	lines := constantDeclarations(replay.Elements)
	for i, a := range replay.Elements {
		for _, b := range replay.Elements[i+1:] {
			if a.Sort.SameKind(b.Sort) {
				lines = append(lines, (&rewrite.Equation{Left: signature.Formula(term.Equal, a, b), Right: signature.Formula(term.False)}).Declaration())
			}
		}
	}
	for _, choice := range replay.Choices {
		if !choice.Term.Is(term.Equal) || slices.ContainsFunc(choice.Term.Args, func(side *term.Term) bool { return side.Op != term.Element }) {
			lines = append(lines, (&rewrite.Equation{Left: choice.Term, Right: choice.Value}).Declaration())
		}
	}
	text := commented(r.Text) + "\n"
	if len(r.Moves) > quickWithoutMemo && !hasOverloadedConstant(signature) {
		text += "-- Without this, the time would multiply with each step.\nset always memo on\n\n"
	}
	text += passageText(d.system.Module.Name, append(lines, "red "+replay.Formula.String()+" ."))
	return &advice.Proof{Status: "refuted", Lemmas: []string{}, Trace: append([]string{}, r.Actions...), Summary: r.Text, Text: text}
}
