package theory

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// An investigation problem, from section 5 of the paper on HR3, has past cases
// with some candidates each, of which one was the target. Hidden in it is a
// clause target(X) :- a1(_, X, _), ..., aL(X, _). Shorter clauses may hold too,
// and the answer is the longest.
const (
	pastCases, candidates = 10, 5
	decoys, details       = 6, 8
)

// investigation returns a problem whose first relation is the target, and the
// relations of its clause.
func investigation(literals, arity int, random *rand.Rand) (b *Background, clause []int) {
	b = &Background{Types: []Type{{Size: pastCases * candidates}, {Size: details}}, Relations: []Relation{{Name: "target", Columns: []int{0}}}}
	clause = random.Perm(literals + decoys)[:literals]
	// Each other candidate fails a literal of the clause, and each decoy fails a target.
	var targets []int
	fails := map[[2]int]bool{}
	for past := range pastCases {
		targets = append(targets, past*candidates+random.IntN(candidates))
		b.Relations[0].Add(targets[past])
	}
	for candidate := range b.Types[0].Size {
		fails[[2]int{clause[random.IntN(literals)], candidate}] = !slices.Contains(targets, candidate)
	}
	for i := range literals + decoys {
		r, inClause := Relation{Name: fmt.Sprint("a", i), Columns: slices.Repeat([]int{1}, 1+random.IntN(arity))}, slices.Contains(clause, i)
		if i == clause[0] {
			r.Columns = slices.Repeat([]int{1}, arity)
		} else if !inClause {
			fails[[2]int{i, targets[random.IntN(pastCases)]}] = true
		}
		r.Columns[random.IntN(len(r.Columns))] = 0
		for candidate := range b.Types[0].Size {
			if fails[[2]int{i, candidate}] || random.IntN(2) == 0 && (!inClause || !slices.Contains(targets, candidate)) {
				continue
			}
			for range 1 + random.IntN(2) {
				tuple := make([]int, len(r.Columns))
				for column := range tuple {
					tuple[column] = []int{candidate, random.IntN(details)}[r.Columns[column]]
				}
				r.Add(tuple...)
			}
		}
		b.Relations = append(b.Relations, r)
	}
	for i := range clause {
		clause[i]++
	}
	slices.Sort(clause)
	return b, clause
}

func relationsOf(f *Formula) []int {
	if f.Op == Atom {
		return []int{f.Relation}
	}
	var relations []int
	for _, part := range f.Parts {
		relations = append(relations, relationsOf(part)...)
	}
	return relations
}

// solve applies the existential and conjunction rules exhaustively, takes a
// definition that is equivalent to the target, and expands it to completion: a
// part that a conjecture defines anew brings in that definition's relations.
// It also counts how many the shortest definition has.
func solve(t testing.TB, b *Background, literals int) (clause []int, unexpanded int) {
	formed := form(t, b, Options{Existential | Conjunction, literals, 1, 1e7})
	var expansions [][2][]int
	used := map[int]bool{}
	for _, c := range formed.Conjectures() {
		if c.Kind == NonExistence || c.Support < pastCases { // every part of an answer holds of all targets
			continue
		}
		s := formed.State(c)
		if s.Types[0] != 0 {
			continue
		}
		left, right := relationsOf(s.Left), relationsOf(s.Right)
		if expansions = append(expansions, [2][]int{left, right}); s.Kind == Equivalence {
			expansions = append(expansions, [2][]int{right, left})
			if len(used) == 0 && slices.Equal(left, []int{0}) && !slices.Contains(right, 0) {
				for _, relation := range right {
					used[relation] = true
				}
			}
		}
	}
	unexpanded = len(used)
	for before := 0; before < len(used); {
		before = len(used)
		for _, expansion := range expansions {
			if !slices.ContainsFunc(expansion[0], func(relation int) bool { return !used[relation] }) {
				for _, relation := range expansion[1] {
					used[relation] = true
				}
			}
		}
	}
	delete(used, 0)
	return slices.Sorted(maps.Keys(used)), unexpanded
}

// solveAll takes some problems for each of the paper's pairs of literals and
// arity, and returns how many answers needed expansion.
func solveAll(t testing.TB, problems uint64) (expanded int) {
	for i, kind := range [][2]int{{3, 1}, {3, 2}, {3, 3}, {4, 1}, {4, 2}, {4, 3}, {5, 1}, {5, 2}, {5, 3}, {6, 5}, {6, 6}, {6, 7}} {
		for seed := range problems {
			b, want := investigation(kind[0], kind[1], rand.New(rand.NewPCG(seed, uint64(i))))
			got, unexpanded := solve(t, b, kind[0])
			if !slices.Equal(got, want) {
				t.Errorf("L%dA%d, seed %d: got %v, want %v", kind[0], kind[1], seed, got, want)
			}
			if unexpanded < len(got) {
				expanded++
			}
		}
	}
	return expanded
}

func TestInvestigationProblemsAreSolvedWithNoError(t *testing.T) {
	if solveAll(t, 10) == 0 {
		t.Error("the problems are too easy")
	}
}

// BenchmarkInvestigation has as many problems as the paper, 1,200, and fails on any error.
func BenchmarkInvestigation(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(solveAll(b, 100)), "expanded")
	}
}
