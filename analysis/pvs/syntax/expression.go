package syntax

import (
	"strings"

	"lemmata/analysis/source"
)

// levels lists the operators from the loosest to the tightest.
var levels = []struct {
	infix, prefix string
	toRight       bool
}{
	{},
	{infix: "|- |= ⊢ ⊨", toRight: true},
	{infix: "IFF", toRight: true},
	{infix: "IMPLIES WHEN", toRight: true},
	{infix: `OR \/ XOR ORELSE`, toRight: true},
	{infix: `AND /\ && ANDTHEN`, toRight: true},
	{prefix: "NOT ~"},
	{infix: "= /= =="},
	{infix: "< <= > >= << >> <<= >>= <| |>"},
	{infix: "WITH"},
	{infix: "WHERE"},
	{infix: "#"},
	{infix: "@@ ## ||"},
	{infix: "⊞ ⊟ ⊠ ≁ ∼ ≃ ≅ ≇ ≈ ≉ ≍ ≎ ≏ ≐ ≗ ≙ ≡ ⋈ ≤ ≥ ≦ ≧ ≨ ≩ ≪ ≫ ≮ ≯ ≰ ≱ ≺ ≻ ◁ ▷ ∈ ∉ ∋ ⊂ ⊃ ⊄ ⊅ ⊆ ⊇ ⊊ ⊋ ⊏ ⊐ ⊑ ⊒ • ← ↑ → ↓ ↝ ↦ ⇐ ⇑ ⇓ ∇ ⊣ ⊥ ⊩ ◯ ★ ✠"},
	{infix: "+ - ++ ~ ⊕ ⊖ ⨁ ± ∓ ∔ ⊎ ∪ ⊔ ⋁ ⋃"},
	{infix: "* / ** // ⊗ ⊙ ⊘ ⊛ ⨂ ⨀ × ÷ ∩ ⊓ ⋀ ⋂ √"},
	{prefix: "- + ◯ √"},
	{infix: "O ∘"},
	{infix: "::"},
	{prefix: "□ ◇ <>"},
	{infix: "^ ^^"},
}

var infixLevels, prefixLevels = func() (infix, prefix map[string]int) {
	infix, prefix = map[string]int{}, map[string]int{}
	for level, operators := range levels {
		for operator := range strings.FieldsSeq(operators.infix) {
			infix[operator] = level
		}
		for operator := range strings.FieldsSeq(operators.prefix) {
			prefix[operator] = level
		}
	}
	return infix, prefix
}()

// node returns an expression that reaches from the token at start to the last one read.
func (p *parser) node(start int, kind Kind, args ...*Expr) *Expr {
	if len(p.nodes) == 0 {
		p.nodes = make([]Expr, min(128, len(p.tokens)))
	}
	e := &p.nodes[0]
	p.nodes, e.Kind, e.Args, e.Span = p.nodes[1:], kind, args, p.spanFrom(start)
	return e
}

// operation applies the operator with a name.
func (p *parser) operation(start int, operator string, operands ...*Expr) *Expr {
	function := p.node(start, NameExpr)
	function.Name = &Name{ID: operator}
	return p.node(start, Apply, append([]*Expr{function}, operands...)...)
}

func (p *parser) expr() *Expr { return p.above(1) }

func (p *parser) descend() {
	if p.depth++; p.depth > MaxNesting {
		panic(source.Errorf(p.peek().span(), source.Syntax, "expressions may nest %d deep at most", MaxNesting))
	}
}

// above reads an expression whose operators are all of a level or tighter.
func (p *parser) above(lowest int) *Expr {
	start, depth := p.at, p.depth
	p.descend()
	left := p.postfixes(start, p.operand())
	for t := p.peek(); t.class == mark; t = p.peek() {
		level := infixLevels[t.text]
		if level < lowest || t.text == "||" && p.tabulating {
			break
		}
		p.descend() // the tree grows deeper on the left
		switch p.next(); t.text {
		case "WITH":
			p.expect("[")
			left = p.postfixes(start, p.update(start, left))
		case "WHERE":
			bindings := p.letBindings(false)
			left = p.node(start, Let, left)
			left.Bindings = bindings
		case "::":
			left = p.node(start, Coercion, left, p.simpleType())
		default:
			if !levels[level].toRight {
				level++
			}
			left = p.operation(start, t.text, left, p.above(level))
			left.Args[0].Name.Offset = int(t.start)
		}
	}
	p.depth = depth
	return left
}

func (p *parser) postfixes(start int, e *Expr) *Expr {
	for {
		switch {
		case p.accept("("):
			e = p.node(start, Apply, p.items([]*Expr{e}, ")")...)
		case p.accept("`"):
			field := p.field()
			e = p.node(start, Field, e)
			e.Text = field
		default:
			return e
		}
		p.descend()
	}
}

func (p *parser) field() string {
	if p.peek().class == number {
		return p.next().text
	}
	return p.identifier().text
}

