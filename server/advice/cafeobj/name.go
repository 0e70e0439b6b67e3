package cafeobj

import (
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/term"
)

var (
	letters = regexp.MustCompile(`\pL[\pL\pN]*`)
	// Symbols are read in their commonest meanings.
	readings = map[string]string{"<": "less", "<=": "atMost", "++": "append", "@": "append", "+": "plus"}
)

// tellingName names a lemma by a word for each of its atoms: `pc(S,I) = cs implies
// top(queue(S)) = I` is cs-top.
func tellingName(system *ots.System, statement *term.Term) string {
	const mostWords = 3
	var words []string
	for sub := range statement.Subterms() {
		if sub.Sort == system.Module.Signature().Bool() && !sub.Op.Role.IsConnective() {
			if word := wordFor(system, sub); !slices.Contains(words, word) && word != "" {
				words = append(words, word)
			}
		}
	}
	// One atom is better told by its other operators too.
	for sub := range statement.Subterms() {
		if word := wordOf(sub); len(words) < 2 && len(sub.Args) > 0 && !sub.Op.Role.IsConnective() && word != "" && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	if len(words) > mostWords {
		words = append(words[:mostWords-1], words[len(words)-1])
	}
	switch {
	case statement.Is(term.Not) && len(words) > 0:
		words = append([]string{"never"}, words...)
	case len(words) < 2:
		words = append(words, "lemma")
	}
	return strings.Join(words, "-")
}

// wordFor takes the constant that an atom compares with, or else its first operator that has a word.
func wordFor(system *ots.System, atom *term.Term) string {
	if atom.Is(term.Equal) {
		if atom.Args[0].IsVariable() && atom.Args[1].IsVariable() {
			return "same"
		}
		if word := letters.FindString(atom.Args[1].Op.Name); atom.Args[1].Text == "" && atom.Args[1].IsConstant() && word != "" {
			return word
		}
	} else if i := slices.IndexFunc(atom.Args, func(arg *term.Term) bool { return system.IsConstructor(arg.Op) }); i >= 0 && atom.Op.IsMixfix() {
		if word := letters.FindString(atom.Args[i].Op.Name); word != "" && len(atom.Args[i].Args) != 1 {
			return word
		}
	}
	for sub := range atom.Subterms() {
		if word := wordOf(sub); word != "" {
			return word
		}
	}
	return ""
}

// wordOf returns that of a term's own operator, if it has one.
func wordOf(t *term.Term) string {
	if t.Text != "" || t.Is(term.Equal) {
		return ""
	}
	return readings[t.Op.Keyword()] + letters.FindString(t.Op.Name)
}
