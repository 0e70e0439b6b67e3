//go:build acceptance

package acceptance

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The generated modules share these sorts and constructors. A term of sort
// X is written <X> in a form.
const generatedSignature = `
  pr(NAT)
  [Elt < Bag] [Num List]
  ops a b c : -> Elt {constr}
  op z : -> Num {constr}
  op n : Num -> Num {constr}
  op nil : -> List {constr}
  op _::_ : Elt List -> List {constr}
  op none : -> Bag {constr}
  op _&_ : Bag Bag -> Bag {constr assoc comm id: none}
  ops e1 e2 : -> Elt .  op m : -> Num .  op l : -> List .  ops p q : -> Bool .  op k : -> Nat .
`

var (
	generatedSorts = []string{"Elt", "Num", "List", "Bag", "Bool", "Nat"}
	generatedForms = map[string][]string{
		"Elt":  {"a", "b", "c"},
		"Num":  {"z", "n(<Num>)", "n(<Num>)"},
		"List": {"nil", "<Elt> :: <List>", "<Elt> :: <List>"},
		"Bag":  {"none", "<Elt> & <Bag>", "<Bag> & <Bag>"},
		"Nat":  {"2", "0", "<Nat> + <Nat>", "<Nat> * <Nat>"},
		"Bool": {
			"true", "false", "not <Bool>", "<Bool> and <Bool>", "<Bool> or <Bool>", "<Bool> implies <Bool>", "<Bool> xor <Bool>",
			"<Elt> = <Elt>", "<Num> = <Num>", "<List> = <List>", "<Elt> == <Elt>", "<Nat> <= <Nat>",
		},
	}
	// arbitrary are the constants that no equation of a module mentions.
	arbitrary = map[string][]string{"Elt": {"e1", "e2"}, "Num": {"m"}, "List": {"l"}, "Bool": {"p", "q"}, "Nat": {"k"}}
	// patterns take a value apart. R is the part that a function may recurse on.
	generatedPatterns   = map[string][2]string{"Num": {"z", "n(R:Num)"}, "List": {"nil", "E:Elt :: R:List"}, "Bag": {"none", "a & R:Bag"}}
	unfinishedCondition = regexp.MustCompile(`^[^ ]*if \((true|false) \w+ (true|false)\) then`)
	hole                = regexp.MustCompile(`<(\w+)>`)
)

// generator writes functions that end, since each calls only older ones, and
// itself on less.
type generator struct {
	*rand.Rand
	calls map[string][]string
}

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g generator) term(sort string, depth int, leaves map[string][]string) string {
	choices := slices.Concat(generatedForms[sort][:1], leaves[sort], leaves[sort])
	if depth > 0 {
		choices = slices.Concat(generatedForms[sort], g.calls[sort], g.calls[sort], leaves[sort], []string{fmt.Sprintf("if <Bool> then <%s> else <%[1]s> fi", sort)})
	}
	return hole.ReplaceAllStringFunc(pick(g, choices), func(marked string) string {
		return "(" + g.term(marked[1:len(marked)-1], depth-1, leaves) + ")"
	})
}

func (g generator) function(name string) (declaration, equations string) {
	on, other, result := pick(g, generatedSorts[1:4]), pick(g, generatedSorts), pick(g, generatedSorts)
	for i, pattern := range generatedPatterns[on] {
		leaves := map[string][]string{other: {"X:" + other}}
		if i == 1 {
			leaves[result] = append(leaves[result], fmt.Sprintf("%s(R:%s,X:%s)", name, on, other))
			if on == "List" {
				leaves["Elt"] = append(leaves["Elt"], "E:Elt")
			}
		}
		left := fmt.Sprintf("%s((%s),X:%s)", name, pattern, other)
		if condition := g.term("Bool", 1, leaves); g.IntN(3) == 0 {
			equations += fmt.Sprintf("  ceq %s = (%s) if (%s) .\n  ceq %[1]s = (%[4]s) if not (%[3]s) .\n", left, g.term(result, 2, leaves), condition, g.term(result, 1, leaves))
		} else if g.IntN(8) > 0 {
			equations += fmt.Sprintf("  eq %s = (%s) .\n", left, g.term(result, 2, leaves))
		}
	}
	g.calls[result] = append(g.calls[result], fmt.Sprintf("%s(<%s>,<%s>)", name, on, other))
	return fmt.Sprintf("  op %s : %s %s -> %s\n", name, on, other, result), equations
}

// Both results are read in a module with no equations, where == says whether they
// are the same term modulo assoc and comm, and the same formula.
func TestGeneratedModules(t *testing.T) {
	const modules, reds = 200, 25
	var text, signatures strings.Builder
	for seed := range uint64(modules) {
		g := generator{rand.New(rand.NewPCG(seed, 5)), map[string][]string{}}
		signature, equations := generatedSignature, "  eq (a = b) = false .\n  eq (z = n(N:Num)) = false .\n  eq (n(M:Num) = n(N:Num)) = (M = N) .\n"
		for i := range 6 {
			declaration, more := g.function(fmt.Sprint("f", i))
			signature, equations = signature+declaration, equations+more
		}
		fmt.Fprintf(&signatures, "mod M%d {%s}\n", seed, signature)
		fmt.Fprintf(&text, "mod M%d {%s%s}\nopen M%[1]d .\n", seed, signature, equations)
		for i := range reds {
			if i%10 == 9 {
				fmt.Fprintln(&text, pick(g, [][]string{{"eq e1 = a .", "eq (e1 = e2) = false .", "eq p = true ."}, {"eq m = n(z) .", "eq l = e2 :: nil .", "eq q = false ."}}[i/10]))
			}
			fmt.Fprintf(&text, "  red %s .\n", g.term(pick(g, append(generatedSorts, "Bool", "Bool")), 3, arbitrary))
		}
		text.WriteString("close\n")
	}
	p := &project{t: t, folder: t.TempDir()}
	p.write("modules.cafe", text.String())
	ours := p.lemmata("check", "--no-explore", "modules.cafe").Reductions
	theirs, _ := cafeobj(t, text.String())
	if len(ours) != modules*reds || len(theirs) != len(ours) {
		t.Fatalf("%d results, and cafeobj has %d", len(ours), len(theirs))
	}
	untrue := 0
	for i, r := range ours {
		fmt.Fprintf(&signatures, "red in M%d : (%s) == (%s) .\n", i/reds, r.Result, theirs[i])
		if r.Sort == "Bool" && r.Result != "true" {
			untrue++
		}
	}
	p.write("compared.cafe", signatures.String())
	lines := strings.Split(text.String(), "\n")
	for i, same := range p.lemmata("check", "--no-explore", "compared.cafe").Reductions {
		// The interpreter shares subterms, and so may have reduced some in the branches of
		// a stuck `if`. Once in thousands of terms, it takes a shared one to be reduced already.
		excused := strings.Contains(ours[i].Result, "if ") && strings.Contains(theirs[i], "if ") || unfinishedCondition.MatchString(theirs[i])
		if same.Result != "true" && !excused {
			t.Errorf("M%d: %s\ngives %s\nand cafeobj %s", i/reds, lines[ours[i].Line-1], ours[i].Result, theirs[i])
		}
	}
	if untrue < 100 {
		t.Errorf("only %d formulas are not true", untrue)
	}
}
