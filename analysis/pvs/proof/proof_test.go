package proof_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lemmata/analysis/pvs/proof"
)

// summary lists what a strategy cites, and how many goals it leaves.
func summary(s proof.Strategy) string {
	var cited []string
	for _, step := range s.Steps() {
		cited = append(cited, step.Cites()...)
	}
	return fmt.Sprint(cited, len(proof.Postponed(s.Steps())))
}

func TestSavedProofs(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"current": {
			`(th (f 0 (f-1 nil 37 ("" (lemma "a") (("" (split) (("1" (use "b") nil nil) ("2" (postpone) nil nil)) nil)) nil) ((a formula-decl nil other reals)) shostak)))`,
			"th.f [a b] 1",
		},
		"the index picks the default": {
			`(th (f 1 (f-2 nil 1 ("" (postpone) nil nil) nil nil) (f-1 nil 1 ("" (rewrite "a") nil nil) nil nil)))`, "th.f [a] 0",
		},
		"eleven fields": {`(th (f 0 (f-1 nil 1 2 ("" (lemma "a") nil nil) proved nil 3 4 t shostak)))`, "th.f [a] 0"},
		"the oldest":    {`(th (f "" (skeep) (("" (lemma "a") nil))))`, "th.f [a] 0"},
		"capitals and bars": {
			`(|Th| (|Foo| 0 (|Foo-1| |nil| 1 ("" (LEMMA "a") (("" (POSTPONE) NIL NIL)) NIL) ((|{\|\|}| CONST-DECL "x" |Th| NIL)) SHOSTAK)))`, "Th.Foo [a] 1",
		},
		"inside combinators": {`(th (f 0 (f-1 nil 1 ("" (then (use* "a" "b") (repeat (rewrite "c" :dir rl))) nil nil) nil nil)))`, "th.f [a b c] 0"},
		"auto-rewrites and formula numbers are no citations": {
			`(th (f 0 (f-1 nil 1 ("" (then (auto-rewrite "a") (rewrite -1)) nil nil) nil nil)))`, "th.f [] 0",
		},
		"a damaged end": {`(th (f 0 (f-1 nil 1 ("" (lemma "a") nil nil) nil nil)) (g 0 (g-1 nil 1 ("" (lem`, "th.f [a] 0 and an error"},
	} {
		entries, err := proof.ReadSaved(c.text)
		got := ""
		for _, entry := range entries {
			got += entry.Theory + "." + entry.Formula + " " + summary(entry.Strategy)
		}
		if err != nil {
			got += " and an error"
		}
		if got != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

func TestReferences(t *testing.T) {
	for text, want := range map[string]proof.Reference{
		" l":                      {Name: "l"},
		"l[[a.b -> lib@c]]":       {Name: "l"},
		"th[nat,\n  f[x]].l[int]": {Theory: "th", Name: "l"},
		"lib@th.l":                {Library: "lib", Theory: "th", Name: "l"},
		"lib@l":                   {Library: "lib", Name: "l"},
	} {
		if got := proof.ParseReference(text); got != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestSequents(t *testing.T) {
	want := []proof.Sequent{{Label: "foo.2.1", Formulas: []proof.Formula{
		{Text: "x!1 > y!1", Hypothesis: true}, {Text: "f(x!1) = 0", Hypothesis: true, Changed: true}, {Text: "x!1 > 7", Changed: true},
	}}}
	for name, text := range map[string]string{
		"terminal":   "foo.2.1 :  \n\n[-1]  x!1 > y!1\n{-2, hyp}\n      f(x!1) = 0\n  |-------\n{1}   x!1 > 7\n\nRule? ",
		"vscode-pvs": "foo.2.1 :\r\n\r\n[-1]   x!1 > y!1\r\n{-2 hyp}   f(x!1) = 0\r\n  ├───────\r\n{1}    x!1 > 7\r\n",
		"TCC":        "\ufefffoo.2.1 (TCC):\n;;; a comment\n[-1]  x!1 > y!1\n{-2}  f(x!1) = 0\n  |-------\n{1}   x!1 > 7",
	} {
		if diff := cmp.Diff(want, proof.ReadSequents(text)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
