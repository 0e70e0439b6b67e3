package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/txtar"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/server/advice/advicetest"
	"lemmata/server/lsp/lsptest"
)

// TestScripts runs testdata/*.txtar. Each command takes a file and a text in it,
// with ‸ for the cursor, and then the lines that it must give. A last line of
// "..." stands for any more.
func TestScripts(t *testing.T) {
	advicetest.Isolate(t)
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s := session{t: t, root: filepath.Join(t.TempDir(), "a (b) é"), opened: map[string]bool{}}
			if err := txtar.Write(archive, s.root); err != nil {
				t.Fatal(err)
			}
			s.editor, _ = connect(t)
			s.editor.InitializeAs(lsptest.Modern, s.root)
			for _, block := range regexp.MustCompile(`(?m)^\w.*(\n\t.*)*`).FindAllString(string(archive.Comment), -1) {
				lines := strings.Split(block, "\n\t")
				got, want := s.run(lines[0]), lines[1:]
				if n := len(want) - 1; n >= 0 && want[n] == "..." && len(got) >= n {
					got, want = got[:n], want[:n]
				}
				if !slices.Equal(got, want) {
					t.Errorf("%s\n\t%s\nwant\n\t%s", lines[0], strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
				}
			}
		})
	}
}

type session struct {
	t      *testing.T
	editor *lsptest.Editor
	root   string
	opened map[string]bool

	path string
	at   protocol.Position
}

func (s *session) open(path string) {
	if !s.opened[path] {
		s.editor.Open(path)
	}
	s.opened[path] = true
}

func ask[T any](s *session, method string, more map[string]any) (result T) {
	s.t.Helper()
	if err := s.editor.Ask(method, s.path, s.at, more, &result); err != nil {
		s.t.Errorf("%s: %v", method, err)
	}
	return result
}

// show returns a location as its file and line, with the text that it covers.
func (s *session) show(l protocol.Location) string {
	text, _ := os.ReadFile(l.URI.FsPath())
	if s.opened[l.URI.FsPath()] {
		text = []byte(s.editor.Text(l.URI.FsPath()))
	}
	line := utf16.Encode([]rune(strings.Split(string(text), "\n")[l.Range.Start.Line]))
	return fmt.Sprintf("%s:%d %s", filepath.Base(l.URI.FsPath()), l.Range.Start.Line+1, string(utf16.Decode(line[l.Range.Start.Character:l.Range.End.Character])))
}

func each[T any](items []T, show func(T) string) (lines []string) {
	for _, item := range items {
		lines = append(lines, show(item))
	}
	return lines
}

func (s *session) run(line string) []string {
	words := strings.SplitN(line+"  ", " ", 3)
	text, argument, _ := strings.Cut(strings.TrimSpace(words[2]), " → ")
	before, _, _ := strings.Cut(text, "‸")
	s.path = filepath.Join(s.root, words[1])
	s.open(s.path)
	s.at = s.editor.Find(s.path, strings.ReplaceAll(text, "‸", ""))
	s.at.Character += uint32(len(utf16.Encode([]rune(before))))
	switch method := "textDocument/" + words[0]; words[0] {
	case "type":
		s.editor.Insert(s.path, s.at, strings.ReplaceAll(argument, `\n`, "\n"))
	case "definition", "references":
		return each(ask[[]protocol.Location](s, method, map[string]any{"context": map[string]bool{"includeDeclaration": argument != "uses"}}), s.show)
	case "documentHighlight":
		return each(ask[[]protocol.DocumentHighlight](s, method, nil), func(h protocol.DocumentHighlight) string { return s.here(h.Range) })
	case "hover":
		if hover := ask[*protocol.Hover](s, method, nil); hover != nil {
			return strings.FieldsFunc(hover.Contents.(*protocol.MarkupContent).Value, func(r rune) bool { return r == '\n' })
		}
	case "completion":
		items := ask[protocol.CompletionList](s, method, nil).Items
		slices.SortFunc(items, func(a, b protocol.CompletionItem) int {
			return strings.Compare(fmt.Sprint(a.SortText), fmt.Sprint(b.SortText))
		})
		return each(items, func(item protocol.CompletionItem) string { return item.TextEdit.(*protocol.TextEdit).NewText })
	case "documentSymbol":
		return outline(ask[[]protocol.DocumentSymbol](s, method, nil), "")
	case "symbol":
		found := ask[[]protocol.SymbolInformation](s, "workspace/symbol", map[string]any{"query": argument})
		return each(found, func(symbol protocol.SymbolInformation) string { return s.show(symbol.Location) })
	case "foldingRange":
		return each(ask[[]protocol.FoldingRange](s, method, nil), func(r protocol.FoldingRange) string {
			return strings.TrimSpace(fmt.Sprintf("%d-%d %s", r.StartLine+1, r.EndLine+1, r.Kind))
		})
	case "inlayHint":
		hints := ask[[]protocol.InlayHint](s, method, map[string]any{"range": protocol.Range{Start: s.at, End: protocol.Position{Line: 1000}}})
		return each(hints, func(h protocol.InlayHint) string { return fmt.Sprint(h.Position.Line+1, " ", h.Label) })
	case "codeLens":
		return each(ask[[]protocol.CodeLens](s, method, nil), func(l protocol.CodeLens) string { return s.here(l.Range) + ": " + l.Command.Title })
	case "diagnostics":
		return each(s.editor.Diagnostics(s.path), func(d protocol.Diagnostic) string { return fmt.Sprint(d.Range.Start.Line+1, " ", d.Code) })
	case "await":
		s.editor.Await(s.path, func(p protocol.PublishDiagnosticsParams) bool {
			return slices.ContainsFunc(p.Diagnostics, func(d protocol.Diagnostic) bool { return d.Code == protocol.String(argument) })
		})
	case "actions":
		return each(s.editor.Actions(s.path, s.at, protocol.CodeActionTriggerKindInvoked), func(a *protocol.CodeAction) string { return a.Title })
	case "apply":
		return s.apply(argument)
	case "text":
		return strings.Split(strings.TrimSpace(strings.SplitN(s.editor.Text(s.path), "\n", int(s.at.Line)+1)[s.at.Line]), "\n")
	case "tokens":
		return s.tokens()
	case "rename":
		return s.rename(argument)
	default:
		s.t.Fatalf("no command %s", words[0])
	}
	return nil
}

