// Package analysis_test gives arbitrary text to each reader. None may panic or
// name a place outside the text. CafeOBJ's terms and modules need a workspace,
// whose tests have FuzzCheck.
package analysis_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	cafeobj "lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/facts"
	"lemmata/analysis/gkat"
	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/proof"
	pvs "lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/scenario"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

// fuzz starts from some texts, and from the examples that have an extension.
func fuzz(f *testing.F, extension string, read func(*testing.T, *source.File) []source.Diagnostic, seeds ...string) {
	paths, _ := workspace.FilesBelow("../examples")
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil && filepath.Ext(path) == extension {
			f.Add(string(text))
		}
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "lemmata"+extension)
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range read(t, source.NewFile(path, text)) {
			if d.Span.Start > d.Span.End || !(source.Span{End: len(text)}).Contains(d.Span) || d.Message == "" {
				t.Fatalf("%+v", d)
			}
		}
	})
}

func FuzzCafeOBJ(f *testing.F) {
	fuzz(f, ".cafe", func(_ *testing.T, file *source.File) []source.Diagnostic { return cafeobj.Parse(file).Diagnostics },
		"view V from TRIV to NAT { sort Elt -> Nat } make M (L(X <= V) * { op _+_ -> _&_ } + N) #| a |# in f\n:goal { eq a = b . }")
}

func FuzzPVS(f *testing.F) {
	fuzz(f, ".pvs", func(_ *testing.T, file *source.File) []source.Diagnostic {
		d := document.Read(file, &document.Saved{})
		for _, t := range d.Syntax.Theories {
			theory.OutlineOf(file, t)
		}
		return d.Diagnostics
	}, "d[T: TYPE+]: DATATYPE BEGIN n: n? c(h: T, t: d): c? END d",
		"t: THEORY BEGIN ASSUMING a: ASSUMPTION TRUE ENDASSUMING IMPORTING l@u[nat]{{x := 1}} AS v e: TYPE = {a, b} JUDGEMENT f(x: nat) HAS_TYPE int END t")
}

func FuzzPVSExpression(f *testing.F) {
	fuzz(f, "", func(_ *testing.T, file *source.File) []source.Diagnostic {
		pvs.ParseExpr(file.Text).Free()
		return nil
	}, "LET (a, b) = x!1 IN r WITH [`f(1) := (: 'a', \"b\" :), g |-> (# h := 0x1F #)] :: [nat -> {x | ∀ y: y}]",
		"CASES l OF c(h, t): COND a -> 1, ELSE -> 2 ENDCOND ELSE TABLE x, y |[ 1 | 2 ]| | 3 | a | b || ENDTABLE ENDCASES")
}

func FuzzProofLite(f *testing.F) {
	fuzz(f, "", func(_ *testing.T, file *source.File) []source.Diagnostic {
		scripts, diagnostics := proof.ReadScripts(file)
		proof.ScriptFinder(scripts, source.Span{End: len(file.Text)})("f")
		for _, script := range scripts {
			use(script.Strategy)
		}
		return diagnostics
	}, "%|- f[a] : PROOF g* : PROOF\n%|- (spread (case \"a\") ((then (use \"l@t[nat].b\") (postpone)) (rewrite |c| :dir rl)))\n%|- QED f")
}

func FuzzSavedProofs(f *testing.F) {
	fuzz(f, "", func(_ *testing.T, file *source.File) []source.Diagnostic {
		entries, _ := proof.ReadSaved(file.Text)
		for _, entry := range entries {
			use(entry.Strategy)
		}
		return nil
	}, `; a`+"\n"+`(|t| (g "" (skeep) (("" (lemma "a") nil))) (f 0 (f-1 nil 3 ("" (split) (("1" (use "l@t[x].b") nil nil) ("2" (postpone) nil nil)) nil) ((a formula-decl nil u "l/")) s)))`)
}

// use does with a strategy what the advisers do.
func use(strategy proof.Strategy) {
	strategy.Form().Lines()
	for _, step := range strategy.Steps() {
		for _, cited := range step.Cites() {
			proof.ParseReference(cited)
		}
	}
}

func FuzzSequents(f *testing.F) {
	fuzz(f, "", func(t *testing.T, file *source.File) []source.Diagnostic {
		if len(proof.ReadSequents(file.Text)) == 0 && strings.TrimSpace(file.Text) != "" {
			t.Fatal("there is no sequent")
		}
		return nil
	}, "f.1 (TCC):\n\n[-1, (a)]  x!1 >= 0\n  |-------\n{1}   p(x!1) AND\n       q\n\nRule?")
}

func FuzzScenarios(f *testing.F) {
	fuzz(f, ".lts", func(_ *testing.T, file *source.File) []source.Diagnostic { return scenario.Read(file).Diagnostics },
		"set S = {a, b.c} fluent F = <{a, b}, S> /* a */ P = (a -> P). uTS U = { instances {A} prechart { A -> a -> A } mainchart { A -> b -> A } restricts { A -> c -> A } }")
}

func FuzzGKAT(f *testing.F) {
	fuzz(f, ".gkat", func(_ *testing.T, file *source.File) (diagnostics []source.Diagnostic) {
		_, problem := gkat.Read(file)
		_, other := gkat.Parse(file, source.Span{End: len(file.Text)})
		for _, d := range []*source.Diagnostic{problem, other} {
			if d != nil {
				diagnostics = append(diagnostics, *d)
			}
		}
		return diagnostics
	}, "; a\n(while (and a (not b)) p)\n(if (or a 0) (seq p q) (test 1))\n(equiv 0)", `while a { if not b { p } else { "q r" } }; assert c`)
}

func FuzzFacts(f *testing.F) {
	fuzz(f, ".pl", func(_ *testing.T, file *source.File) []source.Diagnostic { return facts.Read(file).Diagnostics },
		":- modeh(1, p(+t)).\n% a\np(a, 'b\\n''c', [1, -2.5e3 | T], \"s\", 0'a, 0x1F, f(X)). /* b */ q :- p, \\+ r.")
}
