package syntax

import "strconv"

// construct reads an expression that a keyword or a bracket opens, or returns nil.
func (p *parser) construct() *Expr {
	start := p.at
	word := p.next().text
	switch word {
	case "(":
		return p.node(start, Tuple, p.items(nil, ")")...)
	case "(:", "[:", "{:":
		return p.node(start, List, p.items(nil, map[string]string{"(:": ":)", "[:": ":]", "{:": ":}"}[word])...)
	case "(#":
		return p.record(start)
	case "{":
		return p.set(start)
	case "`":
		field := &Name{ID: "`" + p.field()}
		p.instance(field)
		e := p.node(start, NameExpr)
		e.Name = field
		return e
	case "FORALL", "EXISTS", "LAMBDA":
		return p.binder(start, word)
	case "LET":
		bindings := p.letBindings(true)
		p.expect("IN")
		e := p.node(start, Let, p.expr())
		e.Bindings = bindings
		return e
	case "IF":
		if startsOperand(p.peek()) || isIDOp(p.peek()) {
			return p.conditional(start)
		}
	case "CASES":
		return p.cases(start)
	case "COND":
		return p.cond(start)
	case "TABLE":
		return p.table(start)
	}
	p.at = start
	return nil
}

func (p *parser) conditional(start int) *Expr {
	args := []*Expr{p.expr()}
	if first := args[0]; first.Kind == Tuple && len(first.Args) == 3 && !p.peek().is("THEN") {
		return p.node(start, Conditional, first.Args...) // IF(a, b, c)
	}
	p.expect("THEN")
	for args = append(args, p.expr()); p.accept("ELSIF"); {
		args = append(args, p.expr())
		p.expect("THEN")
		args = append(args, p.expr())
	}
	p.expect("ELSE")
	args = append(args, p.expr())
	p.expect("ENDIF")
	return p.node(start, Conditional, args...)
}

func (p *parser) cond(start int) *Expr {
	var args []*Expr
	p.list(func() {
		if !p.accept("ELSE") {
			args = append(args, p.expr())
		}
		p.expect("->")
		args = append(args, p.expr())
	})
	p.expect("ENDCOND")
	return p.node(start, Conditional, args...)
}

func (p *parser) cases(start int) *Expr {
	args := []*Expr{p.expr()}
	p.expect("OF")
	p.list(func() {
		first := p.at
		constructor := p.name().ID
		var bindings []Binding
		if p.peek().is("(") {
			bindings = p.bindings()
		}
		p.expect(":")
		selection := p.node(first, Binder, p.expr())
		selection.Text, selection.Bindings = constructor, bindings
		args = append(args, selection)
	})
	if p.accept("ELSE") {
		args = append(args, p.expr())
	}
	p.expect("ENDCASES")
	return p.node(start, Cases, args...)
}

// table keeps the cells but not their layout.
func (p *parser) table(start int) *Expr {
	tabulating := p.tabulating
	p.tabulating = true
	var cells []*Expr
	for !p.accept("ENDTABLE") {
		switch {
		case p.adjacent("|", "["), p.adjacent("]", "|"), p.adjacent("]", "||"):
			p.at += 2
		case p.accept("|"), p.accept("||"), p.accept(","), p.accept("ELSE"):
		case p.peek().is("|-"): // a cell that opens with a minus
			p.peek().text = "-"
		default:
			cells = append(cells, p.expr())
		}
	}
	p.tabulating = tabulating
	return p.node(start, Table, cells...)
}

func (p *parser) binder(start int, operator string) *Expr {
	var bindings []Binding
	for more := true; more; more = p.accept(",") || !p.peek().is(":") && !p.peek().is("->") {
		switch {
		case p.peek().is("("):
			bindings = append(bindings, p.bindings()...)
		case len(bindings) > 0 && (!isIDOp(p.peek()) || p.atKeywordDeclaration()):
			p.unexpected("`:`")
		default:
			bindings = append(bindings, bindingOf(p.idOp()))
		}
	}
	if p.accept("->") {
		p.typeExpr()
	}
	p.expect(":")
	e := p.node(start, Binder, p.expr())
	e.Text, e.Bindings = operator, bindings
	return e
}

