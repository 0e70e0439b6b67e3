package theory

import (
	"slices"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Syntax returns the theory's declarations and the file that they are in.
func (t *Theory) Syntax() (*source.File, []*syntax.Decl) {
	t.list()
	return t.file, t.decls
}

// Symbol returns what stands in sketches for the declaration at a position.
func (t *Theory) Symbol(position int) term.Symbol {
	t.list()
	return t.entries[position].node.Symbol
}

// Sketch returns what the declaration at a position says: a formula, a
// judgement, or the definition of a constant or a type. It may be empty.
func (t *Theory) Sketch(position int) term.Sketch { return t.infer(position, nil).sketch }

func (t *Theory) infer(position int, applications *[]application) *inference {
	in := t.inference(position)
	in.applications = applications
	in.declaration()
	return in
}

func (t *Theory) inference(position int) *inference {
	t.typed()
	return newInference(t.entries[position])
}

func (in *inference) declaration() {
	decl := in.home.decl
	for _, group := range decl.Params {
		in.bind(group, true)
	}
	switch {
	case decl.Kind == syntax.Judgement:
		at, end := in.open(named(decl.Keyword))
		in.sketch[at].Kind = term.Prefix
		subject := len(in.sketch)
		in.infer(decl.Body, true)
		stated := slices.Clone(in.sketch[subject:])
		in.sketch = in.sketch[:subject]
		in.sketchType(decl.Type)
		in.sketch = append(in.sketch, stated...) // last, where a conclusion is
		end()
	case decl.Kind == syntax.TypeDecl && decl.Type != nil:
		in.sketchType(decl.Type)
	case decl.Body != nil:
		in.infer(decl.Body, decl.Kind == syntax.Formula)
	}
}

// sketchType appends the predicate of a type, or else its name.
func (in *inference) sketchType(t *syntax.Expr) {
	if t.Kind == syntax.Binder || t.Kind == syntax.Tuple {
		in.infer(t, false)
		return
	}
	node := term.Node{Size: 1}
	if k := in.typeOf(t); k != nil {
		node.Symbol, node.Name = k.head.Symbol, k.head.Name
	}
	in.sketch = append(in.sketch, node)
}

// Prover reads the terms that come up in the proof of one formula, where the
// formula's bound variables have become constants of the same names.
type Prover struct {
	in           *inference
	applications []application
}

// Prover returns one for the formula at a position.
func (t *Theory) Prover(position int) *Prover {
	p := &Prover{}
	p.in = t.infer(position, &p.applications)
	var declare func(*syntax.Expr)
	declare = func(e *syntax.Expr) {
		if e.Kind == syntax.Binder && (e.Text == "FORALL" || e.Text == "EXISTS") {
			p.in.bind(e.Bindings, true)
		}
		for _, arg := range e.Args {
			declare(arg)
		}
	}
	if body := t.decls[position].Body; body != nil {
		declare(body)
	}
	p.in.detached = true
	return p
}

// Sketch returns that of a term or a formula, or nil if it does not parse.
func (p *Prover) Sketch(text string) term.Sketch {
	e := syntax.ParseExpr(text)
	if e == nil {
		return nil
	}
	p.in.sketch = nil
	p.in.infer(e, false)
	return p.in.sketch
}
