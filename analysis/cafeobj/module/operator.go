package module

import (
	"slices"
	"strconv"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// The precedences of operators that declare none.
const (
	unaryPrecedence   = 15
	defaultPrecedence = 41
)

func (b *builder) declareOperators(body []syntax.Node) {
	identities := map[*opDecl]syntax.Attribute{}
	each(body, func(ops *syntax.Operators) {
		for _, name := range ops.Names {
			decl := b.operator(name, ops)
			if decl == nil {
				continue
			}
			b.module.ops = append(b.module.ops, decl)
			if i := slices.IndexFunc(ops.Attributes, isIdentity); i >= 0 && len(decl.args) == 2 {
				identities[decl] = ops.Attributes[i]
			}
		}
	})
	for _, decl := range b.module.ops {
		if attribute, ok := identities[decl]; ok {
			b.setIdentity(decl, attribute)
		}
	}
}

func isIdentity(a syntax.Attribute) bool { return a.Name.Text == "id" || a.Name.Text == "idr" }

// operator returns nil if the declaration adds nothing or has an error.
func (b *builder) operator(name syntax.OpName, ops *syntax.Operators) *opDecl {
	decl := &opDecl{form: name.Form, origin: b.origin(name.Start)}
	sound := true
	for _, sort := range append(slices.Clip(ops.Args), ops.Result) {
		ref, ok := b.sort(sort)
		decl.args, sound = append(decl.args, ref), sound && ok
	}
	decl.args, decl.result = decl.args[:len(ops.Args)], decl.args[len(ops.Args)]
	if holes := countHoles(decl.form); sound && (len(decl.form) > 1 && holes != len(decl.args) || len(decl.form) == holes && holes < 2) {
		b.report(source.Errorf(name.Span(), source.Syntax, "`%s` has %d places for arguments but %d argument sorts", decl.name(), holes, len(decl.args)))
		sound = false
	}
	if !sound {
		b.lose(decl.form...)
		return nil
	}
	// Specifications written for 1.4 declare their own equality. It is the built-in one.
	if decl.name() == "_=_" && decl.result.decl != nil && decl.result.decl.name == "Bool" && !b.module.builtin {
		return nil
	}
	decl.attributes = term.Attributes{Precedence: precedenceOf(decl.form), Behavioural: ops.Behavioural}
	for _, attribute := range ops.Attributes {
		if problem := b.setAttribute(decl, attribute); problem != "" {
			b.report(source.Errorf(attribute.Name.Span(), source.Syntax, "`%s` %s", attribute.Name.Text, problem))
		}
	}
	if decl.attributes.Assoc && decl.attributes.Grouping == term.Ungrouped {
		decl.attributes.Grouping = term.ToRight
	}
	return decl
}

func countHoles(form []string) int {
	return len(slices.DeleteFunc(slices.Clone(form), func(part string) bool { return part != term.Hole }))
}

func precedenceOf(form []string) int {
	switch op := (term.Op{Form: form}); {
	case !op.IsOpen():
		return 0
	case form[0] != term.Hole && countHoles(form) == 1:
		return unaryPrecedence
	}
	return defaultPrecedence
}

// setAttribute returns what is wrong with the attribute, if anything.
func (b *builder) setAttribute(decl *opDecl, attribute syntax.Attribute) (problem string) {
	a := &decl.attributes
	theory := map[string]*bool{
		"assoc": &a.Assoc, "associative": &a.Assoc, "comm": &a.Comm, "commutative": &a.Comm, "idem": &a.Idem, "idempotent": &a.Idem,
		"id": new(bool), "idr": &a.IdentityRemovedOnly,
	}
	switch name := attribute.Name.Text; name {
	case "constr", "ctor":
		decl.constructor = true
	case "l-assoc":
		a.Grouping = term.ToLeft
	case "r-assoc":
		a.Grouping = term.ToRight
	case "coherent":
		a.Behavioural = true
	case "memo", "demod", "metadata", "meta-demod":
	case "prec", "precedence":
		numbers, ok := numbersOf(attribute.Value)
		if !ok || len(numbers) != 1 {
			return "needs a number"
		}
		a.Precedence = numbers[0]
	case "strat", "strategy":
		return setStrategy(decl, attribute.Value)
	default:
		switch {
		case name == "builtin" && b.module.builtin:
			a.Role = roles[attribute.Value[0].Text]
		case theory[name] == nil:
			return "is no attribute of an operator"
		case len(decl.args) != 2:
			return "needs an operator of two arguments"
		default:
			*theory[name] = true
		}
	}
	return ""
}

func setStrategy(decl *opDecl, value syntax.Tokens) (problem string) {
	numbers, ok := numbersOf(value)
	if !ok || slices.ContainsFunc(numbers, func(n int) bool { return n > len(decl.args) || -n > len(decl.args) }) {
		return "needs a list of argument numbers and 0"
	}
	// A negative number marks an argument that is reduced only on demand.
	strategy := slices.DeleteFunc(numbers, func(n int) bool { return n < 0 })
	if !slices.Contains(strategy, 0) {
		strategy = append(strategy, 0)
	}
	decl.attributes.Strategy = strategy
	return ""
}

func numbersOf(tokens syntax.Tokens) (numbers []int, ok bool) {
	for _, t := range tokens {
		n, err := strconv.Atoi(t.Text)
		if err != nil {
			return nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers, true
}

// setIdentity chooses among the constants of that name the one nearest in sort.
func (b *builder) setIdentity(decl *opDecl, attribute syntax.Attribute) {
	if len(attribute.Value) != 1 {
		b.report(source.Errorf(attribute.Name.Span(), source.Syntax, "`%s` needs a constant", attribute.Name.Text))
		return
	}
	name := attribute.Value[0]
	sorts := &scope{}
	closure := b.module.closure()
	sorts.declareSorts(closure)
	result := sorts.sort(decl.result)
	for _, m := range closure {
		for _, constant := range m.ops {
			if sort := sorts.sort(constant.result); len(constant.args) == 0 && constant.name() == name.Text && sort.SameKind(result) {
				if decl.identity == nil || sort.Leq(result) {
					decl.identity = constant
				}
			}
		}
	}
	if decl.identity != nil {
		return
	}
	if literal := sorts.signature.Literals.Read(name.Text); literal != nil && literal.Sort.SameKind(result) {
		decl.identityLiteral = name.Text
		return
	}
	b.report(source.Errorf(name.Span(), source.UnknownName, "no constant `%s` of sort %s is declared", name.Text, result), attribute.Value)
}
