package lsp_test

import (
	"os"
	"path/filepath"
	"testing"

	"go.lsp.dev/protocol"
)

func TestGKATFilesGetSyntaxErrorsInPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loop.gkat")
	if err := os.WriteFile(path, []byte("(seq p\n  (until a q))\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	editor, _ := connect(t)
	editor.Initialize(filepath.Dir(path), true)
	editor.Open(path)
	if got := editor.Diagnostics(path); len(got) != 1 || got[0].Code != protocol.String("syntax") || got[0].Range.Start != (protocol.Position{Line: 1, Character: 3}) {
		t.Fatalf("got %+v", got)
	}
}
