package pvs

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/index"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/term"
	"lemmata/selectors"
)

// desk is a catalogue with one file laid over it as the editor has it. Only
// that file is sketched; its facts keep their IDs, and so what is known of their use.
type desk struct {
	*catalogue
	library *selectors.Library
	// own are the file's theories.
	own []*shelf
	// meanings has the file's declarations but for its formulas, which is all that
	// a sketch depends on besides its own text. described is by that text.
	meanings  string
	described map[string]*selectors.Description
}

// newDesk takes from an older one, unless that is nil, what an edit has not changed.
func (c *catalogue) newDesk(theories []*theory.Theory, older *desk) *desk {
	d := &desk{catalogue: c, described: map[string]*selectors.Description{}}
	keys := d.identify(theories)
	if older == nil || older.catalogue != c || older.meanings != d.meanings {
		older = &desk{}
	}
	changed, next := map[selectors.ID]*selectors.Fact{}, selectors.ID(len(c.library.Facts))
	for n, t := range theories {
		file, _ := t.Syntax()
		s := &shelf{Entry: &index.Entry{Theory: t, File: file, Content: index.ContentOf(t, func(position int) term.Sketch {
			if known := older.described[keys[n][position]]; known != nil {
				return known.Sketches[0]
			}
			return nil
		})}}
		saved := c.savedAs(t)
		s.place, s.dependents, s.Proofs = saved.place, saved.dependents, saved.Proofs
		if saved.Theory == nil || slices.ContainsFunc(d.own, func(other *shelf) bool { return other.place == s.place }) {
			s.place.Theory, saved.ids = int32(len(c.shelves)+n), nil
		}
		unused := map[string]selectors.ID{}
		for _, id := range saved.ids {
			unused[c.library.Facts[id].Name] = id
		}
		for i := range s.Facts {
			key := keys[n][s.Facts[i].Position]
			fact := s.newFact(i, older.described[key])
			d.described[key] = fact.Description
			id, known := unused[fact.Name]
			if delete(unused, fact.Name); known {
				fact.Cites, fact.Steps = c.library.Facts[id].Cites, c.library.Facts[id].Steps
			} else {
				id, next = next, next+1
			}
			if s.ids, changed[id] = append(s.ids, id), fact; len(fact.Cites) > 0 {
				s.proved = append(s.proved, id)
			}
		}
		d.own = append(d.own, s)
	}
	d.library = c.library.With(changed)
	return d
}

// identify sets the meanings, and returns a key for each declaration of each theory.
func (d *desk) identify(theories []*theory.Theory) (keys [][]string) {
	var meanings strings.Builder
	for _, t := range theories {
		file, decls := t.Syntax()
		meanings.WriteString(file.Path + " " + t.Name)
		own := make([]string, len(decls))
		for position, decl := range decls {
			if own[position] = strconv.Itoa(meanings.Len()) + " " + decl.Name + file.Slice(decl.Span); decl.Kind != syntax.Formula {
				fmt.Fprintln(&meanings, t.Symbol(position), own[position])
			}
		}
		keys = append(keys, own)
	}
	d.meanings = meanings.String()
	return keys
}

// savedAs returns a copy of the shelf that a theory has on disk, or an empty one.
func (c *catalogue) savedAs(t *theory.Theory) shelf {
	fresh := shelf{Entry: &index.Entry{}, place: selectors.Place{Library: math.MaxInt32}}
	fresh.dependents = func() []bool { return make([]bool, len(c.shelves)) }
	for _, s := range c.shelves {
		if s.Folder == t.Folder {
			if fresh.place.Library = s.place.Library; s.Name == t.Name {
				return *s
			}
		}
	}
	return fresh
}

func (d *desk) shelfFor(t *theory.Theory) *shelf {
	if i := slices.IndexFunc(d.own, func(s *shelf) bool { return s.Theory == t }); i >= 0 {
		return d.own[i]
	}
	return d.shelfOf[t]
}

