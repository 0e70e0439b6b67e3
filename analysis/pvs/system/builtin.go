package system

import (
	"slices"
	"strings"

	"lemmata/analysis/term"
)

// builtin is an operator of PVS that every signature has.
type builtin struct {
	word, form string
	role       term.Role
	// level says how loosely it binds.
	level int
	// rank has a letter for each argument and for the result: bool, int, or any.
	rank string
}

var builtins = []builtin{
	{"TRUE", "true", term.True, 0, "b"},
	{"FALSE", "false", term.False, 0, "b"},
	{"IF", "if _ then _ else _ fi", term.If, 0, "b***"},
	{"*", "_ * _", term.Multiply, 31, "iii"},
	{"+", "_ + _", term.Add, 33, "iii"},
	{"-", "_ - _", term.NoRole, 33, "iii"},
	{"<", "_ < _", term.Less, 51, "iib"},
	{"<=", "_ <= _", term.LessOrEqual, 51, "iib"},
	{">", "_ > _", term.Greater, 51, "iib"},
	{">=", "_ >= _", term.GreaterOrEqual, 51, "iib"},
	{"=", "_ = _", term.Equal, 51, "**b"},
	{"NOT", "not _", term.Not, 53, "bb"},
	{"AND", "_ and _", term.And, 55, "bbb"},
	{"XOR", "_ xor _", term.Xor, 59, "bbb"},
	{"OR", "_ or _", term.Or, 59, "bbb"},
	{"IMPLIES", "_ implies _", term.Implies, 61, "bbb"},
	{"IFF", "_ iff _", term.Iff, 63, "bbb"},
}

// addBuiltins adds them all. If the state has numbers, the learner may compute with them.
func (s *System) addBuiltins(numeric bool) {
	sorts := s.outline.Signature.Sorts
	for _, b := range builtins {
		var rank []*term.Sort
		for _, letter := range b.rank {
			rank = append(rank, map[rune]*term.Sort{'b': sorts[boolSort], 'i': sorts[intSort], '*': term.Any}[letter])
		}
		op := &term.Op{
			Name: strings.ReplaceAll(b.form, " ", ""), Form: strings.Fields(b.form),
			Ranks:      []term.Rank{{Args: rank[:len(rank)-1], Result: rank[len(rank)-1]}},
			Attributes: term.Attributes{Role: b.role, Precedence: b.level},
		}
		if nat := sorts[natSort]; b.role == term.Add || b.role == term.Multiply {
			op.Ranks = append(op.Ranks, term.Rank{Args: []*term.Sort{nat, nat}, Result: nat})
		}
		s.outline.Signature.Add(op)
		m := s.named(b.word)
		m.word, s.operators[b.word] = b.word, op
		if s.meanings[op] = m; numeric && slices.Contains([]term.Role{term.Add, term.Less, term.LessOrEqual}, b.role) {
			s.outline.Functions = append(s.outline.Functions, op)
		}
	}
}
