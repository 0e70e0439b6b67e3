package lsp_test

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"lemmata/server/advice/advicetest"
	"lemmata/server/lsp"
	"lemmata/server/lsp/lsptest"
)

const (
	small  = "mod! M { op p : -> Bool }\n"
	proves = "mod! M { op p : -> Bool eq p = true . }\n"
	claim  = "open M . red p . close\n"
)

func write(t *testing.T, root, name, text string) string {
	t.Helper()
	path := filepath.Join(root, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

// awaitText waits until the messages of a file's diagnostics, joined, match a pattern.
func awaitText(t *testing.T, editor *lsptest.Editor, path, pattern string) {
	t.Helper()
	editor.Await(path, func(p protocol.PublishDiagnosticsParams) bool {
		messages := each(p.Diagnostics, func(d protocol.Diagnostic) string { return fmt.Sprint(d.Message) })
		return regexp.MustCompile(pattern).MatchString(strings.Join(messages, "\n"))
	})
}

func TestChangesOnDiskAreNoticedUntold(t *testing.T) {
	root := t.TempDir()
	editor, _ := connect(t)
	editor.Initialize(root, true)
	proof := write(t, root, "proofs/proof.cafe", claim)
	editor.Open(proof)
	awaitText(t, editor, proof, "no module `M`")
	write(t, root, "new/deeper/m.cafe", small)
	awaitText(t, editor, proof, "^open goal")
	write(t, root, "new/deeper/m.cafe", proves)
	awaitText(t, editor, proof, "^$")

	write(t, root, ".hidden/m.cafe", small)
	write(t, root, "lemmata.toml", `load = [".hidden/m.cafe"]`)
	awaitText(t, editor, proof, "^open goal")
	write(t, root, "lemmata.toml", `lode = []`)
	awaitText(t, editor, proof, "there is no setting `lode`")
	write(t, root, "lemmata.toml", "\nload = 3")
	awaitText(t, editor, proof, "line 2, `load = 3`")
	write(t, root, "lemmata.toml", "")
	if err := os.RemoveAll(filepath.Join(root, "new")); err != nil {
		t.Fatal(err)
	}
	awaitText(t, editor, proof, "^no module `M`")
}

func TestAProofSavedByPVSIsNoticed(t *testing.T) {
	editor, path := openTheory(t)
	awaitCount(editor, path, 3)
	write(t, filepath.Dir(path), "separation.prf", `(separation (mirrored 0 (mirrored-1 nil 1 ("" (grind) nil nil) nil shostak)))`)
	awaitCount(editor, path, 2)
}

func TestEachFolderHasItsSettings(t *testing.T) {
	roots, proofs := []string{t.TempDir(), t.TempDir()}, []string{}
	editor, _ := connect(t)
	editor.InitializeAs(lsptest.Modern, roots[0])
	for _, root := range roots {
		write(t, root, "spec/m.cafe", small)
		write(t, root, ".hidden/m.cafe", proves)
		proofs = append(proofs, write(t, root, "proof.cafe", claim))
		editor.Open(proofs[len(proofs)-1])
	}
	awaitText(t, editor, proofs[0], "^open goal")
	awaitText(t, editor, proofs[1], "no module `M`")
	added := protocol.WorkspaceFoldersChangeEvent{Added: []protocol.WorkspaceFolder{{URI: uri.File(roots[1])}}}
	if err := editor.Server.DidChangeWorkspaceFolders(t.Context(), &protocol.DidChangeWorkspaceFoldersParams{Event: added}); err != nil {
		t.Fatal(err)
	}
	awaitText(t, editor, proofs[1], "^open goal")

	editor.Configure(roots[1], `{"load": [".hidden/m.cafe"], "colour": 1, "libraries": "x"}`)
	awaitText(t, editor, proofs[1], "^$")
	awaitText(t, editor, proofs[0], "^open goal")
	editor.Hear("showMessage.*there is no setting `colour`")
	editor.Hear("showMessage.*`libraries` must be a list")
	editor.Hear("workspace/codeLens/refresh")
}

func TestPushedSettings(t *testing.T) {
	root := t.TempDir()
	editor, _ := connect(t)
	editor.Initialize(root, true)
	write(t, root, ".hidden/m.cafe", proves)
	proof := write(t, root, "proof.cafe", claim)
	editor.Open(proof)
	for _, c := range [][2]string{{`{"load": [".hidden/m.cafe"]}`, "^$"}, {`{}`, "no module `M`"}} {
		params := &protocol.DidChangeConfigurationParams{Settings: protocol.LSPAny(`{"other": 1, "lemmata": ` + c[0] + `}`)}
		if err := editor.Server.DidChangeConfiguration(t.Context(), params); err != nil {
			t.Fatal(err)
		}
		awaitText(t, editor, proof, c[1])
	}
}

func TestAFileIsTheSameUnderALink(t *testing.T) {
	base := t.TempDir()
	specification, root := write(t, base, "elsewhere/m.cafe", small), filepath.Join(base, "link")
	write(t, base, "project/proof.cafe", claim)
	if err := cmp.Or(os.Symlink("project", root), os.Symlink(specification, filepath.Join(root, "m.cafe"))); err != nil {
		t.Fatal(err)
	}
	editor, _ := connect(t)
	editor.InitializeAs(lsptest.Modern, root)
	proof := filepath.Join(root, "proof.cafe")
	editor.Open(proof)
	editor.Open(specification)
	editor.Insert(specification, editor.Find(specification, "}"), "eq p = true . ")
	awaitText(t, editor, proof, "^$")

	var edit protocol.WorkspaceEdit
	if err := editor.Ask("textDocument/rename", proof, editor.Find(proof, "p . close"), map[string]any{"newName": "r"}, &edit); err != nil {
		t.Fatal(err)
	}
	editor.Apply(&edit)
	if got := editor.Text(specification) + editor.Text(proof); got != "mod! M { op r : -> Bool eq r = true . }\nopen M . red r . close\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestAnActionGetsItsEditOnlyIfNothingHasChanged(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(editor *lsptest.Editor, proof, specification string)
		refusal   string
	}{
		"nothing":        {func(*lsptest.Editor, string, string) {}, ""},
		"another opened": {func(e *lsptest.Editor, _, specification string) { e.Open(specification) }, ""},
		"typing":         {func(e *lsptest.Editor, proof, _ string) { e.Insert(proof, protocol.Position{}, "\n") }, "proof.cafe has changed"},
		"the disk":       {func(_ *lsptest.Editor, _, specification string) { write(t, "", specification, small) }, "tas.cafe has changed"},
	} {
		root := t.TempDir()
		if err := os.CopyFS(root, os.DirFS("../../examples/tas")); err != nil {
			t.Fatal(err)
		}
		editor, _ := connect(t)
		editor.InitializeAs(lsptest.Modern, root)
		proof := filepath.Join(root, "proof.cafe")
		editor.Open(proof)
		action := actionOf(t, editor, proof, awaitCount(editor, proof, 4)[0].Range.Start, "conjecture")
		if action.Edit != nil {
			t.Fatal("the action came with its edit")
		}
		c.meanwhile(editor, proof, filepath.Join(root, "tas.cafe"))
		resolved, err := editor.Server.CodeActionResolve(t.Context(), action)
		if c.refusal == "" && err == nil {
			editor.Apply(resolved.Edit)
			awaitCount(editor, proof, 3)
		} else if c.refusal == "" || codeOf(err) != protocol.CodeContentModified || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("after %s got %v", name, err)
		}
	}
}

