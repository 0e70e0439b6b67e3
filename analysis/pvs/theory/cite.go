package theory

import (
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/pvs/syntax"
)

// maxInstances bounds how many instances of one theory are told apart.
const maxInstances = 8

// Instances says at which actuals a parametric theory is visible.
type Instances struct {
	// Generic is set if it is imported without any, so that all are allowed.
	Generic bool
	Actuals [][]string
}

// Only reports whether there is just one instance, so that a bare name means it.
func (in Instances) Only() bool { return !in.Generic && len(in.Actuals) == 1 }

func (in *Instances) add(actuals []string) {
	same := func(other []string) bool { return slices.EqualFunc(actuals, other, sameText) }
	if len(in.Actuals) < maxInstances && !slices.ContainsFunc(in.Actuals, same) {
		in.Actuals = append(in.Actuals, actuals)
	}
}

func sameText(a, b string) bool {
	return strings.ReplaceAll(a, " ", "") == strings.ReplaceAll(b, " ", "")
}

// Allows reports whether a lemma may be cited with these actuals.
func (in Instances) Allows(actuals []string) bool {
	return in.Generic || slices.ContainsFunc(in.Actuals, func(other []string) bool { return slices.EqualFunc(actuals, other, sameText) })
}

var word = regexp.MustCompile(`[\pL\pN_?]+|[^\pL\pN_?\s(),\[\]]+`)

// Instances follows the imports above a position to a theory, and substitutes
// the actuals on the way.
func (t *Theory) Instances(position int, target *Theory) Instances {
	importers := []*Theory{t}
	for _, reached := range t.Reach(position) {
		importers = append(importers, reached.Theory)
	}
	known := map[*Theory]*Instances{t: {Actuals: [][]string{t.Formals}}}
	var instancesOf func(*Theory) *Instances
	instancesOf = func(imported *Theory) *Instances {
		if known[imported] != nil {
			return known[imported]
		}
		found := &Instances{Generic: imported.Library == ""}
		known[imported] = found
		for _, importer := range importers {
			for i, edge := range importer.Imports {
				if importer.Imported[i] != imported || importer == t && edge.Position >= position || importer != t && !importer.passesOn(imported) {
					continue
				}
				found.through(edge.Actuals, importer, func() *Instances { return instancesOf(importer) })
			}
		}
		return found
	}
	return *instancesOf(target)
}

// through adds the instances that one import gives.
func (in *Instances) through(actuals []string, importer *Theory, outer func() *Instances) {
	substituted := func(values []string) (result []string) {
		for _, actual := range actuals {
			result = append(result, word.ReplaceAllStringFunc(actual, func(w string) string {
				if i := slices.Index(importer.Formals, w); i >= 0 && i < len(values) {
					return values[i]
				}
				return w
			}))
		}
		return result
	}
	switch {
	case actuals == nil:
		in.Generic = true
	case slices.Equal(actuals, substituted(make([]string, len(importer.Formals)))): // it mentions no formal
		in.add(actuals)
	default:
		in.Generic = in.Generic || outer().Generic
		for _, values := range outer().Actuals {
			in.add(substituted(values))
		}
	}
}

// Actuals guesses those of a lemma, for its theory and for itself, from the
// functions that both it and the proof apply. One that cannot be guessed is "".
func (p *Prover) Actuals(lemma *Theory, position int) (ofTheory, own []string) {
	var stated []application
	home := lemma.infer(position, &stated).home
	bound := &instance{home: p.in.home, theory: p.in.home.theory}
	constants := map[string]string{}
	// A type inside a set or a function is more telling than that of an element,
	// which may be any subtype.
	for _, direct := range []bool{false, true} {
		for _, a := range stated {
			for _, b := range p.applications {
				if a.function == b.function && len(a.args) == len(b.args) && (direct || a.function.decl.Name != "=") {
					unify(a, b, direct, bound, constants)
				}
			}
		}
	}
	guess := func(formal *entry) string {
		name := formal.decl.Name
		if formal.decl.Kind == syntax.TypeDecl {
			if spelt := bound.actualOf(formal).spell(p.in.home.theory); spelt != "" {
				return spelt
			}
		} else if constants[name] != "" {
			return constants[name]
		}
		// Theories that work together tend to name their parameters alike.
		if namesakes := p.in.candidates(&syntax.Name{ID: name}, formal.decl.Kind == syntax.TypeDecl); len(namesakes) > 0 && namesakes[0].theory == p.in.home.theory && namesakes[0].decl.Kind != syntax.Variable {
			return name
		}
		return ""
	}
	for _, e := range lemma.entries {
		if e.decl.Formal && slices.Contains(lemma.Formals, e.decl.Name) {
			ofTheory = append(ofTheory, guess(e))
		}
	}
	for _, formal := range home.formals {
		own = append(own, guess(formal))
	}
	return ofTheory, own
}

func unify(stated, used application, direct bool, bound *instance, constants map[string]string) {
	for i, k := range stated.kinds {
		if k != nil && (k.of == formalType) == direct {
			bound.fit(k, used.kinds[i])
		}
		if formal, actual := stated.args[i], used.args[i]; formal.Kind == syntax.NameExpr && constants[formal.Name.ID] == "" {
			if actual.Kind == syntax.Number {
				constants[formal.Name.ID] = actual.Text
			} else if actual.Kind == syntax.NameExpr && actual.Text == "" {
				constants[formal.Name.ID] = actual.Name.ID
			}
		}
	}
}
