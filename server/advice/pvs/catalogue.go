package pvs

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"lemmata/analysis/pvs/index"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace/parallel"
	"lemmata/selectors"
)

// catalogue is an index as the selectors see it. It never changes.
type catalogue struct {
	*index.Index
	library *selectors.Library
	// shelves has one for each entry of the index, in its order.
	shelves     []*shelf
	shelfOf     map[*theory.Theory]*shelf
	byName      map[string][]selectors.ID
	definitions map[term.Symbol]*index.Definition
}

// shelf is the facts of one theory.
type shelf struct {
	*index.Entry
	place selectors.Place // but for the index
	ids   []selectors.ID  // of each fact
	// proved are those whose proofs cite something.
	proved    []selectors.ID
	importers []*shelf

	// These are worked out on demand.
	visible    func() map[*theory.Theory]bool
	dependents func() []bool // by the number of a theory
}

// fact returns what the index has of a fact of the shelf.
func (s *shelf) fact(library *selectors.Library, id selectors.ID) *index.Fact {
	return &s.Facts[library.Facts[id].Index]
}

// newCatalogue reuses the descriptions of old, which may be nil, for the theories
// that have not changed.
func newCatalogue(ctx context.Context, x *index.Index, old *catalogue) (*catalogue, error) {
	c := &catalogue{
		Index: x, shelfOf: map[*theory.Theory]*shelf{},
		byName: map[string][]selectors.ID{}, definitions: map[term.Symbol]*index.Definition{},
	}
	libraries, total := map[string]int32{"": 0}, 0
	for number, entry := range x.Entries {
		if _, known := libraries[entry.Folder]; !known {
			libraries[entry.Folder] = int32(len(libraries))
		}
		s := &shelf{Entry: entry, place: selectors.Place{Library: libraries[entry.Folder], Theory: int32(number)}}
		for i, fact := range entry.Facts {
			s.ids = append(s.ids, selectors.ID(total+i))
			name := strings.ToLower(fact.Name) // PVS takes a name in the wrong case, as old proofs have it
			c.byName[name] = append(c.byName[name], s.ids[i])
		}
		for i, definition := range entry.Definitions {
			c.definitions[definition.Symbol] = &entry.Definitions[i]
		}
		c.shelve(s)
		total += len(entry.Facts)
	}
	described := map[*index.Content]*shelf{}
	if old != nil {
		for _, s := range old.shelves {
			described[s.Content] = s
		}
	}
	facts := make([]*selectors.Fact, total)
	err := parallel.Each(ctx, len(c.shelves), func(n int) {
		s := c.shelves[n]
		for i, id := range s.ids {
			if before := described[s.Content]; before != nil {
				facts[id] = s.newFact(i, old.library.Facts[before.ids[i]].Description)
			} else {
				facts[id] = s.newFact(i, nil)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, s := range c.shelves {
		for _, imported := range s.Imported {
			if other := c.shelfOf[imported]; other != nil {
				other.importers = append(other.importers, s)
			}
		}
	}
	// Counting reads only the descriptions, so the proofs can be linked meanwhile.
	return c, parallel.Each(ctx, 1+len(c.shelves), func(n int) {
		if n == 0 {
			c.library = selectors.NewLibrary(facts)
		} else {
			c.linkProofs(c.shelves[n-1], facts)
		}
	})
}

func (c *catalogue) shelve(s *shelf) {
	c.shelves, c.shelfOf[s.Theory] = append(c.shelves, s), s
	s.visible = sync.OnceValue(func() map[*theory.Theory]bool {
		visible := map[*theory.Theory]bool{}
		for _, reached := range s.Reach(math.MaxInt) {
			visible[reached.Theory] = true
		}
		return visible
	})
	s.dependents = sync.OnceValue(func() []bool {
		depends := make([]bool, len(c.shelves))
		depends[s.place.Theory] = true
		for todo := []*shelf{s}; len(todo) > 0; todo = todo[1:] {
			for _, importer := range todo[0].importers {
				if !depends[importer.place.Theory] {
					depends[importer.place.Theory], todo = true, append(todo, importer)
				}
			}
		}
		if s.Library == "" { // everything after it sees a theory of the prelude
			for later := range depends[s.place.Theory:] {
				depends[int(s.place.Theory)+later] = true
			}
		}
		return depends
	})
}

var classes = map[string]selectors.Class{
	"THEOREM": selectors.Theorem, "COROLLARY": selectors.Theorem, "AXIOM": selectors.Axiom, "POSTULATE": selectors.Axiom,
	"ASSUMPTION": selectors.Assumption, "HAS_TYPE": selectors.Judgement, "SUBTYPE_OF": selectors.Judgement,
}

// newFact describes a fact unless it is given its description.
func (s *shelf) newFact(i int, description *selectors.Description) *selectors.Fact {
	stated := &s.Facts[i]
	if description == nil {
		description = selectors.Describe(stated.Name, s.Library+"@"+s.Name, stated.Sketch)
	}
	fact := &selectors.Fact{Description: description, Place: s.place, Class: classes[stated.Keyword]}
	if fact.Index = int32(i); stated.Generated != "" {
		fact.Class = selectors.Generated
	}
	return fact
}

func (c *catalogue) linkProofs(s *shelf, facts []*selectors.Fact) {
	for _, id := range s.ids {
		fact := facts[id]
		proof := s.Proofs[fact.Name]
		if proof == nil || fact.Class > selectors.Theorem { // an axiom may keep an old proof
			continue
		}
		for _, citation := range proof.Citations {
			for _, cited := range c.resolve(facts, s, fact.Index, citation) {
				if fact.Steps = append(fact.Steps, selectors.Step{Cites: cited, After: citation.After}); !slices.Contains(fact.Cites, cited) {
					fact.Cites = append(fact.Cites, cited)
				}
			}
		}
		if len(fact.Cites) > 0 {
			s.proved = append(s.proved, id)
		}
	}
}

// resolve returns the facts that a name means in the proof of the fact at an
// index of a shelf. That is more than one if PVS noted namesakes.
func (c *catalogue) resolve(facts []*selectors.Fact, from *shelf, at int32, citation index.Citation) []selectors.ID {
	var ids []selectors.ID
	for _, id := range c.byName[strings.ToLower(citation.Name)] {
		home := c.shelves[facts[id].Theory]
		if home == from && facts[id].Index < at || home != from && (home.Library == "" || from.visible()[home.Theory]) {
			ids = append(ids, id)
		}
	}
	if exact := slices.DeleteFunc(slices.Clone(ids), func(id selectors.ID) bool { return facts[id].Name != citation.Name }); len(exact) > 0 {
		ids = exact
	}
	// Each hint narrows the choice, unless it would leave none: it may be stale.
	narrow := func(keep func(home *shelf) bool) (narrowed bool) {
		kept := slices.DeleteFunc(slices.Clone(ids), func(id selectors.ID) bool { return !keep(c.shelves[facts[id].Theory]) })
		if len(kept) > 0 {
			ids = kept
		}
		return len(kept) > 0
	}
	if len(ids) > 1 {
		narrow(func(home *shelf) bool { return home.CitedName() == citation.Theory })
		narrow(func(home *shelf) bool { return home.Library == citation.Library && home.Library != "" })
		noted := narrow(func(home *shelf) bool { return slices.Contains(citation.Theories, home.CitedName()) })
		if !noted && !narrow(func(home *shelf) bool { return home == from }) && len(ids) > 1 {
			return nil
		}
	}
	return ids
}
