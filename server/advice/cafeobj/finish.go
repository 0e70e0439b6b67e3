package cafeobj

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/source"
	"lemmata/learner/prove"
	"lemmata/server/advice"
)

// finishSuggestions has one that replaces the goal's passage by closed ones, if
// splits and the known lemmas can close it.
func (a *findings) finishSuggestions(ctx context.Context, goal *proof.Goal) []advice.Suggestion {
	settings, _ := a.Snapshot.Settings(a.Goal.File().Path) // bad ones are reported with the file
	passages, constants := prove.Finish(ctx, goal, settings.Sorts(), a.lemmas)
	if len(passages) == 0 {
		return nil
	}
	var cases [][]source.Edit
	var names []string
	for _, passage := range passages {
		naming := newNamer(goal.Context, a.dossier.invariants()).naming(goal.Signature, constants)
		lines := naming.assumptions(passage)
		var premises []string
		for _, premise := range passage.Premises {
			if premises = append(premises, asPremise(goal, naming.spelt(premise.Formula))); !slices.Contains(names, premise.Lemma.Name) {
				names = append(names, premise.Lemma.Name)
			}
		}
		edits := []source.Edit{insertAssumption(a.Goal, append(constantDeclarations(naming.constants), lines...)...)}
		cases = append(cases, append(edits, addPremises(a.Goal, goal, premises)...))
	}
	s := advice.Suggestion{Kind: advice.Finish, Name: strings.Join(names, nameSeparator), Text: advice.Plural(len(cases), "case"), Closes: true, Edits: splitPassage(a.Goal, cases)}
	if closed, ok := a.closedCases(ctx, s.Edits, len(cases)); !ok || closed < len(cases) {
		return nil
	}
	if s.Title = "Finish this goal: " + s.Text; len(names) > 0 {
		s.Title = fmt.Sprintf("%s, uses %s", s.Title, s.Name)
	}
	return []advice.Suggestion{s}
}
