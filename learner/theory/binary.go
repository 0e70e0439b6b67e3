package theory

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// view shows concepts in a group with the same or more columns, so that a
// binary rule is one operation on each word whichever variables it joins.
type view struct {
	group *group
	// places says which of the group's columns each of a concept's becomes.
	places []int
	tables map[int32]table
}

// side is the concepts of one size and group, through a view.
type side struct {
	members []int32
	view    int32
}

// block is all pairs from two sides.
type block struct {
	left, right side
	group       *group
}

// combinations makes the tasks that apply the binary rules to give a size. The
// narrowest tables go first, since they give the most for a budget.
func (t *Theory) combinations(size int) iter.Seq[task] {
	return func(yield func(task) bool) {
		blocks := t.blocks(size)
		slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Compare(len(a.group.full), len(b.group.full)) })
		for _, b := range blocks {
			for _, rule := range []Rule{Conjunction, Disjunction} {
				if t.uses(rule) && !t.divide(b, rule, yield) {
					return
				}
			}
		}
	}
}

func (t *Theory) blocks(size int) (blocks []block) {
	for small := 1; 2*small <= size; small++ {
		lefts, rights := t.groupsWith(small), t.groupsWith(size-small)
		for i, left := range lefts {
			if 2*small == size {
				rights = lefts[i:]
			}
			for _, right := range rights {
				if !t.spend(&t.budget, 1) {
					return blocks
				}
				t.joins(left.types, right.types, func(columns, shared []int) {
					types, places := t.ordered(columns)
					if g := t.group(types); g != nil && t.spend(&t.room, conceptWords) {
						blocks = append(blocks, block{
							side{left.bySize[small], t.view(g, places[:len(left.types)])},
							side{right.bySize[size-small], t.view(g, pick(places, shared))}, g,
						})
					}
				})
			}
		}
	}
	return blocks
}

func (t *Theory) groupsWith(size int) []*group {
	return slices.DeleteFunc(slices.Clone(t.groups), func(g *group) bool { return len(g.bySize[size]) == 0 })
}

// joins finds each way to add more columns to some, of which at least one is
// shared. It gives all the columns, and the place among them of each added one.
func (t *Theory) joins(columns, more []int, found func(columns, places []int)) {
	var extend func(all, places []int)
	extend = func(all, places []int) {
		if len(places) == len(more) {
			if len(all) < len(columns)+len(more) {
				found(all, places)
			}
			return
		}
		of := more[len(places)]
		for place, other := range columns {
			if other == of && !slices.Contains(places, place) {
				extend(all, append(places, place))
			}
		}
		if len(all) < t.options.Arity && (!t.background.Types[of].Subject || !slices.Contains(all, of)) {
			extend(append(slices.Clip(all), of), append(places, len(all)))
		}
	}
	extend(columns, nil)
}

func (t *Theory) view(g *group, places []int) int32 {
	if slices.Equal(places, upTo(len(g.types))) {
		return 0
	}
	key := fmt.Sprint(g.types, places)
	if t.viewOf[key] == 0 {
		t.viewOf[key], t.views = int32(len(t.views)), append(t.views, &view{g, places, map[int32]table{}})
	}
	return t.viewOf[key]
}

// tables returns those of a side, or of as many members as there is room for.
func (t *Theory) tables(s side) []table {
	tables := make([]table, 0, len(s.members))
	for _, id := range s.members {
		shown := t.concepts[id].table
		if v := t.views[s.view]; v != nil {
			if shown = v.tables[id]; shown == nil {
				if !t.spend(&t.room, len(v.group.full)+conceptWords) || !t.spend(&t.budget, 4*v.group.stepCost()) {
					break
				}
				shown = t.data.operand(operand{id, s.view})
				v.tables[id] = shown
			}
		}
		tables = append(tables, shown)
	}
	return tables
}

// divide makes tasks of a block, each some rows of it, while the budget lasts.
func (t *Theory) divide(b block, rule Rule, yield func(task) bool) bool {
	const taskCost = 1 << 12
	lefts, rights := t.tables(b.left), t.tables(b.right)
	isSymmetric := b.left.view == b.right.view && b.left.members[0] == b.right.members[0]
	start := func(row int) int {
		if isSymmetric {
			return min(row+1, len(rights))
		}
		return 0
	}
	for row := 0; row < len(lefts); {
		first, steps := row, 0
		for ; row < len(lefts) && steps*b.group.stepCost() < taskCost; row++ {
			steps += len(rights) - start(row)
		}
		if !t.spend(&t.budget, steps*b.group.stepCost()) {
			return false
		}
		t.Steps += steps
		end := row
		if !yield(func(n *notes) {
			s, result := step{construction{rule: rule}, b.group}, make(table, len(b.group.full))
			for i := first; i < end; i++ {
				for j := start(i); j < len(rights); j++ {
					s.left, s.right = operand{b.left.members[i], b.left.view}, operand{b.right.members[j], b.right.view}
					result.combine(rule, lefts[i], rights[j])
					n.judgePair(&s, result, lefts[i], rights[j])
				}
			}
		}) {
			return false
		}
	}
	return true
}

func pick(from, indexes []int) []int {
	picked := make([]int, len(indexes))
	for i, index := range indexes {
		picked[i] = from[index]
	}
	return picked
}
