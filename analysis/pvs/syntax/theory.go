package syntax

import "lemmata/analysis/source"

func (p *parser) atTheory() bool {
	if t := p.peek(); t.class != identifier || !t.startsLine {
		return false
	}
	n := p.afterBrackets(1)
	return p.ahead(n).is(":") && (p.ahead(n+1).is("THEORY") && !p.ahead(n+2).is("=") || isDatatypeWord(p.ahead(n+1)))
}

func isDatatypeWord(t *token) bool { return t.is("DATATYPE") || t.is("CODATATYPE") }

// theory adds itself to the file first, so that an error loses none of it.
func (p *parser) theory(file *File) {
	start := p.at
	name := p.identifier()
	theory := &Theory{Name: name.text}
	defer func() { theory.Span = p.spanFrom(start) }()
	if problem := p.attempt(func() { p.heading(theory) }); problem != nil {
		if p.skipUntil(start, func() bool { return p.peek().is("BEGIN") || p.atTheory() }); !p.peek().is("BEGIN") {
			panic(problem)
		}
		p.report(problem)
	}
	file.Theories = append(file.Theories, theory)
	if isDatatypeWord(p.peek()) {
		theory.Datatype = true
		theory.Decls = append(theory.Decls, p.datatype(name)...)
		return
	}
	p.expect("BEGIN")
	theory.Decls = append(theory.Decls, p.declarations("END")...)
	p.end(name)
}

func (p *parser) end(name *token) {
	if !p.accept("END") {
		panic(source.Errorf(name.span(), source.Syntax, "%s needs `END %s`", name.text, name.text))
	}
	if last := p.identifier(); last.text != name.text {
		p.report(source.Errorf(last.span(), source.Syntax, "this `END` closes %s", name.text))
	}
}

func (p *parser) heading(theory *Theory) {
	theory.Decls = p.formals()
	p.expect(":")
	if isDatatypeWord(p.peek()) {
		return
	}
	p.expect("THEORY")
	if p.accept("EXPORTING") {
		theory.Exporting = p.exporting()
	}
	if !p.peek().is("BEGIN") {
		p.unexpected("`BEGIN`")
	}
}

// formals reads the parameters in square brackets, if there are any.
func (p *parser) formals() (decls []*Decl) {
	if !p.accept("[") {
		return nil
	}
	p.list(func() {
		for p.accept("(") {
			if !p.peek().is("IMPORTING") {
				decls = append(decls, p.named()...)
			}
			decls = append(decls, p.importing()...)
			p.expect(")")
		}
		decls = append(decls, p.named()...)
	})
	p.expect("]")
	for _, decl := range decls {
		decl.Formal = true
	}
	return decls
}

func (p *parser) exporting() *Exporting {
	e := &Exporting{All: p.accept("ALL")}
	if !e.All || p.accept("BUT") {
		p.list(func() {
			e.Names = append(e.Names, p.name().ID)
			if p.accept(":") && !p.accept("TYPE") && !p.accept("FORMULA") {
				p.simpleType()
			}
		})
	}
	if p.accept("WITH") {
		if e.AllTheories = p.accept("ALL") || p.accept("CLOSURE"); !e.AllTheories {
			p.list(func() { e.Theories = append(e.Theories, p.name().ID) })
		}
	}
	return e
}

// declarations reads up to the keyword that ends them.
func (p *parser) declarations(last string) (decls []*Decl) {
	for {
		start, t := p.at, p.peek()
		switch {
		case t.is(last), t.is("END"), t.class == endOfText, p.atTheory() && p.ahead(p.afterBrackets(1)+1).is("THEORY"):
			return decls
		case p.accept(";"):
		case last == "END" && p.accept("ASSUMING"):
			decls = append(decls, p.assuming()...)
		default:
			if problem := p.attempt(func() { decls = append(decls, p.declaration()...) }); problem != nil {
				p.report(problem)
				decls = append(decls, p.salvage(start)...)
			}
		}
	}
}

func (p *parser) assuming() []*Decl {
	decls := p.declarations("ENDASSUMING")
	if problem := p.attempt(func() { p.expect("ENDASSUMING") }); problem != nil {
		p.report(problem)
	}
	for _, decl := range decls {
		decl.Assuming = true
	}
	return decls
}

// salvage skips a declaration that has an error. If it is a formula, it is
// still a goal, without a body.
func (p *parser) salvage(start int) []*Decl {
	name := &p.tokens[start]
	column := func(t *token) int { return len(p.file.Indent(int(t.start))) }
	p.skipUntil(start, func() bool {
		t := p.peek()
		if t.is("END") || t.is("ENDASSUMING") || t.is("IMPORTING") || p.atKeywordDeclaration() {
			return true
		}
		return t.startsLine && t.class == identifier && column(t) <= column(name) && p.ahead(p.afterBrackets(1)).is(":")
	})
	if start+2 < p.at && p.tokens[start+1].is(":") && isFormulaWord(&p.tokens[start+2]) {
		return []*Decl{{Kind: Formula, Name: name.text, NameSpan: name.span(), Span: p.spanFrom(start), Keyword: p.tokens[start+2].text}}
	}
	return nil
}

func isFormulaWord(t *token) bool { return t.class == mark && formulaKeywords[t.text] != "" }

// atKeywordDeclaration reports whether a line opens with what can only be a
// declaration, such as `name: LEMMA`.
func (p *parser) atKeywordDeclaration() bool {
	if t := p.peek(); t.class != identifier || !t.startsLine {
		return false
	}
	n := 1
	for p.ahead(n).is(",") && p.ahead(n+1).class == identifier && n < 64 {
		n += 2
	}
	word := p.ahead(n + 1)
	return p.ahead(n).is(":") && (isFormulaWord(word) || word.is("VAR") || word.is("JUDGEMENT"))
}
