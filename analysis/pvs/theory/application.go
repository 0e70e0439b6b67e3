package theory

import (
	"slices"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/term"
)

// application sketches a name with all its groups of arguments as one node.
func (in *inference) application(e *syntax.Expr, spine bool) *kind {
	var groups [][]*syntax.Expr
	for e.Kind == syntax.Apply || e.Kind == syntax.Tuple && len(e.Args) == 1 {
		if e.Kind == syntax.Apply {
			groups = append(groups, e.Args[1:])
		}
		e = e.Args[0]
	}
	slices.Reverse(groups)
	if e.Kind != syntax.NameExpr {
		return resultOf(in.node("()", term.Function, slices.Concat([]*syntax.Expr{e}, slices.Concat(groups...))...)[0], groups)
	}
	name, mirrored := e.Name, false
	if mirror := mirrors[name.ID]; mirror != "" && len(groups) == 1 && len(groups[0]) == 2 {
		name, groups[0], mirrored = &syntax.Name{ID: mirror}, []*syntax.Expr{groups[0][1], groups[0][0]}, true
	}
	at, end := in.open(named(name.ID))
	defer end()
	in.sketch[at].Mirrored = mirrored
	args := in.arguments(groups, spine && name.ID == "IMPLIES")

	if of, ok := connectives[name.ID]; ok && len(groups) == 1 && !slices.ContainsFunc(args.kinds[0], in.isNoFormula) {
		in.sketch[at].Kind = of
		return in.standard("bool")
	}
	if variable, identity := in.variable(e, len(groups) > 0); identity != nil {
		in.sketchVariable(at, variable, identity)
		return resultOf(variable.kind, groups)
	}
	entries := in.candidates(name, false)
	function, bound := in.overload(entries, name, args.kinds, nil)
	if in.note(name.Offset, function); name.ID == "=" {
		in.sketch[at].Kind = term.Equation
	}
	switch {
	case function == nil && len(groups) == 1 && len(groups[0]) == 1 && args.kinds[0][0].field(name.ID) != nil:
		field := named("`" + name.ID) // x(r) for r`x
		in.sketch[at].Symbol, in.sketch[at].Name = field.Symbol, field.Name
		return args.kinds[0][0].field(name.ID)
	case function == nil:
		return nil
	case function.decl.Kind == syntax.Variable:
		in.sketchVariable(at, local{kind: function.kind, free: true}, function)
		return resultOf(function.kind, groups)
	}
	in.sketch[at].Symbol = function.node.Symbol
	k := bound.apply(function.kind)
	if len(groups) > 0 {
		in.settle(args, k)
		if in.applications != nil {
			*in.applications = append(*in.applications, application{function, slices.Concat(groups...), slices.Concat(args.kinds...)})
		}
	}
	return resultOf(k, groups)
}

func (in *inference) isNoFormula(k *kind) bool {
	top, formula := k.top(), in.standard("bool").top()
	return top != nil && top.of != subtype && formula != nil && top.entry != formula.entry
}

func resultOf(k *kind, groups [][]*syntax.Expr) *kind {
	for _, args := range groups {
		// A finite sequence is applied through a conversion.
		if sequence := k.field("seq"); sequence != nil {
			k = sequence
		}
		_, k, _ = k.signature(len(args))
	}
	return k
}

// variable returns the bound name or Skolem constant that e is, and what tells
// it from the others. That is nil if it is neither.
func (in *inference) variable(e *syntax.Expr, applied bool) (variable local, identity any) {
	for i, l := range slices.Backward(in.locals) {
		if l.name == e.Name.ID && e.Name.Theory == "" {
			return l, [3]any{i, l.name, e.Text}
		}
	}
	if e.Text == "" && !in.detached {
		return local{}, nil
	}
	// The prover makes up names. One with a suffix has the type of its variable.
	entries := in.candidates(e.Name, false)
	if i := slices.IndexFunc(entries, func(e *entry) bool { return e.decl.Kind == syntax.Variable }); i >= 0 && e.Text != "" {
		variable.kind = entries[i].kind
	}
	if e.Text != "" || len(entries) == 0 && !applied {
		return local{kind: variable.kind, free: true}, e.Name.ID + "!" + e.Text
	}
	return local{}, nil
}

func (in *inference) sketchVariable(at int, variable local, identity any) {
	if in.numbers == nil {
		in.numbers = map[any]uint8{}
	}
	if _, known := in.numbers[identity]; !known {
		in.numbers[identity] = uint8(len(in.numbers))
	}
	node := term.Node{Kind: term.Bound, Number: in.numbers[identity]}
	if variable.kind != nil {
		node.Symbol, node.Name = variable.kind.head.Symbol, variable.kind.head.Name
	}
	if variable.free {
		node.Kind = term.Free
	}
	in.sketch[at] = node
}

// arguments are the types of the groups of arguments of one application.
type arguments struct {
	kinds [][]*kind
	// undecided holds those of the first group that are overloaded names alone,
	// such as zero. The function decides what they mean.
	undecided []undecided
}

type undecided struct {
	name           *syntax.Name
	argument, node int
}

func (in *inference) arguments(groups [][]*syntax.Expr, lastOnSpine bool) (args arguments) {
	args.kinds = make([][]*kind, len(groups))
	for g, group := range groups {
		args.kinds[g] = make([]*kind, len(group))
		for i, arg := range group {
			node := len(in.sketch)
			args.kinds[g][i] = in.infer(arg, lastOnSpine && i == len(group)-1)
			if g == 0 && arg.Kind == syntax.NameExpr && !in.sketch[node].IsVariable() && len(in.candidates(arg.Name, false)) > 1 {
				args.kinds[g][i], args.undecided = nil, append(args.undecided, undecided{arg.Name, i, node})
			}
		}
	}
	return args
}

func (in *inference) settle(args arguments, function *kind) {
	domains, _, _ := function.signature(len(args.kinds[0]))
	for _, u := range args.undecided {
		if u.argument < len(domains) {
			if best, _ := in.overload(in.candidates(u.name, false), u.name, nil, domains[u.argument]); best.decl.Kind != syntax.Variable {
				in.sketch[u.node].Symbol = best.node.Symbol
				in.note(u.name.Offset, best)
			}
		}
	}
}
