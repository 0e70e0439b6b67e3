package cafeobj_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
	"lemmata/server/advice/advicetest"
	"lemmata/server/advice/cafeobj"
)

const lamp = `mod* LAMP { [Sys Bulb]
  op init : -> Sys . op press : Sys Bulb -> Sys . op on : Sys -> Bool . op lit : Sys Bulb -> Bool .
  eq on(init) = false . eq lit(init,B:Bulb) = false .
  eq on(press(S:Sys,B:Bulb)) = true . eq lit(press(S:Sys,B:Bulb),C:Bulb) = (B = C or lit(S,C)) .
}
`

const needsConjecture = "open INV . op s : -> Sys . op b : -> Bulb . eq lit(s,b) = true . red on(s) or dark(press(s,b)) . close\n"

var usesIt = strings.NewReplacer("red ", "red NAME(s,b) implies ")

// Each edit must follow the style of the text around it.
func TestEdits(t *testing.T) {
	for name, c := range map[string]struct {
		kind          advice.Kind
		before, after string
	}{
		"a split copies the passage": {
			advice.Split,
			"open LAMP .\n\top s : -> Sys .\n\top b : -> Bulb .\n\teq on(s) = true . -- given\n\t-- so\n\tred lit(s,b) .\nclose -- done\n",
			"open LAMP .\n\top s : -> Sys .\n\top b : -> Bulb .\n\teq on(s) = true . -- given\n\teq lit(s,b) = true .\n\t-- so\n\tred lit(s,b) .\nclose -- done\n\n" +
				"open LAMP .\n\top s : -> Sys .\n\top b : -> Bulb .\n\teq on(s) = true . -- given\n\teq lit(s,b) = false .\n\t-- so\n\tred lit(s,b) .\nclose\n",
		},
		"a split leaves the other goals of the passage alone": {
			advice.Split,
			"open LAMP .\n  op s : -> Sys .\n  red true .\n  red on(s) .\n  red on(s) = on(s) .\nclose\n",
			"open LAMP .\n  op s : -> Sys .\n  red true .\n  red on(s) = on(s) .\nclose\n\n" +
				"open LAMP .\n  op s : -> Sys .\n  eq on(s) = true .\n  red on(s) .\nclose\n\n" +
				"open LAMP .\n  op s : -> Sys .\n  eq on(s) = false .\n  red on(s) .\nclose\n",
		},
		"a split keeps earlier assumptions alive": {
			advice.Split,
			"open LAMP . op s : -> Sys . ops b c : -> Bulb . eq lit(s,b) = true . red b = c . close\n",
			"open LAMP . op s : -> Sys . ops b c : -> Bulb . eq lit(s,b) = true . eq c = b . red b = c . close\n\n" +
				"open LAMP . op s : -> Sys . ops b c : -> Bulb . eq lit(s,b) = true . eq (c = b) = false . red b = c .\nclose\n",
		},
		"a split closes a passage that is still being typed": {
			advice.Split,
			"open LAMP .\nop s : -> Sys .\nred on(s) .",
			"open LAMP .\nop s : -> Sys .\neq on(s) = true .\nred on(s) .\nclose\n\nopen LAMP .\nop s : -> Sys .\neq on(s) = false .\nred on(s) .\nclose",
		},
		"a conjecture joins each group, with its names and periods": {
			advice.Conjecture,
			"mod INV {\n pr(LAMP)\n var X : Sys\n var L : Bulb\n op dark : Sys -> Bool .\n op lem07 : Sys -> Bool .\n\n eq dark(X) = not on(X) .\n eq lem07(X) = true . -- easy\n}\n" + needsConjecture,
			"mod INV {\n pr(LAMP)\n var X : Sys\n var L : Bulb\n op dark : Sys -> Bool .\n op lem07 : Sys -> Bool .\n op lem8 : Sys Bulb -> Bool .\n\n eq dark(X) = not on(X) .\n eq lem07(X) = true . -- easy\n" +
				" eq lem8(X,L) = (lit(X,L) implies on(X)) .\n}\n" + strings.Replace(usesIt.Replace(needsConjecture), "NAME", "lem8", 1),
		},
		"a conjecture declares the variables that the module lacks": {
			advice.Conjecture,
			"mod INV { pr(LAMP) var B : Bool op dark : Sys -> Bool eq dark(S:Sys) = not on(S) . }\n" + needsConjecture,
			"mod INV { pr(LAMP) var B : Bool op dark : Sys -> Bool eq dark(S:Sys) = not on(S) .\nop inv1 : Sys Bulb -> Bool\neq inv1(S:Sys,C:Bulb) = (lit(S,C) implies on(S)) . }\n" +
				strings.Replace(usesIt.Replace(needsConjecture), "NAME", "inv1", 1),
		},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			file := source.NewFile(filepath.Join(t.TempDir(), "lamp.cafe"), strings.ReplaceAll(lamp+c.before, "\n", lineEnd))
			got := file.Apply(firstOf(t, file, c.kind).Edits).Text
			if diff := cmp.Diff(strings.ReplaceAll(lamp+c.after, "\n", lineEnd), got); diff != "" {
				t.Errorf("%s, with %q:\n%s", name, lineEnd, diff)
			}
		}
	}
}

func firstOf(t *testing.T, file *source.File, kind advice.Kind) advice.Suggestion {
	t.Helper()
	checked, _ := cafeobj.New().Check(t.Context(), workspace.New().Snapshot(workspace.Options{}, file), file.Path)
	if len(checked.OpenGoals()) != 1 {
		t.Fatalf("%s\nhas %v", file.Text, checked.Diagnostics)
	}
	for _, suggestion := range advicetest.Suggestions(t, checked.OpenGoals()[0]) {
		if suggestion.Kind == kind {
			return suggestion
		}
	}
	t.Fatalf("no %s for\n%s", kind, file.Text)
	return advice.Suggestion{}
}
