package syntax

import (
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// declaration reads what may stand in a module, or returns nil if the next
// word opens no such thing.
func (p *parser) declaration() Node {
	start := p.at
	switch keywords[p.peek().Text] {
	case importWord:
		p.next()
		return p.importOf(start)
	case sortsWord:
		return p.sorts()
	case operatorWord:
		return p.operators()
	case variableWord:
		return p.variables()
	case equationWord:
		return p.equation()
	}
	return nil
}

func (p *parser) sorts() *Sorts {
	start := p.at
	sorts := &Sorts{Hidden: p.accept("*")}
	p.expect("[")
	for more := true; more; more = p.accept(",") || p.accept(";") {
		var chain []Tokens
		for above := true; above; above = p.accept("<") {
			level := Tokens{p.name("a sort")}
			for p.atName() {
				level = append(level, p.next())
			}
			chain = append(chain, level)
		}
		sorts.Chains = append(sorts.Chains, chain)
	}
	p.expect("]")
	if sorts.Hidden {
		p.expect("*")
	}
	p.accept(".")
	sorts.Extent = p.extentFrom(start)
	return sorts
}

func (p *parser) variables() *Variables {
	start := p.at
	p.next()
	variables := &Variables{Names: Tokens{p.name("a variable")}}
	for p.atName() {
		variables.Names = append(variables.Names, p.next())
	}
	p.expect(":")
	variables.Sort = p.finalName("a sort")
	p.accept(".")
	variables.Extent = p.extentFrom(start)
	return variables
}

func (p *parser) operators() *Operators {
	start := p.at
	keyword := p.next().Text
	ops := &Operators{Behavioural: keyword[0] == 'b', Names: p.opNames(strings.HasSuffix(keyword, "s"))}
	predicate := !strings.Contains(keyword, "op")
	for p.atName() && (!predicate || keywords[p.peek().Text] == notKeyword) {
		ops.Args = append(ops.Args, p.next())
	}
	if predicate {
		ops.Result = Token{Text: "Bool", Offset: p.tokens[start].Offset}
	} else {
		p.expect("->")
		ops.Result = p.finalName("a sort")
	}
	if p.accept("{") {
		ops.Attributes = p.attributes()
	}
	p.accept(".")
	ops.Extent = p.extentFrom(start)
	return ops
}

// opNames reads up to and including the colon. Where there are several names,
// blanks outside parentheses part them.
func (p *parser) opNames(several bool) []OpName {
	var names []OpName
	start, depth := p.at, 0
	for {
		t := p.peek()
		// In a name such as `_ : _`, a colon is followed by a hole.
		final := t.Text == ":" && depth == 0 && !strings.HasPrefix(p.ahead(1).Text, "_")
		if p.done() || t.Text == "." && p.ahead(1).StartsLine || t.StartsLine && p.at > start && keywords[t.Text] != notKeyword && !several {
			p.unexpected("`:`")
		}
		if p.at > start && (final || several && depth == 0 && t.Offset > p.last().Span().End) {
			names = append(names, OpName{p.extentFrom(start), Form(p.tokens[start:p.at])})
			p.checkColon(p.tokens[start:p.at])
			start = p.at
		}
		if final {
			if len(names) == 0 {
				p.unexpected("an operator name")
			}
			p.next()
			return names
		}
		if t.Text == "(" || t.Text == ")" {
			depth += nesting(t.Text)
		}
		p.next()
	}
}

// checkColon warns of a name such as _:_, which the interpreter ends at its colon.
func (p *parser) checkColon(name Tokens) {
	if name[0].Text != "(" && slices.Contains(Form(name), ":") {
		span := name.Span()
		d := source.Warningf(span, source.Syntax, "CafeOBJ ignores this declaration: a name with `:` in it needs parentheses")
		d.With("Add the parentheses", span, "("+p.text[span.Start:span.End]+")")
		p.diagnostics = append(p.diagnostics, *d)
	}
}

// Form splits the name of an operator into keywords and holes.
func Form(name Tokens) []string {
	if len(name) > 2 && name[0].Text == "(" && name[len(name)-1].Text == ")" {
		name = name[1 : len(name)-1]
	}
	var form []string
	for _, t := range name {
		for i, keyword := range strings.Split(t.Text, "_") {
			if i > 0 {
				form = append(form, "_")
			}
			if keyword != "" {
				form = append(form, keyword)
			}
		}
	}
	return form
}

func (p *parser) attributes() (attributes []Attribute) {
	for !p.accept("}") {
		if p.accept(",") {
			continue
		}
		name := p.name("an attribute or `}`")
		word, attached, valued := strings.Cut(name.Text, ":")
		attribute := Attribute{Name: Token{Text: word, Offset: name.Offset}}
		switch {
		case attached != "":
			attribute.Value = Tokens{{Text: attached, Offset: name.Offset + len(word) + 1}}
		case valued || p.accept(":") || word == "metadata":
			attribute.Value = p.attributeValue()
		}
		attributes = append(attributes, attribute)
	}
	return attributes
}

func (p *parser) attributeValue() Tokens {
	if !p.accept("(") {
		return Tokens{p.name("a value")}
	}
	start := p.at
	for p.atName() {
		p.next()
	}
	p.expect(")")
	return p.tokens[start : p.at-1]
}

func (p *parser) equation() *Equation {
	start := p.at
	keyword := p.next()
	kind, behavioural := strings.CutPrefix(keyword.Text, "b")
	equation := &Equation{Behavioural: behavioural, Transition: !strings.HasSuffix(kind, "q")}
	body := equation.takeAttributes(equation.takeLabels(p.untilPeriod("equation")))
	equation.Extent = p.extentFrom(start)

	arrow := "="
	if equation.Transition {
		arrow = "=>"
	}
	at := body.Index(arrow)
	if at <= 0 || at == len(body)-1 {
		p.malformed(equation, "`%s` needs a term on each side of `%s`", keyword.Text, arrow)
	}
	equation.Left, equation.Right = body[:at], body[at+1:]
	if kind[0] == 'c' {
		switch at = equation.Right.Index("if"); {
		case at == 0 && slices.ContainsFunc(equation.Right, func(t Token) bool { return t.Text == "then" }):
			p.unbracketedIf(equation, keyword)
		case at <= 0 || at == len(equation.Right)-1:
			p.malformed(equation, "`%s` needs a right side, `if` and a condition", keyword.Text)
		}
		equation.Right, equation.Condition = equation.Right[:at], equation.Right[at+1:]
	}
	return equation
}

func (p *parser) unbracketedIf(equation *Equation, keyword Token) {
	problem := source.Errorf(equation.Span(), source.Syntax, "`%s` splits at its first `if`: put `if ... fi` in parentheses", keyword.Text)
	for i, t := range equation.Right[:len(equation.Right)-1] {
		if span := equation.Right[:i+1].Span(); t.Text == "fi" && equation.Right[i+1].Text == "if" {
			problem.With("Put `if ... fi` in parentheses", span, "("+p.text[span.Start:span.End]+")")
		}
	}
	if !p.flawed {
		p.diagnostics = append(p.diagnostics, *problem)
	}
	panic(abandoned{})
}

// malformed gives an equation up, with a message unless it has had one.
func (p *parser) malformed(equation *Equation, format string, args ...any) {
	if p.flawed {
		panic(abandoned{})
	}
	p.fail(equation.Span(), format, args...)
}

// takeLabels reads a leading `[label :nonexec] :` and returns the rest.
func (e *Equation) takeLabels(body Tokens) Tokens {
	end := slices.IndexFunc(body, func(t Token) bool { return t.Text == "]" })
	if end < 0 || end+1 == len(body) || body[0].Text != "[" || body[end+1].Text[0] != ':' {
		return body
	}
	for _, label := range body[1:end] {
		switch {
		case label.Text == ":nonexec", label.Text == ":non-exec":
			e.NonExec = true
		case label.Text[0] != ':' && label.Text != ",":
			e.Labels = append(e.Labels, label)
		}
	}
	colon, rest := body[end+1], body[end+2:]
	if colon.Text == ":" {
		return rest
	}
	return append(Tokens{{Text: colon.Text[1:], Offset: colon.Offset + 1}}, rest...)
}

// takeAttributes reads CafeInMaude's trailing `{owise}` and returns the rest.
func (e *Equation) takeAttributes(body Tokens) Tokens {
	if len(body) < 3 || body[len(body)-1].Text != "}" {
		return body
	}
	for i := len(body) - 3; i >= 0; i-- {
		if body[i].Text != "{" {
			continue
		}
		if first := body[i+1].Text; first != "owise" && first != "nonexec" && first != "metadata" {
			break
		}
		for _, t := range body[i:] {
			e.Otherwise = e.Otherwise || t.Text == "owise"
			e.NonExec = e.NonExec || t.Text == "nonexec"
		}
		return body[:i]
	}
	return body
}
