package eval

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/pvs/syntax"
)

// Kind says what a value is, or what the values of a type are.
type Kind uint8

// The kinds.
const (
	Boolean Kind = iota
	Number
	// An Element belongs to an uninterpreted type.
	Element
	// Data is built by a constructor of a datatype or an enumeration.
	Data
	Tuple
	Record
	Function
	// Unclear is the kind of a type that cannot be evaluated, and of the value
	// of an overloaded name until its use decides. Its Parts are the meanings.
	Unclear
)

// Value is a value. Those that [Evaluator.Conform] returns are equal exactly
// if they are the same pointer.
type Value struct {
	Kind Kind
	// Number is a number, 1 for TRUE, or the index of an element or a constructor.
	Number int
	// Parts are a constructor's arguments, the components, the fields in the
	// order of their names, or a table's value at each key.
	Parts []*Value

	of     *syntax.Decl // the datatype or the uninterpreted type
	fields []string
	// A function is its table, and beyond that the constant otherwise or else call.
	keys      []*Value
	otherwise *Value
	call      func(*Value) *Value
	domain    func() *Type // may be nil
	standard  bool         // it is a function of the prelude
	cell      *cell        // it is being solved for
	id        int          // 0 unless it is shared
}

// share returns the one copy of a value, if all its parts have one.
func (ev *Evaluator) share(v Value) *Value {
	key := binary.AppendVarint(append(ev.key[:0], byte(v.Kind)), int64(v.Number))
	for _, parts := range [...][]*Value{v.Parts, v.keys} {
		for _, part := range parts {
			if part.id == 0 {
				unshared := v
				return &unshared
			}
			key = binary.AppendUvarint(key, uint64(part.id))
		}
		key = append(key, 0)
	}
	if v.otherwise != nil {
		key = binary.AppendUvarint(key, uint64(v.otherwise.id))
	}
	for _, field := range v.fields {
		key = append(append(key, field...), 0)
	}
	if ev.key = key; ev.shared[v.of] == nil {
		ev.shared[v.of] = map[string]*Value{}
	}
	known := ev.shared[v.of][string(key)]
	if known == nil {
		known = new(Value)
		ev.count++
		*known, known.id, ev.shared[v.of][string(key)] = v, ev.count, known
	}
	return known
}

// Bool returns a truth value.
func (ev *Evaluator) Bool(b bool) *Value {
	if b {
		return ev.truths[1]
	}
	return ev.truths[0]
}

// Int returns a number.
func (ev *Evaluator) Int(n int) *Value {
	if n > maxNumber || n < -maxNumber {
		ev.failf("a number beyond %d", maxNumber)
	}
	return ev.share(Value{Kind: Number, Number: n})
}

// Tuple returns a tuple, or the one value that it is given.
func (ev *Evaluator) Tuple(parts ...*Value) *Value {
	if len(parts) == 1 {
		return parts[0]
	}
	return ev.share(Value{Kind: Tuple, Parts: parts})
}

// Build returns the tuple or the record of a type, from parts in the type's order.
func (ev *Evaluator) Build(t *Type, parts []*Value) *Value {
	if t.Kind == Tuple {
		return ev.Tuple(parts...)
	}
	return ev.record(t.Fields, parts)
}

func (ev *Evaluator) record(fields []string, parts []*Value) *Value {
	v := Value{Kind: Record, fields: slices.Clone(fields), Parts: make([]*Value, len(parts))}
	slices.Sort(v.fields)
	for i, field := range v.fields {
		v.Parts[i] = parts[slices.Index(fields, field)]
	}
	return ev.share(v)
}

// Table returns the function with a value at each key, and one other elsewhere.
func Table(keys, values []*Value, otherwise *Value) *Value {
	return &Value{Kind: Function, keys: keys, Parts: values, otherwise: otherwise}
}

// index returns where a field, or a component by its number, is among the parts, or -1.
func (v *Value) index(field string) int {
	switch v.Kind {
	case Record:
		return slices.Index(v.fields, field)
	case Tuple:
		if n, err := strconv.Atoi(field); err == nil && n <= len(v.Parts) {
			return n - 1
		}
	case Data:
		return slices.IndexFunc(v.of.Constructors[v.Number].Fields, func(b syntax.Binding) bool { return b.Name == field })
	default:
	}
	return -1
}

// Field returns a field, a component by its number, or an argument by its accessor.
func (ev *Evaluator) Field(v *Value, field string) *Value {
	i := v.index(field)
	if i < 0 {
		ev.failf("%s of %s", field, v)
	}
	return v.Parts[i]
}

// narrow returns the only meaning of an overloaded value that passes a test.
func (ev *Evaluator) narrow(v *Value, test func(*Value) bool) *Value {
	meanings := []*Value{v}
	if v.Kind == Unclear {
		meanings = v.Parts
	} else if test(v) {
		return v
	}
	if meanings = slices.DeleteFunc(slices.Clone(meanings), func(m *Value) bool { return !test(m) }); len(meanings) != 1 {
		ev.failf("a conversion, or overloading that only types decide")
	}
	return meanings[0]
}

func (ev *Evaluator) as(kind Kind, v *Value) *Value {
	return ev.narrow(v, func(m *Value) bool { return m.Kind == kind })
}

// Equal reports whether two values are the same.
func (ev *Evaluator) Equal(a, b *Value) bool {
	if a.Kind == Unclear {
		a, b = b, a
	}
	if a.Kind == Unclear {
		ev.failf("overloading that only types decide")
	}
	switch b = ev.narrow(b, func(m *Value) bool { return m.Kind == a.Kind && m.of == a.of }); {
	case a == b || a.id != 0 && b.id != 0:
		return a == b
	case a.Kind != Function:
		return a.Number == b.Number && slices.EqualFunc(a.Parts, b.Parts, ev.Equal)
	}
	same := ev.pointwise(a, b, func(x, y *Value) *Value { return ev.Bool(!ev.Equal(x, y)) })
	differences, all := ev.members(same)
	if len(differences) == 0 && !all {
		ev.failf("equality of functions on an infinite type")
	}
	return len(differences) == 0
}

// IsLike reports whether two values are of one datatype.
func (v *Value) IsLike(other *Value) bool { return v.Kind == Data && v.of == other.of }

// String returns the value much as PVS writes it.
func (v *Value) String() string {
	parts := make([]string, len(v.Parts))
	for i, part := range v.Parts {
		if parts[i] = part.String(); v.Kind == Record {
			parts[i] = v.fields[i] + " := " + parts[i]
		} else if v.Kind == Function {
			parts[i] = v.keys[i].String() + " -> " + parts[i]
		}
	}
	if v.otherwise != nil {
		parts = append(parts, "ELSE -> "+v.otherwise.String())
	}
	switch text := strings.Join(parts, ", "); {
	case v.Kind == Boolean:
		return strings.ToUpper(strconv.FormatBool(v.Number == 1))
	case v.Kind == Number:
		return strconv.Itoa(v.Number)
	case v.Kind == Element:
		return v.of.Name + "!" + strconv.Itoa(v.Number+1)
	case v.Kind == Data && text == "":
		return v.of.Constructors[v.Number].Name
	case v.Kind == Data:
		return v.of.Constructors[v.Number].Name + "(" + text + ")"
	case v.Kind == Record:
		return "(# " + text + " #)"
	case v.Kind == Function:
		return "[" + cmp.Or(text, "a function") + "]"
	default:
		return "(" + text + ")"
	}
}
