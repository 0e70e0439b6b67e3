package pvs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"lemmata/selectors"
	"lemmata/selectors/evaluation"
)

const theories, lemmas = 4, 8

// chain returns theories that each import the one before, and one that stands
// aside. cites returns the lemmas that a proof uses, by numbers counted through all.
func chain(cites func(number int) []int) map[string]string {
	files, dice := map[string]string{}, rand.New(rand.NewPCG(1, 1))
	for n := range theories {
		var body, saved strings.Builder
		if body.WriteString("IMPORTING t0\n"); n == 0 {
			body.Reset()
			body.WriteString("f0, f1, f2, f3, f4: [int -> int]\n")
		} else if n < theories-1 {
			fmt.Fprintf(&body, "IMPORTING t%d\n", n-1)
		}
		for number := n * lemmas; number < (n+1)*lemmas; number++ {
			fmt.Fprintf(&body, "l%d: LEMMA FORALL (x: int): f%d(f%d(x)) = f%d(x)\n", number, dice.IntN(5), dice.IntN(5), dice.IntN(5))
			fmt.Fprintf(&saved, `(l%d 0 (p nil 1 ("" (then (skeep) (expand "f1")`, number)
			for _, cited := range cites(number) {
				fmt.Fprintf(&saved, ` (lemma "l%d")`, cited)
			}
			saved.WriteString(") nil nil) nil nil))")
		}
		name := fmt.Sprint("t", n)
		files["mine/"+name+".pvs"], files["mine/"+name+".prf"] = theory(name, body.String()), "("+name+saved.String()+")"
	}
	return files
}

func TestScramblingHiddenProofsChangesNoRank(t *testing.T) {
	const goal = lemmas + 5
	// rankings scrambles the proofs from one number on.
	rankings := func(from int) (all [][]selectors.ID) {
		p := newProject(t, chain(func(number int) []int {
			dice := rand.New(rand.NewPCG(uint64(number), map[bool]uint64{true: 1}[number >= from]))
			return []int{dice.IntN(min(number, lemmas) + 1), dice.IntN(number + 1)}
		}))
		replay, err := p.advisor.Replay(t.Context(), p.root, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, q := range replay.Scored(math.MaxInt) {
			for _, selector := range selectors.Selectors {
				if q.Kind == evaluation.Statement && replay.Declaration(q.Goal).Name == fmt.Sprint("l", goal) {
					all = append(all, replay.Rank(q, evaluation.Contender{Selector: selector, Reach: selectors.VisibleProofs}, selectors.TrainedModels()))
				}
			}
		}
		return all
	}
	original := rankings(math.MaxInt)
	if got := rankings(goal); len(got) == 0 || !slices.EqualFunc(got, original, slices.Equal) {
		t.Errorf("the goal's own proof or a later one was seen:\n%v\n%v", got, original)
	}
	if slices.EqualFunc(rankings(0), original, slices.Equal) {
		t.Error("the visible proofs taught nothing")
	}
}
