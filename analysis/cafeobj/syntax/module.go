package syntax

import (
	"strings"

	"lemmata/analysis/source"
)

// maxNesting bounds how deeply module expressions may nest.
const maxNesting = 100

func (p *parser) module() *Module {
	start := p.at
	module := &Module{AcceptsCongruence: p.acceptsCongruence}
	// A slip in the heading costs the heading, not the whole body.
	module.Body = p.statement(nil, func() Node {
		p.heading(module)
		return nil
	})
	for depth := 1; depth > 0; {
		switch t := p.peek(); {
		case p.done() || opensItem(t.Text):
			if module.Name.Text != "" && (len(module.Body) == 0 || !isBroken(module.Body[len(module.Body)-1])) {
				p.report(module.Name.Span(), "the module %s needs a `}` at its end", module.Name.Text)
			}
			depth = 0
		case p.accept("}"):
			depth--
		case keywords[t.Text] == sectionWord && p.ahead(1).Text == "{":
			p.at += 2
			depth++
		default:
			module.Body = p.statement(module.Body, p.moduleStatement)
		}
	}
	module.Extent = p.extentFrom(start)
	return module
}

func isBroken(node Node) bool {
	_, broken := node.(*Broken)
	return broken
}

func (p *parser) heading(module *Module) {
	module.Tight = strings.HasSuffix(p.next().Text, "!")
	module.Name = p.name("a module name")
	for !p.accept("{") {
		switch {
		case p.accept("principal-sort"), p.accept("psort"):
			module.Principal = new(p.name("a sort"))
		case p.accept("("):
			module.Parameters = append(module.Parameters, p.parameters()...)
		default:
			p.unexpected("`{`")
		}
	}
}

func (p *parser) parameters() (parameters []Parameter) {
	for more := true; more; more = p.accept(",") {
		if keywords[p.peek().Text] == importWord && p.ahead(1).Text != "::" {
			p.next()
		}
		names := Tokens{p.name("a parameter")}
		for p.atName() {
			names = append(names, p.next())
		}
		p.expect("::")
		theory := p.moduleExpr()
		for _, name := range names {
			parameters = append(parameters, Parameter{name, theory})
		}
	}
	p.expect(")")
	return parameters
}

func (p *parser) moduleStatement() Node {
	if node := p.declaration(); node != nil {
		return node
	}
	switch t := p.peek(); {
	case keywords[t.Text] == letWord:
		return p.let()
	case isString(t.Text), t.Text == ".":
		p.next()
	case t.Text == "ev", t.Text == "evq", t.Text == "lisp", t.Text == "lispq":
		p.notRun()
		p.skipLine()
	default:
		p.fail(t.Span(), "`%s` opens no declaration", source.Excerpt(t.Text, 40))
	}
	return nil
}

func (p *parser) importOf(start int) *Import {
	if p.accept("as") {
		p.name("a name")
	}
	p.expect("(")
	module := p.moduleExpr()
	p.expect(")")
	return &Import{Extent: p.extentFrom(start), Module: module}
}

func (p *parser) checkNesting(depth int) {
	if depth > maxNesting {
		p.fail(p.peek().Span(), "module expressions may nest %d deep at most", maxNesting)
	}
}

func (p *parser) moduleExpr() ModuleExpr {
	p.depth++
	p.checkNesting(p.depth)
	start := p.at
	parts := []ModuleExpr{p.moduleTerm()}
	for p.accept("+") {
		parts = append(parts, p.moduleTerm())
	}
	p.depth--
	if len(parts) == 1 {
		return parts[0]
	}
	return &Sum{Extent: p.extentFrom(start), Parts: parts}
}

func (p *parser) moduleTerm() ModuleExpr {
	start := p.at
	var expr ModuleExpr
	if p.accept("(") {
		expr = p.moduleExpr()
		p.expect(")")
	} else {
		expr = &ModuleName{p.finalName("a module name")}
	}
	for depth := p.depth; ; depth++ {
		p.checkNesting(depth)
		switch {
		case p.accept("("):
			arguments := p.arguments()
			expr = &Instance{Extent: p.extentFrom(start), Module: expr, Arguments: arguments}
		case p.peek().Text == "*" && p.ahead(1).Text == "{":
			p.next()
			mapping := p.mapping()
			expr = &Renaming{Extent: p.extentFrom(start), Module: expr, Mapping: mapping}
		default:
			return expr
		}
	}
}

// finalName reads a name that a period may follow.
func (p *parser) finalName(what string) Token {
	name := p.name(what)
	if strings.HasSuffix(name.Text, ".") {
		p.gluedPeriod(name)
	}
	return name
}

func (p *parser) arguments() (arguments []Argument) {
	for more := true; more; more = p.accept(",") {
		var argument Argument
		if p.ahead(1).Text == "<=" {
			argument.Parameter = p.next()
			p.next()
		}
		start := p.at
		view := &View{}
		if p.accept("view") {
			if p.accept("from") {
				view.From = p.moduleExpr()
			}
			p.expect("to")
		}
		if view.To = p.moduleExpr(); p.peek().Text == "{" {
			view.Mapping = p.mapping()
		}
		view.Extent, argument.View = p.extentFrom(start), view
		arguments = append(arguments, argument)
	}
	p.expect(")")
	return arguments
}

func (p *parser) namedView() *View {
	start := p.at
	p.next()
	view := &View{Name: p.name("a view name")}
	p.expect("from")
	view.From = p.moduleExpr()
	p.expect("to")
	view.To = p.moduleExpr()
	view.Mapping = p.mapping()
	view.Extent = p.extentFrom(start)
	return view
}

func (p *parser) mapping() (mapping Mapping) {
	p.expect("{")
	for !p.accept("}") {
		switch word := p.peek().Text; {
		case word == ",", word == ".":
			p.next()
		case word == "sort", word == "hsort":
			p.next()
			from := p.name("a sort")
			p.expect("->")
			mapping.Sorts = append(mapping.Sorts, [2]Token{from, p.name("a sort")})
		case word == "op", word == "bop":
			p.next()
			from := p.mappedOp()
			p.expect("->")
			mapping.Ops = append(mapping.Ops, [2]Tokens{from, p.mappedOp()})
		case keywords[word] == variableWord:
			mapping.Variables = append(mapping.Variables, p.variables())
		default:
			p.unexpected("`sort`, `op` or `}`")
		}
	}
	return mapping
}

// mappedOp reads one side of `op f -> g`, which may itself hold commas.
func (p *parser) mappedOp() Tokens {
	opensEntry := func(t Token) bool {
		switch t.Text {
		case "sort", "hsort", "op", "bop", "var", "vars", "}":
			return true
		}
		return false
	}
	start := p.at
	for depth := 0; !p.done() && (!p.peek().StartsLine || !opensItem(p.peek().Text) || p.at == start); p.at++ {
		t := p.peek()
		if depth <= 0 && (t.Text == "->" || opensEntry(t) || (t.Text == "," || t.Text == ".") && opensEntry(p.ahead(1))) {
			break
		}
		depth += nesting(t.Text)
	}
	if p.at == start {
		p.unexpected("an operator")
	}
	return p.tokens[start:p.at]
}
