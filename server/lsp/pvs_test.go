package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/server/advice/advicetest"
	"lemmata/server/lsp/lsptest"
)

func openTheory(t *testing.T) (editor *lsptest.Editor, path string) {
	advicetest.Isolate(t)
	root := filepath.Join(t.TempDir(), "a (b) é")
	if err := os.CopyFS(root, os.DirFS("../../examples/pvs")); err != nil {
		t.Fatal(err)
	}
	editor, _ = connect(t)
	editor.Initialize(root, true)
	path = filepath.Join(root, "flight", "separation.pvs")
	editor.Open(path)
	return editor, path
}

func TestAPVSActionAddsAStepAndLeavesTheGoalOpen(t *testing.T) {
	editor, path := openTheory(t)
	awaitCount(editor, path, 3)
	for _, action := range editor.Actions(path, editor.Find(path, "climb_together"), protocol.CodeActionTriggerKindInvoked) {
		if strings.Contains(action.Title, "dist_shift") && strings.HasPrefix(string(action.Data), `{"kind":"lemma","closes":false,`) {
			editor.Apply(action.Edit)
		}
	}
	if want := "%|- climb_together : PROOF\n%|- (then (skeep) (rewrite \"dist_shift\") (postpone))\n%|- QED climb_together\n"; !strings.Contains(editor.Text(path), want) {
		t.Fatalf("got\n%s", editor.Text(path))
	}
	if got := awaitCount(editor, path, 3)[0].Range.Start; got != editor.Find(path, "(postpone)") {
		t.Errorf("the goal is now at %v", got)
	}
	if actions := editor.Actions(path, editor.Find(path, "separated_mutual"), protocol.CodeActionTriggerKindInvoked); len(actions) > 0 {
		t.Errorf("a proved formula has the action %s", actions[0].Title)
	}
}

func TestHoverShowsUnsavedLemmasAsText(t *testing.T) {
	editor, path := openTheory(t)
	editor.Insert(path, editor.Find(path, "mirrored"), "my_own_: LEMMA separated?(margin, -own, -other) % ```\n IFF dist(-own, -other) >= margin\n")
	params := &protocol.HoverParams{}
	params.TextDocument.URI, params.Position = uri.File(path), editor.Find(path, "mirrored")
	hover, err := editor.Server.Hover(t.Context(), params)
	if err != nil || hover == nil {
		t.Fatal(hover, err)
	}
	got := hover.Contents.(*protocol.MarkupContent).Value
	for _, want := range []string{`"my\_own\_"`, "````pvs\nmy_own_: LEMMA separated?", "by MePo"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestALiveSequent(t *testing.T) {
	editor, path := openTheory(t)
	var got struct {
		Assumptions []string `json:"assumptions"`
		Suggestions []struct {
			Text string `json:"text"`
		} `json:"suggestions"`
	}
	_, err := editor.Conn.Call(t.Context(), "lemmata/suggest", map[string]any{
		"textDocument": map[string]any{"uri": uri.File(path)}, "position": editor.Find(path, "sensor_error"),
		"sequent": "sensor_error.2 :\n\n[-1]  error!1 >= 0\n  |-------\n{1}   dist(-own!1, -other!1) >= 0\n",
	}, &got)
	if err != nil || len(got.Assumptions) != 1 || got.Suggestions[0].Text != `(rewrite "dist_mirror")` {
		t.Errorf("got %+v, %v", got, err)
	}
}
