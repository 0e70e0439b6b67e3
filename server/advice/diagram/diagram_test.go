package diagram

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestForms(t *testing.T) {
	g := &Graph{
		Nodes: []Node{{Label: "idle", Initial: true}, {Label: "done", Accepting: true, Marked: true}},
		Edges: []Edge{{From: 0, To: 1, Label: "try(I)"}, {From: 1, To: 0, Dashed: true}},
	}
	marshalled, err := json.Marshal(g)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{`flowchart LR
  n0(["idle"])
  start0((" ")) --> n0
  n1((("done")))
  style n1 stroke-width:3px
  n0 -->|"try(I)"| n1
  n1 -.-> n0
`, `digraph {
  rankdir=LR
  n0 [label="idle"]
  start0 [shape=point]
  start0 -> n0
  n1 [label="done" peripheries=2 penwidth=3]
  n0 -> n1 [label="try(I)"]
  n1 -> n0 [label="" style=dashed]
}
`, `{"nodes":[{"label":"idle","initial":true},{"label":"done","accepting":true,"marked":true}],` +
		`"edges":[{"from":0,"to":1,"label":"try(I)"},{"from":1,"to":0,"label":"","dashed":true}]}`}
	if diff := cmp.Diff(want, []string{g.Mermaid(), g.DOT(), string(marshalled)}); diff != "" {
		t.Error(diff)
	}
}

func TestLabelsStayText(t *testing.T) {
	for _, test := range []struct{ label, mermaid, dot string }{
		{"", `" "`, `""`},
		{"t1_tune, 状態", `"t1_tune, 状態"`, `"t1_tune, 状態"`},
		{"\"]\nclick n0", `"#34;#93; click n0"`, `"\"] click n0"`},
		{"<b>&lt;#1;", `"#60;b#62;#38;lt#59;#35;1#59;"`, `"<b>&amp;lt;#1;"`},
		{`\N\`, `"#92;N#92;"`, `"\\N\\"`},
		{"```*a* _b_", `"#96;#96;#96;#42;a#42; #95;b#95;"`, "\"```*a* _b_\""},
		{"%%{init}|$$ fa:fa-x", `"#37;#37;#123;init#125;#124;#36;#36; fa#58;fa-x"`, `"%%{init}|$$ fa:fa-x"`},
		{"- direction TB", `"#45; direction#32;TB"`, `"- direction TB"`},
		{"1) a\x1b\xff", `"1#41; a #65533;"`, "\"1) a \uFFFD\""},
	} {
		if mermaid, dot := quoteMermaid(test.label), quoteDOT(test.label); mermaid != test.mermaid || dot != test.dot {
			t.Errorf("%q: got %s and %s", test.label, mermaid, dot)
		}
	}
}
