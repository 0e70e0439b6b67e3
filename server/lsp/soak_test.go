package lsp_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/server/advice/advicetest"
	"lemmata/server/advice/languages"
	"lemmata/server/lsp"
	"lemmata/server/lsp/lsptest"
)

var (
	soakSteps   = flag.Int("soak", 600, "how many edits, requests and cancellations TestSoak makes")
	soakSeed    = flag.Uint64("soak.seed", 1, "the seed of TestSoak")
	allPrefixes = flag.Bool("prefixes", false, "make TestEveryPrefixIsServed type all the examples")
)

var requests = []string{
	"textDocument/codeAction", "textDocument/hover", "textDocument/completion", "textDocument/definition", "textDocument/references",
	"textDocument/documentHighlight", "textDocument/documentSymbol", "textDocument/foldingRange", "textDocument/inlayHint", "textDocument/codeLens",
	"textDocument/semanticTokens/full", "textDocument/prepareRename", "textDocument/rename", "workspace/symbol", "lemmata/goal", "lemmata/suggest",
}

// sitting is an editor on a copy of the examples, whose server must log no error.
type sitting struct {
	*lsptest.Editor
	t    *testing.T
	root string
}

type pipes struct {
	io.ReadCloser
	io.Writer
}

func newSitting(t *testing.T) *sitting {
	advicetest.Isolate(t)
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	advicetest.Write(t, root, map[string]string{
		"small/a.cafe": "mod! M { [S] op a : -> S op _+_ : S S -> S {comm} ops p q : S -> Bool eq [l :nonexec]: p(X:S) = true . }\nopen M .\n  eq q(a) = true . -- c\n  red p(a + a) and q(a) .\nclose\n",
		"small/t.pvs":  "t[T: TYPE]: THEORY BEGIN\n  f(x: T): bool = EXISTS (y: T): x = y\n  a: AXIOM FORALL (x: T): f(x)\n  l: LEMMA every(f)((: :))\n%|- l : PROOF (then (lemma \"a\") (postpone)) QED\nEND t\n",
		"small/a.gkat": "(while (not a) (seq p q))\n(if a p (test 1))\n(equiv 0)\n",
		"small/a.pl":   ":- dynamic p/1.\np(a). q('b c', [1, 2]). % d\n",
	})
	// Unlike those of net.Pipe, these ends have buffers, as an editor's do.
	serverIn, editorOut, _ := os.Pipe()
	editorIn, serverOut, _ := os.Pipe()
	core, logs := observer.New(zap.ErrorLevel)
	ended := make(chan error, 1)
	go func() { ended <- lsp.Serve(context.Background(), pipes{serverIn, serverOut}, "test", zap.New(core)) }()
	s := &sitting{lsptest.Connect(t, pipes{editorIn, editorOut}), t, root}
	t.Cleanup(func() {
		_ = editorOut.Close()
		<-ended
		for _, entry := range logs.All()[:min(3, logs.Len())] {
			t.Error(entry.Message, entry.ContextMap())
		}
	})
	s.InitializeAs(lsptest.Modern, root)
	return s
}

// ask fails the test unless the request is answered, or refused for a reason.
func (s *sitting) ask(method, path string, at protocol.Position) {
	var result protocol.LSPAny
	err := s.Ask(method, path, at, map[string]any{
		"range": protocol.Range{Start: at, End: at}, "context": map[string]any{"diagnostics": []any{}, "triggerKind": 2, "includeDeclaration": true},
		"newName": "renamed", "query": "mut", "sequent": "  |-------\n{1} dist(a!1, b!1) >= 0\n", "wait": false,
	}, &result)
	if err != nil && !slices.Contains([]jsonrpc2.Code{protocol.CodeRequestCancelled, protocol.CodeContentModified, jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed)}, codeOf(err)) {
		s.t.Errorf("%s at %s:%v: %v", method, path, at, err)
	}
}

