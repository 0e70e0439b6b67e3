package theory

import (
	"cmp"
	"slices"
	"sort"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
)

// SymbolOf returns a theory of a file, with the declarations that have names as
// its children.
func SymbolOf(file *source.File, tree *syntax.Theory) *symbol.Symbol {
	whole, _ := symbolsOf(file, tree)
	return whole
}

// symbolsOf also returns them by position, with nil for those that have none.
func symbolsOf(file *source.File, tree *syntax.Theory) (whole *symbol.Symbol, declared []*symbol.Symbol) {
	whole = &symbol.Symbol{Name: tree.Name, Kind: symbol.Module, File: file, NameSpan: spanOf(tree.Span.Start, tree.Name), Span: tree.Span}
	declared = make([]*symbol.Symbol, len(tree.Decls))
	for position, decl := range tree.Decls {
		if decl.Name == "" || decl.NameSpan.End == 0 {
			continue
		}
		s := &symbol.Symbol{
			Name: decl.Name, Kind: symbolKind(decl), File: file, NameSpan: decl.NameSpan, Span: decl.Span,
			Generated: decl.Generated, Container: tree.Name, Local: decl.Kind == syntax.Variable || decl.Formal,
		}
		for _, field := range fieldsOf(decl) {
			name := spanOf(field.Offset, field.Name)
			s.Children = append(s.Children, &symbol.Symbol{
				Name: field.Name, Kind: symbol.Field, File: file, NameSpan: name, Span: name.To(field.Type.Span), Container: decl.Name,
			})
		}
		declared[position], whole.Children = s, append(whole.Children, s)
	}
	return whole, declared
}

func spanOf(offset int, name string) source.Span {
	return source.Span{Start: offset, End: offset + len(name)}
}

func fieldsOf(decl *syntax.Decl) []syntax.Binding {
	if decl.Kind == syntax.TypeDecl && decl.Type != nil && decl.Type.Kind == syntax.RecordType {
		return decl.Type.Bindings
	}
	return nil
}

func symbolKind(decl *syntax.Decl) symbol.Kind {
	switch decl.Kind {
	case syntax.TypeDecl:
		return symbol.Sort
	case syntax.Variable:
		return symbol.Variable
	case syntax.Formula, syntax.Judgement:
		return symbol.Lemma
	case syntax.Importing, syntax.Library:
		return symbol.Module
	default:
		if len(decl.Params) > 0 || decl.Type != nil && decl.Type.Kind == syntax.FunctionType {
			return symbol.Function
		}
		return symbol.Constant
	}
}

// Declaration returns the symbol of the theory itself.
func (t *Theory) Declaration() *symbol.Symbol {
	t.list()
	t.naming.Do(func() { t.whole, t.declared = symbolsOf(t.file, t.tree) })
	return t.whole
}

func (e *entry) symbol() *symbol.Symbol {
	if e == nil {
		return nil
	}
	return e.theory.Declared(e.position)
}

// Declared returns the symbol of the declaration at a position, or nil.
func (t *Theory) Declared(position int) *symbol.Symbol {
	t.Declaration()
	return t.declared[position]
}

// Formula returns what a name that a proof cites means at a position, or nil.
func (t *Theory) Formula(position int, name syntax.Name) *symbol.Symbol {
	name.ID = formulaMark + name.ID
	return t.Constant(position, name)
}

// Constant returns the nearest declaration that a name may mean at a position, or nil.
func (t *Theory) Constant(position int, name syntax.Name) *symbol.Symbol {
	return cmp.Or(t.inference(position).candidates(&name, false)...).symbol()
}

// Visible returns the declarations that can be named at an offset, nearest first.
func (t *Theory) Visible(offset int) (symbols []*symbol.Symbol) {
	for _, s := range slices.Backward(t.Declaration().Children) {
		if s.Span.Start < offset {
			symbols = append(symbols, s)
		}
	}
	for _, other := range t.scope.theories() {
		for _, s := range other.in.Declaration().Children {
			if !s.Local && other.from <= t.positionAt(offset)+1 && other.in.Exports(s.Name) {
				symbols = append(symbols, s)
			}
		}
	}
	return symbols
}

// positionAt returns that of the last declaration that starts before an offset, or 0.
func (t *Theory) positionAt(offset int) int {
	return max(0, sort.Search(len(t.decls), func(i int) bool { return t.decls[i].Span.Start > offset })-1)
}
