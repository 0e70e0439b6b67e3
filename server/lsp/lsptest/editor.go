// Package lsptest is an editor for tests and benchmarks. It speaks to a server
// over the real protocol, and keeps its own copy of each buffer as an editor does.
package lsptest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/server/lsp"
)

// Editor is a client. Its methods fail the test if the server does.
type Editor struct {
	Conn   jsonrpc2.Conn
	Server protocol.Server

	t       testing.TB
	buffers map[string]*buffer

	lock      sync.Mutex
	published map[uri.URI]protocol.PublishDiagnosticsParams
	settings  map[string]string
	heard     []string
	news      chan struct{}
}

type buffer struct {
	text    string
	version int32
}

// Connect returns an editor that has not sent initialize yet.
func Connect(t testing.TB, stream io.ReadWriteCloser) *Editor {
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(lsp.Codec{}))
	e := &Editor{
		Conn: conn, Server: protocol.ServerDispatcher(conn), t: t, buffers: map[string]*buffer{},
		published: map[uri.URI]protocol.PublishDiagnosticsParams{}, settings: map[string]string{}, news: make(chan struct{}, 1),
	}
	conn.Go(context.Background(), e.receive)
	t.Cleanup(func() { _ = conn.Close() })
	return e
}

func (e *Editor) receive(_ context.Context, request *jsonrpc2.Request) (result any, _ error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.heard = append(e.heard, request.Method()+" "+string(request.Params()))
	switch request.Method() {
	case protocol.MethodTextDocumentPublishDiagnostics:
		var params protocol.PublishDiagnosticsParams
		e.must(protocol.Unmarshal(request.Params(), &params))
		e.published[params.URI], e.heard = params, e.heard[:len(e.heard)-1]
	case protocol.MethodWorkspaceApplyEdit: // the test finds it among what was heard
		result = &protocol.ApplyWorkspaceEditResult{Applied: true}
	case protocol.MethodWorkspaceConfiguration:
		var params protocol.ConfigurationParams
		e.must(protocol.Unmarshal(request.Params(), &params))
		var answers []protocol.LSPAny
		for _, item := range params.Items {
			answers = append(answers, protocol.LSPAny(cmp.Or(e.settings[item.ScopeURI.FsPath()], "null")))
		}
		result = answers
	}
	select {
	case e.news <- struct{}{}:
	default:
	}
	return result, nil
}

// Configure sets the JSON that the editor gives when it is asked for a folder's settings.
func (e *Editor) Configure(folder, settings string) {
	e.lock.Lock()
	e.settings[folder] = settings
	e.lock.Unlock()
	e.must(e.Server.DidChangeConfiguration(e.t.Context(), &protocol.DidChangeConfigurationParams{Settings: protocol.LSPAny("null")}))
}

// Hear waits for a message from the server, as its method and its parameters,
// that matches a pattern. It returns the groups.
func (e *Editor) Hear(pattern string) (groups []string) {
	e.t.Helper()
	matcher := regexp.MustCompile(pattern)
	e.await(func() bool {
		return slices.ContainsFunc(e.heard, func(message string) bool {
			groups = matcher.FindStringSubmatch(message)
			return groups != nil
		})
	}, func() { e.t.Fatalf("the server never said %s, but only %q", pattern, e.heard) })
	return groups
}

// await calls both functions under the lock.
func (e *Editor) await(arrived func() bool, fail func()) {
	e.t.Helper()
	for late, giveUp := false, time.After(time.Minute); ; {
		if func() bool {
			e.lock.Lock()
			defer e.lock.Unlock()
			if late {
				fail()
			}
			return arrived()
		}() {
			return
		}
		select {
		case <-e.news:
		case <-giveUp:
			late = true
		}
	}
}

func (e *Editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// Initialize starts the session in a folder. versioned says whether the editor
// takes edits that name a version.
func (e *Editor) Initialize(root string, versioned bool) {
	e.t.Helper()
	e.InitializeAs(fmt.Sprintf(`{"workspace": {"workspaceEdit": {"documentChanges": %v}}}`, versioned), root)
}

// Modern is the capabilities of an editor that can do all that the server uses.
const Modern = `{
	"workspace": {"workspaceEdit": {"documentChanges": true}, "configuration": true, "codeLens": {"refreshSupport": true}},
	"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}, "documentSymbol": {"hierarchicalDocumentSymbolSupport": true}},
	"window": {"workDoneProgress": true, "showDocument": {"support": true}}}`

// InitializeAs starts the session in some folders, with capabilities given as JSON.
func (e *Editor) InitializeAs(capabilities string, roots ...string) {
	e.t.Helper()
	params := &protocol.InitializeParams{}
	var folders []protocol.WorkspaceFolder
	for _, root := range roots {
		folders = append(folders, protocol.WorkspaceFolder{URI: uri.File(root)})
	}
	params.WorkspaceFolders = protocol.NewNullable(folders)
	e.must(protocol.Unmarshal([]byte(capabilities), &params.Capabilities))
	_, err := e.Server.Initialize(e.t.Context(), params)
	e.must(err)
	e.must(e.Server.Initialized(e.t.Context(), &protocol.InitializedParams{}))
}

// Ask sends a request about a position, with more parameters, and decodes the result.
func (e *Editor) Ask(method, path string, at protocol.Position, more map[string]any, result any) error {
	params := map[string]any{"textDocument": map[string]any{"uri": uri.File(path)}, "position": at}
	maps.Copy(params, more)
	_, err := e.Conn.Call(e.t.Context(), method, params, result)
	return err
}

// Open loads a file into a buffer.
func (e *Editor) Open(path string) {
	e.t.Helper()
	text, err := os.ReadFile(path)
	e.must(err)
	e.buffers[path] = &buffer{string(text), 1}
	e.must(e.Server.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: uri.File(path), LanguageID: "cafeobj", Version: 1, Text: string(text)},
	}))
}

