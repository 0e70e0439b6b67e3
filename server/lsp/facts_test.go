package lsp_test

import (
	"os"
	"path/filepath"
	"testing"

	"go.lsp.dev/protocol"
)

func TestFactsGetDiagnosticsAndAreNotReadAsCafeOBJ(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "pets.pl")
	if err := os.WriteFile(path, []byte("/*\nmod! PETS { [Pet] }\n*/\npet(cat)\npet(dog).\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	editor, _ := connect(t)
	editor.Initialize(root, true)
	editor.Open(path)
	if got := editor.Diagnostics(path); len(got) != 1 || got[0].Code != protocol.String("syntax") {
		t.Fatalf("got %+v", got)
	}
	at := editor.Find(path, "pet(cat)")
	for _, method := range []string{"textDocument/documentSymbol", "textDocument/definition", "textDocument/codeLens", "workspace/symbol"} {
		var found []any
		if err := editor.Ask(method, path, at, map[string]any{"query": ""}, &found); err != nil || len(found) > 0 {
			t.Errorf("%s: %v, %v", method, found, err)
		}
	}
	editor.Apply(editor.Actions(path, at, protocol.CodeActionTriggerKindInvoked)[0].Edit)
	editor.Await(path, func(p protocol.PublishDiagnosticsParams) bool { return len(p.Diagnostics) == 0 })
}
