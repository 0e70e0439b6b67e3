package system

import (
	"cmp"
	"slices"
	"strings"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/term"
)

// maxKeys bounds the indexes at which a function in a state is asked about.
const maxKeys = 64

// place is a part of the state's type. Each leaf has an observer.
type place struct {
	*eval.Type
	parent *place
	// field leads here from a record or a tuple. From a function, an index does.
	field string
	// indexes has the types of all those on the way.
	indexes  []*eval.Type
	children []*place
	observer *term.Op
}

func placeOf(t *eval.Type, parent *place, field string) *place {
	p := &place{Type: t, parent: parent, field: field}
	if parent != nil {
		if p.indexes = parent.indexes; field == "" {
			p.indexes = slices.Concat(p.indexes, spread(parent.Parts[0]))
		}
	}
	if t.Kind == eval.Function {
		p.children = []*place{placeOf(t.Parts[1], p, "")}
	}
	for i, field := range t.Fields {
		p.children = append(p.children, placeOf(t.Parts[i], p, field))
	}
	return p
}

func (p *place) leaves() (leaves []*place) {
	if p.children == nil {
		return []*place{p}
	}
	for _, child := range p.children {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

// follow goes from the state, which is the first argument, to the place. The others are its indexes.
func follow[T any](p *place, args []T, field func(T, string) T, index func(T, []T) T) T {
	switch {
	case p.parent == nil:
		return args[0]
	case p.field != "":
		return field(follow(p.parent, args, field, index), p.field)
	}
	return index(follow(p.parent, args, field, index), args[1+len(p.parent.indexes):1+len(p.indexes)])
}

func (s *System) addObserver(p *place) {
	name := follow(p, make([]string, 1+len(p.indexes)),
		func(outer, field string) string { return strings.TrimPrefix(outer+"`"+field, "`") },
		func(outer string, _ []string) string { return outer })
	args := append([]*term.Sort{s.outline.State}, s.sortsOf(p.indexes...)...)
	p.observer = s.add(cmp.Or(name, "value"), args, s.sorts[nameOf(p.Type)], meaning{
		compute: func(w *World, args []*eval.Value) *eval.Value {
			return follow(p, args, w.ev.Field, func(f *eval.Value, index []*eval.Value) *eval.Value { return w.ev.Apply(f, w.ev.Tuple(index...)) })
		},
		spell: func(args []string) string { return follow(p, args, s.style().field, applied) },
	})
	s.outline.Observers = append(s.outline.Observers, p.observer)
}

// keys returns the indexes at which a function is asked about.
func (w *World) keys(function *place) []*eval.Value {
	keys, _ := w.ev.Values(function.Parts[0])
	return keys[:min(len(keys), maxKeys)]
}

// ask adds the questions about a place of the world's own type, which is another in the system's.
func (w *World) ask(own, shared *place, args []*term.Term) {
	switch {
	case own.children == nil:
		w.questions = append(w.questions, w.store.Apply(shared.observer, args...))
	case own.Kind == eval.Function:
		for _, key := range w.keys(own) {
			index, sorts := []*eval.Value{key}, w.system.sortsOf(spread(own.Parts[0])...)
			if key.Kind == eval.Tuple {
				index = key.Parts
			}
			w.ask(own.children[0], shared.children[0], slices.Concat(args, w.termsOf(index, sorts)))
		}
	default:
		for i, child := range own.children {
			w.ask(child, shared.children[i], args)
		}
	}
}

// assemble builds the value at a place from answers, which it takes in the order of the questions.
func (w *World) assemble(p *place, next func() *eval.Value) *eval.Value {
	var parts []*eval.Value
	switch {
	case p.children == nil:
		return next()
	case p.Kind == eval.Function:
		for range w.keys(p) {
			parts = append(parts, w.assemble(p.children[0], next))
		}
		var otherwise *eval.Value
		if results, _ := w.ev.Values(p.Parts[1]); len(results) > 0 {
			otherwise = results[0]
		}
		return eval.Table(w.keys(p), parts, otherwise)
	}
	for _, child := range p.children {
		parts = append(parts, w.assemble(child, next))
	}
	return w.ev.Build(p.Type, parts)
}
