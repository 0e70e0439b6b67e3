package gkat

import (
	"strings"

	"lemmata/analysis/source"
)

// lineWidth is the length of the longest program that is printed on one line.
const lineWidth = 100

// String returns the program as [Parse] reads it: on one line if it is short,
// and otherwise indented.
func (p *Program) String() string {
	var flat printer
	if flat.sequence(p); flat.Len() <= lineWidth {
		return flat.String()
	}
	indented := printer{indents: true}
	indented.sequence(p)
	return indented.String()
}

type printer struct {
	strings.Builder
	indents bool
	depth   int
}

// space writes a line end, or what stands for it on one line.
func (w *printer) space(flat string) {
	if w.indents {
		flat = "\n" + strings.Repeat("  ", w.depth)
	}
	w.WriteString(flat)
}

// statements appends those of a program, with nested sequences opened.
func statements(all []*Program, p *Program) []*Program {
	if p.Kind != Sequence {
		return append(all, p)
	}
	for _, part := range p.Parts {
		all = statements(all, part)
	}
	return all
}

func (w *printer) sequence(p *Program) {
	all := statements(nil, p)
	if len(all) == 0 {
		w.WriteString("skip")
	}
	for i, statement := range all {
		if i > 0 {
			w.space("; ")
		}
		w.statement(statement)
	}
}

func (w *printer) statement(p *Program) {
	switch p.Kind {
	case Action:
		w.WriteString(Spell(p.Name))
	case Assertion:
		w.WriteString("assert " + p.Test.String())
	case Loop:
		w.block("while "+p.Test.String(), p.Parts[0])
	default:
		w.block("if "+p.Test.String(), p.Parts[0])
		if rest := statements(nil, p.Parts[1]); len(rest) == 1 && rest[0].Kind == Branch {
			w.WriteString(" else ")
			w.statement(rest[0])
		} else if len(rest) > 0 {
			w.block(" else", p.Parts[1])
		}
	}
}

func (w *printer) block(head string, body *Program) {
	w.WriteString(head + " {")
	w.depth++
	w.space(" ")
	w.sequence(body)
	w.depth--
	w.space(" ")
	w.WriteString("}")
}

func (t *Test) String() string { return t.within(Disjunction) }

// within returns the test as an operand of outer.
func (t *Test) within(outer Op) string {
	switch {
	case t.Op == Primitive:
		return Spell(t.Name)
	case t.Op == Negation:
		return "not " + t.Parts[0].within(Negation)
	case len(t.Parts) == 0:
		return [...]string{Disjunction: "false", Conjunction: "true"}[t.Op]
	}
	parts := make([]string, len(t.Parts))
	for i, part := range t.Parts {
		parts[i] = part.within(t.Op)
	}
	text := strings.Join(parts, [...]string{Disjunction: " or ", Conjunction: " and "}[t.Op])
	if t.Op < outer {
		return "(" + text + ")"
	}
	return text
}

// Spell returns a name as a program has it: in backquotes, unless it reads back
// without them. A name is not empty, and has no line end.
func Spell(name string) string {
	if read, problem := Parse(&source.File{Text: name}, source.Span{End: len(name)}); problem == nil && read.Name == name {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