// apply chooses the action whose title has some words.
func (s *session) apply(words string) []string {
	actions := s.editor.Actions(s.path, s.at, protocol.CodeActionTriggerKindInvoked)
	for _, action := range actions {
		if strings.Contains(action.Title, words) {
			var resolved protocol.CodeAction
			if _, err := s.editor.Conn.Call(s.t.Context(), "codeAction/resolve", action, &resolved); err != nil {
				return []string{err.Error()}
			}
			if resolved.Edit == nil {
				return s.execute(resolved.Command)
			}
			s.editor.Apply(resolved.Edit)
			return nil
		}
	}
	return append(each(actions, func(a *protocol.CodeAction) string { return a.Title }), "and none of these")
}

// execute runs a command that proves, makes its edit, and returns what the user is told.
func (s *session) execute(command protocol.Command) []string {
	if _, err := s.editor.Server.ExecuteCommand(s.t.Context(), &protocol.ExecuteCommandParams{Command: command.Command, Arguments: command.Arguments}); err != nil {
		return []string{err.Error()}
	}
	name := regexp.QuoteMeta(strings.TrimPrefix(command.Title, "Prove "))
	var told protocol.ShowMessageParams
	var asked protocol.ApplyWorkspaceEditParams
	_ = protocol.Unmarshal([]byte(s.editor.Hear(`^window/showMessage (.*` + name + ` is .*)`)[1]), &told)
	if told.Type == protocol.MessageTypeInfo {
		_ = protocol.Unmarshal([]byte(s.editor.Hear(`^workspace/applyEdit (.*"` + command.Title + `".*)`)[1]), &asked)
		s.editor.Apply(&asked.Edit)
	}
	return strings.Split(told.Message, "\n")
}

func (s *session) here(r protocol.Range) string {
	return s.show(protocol.Location{URI: uri.File(s.path), Range: r})
}

func outline(symbols []protocol.DocumentSymbol, indent string) (lines []string) {
	for _, symbol := range symbols {
		lines = append(append(lines, indent+symbol.Name), outline(symbol.Children, indent+"  ")...)
	}
	return lines
}

// tokens returns those of the cursor's line.
func (s *session) tokens() []string {
	types := strings.Fields("namespace type function enumMember variable property macro operator keyword comment number string")
	var at protocol.Position
	var words []string
	for token := range slices.Chunk(ask[protocol.SemanticTokens](s, "textDocument/semanticTokens/full", nil).Data, 5) {
		if at.Line += token[0]; token[0] > 0 {
			at.Character = 0
		}
		if at.Character += token[1]; at.Line == s.at.Line {
			_, text, _ := strings.Cut(s.here(protocol.Range{Start: at, End: protocol.Position{Line: at.Line, Character: at.Character + token[2]}}), " ")
			words = append(words, text+"/"+types[token[3]]+strings.Repeat("!", int(token[4])))
		}
	}
	return []string{strings.Join(words, " ")}
}

// rename returns the places that would change, or the refusal.
func (s *session) rename(name string) (lines []string) {
	var edit protocol.WorkspaceEdit
	if err := s.editor.Ask("textDocument/rename", s.path, s.at, map[string]any{"newName": name}, &edit); err != nil {
		return []string{err.Error()}
	}
	for _, change := range edit.DocumentChanges {
		document := change.(*protocol.TextDocumentEdit)
		for _, element := range document.Edits {
			lines = append(lines, s.show(protocol.Location{URI: document.TextDocument.URI, Range: element.(*protocol.TextEdit).Range}))
		}
	}
	return lines
}
