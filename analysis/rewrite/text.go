package rewrite

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"lemmata/analysis/term"
)

var (
	unquote = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	quote   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// text computes on the literals of STRING and QID, or returns nil.
func (r *Reducer) text(t *term.Term) *term.Term {
	var texts []string
	var places []int
	for _, arg := range t.Args {
		switch n := arg.Number(); {
		case arg.Op != term.Literal || t.Sort.IsError():
			return nil
		case n != nil:
			r.spend(1)
			places = append(places, int(min(n.Num().Int64()&math.MaxInt64, math.MaxInt32)))
		default:
			r.spend(1 + len(arg.Text)/operandsPerStep)
			texts = append(texts, arg.Text)
			if arg.Text[0] == '"' {
				texts[len(texts)-1] = unquote.Replace(arg.Text[1 : len(arg.Text)-1])
			}
		}
	}
	literal := func(text string) *term.Term { return r.Store.Share(r.Store.Signature.Literals.Read(text)) }
	quoted := func(text string) *term.Term { return literal(`"` + quote.Replace(text) + `"`) }
	first, letters, order := texts[0], []rune(texts[0]), strings.Compare(texts[0], texts[len(texts)-1])
	switch t.Op.Role {
	case term.Concatenate:
		return quoted(strings.Join(texts, ""))
	case term.Length:
		return literal(strconv.Itoa(len(letters)))
	case term.UpperCase:
		return quoted(strings.ToUpper(first))
	case term.LowerCase:
		return quoted(strings.ToLower(first))
	case term.Unquote:
		return quoted(first)
	case term.Quote:
		return literal("'" + cmp.Or(first, " "))
	case term.Substring:
		if places = append(places, len(letters)); places[0] > places[1] || places[1] > len(letters) {
			panic(&Undecided{Reason: "substring is given a place outside its string"})
		}
		return quoted(string(letters[places[0]:places[1]]))
	case term.Precedes:
		return r.truth(order < 0)
	default:
		return r.truth(order == 0)
	}
}
