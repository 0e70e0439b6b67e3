package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lemmata/analysis/workspace/parallel"
	"lemmata/selectors"
)

// Reason explains why a lemma is suggested.
type Reason struct {
	Lemma     string `json:"lemma"`
	Statement string `json:"statement"`
	// Ranks has its place, from 1, under each classic selector that sees it.
	Ranks map[selectors.Selector]int `json:"ranks"`
	// Why says the same as Ranks and UsedBy, in words.
	Why string `json:"why"`
	// UsedBy lists finished proofs that use it, those most like this goal first.
	UsedBy []Place `json:"usedBy,omitempty"`
}

// maxPrecedents is how many finished proofs a reason lists.
const maxPrecedents = 3

var explained = []struct {
	selector selectors.Selector
	name     string
}{{selectors.MePo, "MePo"}, {selectors.MaSh, "MaSh"}, {selectors.MeSh, "MeSh"}}

// Explain returns a reason for each of some facts, all but its statement.
func Explain(library *selectors.Library, q *selectors.Query, ids []selectors.ID, placeOf func(selectors.ID) Place) map[selectors.ID]Reason {
	var precedents map[selectors.ID][]selectors.ID
	reasons, rankings := map[selectors.ID]Reason{}, make([][]selectors.ID, len(explained))
	parallel.Do(func() { precedents = library.Precedents(q, ids) }, func() {
		for n, e := range explained {
			rankings[n] = library.Rank(e.selector, q)
		}
	})
	for _, id := range ids {
		reason := Reason{Lemma: library.Facts[id].Name, Ranks: map[selectors.Selector]int{}}
		for _, teacher := range precedents[id][:min(len(precedents[id]), maxPrecedents)] {
			reason.UsedBy = append(reason.UsedBy, placeOf(teacher))
		}
		reasons[id] = reason
	}
	for n, e := range explained {
		for _, id := range ids {
			if place := slices.Index(rankings[n], id); place >= 0 {
				reasons[id].Ranks[e.selector] = place + 1
			}
		}
	}
	for id, reason := range reasons {
		reason.Why = reason.inWords()
		reasons[id] = reason
	}
	return reasons
}

func (r Reason) inWords() string {
	var uses []string
	for _, place := range r.UsedBy {
		uses = append(uses, fmt.Sprintf("%s at %s:%d", place.Name, filepath.Base(place.File), place.Line))
	}
	if len(uses) == 0 {
		return "It is " + r.Ranking() + "."
	}
	return "It is " + r.Ranking() + ". Used by " + strings.Join(uses, ", ") + "."
}

// Ranking says in words where the classic selectors put the lemma.
func (r Reason) Ranking() string {
	var parts []string
	for _, e := range explained {
		if place, ok := r.Ranks[e.selector]; ok {
			parts = append(parts, fmt.Sprintf("%d by %s", place, e.name))
		}
	}
	if len(parts) == 0 {
		return "not yet imported, so MePo, MaSh and MeSh do not rank it"
	}
	return "ranked " + strings.Join(parts, ", ")
}
