package proof

import (
	"cmp"
	"context"
	"slices"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// maxSplitAtoms bounds how many atoms are tried as splits.
const maxSplitAtoms = 12

// Split divides a goal into the case where an atom is true and the case where
// it is false.
type Split struct {
	Atom  *term.Term
	Cases [2]Case
}

// Case is one side of a split.
type Case struct {
	Assumption *rewrite.Equation
	Closed     bool

	// lost counts the assumptions that no longer apply once this one does.
	lost int
}

// Splits returns the case splits that would get the goal further, best first.
// What blocks rewriting, such as an undecided guard, goes before what is
// merely unknown in the residue.
func (g *Goal) Splits(ctx context.Context) ([]Split, error) {
	residue, err := g.Residue()
	if err != nil {
		return nil, err
	}
	atoms := g.reducer.Obstacles(residue)
	for _, atom := range g.reducer.Atoms(residue) {
		if !slices.Contains(atoms, atom) && len(g.reducer.Obstacles(atom)) == 0 {
			atoms = append(atoms, atom)
		}
	}
	var splits []Split
	for _, atom := range atoms[:min(len(atoms), maxSplitAtoms)] {
		if split, ok := g.splitOn(ctx, atom); ok {
			splits = append(splits, split)
		}
	}
	slices.SortStableFunc(splits, func(a, b Split) int { return cmp.Compare(b.Closed(), a.Closed()) })
	return splits, ctx.Err()
}

// Closed counts the cases that reduce to true.
func (s Split) Closed() (count int) {
	for _, c := range s.Cases {
		if c.Closed {
			count++
		}
	}
	return count
}

func (g *Goal) splitOn(ctx context.Context, normal *term.Term) (Split, bool) {
	// The left side of an assumption must be a normal form as it is written.
	if normal.Contains(func(t *term.Term) bool { return t.IsVariable() || t.Op == term.Decision || g.System.IsAction(t) }) {
		return Split{}, false
	}
	signature := g.Signature
	atom := g.reducer.Readable(normal)
	var whenTrue []Case
	for _, assumption := range g.waysToAssume(atom) {
		if c, ok := g.assume(ctx, assumption); ok {
			whenTrue = append(whenTrue, c)
		}
	}
	whenFalse, ok := g.assume(ctx, &rewrite.Equation{Left: atom, Right: signature.Formula(term.False)})
	if !ok || len(whenTrue) == 0 {
		return Split{}, false
	}
	best := slices.MinFunc(whenTrue, func(a, b Case) int {
		if a.Closed != b.Closed && a.Closed {
			return -1
		} else if a.Closed != b.Closed {
			return 1
		}
		return cmp.Compare(a.lost, b.lost)
	})
	if way := best.Assumption; way.Left != atom { // both cases name the sides in one order
		atom = signature.Formula(term.Equal, way.Left, way.Right)
		whenFalse.Assumption.Left = atom
	}
	return Split{Atom: atom, Cases: [2]Case{best, whenFalse}}, true
}

// waysToAssume returns the equations that make an atom true. For an equality,
// rewriting one side to the other says more than `(l = r) = true` does.
func (g *Goal) waysToAssume(atom *term.Term) (ways []*rewrite.Equation) {
	if atom.Is(term.Equal) {
		constructors := g.System.Constructors()
		for i, left := range atom.Args {
			right := atom.Args[1-i]
			if left.Text == "" && !slices.Contains(constructors, left.Op) && !right.Contains(left.Equal) {
				ways = append(ways, &rewrite.Equation{Left: left, Right: right})
			}
		}
	}
	return append(ways, &rewrite.Equation{Left: atom, Right: g.Signature.Formula(term.True)})
}

// assume tries the goal with one more assumption, unless that loops.
func (g *Goal) assume(ctx context.Context, assumption *rewrite.Equation) (Case, bool) {
	signature := g.Signature
	reducer := rewrite.NewReducer(ctx, rewrite.NewSystem(signature, g.Context.System(), []*rewrite.Equation{assumption}))
	result, err := reducer.Reduce(g.Formula)
	c := Case{Assumption: assumption, Closed: result == reducer.True}
	for _, earlier := range g.Assumptions {
		if applies(g.reducer, earlier) && !applies(reducer, earlier) {
			c.lost++
		}
	}
	return c, err == nil
}

// applies reports whether both sides of an assumption reduce to the same term.
// They do not once another assumption rewrites inside its left side.
func applies(reducer *rewrite.Reducer, assumption *module.Equation) bool {
	left, err := reducer.Reduce(assumption.Left)
	right, _ := reducer.Reduce(assumption.Right)
	return err == nil && left == right
}
