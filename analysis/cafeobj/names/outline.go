// Package names says what each word of a CafeOBJ file declares or refers to.
//
// Terms are parsed again, so an overloaded operator is told by its sorts. In a
// statement that does not parse, a word is resolved only if it has one meaning.
package names

import (
	"slices"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
)

// Outline returns the modules, views, passages and CITP goals of a file.
func Outline(file *syntax.File) (symbols []*symbol.Symbol) {
	for _, item := range file.Items {
		symbols = append(symbols, outliner{file: file}.symbolsOf(item)...)
	}
	return symbols
}

type outliner struct {
	file      *syntax.File
	container string
	local     bool
}

func (o outliner) symbol(name syntax.Token, kind symbol.Kind, node syntax.Node) *symbol.Symbol {
	return &symbol.Symbol{
		Name: name.Text, Kind: kind, File: o.file.Source, NameSpan: name.Span(), Span: node.Span(), Container: o.container, Local: o.local,
	}
}

func (o outliner) symbolsOf(node syntax.Node) (symbols []*symbol.Symbol) {
	add := func(kind symbol.Kind, names ...syntax.Token) {
		for _, name := range names {
			symbols = append(symbols, o.symbol(name, kind, node))
		}
	}
	switch n := node.(type) {
	case *syntax.Module:
		if n.Name.Text != "" {
			add(symbol.Module, n.Name)
			symbols[0].Children = o.module(n)
		}
	case *syntax.View:
		add(symbol.Module, n.Name)
	case *syntax.Passage:
		return []*symbol.Symbol{o.passage(n)}
	case *syntax.Sorts:
		add(symbol.Sort, slices.Concat(slices.Concat(n.Chains...)...)...)
	case *syntax.Operators:
		for _, name := range n.Names {
			symbols = append(symbols, o.operator(name.Span(), len(n.Args), n))
		}
	case *syntax.Variables:
		add(symbol.Variable, n.Names...)
	case *syntax.Let:
		add(symbol.Constant, n.Name)
	case *syntax.Equation:
		add(symbol.Lemma, n.Labels...)
	case *syntax.Tactic:
		if name, ok := n.Defines(); ok {
			add(symbol.Proof, name)
		}
		for _, goal := range n.Goals {
			symbols = append(symbols, o.symbolsOf(goal)...)
		}
	case *syntax.Import:
		return o.renamed(n.Module, n)
	}
	return symbols
}

func (o outliner) operator(name source.Span, arity int, node syntax.Node) *symbol.Symbol {
	kind := symbol.Function
	if arity == 0 {
		kind = symbol.Constant
	}
	return o.symbol(syntax.Token{Text: o.file.Source.Slice(name), Offset: name.Start}, kind, node)
}

// mostEquations is how many equations may be shown as an operator's definition.
const mostEquations = 4

func (o outliner) module(m *syntax.Module) (symbols []*symbol.Symbol) {
	o.container = m.Name.Text
	for _, p := range m.Parameters {
		symbols = append(symbols, o.symbol(p.Name, symbol.Module, syntax.Extent(p.Name.Span().To(p.Theory.Span()))))
	}
	equations := map[string][]source.Span{}
	for _, node := range m.Body {
		if e, ok := node.(*syntax.Equation); ok {
			equations[e.Left[0].Text] = append(equations[e.Left[0].Text], e.Span())
		}
		symbols = append(symbols, o.symbolsOf(node)...)
	}
	for _, s := range symbols {
		if own := equations[s.Name]; len(own) <= mostEquations && (s.Kind == symbol.Function || s.Kind == symbol.Constant && len(own) == 1) {
			s.Definition = own
		}
	}
	return symbols
}

// passage is named after its last reduction.
func (o outliner) passage(p *syntax.Passage) *symbol.Symbol {
	s := o.symbol(syntax.Token{Text: "open", Offset: p.Start}, symbol.Proof, p)
	if p.Module != nil {
		s.Name += " " + source.Excerpt(o.file.Source.Slice(p.Module.Span()), 40)
	}
	o.local = true
	for _, node := range p.Body {
		if red, ok := node.(*syntax.Reduce); ok && len(red.Term) > 0 {
			conclusion := red.Term
			for at := conclusion.Index("implies"); at >= 0 && at+1 < len(conclusion); at = conclusion.Index("implies") {
				conclusion = conclusion[at+1:]
			}
			s.Name = source.Excerpt(o.file.Source.Slice(conclusion.Span()), 60)
		}
		s.Children = append(s.Children, o.symbolsOf(node)...)
	}
	return s
}

// renamed returns the new names that an imported expression gives.
func (o outliner) renamed(expr syntax.ModuleExpr, node syntax.Node) (symbols []*symbol.Symbol) {
	switch e := expr.(type) {
	case *syntax.Renaming:
		symbols = o.renamed(e.Module, node)
		for _, pair := range e.Mapping.Sorts {
			symbols = append(symbols, o.symbol(pair[1], symbol.Sort, node))
		}
		for _, pair := range e.Mapping.Ops {
			symbols = append(symbols, o.operator(pair[1].Span(), 1, node))
		}
	case *syntax.Sum:
		for _, part := range e.Parts {
			symbols = append(symbols, o.renamed(part, node)...)
		}
	case *syntax.Instance:
		symbols = o.renamed(e.Module, node)
		for _, argument := range e.Arguments {
			symbols = append(symbols, o.renamed(argument.View.To, node)...)
		}
	}
	return symbols
}
