package rewrite

import (
	"math/big"
	"slices"

	"lemmata/analysis/term"
)

// builtin returns what t becomes by the built-in meaning of its operator, or
// nil. Users' equations have been tried first.
func (r *Reducer) builtin(t *term.Term) *term.Term {
	switch role := t.Op.Role; {
	case role == term.NoRole:
		return r.idempotent(t)
	case role == term.If && t.Args[0] == r.True:
		return t.Args[1]
	case role == term.If && t.Args[0] == r.False:
		return t.Args[2]
	case role == term.Equal && t.Args[0] == t.Args[1]:
		return r.True
	case role == term.Identical, role == term.Different:
		return r.compare(t)
	case role == term.Search:
		return r.truth(r.search(t))
	case role.IsTextual():
		return r.text(t)
	case role == term.HasSort:
		return r.truth(t.Args[0].Sort.Leq(t.Args[1].Sort))
	case role == term.Unevaluated, role == term.Match:
		panic(&Undecided{Reason: "`" + t.Op.Name + "` is not evaluated"})
	case role.IsArithmetic():
		return r.arithmetic(t)
	}
	return nil
}

func (r *Reducer) truth(value bool) *term.Term {
	if value {
		return r.True
	}
	return r.False
}

// idempotent applies X op X = X to the whole of t only. The interpreter does
// the same, and so leaves a & b & a as it is.
func (r *Reducer) idempotent(t *term.Term) *term.Term {
	if !t.Op.Idem || len(t.Args)%2 != 0 {
		return nil
	}
	half, other := t.Args[:len(t.Args)/2], t.Args[len(t.Args)/2:]
	if t.Op.Assoc && t.Op.Comm {
		half, other = nil, nil
		for pair := range slices.Chunk(t.Args, 2) {
			half, other = append(half, pair[0]), append(other, pair[1])
		}
	}
	switch {
	case !slices.Equal(half, other):
		return nil
	case len(half) == 1:
		return half[0]
	}
	return r.Store.Apply(t.Op, half...)
}

// arithmetic computes on the number literals among the arguments of t.
func (r *Reducer) arithmetic(t *term.Term) *term.Term {
	var numbers []*big.Rat
	var others []*term.Term
	for _, arg := range t.Args {
		if n := arg.Number(); n != nil {
			numbers = append(numbers, n)
			r.spend(1 + len(arg.Text)*len(arg.Text)/4096) // long numerals cost quadratic time
		} else {
			others = append(others, arg)
		}
	}
	if len(numbers) < t.Op.Arity() || t.Sort.IsError() {
		return nil
	}
	value, holds := compute(t.Op.Role, numbers)
	if value == nil {
		return r.truth(holds)
	}
	result := r.Store.Signature.Literals.Number(value)
	switch {
	case result == nil:
		return nil
	case len(others) == 0:
		return r.Store.Share(result)
	}
	return r.Store.Apply(t.Op, append(others, r.Store.Share(result))...)
}

// compute returns the value of an operation or, with a nil value, the truth
// of a relation. The sorts of the operators keep divisors from being zero.
func compute(role term.Role, n []*big.Rat) (value *big.Rat, holds bool) {
	one := big.NewRat(1, 1)
	x, y := n[0], n[len(n)-1]
	switch role {
	case term.Add:
		for _, next := range n[1:] {
			x.Add(x, next)
		}
		return x, false
	case term.Multiply:
		for _, next := range n[1:] {
			x.Mul(x, next)
		}
		return x, false
	case term.Negate:
		return x.Neg(x), false
	case term.Divide:
		return x.Quo(x, y), false
	case term.Quotient:
		return x.SetInt(new(big.Int).Quo(x.Num(), y.Num())), false
	case term.Remainder:
		return x.SetInt(new(big.Int).Rem(x.Num(), y.Num())), false
	case term.Distance:
		return x.Abs(x.Sub(x, y)), false
	case term.Successor:
		return x.Add(x, one), false
	case term.Predecessor:
		return x.Sub(x, one), false
	case term.Less:
		return nil, x.Cmp(y) < 0
	case term.LessOrEqual:
		return nil, x.Cmp(y) <= 0
	case term.Greater:
		return nil, x.Cmp(y) > 0
	case term.GreaterOrEqual:
		return nil, x.Cmp(y) >= 0
	default:
		return nil, y.Quo(y, x).IsInt()
	}
}
