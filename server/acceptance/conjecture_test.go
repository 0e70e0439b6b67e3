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

	passagePattern       = regexp.MustCompile(`(?ms)^open\b.*?^close\b`)
	commentPattern       = regexp.MustCompile(`(?m)(^|\s)--.*$`)
	hintPattern          = regexp.MustCompile(`(?m)^.*:nonexec.*\n`)
	predicateDeclaration = regexp.MustCompile(`(?m)^\s*ops? ([^:\n]*):.*-> Bool.*\n`)
)

// removeAuxiliaries leaves only the main property and its proof, in the last file, and
// returns how many lemmas the authors' proof had. Those are the predicates that a `red` names.
func (p *project) removeAuxiliaries(main string) int {
	specification, proof := commentPattern.ReplaceAllString(p.read(p.Load[0]), ""), ""
	reds := regexp.MustCompile(`(?s)\bred .*?\s\.\s`).FindAllString(commentPattern.ReplaceAllString(strings.Join(p.texts()[1:], "\n"), ""), -1)
	var auxiliaries []string
	specification = predicateDeclaration.ReplaceAllStringFunc(specification, func(declaration string) string {
		names, kept := predicateDeclaration.FindStringSubmatch(declaration)[1], ""
		for name := range strings.FieldsSeq(names) {
			isNumbered := strings.HasPrefix(name, "inv") || strings.HasPrefix(name, "lem")
			if name != main && (isNumbered || slices.ContainsFunc(reds, func(red string) bool { return strings.Contains(red, " "+name+"(") })) {
				auxiliaries = append(auxiliaries, regexp.QuoteMeta(name))
			} else {
				kept += name + " "
			}
		}
		if kept == "" {
			return ""
		}
		return strings.Replace(declaration, names, kept, 1)
	})
	named := `(` + strings.Join(auxiliaries, "|") + `)\(`
	p.write(p.Load[0], regexp.MustCompile(`(?ms)^\s*c?eq `+named+`.*?\s\.\s`).ReplaceAllString(specification, "\n"))
	used := regexp.MustCompile(`\b`+named).FindAllString(strings.Join(reds, ""), -1)
	slices.Sort(used)
	p.removeLemmas()
	for _, text := range p.texts()[1:] {
		passages := passagePattern.FindAllString(hintPattern.ReplaceAllString(commentPattern.ReplaceAllString(text, ""), ""), -1)
		proof += strings.Join(append(slices.DeleteFunc(passages, regexp.MustCompile(`\b`+named).MatchString), ""), "\n")
	}
	for _, name := range p.Load[1:] {
		p.write(name, "")
	}
	p.write(p.proof(), proof)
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
		"SCP":   {4, "ac(S) = E implies sb(S) = E or rb(S) = E"},
		"Cloud": {2, "statusp(S,I) = gotval implies tmp(S,I) = valc(S)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := corpusCase(t, name)
			authors := p.removeAuxiliaries("inv1")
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
