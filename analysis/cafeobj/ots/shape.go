package ots

import (
	"slices"

	"lemmata/analysis/term"
)

// Sorts are the user's word on which sorts have only the values that their constructors build.
type Sorts struct{ Closed, Open []string }

// CanSplit reports whether the constructors and the subsorts of a sort make up all its values.
func (s *System) CanSplit(sort *term.Sort, overruled Sorts) bool {
	isClosed := slices.Contains(overruled.Closed, sort.Name) || s.State != nil && sort.SameKind(s.State)
	if sort.IsError() || slices.Contains(overruled.Open, sort.Name) || !isClosed && s.IsOpen(sort, s.AllConstructors()) {
		return false
	}
	// One subsort alone marks some values as special.
	shapes := s.Shapes(sort, nil, Blank)
	return len(shapes) > 1 || len(shapes) == 1 && shapes[0].Op != term.Element
}

// IsRecursive reports whether some values of a sort hold others.
func (s *System) IsRecursive(sort *term.Sort) bool {
	seen := []*term.Sort{sort}
	for i := 0; i < len(seen); i++ {
		for _, shape := range s.Shapes(seen[i], nil, Blank) {
			if slices.ContainsFunc(shape.Args, func(arg *term.Term) bool { return sort.Leq(arg.Sort) }) {
				return true
			}
			if shape.Op == term.Element {
				seen = append(seen, shape.Sort)
			}
		}
	}
	return false
}

// Blank stands for a value that needs no name.
func Blank(sort *term.Sort) *term.Term { return term.NewElement("_", sort) }

// Shapes returns the kinds of value of a sort. Where they can be told apart in
// several ways, it takes that of a pattern, if one is given.
func (s *System) Shapes(sort *term.Sort, like *term.Term, fresh func(*term.Sort) *term.Term) (shapes []*term.Term) {
	signature := s.Module.Signature()
	switch literals := &signature.Literals; {
	case sort == signature.Bool():
		return []*term.Term{signature.Formula(term.True), signature.Formula(term.False)}
	case sort == literals.Zero:
		return []*term.Term{literals.Read("0")}
	case literals.Zero != nil && sort.SameKind(literals.Zero):
		return s.naturals(sort, like, fresh)
	}
	subsorts := s.directSubsorts(sort)
	for _, op := range s.AllConstructors() {
		for _, rank := range op.Ranks {
			if rank.Result != sort {
				continue
			}
			args := make([]*term.Term, len(rank.Args))
			for i, of := range rank.Args {
				args[i] = fresh(of)
			}
			if !op.Assoc || len(subsorts) != 1 || !op.Builds(rank.Args[0]) {
				shapes = append(shapes, signature.Apply(op, args...))
				continue
			}
			// A chain starts, or ends, with an element.
			end := 0
			if like != nil && like.Op == op && !op.Comm && op.Builds(like.Args[0].Sort) {
				end = 1
			}
			args[end] = fresh(subsorts[0])
			if shapes = append(shapes, signature.Apply(op, args...)); op.Identity != nil {
				subsorts = nil
			}
		}
	}
	for _, sub := range subsorts {
		shapes = append(shapes, fresh(sub))
	}
	return shapes
}

// naturals returns the shapes of the built-in Nat, and none for other numbers.
func (s *System) naturals(sort *term.Sort, like *term.Term, fresh func(*term.Sort) *term.Term) []*term.Term {
	signature := s.Module.Signature()
	literals, subsorts := &signature.Literals, s.directSubsorts(sort)
	switch {
	case len(subsorts) != 2 || !slices.Contains(subsorts, literals.Zero) || !slices.Contains(subsorts, literals.Positive):
		return nil
	case like != nil && like.IsVariable():
		return []*term.Term{literals.Read("0"), fresh(literals.Positive)}
	case like != nil && like.Is(term.Add):
		return []*term.Term{literals.Read("0"), signature.Apply(like.Op, fresh(sort), literals.Read("1"))}
	}
	return []*term.Term{literals.Read("0"), signature.Formula(term.Successor, fresh(sort))}
}

func (s *System) directSubsorts(sort *term.Sort) []*term.Sort {
	below := slices.DeleteFunc(slices.Clone(s.Module.Signature().Sorts), func(sub *term.Sort) bool { return sub == sort || !sub.Leq(sort) })
	return slices.DeleteFunc(slices.Clone(below), func(sub *term.Sort) bool {
		return slices.ContainsFunc(below, func(other *term.Sort) bool { return other != sub && sub.Leq(other) })
	})
}
