package term

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"iter"
)

// Symbol is the hash of a name. It is the same in every run, so it may be stored.
type Symbol uint32

// NewSymbol hashes the parts of a name.
func NewSymbol(parts ...string) Symbol {
	hash := fnv.New32a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(part)) // writing to a hash cannot fail
		_, _ = hash.Write([]byte{0})
	}
	return Symbol(hash.Sum32())
}

// Sketch is a formula of any language, reduced to what ranking needs: its
// nodes in prefix order. It has no pointers, so a library's worth is cheap to
// keep and to store.
type Sketch []Node

// Node is one operator, constant or variable of a sketch.
type Node struct {
	// Symbol tells overloaded names apart, and Name does not. For a variable
	// both stand for its type.
	Symbol, Name Symbol
	// Size counts this node and all below it.
	Size int32
	Kind NodeKind
	// Number tells variables apart.
	Number uint8
	// Mirrored is set if the arguments are swapped, so that a > b is b < a.
	Mirrored bool
}

// NodeKind says what a node is.
type NodeKind uint8

// The kinds. Those from Connective on are logical.
const (
	Function NodeKind = iota // or a constant
	Equation
	Free  // a variable that is universally quantified over the whole formula
	Bound // any other variable
	Connective
	Conjunction
	Implication
	Equivalence
	// A Prefix has its body last, after what its variables are constrained or
	// defined by: a universal quantifier, or a LET.
	Prefix
)

// IsLogical reports whether the node is a connective or a quantifier.
func (n Node) IsLogical() bool { return n.Kind >= Connective }

// IsVariable reports whether the node is a variable, which may have arguments.
func (n Node) IsVariable() bool { return n.Kind == Free || n.Kind == Bound }

// At returns the subterm that starts at an index.
func (s Sketch) At(i int) Sketch { return s[i : i+int(s[i].Size)] }

// Args yields the arguments of the first node.
func (s Sketch) Args() iter.Seq[Sketch] {
	return func(yield func(Sketch) bool) {
		for i := 1; i < int(s[0].Size) && yield(s.At(i)); i += int(s[i].Size) { //nolint:revive // yield does the work
		}
	}
}

const nodeBytes = 15

// GobEncode implements [encoding/gob.GobEncoder], many times faster than reflection.
func (s Sketch) GobEncode() ([]byte, error) {
	data := make([]byte, 0, nodeBytes*len(s))
	for _, n := range s {
		for _, word := range [...]uint32{uint32(n.Symbol), uint32(n.Name), uint32(n.Size)} {
			data = binary.LittleEndian.AppendUint32(data, word)
		}
		if data = append(data, byte(n.Kind), n.Number, 0); n.Mirrored {
			data[len(data)-1] = 1
		}
	}
	return data, nil
}

// GobDecode implements [encoding/gob.GobDecoder].
func (s *Sketch) GobDecode(data []byte) error {
	if len(data)%nodeBytes != 0 {
		return errors.New("a sketch is cut short")
	}
	*s = make(Sketch, len(data)/nodeBytes)
	for i := range *s {
		b := data[i*nodeBytes:]
		word := binary.LittleEndian.Uint32
		(*s)[i] = Node{Symbol(word(b)), Symbol(word(b[4:])), int32(word(b[8:])), NodeKind(b[12]), b[13], b[14] == 1}
	}
	return nil
}
