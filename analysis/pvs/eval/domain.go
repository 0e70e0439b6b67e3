package eval

import (
	"cmp"
	"slices"
)

// Bounds on the values that are listed for a type.
const (
	maxValues = 4096
	// Each constructor of a recursive datatype builds maxNested values at most, maxDepth deep.
	maxNested, maxDepth = 64, 2
)

// Values returns values of a type, the smallest first, and whether those are all.
func (ev *Evaluator) Values(t *Type) (values []*Value, all bool) {
	if !t.listed {
		t.values, t.all = ev.list(t, nil)
		t.listed = true
	}
	return t.values, t.all
}

// list is told the datatypes that it is inside of.
func (ev *Evaluator) list(t *Type, inside []*Type) (values []*Value, all bool) {
	if t.listed && len(inside) == 0 {
		return t.values, t.all
	}
	all = true
	each := func(types []*Type, limit int, build func([]*Value) *Value) {
		choices := make([][]*Value, len(types))
		for i, part := range types {
			var whole bool
			choices[i], whole = ev.list(part, inside)
			all = all && whole
		}
		tuples, whole := Product(choices, limit)
		for _, parts := range tuples {
			ev.tick(1)
			values = append(values, build(parts))
		}
		all = all && whole
	}
	switch t.Kind {
	case Unclear:
		panic(t.problem)
	case Boolean:
		values = slices.Clone(ev.truths[:])
	case Number:
		values, all = ev.numbers(t)
	case Element:
		for i := range ev.size {
			values = append(values, ev.share(Value{Kind: Element, of: t.of.Decl, Number: i}))
		}
	case Data:
		depth := len(slices.DeleteFunc(slices.Clone(inside), func(outer *Type) bool { return outer.Base != t.Base }))
		if depth > maxDepth {
			return nil, false
		}
		inside = append(slices.Clip(inside), t)
		for c := range t.Constructors() {
			types, limit := ev.Arguments(t, c), maxValues
			if slices.ContainsFunc(types, func(arg *Type) bool { return arg.Base == t.Base }) {
				limit = maxNested
			}
			each(types, limit, func(args []*Value) *Value { return ev.Construct(t, c, args) })
		}
	case Tuple, Record:
		each(t.Parts, maxValues, func(parts []*Value) *Value { return ev.Build(t, parts) })
	case Function:
		keys, whole := ev.Values(t.Parts[0])
		var otherwise *Value
		if results, _ := ev.list(t.Parts[1], inside); len(results) > 0 {
			otherwise = results[0]
		}
		each(slices.Repeat(t.Parts[1:], len(keys)), maxValues, func(parts []*Value) *Value { return ev.tabulate(Table(keys, parts, otherwise), t) })
		all = all && whole
	}
	if t.holds != nil {
		values = slices.DeleteFunc(values, func(v *Value) bool { return !t.holds(v) })
	}
	return values, all
}

// numbers lists a range, or the part of an endless one that is nearest to zero.
func (ev *Evaluator) numbers(t *Type) (values []*Value, all bool) {
	low, high := t.low, t.high
	if low == -unbounded {
		low = min(high, 0) - ev.size - 1
	}
	if high == unbounded {
		high = max(low, 0) + ev.size + 1
	}
	for n := low; n <= high && len(values) < maxValues; n++ {
		values = append(values, ev.Int(n))
	}
	slices.SortStableFunc(values, func(a, b *Value) int {
		return cmp.Compare(max(2*a.Number, 1-2*a.Number), max(2*b.Number, 1-2*b.Number))
	})
	return values, !t.IsUnbounded() && high-low < maxValues
}

// Product returns ways to pick one of each of the choices, up to a limit, and
// whether those are all. The first pick changes fastest.
func Product[T any](choices [][]T, limit int) (tuples [][]T, all bool) {
	count := 1
	for _, choice := range choices {
		count = min(count*len(choice), limit+1)
	}
	for n := range min(count, limit) {
		tuple := make([]T, len(choices))
		for i, choice := range choices {
			tuple[i], n = choice[n%len(choice)], n/len(choice)
		}
		tuples = append(tuples, tuple)
	}
	return tuples, count <= limit
}

// Fits reports whether a value has the form of those of a type, whatever its predicates say.
func (t *Type) Fits(v *Value) bool {
	switch {
	case v.Kind == Unclear:
		return slices.ContainsFunc(v.Parts, t.Fits)
	case t.Kind != v.Kind:
		return t.Kind == Unclear
	case t.Kind == Tuple, t.Kind == Record:
		for i, field := range t.Fields {
			if at := v.index(field); at < 0 || !t.Parts[i].Fits(v.Parts[at]) {
				return false
			}
		}
		return len(t.Parts) == len(v.Parts)
	}
	return t.of == nil || t.of.Decl == v.of
}

// Conform returns the one copy of a value of a type, or nil if the type rules it out.
func (ev *Evaluator) Conform(v *Value, t *Type) *Value {
	ev.tick(1)
	switch v = ev.narrow(v, t.Fits); t.Kind {
	case Unclear:
		panic(t.problem)
	case Number:
		if v.Number < t.low || v.Number > t.high {
			return nil
		}
	case Data, Tuple, Record:
		types, parts := t.Parts, slices.Clone(v.Parts)
		if t.Kind == Data {
			types = ev.Arguments(t, v.Number)
		}
		for i, part := range types {
			if t.Kind == Record {
				i = v.index(t.Fields[i])
			}
			if parts[i] = ev.Conform(parts[i], part); parts[i] == nil {
				return nil
			}
		}
		v = ev.withParts(v, parts)
	case Function:
		v = ev.tabulate(v, t)
	default:
	}
	if v == nil || t.holds != nil && !t.holds(v) {
		return nil
	}
	return v
}

func (ev *Evaluator) withParts(v *Value, parts []*Value) *Value {
	return ev.share(Value{Kind: v.Kind, Number: v.Number, of: v.of, fields: v.fields, Parts: parts})
}

// tabulate returns a function on a finite type as its table, and one on an
// infinite type as a constant with exceptions.
func (ev *Evaluator) tabulate(f *Value, t *Type) *Value {
	table := Value{Kind: Function, domain: func() *Type { return t.Parts[0] }}
	keys, all := ev.Values(t.Parts[0])
	if !all {
		if f.otherwise == nil {
			ev.failf("a function on %s that is not constant at all but a few places", t.Parts[0].Name)
		}
		if keys, table.otherwise = nil, ev.Conform(f.otherwise, t.Parts[1]); table.otherwise == nil {
			return nil
		}
		for _, key := range f.keys {
			if key = ev.Conform(key, t.Parts[0]); key != nil {
				keys = append(keys, key)
			}
		}
		slices.SortFunc(keys, func(a, b *Value) int { return a.id - b.id })
	}
	for _, key := range keys {
		switch value := ev.Conform(ev.Apply(f, key), t.Parts[1]); value {
		case nil:
			return nil
		case table.otherwise:
		default:
			table.keys, table.Parts = append(table.keys, key), append(table.Parts, value)
		}
	}
	return ev.share(table)
}
