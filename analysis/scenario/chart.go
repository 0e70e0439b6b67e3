package scenario

import (
	"lemmata/analysis/source"
)

// locals are the names that a scenario declares for itself.
type locals struct {
	instances  map[string]bool
	conditions map[string]*Condition
}

func (p *parser) scenario(keyword, name token) {
	s := &Scenario{Name: name.text, Universal: keyword.text == "uTS"}
	own := locals{map[string]bool{}, map[string]*Condition{}}
	p.expect("{")
	p.expect("instances")
	p.expect("{")
	s.Instances = p.instances("}", func(t token) { own.instances[t.text] = true })
	for p.accept("condition") && p.within(len(s.Conditions)+1, maxItems, "conditions") {
		name := p.name("a name")
		if own.conditions[name.text] != nil {
			p.fail(source.Errorf(name.Span, source.Syntax, "the condition `%s` is declared twice", name.text))
		}
		p.expect("=")
		c := &Condition{name.text, p.formula(0, true)}
		s.Conditions, own.conditions[c.Name] = append(s.Conditions, c), c
	}
	s.Prechart, s.Mainchart = p.chart("prechart", own), p.chart("mainchart", own)
	if p.peek(0).isEvent() {
		s.Restricts = p.chart("restricts", own)
	}
	if p.expect("}"); !p.broken {
		s.Span = keyword.To(p.last.Span)
		p.Scenarios, p.scenarios[s.Name] = append(p.Scenarios, s), s
	}
}

// instances reads one or more, up to a closing symbol.
func (p *parser) instances(closing string, each func(token)) (names []string) {
	for more := true; more && p.within(len(names)+1, maxItems, "instances"); more = !p.accept(closing) {
		t := p.name("an instance")
		each(t)
		if names = append(names, t.text); p.accept(",") {
			p.fail(source.Errorf(p.last.Span, source.Syntax, "instances are listed without commas").With("Remove the comma", p.last.Span, " "))
		}
	}
	return names
}

func (p *parser) chart(keyword string, own locals) (items []Item) {
	known := func(t token) { lookUp(p, t, "instance", own.instances) }
	p.expect(keyword)
	p.expect("{")
	for !p.accept("}") && p.within(len(items)+1, maxItems, "items in a chart") {
		first := p.name("an instance")
		if p.accept("[") {
			if keyword != "prechart" {
				p.fail(source.Errorf(first.Span, source.Syntax, "only a prechart can have a condition"))
			}
			items = append(items, Item{Condition: lookUp(p, first, "condition", own.conditions), Instances: p.instances("]", known)})
			continue
		}
		p.expect("->")
		message := p.event()
		p.expect("->")
		second := p.name("an instance")
		known(first)
		known(second)
		items = append(items, Item{Message: message, Instances: []string{first.text, second.text}})
	}
	if len(items) == 0 && keyword != "restricts" {
		p.fail(source.Errorf(p.last.Span, source.Syntax, "a %s cannot be empty", keyword))
	}
	return items
}

// formula reads a disjunction of conjunctions, or one of those conjunctions.
func (p *parser) formula(depth int, disjunction bool) Formula {
	f, operator := Formula{Disjunction: disjunction}, "&&"
	if disjunction {
		operator = "||"
	}
	for more := true; more; more = p.accept(operator) {
		if disjunction {
			f.Parts = append(f.Parts, p.formula(depth, false))
		} else {
			f.Parts = append(f.Parts, p.operand(depth))
		}
		p.within(len(f.Parts), maxItems, "operands")
	}
	if len(f.Parts) == 1 {
		return f.Parts[0]
	}
	return f
}

func (p *parser) operand(depth int) (f Formula) {
	switch {
	case !p.within(depth, maxNesting, "levels of nesting"):
	case p.accept("!"):
		f = p.operand(depth + 1)
		f.Negated = !f.Negated
	case p.accept("("):
		f = p.formula(depth+1, true)
		p.expect(")")
	default:
		name := p.name("a fluent")
		if value, isConstant := p.constants[name.text]; isConstant && p.fluents[name.text] == nil {
			return Formula{Negated: !value}
		}
		f.Fluent = lookUp(p, name, "fluent", p.fluents)
	}
	return f
}
