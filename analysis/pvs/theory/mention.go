package theory

import (
	"cmp"
	"slices"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
)

// Mentions returns what the names of the theory that a filter admits mean.
// words are those of its file.
func (t *Theory) Mentions(words []syntax.Word, filter symbol.Filter) (mentions []symbol.Mention) {
	whole := t.Declaration()
	declaring := map[int]*symbol.Symbol{}
	for s := range symbol.All([]*symbol.Symbol{whole}) {
		if declaring[s.NameSpan.Start] == nil || s.Kind == symbol.Sort {
			declaring[s.NameSpan.Start] = s
		}
	}
	var reading *reading
	for i, word := range words {
		if !whole.Span.Contains(word.Span) || word.Kind != symbol.Unknown && word.Text != "O" || !filter.Admits(t.file, word.Span) {
			continue
		}
		meaning := declaring[word.Span.Start]
		if word.Span.End == whole.Span.End && word.Text == t.Name {
			meaning = whole
		}
		if meaning == nil && len(t.decls) > 0 {
			if position := t.positionAt(word.Span.Start); reading == nil || reading.home.position != position {
				reading = t.read(position)
			}
			meaning = reading.meaning(words, i)
		}
		if meaning != nil || word.IsName {
			mentions = append(mentions, symbol.Of(word.Span, meaning))
		}
	}
	return mentions
}

// reading is one declaration with its overloading resolved.
type reading struct {
	*inference
	// bound has its bound names, inner ones after outer ones.
	bound []boundName
}

type boundName struct {
	*symbol.Symbol
	scope, value source.Span
}

func (t *Theory) read(position int) *reading {
	r, decl := &reading{inference: t.inference(position)}, t.decls[position]
	r.meanings = map[int]*entry{}
	if decl.Generated != "" {
		return r
	}
	r.declaration()
	r.typeOf(decl.Type)
	for _, formal := range decl.Formals {
		s := &symbol.Symbol{Name: formal.Name, Kind: symbolKind(formal), File: t.file, NameSpan: formal.NameSpan, Span: formal.Span, Local: true}
		r.bound = append(r.bound, boundName{Symbol: s, scope: decl.Span})
	}
	r.gather(slices.Concat(decl.Params...), decl.Span, decl.Type, decl.Body)
	return r
}

func (r *reading) gather(bindings []syntax.Binding, scope source.Span, inside ...*syntax.Expr) {
	for _, b := range bindings {
		name := spanOf(b.Offset, b.Name)
		bound := boundName{scope: source.Span{Start: name.Start, End: scope.End}}
		bound.Symbol = &symbol.Symbol{Name: b.Name, Kind: symbol.Variable, File: r.home.theory.file, NameSpan: name, Span: name, Local: true}
		if last := cmp.Or(b.Value, b.Predicate, b.Type); last != nil && last.Span.End > name.End {
			bound.Span.End = last.Span.End
		} else if declared := r.home.theory.Constant(r.home.position, syntax.Name{ID: b.Name}); declared != nil && declared.Kind == symbol.Variable {
			bound.Symbol = declared // only that says what its type is
		}
		if b.Value != nil { // of a LET, or of a WHERE, which comes after its body
			bound.scope, bound.value = scope, b.Value.Span
		}
		r.bound, inside = append(r.bound, bound), append(inside, b.Type, b.Predicate, b.Value)
	}
	for _, e := range slices.Compact(inside) {
		switch {
		case e == nil:
		case e.Kind == syntax.Record, e.Kind == syntax.RecordType, e.Kind == syntax.Enumeration:
			for _, field := range e.Bindings {
				r.gather(nil, scope, field.Type, field.Value)
			}
		case e.Kind == syntax.Typed:
			r.gather(e.Bindings, r.home.decl.Span)
		case e.Name != nil:
			r.gather(nil, scope, e.Name.Actuals...)
		default:
			r.gather(e.Bindings, e.Span, slices.Clone(e.Args)...)
		}
	}
}

// meaning returns the declaration that the word at an index refers to, or nil.
func (r *reading) meaning(words []syntax.Word, i int) *symbol.Symbol {
	word, before, after := words[i], words[max(0, i-1)].Text, words[min(i+1, len(words)-1)].Text
	inferred, t := r.meanings[word.Span.Start], r.home.theory
	if !word.IsName {
		return inferred.symbol()
	}
	if before == "`" || after == ":=" {
		if field := r.field(word.Text, inferred); field != nil || before == "`" {
			return field
		}
	}
	for _, bound := range slices.Backward(r.bound) {
		if bound.Name == word.Text && before != "." && bound.scope.Contains(word.Span) && !bound.value.Contains(word.Span) {
			return bound.Symbol
		}
	}
	switch decl := r.home.decl; {
	case inferred != nil:
		return inferred.symbol()
	case after == "@":
		return nil
	case after == ".", before == "@", decl.Kind == syntax.Importing && decl.Span.Contains(word.Span):
		if named := t.theoryNamed(word.Text); named != nil {
			return named
		}
	}
	name := &syntax.Name{ID: word.Text}
	// What stands between declarations, such as a conversion, sees the one above it.
	if r.home.decl.Name == word.Text {
		return r.home.symbol()
	}
	return cmp.Or(cmp.Or(slices.Concat(r.candidates(name, false), r.candidates(name, true))...).symbol(),
		t.Formula(r.home.position, *name), r.field(word.Text, nil), t.theoryNamed(word.Text))
}

// field returns that of a record type or, if that is nil, of the nearest one that has it.
func (r *reading) field(name string, record *entry) *symbol.Symbol {
	for _, e := range append([]*entry{record, r.home}, r.candidates(&syntax.Name{ID: fieldMark + name}, true)...) {
		if s := e.symbol(); s != nil {
			if i := slices.IndexFunc(s.Children, func(field *symbol.Symbol) bool { return field.Name == name }); i >= 0 {
				return s.Children[i]
			}
		}
	}
	return nil
}

func (t *Theory) theoryNamed(name string) *symbol.Symbol {
	for _, other := range t.scope.theories() {
		if other.in.Name == name || other.in.CitedName() == name {
			return other.in.Declaration()
		}
	}
	return nil
}

// note records what the name at an offset has been resolved to, if that is wanted.
func (in *inference) note(offset int, meaning *entry) {
	if in.meanings != nil && meaning != nil {
		in.meanings[offset] = meaning
	}
}
