package theory

import (
	"slices"
	"strings"

	"lemmata/analysis/term"
)

type typeKind uint8

const (
	// A base type is uninterpreted or a datatype.
	baseType typeKind = iota
	formalType
	// A subtype is any other type with a name or a predicate.
	subtype
	functionType
	tupleType
	recordType
)

// kind is what is known of a type. A nil one is unknown, and fits anything.
type kind struct {
	of typeKind
	// entry declares the type, if it has a name.
	entry *entry
	// head names it in a sketch.
	head  term.Node
	super *kind
	// parts are the domains and the range, the components, the fields, or the
	// actuals of a named type's theory.
	parts  []*kind
	fields []string
	// generic is set if it mentions a formal parameter.
	generic bool
	// text is how the theory that wrote it spells it, if that has arguments.
	text      string
	writtenIn *Theory
}

func compound(of typeKind, parts ...*kind) *kind {
	k := &kind{of: of, parts: parts, head: named([...]string{functionType: "->", tupleType: "[,]", recordType: "[##]"}[of])}
	k.generic = slices.ContainsFunc(parts, (*kind).isGeneric)
	return k
}

func (k *kind) isGeneric() bool { return k != nil && k.generic }

// named returns the node for a name that needs no resolving.
func named(name string) term.Node {
	symbol := term.NewSymbol(name)
	return term.Node{Symbol: symbol, Name: symbol}
}

// top returns the greatest supertype.
func (k *kind) top() *kind {
	for k != nil && k.super != nil {
		k = k.super
	}
	return k
}

// signature returns the domains and the range of a function, which takes count
// arguments or one tuple of them.
func (k *kind) signature(count int) (domains []*kind, result *kind, ok bool) {
	if k = k.top(); k == nil || k.of != functionType {
		return nil, nil, false
	}
	domains, result = k.parts[:len(k.parts)-1], k.parts[len(k.parts)-1]
	switch {
	case len(domains) == 1 && count > 1 && domains[0].top() != nil && domains[0].top().of == tupleType:
		domains = domains[0].top().parts
	case len(domains) > 1 && count == 1:
		domains = []*kind{compound(tupleType, domains...)}
	}
	return domains, result, true
}

// instance binds the formal types of another theory, or of a declaration.
type instance struct {
	// home is the declaration at work. The formals that it sees are not to be bound.
	home    *entry
	theory  *Theory
	formals []*entry
	actuals []*kind
}

func (in *instance) isFlexible(formal *entry) bool {
	if formal.owner != nil {
		return formal.owner != in.home
	}
	return formal.theory != in.theory
}

func (in *instance) actualOf(formal *entry) *kind {
	if i := slices.Index(in.formals, formal); i >= 0 {
		return in.actuals[i]
	}
	return nil
}

func (in *instance) bind(formal *entry, actual *kind) {
	if actual != nil && in.actualOf(formal) == nil {
		in.formals, in.actuals = append(in.formals, formal), append(in.actuals, actual)
	}
}

// apply substitutes the actuals. A formal without one becomes its bound.
func (in *instance) apply(k *kind) *kind {
	switch {
	case !k.isGeneric():
		return k
	case k.of == formalType && !in.isFlexible(k.entry):
		return k
	case k.of == formalType:
		if actual := in.actualOf(k.entry); actual != nil {
			return actual
		}
		return in.apply(k.super)
	}
	applied := *k
	applied.super, applied.parts = in.apply(k.super), make([]*kind, len(k.parts))
	for i, part := range k.parts {
		applied.parts[i] = in.apply(part)
	}
	applied.generic = applied.super.isGeneric() || slices.ContainsFunc(applied.parts, (*kind).isGeneric)
	return &applied
}

// mismatch is the score of types that have no common supertype. It does not
// rule a candidate out, since a conversion may apply.
const mismatch = -100

// fit scores how well an actual type suits an expected one, and binds formals.
// An exact subtype scores more than a mere relative, and a narrow one most.
func (in *instance) fit(expected, actual *kind) (score int) {
	if expected == nil || actual == nil {
		return 0
	}
	for ; expected.super != nil && (expected.of != formalType || !in.isFlexible(expected.entry)); expected = expected.super {
		if expected.entry != nil && actual.isBelow(expected.entry) {
			score++
		}
	}
	if expected.of == formalType && in.isFlexible(expected.entry) {
		if bound := in.actualOf(expected.entry); bound != nil {
			return score + min(1, (&instance{home: in.home, theory: in.theory}).fit(bound, actual))
		}
		in.bind(expected.entry, actual)
		return score + min(1, in.fit(expected.super, actual))
	}
	return score + in.fitTops(expected, actual.top())
}

func (k *kind) isBelow(named *entry) bool {
	for ; k != nil; k = k.super {
		if k.entry == named {
			return true
		}
	}
	return false
}

func (in *instance) fitTops(expected, actual *kind) int {
	wanted, given := expected.parts, actual.parts
	switch {
	case expected.of == subtype || actual.of == subtype: // its supertype is unknown
		return 0
	case expected.of != actual.of || expected.entry != actual.entry || !slices.Equal(expected.fields, actual.fields):
		return mismatch
	case expected.of == functionType && len(wanted) != len(given):
		count := min(len(wanted), len(given)) - 1
		wanted, _, _ = expected.signature(count)
		given, _, _ = actual.signature(count)
		wanted, given = append(slices.Clip(wanted), expected.parts[len(expected.parts)-1]), append(slices.Clip(given), actual.parts[len(actual.parts)-1])
	}
	if len(wanted) != len(given) {
		return mismatch
	}
	score := 3
	for i := range wanted {
		score += in.fit(wanted[i], given[i])
	}
	return max(score, mismatch)
}

// spell returns the type as it can be written in a theory, or "".
func (k *kind) spell(in *Theory) string {
	switch {
	case k == nil:
		return ""
	case k.text != "" && k.writtenIn == in:
		return k.text
	case k.entry != nil && k.text == "" && (k.entry.theory == in || len(k.parts) == 0 && k.of != formalType):
		return k.entry.decl.Name
	}
	parts := make([]string, len(k.parts))
	for i, part := range k.parts {
		if parts[i] = part.spell(in); parts[i] == "" {
			return k.super.spell(in)
		}
		if k.of == recordType {
			parts[i] = k.fields[i] + ": " + parts[i]
		}
	}
	switch {
	case k.of == functionType:
		return "[" + strings.Join(parts[:len(parts)-1], ", ") + " -> " + parts[len(parts)-1] + "]"
	case k.of == tupleType:
		return "[" + strings.Join(parts, ", ") + "]"
	case k.of == recordType:
		return "[# " + strings.Join(parts, ", ") + " #]"
	case k.entry != nil && k.text == "" && k.of != formalType:
		return k.entry.decl.Name + "[" + strings.Join(parts, ", ") + "]"
	}
	return k.super.spell(in)
}