// place takes the text to be ASCII, as the examples are.
func place(text string, offset int) protocol.Position {
	return protocol.Position{Line: uint32(strings.Count(text[:offset], "\n")), Character: uint32(offset - strings.LastIndexByte(text[:offset], '\n') - 1)}
}

func (s *sitting) replace(path string, start, end int, text string) {
	s.Replace(path, protocol.Range{Start: place(s.Text(path), start), End: place(s.Text(path), end)}, text)
}

func TestEveryPrefixIsServed(t *testing.T) {
	s := newSitting(t)
	paths, _ := workspace.FilesBelow(filepath.Join(s.root, "small"))
	if paths = append(paths, filepath.Join(s.root, "scenarios/door.lts"), filepath.Join(s.root, "lists/lists.cafe"), filepath.Join(s.root, "pvs/flight/separation.pvs")); *allPrefixes {
		paths, _ = workspace.FilesBelow(s.root)
	}
	for _, path := range paths {
		s.Open(path)
		whole, isSmall := s.Text(path), filepath.Base(filepath.Dir(path)) == "small"
		s.replace(path, 0, len(whole), "")
		for n := range len(whole) {
			s.replace(path, n, n, whole[n:n+1])
			for _, d := range s.Diagnostics(path) {
				if strings.Contains(fmt.Sprint(d.Message), "lemmata failed") {
					t.Fatalf("%v in\n%s", d.Message, s.Text(path))
				}
			}
			for i, method := range requests {
				if isSmall || i == n%len(requests) {
					s.ask(method, path, place(whole, n+1))
				}
			}
		}
		if err := s.Server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: uri.File(path)}}); err != nil {
			t.Fatal(err)
		}
	}
}

// soak is a careless user with a faulty editor.
type soak struct {
	*sitting
	random    *rand.Rand
	paths     []string
	originals map[string]string
	pending   sync.WaitGroup
	calls     int
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s *soak) step() {
	path := pick(s.random, s.paths...)
	text := s.Text(path)
	at := s.random.IntN(len(text) + 1)
	switch kind := s.random.IntN(20); {
	case kind < 5:
		from := s.random.IntN(len(text) + 1)
		typed := pick(s.random, "", " ", "\n", "(", ")", "}", " . ", `"`, "%", "x", text[from:min(len(text), from+s.random.IntN(80))])
		s.replace(path, at, min(len(text), at+s.random.IntN(12)), typed)
	case kind < 7:
		line := strings.LastIndexByte(text[:at], '\n') + 1
		s.replace(path, line, line+max(0, strings.IndexByte(text[line:], '\n')), "")
	case kind < 9:
		s.replace(path, 0, len(text), s.originals[path])
	case kind < 16:
		method := pick(s.random, requests...)
		s.calls++
		s.pending.Go(func() { s.ask(method, path, place(text, at)) })
	case kind < 18:
		s.notify(protocol.MethodCancelRequest, map[string]int{"id": s.calls + 1 - s.random.IntN(3)})
	default:
		s.misbehave(uri.File(path))
	}
}

func (s *soak) notify(method string, params any) {
	if err := s.Conn.Notify(s.t.Context(), method, params); err != nil {
		s.t.Fatal(err)
	}
}

