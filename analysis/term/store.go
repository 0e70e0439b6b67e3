package term

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// Store holds one copy of each term that it has been given. Chains of an
// associative operator are flat, the arguments of a commutative one are sorted
// and identities are gone. The connectives alone stay as written, because the
// order in which they are reduced can be observed.
//
// A store belongs to one goroutine.
type Store struct {
	Signature *Signature

	terms   []*Term // by ID
	table   []slot  // open addressing; the length is a power of two
	nodes   []Term  // allocated in blocks, to spare the collector
	args    []*Term
	scratch []*Term
}

// slot has no pointer, so neither a probe that misses nor the collector touches a term.
type slot struct {
	hash uint32
	id   int32
}

// NewStore returns an empty store for terms over signature.
func NewStore(signature *Signature) *Store {
	return &Store{Signature: signature, terms: make([]*Term, 1, 64), table: make([]slot, 256)}
}

// Len is one more than the greatest ID in the store.
func (s *Store) Len() int { return len(s.terms) }

// Share returns the store's copy of any term over its signature.
func (s *Store) Share(t *Term) *Term {
	if int(t.ID) < len(s.terms) && s.terms[t.ID] == t {
		return t
	}
	if t.Text != "" {
		return s.intern(t.Op, nil, t.Text, t.Sort)
	}
	args := t.Args
	if flattens(t.Op) {
		args = t.Operands(t.Op)
	}
	var few [4]*Term
	shared := few[:0]
	for _, arg := range args {
		shared = append(shared, s.Share(arg))
	}
	return s.Apply(t.Op, shared...)
}

func flattens(op *Op) bool { return op.Assoc && !op.Role.IsConnective() }

// Apply returns op(args), which must be shared already. It does not keep the
// slice. An associative operator takes any number of arguments but none,
// unless it has an identity.
func (s *Store) Apply(op *Op, args ...*Term) *Term {
	if op.IsFree() || op.Role.IsConnective() {
		return s.intern(op, args, "", nil)
	}
	var identity *Term
	if op.Identity != nil {
		identity = s.Share(op.Identity)
	}
	operands := s.scratch[:0]
	for _, arg := range args {
		if op.Assoc && arg.Op == op {
			operands = append(operands, arg.Args...)
		} else if arg != identity {
			operands = append(operands, arg)
		}
	}
	s.scratch = operands
	switch len(operands) {
	case 0:
		return identity
	case 1:
		return operands[0]
	}
	if op.Comm {
		slices.SortFunc(operands, ByID)
	}
	return s.intern(op, operands, "", nil)
}

// ByID orders shared terms by age.
func ByID(a, b *Term) int { return cmp.Compare(a.ID, b.ID) }

var textSeed = maphash.MakeSeed()

func (s *Store) intern(op *Op, args []*Term, text string, sort *Sort) *Term {
	const mix = 0x9e3779b97f4a7c15
	wide := uint64(op.ID+1) * mix
	if text != "" {
		wide ^= maphash.String(textSeed, text)
	}
	for _, arg := range args {
		wide = (wide>>29 ^ wide ^ uint64(arg.ID)) * mix
	}
	hash, mask := uint32(wide>>32), uint32(len(s.table)-1)
	at := hash & mask
	for ; s.table[at].id != 0; at = (at + 1) & mask {
		if s.table[at].hash != hash {
			continue
		}
		if t := s.terms[s.table[at].id]; t.Op == op && t.Text == text && (sort == nil || t.Sort == sort) && slices.Equal(t.Args, args) {
			return t
		}
	}
	t := s.allocate(args)
	t.Op, t.Text, t.Sort = op, text, sort
	if op == Decision {
		t.Sort = s.Signature.Bool()
	} else if sort == nil {
		t.Sort = s.Signature.sortOf(op, t.Args)
	}
	s.table[at] = slot{hash, t.ID}
	if 2*len(s.terms) > len(s.table) {
		s.grow()
	}
	return t
}

func (s *Store) allocate(args []*Term) *Term {
	block := min(max(len(s.terms), 32), 2048)
	if len(s.nodes) == 0 {
		s.nodes = make([]Term, block)
	}
	if len(s.args) < len(args) {
		s.args = make([]*Term, max(2*block, len(args)))
	}
	t := &s.nodes[0]
	t.ID, t.Args = int32(len(s.terms)), s.args[:len(args):len(args)]
	copy(t.Args, args)
	s.nodes, s.args, s.terms = s.nodes[1:], s.args[len(args):], append(s.terms, t)
	return t
}

func (s *Store) grow() {
	old := s.table
	s.table = make([]slot, 4*len(old))
	mask := uint32(len(s.table) - 1)
	for _, taken := range old {
		if taken.id == 0 {
			continue
		}
		at := taken.hash & mask
		for s.table[at].id != 0 {
			at = (at + 1) & mask
		}
		s.table[at] = taken
	}
}

// Substitute returns a shared term in which each of some shared terms is the one at
// the same index of values, unless that is nil.
func (s *Store) Substitute(t *Term, replaced, values []*Term) *Term {
	if i := slices.Index(replaced, t); i >= 0 && values[i] != nil {
		return values[i]
	}
	if len(t.Args) == 0 {
		return t
	}
	var few [6]*Term
	args := few[:0]
	for _, arg := range t.Args {
		args = append(args, s.Substitute(arg, replaced, values))
	}
	return s.Apply(t.Op, args...)
}

// Parts returns some shared terms and all that is inside them, the oldest first.
func Parts(terms ...*Term) []*Term {
	parts := slices.Clone(terms)
	for i := 0; i < len(parts); i++ {
		parts = append(parts, parts[i].Args...)
	}
	slices.SortFunc(parts, ByID)
	return slices.Compact(parts)
}

// Fit gives values to the variables of a shared pattern that have none, so that its
// constructors are those of a value. Whatever else the pattern has fits anything.
func Fit(pattern, value *Term, variables, values []*Term, isConstructor func(*Op) bool) bool {
	if i := slices.Index(variables, pattern); i >= 0 {
		values[i] = cmp.Or(values[i], value)
		return values[i] == value && value.Sort.Leq(pattern.Sort)
	}
	if !pattern.Op.IsFree() || !isConstructor(pattern.Op) {
		return true
	}
	return pattern.Op == value.Op && slices.EqualFunc(pattern.Args, value.Args, func(p, v *Term) bool { return Fit(p, v, variables, values, isConstructor) })
}
