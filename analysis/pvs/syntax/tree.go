// Package syntax parses the PVS language.
//
// [Parse] always returns a tree. A declaration with an error costs one
// diagnostic, and parsing goes on at the next. Types and expressions share one
// kind of node, since an actual parameter may be either. A datatype is replaced
// by the declarations and axioms that PVS would generate for it.
package syntax

import "lemmata/analysis/source"

// File is a parsed file.
type File struct {
	Source      *source.File
	Theories    []*Theory
	Diagnostics []source.Diagnostic
}

// Theory is a theory or a top-level datatype.
type Theory struct {
	Name     string
	Span     source.Span
	Datatype bool
	// Exporting is nil if the theory exports all that it has and imports.
	Exporting *Exporting
	// Decls has the formal parameters, then the assumptions, then the body.
	Decls []*Decl
}

// Exporting is an EXPORTING clause.
type Exporting struct {
	// Names are those exported or, if All is set, those that are not.
	All   bool
	Names []string
	// Theories are the imports that are passed on, unless AllTheories is set.
	AllTheories bool
	Theories    []string
}

// DeclKind says what a declaration declares.
type DeclKind uint8

// The kinds of declaration.
const (
	Importing DeclKind = iota // also a theory abbreviation or parameter
	Library
	TypeDecl
	Variable
	Constant
	Formula
	Judgement
)

// Decl declares one name, or imports one theory.
type Decl struct {
	Kind DeclKind
	// Name is empty for a plain import and an unnamed judgement.
	Name           string
	NameSpan, Span source.Span
	// Keyword is LEMMA, AXIOM and so on for a formula, FROM for a new subtype,
	// RECURSIVE or INDUCTIVE for such a definition, and the path of a library.
	Keyword string
	// Formal marks a parameter of the theory, and Assuming what stands between
	// ASSUMING and ENDASSUMING.
	Formal, Assuming bool
	// Formals are the declaration's own type parameters.
	Formals []*Decl
	Params  [][]Binding
	// Body is nil in a formula that has an error.
	Type, Body *Expr
	Import     *Name
	// Generated is the text of a declaration that a datatype stands for.
	Generated string
	// Constructors are those of a datatype or an enumeration.
	Constructors []Constructor
}

// Constructor is one way to build a value of a datatype.
type Constructor struct {
	Name, Recogniser string
	Fields           []Binding
}

// IsAxiom reports whether a formula needs no proof.
func (d *Decl) IsAxiom() bool {
	return d.Keyword == "AXIOM" || d.Keyword == "POSTULATE" || d.Keyword == "ASSUMPTION"
}

// Name is `library@theory[actuals].id`, of which only the id is required. In
// an import, the id is the theory.
type Name struct {
	Library, Theory, ID string
	Actuals             []*Expr
	// Offset is that of the ID.
	Offset int
	// Interpreted is set if it has a mapping in double braces.
	Interpreted bool
}

// Kind says what an expression is.
type Kind uint8

// The kinds of expression. Args are as the comments say.
const (
	NameExpr    Kind = iota
	Number           // Text
	String           // Text
	Apply            // the function, then its arguments
	Tuple            // the components; one alone is in parentheses
	Binder           // the body; Text is FORALL, EXISTS, LAMBDA, SET or a binding operator
	Let              // the body
	Conditional      // conditions and values in turn, then perhaps a last value
	Cases            // the subject, then a Binder for each case, whose Text is its constructor
	Record           // Bindings have the fields and their values
	Update           // the subject, then for each assignment its indexes and its value
	Field            // the subject; Text is the field or the number
	Coercion         // the expression and the type
	List             // the items
	Table            // the cells
	Typed            // a judgement's `x: T`; Bindings has it

	FunctionType // the domains, then the range; Bindings name those that are dependent
	TupleType    // the components, likewise
	RecordType   // Bindings have the fields
	Enumeration  // Bindings have the constants
)

// Expr is an expression or a type.
type Expr struct {
	Kind     Kind
	Text     string
	Name     *Name
	Args     []*Expr
	Bindings []Binding
	Span     source.Span
	// Assignments are those of an Update.
	Assignments []Assignment
}

// Assignment gives a value to a part of a record, a tuple or a function.
type Assignment struct {
	// Path leads to the part. Each step is a Field with no subject, or a Tuple of indexes.
	Path  []*Expr
	Value *Expr
}

// Binding introduces a name. Its expressions may be nil.
type Binding struct {
	Name                   string
	Offset                 int
	Type, Predicate, Value *Expr
}
