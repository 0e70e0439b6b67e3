package syntax

import (
	"strings"

	"lemmata/analysis/source"
)

func (p *parser) declaration() []*Decl {
	start := p.at
	switch t := p.peek(); {
	case t.is("IMPORTING"):
		return p.importing()
	case t.is("JUDGEMENT"), t.is("RECURSIVE"):
		decl := &Decl{}
		p.judgement(decl)
		decl.Span = p.spanFrom(start)
		return []*Decl{decl}
	case p.accept("CONVERSION"):
		p.judging = true
		p.list(func() { p.expr() })
		p.judging = false
		return nil
	case p.accept("AUTO_REWRITE"):
		p.list(p.rewriteName)
		return nil
	case !isIDOp(t):
		panic(source.Errorf(t.span(), source.Syntax, "no declaration starts with `%s`", source.Excerpt(t.text, 40)))
	}
	return p.named()
}

func (p *parser) rewriteName() {
	p.name()
	for p.accept("!") {
	}
	if p.accept(":") {
		if isFormulaWord(p.peek()) {
			p.next()
		} else {
			p.typeExpr()
		}
	}
}

func (p *parser) importing() (decls []*Decl) {
	start := p.at
	p.expect("IMPORTING")
	p.list(func() {
		decl := &Decl{Kind: Importing, Import: p.theoryName()}
		if p.accept("AS") {
			name := p.identifier()
			decl.Name, decl.NameSpan = name.text, name.span()
		}
		decls = append(decls, decl)
	})
	for _, decl := range decls {
		decl.Span = p.spanFrom(start)
	}
	return decls
}

func (p *parser) theoryName() *Name {
	if p.peek().class != identifier || p.atKeywordDeclaration() {
		p.unexpected("a theory")
	}
	return p.name()
}

// named reads `a, b [formals] (params): ...` and returns a declaration for each name.
func (p *parser) named() (decls []*Decl) {
	start := p.at
	var names []*token
	p.list(func() {
		name := p.idOp()
		for p.accept(".") {
			name = p.idOp()
		}
		names = append(names, name)
	})
	model := Decl{Formals: p.formals()}
	for p.peek().is("(") {
		model.Params = append(model.Params, p.bindings())
	}
	p.expect(":")
	if isDatatypeWord(p.peek()) {
		return p.datatype(names[0])
	}
	p.definition(&model)
	for _, name := range names {
		decl := model
		decl.Name, decl.NameSpan, decl.Span = name.text, name.span(), p.spanFrom(start)
		decls = append(decls, &decl)
	}
	if model.Kind == TypeDecl && model.Type != nil && model.Type.Kind == Enumeration {
		decls[0].Type = nil
		decls = append(decls, p.enumeration(names[0], decls[0], model.Type.Bindings)...)
	}
	return decls
}

// definition reads what follows the colon.
func (p *parser) definition(d *Decl) {
	switch t := p.peek(); {
	case isFormulaWord(t):
		d.Kind, d.Keyword = Formula, p.next().text
		d.Body = p.expr()
	case t.is("JUDGEMENT"), t.is("RECURSIVE") && p.ahead(1).is("JUDGEMENT"):
		p.judgement(d)
	case p.accept("VAR"):
		d.Kind, d.Type = Variable, p.typeExpr()
	case p.accept("TYPE"):
		p.typeDefinition(d)
	case p.accept("THEORY"):
		p.accept("=")
		d.Kind, d.Import = Importing, p.theoryName()
	case p.accept("LIBRARY"):
		if p.accept("="); p.peek().class != quoted {
			p.unexpected("a path in quotes")
		}
		d.Kind, d.Keyword = Library, strings.Trim(p.next().text, `"`)
	case t.class == identifier && strings.EqualFold(t.text, "_UNIT"):
		p.next()
		p.expect("=")
		d.Kind, d.Body = Constant, p.expr()
	default:
		p.constant(d)
	}
}

func (p *parser) typeDefinition(d *Decl) {
	d.Kind = TypeDecl
	switch {
	case p.adjacent("<", ":"):
		p.at += 2
		d.Keyword = "FROM"
	case p.accept("FROM"):
		d.Keyword = "FROM"
	case !p.accept("="):
		return
	}
	if d.Type = p.typeExpr(); p.accept("CONTAINING") {
		p.expr()
	}
}

func (p *parser) constant(d *Decl) {
	if t := p.peek(); t.is("RECURSIVE") || t.is("INDUCTIVE") {
		d.Keyword = t.text
	}
	recursive := p.accept("RECURSIVE")
	defined := recursive || p.accept("MACRO") || p.accept("INDUCTIVE") || p.accept("COINDUCTIVE") || p.accept("CORECURSIVE")
	d.Kind, d.Type = Constant, p.typeExpr()
	if defined || p.peek().is("=") {
		p.expect("=")
		d.Body = p.expr()
	}
	if recursive {
		p.expect("MEASURE")
		if p.expr(); p.accept("BY") {
			p.expr()
		}
	}
}

// judgement gives d the subjects as its body, in a tuple if there are several.
func (p *parser) judgement(d *Decl) {
	p.accept("RECURSIVE")
	p.expect("JUDGEMENT")
	start := p.at
	var subjects []*Expr
	p.judging = true
	p.list(func() { subjects = append(subjects, p.actual()) })
	p.judging = false
	if d.Kind, d.Body = Judgement, subjects[0]; len(subjects) > 1 {
		d.Body = p.node(start, Tuple, subjects...)
	}
	if d.Keyword = "SUBTYPE_OF"; !p.accept(d.Keyword) {
		d.Keyword = "HAS_TYPE"
		p.expect(d.Keyword)
	}
	d.Type = p.typeExpr()
}
