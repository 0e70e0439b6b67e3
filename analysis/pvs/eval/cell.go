package eval

// maxSplit is the most keys that a function may have to be solved for key by key.
const maxSplit = 64

// cell is an unknown. One of a record, a tuple or a small function has a cell
// for each part, and only the others get values.
type cell struct {
	*Type
	keys, parts []*Value
	split       bool
	value       *Value
}

// need is the panic with which evaluation asks for a cell to be given a value.
type need struct{ *cell }

func (ev *Evaluator) newCell(t *Type) *Value {
	c := &cell{Type: t, split: t.Kind == Record || t.Kind == Tuple}
	if c.split {
		for _, part := range t.Parts {
			c.parts = append(c.parts, ev.newCell(part))
		}
	} else if t.Kind == Function {
		if keys, all := ev.Values(t.Parts[0]); all && len(keys) <= maxSplit {
			c.keys, c.split = keys, true
			for range keys {
				c.parts = append(c.parts, ev.newCell(t.Parts[1]))
			}
		}
	}
	return &Value{Kind: Unclear, cell: c}
}

// force returns the value that a cell has been given, or any other value itself.
func (ev *Evaluator) force(v *Value) *Value {
	c := v.cell
	switch {
	case c == nil:
		return v
	case !c.split && c.value == nil:
		panic(need{c})
	case !c.split:
		return c.value
	}
	parts := make([]*Value, len(c.parts))
	for i, part := range c.parts {
		parts[i] = ev.force(part)
	}
	if c.Kind == Function {
		return &Value{Kind: Function, keys: c.keys, Parts: parts, domain: func() *Type { return c.Parts[0] }}
	}
	return ev.Build(c.Type, parts)
}

// isOpen reports whether v is a cell with a part that has no value yet.
func (v *Value) isOpen() bool {
	if v.cell == nil {
		return false
	}
	for _, part := range v.cell.parts {
		if part.isOpen() {
			return true
		}
	}
	return !v.cell.split && v.cell.value == nil
}

type assignment struct {
	cell  *cell
	value *Value
}

// match adds what the open parts of a cell must be for it to be a value, or
// reports that it cannot be.
func (ev *Evaluator) match(c *cell, v *Value, assignments *[]assignment) bool {
	if !c.split && c.value != nil {
		return ev.Equal(c.value, v)
	} else if !c.split {
		v = ev.Conform(v, c.Type)
		*assignments = append(*assignments, assignment{c, v})
		return v != nil
	}
	for i, part := range c.parts {
		var wanted *Value
		if c.Kind == Function {
			wanted = ev.Apply(v, c.keys[i])
		} else {
			wanted = ev.Field(v, c.Fields[i])
		}
		if !ev.match(part.cell, wanted, assignments) {
			return false
		}
	}
	return true
}
