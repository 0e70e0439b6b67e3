package pvs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/term"
)

// similarProofs is how many proofs vote on the next command.
const similarProofs = 48

// nextCommands returns the commands that the most similar proofs ran after the
// same ones as the path's last, the likeliest first.
func (q *question) nextCommands() (commands []proof.Form) {
	var last [2]string
	for n, step := range q.path[max(0, len(q.path)-2):] {
		last[n+max(0, 2-len(q.path))] = step.Command
	}
	// A sequent may come without the steps that led to it.
	lost := q.IsSequent && len(q.path) == 0 && !slices.ContainsFunc(q.sketches(), isQuantified)
	votes := map[string]float32{}
	teachers, likeness := q.desk.library.Similar(&q.Query, similarProofs)
	for n, id := range teachers {
		own, total := map[string]float32{}, float32(0)
		for line := range strings.Lines(q.desk.homeOf(id).Proofs[q.desk.library.Facts[id].Name].Moves) {
			var weight float32
			switch move := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); {
			case lost && move[1] != "" && !strings.HasPrefix(move[2], "sk"), !lost && move[1] == last[1] && move[0] != last[0]:
				weight = 1
			case !lost && move[1] == last[1]:
				weight = 3
			default:
				continue
			}
			own[line[strings.LastIndexByte(line, '\t')+1:len(line)-1]] += weight
			total += weight
		}
		for move, weight := range own {
			votes[move] += likeness[n] * likeness[n] * weight / total
		}
	}
	for _, move := range slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(a, b)) }) {
		if words := strings.Fields(move); len(words) == 1 || q.mentions(words[0], words[1]) {
			commands = append(commands, proof.Command(words[0], words[1:]...))
		}
	}
	if len(commands) == 0 {
		return q.skolemise()
	}
	return commands
}

func isQuantified(s term.Sketch) bool { return s[0].Kind == term.Prefix }

// mentions reports whether the goal has what a command would expand or induct on.
func (q *question) mentions(command, name string) bool {
	if command == "induct" {
		_, decls := q.shelf.Syntax()
		return len(q.path) == 0 && hasName(decls[q.position].Body, name)
	}
	wanted := term.NewSymbol(name)
	return !slices.Contains(q.Recent, wanted) && slices.ContainsFunc(q.sketches(), func(s term.Sketch) bool {
		return slices.ContainsFunc(s, func(n term.Node) bool { return n.Name == wanted && !n.IsVariable() && q.Definition(n.Symbol) != nil })
	})
}

func hasName(e *syntax.Expr, name string) bool {
	return e.Name != nil && e.Name.ID == name || slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return hasName(arg, name) })
}
