package syntax

import "strings"

// typeExpr reads a type. Of `T WITH U`, which extends T, it keeps T.
func (p *parser) typeExpr() *Expr {
	t := p.simpleType()
	for p.peek().is("WITH") && (!p.ahead(1).is("[") || t.Kind == TupleType) {
		p.next()
		p.simpleType()
	}
	return t
}

func (p *parser) simpleType() *Expr {
	judging := p.judging
	p.judging = false
	p.descend()
	defer func() { p.judging, p.depth = judging, p.depth-1 }()
	if t := p.peek(); t.class == identifier && strings.EqualFold(t.text, "GHOST") && !p.ahead(1).startsLine && (p.ahead(1).class == identifier || p.ahead(1).is("[")) {
		p.next()
	}
	start := p.at
	switch t := p.peek(); {
	case p.accept("("):
		return p.node(start, Tuple, p.items(nil, ")")...)
	case p.accept("{"):
		return p.set(start)
	case p.accept("[#"):
		return p.recordType(start)
	case p.accept("FUNCTION"), p.accept("ARRAY"), t.is("["):
		return p.bracketedType(start)
	case t.class != identifier || p.atKeywordDeclaration():
		p.unexpected("a type")
	}
	name := p.nameExpr()
	if p.accept("(") {
		return p.node(start, Apply, p.items([]*Expr{name}, ")")...)
	}
	return name
}

func (p *parser) recordType(start int) *Expr {
	var fields []Binding
	for more := !p.peek().is("#]"); more; more = p.accept(",") || p.accept("+") {
		p.list(func() { fields = append(fields, bindingOf(p.identifier())) })
		p.expect(":")
		shareType(fields, p.typeExpr())
	}
	p.expect("#]")
	e := p.node(start, RecordType)
	e.Bindings = fields
	return e
}

func (p *parser) bracketedType(start int) *Expr {
	p.expect("[")
	kind := TupleType
	var parts []*Expr
	var dependent []Binding
	for more := !p.peek().is("]") && !p.peek().is("->"); more; more = p.accept(",") || p.accept("+") {
		var binding Binding
		if isIDOp(p.peek()) && p.ahead(1).is(":") {
			binding = bindingOf(p.next())
			p.next()
		}
		if parts = append(parts, p.typeExpr()); binding.Name != "" {
			binding.Type = parts[len(parts)-1]
			dependent = append(dependent, binding)
		}
	}
	if p.accept("->") {
		kind, parts = FunctionType, append(parts, p.typeExpr())
	}
	p.expect("]")
	e := p.node(start, kind, parts...)
	e.Bindings = dependent
	return e
}
