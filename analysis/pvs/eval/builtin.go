package eval

var comparisons = map[string]func(a, b int) bool{
	"<":  func(a, b int) bool { return a < b },
	"<=": func(a, b int) bool { return a <= b },
	">":  func(a, b int) bool { return a > b },
	">=": func(a, b int) bool { return a >= b },
}

// onTruths and onSets have the operators that work on two of them, by their truth tables.
var onTruths, onSets = map[string]func(a, b bool) bool{
	"AND":     func(a, b bool) bool { return a && b },
	"OR":      func(a, b bool) bool { return a || b },
	"IMPLIES": func(a, b bool) bool { return !a || b },
	"WHEN":    func(a, b bool) bool { return a || !b },
	"IFF":     func(a, b bool) bool { return a == b },
	"XOR":     func(a, b bool) bool { return a != b },
}, map[string]func(a, b bool) bool{
	"union":        func(a, b bool) bool { return a || b },
	"intersection": func(a, b bool) bool { return a && b },
	"difference":   func(a, b bool) bool { return a && !b },
}

// builtin returns a constant of the prelude that prelude.pvs cannot define, or nil.
func (ev *Evaluator) builtin(name string) *Value {
	if name == "TRUE" || name == "FALSE" {
		return ev.Bool(name == "TRUE")
	}
	if call := ev.primitive(name); call != nil {
		return &Value{Kind: Function, standard: true, call: call}
	}
	return nil
}

func (ev *Evaluator) primitive(name string) func(*Value) *Value {
	binary := func(f func(a, b *Value) *Value) func(*Value) *Value {
		return func(arg *Value) *Value { both := ev.spread(arg, 2); return f(both[0], both[1]) }
	}
	numeric := func(f func(a, b int) *Value) func(*Value) *Value {
		return binary(func(a, b *Value) *Value { return f(ev.as(Number, a).Number, ev.as(Number, b).Number) })
	}
	logical := func(table func(a, b bool) bool) func(a, b *Value) *Value {
		return func(a, b *Value) *Value { return ev.Bool(table(ev.truth(a), ev.truth(b))) }
	}
	switch {
	case comparisons[name] != nil:
		return numeric(func(a, b int) *Value { return ev.Bool(comparisons[name](a, b)) })
	case onTruths[name] != nil:
		return binary(logical(onTruths[name]))
	case onSets[name] != nil:
		return binary(func(a, b *Value) *Value {
			return ev.pointwise(ev.as(Function, a), ev.as(Function, b), logical(onSets[name]))
		})
	}
	switch name {
	case "NOT", "~":
		return func(v *Value) *Value { return ev.Bool(!ev.truth(v)) }
	case "=", "/=":
		return binary(func(a, b *Value) *Value { return ev.Bool(ev.Equal(a, b) == (name == "=")) })
	case "+":
		return numeric(func(a, b int) *Value { return ev.Int(a + b) })
	case "*":
		return numeric(func(a, b int) *Value { return ev.Int(a * b) })
	case "-":
		subtract := numeric(func(a, b int) *Value { return ev.Int(a - b) })
		return func(arg *Value) *Value {
			if arg.Kind == Number {
				return ev.Int(-arg.Number)
			}
			return subtract(arg)
		}
	case "/", "ndiv":
		return numeric(func(a, b int) *Value {
			if b == 0 || name == "/" && a%b != 0 {
				ev.failf("the fraction %d/%d", a, b)
			}
			return ev.Int((a - (a%b+b)%b) / b)
		})
	case "O", "∘":
		return binary(func(f, g *Value) *Value {
			return &Value{Kind: Function, domain: g.domain, call: func(v *Value) *Value { return ev.Apply(f, ev.Apply(g, v)) }}
		})
	case "ord":
		return func(v *Value) *Value { return ev.Int(ev.as(Data, v).Number) }
	case "card":
		return func(set *Value) *Value {
			members, all := ev.members(ev.as(Function, set))
			if !all {
				ev.failf("the members of a set that may be infinite")
			}
			return ev.Int(len(members))
		}
	}
	return nil
}
