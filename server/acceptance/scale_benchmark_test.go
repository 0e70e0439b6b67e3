//go:build acceptance

package acceptance

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"lemmata/server/lsp/lsptest"
)

// tenfold repeats a text, and gives some names of each copy a number, so that no cache can serve another.
func tenfold(text string, names *regexp.Regexp) (copies string) {
	for n := range 10 {
		copies += names.ReplaceAllString(text, fmt.Sprint("${0}x", n)) + "\n"
	}
	return copies
}

func largestTheory(p *project) string {
	return slices.MaxFunc(must(fs.Glob(os.DirFS(p.folder), "*/*.pvs")), func(x, y string) int { return len(p.read(x)) - len(p.read(y)) })
}

// inputs are a small one, the largest of the corpus, and one ten times that. The last file of each has an open goal.
var inputs = []struct {
	name string
	make func(*testing.B) *project
}{
	{"cafeobj/small", func(b *testing.B) *project { return example(b, "qlock") }},
	{"cafeobj/largest", largestProof},
	{"cafeobj/tenfold", func(b *testing.B) *project {
		p := largestProof(b)
		p.write(p.proof(), tenfold(p.read(p.proof()), regexp.MustCompile(`\bs\b`)))
		return p
	}},
	{"pvs/small", func(b *testing.B) *project { nasalib(b); return copyOf(b, "../../examples/pvs", separation) }},
	{"pvs/largest", func(b *testing.B) *project {
		return theoryCopies(b, func(text string, _ *regexp.Regexp) string { return text })
	}},
	{"pvs/tenfold", func(b *testing.B) *project { return theoryCopies(b, tenfold) }},
}

func largestProof(b *testing.B) *project {
	p := corpusCase(b, "TLS")
	longest := slices.MaxFunc(p.Load, func(x, y string) int { return strings.Count(p.read(x), "\n") - strings.Count(p.read(y), "\n") })
	p.Load = []string{p.Load[0], p.Load[1], longest}
	p.removeLemmas()
	return p
}

// theoryCopies puts the largest theory, without its proofs, in a copy of its library.
func theoryCopies(b *testing.B, repeat func(string, *regexp.Regexp) string) *project {
	library := nasalib(b)
	folder, file, _ := strings.Cut(largestTheory(library), "/")
	p, name := copyOf(b, library.path(folder), "copy.pvs"), regexp.MustCompile(`\b`+strings.TrimSuffix(file, ".pvs")+`\b`)
	p.write("copy.pvs", repeat(name.ReplaceAllString(p.read(file), "copy"), regexp.MustCompile(`\bcopy\b`)))
	return p
}

// BenchmarkEveryRequest gives the median of each, straight after a keystroke.
func BenchmarkEveryRequest(b *testing.B) {
	for _, input := range inputs {
		b.Run(input.name, func(b *testing.B) {
			p := input.make(b)
			editor, _ := p.edit()
			t := typist{b, editor, p.path(p.proof()), map[string][]time.Duration{}}
			goals := lsptest.OpenGoals(editor.Diagnostics(t.path))
			goal := goals[len(goals)-1].Range.Start
			name := goal
			if strings.HasPrefix(input.name, "cafeobj") {
				name.Character += uint32(len("red "))
			}
			end := protocol.Position{Line: goal.Line, Character: uint32(len(strings.TrimRight(strings.Split(editor.Text(t.path), "\n")[goal.Line], "\r.")))}
			more := map[string]any{
				"range": protocol.Range{Start: goal, End: protocol.Position{Line: goal.Line + 1}}, "query": "inv", "wait": false,
				"context": map[string]any{"diagnostics": []any{}, "includeDeclaration": true, "triggerKind": 2},
			}
			round := func() {
				for _, method := range strings.Fields(`textDocument/codeAction lemmata/goal textDocument/hover textDocument/definition textDocument/references
					textDocument/completion textDocument/documentSymbol workspace/symbol textDocument/semanticTokens/full textDocument/foldingRange
					textDocument/inlayHint textDocument/codeLens`) {
					t.time("keystroke", func() {
						editor.Insert(t.path, end, " ")
						editor.Diagnostics(t.path)
					})
					t.time(strings.TrimPrefix(method, "textDocument/"), func() {
						if err := editor.Ask(method, t.path, name, more, new(protocol.LSPAny)); err != nil {
							b.Fatal(method, err)
						}
					})
				}
			}
			round()
			for clear(t.times); b.Loop(); {
				round()
			}
			b.ReportMetric(0, "ns/op")
			for what, times := range t.times {
				slices.Sort(times)
				b.ReportMetric(milliseconds(times[len(times)/2]), "ms-"+what)
			}
		})
	}
}

// BenchmarkEveryCommand times those that work on a proof. The others have benchmarks of their own.
func BenchmarkEveryCommand(b *testing.B) {
	for _, input := range inputs {
		b.Run(input.name, func(b *testing.B) {
			p := input.make(b)
			open := p.lemmata("check", "--no-explore", p.proof()).open()
			line := fmt.Sprint(open[len(open)-1].Line)
			commands := [][]string{{"check", "--no-explore"}, {"suggest", "--line", line}}
			if strings.HasPrefix(input.name, "cafeobj") {
				commands = append(commands, []string{"fix"})
			} else {
				p.lemmata(append(commands[1], p.proof())...) // fills the cache
			}
			for b.Loop() {
				for _, command := range commands {
					start := time.Now()
					p.lemmata(append(command, p.proof())...)
					b.ReportMetric(milliseconds(time.Since(start)), "ms-"+command[0])
				}
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
