//go:build acceptance

package acceptance

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

var (
	background = context.Background()

	passagePattern = regexp.MustCompile(`(?ms)^open\b.*?^close\b`)
	commentPattern = regexp.MustCompile(`(?m)(^|\s)--.*$`)
	hintPattern    = regexp.MustCompile(`(?m)^.*:nonexec.*\n`)
	// Every invariant of these cases but inv1, the main property, is auxiliary.
	auxiliaryName        = regexp.MustCompile(`\binv[2-9][\w-]*`)
	auxiliaryDeclaration = regexp.MustCompile(`(?m)^ *op inv[2-9].*\n|^ *eq inv[2-9](?s:.*?)\s\.\s`)
)

// removeAuxiliaries leaves only the main property and its proof, and returns
// how many lemmas the authors' proof had.
func (p *project) removeAuxiliaries() int {
	used := auxiliaryName.FindAllString(commentPattern.ReplaceAllString(p.read(p.proof()), ""), -1)
	slices.Sort(used)
	p.removeLemmas()
	p.write(p.Load[0], auxiliaryDeclaration.ReplaceAllString(commentPattern.ReplaceAllString(p.read(p.Load[0]), ""), ""))
	proof := hintPattern.ReplaceAllString(commentPattern.ReplaceAllString(p.read(p.proof()), ""), "")
	p.write(p.proof(), strings.Join(slices.DeleteFunc(passagePattern.FindAllString(proof, -1), auxiliaryName.MatchString), "\n")+"\n")
	return len(slices.Compact(used))
}

// passageAt returns the passage around a line, counted from 0.
func passageAt(text string, line uint32) string {
	for _, at := range passagePattern.FindAllStringIndex(text, -1) {
		if strings.Count(text[:at[1]], "\n") >= int(line) {
			return text[at[0]:at[1]]
		}
	}
	return ""
}

func TestConjecturesReplaceTheAuxiliaryInvariants(t *testing.T) {
	for name, want := range map[string]struct {
		goals int
		first string
	}{
		"TAS":   {2, "pc(S,I) = cs implies lock(S) = close"},
		"Qlock": {2, "pc(S,I) = cs implies top(queue(S)) = I"},
		"SCP":   {4, "ac(S) = B implies sb(S) = B or rb(S) = B"},
		"Cloud": {2, "statusp(S,I) = gotval implies tmp(S,I) = valc(S)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := corpusCase(t, name)
			authors := p.removeAuxiliaries()
			goals := p.lemmata("suggest", p.proof()).Goals
			if len(goals) != want.goals {
				t.Fatalf("%d goals are open, want %d", len(goals), want.goals)
			}
			var choices []string
			for _, goal := range goals {
				first := goal.Suggestions[0]
				if first.Kind != "conjecture" || !first.Closes {
					t.Fatalf("%v gets %+v", goal.place, first)
				}
				choices = append(choices, first.Text)

				// The editor gets the same answer, and the interpreter accepts its edit.
				editor, _ := p.edit()
				at := protocol.Position{Line: uint32(goal.Line - 1)}
				action := editor.Actions(p.path(p.proof()), at, protocol.CodeActionTriggerKindInvoked)[0]
				for tries := 0; !strings.Contains(action.Title, first.Text) && tries < 20; tries++ {
					action = editor.Actions(p.path(p.proof()), at, protocol.CodeActionTriggerKindInvoked)[0]
				}
				editor.Apply(action.Edit)
				confirm(t, 1, editor.Text(p.path(p.Load[0])), passageAt(editor.Text(p.path(p.proof())), at.Line))
			}
			if choices[0] != want.first {
				t.Errorf("the first conjecture is %s, want %s", choices[0], want.first)
			}
			if slices.Sort(choices); len(slices.Compact(choices)) > 2*authors {
				t.Errorf("the authors had %d lemmas, and the first choices are %q", authors, choices)
			}
		})
	}
}
