package lsp_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"lemmata/server/lsp"
	"lemmata/server/lsp/lsptest"
)

func connect(t *testing.T) (*lsptest.Editor, <-chan error) {
	near, far := net.Pipe()
	ended := make(chan error, 1)
	go func() { ended <- lsp.Serve(context.Background(), far, "test", zap.NewNop()) }()
	return lsptest.Connect(t, near), ended
}

// openExample opens the proof of a copy of examples/tas.
func openExample(t *testing.T, versioned bool) (editor *lsptest.Editor, proof, specification string) {
	root := filepath.Join(t.TempDir(), "a (b) é")
	if err := os.CopyFS(root, os.DirFS("../../examples/tas")); err != nil {
		t.Fatal(err)
	}
	editor, _ = connect(t)
	editor.Initialize(root, versioned)
	editor.Open(filepath.Join(root, "proof.cafe"))
	return editor, filepath.Join(root, "proof.cafe"), filepath.Join(root, "tas.cafe")
}

// actionOf asks until the learner has an action of a kind, however slow the machine.
func actionOf(t *testing.T, editor *lsptest.Editor, path string, at protocol.Position, kind string) *protocol.CodeAction {
	t.Helper()
	for range 100 {
		for _, action := range editor.Actions(path, at, protocol.CodeActionTriggerKindInvoked) {
			if strings.HasPrefix(string(action.Data), `{"kind":"`+kind+`","closes":true,`) && *action.Kind == protocol.CodeActionKindQuickFix {
				return action
			}
		}
	}
	t.Fatalf("no %s closes the goal at %v", kind, at)
	return nil
}

// awaitCount waits until a file has so many open goals.
func awaitCount(editor *lsptest.Editor, path string, count int) []protocol.Diagnostic {
	editor.Diagnostics(path)
	return lsptest.OpenGoals(editor.Await(path, func(p protocol.PublishDiagnosticsParams) bool { return len(lsptest.OpenGoals(p.Diagnostics)) == count }).Diagnostics)
}

func TestActionsFinishTheProof(t *testing.T) {
	for _, versioned := range []bool{false, true} {
		editor, proof, specification := openExample(t, versioned)
		diagnostics := awaitCount(editor, proof, 4)
		if d := diagnostics[0]; d.Code != protocol.String("open-goal") || d.Message != protocol.String("open goal: it remains to show not (pc(s,j) = cs)") {
			t.Fatalf("got %+v", d)
		}
		for _, step := range []struct{ kind, title string }{
			{"conjecture", "1. Conjecture pc(S,I) = cs implies lock(S) = locked: closes this goal, holds in 18 states"},
			{"lemma", "1. Use inv1(s,i): closes this goal"},
			{"lemma", "1. Use mutex(s,i,j): closes this goal"},
			{"split", "2. Split on j = k: closes this goal"},
		} {
			action := actionOf(t, editor, proof, diagnostics[0].Range.Start, step.kind)
			if action.Title != step.title || len(action.Diagnostics) != 1 {
				t.Errorf("got %q for %v, want %q", action.Title, action.Diagnostics, step.title)
			}
			editor.Apply(action.Edit)
			diagnostics = awaitCount(editor, proof, len(diagnostics)-1)
		}
		want := "I = J) .\n  op inv1 : Sys Pid -> Bool\n  eq inv1(S,I) = (pc(S,I) = cs implies lock(S) = locked) .\n}\n"
		if got := editor.Text(specification); !strings.HasSuffix(got, want) {
			t.Errorf("the specification is now\n%s", got)
		}
	}
}

func TestNoActionsAwayFromAnOpenGoal(t *testing.T) {
	editor, proof, _ := openExample(t, true)
	for _, text := range []string{"-- Mutual", "red mutex(init", "eq (j = k) = false"} {
		if actions := editor.Actions(proof, editor.Find(proof, text), protocol.CodeActionTriggerKindInvoked); len(actions) > 0 {
			t.Errorf("at %q got %q", text, actions[0].Title)
		}
	}
}

func TestPositionsCountUTF16(t *testing.T) {
	editor, proof, _ := openExample(t, true)
	editor.Insert(proof, editor.Find(proof, "red mutex(acquire"), `"🙂é" `)
	goal := editor.Find(proof, "red mutex(acquire")
	if got := awaitCount(editor, proof, 4)[2].Range.Start; got != goal || goal.Character != 8 {
		t.Fatalf("the goal at %v is marked at %v", goal, got)
	}
	editor.Apply(actionOf(t, editor, proof, goal, "lemma").Edit)
	editor.Find(proof, `"🙂é" red mutex(s,i,j) implies mutex(acquire`)
	awaitCount(editor, proof, 3)
}

// Each request must see every change sent before it.
func TestMessagesKeepTheirOrder(t *testing.T) {
	editor, proof, _ := openExample(t, true)
	at := editor.Find(proof, "mutex(acquire(s,k),i,j) .\nclose\n\n-- release")
	for range 20 {
		for _, c := range "true implies " {
			editor.Insert(proof, at, string(c))
			at.Character++
		}
		if actions := editor.Actions(proof, at, protocol.CodeActionTriggerKindAutomatic); len(actions) == 0 {
			t.Fatalf("no actions for\n%s", editor.Text(proof))
		}
	}
	awaitCount(editor, proof, 4)
}

