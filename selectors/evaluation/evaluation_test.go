package evaluation

import (
	"encoding/xml"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"lemmata/analysis/term"
	"lemmata/selectors"
)

func TestScores(t *testing.T) {
	// Nothing resembles the goal, so MePo keeps the facts in their order.
	var facts []*selectors.Fact
	query := &selectors.Query{Goal: selectors.Describe("", "")}
	for id := range 200 {
		facts = append(facts, &selectors.Fact{Description: selectors.Describe("", "", term.Sketch{{Size: 1}})})
		query.Candidates = append(query.Candidates, selectors.Candidate{ID: selectors.ID(id)})
	}
	corpus := &Corpus{Library: selectors.NewLibrary(facts)}
	add := func(kind Kind, goal selectors.ID, used ...selectors.ID) {
		corpus.Questions = append(corpus.Questions, Question{Kind: kind, Goal: goal, Used: used, Ask: func(selectors.Reach) *selectors.Query { return query }})
	}
	add(Statement, 1, 0, 9, 10, 100)
	add(Statement, 2, 19)
	add(Sequent, 1, 0)
	add(Sequent, 1, 1)
	add(Sequent, 2, 3)

	got := corpus.Score(t.Context(), corpus.Scored(2), []Contender{{selectors.MePo, selectors.VisibleProofs}}, nil)
	want := []Score{
		{Query: Statement, Selector: "mepo", Goals: 2, Recall1: .125, Recall10: .25, Recall100: .875, Hit10: .5, MRR: (1 + .05) / 2},
		{Query: Sequent, Selector: "mepo", Goals: 2, Recall1: .25, Recall10: 1, Recall100: 1, Hit10: 1, MRR: (.75 + .25) / 2},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9), cmpopts.IgnoreFields(Score{}, "Milliseconds", "recalls")); diff != "" {
		t.Error(diff)
	}

	var picture struct {
		Texts []string `xml:"text"`
	}
	got[1].Selector = "<&>"
	if err := xml.Unmarshal([]byte(Plot(got)), &picture); err != nil || picture.Texts[len(picture.Texts)-1] != "― <&>" {
		t.Errorf("got %q, %v", picture.Texts, err)
	}
}
