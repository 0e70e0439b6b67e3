package pvs

import (
	"slices"
	"strings"

	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/term"
	"lemmata/selectors"
)

// citation is how to bring a lemma into a proof.
type citation struct {
	commands []proof.Form
	// guessed is set if some actuals are only the names of the formals.
	guessed bool
}

// cite spells a lemma so that PVS resolves it. imported is false if the edit
// will import its theory, without actuals.
func (q *question) cite(id selectors.ID, imported bool) citation {
	fact := q.desk.library.Facts[id]
	// rewrite finds the actuals by matching, but not under the goal's quantifiers.
	if selectors.Rewrites(fact.Sketches[0], q.sketches()...) && fact.Class != selectors.Judgement {
		return citation{commands: append(q.skolemise(), proof.Command("rewrite", spell(q.qualifier(id, imported), nil, fact.Name, nil)))}
	}
	name, guessed := q.instance(id, imported)
	return citation{[]proof.Form{proof.Command("lemma", name)}, guessed}
}

// spelling returns the name of a visible lemma as a command needs it.
func (q *question) spelling(id selectors.ID, command string) string {
	if command == "lemma" { // the others find the actuals by matching
		if name, guessed := q.instance(id, true); !guessed {
			return name
		}
	}
	return spell(q.qualifier(id, true), nil, q.desk.library.Facts[id].Name, nil)
}

// instance spells a lemma with the actuals that it needs.
func (q *question) instance(id selectors.ID, imported bool) (name string, guessed bool) {
	home, fact, qualifier := q.desk.homeOf(id), q.desk.library.Facts[id], q.qualifier(id, imported)
	instances := theory.Instances{Generic: true}
	if imported && home != q.shelf && len(home.Formals) > 0 {
		instances = q.shelf.Instances(q.position, home.Theory)
	}
	position := home.fact(q.desk.library, id).Position
	needed := home != q.shelf && len(home.Formals) > 0 && !instances.Only()
	var ofTheory, own []string
	if needed || home.fact(q.desk.library, id).HasFormals {
		ofTheory, own = q.prover().Actuals(home.Theory, position)
		_, decls := home.Syntax()
		for i, formal := range decls[position].Formals {
			if own[i] == "" {
				own[i], guessed = formal.Name, true
			}
		}
	}
	switch known := !slices.Contains(ofTheory, ""); {
	case !needed:
		ofTheory = nil
	case known && instances.Allows(ofTheory):
	case len(instances.Actuals) > 0:
		ofTheory = instances.Actuals[0]
	default:
		for i := range ofTheory {
			if ofTheory[i] == "" {
				ofTheory[i], guessed = home.Formals[i], true
			}
		}
	}
	if qualifier == "" && ofTheory != nil && own != nil {
		qualifier = home.CitedName()
	}
	return spell(qualifier, ofTheory, fact.Name, own), guessed
}

// spell returns name[actuals] or theory[actuals].name[own].
func spell(qualifier string, ofTheory []string, name string, own []string) string {
	bracketed := func(actuals []string) string {
		if actuals == nil {
			return ""
		}
		return "[" + strings.Join(actuals, ", ") + "]"
	}
	if qualifier == "" {
		return name + bracketed(ofTheory) + bracketed(own)
	}
	return qualifier + bracketed(ofTheory) + "." + name + bracketed(own)
}

// qualifier returns as much of library@theory as tells a lemma from its
// namesakes. One that is yet to be imported may bring namesakes along.
func (q *question) qualifier(id selectors.ID, imported bool) string {
	home := q.desk.homeOf(id)
	others := slices.DeleteFunc(q.namesakes(q.desk.library.Facts[id].Name), func(other selectors.ID) bool { return other == id })
	switch {
	case len(others) == 0 && imported:
		return ""
	case home.Folder != q.shelf.Folder && home.Library != "" &&
		slices.ContainsFunc(others, func(other selectors.ID) bool { return q.desk.homeOf(other).Name == home.Name }):
		return home.Library + "@" + home.CitedName()
	}
	return home.CitedName()
}

// skolemise returns the command that the goal needs first if it still has
// quantified variables.
func (q *question) skolemise() []proof.Form {
	quantified := slices.ContainsFunc(q.Goal.Sketches[0], func(n term.Node) bool { return n.Kind == term.Free })
	if q.IsSequent || !quantified || slices.ContainsFunc(q.path, skolemises) {
		return nil
	}
	return []proof.Form{proof.Command("skeep")}
}

func skolemises(step proof.Step) bool {
	return strings.HasPrefix(step.Command, "sk") && step.Command != "skip" || slices.Contains([]string{"grind", "bash", "reduce", "induct-and-simplify"}, step.Command)
}
