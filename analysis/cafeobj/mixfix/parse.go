package mixfix

import (
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Parse returns the one reading of a term, as a plain tree. If like is not
// nil, the term must be of its kind.
func Parse(scope Scope, tokens syntax.Tokens, like *term.Sort) (*term.Term, *source.Diagnostic) {
	return parseOne(scope, tokens, inlineVariables(scope, tokens), like)
}

// ParseEquation reads the parts of an equation, which share their inline
// variables. The sides help each other to a sort. The condition may be empty.
func ParseEquation(scope Scope, e *syntax.Equation) (left, right, condition *term.Term, problem *source.Diagnostic) {
	inline := inlineVariables(scope, e.Left, e.Right, e.Condition)
	lefts, problem := allReadings(scope, e.Left, inline)
	if problem != nil {
		return nil, nil, nil, problem
	}
	rights, problem := allReadings(scope, e.Right, inline)
	if problem != nil {
		return nil, nil, nil, problem
	}
	paired := slices.DeleteFunc(slices.Clone(lefts), func(l reading) bool { return len(ofKind(rights, l.term.Sort)) == 0 })
	if len(paired) == 0 {
		return nil, nil, nil, source.Errorf(e.Left.Span().To(e.Right.Span()), source.Syntax,
			"the left side has sort %s but the right side has sort %s", lefts[0].term.Sort, rights[0].term.Sort)
	}
	if left, problem = best(paired, e.Left); problem == nil {
		rights = ofKind(rights, left.Sort)
		for i := range rights {
			if !rights[i].term.Sort.Leq(left.Sort) {
				rights[i].faults += illSorted // raising the sort is allowed, but is the last resort
			}
		}
		right, problem = best(rights, e.Right)
	}
	if problem == nil && len(e.Condition) > 0 {
		condition, problem = parseCondition(scope, e.Condition, inline)
	}
	return left, right, condition, problem
}

// parseCondition reads /\ as `and`, unless it is an operator.
func parseCondition(scope Scope, tokens syntax.Tokens, inline map[string]*term.Term) (*term.Term, *source.Diagnostic) {
	signature := scope.Signature()
	var parts []*term.Term
	for len(tokens) > 0 {
		at := tokens.Index(`/\`)
		if at <= 0 || at == len(tokens)-1 || signature.IsKeyword(`/\`) {
			at = len(tokens)
		}
		part, problem := parseOne(scope, tokens[:at], inline, signature.Bool())
		if len(parts) == maxDepth {
			problem = source.Errorf(tokens.Span(), source.Syntax, "a condition may have %d parts at most", maxDepth)
		}
		if problem != nil {
			return nil, problem
		}
		parts, tokens = append(parts, part), tokens[min(at+1, len(tokens)):]
	}
	condition := parts[len(parts)-1]
	for _, part := range slices.Backward(parts[:len(parts)-1]) {
		condition = signature.Formula(term.And, part, condition)
	}
	return condition, nil
}

// inlineVariables finds each X:Sort, and maps both that word and X to it.
func inlineVariables(scope Scope, parts ...syntax.Tokens) (inline map[string]*term.Term) {
	for _, tokens := range parts {
		for _, t := range tokens {
			name, sortName, _ := strings.Cut(t.Text, ":")
			if name == "" || sortName == "" || scope.Signature().IsKeyword(t.Text) {
				continue
			}
			if sort := scope.Sort(sortName); sort != nil {
				if inline == nil {
					inline = map[string]*term.Term{}
				}
				inline[t.Text] = term.NewVariable(name, sort)
				if inline[name] == nil {
					inline[name] = inline[t.Text]
				}
			}
		}
	}
	return inline
}

func parseOne(scope Scope, tokens syntax.Tokens, inline map[string]*term.Term, like *term.Sort) (*term.Term, *source.Diagnostic) {
	readings, problem := allReadings(scope, tokens, inline)
	switch {
	case problem != nil:
		return nil, problem
	case like == nil:
		return best(readings, tokens)
	case len(ofKind(readings, like)) == 0:
		return nil, source.Errorf(tokens.Span(), source.Syntax, "this term has sort %s, not %s", readings[0].term.Sort, like)
	}
	return best(ofKind(readings, like), tokens)
}

func allReadings(scope Scope, tokens syntax.Tokens, inline map[string]*term.Term) ([]reading, *source.Diagnostic) {
	p, problem := newParser(scope, tokens, inline)
	if problem != nil {
		return nil, problem
	}
	if problem := p.unknownWord(); problem != nil {
		return nil, problem
	}
	readings := p.readings(0, len(tokens))
	switch {
	case p.tooDeep:
		return nil, source.Errorf(tokens.Span(), source.Syntax, "operators may nest %d deep at most, and so a list may have as many items", maxDepth)
	case p.work > maxWork:
		return nil, source.Errorf(tokens.Span(), source.Syntax, "this term has too many possible readings: add parentheses")
	case len(readings) == 0:
		return nil, p.explain()
	}
	return readings, nil
}

func ofKind(readings []reading, sort *term.Sort) []reading {
	return slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return !r.term.Sort.SameKind(sort) })
}

func best(readings []reading, tokens syntax.Tokens) (*term.Term, *source.Diagnostic) {
	slices.SortStableFunc(readings, func(a, b reading) int { return a.faults - b.faults })
	first := readings[0]
	if len(readings) > 1 && readings[1].faults == first.faults {
		first.rival = readings[1].term
	}
	if first.rival != nil {
		return nil, source.Errorf(tokens.Span(), source.Syntax, "this term is ambiguous: it may hold `%s` of sort %s; add parentheses or write (term):Sort",
			source.Excerpt(first.rival.String(), 80), first.rival.Sort)
	}
	return first.term, nil
}
