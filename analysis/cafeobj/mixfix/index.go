package mixfix

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"lemmata/analysis/term"
)

// index finds a word in a run of tokens without going through the run, which
// would make a long list take quadratic time.
type index struct {
	// level is, for each token, the first one in the parentheses that it is directly in.
	level []int
	// marks is sorted.
	marks []mark
	// infixes has, for each level, the words there that may follow a first argument.
	infixes map[int][]string
}

// mark is a token or, if its text is a hole, a place where two terms may meet.
type mark struct {
	level int
	text  string
	at    int
}

func (a mark) compare(b mark) int {
	if a.level != b.level {
		return a.level - b.level
	}
	return cmp.Or(strings.Compare(a.text, b.text), a.at-b.at)
}

func opensWithHole(op *term.Op) bool { return op.Form[0] == term.Hole }

func (p *parser) buildIndex() {
	p.marks, p.infixes = make([]mark, 0, len(p.tokens)), map[int][]string{}
	for i, t := range p.tokens {
		level := p.level[i]
		if i == level { // no argument ends before the first token of a level
			continue
		}
		if t.Text == "," || p.signature.IsKeyword(t.Text) {
			p.marks = append(p.marks, mark{level, t.Text, i})
		}
		if t.Text != term.Hole && p.edges[i].starts && p.edges[i-1].ends {
			p.marks = append(p.marks, mark{level, term.Hole, i})
		}
		if slices.ContainsFunc(p.ops[i], opensWithHole) && !slices.Contains(p.infixes[level], t.Text) {
			p.infixes[level] = append(p.infixes[level], t.Text)
		}
	}
	slices.SortFunc(p.marks, mark.compare)
}

// splits returns where an argument that starts at i can end, before j, if next follows it.
func (x *index) splits(next string, i, j int) []mark {
	from := func(at int) int {
		return sort.Search(len(x.marks), func(n int) bool { return x.marks[n].compare(mark{x.level[i], next, at}) >= 0 })
	}
	return x.marks[from(i+1):from(j)]
}

// firstInfixes returns, in order, the first occurrence after i of each word that may follow a first argument.
func (x *index) firstInfixes(i, j int) (places []int) {
	for _, word := range x.infixes[x.level[i]] {
		if found := x.splits(word, i, j); len(found) > 0 {
			places = append(places, found[0].at)
		}
	}
	slices.Sort(places)
	return places
}
