package names

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"lemmata/analysis/cafeobj/mixfix"
	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace"
)

// Mentions returns the words of a document that a filter admits, in order.
func Mentions(snapshot *workspace.Snapshot, document *workspace.Document, filter symbol.Filter) []symbol.Mention {
	r := newResolver(snapshot, document, filter)
	file := document.Syntax
	for _, item := range file.Items {
		if filter.Admits(file.Source, item.Span()) {
			r.walk(item)
		}
	}
	slices.SortStableFunc(r.found, func(a, b symbol.Mention) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return slices.CompactFunc(r.found, func(a, b symbol.Mention) bool { return a.Span.Start == b.Span.Start })
}

// resolver goes through the items of one document.
type resolver struct {
	snapshot *workspace.Snapshot
	document *workspace.Document
	filter   symbol.Filter
	found    []symbol.Mention

	// declared has the symbols of each item that has been met, by their offsets.
	declared map[syntax.Node]map[int]*symbol.Symbol
	homes    map[*module.Module]home
	goals    func() []*symbol.Symbol
}

// home is an item, in any file.
type home struct {
	file *syntax.File
	item syntax.Node
}

func newResolver(snapshot *workspace.Snapshot, document *workspace.Document, filter symbol.Filter) *resolver {
	return &resolver{
		snapshot: snapshot, document: document, filter: filter,
		declared: map[syntax.Node]map[int]*symbol.Symbol{}, homes: map[*module.Module]home{},
		goals: sync.OnceValue(func() []*symbol.Symbol {
			return slices.DeleteFunc(slices.Collect(symbol.All(Outline(document.Syntax))), func(s *symbol.Symbol) bool {
				return s.Kind != symbol.Lemma && s.Kind != symbol.Proof
			})
		}),
	}
}

func (r *resolver) add(span source.Span, symbols ...*symbol.Symbol) {
	r.found = append(r.found, symbol.Of(span, symbols...))
}

func (r *resolver) mark(span source.Span, kind symbol.Kind) {
	r.found = append(r.found, symbol.Mention{Span: span, Kind: kind})
}

// symbolAt returns the symbol of an item whose name starts at an offset, or nil.
func (r *resolver) symbolAt(h home, offset int) *symbol.Symbol {
	if r.declared[h.item] == nil {
		r.declared[h.item] = map[int]*symbol.Symbol{}
		for s := range symbol.All(outliner{file: h.file}.symbolsOf(h.item)) {
			r.declared[h.item][s.NameSpan.Start] = s
		}
	}
	return r.declared[h.item][offset]
}

// homeOf returns the declaration of a module. Its file is nil if there is none.
func (r *resolver) homeOf(m *module.Module) home {
	if _, known := r.homes[m]; !known {
		file, decl := r.snapshot.Declaration(m)
		r.homes[m] = home{file, decl}
	}
	return r.homes[m]
}

// scope is the context of the statements of one item.
type scope struct {
	*resolver
	home
	// module is nil if an error has left the item without one.
	module *module.Module
	// names are the variables and lets so far.
	names map[string]binding
}

type binding struct {
	term   *term.Term
	symbol *symbol.Symbol
}

func (r *resolver) walk(item syntax.Node) {
	s := r.scopeOf(item)
	var body []syntax.Node
	switch n := item.(type) {
	case *syntax.Module:
		s.heading(n)
		body = n.Body
	case *syntax.Passage:
		s.expression(n.Module)
		body = n.Body
	case *syntax.View:
		s.declaration(n.Name)
		s.view(n, nil)
	case *syntax.Select:
		s.expression(n.Module)
	default:
		body = []syntax.Node{item}
	}
	for _, node := range body {
		if s.bind(node); r.filter.Admits(s.file.Source, node.Span()) {
			s.statement(node)
		}
	}
}

func (r *resolver) scopeOf(item syntax.Node) *scope {
	s := &scope{resolver: r, home: home{r.document.Syntax, item}, module: r.document.Contexts[item], names: map[string]binding{}}
	if _, declares := item.(*syntax.Module); declares || s.module == nil {
		return s
	}
	opened, own := s.module, s.home
	if passage, ok := item.(*syntax.Passage); ok {
		// An error in an equation must not cost the passage its constants.
		signature := slices.DeleteFunc(slices.Clone(passage.Body), func(node syntax.Node) bool {
			switch node.(type) {
			case *syntax.Import, *syntax.Sorts, *syntax.Operators:
				return false
			}
			return true
		})
		extended, _ := opened.Extend(signature, r.snapshot.Library(s.file, item))
		s.module = cmp.Or(extended, opened)
	}
	if s.home = r.homeOf(opened); s.file != nil {
		for _, node := range s.item.(*syntax.Module).Body {
			s.bind(node)
		}
		maps.DeleteFunc(s.names, func(word string, _ binding) bool { return s.module.Named(word) == nil })
	}
	s.home = own
	return s
}

// bind brings the variables or the let of a statement into scope.
func (s *scope) bind(node syntax.Node) {
	if s.module == nil {
		return
	}
	switch n := node.(type) {
	case *syntax.Variables:
		if sort := s.module.Sort(n.Sort.Text); sort != nil {
			for _, name := range n.Names {
				s.names[name.Text] = binding{term.NewVariable(name.Text, sort), s.symbolAt(s.home, name.Offset)}
			}
		}
	case *syntax.Let:
		if t, _ := mixfix.Parse(s, n.Term, nil); t != nil {
			s.names[n.Name.Text] = binding{t, s.symbolAt(s.home, n.Name.Offset)}
		}
	}
}

// Signature, Sort and Named make it a [mixfix.Scope].
func (s *scope) Signature() *term.Signature  { return s.module.Signature() }
func (s *scope) Sort(name string) *term.Sort { return s.module.Sort(name) }

func (s *scope) Named(word string) *term.Term {
	if bound, ok := s.names[word]; ok || !strings.Contains(word, ".") {
		return bound.term
	}
	return s.module.Named(word)
}

// in returns the scope of another module, with no variables.
func (s *scope) in(m *module.Module) *scope {
	return &scope{resolver: s.resolver, home: s.home, module: m, names: map[string]binding{}}
}

func (s *scope) symbolOf(origin *module.Origin) *symbol.Symbol {
	switch {
	case origin == nil:
		return nil
	case origin.Module == nil:
		return s.symbolAt(s.home, origin.Offset)
	}
	if h := s.homeOf(origin.Module); h.file != nil {
		return s.symbolAt(h, h.item.Span().Start+origin.Offset)
	}
	return nil
}

func (s *scope) symbolsOf(ops ...*term.Op) (symbols []*symbol.Symbol) {
	for _, op := range ops {
		for _, origin := range s.module.Origins(op) {
			if declared := s.symbolOf(origin); declared != nil && !slices.Contains(symbols, declared) {
				symbols = append(symbols, declared)
			}
		}
	}
	return symbols
}

// Visible returns the operators, variables and sorts that may be written at an
// offset, nearest first.
func Visible(snapshot *workspace.Snapshot, document *workspace.Document, offset int) (symbols []*symbol.Symbol) {
	if len(document.Syntax.Items) == 0 {
		return nil
	}
	item := syntax.NodeAt(document.Syntax.Items, offset)
	if document.Contexts[item] == nil {
		return nil
	}
	s := newResolver(snapshot, document, symbol.Filter{}).scopeOf(item)
	ops := slices.Collect(s.Signature().Ops())
	slices.Reverse(ops)
	if m, ok := item.(*syntax.Module); ok {
		for _, node := range m.Body {
			s.bind(node)
		}
		for _, word := range slices.Sorted(maps.Keys(s.names)) {
			symbols = append(symbols, s.names[word].symbol)
		}
	}
	symbols = append(symbols, s.symbolsOf(ops...)...)
	for _, sort := range slices.Backward(s.Signature().Sorts) {
		symbols = append(symbols, s.symbolOf(s.module.SortOrigin(sort.Name)))
	}
	return symbol.Of(source.Span{}, symbols...).Symbols
}