// set reads {x: T | p}, or an enumeration {a, b}.
func (p *parser) set(start int) *Expr {
	var bindings []Binding
	for more := true; more; more = p.accept(",") || p.peek().is("(") {
		if p.peek().is("(") {
			bindings = append(bindings, p.bindings()...)
		} else if bindings = append(bindings, bindingOf(p.idOp())); p.accept(":") {
			shareType(bindings, p.typeExpr())
		}
	}
	if p.accept("->") {
		p.typeExpr()
	}
	kind, args := Enumeration, []*Expr(nil)
	if !p.accept("}") {
		p.expect("|")
		kind, args = Binder, p.items(nil, "}")
	}
	if kind == Binder && len(args) != 1 {
		p.unexpected("one formula between `|` and `}`")
	}
	e := p.node(start, kind, args...)
	e.Text, e.Bindings = "SET", bindings
	return e
}

func bindingOf(name *token) Binding { return Binding{Name: name.text, Offset: int(name.start)} }

// shareType gives a type to the last bindings that have none: in `x, y: T` it
// is that of both.
func shareType(bindings []Binding, t *Expr) {
	for i := len(bindings) - 1; i >= 0 && bindings[i].Type == nil; i-- {
		bindings[i].Type = t
	}
}

// bindings reads (x, y: T, z: U | p, (v, w: V)).
func (p *parser) bindings() (bindings []Binding) {
	judging := p.judging
	p.judging = false
	p.descend()
	p.expect("(")
	grouped := 0
	p.list(func() {
		if p.peek().is("(") {
			bindings = append(bindings, p.bindings()...)
			grouped = len(bindings)
			return
		}
		binding := bindingOf(p.idOp())
		if p.accept("!") { // the prover prints Skolem constants here too
			p.field()
		}
		p.constrain(&binding)
		if binding.Type != nil {
			shareType(bindings[grouped:], binding.Type)
		}
		bindings = append(bindings, binding)
	})
	p.expect(")")
	p.judging = judging
	p.depth--
	return bindings
}

// constrain reads the `: T` and the `| p` that may follow a name.
func (p *parser) constrain(binding *Binding) {
	judging := p.judging
	if p.judging = false; p.accept(":") {
		binding.Type = p.typeExpr()
	}
	if p.accept("|") {
		binding.Predicate = p.expr()
	}
	p.judging = judging
}

// letBindings reads those of LET or of WHERE. Nothing ends the latter, so there
// a comma may belong to a list around it.
func (p *parser) letBindings(delimited bool) (bindings []Binding) {
	for {
		bindings = append(bindings, p.letBinding()...)
		n := 1
		if !p.ahead(n).is("(") {
			n++
		}
		if n = p.afterBrackets(n); !delimited && !p.ahead(n).is("=") && !p.ahead(n).is(":") || !p.accept(",") {
			return bindings
		}
	}
}

// letBinding makes a function a lambda, and each name of a tuple a projection.
func (p *parser) letBinding() (bindings []Binding) {
	start := p.at
	var parameters []Binding
	name := func() {
		binding := bindingOf(p.idOp())
		for p.peek().is("(") {
			parameters = append(parameters, p.bindings()...)
		}
		if p.accept(":") {
			binding.Type = p.typeExpr()
		}
		bindings = append(bindings, binding)
	}
	if p.accept("(") {
		p.list(name)
		p.expect(")")
	} else {
		name()
	}
	p.expect("=")
	value := p.expr()
	if len(parameters) > 0 {
		value = p.node(start, Binder, value)
		value.Text, value.Bindings, bindings[0].Type = "LAMBDA", parameters, nil
	}
	for i := range bindings {
		if bindings[i].Value = value; len(bindings) > 1 {
			bindings[i].Value = p.node(start, Field, value)
			bindings[i].Value.Text = strconv.Itoa(i + 1)
		}
	}
	return bindings
}