// Text returns the text of a buffer.
func (e *Editor) Text(path string) string { return e.buffers[path].text }

// Find returns where the first occurrence of some text starts in a buffer.
func (e *Editor) Find(path, text string) protocol.Position {
	e.t.Helper()
	before, _, found := strings.Cut(e.Text(path), text)
	if !found {
		e.t.Fatalf("%q is not in %s", text, path)
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

// Replace changes part of a buffer, and tells the server that much.
func (e *Editor) Replace(path string, where protocol.Range, text string) {
	e.t.Helper()
	b := e.buffers[path]
	// The server's own conversion is not used: it is what is being tested.
	offset := func(p protocol.Position) int {
		lines := strings.SplitAfterN(b.text, "\n", int(p.Line)+2)
		return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])))
	}
	b.text, b.version = b.text[:offset(where.Start)]+text+b.text[offset(where.End):], b.version+1
	params := &protocol.DidChangeTextDocumentParams{
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangePartial{Range: where, Text: text}},
	}
	params.TextDocument.URI, params.TextDocument.Version = uri.File(path), b.version
	e.must(e.Server.DidChange(e.t.Context(), params))
}

// Insert types text at a position.
func (e *Editor) Insert(path string, at protocol.Position, text string) {
	e.t.Helper()
	e.Replace(path, protocol.Range{Start: at, End: at}, text)
}

// Diagnostics waits for those of the buffer's current version.
func (e *Editor) Diagnostics(path string) []protocol.Diagnostic {
	e.t.Helper()
	return e.Await(path, func(p protocol.PublishDiagnosticsParams) bool {
		version, _ := p.Version.Get()
		return version == e.buffers[path].version
	}).Diagnostics
}

// Await waits until the latest diagnostics of a file pass a test.
func (e *Editor) Await(path string, test func(protocol.PublishDiagnosticsParams) bool) (latest protocol.PublishDiagnosticsParams) {
	e.t.Helper()
	e.await(func() (ok bool) {
		latest, ok = e.published[uri.File(path)]
		return ok && test(latest)
	}, func() { e.t.Fatalf("the awaited diagnostics of %s never came; the latest are %+v", path, latest) })
	return latest
}

// Actions asks for the code actions at a position.
func (e *Editor) Actions(path string, at protocol.Position, trigger protocol.CodeActionTriggerKind) (actions []*protocol.CodeAction) {
	e.t.Helper()
	results, err := e.Server.CodeAction(e.t.Context(), &protocol.CodeActionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: uri.File(path)},
		Range:        protocol.Range{Start: at, End: at}, Context: protocol.CodeActionContext{TriggerKind: trigger},
	})
	e.must(err)
	for _, result := range results {
		actions = append(actions, result.(*protocol.CodeAction))
	}
	return actions
}

// Apply makes an edit, opening the files that it needs.
func (e *Editor) Apply(edit *protocol.WorkspaceEdit) {
	e.t.Helper()
	for target, edits := range edit.Changes {
		e.applyTo(target.FsPath(), edits)
	}
	for _, change := range edit.DocumentChanges {
		document := change.(*protocol.TextDocumentEdit)
		path := document.TextDocument.URI.FsPath()
		if b, version := e.buffers[path], document.TextDocument.Version; b != nil && (version == nil || *version != b.version) {
			e.t.Fatalf("the edit to %s is not for version %d", path, b.version)
		}
		var edits []protocol.TextEdit
		for _, element := range document.Edits {
			edits = append(edits, *element.(*protocol.TextEdit))
		}
		e.applyTo(path, edits)
	}
}

func (e *Editor) applyTo(path string, edits []protocol.TextEdit) {
	if e.buffers[path] == nil {
		e.Open(path)
	}
	slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int {
		return cmp.Or(cmp.Compare(a.Range.Start.Line, b.Range.Start.Line), cmp.Compare(a.Range.Start.Character, b.Range.Start.Character))
	})
	for _, edit := range slices.Backward(edits) {
		e.Replace(path, edit.Range, edit.NewText)
	}
}

// OpenGoals returns the diagnostics that mark one.
func OpenGoals(diagnostics []protocol.Diagnostic) []protocol.Diagnostic {
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d protocol.Diagnostic) bool { return d.Code != protocol.String("open-goal") })
}
