package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
)

const theories = `
pairs[T: TYPE, zero: T]: THEORY BEGIN padded(x: T): [T, T] = (x, zero) END pairs
t: THEORY BEGIN
  IMPORTING pairs[nat, 7]
  colour: TYPE = {red, green}
  light: TYPE = {red, dark}
  tree: DATATYPE BEGIN leaf: leaf? node(left: tree, item: nat, right: tree): node? END tree
  point: TYPE = [# x, y: int #]
  thing: TYPE
  K: posnat
  f: [colour -> upto(3)]
  k_even: AXIOM even?(K) AND f(green) = 3
  n: VAR nat
  origin: point = (# y := 0, x := 0 #);
  +(a, b: point): point = (# x := a'x + b'x, y := y(a) + y(b) #)
  size(t: tree): RECURSIVE nat = CASES t OF leaf: 0, node(l, i, r): size(l) + 1 + size(r) ENDCASES MEASURE t BY <<
  size(c: colour): nat = 9
  twice(g: [nat -> nat])(n): nat = g(g(n))
  loop(n): RECURSIVE nat = loop(n + 1) MEASURE n
  wide(n): RECURSIVE nat = IF n = 0 THEN 0 ELSE wide(n - 1) + wide(n - 1) ENDIF MEASURE n
  wanted: int = %s
END t`

func TestValues(t *testing.T) {
	const endless = "a quantifier over a type that is infinite or too large"
	for text, want := range map[string]string{
		"1 + 2 * 3 - -2^2":                                                          "11",
		"(mod(-1, 3), ndiv(7, 2), rem(3)(7), 6 / 2)":                                "(2, 3, 1, 3)",
		"(min(1, 2), max(1, 2), abs(-3), 0x10, 010)":                                "(1, 2, 3, 16, 10)",
		"(origin WITH [x := 1, (y) := 2]) + (origin WITH ['y := 3])":                "(# x := 1, y := 5 #)",
		"((1, 2) WITH ['2 := 5], proj_1((3, 4)), (5, 6)'2)":                         "((1, 5), 3, 6)",
		"((LAMBDA (i, j: nat): origin) WITH [(1, 2)'x := 4])(1, 2)'x":               "4",
		"(size(node(leaf, 5, node(leaf, 6, leaf))), size(green), size(red))":        "(2, 9, 9)",
		"(item(node(leaf, 5, leaf)), leaf?(leaf), dark = red, ord(green))":          "(5, TRUE, FALSE, 1)",
		"COND 1 > 2 -> 1, 2 > 1 -> 2 ENDCOND":                                       "2",
		"LET (a, b) = (1, 2), g(n) = n + b IN g(a) + c WHERE c = 4":                 "7",
		"(twice(LAMBDA n: n * 3)(2), (succ o succ)(1), padded(1))":                  "(18, 3, (1, 7))",
		"FORALL (c: colour): EXISTS (d: colour | d /= c): TRUE":                     "TRUE",
		"(card({i: subrange(2, 9) | odd?(i)}), card({a: thing | TRUE} ∩ emptyset))": "(4, 0)",
		"card({g: [colour -> below(3)] | g(green) > 0})":                            "6",
		"union(singleton(1), add(2, emptyset)) = add(2, singleton(1))":              "TRUE",
		"subset?(remove(1, add(1, singleton(2))), singleton(2))":                    "TRUE",
		"reverse(append((: 1 :), map(succ)((: 2 :))))":                              "cons(3, cons(1, null))",
		"(member(2, (: 1, 2 :)), nth((: 1, 2 :), 1), every(even?, (: 2, 3 :)))":     "(TRUE, 2, FALSE)",
		"(FALSE AND car(null) = 1, even?(K), f(green))":                             "(FALSE, TRUE, 3)",
		"(EXISTS n: n > 1, FORALL n: n < 2)":                                        "(TRUE, FALSE)",

		"FORALL n: n < 100":                      endless,
		"EXISTS (l: list[bool]): length(l) = 50": endless,
		"EXISTS (r: real): 0 < r AND r < 1":      endless,
		"(LAMBDA n: n < 100) = (LAMBDA n: TRUE)": "equality of functions on an infinite type",
		"card({n | n < 100})":                    "the members of a set that may be infinite",
		"loop(0)":                                "recursion more than 2000 deep",
		"wide(40)":                               "what takes more than 500000 steps",
		"1 / 2":                                  "the fraction 1/2",
		"2 ^ 40":                                 "a number beyond 2147483648",
		"item(leaf)":                             "item of leaf",
		"sqrt(4)":                                "sqrt, which needs a library or a conversion",
	} {
		file := syntax.Parse(source.NewFile("t.pvs", strings.ReplaceAll(fmt.Sprintf(theories, text), "'", "`")))
		scope := eval.NewScope(file, file.Theories[1], nil)
		ev, doubts, err := eval.Model(t.Context(), scope, 3, 0)
		if err != nil || doubts != nil || file.Diagnostics != nil {
			t.Fatal(text, err, doubts, file.Diagnostics)
		}
		var got string
		if problem := ev.Try(func() { got = ev.Constant(scope.Entries[len(scope.Entries)-1]).String() }); problem != nil {
			if got = problem.Construct; problem.File != file.Source {
				t.Errorf("%s: the error is in %s", text, problem.File.Path)
			}
		}
		if got != want {
			t.Errorf("%s is %s, not %s", text, got, want)
		}
	}
}
