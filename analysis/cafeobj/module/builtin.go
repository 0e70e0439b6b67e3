package module

import (
	_ "embed"
	"fmt"
	"sync"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

//go:embed builtin.cafe
var builtinText string

// roles gives the values of the attribute `builtin:`, which only builtin.cafe
// may use.
var roles = map[string]term.Role{
	"true": term.True, "false": term.False,
	"not": term.Not, "and": term.And, "or": term.Or, "xor": term.Xor, "implies": term.Implies, "iff": term.Iff,
	"if": term.If, "equal": term.Equal, "identical": term.Identical, "different": term.Different,
	"has-sort": term.HasSort, "match": term.Match, "unevaluated": term.Unevaluated,
	"indistinguishable": term.Indistinguishable, "search": term.Search,
	"concatenate": term.Concatenate, "length": term.Length, "substring": term.Substring, "upper-case": term.UpperCase,
	"lower-case": term.LowerCase, "quote": term.Quote, "unquote": term.Unquote, "same-text": term.SameText, "precedes": term.Precedes,
	"add": term.Add, "multiply": term.Multiply, "negate": term.Negate, "divide": term.Divide,
	"quotient": term.Quotient, "remainder": term.Remainder, "distance": term.Distance,
	"successor": term.Successor, "predecessor": term.Predecessor, "divides": term.Divides,
	"less": term.Less, "less-or-equal": term.LessOrEqual, "greater": term.Greater, "greater-or-equal": term.GreaterOrEqual,
}

// literalSorts says which sort of builtin.cafe has which literals.
func literalSorts(l *term.LiteralSorts) map[string]**term.Sort {
	return map[string]**term.Sort{
		"Zero": &l.Zero, "NzNat": &l.Positive, "NzInt": &l.Negative, "NzRat": &l.Fraction, "String": &l.String, "Qid": &l.Quoted,
		"Character": &l.Character,
	}
}

var (
	builtins       = Library{}
	defineBuiltins sync.Once
)

// Builtin returns the built-in module of that name, or nil.
func Builtin(name string) Definition {
	defineBuiltins.Do(func() {
		file := BuiltinFile()
		problems := file.Diagnostics
		each(file.Items, func(decl *syntax.Module) {
			b := builder{library: builtins, module: &Module{Name: decl.Name.Text}}
			b.module.builtin = true
			b.define(decl)
			builtins[decl.Name.Text], problems = b.module, append(problems, b.diagnostics...)
		})
		if len(problems) > 0 {
			panic(fmt.Sprintf("builtin.cafe:%d: %s", file.Source.Line(problems[0].Span.Start), problems[0].Message))
		}
	})
	return builtins[name]
}

// BuiltinFile returns the declarations of the built-in modules.
var BuiltinFile = sync.OnceValue(func() *syntax.File { return syntax.Parse(source.NewFile("builtin.cafe", builtinText+searchModule())) })
