package eval

import (
	"math"
	"strings"
)

const unbounded = math.MaxInt

// numberTypes has the bounds of the prelude's types of numbers.
var numberTypes = map[string][2]int{
	"nat": {0, unbounded}, "naturalnumber": {0, unbounded}, "nonneg_int": {0, unbounded}, "ℕ": {0, unbounded},
	"posnat": {1, unbounded}, "posint": {1, unbounded}, "negint": {-unbounded, -1}, "nonpos_int": {-unbounded, 0},
	"int": {-unbounded, unbounded}, "integer": {-unbounded, unbounded}, "ℤ": {-unbounded, unbounded},
	"real": {-unbounded, unbounded}, "nnreal": {0, unbounded}, "nonneg_real": {0, unbounded}, "posreal": {1, unbounded},
	"rat": {-unbounded, unbounded}, "posrat": {1, unbounded},
}

// Standard returns the prelude's type of truth values or of numbers that has a name, or nil.
func Standard(name string) *Type {
	if name == "bool" || name == "boolean" {
		return &Type{Kind: Boolean, Name: name, Base: "bool"}
	}
	bounds, ok := numberTypes[name]
	if !ok {
		return nil
	}
	dense := strings.HasSuffix(name, "real") || strings.HasSuffix(name, "rat")
	return &Type{Kind: Number, Name: name, Base: name, low: bounds[0], high: bounds[1], Dense: dense}
}

// IsList reports whether the type is one of the prelude's lists.
func (t *Type) IsList() bool { return t.Kind == Data && t.of.IsStandard() && t.of.Name == "list" }
