//go:build acceptance

package acceptance

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"lemmata/server/lsp/lsptest"
)

// typist measures what follows each keystroke in one document.
type typist struct {
	b      *testing.B
	editor *lsptest.Editor
	path   string
	times  map[string][]time.Duration
}

func (t *typist) time(what string, work func()) {
	start := time.Now()
	work()
	t.times[what] = append(t.times[what], time.Since(start))
}

func (t *typist) ask(method string, at protocol.Position) {
	t.time(method, func() {
		var result protocol.LSPAny
		if err := t.editor.Ask("textDocument/"+method, t.path, at, nil, &result); err != nil || len(result) < len("[{}]..") {
			t.b.Fatalf("%s at %v gives %s, %v", method, at, result, err)
		}
	})
}

// session types at some places, and asks about others. The learner runs during
// the requests: every tenth keystroke is followed by the pause that starts it.
func (t *typist) session(keystroke func(n int) (complete protocol.Position), names []protocol.Position) {
	dice := rand.New(rand.NewPCG(1, 1))
	for n := 0; t.b.Loop(); {
		for range 80 {
			var complete protocol.Position
			t.time("keystroke", func() {
				complete = keystroke(n)
				t.editor.Diagnostics(t.path)
			})
			if n++; n%10 == 0 {
				time.Sleep(200 * time.Millisecond)
			}
			t.ask("completion", complete)
			t.ask("hover", names[dice.IntN(len(names))])
			t.ask("definition", names[dice.IntN(len(names))])
			if n%4 == 0 {
				t.ask("semanticTokens/full", complete)
				t.ask("documentSymbol", complete)
			}
		}
	}
	for what, times := range t.times {
		reportPercentiles(t.b, "-"+what, times)
	}
}

// positionsOf returns where a pattern's group starts, each time it matches outside a comment.
func positionsOf(text, pattern string) (positions []protocol.Position) {
	matcher := regexp.MustCompile(pattern)
	for n, line := range strings.Split(text, "\n") {
		if match := matcher.FindStringSubmatchIndex(line); match != nil && !strings.ContainsAny(line[:match[2]], "%*") && !strings.Contains(line[:match[2]], "--") {
			positions = append(positions, protocol.Position{Line: uint32(n), Character: uint32(match[2])})
		}
	}
	return positions
}

// BenchmarkTyping types in a goal, so that each keystroke makes it a new one.
func BenchmarkTyping(b *testing.B) {
	for _, name := range []string{"Qlock", "MCS", "SDS"} {
		b.Run(name, func(b *testing.B) {
			p := corpusCase(b, name)
			p.removeLemmas()
			editor, _ := p.edit()
			t := typist{b, editor, p.path(p.proof()), map[string][]time.Duration{}}
			goals := lsptest.OpenGoals(editor.Diagnostics(t.path))
			names := positionsOf(editor.Text(t.path), `red\s+(inv|mutex)`)
			t.session(func(n int) protocol.Position {
				at := goals[n/10%len(goals)].Range.End
				at.Character--
				editor.Insert(t.path, at, " ")
				at = goals[n/10%len(goals)].Range.Start
				at.Character += uint32(len("red "))
				return at
			}, names)
		})
	}
	b.Run("NASALib", func(b *testing.B) {
		p := nasalib(b)
		p.Load = []string{largestTheory(p)}
		editor, _ := p.edit()
		t := typist{b, editor, p.path(p.proof()), map[string][]time.Duration{}}
		names := positionsOf(editor.Text(t.path), `^\s*(\w+)\s*:\s*LEMMA`)
		last := names[len(names)-1]
		editor.Insert(t.path, protocol.Position{Line: last.Line}, "%|- script : PROOF (then (skeep) (lemma \"\")) QED\n")
		names = slices.DeleteFunc(positionsOf(editor.Text(t.path), `\b(\w+)\(\w`), func(at protocol.Position) bool { return at.Line == last.Line })
		at := editor.Find(t.path, `")) QED`)
		t.ask("hover", names[0]) // waits for the index
		clear(t.times)
		t.session(func(int) protocol.Position {
			editor.Insert(t.path, editor.Find(t.path, `)) QED`), " ")
			return at
		}, names)
	})
}
