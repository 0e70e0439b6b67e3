package document_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/source"
)

const (
	finished   = `(t (foo 0 (foo-1 nil 1 ("" (grind) nil nil) nil nil)))`
	unfinished = `(t (foo 0 (foo-1 nil 1 ("" (split) (("1" (assert) nil nil) ("2" (postpone) nil nil)) nil) nil nil)))`
	twoProofs  = `(t (foo 0 (foo-2 nil 1 ("" (postpone) nil nil) nil nil) (foo-1 nil 1 ("" (grind) nil nil) nil nil)))`
)

func read(t *testing.T, text, saved string) *document.Document {
	path := filepath.Join(t.TempDir(), "t.pvs")
	if saved != "" {
		if err := os.WriteFile(strings.TrimSuffix(path, "pvs")+"prf", []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return document.Read(source.NewFile(path, text), document.ReadSaved(path).Abridged())
}

func inTheory(body string) string { return "t: THEORY BEGIN\n" + body + "\nEND t\n" }

func state(d *document.Document) string {
	switch f := d.Formulas[0]; {
	case f.Closed:
		return "closed"
	case f.Undecided && len(d.Diagnostics) > 0:
		return "undecided"
	case !f.MayEdit():
		return "open, and not to be edited"
	default:
		return strings.TrimSpace(strings.Repeat("open ", len(f.Goals())))
	}
}

// These are the rules of proveit.
func TestWhatCountsAsProved(t *testing.T) {
	const foo = "foo: LEMMA TRUE\n"
	for name, c := range map[string]struct{ body, after, saved, want string }{
		"no proof":                    {body: foo, want: "open"},
		"a script":                    {body: foo + "%|- foo : PROOF\n%|- (grind)\n%|- QED foo", want: "closed"},
		"a lone postpone":             {body: foo + "%|- foo : PROOF (postpone) QED", want: "open"},
		"steps side by side":          {body: foo + "%|- foo : PROOF (lemma \"bar\") (postpone) QED", want: "open"},
		"a goal for each postpone":    {body: foo + "%|- foo : PROOF (spread (split) ((postpone) (grind) (postpone))) QED", want: "open open"},
		"indented, in lower case":     {body: foo + "   %|- foo : proof\n\t%|- (grind) qed", want: "closed"},
		"a plain comment inside":      {body: foo + "%|- foo : PROOF\n% (postpone)\n%|- (grind) QED", want: "closed"},
		"ahead of its formula":        {body: "%|- foo : PROOF (grind) QED\n" + foo, want: "closed"},
		"a wildcard":                  {body: foo + "%|- f* : PROOF (grind) QED", want: "closed"},
		"two headers":                 {body: foo + "%|- foo : PROOF\n%|- bar : PROOF\n%|- (grind) QED", want: "closed"},
		"the later of two wins":       {body: foo + "%|- foo : PROOF (grind) QED\n%|- foo : PROOF (postpone) QED", want: "open"},
		"outside the theory":          {body: foo, after: "%|- foo : PROOF (grind) QED", want: "open"},
		"after code on its line":      {body: "foo: LEMMA TRUE %|- foo : PROOF (grind) QED", want: "open"},
		"a space in the marker":       {body: foo + "% |- foo : PROOF (grind) QED", want: "open"},
		"an empty script":             {body: foo + "%|- foo : PROOF QED", want: "open"},
		"a name that matches nothing": {body: foo + "%|- fo : PROOF (grind) QED", want: "open"},
		"a blank line inside":         {body: foo + "%|- foo : PROOF\n\n%|- (grind) QED", want: "undecided"},
		"unbalanced parentheses":      {body: foo + "%|- foo : PROOF (then (grind) QED", want: "undecided"},
		"a Lisp comment":              {body: foo + "%|- foo : PROOF (then ; easy\n%|- (grind)) QED", want: "undecided"},
		"a wildcard after its own":    {body: foo + "%|- foo : PROOF (postpone) QED\n%|- *o : PROOF (grind) QED", want: "closed"},
		"a string that runs on":       {body: "foo: LEMMA \"\n%|- bar : PROOF (lemma \"a\") QED", want: "open, and not to be edited"},
		"a saved proof":               {body: foo, saved: finished, want: "closed"},
		"a saved proof and a stub":    {body: foo + "%|- foo : PROOF (postpone) QED", saved: finished, want: "closed"},
		"an unfinished saved proof":   {body: foo, saved: unfinished, want: "open"},
		"a damaged .prf":              {body: foo, saved: finished[:30], want: "undecided"},
		"a finished proof set aside":  {body: foo, saved: twoProofs, want: "open, and not to be edited"},
		"an unfinished wildcard":      {body: foo + "%|- f* : PROOF (postpone) QED", want: "open, and not to be edited"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			if got := state(read(t, strings.ReplaceAll(inTheory(c.body)+c.after, "\n", lineEnd), c.saved)); got != c.want {
				t.Errorf("%s, with %q: got %s", name, lineEnd, got)
			}
		}
	}
}

func TestAddingAStep(t *testing.T) {
	for name, c := range map[string]struct{ before, saved, after string }{
		"a new script goes below the formula and its comment": {
			before: "  foo: LEMMA\n    TRUE; % easy",
			after:  "  foo: LEMMA\n    TRUE; % easy\n  %|- foo : PROOF\n  %|- (then (lemma \"bar\") (postpone))\n  %|- QED",
		},
		"a script gets its lines to itself": {
			before: "foo: LEMMA TRUE  x: int",
			after:  "foo: LEMMA TRUE  \n%|- foo : PROOF\n%|- (then (lemma \"bar\") (postpone))\n%|- QED\nx: int",
		},
		"in a sequence": {
			before: "foo: LEMMA TRUE\n%|- foo : PROOF (then (skeep) (postpone)) QED",
			after:  "foo: LEMMA TRUE\n%|- foo : PROOF (then (skeep) (lemma \"bar\") (postpone)) QED",
		},
		"in a branch": {
			before: "foo: LEMMA TRUE\n%|- foo : PROOF (spread (split) ((postpone) (grind))) QED",
			after:  "foo: LEMMA TRUE\n%|- foo : PROOF (spread (split) ((then (lemma \"bar\") (postpone)) (grind))) QED",
		},
		"the saved part of a proof is carried over": {
			before: "foo: LEMMA TRUE", saved: unfinished,
			after: "foo: LEMMA TRUE\n%|- foo : PROOF\n%|- (spread (split) ((assert) (then (lemma \"bar\") (postpone))))\n%|- QED",
		},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			d := read(t, strings.ReplaceAll(inTheory(c.before), "\n", lineEnd), c.saved)
			edit := d.AddSteps(d.Formulas[0], d.Formulas[0].Goals()[0], proof.Command("lemma", "bar"))
			got := d.Syntax.Source.Apply([]source.Edit{edit}).Text
			if want := strings.ReplaceAll(inTheory(c.after), "\n", lineEnd); got != want || state(read(t, got, c.saved)) != "open" {
				t.Errorf("%s, with %q: got\n%s", name, lineEnd, got)
			}
		}
	}
}