func TestLongWorkShowsProgressAndCanBeCancelled(t *testing.T) {
	root := t.TempDir()
	editor, _ := connect(t)
	editor.InitializeAs(`{"window": {"workDoneProgress": true}}`, root)
	var text strings.Builder
	text.WriteString("mod! M { [S] op a : -> S op f : S S -> Bool eq f(X:S,Y:S) = f(Y,X) . }\n")
	for n := range 20_000 { // far more than could be done before the cancellation comes
		fmt.Fprintf(&text, "open M . ops f%d g : S -> S . eq f%[1]d(X:S) = f%[1]d(g(X)) . red f%[1]d(a) = a . close\n", n)
	}
	proof := write(t, root, "slow.cafe", text.String())
	editor.Open(proof)
	token := editor.Hear(`progress.*"token":"(.*?)".*"begin".*Checking slow.cafe.*"cancellable":true`)[1]
	editor.Hear(`"report".*percentage`)
	if err := editor.Server.WorkDoneProgressCancel(t.Context(), &protocol.WorkDoneProgressCancelParams{Token: protocol.String(token)}); err != nil {
		t.Fatal(err)
	}
	awaitText(t, editor, proof, "undecided: it was cancelled$")
	editor.Hear(token + `.*"end"`)
}

func TestALensLeadsToAnOpenGoal(t *testing.T) {
	advicetest.Isolate(t)
	root := t.TempDir()
	editor, _ := connect(t)
	editor.InitializeAs(lsptest.Modern, root)
	path := write(t, root, "t.pvs", "t: THEORY BEGIN\n  l: LEMMA TRUE\nEND t\n")
	editor.Open(path)
	var lenses []protocol.CodeLens
	if err := editor.Ask("textDocument/codeLens", path, protocol.Position{}, nil, &lenses); err != nil || len(lenses) != 1 {
		t.Fatal(lenses, err)
	}
	if _, err := editor.Server.ExecuteCommand(t.Context(), &protocol.ExecuteCommandParams{Command: lenses[0].Command.Command, Arguments: lenses[0].Command.Arguments}); err != nil {
		t.Fatal(err)
	}
	editor.Hear(`showDocument.*t\.pvs.*"start":\{"line":1,"character":2\}`)
}

// Typing below the goals changes none of them, so each task starts once at most.
func TestRequestsWhileTypingRestartNothing(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("../../examples/scp")); err != nil {
		t.Fatal(err)
	}
	core, logs := observer.New(zap.DebugLevel)
	near, far := net.Pipe()
	go func() { _ = lsp.Serve(t.Context(), far, "test", zap.New(core)) }()
	editor, proof := lsptest.Connect(t, near), filepath.Join(root, "proof.cafe")
	editor.Initialize(root, true)
	editor.Open(proof)
	goals := editor.Diagnostics(proof)
	end := protocol.Position{Line: uint32(strings.Count(editor.Text(proof), "\n"))}
	for range 100 {
		editor.Insert(proof, end, " ")
		editor.Actions(proof, goals[0].Range.Start, protocol.CodeActionTriggerKindAutomatic)
	}
	actionOf(t, editor, proof, goals[0].Range.Start, "conjecture")
	if started := logs.FilterField(zap.String("task", "Exploring the states of SCP")).Len(); started != 1 {
		t.Errorf("exploring started %d times: %v", started, logs.FilterMessage("started").All())
	}
}