func TestAChangeToTheSpecificationReachesTheProof(t *testing.T) {
	editor, proof, specification := openExample(t, true)
	awaitCount(editor, proof, 4)
	editor.Open(specification)
	editor.Insert(specification, editor.Find(specification, "(pc(S,I) = cs and pc(S,J)"), "true or ")
	awaitCount(editor, proof, 0)

	// Closing drops the unsaved change, and the file's own diagnostics.
	closing := &protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: uri.File(specification)}}
	if err := editor.Server.DidClose(t.Context(), closing); err != nil {
		t.Fatal(err)
	}
	awaitCount(editor, proof, 4)
}

func TestAnEditFitsAFileThatChangedOnDisk(t *testing.T) {
	editor, proof, specification := openExample(t, true)
	at := awaitCount(editor, proof, 4)[0].Range.Start
	actionOf(t, editor, proof, at, "conjecture")
	text, _ := os.ReadFile(specification)
	if err := os.WriteFile(specification, append([]byte("\n\n\n"), text...), 0o644); err != nil {
		t.Fatal(err)
	}
	editor.Apply(actionOf(t, editor, proof, at, "conjecture").Edit)
	editor.Find(specification, "I = J) .\n  op inv1")
	awaitCount(editor, proof, 3)
}

func TestGoalRequest(t *testing.T) {
	editor, proof, _ := openExample(t, true)
	var raw protocol.LSPAny
	params := protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: uri.File(proof)},
		Position:     editor.Find(proof, "eq (j = k) = false .\n  red mutex(acquire"),
	}
	if _, err := editor.Conn.Call(t.Context(), "lemmata/goal", params, &raw); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Goal        struct{ Name, Status, Remaining string }
		Assumptions []string
		Suggestions []struct {
			Text    string
			Edit    map[string]any
			Reasons []struct{ Statement string }
		}
	}
	if err := json.Unmarshal(raw, &got); err != nil {
		t.Fatal(err)
	}
	first := got.Suggestions[0]
	statement := "pc(S,I) = cs and pc(S,J) = cs implies I = J"
	if diff := cmp.Diff(
		[]any{"mutex", "open", strings.ToLower(statement), "eq (j = k) = false .", "mutex(s,i,j)", statement, 1},
		[]any{got.Goal.Name, got.Goal.Status, got.Goal.Remaining, got.Assumptions[3], first.Text, first.Reasons[0].Statement, len(first.Edit)},
	); diff != "" {
		t.Error(diff)
	}
}

func codeOf(err error) jsonrpc2.Code {
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return refusal.Code
	}
	return 0
}

func TestCancellation(t *testing.T) {
	editor, proof, _ := openExample(t, true)
	// Far more work than could be done before the cancellation is read.
	const endless = "open TAS . ops f g : Pid -> Pid . op i : -> Pid . eq f(I) = f(g(I)) . red f(i) = i . close\n"
	for n := range 200 {
		editor.Insert(proof, protocol.Position{}, strings.Replace(endless, "close", strings.Repeat(" ", n)+"close", 1))
	}
	result := make(chan error)
	go func() {
		_, err := editor.Server.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: protocol.TextDocumentIdentifier{URI: uri.File(proof)}})
		result <- err
	}()
	for {
		select {
		case err := <-result:
			if codeOf(err) != protocol.CodeRequestCancelled {
				t.Fatalf("got %v", err)
			}
			return
		default: // the request is the second of the connection
			if err := editor.Conn.Notify(t.Context(), protocol.MethodCancelRequest, map[string]int{"id": 2}); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestBadMessagesCostOnlyThemselves(t *testing.T) {
	editor, proof, _ := openExample(t, true)
	for method, params := range map[string]any{
		"$/unknown": map[string]int{}, "textDocument/didChange": []int{1}, "textDocument/didOpen": map[string]int{"textDocument": 1},
	} {
		if err := editor.Conn.Notify(t.Context(), method, params); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := editor.Conn.Call(t.Context(), "lemmata/unknown", map[string]int{}, nil); codeOf(err) != jsonrpc2.MethodNotFound {
		t.Errorf("got %v", err)
	}
	editor.Actions(proof, protocol.Position{Line: 1 << 30, Character: 1 << 30}, protocol.CodeActionTriggerKindInvoked)
	editor.Actions(proof+"-not-open", protocol.Position{}, protocol.CodeActionTriggerKindInvoked)
	actionOf(t, editor, proof, editor.Find(proof, "red mutex(acquire"), "lemma")
}

func TestLifecycle(t *testing.T) {
	for _, orderly := range []bool{true, false} {
		editor, ended := connect(t)
		if _, err := editor.Server.CodeAction(t.Context(), &protocol.CodeActionParams{}); codeOf(err) != jsonrpc2.ServerNotInitialized {
			t.Errorf("before initialize got %v", err)
		}
		editor.Initialize(t.TempDir(), true)
		if orderly {
			if err := editor.Server.Shutdown(t.Context()); err != nil {
				t.Fatal(err)
			}
			if _, err := editor.Server.CodeAction(t.Context(), &protocol.CodeActionParams{}); codeOf(err) != jsonrpc2.InvalidRequest {
				t.Errorf("after shutdown got %v", err)
			}
		}
		if err := editor.Server.Exit(t.Context()); err != nil {
			t.Fatal(err)
		}
		if err := <-ended; (err == nil) != orderly {
			t.Errorf("with shutdown %v, the server ended with %v", orderly, err)
		}
	}
}
