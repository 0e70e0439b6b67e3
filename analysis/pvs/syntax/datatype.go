package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

type constructor struct {
	name, recogniser string
	fields           []field
}

type field struct {
	name, typeText string
	written        *Expr
}

func exported(constructors []constructor) []Constructor {
	all := make([]Constructor, len(constructors))
	for i, c := range constructors {
		all[i] = Constructor{Name: c.name, Recogniser: c.recogniser}
		for _, f := range c.fields {
			all[i].Fields = append(all[i].Fields, Binding{Name: f.name, Type: f.written})
		}
	}
	return all
}

// datatype reads from the keyword to the end, and returns what PVS generates.
func (p *parser) datatype(name *token) (decls []*Decl) {
	inductive := p.next().text == "DATATYPE"
	var subtypes []string
	if p.accept("WITH") {
		p.expect("SUBTYPES")
		p.list(func() { subtypes = append(subtypes, p.identifier().text) })
	}
	p.expect("BEGIN")
	var constructors []constructor
	for !p.peek().is("END") {
		switch {
		case p.accept(";"):
		case p.peek().is("IMPORTING"):
			decls = append(decls, p.importing()...)
		case p.accept("ASSUMING"):
			decls = append(decls, p.assuming()...)
		case p.ahead(1).is(":") && p.ahead(2).is("THEORY"):
			decls = append(decls, p.named()...)
		default:
			constructors = append(constructors, p.constructor())
		}
	}
	p.end(name)
	lines := []string{name.text + ": TYPE"}
	for _, subtype := range subtypes {
		lines = append(lines, subtype+": TYPE FROM "+name.text)
	}
	lines = append(lines, operations(name.text, constructors)...)
	lines = append(lines, axioms(name.text, constructors)...)
	if inductive {
		lines = append(lines, induction(name.text, subtypes, constructors),
			fmt.Sprintf("subterm, <<: [%[1]s, %[1]s -> boolean]", name.text),
			fmt.Sprintf("%[1]s_well_founded: AXIOM strict_well_founded?[%[1]s](<<)", name.text))
	}
	generated := p.generate(name, lines)
	if len(generated) > 0 {
		generated[0].Constructors = exported(constructors)
	}
	return append(decls, generated...)
}

func (p *parser) constructor() constructor {
	c := constructor{name: p.idOp().text}
	if p.accept("(") {
		p.list(func() {
			first := len(c.fields)
			p.list(func() { c.fields = append(c.fields, field{name: p.idOp().text}) })
			p.expect(":")
			written := p.typeExpr()
			for i := first; i < len(c.fields); i++ {
				c.fields[i].typeText, c.fields[i].written = p.file.Slice(written.Span), written
			}
		})
		p.expect(")")
	}
	p.expect(":")
	if c.recogniser = p.idOp().text; p.accept(":") {
		p.identifier()
	}
	return c
}

func (p *parser) enumeration(name *token, decl *Decl, constants []Binding) []*Decl {
	var constructors []constructor
	for _, constant := range constants {
		constructors = append(constructors, constructor{name: constant.Name, recogniser: constant.Name + "?"})
	}
	decl.Constructors = exported(constructors)
	return p.generate(name, operations(name.text, constructors))
}

// generate parses each line as a declaration that stands where name does. Its
// own name is where that is first written, if the type has it written.
func (p *parser) generate(name *token, lines []string) (decls []*Decl) {
	written := map[string]source.Span{}
	for i := p.at - 1; i >= 0 && p.tokens[i].start >= name.start; i-- {
		written[p.tokens[i].text] = p.tokens[i].span()
	}
	for _, line := range lines {
		p := parser{file: source.NewFile("", line), tokens: lex(line)}
		var made []*Decl
		// A constructor such as + gives names that are none; PVS spells those otherwise.
		if p.attempt(func() { made = p.named() }) == nil && p.peek().class == endOfText {
			for _, decl := range made {
				decl.NameSpan, decl.Span, decl.Generated = cmp.Or(written[decl.Name], name.span()), name.span(), line
			}
			decls = append(decls, made...)
		}
	}
	return decls
}

func (c constructor) each(format func(field) string, separator string) string {
	texts := make([]string, len(c.fields))
	for i, f := range c.fields {
		texts[i] = format(f)
	}
	return strings.Join(texts, separator)
}

// applied returns the constructor on its fields, each written by format.
func (c constructor) applied(format func(field) string) string {
	if len(c.fields) == 0 {
		return c.name
	}
	return c.name + "(" + c.each(format, ", ") + ")"
}

func declared(f field) string { return f.name + ": " + f.typeText }

func variable(f field) string { return f.name + "_var" }

// forall binds a variable for each field.
func (c constructor) forall() string {
	if len(c.fields) == 0 {
		return ""
	}
	return "FORALL (" + c.each(func(f field) string { return variable(f) + ": " + f.typeText }, ", ") + "): "
}

func operations(name string, constructors []constructor) (lines []string) {
	for _, c := range constructors {
		lines = append(lines, fmt.Sprintf("%s: [%s -> boolean]", c.recogniser, name), fmt.Sprintf("%s: %s", c.applied(declared), name))
		for _, f := range c.fields {
			if accessor := fmt.Sprintf("%s: [%s -> %s]", f.name, name, f.typeText); !slices.Contains(lines, accessor) {
				lines = append(lines, accessor)
			}
		}
	}
	return lines
}

func axioms(name string, constructors []constructor) (lines []string) {
	var cases []string
	for _, c := range constructors {
		cases = append(cases, c.recogniser+"(x)")
		same := c.each(func(f field) string { return fmt.Sprintf("%[1]s(x) = %[1]s(y)", f.name) }, " AND ")
		if same != "" {
			same += " IMPLIES "
			lines = append(lines, fmt.Sprintf("%s_%s_eta: AXIOM FORALL (x: (%s)): %s = x",
				name, c.name, c.recogniser, c.applied(func(f field) string { return f.name + "(x)" })))
		}
		lines = append(lines, fmt.Sprintf("%s_%s_extensionality: AXIOM FORALL (x, y: (%s)): %sx = y", name, c.name, c.recogniser, same))
		for _, f := range c.fields {
			lines = append(lines, fmt.Sprintf("%s_%s_%s: AXIOM %s%s(%s) = %s", name, f.name, c.name, c.forall(), f.name, c.applied(variable), variable(f)))
		}
	}
	return append(lines, fmt.Sprintf("%[1]s_inclusive: AXIOM FORALL (x: %[1]s): %s", name, strings.Join(cases, " OR ")))
}

func induction(name string, subtypes []string, constructors []constructor) string {
	var steps []string
	for _, c := range constructors {
		step := c.forall()
		for _, f := range c.fields {
			if f.typeText == name || slices.Contains(subtypes, f.typeText) {
				step += "p(" + variable(f) + ") IMPLIES "
			}
		}
		steps = append(steps, "("+step+"p("+c.applied(variable)+"))")
	}
	return fmt.Sprintf("%[1]s_induction: AXIOM FORALL (p: [%[1]s -> boolean]): %s IMPLIES (FORALL (x: %[1]s): p(x))", name, strings.Join(steps, " AND "))
}
