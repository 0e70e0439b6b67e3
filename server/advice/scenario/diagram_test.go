package scenario_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"lemmata/analysis/source"
	"lemmata/server/advice/diagram"
	"lemmata/server/advice/scenario"
)

func TestDiagram(t *testing.T) {
	file := source.NewFile("a.lts", `
		uTS S = { instances {A} prechart { A -> a -> A } mainchart { A -> b -> A } restricts { A -> c -> A } }
		||C = (S).`)
	want := &diagram.Graph{
		Nodes: []diagram.Node{{Label: "0", Initial: true}, {Label: "1 S", Marked: true}},
		Edges: []diagram.Edge{{To: 1, Label: "a", Dashed: true}, {Label: "b, c", Dashed: true}, {From: 1, Label: "b"}},
	}
	for _, name := range []string{"", "S", "C"} {
		got, partial, err := scenario.Diagram(t.Context(), file, name)
		if diff := cmp.Diff(want, got); diff != "" || partial || err != nil {
			t.Errorf("%q: %v, %v, %s", name, partial, err, diff)
		}
	}
	if _, _, err := scenario.Diagram(t.Context(), file, "T"); err == nil {
		t.Error("T is drawn")
	}
}
