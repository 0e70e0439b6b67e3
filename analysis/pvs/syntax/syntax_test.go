package syntax_test

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

// shape prints an expression with all its parentheses.
func shape(e *syntax.Expr) string {
	if e == nil {
		return "error"
	}
	var parts []string
	if e.Name != nil {
		return e.Name.ID
	} else if e.Text != "" {
		parts = append(parts, e.Text)
	}
	for _, arg := range e.Args {
		parts = append(parts, shape(arg))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"-2^2":                       "(- (^ 2 2))",
		"2^3^2":                      "(^ (^ 2 3) 2)",
		"NOT 1 = 2":                  "(NOT (= 1 2))",
		"a IMPLIES b implies c":      "(IMPLIES a (IMPLIES b c))",
		"a AND b OR c IFF d":         "(IFF (OR (AND a b) c) d)",
		"a ∧ ¬b ⇒ c ≠ d":             "(IMPLIES (AND a (NOT b)) (/= c d))",
		"a - b - c * d":              "(- (- a b) (* c d))",
		"a ≤ b + 1":                  "(≤ a (+ b 1))",
		"f o g(x)":                   "(O f (g x))",
		"r`u`2 < 0x10":               "(< (2 (u r)) 0x10)",
		"∀(x: int): p?(x) & x > X":   "(FORALL (AND (p? x) (> x X)))",
		"x!1 + 1.5":                  "(+ x 1.5)",
		"IF a THEN b ELSE c ENDIF":   "(a b c)",
		"lib@th[int, [a -> b]].f(x)": "(f x)",
		"a +":                        "error",
	} {
		if got := shape(syntax.ParseExpr(text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

const everything = `% ∀ in a comment
every[T: TYPE+, (IMPORTING base[T]) n: posnat]: THEORY
EXPORTING ALL BUT hidden WITH base[T]
BEGIN
  ASSUMING positive: ASSUMPTION n > 0 ENDASSUMING
  lib: LIBRARY = "../lib"
  IMPORTING lib@other[T]{{ t := int }} AS A, third
  named: THEORY = third{{ u ::= v }}
  point: TYPE = [# x, y: real #]; colour: TYPE = {red, green}
  small: TYPE+ FROM nat CONTAINING 0
  tree: DATATYPE BEGIN leaf: leaf? node(left, right: tree): node? END tree
  i, j: VAR int
  size(t: tree): RECURSIVE nat = CASES t OF leaf: 0, node(l, r): size(l) + size(r) ENDCASES MEASURE t BY <<
  even(i): INDUCTIVE bool = i = 0 OR even(i - 2);
  +(p, q: point): point = p WITH [` + "`x := p`x + q`x" + `]
  sign(i): int = TABLE |[ i < 0 | ELSE ]| | -1 | 1 || ENDTABLE
  pick(i): int = COND i = 0 -> 1, ELSE -> LET (a, b) = (i, i) IN a * b ENDCOND
  size_nat: JUDGEMENT size(t: tree) HAS_TYPE nat
  CONVERSION+ sign
  AUTO_REWRITE- size_nat
  hidden: Lemma {k: int | k > i}(j) IFF (: 1, 2 :) /= null WHERE null = (::)
  poly[U: TYPE]: THEOREM FORALL (u: U): (LAMBDA (v: U): v)(u) = u
END every
second: THEORY BEGIN last: AXIOM TRUE END second
`

func formulas(tree *syntax.File) (names []string) {
	for _, theory := range tree.Theories {
		for _, decl := range theory.Decls {
			if decl.Kind == syntax.Formula && decl.Body != nil {
				names = append(names, decl.Name)
			}
		}
	}
	return names
}

func parse(text string) *syntax.File { return syntax.Parse(source.NewFile("a.pvs", text)) }

func TestEveryKindOfDeclaration(t *testing.T) {
	for _, text := range []string{everything, "\ufeff" + strings.ReplaceAll(everything, "\n", "\r\n"), strings.ReplaceAll(everything, "\n", "\r")} {
		tree := parse(text)
		if len(tree.Diagnostics) > 0 {
			t.Errorf("got %v", tree.Diagnostics)
		}
		for _, want := range []string{"positive", "hidden", "poly", "last", "tree_induction", "tree_node_extensionality", "tree_node_eta"} {
			if !slices.Contains(formulas(tree), want) {
				t.Errorf("%s is not among %v", want, formulas(tree))
			}
		}
	}
}

func TestAnErrorCostsOneDeclaration(t *testing.T) {
	for broken, wantLine := range map[string]int{
		"b: LEMMA (1 + ) = 2":    3,
		"b: LEMMA f(x":           3,
		"b: LEMMA IF x THEN y":   3,
		"f(x: ): int = 1":        3,
		"IMPORTING ,":            3,
		"b: LEMMA x = \n  y + )": 4,
		"b: LEMMA " + strings.Repeat("(", 2*syntax.MaxNesting): 3,
	} {
		tree := parse(fmt.Sprintf("t: THEORY BEGIN\na: LEMMA TRUE\n%s\nc: LEMMA TRUE\nEND t", broken))
		if got := formulas(tree); len(tree.Diagnostics) != 1 || !slices.Equal(got, []string{"a", "c"}) {
			t.Errorf("%.40s: got %v and %v", broken, got, tree.Diagnostics)
		} else if line := tree.Source.Line(tree.Diagnostics[0].Span.Start); line != wantLine {
			t.Errorf("%.40s: got %v at line %d", broken, tree.Diagnostics, line)
		}
	}
}

func TestDamageLeavesEverySpanInTheFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := strings.SplitAfter(everything, " ")
		for range rapid.IntRange(1, 5).Draw(t, "changes") {
			words[rapid.IntRange(0, len(words)-1).Draw(t, "at")] = cmp.Or(rapid.SampledFrom(words).Draw(t, "word"), "\xff")
		}
		tree := parse(strings.Join(words[:rapid.IntRange(0, len(words)).Draw(t, "length")], ""))
		var spans []source.Span
		for _, d := range tree.Diagnostics {
			spans = append(spans, d.Span)
		}
		for _, theory := range tree.Theories {
			for _, decl := range theory.Decls {
				spans = append(spans, decl.Span, decl.NameSpan)
			}
		}
		for _, span := range spans {
			if span.Start < 0 || span.Start > span.End || span.End > len(tree.Source.Text) {
				t.Fatalf("got %v in\n%s", span, tree.Source.Text)
			}
		}
	})
}
