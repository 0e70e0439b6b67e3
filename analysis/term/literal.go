package term

import (
	"math/big"
	"regexp"
	"strings"
)

// LiteralSorts are the sorts that literals have. One that is nil is not in
// scope, and neither are its literals.
type LiteralSorts struct {
	Zero, Positive, Negative, Fraction *Sort
	String, Quoted, Character          *Sort
}

var numeral = regexp.MustCompile(`^-?[0-9]+(/0*[1-9][0-9]*)?$`)

// Read returns the literal that text spells, or nil.
func (l *LiteralSorts) Read(text string) *Term {
	switch first := text[0]; {
	case first == '"' && len(text) > 1 && text[len(text)-1] == '"':
		return literal(text, l.String)
	case first == '\'' && len(text) > 1:
		return literal(text, l.Quoted)
	case len(text) > 2 && text[:2] == `#\`:
		return literal(text, l.Character)
	case (first == '-' || '0' <= first && first <= '9') && numeral.MatchString(text):
		return l.Number(decimal(text))
	}
	return nil
}

// Number returns the literal for n, or nil if no sort in scope has it.
func (l *LiteralSorts) Number(n *big.Rat) *Term {
	sort := [...]*Sort{l.Negative, l.Zero, l.Positive}[n.Sign()+1]
	if !n.IsInt() {
		sort = l.Fraction
	}
	return literal(n.RatString(), sort)
}

// Number returns the value of a number literal, or nil for any other term.
func (t *Term) Number() *big.Rat {
	if t.Op != Literal || !strings.ContainsAny(t.Text[:1], "-0123456789") {
		return nil
	}
	return decimal(t.Text)
}

// decimal reads a numeral in base 10, whatever zeros it opens with.
func decimal(text string) *big.Rat {
	above, below, _ := strings.Cut(text+"/1", "/")
	numerator, _ := new(big.Int).SetString(above, 10)
	denominator, _ := new(big.Int).SetString(strings.TrimSuffix(below, "/1"), 10)
	return new(big.Rat).SetFrac(numerator, denominator)
}

func literal(text string, sort *Sort) *Term {
	if sort == nil {
		return nil
	}
	return &Term{Op: Literal, Text: text, Sort: sort}
}
