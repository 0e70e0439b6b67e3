package module

import (
	"cmp"
	"slices"

	"lemmata/analysis/term"
)

// scope is a signature together with the declarations that it was made from.
// Declarations are the same in every module that imports them, but sorts and
// operators are not: a subsort declared later can merge two operators.
type scope struct {
	signature *term.Signature
	parent    *scope // nil unless the signature extends the parent's

	sorts       map[*sortDecl]*term.Sort
	sortRefs    map[*term.Sort]sortRef
	sortsByName map[string]*sortDecl
	ops         map[*opDecl]*term.Op
	opDecls     map[*term.Op][]*opDecl // one for each rank
}

// newScope returns the scope of a module whose sorts and operators are known.
func newScope(m *Module) *scope {
	if len(m.imports) == 1 && len(m.sorts) == 0 && len(m.subsorts) == 0 && !m.builtin {
		parent := m.imports[0].scope
		thin := *parent
		thin.signature, thin.parent = parent.signature.Extend(), parent
		if thin.declareOps(m.ops) {
			return &thin
		}
	}
	s := &scope{}
	var ops []*opDecl
	closure := m.closure()
	for _, imported := range closure {
		ops = append(ops, imported.ops...)
	}
	s.declareSorts(closure)
	s.declareOps(ops)
	return s
}

func (s *scope) declareSorts(modules []*Module) {
	var decls []*sortDecl
	var names []string
	var subsorts [][2]int
	index := map[*sortDecl]int{}
	for _, m := range modules {
		for _, decl := range m.sorts {
			index[decl] = len(decls)
			decls, names = append(decls, decl), append(names, decl.name)
		}
		for _, pair := range m.subsorts {
			subsorts = append(subsorts, [2]int{index[pair[0]], index[pair[1]]})
		}
	}
	s.signature = term.NewSignature(term.NewSorts(names, subsorts))
	s.sorts, s.sortRefs, s.sortsByName = map[*sortDecl]*term.Sort{}, map[*term.Sort]sortRef{}, map[string]*sortDecl{}
	literals := literalSorts(&s.signature.Literals)
	for i, decl := range decls {
		sort := s.signature.Sorts[i]
		s.sorts[decl], s.sortsByName[decl.name] = sort, decl
		s.sortRefs[sort], s.sortRefs[sort.Kind] = sortRef{decl: decl}, sortRef{decl: decl, error: true}
		if decl.hidden {
			sort.Hide()
		}
		if slot := literals[decl.literals]; slot != nil {
			*slot = cmp.Or(*slot, sort)
		}
	}
}

// declareOps returns false if that would change an operator of the parent.
func (s *scope) declareOps(decls []*opDecl) bool {
	s.ops, s.opDecls = make(map[*opDecl]*term.Op, len(decls)), make(map[*term.Op][]*opDecl, len(decls))
	for _, decl := range decls {
		rank := term.Rank{Result: s.sort(decl.result), Constructor: decl.constructor}
		for _, arg := range decl.args {
			rank.Args = append(rank.Args, s.sort(arg))
		}
		op := s.overloaded(decl, rank)
		if op == nil {
			op = &term.Op{Name: decl.name(), Form: decl.form, Attributes: decl.attributes}
			s.signature.Add(op)
		}
		s.ops[decl] = op
		if s.parent != nil && op.ID < s.parent.signature.Size() {
			if decl.hasTheory() || !slices.ContainsFunc(op.Ranks, func(r term.Rank) bool { return sameSorts(r, rank) }) {
				return false
			}
			continue
		}
		op.Ranks, s.opDecls[op] = append(op.Ranks, rank), append(s.opDecls[op], decl)
		op.Assoc, op.Comm, op.Idem = op.Assoc || decl.attributes.Assoc, op.Comm || decl.attributes.Comm, op.Idem || decl.attributes.Idem
		op.Grouping, op.Behavioural = cmp.Or(op.Grouping, decl.attributes.Grouping), op.Behavioural || decl.attributes.Behavioural
	}
	for _, decl := range decls {
		op := s.ops[decl]
		if decl.identity != nil {
			op.Identity, op.IdentityRemovedOnly = s.signature.Apply(s.op(decl.identity)), decl.attributes.IdentityRemovedOnly
		} else if decl.identityLiteral != "" {
			op.Identity, op.IdentityRemovedOnly = s.signature.Literals.Read(decl.identityLiteral), decl.attributes.IdentityRemovedOnly
		}
	}
	return true
}

func sameSorts(a, b term.Rank) bool { return a.Result == b.Result && slices.Equal(a.Args, b.Args) }

func (d *opDecl) hasTheory() bool {
	return d.attributes.Assoc || d.attributes.Comm || d.attributes.Idem || d.identity != nil || d.identityLiteral != ""
}

// overloaded returns the operator that a declaration adds a rank to, or nil.
// That takes the same name and kinds. Two collections of one element sort are
// of one kind, so constants and chains must also have related result sorts.
func (s *scope) overloaded(decl *opDecl, rank term.Rank) *term.Op {
	spelt := term.Op{Form: decl.form}
	for _, op := range s.signature.WithKeyword(spelt.Keyword()) {
		first := op.Ranks[0]
		if !slices.Equal(op.Form, decl.form) || !first.Result.SameKind(rank.Result) ||
			!slices.EqualFunc(first.Args, rank.Args, func(a, b *term.Sort) bool { return a.Kind == b.Kind }) {
			continue
		}
		related := func(r term.Rank) bool { return r.Result.Leq(rank.Result) || rank.Result.Leq(r.Result) }
		if len(rank.Args) > 0 && !op.Assoc && !decl.attributes.Assoc || slices.ContainsFunc(op.Ranks, related) {
			return op
		}
	}
	return nil
}

func (s *scope) sort(ref sortRef) *term.Sort {
	switch {
	case ref.decl == nil:
		return term.Any
	case ref.error:
		return s.sorts[ref.decl].Kind
	}
	return s.sorts[ref.decl]
}

func (s *scope) op(decl *opDecl) *term.Op {
	for ; s != nil; s = s.parent {
		if op := s.ops[decl]; op != nil {
			return op
		}
	}
	return nil
}

// declsOf returns the declarations of an operator, one for each rank.
func (s *scope) declsOf(op *term.Op) []*opDecl {
	for s.opDecls[op] == nil {
		s = s.parent
	}
	return s.opDecls[op]
}

// declOf returns the declaration that gives an application its sort.
func (s *scope) declOf(t *term.Term) *opDecl {
	fitting := slices.IndexFunc(t.Op.Ranks, func(r term.Rank) bool { return r.Result == t.Sort && r.Accepts(t.Args) })
	return s.declsOf(t.Op)[max(fitting, 0)]
}

// opsNamed returns the operators that are written in the given form.
func (s *scope) opsNamed(form []string) []*term.Op {
	spelt := term.Op{Form: form}
	return slices.DeleteFunc(slices.Clone(s.signature.WithKeyword(spelt.Keyword())), func(op *term.Op) bool {
		return !slices.Equal(op.Form, form)
	})
}
