package module

import (
	"fmt"
	"strings"
)

// searchModule returns the text of RWL, which every module with a transition
// imports. Its predicates are each arrow with each ending.
func searchModule() string {
	arrows := []string{"==>", "=>", "==>1"}
	for _, steps := range []string{"*", "+", "!"} {
		arrows = append(arrows, "==>"+steps, "=(_,_)=>"+steps, "=(_)=>"+steps, "=(,_)=>"+steps)
	}
	var text strings.Builder
	declare := func(name, lastSorts string) {
		sorts := strings.Repeat("* ", strings.Count(name, "_")-len(strings.Fields(lastSorts)))
		fmt.Fprintf(&text, "op %s : %s%s -> Bool {prec: 51 strat: (0) builtin: search}\n", name, sorts, lastSorts)
	}
	for _, arrow := range arrows {
		declare("_"+arrow+"_", "")
		declare("_"+arrow+"_suchThat_", "Bool")
		declare("_"+arrow+"_withStateEq_", "Bool")
		declare("_"+arrow+"_suchThat_withStateEq_", "Bool Bool")
		declare("_"+arrow+"_suchThat_{_}", "Bool *")
	}
	declare("_=(_,_)=>+_if_suchThat_{_}", "Bool Bool *")
	return "mod! RWL {\n" + text.String() + "}\n"
}