// homeOf returns the shelf that a fact is on.
func (d *desk) homeOf(id selectors.ID) *shelf {
	number := d.library.Facts[id].Theory
	if i := slices.IndexFunc(d.own, func(s *shelf) bool { return s.place.Theory == number && slices.Contains(s.ids, id) }); i >= 0 {
		return d.own[i]
	}
	return d.shelves[number]
}

func (d *desk) definition(symbol term.Symbol) *index.Definition {
	for _, s := range d.own {
		if i := slices.IndexFunc(s.Definitions, func(definition index.Definition) bool { return definition.Symbol == symbol }); i >= 0 {
			return &s.Definitions[i]
		}
	}
	return d.definitions[symbol]
}

// question is a query about one formula.
type question struct {
	selectors.Query
	desk     *desk
	shelf    *shelf
	position int
	path     []proof.Step
	prover   func() *theory.Prover
}

// askAbout returns the query for a formula of the desk's file.
func (d *desk) askAbout(f *document.Formula) *question {
	own := d.own[f.Theory]
	return d.ask(own, slices.IndexFunc(own.Facts, func(fact index.Fact) bool { return fact.Position == f.Position }), selectors.IndependentProofs)
}

// ask returns the query for the fact at an index of a shelf. Its own proof, and
// those of all that come after it, are out of sight.
func (d *desk) ask(s *shelf, at int, learning selectors.Reach) *question {
	goal := d.library.Facts[s.ids[at]]
	q := &question{desk: d, shelf: s, position: s.Facts[at].Position}
	q.prover = sync.OnceValue(func() *theory.Prover { return s.Prover(q.position) })
	q.Goal, q.Place = goal.Description, goal.Place
	q.Definition = func(symbol term.Symbol) term.Sketch {
		if definition := d.definition(symbol); definition != nil {
			return definition.Sketch
		}
		return nil
	}
	for _, id := range slices.Backward(s.ids[:at]) {
		if q.Candidates = append(q.Candidates, selectors.Candidate{ID: id}); len(d.library.Facts[id].Cites) > 0 && learning > selectors.NoProofs {
			q.Teachers = append(q.Teachers, id)
		}
	}
	seen := make([]bool, len(d.shelves)+len(d.own))
	for _, own := range append(slices.Clip(d.own), s) {
		seen[own.place.Theory] = true
	}
	see := func(t *theory.Theory, depth int) {
		other := d.shelfFor(t)
		if other == nil || other == s || seen[other.place.Theory] && !slices.Contains(d.own, other) {
			return
		}
		if seen[other.place.Theory] = true; learning > selectors.NoProofs {
			q.Teachers = append(q.Teachers, other.proved...)
			slices.Reverse(q.Teachers[len(q.Teachers)-len(other.proved):])
		}
		for i, id := range slices.Backward(other.ids) {
			if t.Exporting == nil || t.Exports(other.Facts[i].Name) {
				q.Candidates = append(q.Candidates, selectors.Candidate{ID: id, Depth: int32(depth)})
			}
		}
	}
	for _, reached := range s.Reach(q.position) {
		if reached.Library != "" {
			see(reached.Theory, reached.Depth)
		}
	}
	for _, prelude := range slices.Backward(s.Prelude) {
		see(prelude, 0)
	}
	if learning == selectors.IndependentProofs {
		dependents := s.dependents()
		q.Teachers, q.Unimported = slices.Grow(q.Teachers, len(d.library.Facts)/2), make([]selectors.ID, 0, len(d.library.Facts))
		for number, other := range d.shelves {
			if !seen[number] && !dependents[number] {
				q.Teachers, q.Unimported = append(q.Teachers, other.proved...), append(q.Unimported, other.ids...)
			}
		}
	}
	return q
}

// The weight of a term falls with each informative step since it came up.
const (
	focusDecay, leastFocus = 0.75, 0.1
	maxFocus               = 16
)

