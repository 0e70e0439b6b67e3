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
	text := commented(r.Text) + "\n-- Without this, the time would multiply with each step.\nset always memo on\n\n" +
		passageText(d.system.Module.Name, append(lines, "red "+replay.Formula.String()+" ."))
	return &advice.Proof{Status: "refuted", Lemmas: []string{}, Trace: append([]string{}, r.Actions...), Summary: r.Text, Text: text}
}
