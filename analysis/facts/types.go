package facts

import (
	"cmp"
	"maps"
	"slices"
)

// Database is facts as typed tables. It does not depend on their order.
type Database struct {
	Types     []Type
	Relations []Relation
}

// Type is the constants of some columns, which are linked by those they share.
type Type struct {
	// Name is that of a unary predicate that holds of them all, or is empty.
	Name      string
	Constants []string
}

// Relation is the distinct facts of one predicate.
type Relation struct {
	Name string
	// Columns has indexes of types, and Tuples of their constants.
	Columns []int
	Tuples  [][]int
}

// Tabulate infers the types of some facts.
func Tabulate(facts []Fact) *Database {
	facts = slices.SortedFunc(slices.Values(facts), compare)
	facts = slices.CompactFunc(facts, func(a, b Fact) bool { return compare(a, b) == 0 })
	var predicates [][]Fact
	linked := partition{}
	for i, fact := range facts {
		if i == 0 || comparePredicates(facts[i-1], fact) != 0 {
			predicates = append(predicates, nil)
		}
		own := &predicates[len(predicates)-1]
		*own = append(*own, fact)
		for column, constant := range fact.Arguments {
			linked[linked.find(constant)] = linked.find((*own)[0].Arguments[column])
		}
	}
	d, typeOf, index := &Database{}, map[string]int{}, map[string]int{}
	for _, constant := range slices.Sorted(maps.Keys(linked)) {
		root := linked.find(constant)
		if _, known := typeOf[root]; !known {
			typeOf[root], d.Types = len(d.Types), append(d.Types, Type{})
		}
		of := &d.Types[typeOf[root]]
		index[constant], of.Constants = len(of.Constants), append(of.Constants, constant)
	}
	for _, own := range predicates {
		r := Relation{Name: own[0].Name}
		for _, constant := range own[0].Arguments {
			r.Columns = append(r.Columns, typeOf[linked.find(constant)])
		}
		for _, fact := range own {
			tuple := make([]int, len(r.Columns))
			for column, constant := range fact.Arguments {
				tuple[column] = index[constant]
			}
			r.Tuples = append(r.Tuples, tuple)
		}
		d.add(r)
	}
	return d
}

// add lets the shortest of the names that fit a type be its own.
func (d *Database) add(r Relation) {
	d.Relations = append(d.Relations, r)
	of := &d.Types[r.Columns[0]]
	if len(r.Columns) == 1 && len(r.Tuples) == len(of.Constants) && (of.Name == "" || len(r.Name) < len(of.Name)) {
		of.Name = r.Name
	}
}

func comparePredicates(a, b Fact) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), len(a.Arguments)-len(b.Arguments))
}

func compare(a, b Fact) int {
	return cmp.Or(comparePredicates(a, b), slices.Compare(a.Arguments, b.Arguments))
}

// partition leads from each constant to the one that stands for its type.
type partition map[string]string

func (p partition) find(constant string) string {
	for p[constant] != "" && p[constant] != constant {
		p[constant] = cmp.Or(p[p[constant]], p[constant])
		constant = p[constant]
	}
	return constant
}
