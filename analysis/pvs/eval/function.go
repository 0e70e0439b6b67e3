package eval

import "slices"

// isTable reports whether the keys of a function are all of its domain.
func (v *Value) isTable() bool { return v.call == nil && v.otherwise == nil }

// pointwise combines two functions. That of two tables is a table.
func (ev *Evaluator) pointwise(a, b *Value, combine func(x, y *Value) *Value) *Value {
	at := func(key *Value) *Value { return combine(ev.Apply(a, key), ev.Apply(b, key)) }
	v := &Value{Kind: Function, domain: a.domain}
	if v.domain == nil {
		v.domain = b.domain
	}
	switch {
	case a.isTable():
		v.keys = a.keys
	case b.isTable():
		v.keys = b.keys
	case a.call == nil && b.call == nil:
		v.keys, v.otherwise = slices.Clone(a.keys), combine(a.otherwise, b.otherwise)
		for _, key := range b.keys {
			if ev.find(a.keys, key) < 0 {
				v.keys = append(v.keys, key)
			}
		}
	default:
		v.call = at
	}
	for _, key := range v.keys {
		v.Parts = append(v.Parts, at(key))
	}
	return v
}

func (ev *Evaluator) find(keys []*Value, key *Value) int {
	ev.tick(len(keys) / 16)
	return slices.IndexFunc(keys, func(k *Value) bool { return k == key || (k.id == 0 || key.id == 0) && ev.Equal(k, key) })
}

// members returns elements of a set, and whether those are all.
func (ev *Evaluator) members(set *Value) (members []*Value, all bool) {
	candidates, all := set.keys, set.isTable() || set.otherwise == ev.Bool(false)
	if !all && set.domain != nil {
		candidates, all = ev.Values(set.domain())
	}
	for _, candidate := range candidates {
		if ev.truth(ev.Apply(set, candidate)) {
			members = append(members, candidate)
		}
	}
	return members, all
}