func (s *soak) misbehave(u uri.URI) {
	params := protocol.LSPAny(strings.ReplaceAll(pick(s.random,
		`null`, `[]`, `{}`, `{"textDocument": 1}`, `{"textDocument": {"uri": "%"}}`, `{"textDocument": {"uri": "untitled:"}, "contentChanges": [null, 1]}`,
		`{"textDocument": {"uri": "URI"}, "position": {"line": -1, "character": "a"}}`,
		`{"textDocument": {"uri": "URI"}, "position": {"line": 4000000000, "character": 9}, "range": {"start": {"line": 99999}, "end": {}}, "newName": ""}`,
		`{"title": "", "data": {"offer": -1}, "command": "lemmata.showGoal", "arguments": [1], "settings": {"lemmata": 3}, "token": {}, "event": null}`,
	), "URI", string(u)))
	if s.random.IntN(2) == 0 {
		s.notify(pick(s.random, "$/unknown", "$/cancelRequest", "textDocument/didSave", "workspace/didChangeConfiguration",
			"workspace/didChangeWorkspaceFolders", "workspace/didChangeWatchedFiles", "window/workDoneProgress/cancel"), params)
		s.notify(pick(s.random, "textDocument/didOpen", "textDocument/didChange", "textDocument/didClose"), protocol.LSPAny(strings.ReplaceAll(string(params), string(u), "file:///none")))
		return
	}
	method := pick(s.random, pick(s.random, requests...), pick(s.random, "no/such", "textDocument/formatting", "initialize", "codeAction/resolve", "workspace/executeCommand"))
	s.calls++
	if _, err := s.Conn.Call(s.t.Context(), method, params, nil); err != nil && (codeOf(err) == 0 || codeOf(err) == jsonrpc2.InternalError) {
		s.t.Errorf("%s with %s: %v", method, params, err)
	}
}

// settle waits for all answers, and for the diagnostics that a fresh start would give.
func (s *soak) settle() {
	hang := time.AfterFunc(5*time.Minute, func() { panic("a request was never answered") })
	defer hang.Stop()
	s.pending.Wait()
	var texts []*source.File
	for _, path := range s.paths {
		texts = append(texts, source.NewFile(path, s.Text(path)))
	}
	snapshot := workspace.New().Snapshot(workspace.Options{Roots: []string{s.root}}, texts...)
	checker := languages.New(s.t.Context(), &cache.Store{}, func(string) {})
	for _, path := range s.paths {
		fresh, err := checker.Check(s.t.Context(), snapshot, path)
		if err != nil {
			s.t.Fatal(err)
		}
		matches := func(p protocol.PublishDiagnosticsParams, want []source.Diagnostic) bool {
			return slices.EqualFunc(p.Diagnostics, want, func(got protocol.Diagnostic, want source.Diagnostic) bool {
				return got.Range.Start == place(s.Text(path), want.Span.Start) && got.Message == protocol.String(want.Message)
			})
		}
		// The server may or may not have explored the states by now.
		unexplored, explored := fresh.Examined(), sync.OnceValue(func() []source.Diagnostic {
			for _, subject := range fresh.Subjects {
				_ = subject.Examination().Run(s.t.Context()) // if it fails, so does the server's
			}
			return fresh.Examined()
		})
		s.Diagnostics(path)
		s.Await(path, func(p protocol.PublishDiagnosticsParams) bool {
			return matches(p, unexplored) || matches(p, explored())
		})
	}
}

func liveMegabytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

func TestSoak(t *testing.T) {
	s := &soak{sitting: newSitting(t), random: rand.New(rand.NewPCG(*soakSeed, 0)), originals: map[string]string{}}
	for _, name := range []string{
		"tas/tas.cafe", "tas/proof.cafe", "lists/lists.cafe", "lists/proof.cafe", "scenarios/door.lts", "small/a.gkat", "small/a.pl",
		"pvs/flight/separation.pvs", "pvs/geometry/distance.pvs", "pvs/machines/semaphore.pvs",
	} {
		path := filepath.Join(s.root, name)
		s.Open(path)
		s.originals[path] = s.Text(path)
	}
	s.paths = slices.Sorted(maps.Keys(s.originals))
	var memory []float64
	for n := 1; n <= *soakSteps && !t.Failed(); n++ {
		if s.step(); n%25 == 0 {
			s.settle()
		}
		if n%500 == 0 {
			time.Sleep(time.Second) // a pause in the typing starts the learner
		}
		if n%(*soakSteps/10) == 0 {
			memory = append(memory, liveMegabytes())
		}
	}
	t.Logf("live megabytes after each tenth: %.0f; %d goroutines", memory, runtime.NumGoroutine())
	// Only a long run fills the caches in its first half.
	if *soakSteps >= 20_000 && !t.Failed() && slices.Min(memory[8:]) > 1.25*slices.Max(memory[:5]) {
		t.Error("memory keeps growing")
	}
}
