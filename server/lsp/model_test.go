package lsp_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"lemmata/server/advice"
	"lemmata/server/advice/advicetest"
	"lemmata/server/lsp/lsptest"
)

func openSpecification(t *testing.T, name string) (*lsptest.Editor, string) {
	t.Helper()
	advicetest.Isolate(t)
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join("../../examples", filepath.Dir(name)))); err != nil {
		t.Fatal(err)
	}
	editor, _ := connect(t)
	editor.InitializeAs(lsptest.Modern, folder)
	path := filepath.Join(folder, filepath.Base(name))
	editor.Open(path)
	return editor, path
}

func TestAProcessIsShownAsAProgram(t *testing.T) {
	for name, heading := range map[string]string{"tas/tas.cafe": "mod* TAS", "pvs/machines/semaphore.pvs": "semaphore["} {
		editor, path := openSpecification(t, name)
		actions := editor.Actions(path, editor.Find(path, heading), protocol.CodeActionTriggerKindAutomatic)
		i := slices.IndexFunc(actions, func(a *protocol.CodeAction) bool { return a.Title == "Show this process as a program" })
		if i < 0 {
			t.Fatalf("%s has the actions %+v", name, actions)
		}
		var executed, asked struct {
			Models []advice.Model `json:"models"`
		}
		if _, err := editor.Conn.Call(t.Context(), "workspace/executeCommand", actions[i].Command, &executed); err != nil {
			t.Fatal(err)
		}
		editor.Hear(`while true \{`)
		if err := editor.Ask("lemmata/model", path, protocol.Position{}, nil, &asked); err != nil || len(asked.Models) == 0 || len(asked.Models[0].Diagram.Edges) < 3 {
			t.Errorf("%s has the models %+v: %v", name, asked, err)
		}
	}
}

func TestVacuityAndIntentionsFollowTheText(t *testing.T) {
	editor, path := openSpecification(t, "tas/tas.cafe")
	awaitCodes := func(want ...string) {
		editor.Await(path, func(published protocol.PublishDiagnosticsParams) bool {
			return slices.Equal(each(published.Diagnostics, func(d protocol.Diagnostic) string { return string(d.Code.(protocol.String)) }), want)
		})
	}
	editor.Insert(path, editor.Find(path, "mod* TAS"), "-- intended program: while true { acquire; release }\n")
	awaitCodes("wrong-program")
	editor.Insert(path, editor.Find(path, "acquire; release"), "assert `lock = unlocked`; ")
	awaitCodes()
	editor.Insert(path, editor.Find(path, "lock(S) = unlocked)"), "lock(S) = locked and ")
	// No process is left to compare the program with.
	awaitCodes("undecided", "dead-transition", "dead-transition", "vacuous")
}

func TestHoverShowsAWitness(t *testing.T) {
	for name, want := range map[string][2]string{
		"tas/tas.cafe":               {"mutex :", "1. acquire(pid1): pc(pid1) = cs, lock = locked"},
		"pvs/machines/semaphore.pvs": {"mutex_invariant", "2. enter(0)"},
	} {
		editor, path := openSpecification(t, name)
		var text string
		for tries := 0; tries < 20 && !strings.Contains(text, "Not vacuous"); tries++ { // a hover does not wait long
			var hover protocol.Hover
			if err := editor.Ask("textDocument/hover", path, editor.Find(path, want[0]), nil, &hover); err != nil {
				t.Fatal(err)
			}
			text = hover.Contents.(*protocol.MarkupContent).Value
		}
		if !strings.Contains(text, want[1]) {
			t.Errorf("%s shows\n%s", name, text)
		}
	}
}
