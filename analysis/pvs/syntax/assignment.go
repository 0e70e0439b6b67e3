package syntax

func (p *parser) record(start int) *Expr {
	var fields []Binding
	p.list(func() {
		a := p.assignment()
		fields = append(fields, Binding{Name: a.Path[0].Text, Value: a.Value})
	})
	p.expect("#)")
	e := p.node(start, Record)
	e.Bindings = fields
	return e
}

func (p *parser) update(start int, subject *Expr) *Expr {
	args := []*Expr{subject}
	var assignments []Assignment
	p.list(func() {
		a := p.assignment()
		for _, step := range a.Path {
			args = append(args, step.Args...)
		}
		args, assignments = append(args, a.Value), append(assignments, a)
	})
	p.expect("]")
	e := p.node(start, Update, args...)
	e.Assignments = assignments
	return e
}

func (p *parser) assignment() (a Assignment) {
	for first := true; first || !p.accept(":=") && !p.accept("|->"); first = false {
		switch start, t := p.at, p.peek(); {
		case p.accept("("):
			a.Path = append(a.Path, p.node(start, Tuple, p.items(nil, ")")...))
		case p.accept("`"), first && (t.class == identifier || t.class == number):
			field := p.field()
			if p.accept("!") {
				p.field()
			}
			step := p.node(start, Field)
			step.Text, a.Path = field, append(a.Path, step)
		default:
			p.unexpected("`:=`")
		}
	}
	a.Value = p.expr()
	return a
}