// follow adds what the steps that lead to the goal have brought up: the terms
// typed, the definitions expanded and the lemmas cited.
func (q *question) follow(path []proof.Step) {
	q.path, q.Depth, q.Recent = path, len(path), index.Recent(path)
	weight := float32(1)
	for _, step := range slices.Backward(path) {
		before := len(q.Focus)
		attend := func(sketch term.Sketch, share float32) {
			if len(sketch) > 0 && len(q.Focus) < maxFocus {
				q.Focus = append(q.Focus, selectors.Focus{Sketch: sketch, Weight: share * max(weight, leastFocus)})
			}
		}
		for _, text := range step.Terms() {
			if len(q.Focus) < maxFocus {
				if sketch := q.prover().Sketch(text); len(sketch) > 1 || len(sketch) == 1 && !sketch[0].IsVariable() {
					attend(sketch, 1)
				}
			}
		}
		for _, name := range step.Expands() {
			attend(q.expansion(proof.ParseReference(name).Name), 1)
		}
		for _, name := range step.Cites() {
			if id, ok := q.cited(proof.ParseReference(name)); ok {
				q.Cited = append(q.Cited, id)
				attend(q.desk.library.Facts[id].Sketches[0], 0.5)
			}
		}
		if len(q.Focus) > before {
			weight *= focusDecay
		}
	}
}

// expansion returns the body of the definition with a name that the statement
// leads to, by as few other definitions as may be.
func (q *question) expansion(name string) term.Sketch {
	const mostDefinitions = 300
	wanted, seen := term.NewSymbol(name), map[term.Symbol]bool{}
	for todo := slices.Clone(q.Goal.Sketches); len(todo) > 0 && len(seen) < mostDefinitions; todo = todo[1:] {
		for _, node := range todo[0] {
			if !seen[node.Symbol] {
				body := q.Definition(node.Symbol)
				if seen[node.Symbol] = true; body != nil && node.Name == wanted {
					return body
				}
				todo = append(todo, body)
			}
		}
	}
	if named := q.prover().Sketch(name); len(named) > 0 {
		return q.Definition(named[0].Symbol)
	}
	return nil
}

// namesakes returns the candidates with a name, nearest first.
func (q *question) namesakes(name string) (ids []selectors.ID) {
	for _, candidate := range q.Candidates {
		if q.desk.library.Facts[candidate.ID].Name == name {
			ids = append(ids, candidate.ID)
		}
	}
	return ids
}

func (q *question) cited(reference proof.Reference) (selectors.ID, bool) {
	ids := q.namesakes(reference.Name)
	if len(ids) == 0 {
		return 0, false
	}
	return ids[max(0, slices.IndexFunc(ids, func(id selectors.ID) bool { return q.desk.homeOf(id).CitedName() == reference.Theory }))], true
}

// see makes a sequent the focus. What the last command changed matters most.
func (q *question) see(sequent *proof.Sequent) {
	const mostFormulas = 48
	q.IsSequent, q.Focus = true, nil
	if q.Depth == 0 {
		q.Depth = strings.Count(sequent.Label, ".")
	}
	for _, formula := range sequent.Formulas[:min(len(sequent.Formulas), mostFormulas)] {
		weight := float32(1)
		if !formula.Changed {
			weight *= 0.6
		}
		if formula.Hypothesis {
			weight *= 0.8
		}
		if sketch := q.prover().Sketch(formula.Text); len(sketch) > 0 {
			q.Focus = append(q.Focus, selectors.Focus{Sketch: sketch, Weight: weight})
		}
	}
}

// sketches returns the goal as well as it is known.
func (q *question) sketches() (all []term.Sketch) {
	if !q.IsSequent {
		all = slices.Clone(q.Goal.Sketches)
	}
	for _, focus := range q.Focus {
		all = append(all, focus.Sketch)
	}
	return all
}
