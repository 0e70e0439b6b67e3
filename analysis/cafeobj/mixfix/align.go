package mixfix

import (
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/term"
)

// Align returns, for each token of a parsed term, the subterm whose operator or
// name it spells. That is nil for brackets, commas and qualifications.
func Align(scope Scope, tokens syntax.Tokens, t *term.Term) []*term.Term {
	meanings, at := make([]*term.Term, len(tokens)), 0
	next := func(from int, spells func(word string) bool) int {
		for from < len(tokens) && !spells(tokens[from].Text) {
			from++
		}
		return from
	}
	take := func(t *term.Term, spells func(string) bool) {
		if at = next(at, spells); at < len(tokens) {
			meanings[at] = t
			at++
		}
	}
	isWord := func(word string) bool {
		return word != "(" && word != ")" && word != "," && (word[0] != ':' || scope.Sort(word[1:]) == nil)
	}
	var walk func(*term.Term)
	walk = func(t *term.Term) {
		// A `let` stands for a whole term.
		if i := next(at, isWord); t.Text != "" || i < len(tokens) && scope.Named(tokens[i].Text) == t || len(t.Args) == 0 && len(t.Op.Form) == 1 {
			take(t, isWord)
			return
		}
		args := t.Args
		for _, part := range t.Op.Form {
			if part == term.Hole {
				walk(args[0])
				args = args[1:]
			} else {
				take(t, func(word string) bool { return word == part })
			}
		}
		for _, arg := range args {
			walk(arg)
		}
	}
	walk(t)
	return meanings
}
