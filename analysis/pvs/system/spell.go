package system

import (
	"cmp"
	"strings"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// style is how the author of a file writes.
type style struct {
	// words has the commonest spelling of each keyword that the file has.
	words             map[string]string
	lower, backquotes bool
}

func styleOf(file *source.File) style {
	st, counts, balance := style{words: map[string]string{}}, map[string]int{}, 0
	for _, word := range syntax.Words(file) {
		written := file.Slice(word.Span)
		if st.backquotes = st.backquotes || written == "`"; word.IsName || word.Text == strings.ToLower(word.Text) {
			continue
		}
		if counts[written]++; counts[written] > counts[st.words[word.Text]] {
			st.words[word.Text] = written
		}
		if written == word.Text {
			balance--
		} else if written == strings.ToLower(word.Text) {
			balance++
		}
	}
	st.lower = balance > 0
	return st
}

func (st style) keyword(word string) string {
	if st.lower {
		return cmp.Or(st.words[word], strings.ToLower(word))
	}
	return cmp.Or(st.words[word], word)
}

func (st style) field(subject, field string) string {
	if st.backquotes || field[0] <= '9' {
		return subject + "`" + field
	}
	return applied(field, []string{subject})
}

func applied(function string, args []string) string {
	if len(args) == 0 {
		return function
	}
	return function + "(" + strings.Join(args, ", ") + ")"
}

func spellRecord(t *eval.Type, args []string) string {
	if t.Kind == eval.Tuple {
		return applied("", args)
	}
	fields := make([]string, len(args))
	for i, arg := range args {
		fields[i] = t.Fields[i] + " := " + arg
	}
	return "(# " + strings.Join(fields, ", ") + " #)"
}

// Spell writes a term as PVS, in the style of the theory. A variable for a
// state gets the author's name for one.
func (s *System) Spell(t *term.Term) string {
	if t.IsVariable() && s.outline.IsState(t) {
		return s.variable.Text
	} else if t.Text != "" {
		return t.Text
	}
	m, keyword := s.meanings[t.Op], s.style().keyword
	if isInequality(t) {
		t, m.word = t.Args[0], "/="
	}
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		if args[i] = s.Spell(arg); t.Op.IsOpen() && needsParentheses(t, arg) {
			args[i] = "(" + args[i] + ")"
		}
	}
	switch {
	case m.spell != nil:
		return m.spell(args)
	case m.word == "":
		return applied(t.Op.Name, args)
	case t.Is(term.If):
		return strings.Join([]string{keyword("IF"), args[0], keyword("THEN"), args[1], keyword("ELSE"), args[2], keyword("ENDIF")}, " ")
	case len(args) == 2:
		return args[0] + " " + keyword(m.word) + " " + args[1]
	}
	return strings.Join(append([]string{keyword(m.word)}, args...), " ")
}

func isInequality(t *term.Term) bool { return t.Is(term.Not) && t.Args[0].Is(term.Equal) }

// needsParentheses also wants those that people would add.
func needsParentheses(parent, arg *term.Term) bool {
	switch {
	case !arg.Op.IsOpen():
		return strings.HasPrefix(arg.Text, "-")
	case parent.Is(term.Not), parent.Is(term.Or) && arg.Is(term.And):
		return true
	case parent.Op == arg.Op && (parent.Is(term.And) || parent.Is(term.Or)):
		return false
	}
	return arg.Op.Precedence >= parent.Op.Precedence
}
