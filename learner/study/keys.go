package study

import (
	"slices"
	"strconv"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// maxKeyed is how many arguments, the state among them, a relation may have for its keys to be looked for.
const maxKeyed = 5

// proposeKeys says of each relation that some of its arguments determine another, as
// a voter does the ballot. That takes more variables than the vocabulary has.
func (l *learner) proposeKeys() {
	for _, observer := range l.Observers {
		rank := observer.Ranks[0]
		if rank.Result != l.Signature.Bool() || len(rank.Args) < 3 || len(rank.Args) > maxKeyed {
			continue
		}
		for free := range 1 << len(rank.Args) {
			one, other := make([]*term.Term, len(rank.Args)), make([]*term.Term, len(rank.Args))
			for i, sort := range rank.Args {
				one[i] = term.NewVariable("key "+strconv.Itoa(i), sort)
				if other[i] = one[i]; free>>i&1 == 1 {
					other[i] = term.NewVariable("other "+strconv.Itoa(i), sort)
				}
			}
			if state := slices.IndexFunc(one, l.IsState); one[state] != other[state] {
				continue
			}
			for i := range one {
				if one[i] != other[i] {
					l.propose(rewrite.Case{
						{Atom: l.Signature.Apply(observer, one...), Positive: true}, {Atom: l.Signature.Apply(observer, other...), Positive: true},
						{Atom: l.Signature.Formula(term.Equal, one[i], other[i])},
					})
				}
			}
		}
	}
}