// items appends the expressions up to a closing bracket.
func (p *parser) items(items []*Expr, closing string) []*Expr {
	tabulating := p.tabulating
	if p.tabulating = false; !p.peek().is(closing) {
		p.list(func() { items = append(items, p.expr()) })
	}
	p.expect(closing)
	p.tabulating = tabulating
	return items
}

func (p *parser) operand() *Expr {
	start, t := p.at, p.peek()
	switch {
	case t.class == number, t.class == quoted:
		p.next()
		e := p.node(start, Number)
		if e.Text = t.text; t.class == quoted {
			e.Kind = String
		}
		return e
	case t.class == identifier && p.ahead(1).is("!"):
		return p.banged()
	case t.class == identifier && !p.atKeywordDeclaration():
		return p.nameExpr()
	case t.class != mark:
		p.unexpected("an expression")
	}
	if e := p.construct(); e != nil {
		return e
	}
	if closing := brackets[t.text]; closing != "" {
		p.next()
		return p.operation(start, t.text+closing, p.items(nil, closing)...)
	}
	// An operator is also a name, as in reduce(+, 0) and -(x, y).
	if level := prefixLevels[t.text]; level > 0 && startsOperand(p.ahead(1)) {
		p.next()
		operand := p.above(level)
		if operand.Kind == Tuple && len(operand.Args) > 1 {
			return p.operation(start, t.text, operand.Args...)
		}
		return p.operation(start, t.text, operand)
	}
	if !isIDOp(t) || startsOperand(p.ahead(1)) && !p.ahead(1).is("(") && !p.ahead(1).startsLine && infixLevels[p.ahead(1).text] == 0 && infixLevels[t.text] > 0 {
		p.unexpected("an expression")
	}
	return p.nameExpr()
}

var operandOpeners = setOf("( (: [: (# { {: ` IF TRUE FALSE FORALL EXISTS LAMBDA LET CASES COND TABLE")

func startsOperand(t *token) bool {
	if t.class != mark {
		return t.class != endOfText
	}
	return operandOpeners[t.text] != "" || prefixLevels[t.text] > 0 || brackets[t.text] != "" || bracketOperators[t.text]
}

// banged reads a Skolem constant x!1, which stands for x, or a binding operator.
func (p *parser) banged() *Expr {
	start := p.at
	name := p.next().text
	if p.next(); p.peek().class != number {
		return p.binder(start, name)
	}
	suffix := p.next().text
	e := p.node(start, NameExpr)
	e.Name, e.Text = &Name{ID: name}, suffix
	return e
}

func (p *parser) nameExpr() *Expr {
	start := p.at
	name := p.name()
	if p.judging && (p.peek().is(":") || p.peek().is("|")) {
		binding := Binding{Name: name.ID, Offset: name.Offset}
		p.constrain(&binding)
		e := p.node(start, Typed)
		e.Bindings = []Binding{binding}
		return e
	}
	e := p.node(start, NameExpr)
	e.Name = name
	return e
}

func (p *parser) name() *Name {
	name := &Name{Offset: int(p.peek().start)}
	name.ID = p.idOp().text
	if p.accept("@") {
		name.Offset = int(p.peek().start)
		name.Library, name.ID = name.ID, p.idOp().text
	}
	p.instance(name)
	for p.peek().is(".") && isIDOp(p.ahead(1)) {
		p.next()
		name.Offset = int(p.peek().start)
		name.Theory, name.ID = name.ID, p.next().text
		p.instance(name)
	}
	return name
}

// instance reads the actuals and mappings after a name.
func (p *parser) instance(name *Name) {
	judging := p.judging
	p.judging = false
	p.descend()
	for p.accept("[") {
		var actuals []*Expr
		if !p.peek().is("]") {
			p.list(func() { actuals = append(actuals, p.actual()) })
		}
		if p.expect("]"); name.Actuals == nil {
			name.Actuals = actuals
		}
	}
	if p.adjacent("{", "{") {
		p.at += 2
		p.list(p.mapping)
		p.expect("}")
		p.expect("}")
		name.Interpreted = true
	}
	if p.accept(":->") {
		p.name()
		name.Interpreted = true
	}
	p.judging = judging
	p.depth--
}

func (p *parser) mapping() {
	for p.idOp(); p.accept("."); {
		p.idOp()
	}
	for p.formals(); p.peek().is("("); {
		p.bindings()
	}
	if p.accept(":") && !p.accept("TYPE") && !p.accept("THEORY") {
		p.typeExpr()
	}
	if !p.accept("::=") {
		p.expect(":=")
	}
	p.actual()
}

// actual reads an expression or a type.
func (p *parser) actual() *Expr {
	if t := p.peek(); t.is("[") || t.is("[#") || t.is("FUNCTION") || t.is("ARRAY") {
		return p.typeExpr()
	}
	return p.expr()
}
