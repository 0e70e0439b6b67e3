package syntax

import "slices"

// Bare returns e without the parentheses around it.
func (e *Expr) Bare() *Expr {
	for e.Kind == Tuple && len(e.Args) == 1 {
		e = e.Args[0]
	}
	return e
}

// Operator returns the name that e applies, or "".
func (e *Expr) Operator() string {
	if e.Kind == Apply && e.Args[0].Kind == NameExpr {
		return e.Args[0].Name.ID
	}
	return ""
}

// Curried returns what e applies in the end, and each group of arguments.
func (e *Expr) Curried() (head *Expr, groups [][]*Expr) {
	for e = e.Bare(); e.Kind == Apply; e = e.Args[0].Bare() {
		groups = slices.Insert(groups, 0, e.Args[1:])
	}
	return e, groups
}

// Walk visits e and, where visit returns true, what is below it, with the
// names that are bound there.
func (e *Expr) Walk(visit func(e *Expr, bound []string) bool) { e.walk(nil, visit) }

func (e *Expr) walk(bound []string, visit func(*Expr, []string) bool) {
	if e == nil || !visit(e, bound) {
		return
	}
	for _, b := range e.Bindings {
		b.Type.walk(bound, visit)
		if b.Value.walk(bound, visit); e.Kind != Record {
			bound = append(bound, b.Name)
		}
		b.Predicate.walk(bound, visit)
	}
	for _, arg := range e.Args {
		arg.walk(bound, visit)
	}
}

// Free returns the names that e uses and does not bind, once each.
func (e *Expr) Free() (names []string) {
	e.Walk(func(e *Expr, bound []string) bool {
		if e.Kind == NameExpr && !slices.Contains(bound, e.Name.ID) && !slices.Contains(names, e.Name.ID) {
			names = append(names, e.Name.ID)
		}
		return true
	})
	return names
}

// Replace returns a copy of e in which each outermost part that with maps to
// an expression is that expression.
func (e *Expr) Replace(with func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	if replacement := with(e); replacement != nil {
		return replacement
	}
	each := func(all []*Expr) (replaced []*Expr) {
		for _, part := range all {
			replaced = append(replaced, part.Replace(with))
		}
		return replaced
	}
	c := *e
	c.Args, c.Bindings, c.Assignments = each(e.Args), slices.Clone(e.Bindings), slices.Clone(e.Assignments)
	for i, b := range e.Bindings {
		c.Bindings[i].Predicate, c.Bindings[i].Value = b.Predicate.Replace(with), b.Value.Replace(with)
	}
	for i, a := range e.Assignments {
		c.Assignments[i] = Assignment{each(a.Path), a.Value.Replace(with)}
	}
	return &c
}
