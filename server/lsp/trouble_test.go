package lsp_test

import (
	"os"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
	"lemmata/server/lsp"
)

func TestAFileDeletedWhileOpenIsStillServed(t *testing.T) {
	editor, proof, specification := openExample(t, true)
	editor.Open(specification)
	awaitCount(editor, proof, 4)
	if err := os.Remove(specification); err != nil {
		t.Fatal(err)
	}
	editor.Hear("showMessage.*tas.cafe has been deleted")
	editor.Insert(proof, protocol.Position{}, "\n")
	awaitCount(editor, proof, 4)
}

func TestAHugeBufferIsRefused(t *testing.T) {
	editor, proof, _ := openExample(t, true)
	editor.Insert(proof, protocol.Position{}, strings.Repeat(" ", source.MaxFileSize))
	awaitText(t, editor, proof, "^not checked: .* larger than the limit of 32 MB$")
	editor.Insert(proof, protocol.Position{}, strings.Repeat(" ", lsp.MaxMessageSize))
	editor.Hear("showMessage.*larger than the limit of 64 MB")
	awaitText(t, editor, proof, "^$")
}

func TestCafeOBJNamesAndCommentsStayText(t *testing.T) {
	s := newSitting(t)
	path := write(t, s.root, "markup.cafe", "mod! <b>*M*</b> {\n  op <img> : -- ```\n  -> Bool\n}\nopen <b>*M*</b> . red <img> . close\n")
	s.Open(path)
	var hover struct {
		Contents protocol.MarkupContent `json:"contents"`
	}
	if err := s.Ask("textDocument/hover", path, s.Find(path, "<img> . close"), nil, &hover); err != nil {
		t.Fatal(err)
	}
	if want := "````cafeobj\nop <img> : -- ```\n-> Bool\n````\n\nIn \\<b\\>\\*M\\*\\</b\\>."; !strings.HasPrefix(hover.Contents.Value, want) {
		t.Errorf("got\n%s", hover.Contents.Value)
	}
}
