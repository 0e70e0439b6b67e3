// Package diagram is a labelled graph that prints as Mermaid and as DOT, and
// marshals to JSON for editors to draw. Labels stay text in every form.
package diagram

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Graph is a directed graph.
type Graph struct {
	Nodes []Node `json:"nodes,omitempty"`
	Edges []Edge `json:"edges,omitempty"`
}

// Node is a state, or whatever else a graph relates.
type Node struct {
	Label string `json:"label"`
	// An initial node is entered by an arrow from nowhere, an accepting one has
	// a double border, and a marked one a thick border.
	Initial   bool `json:"initial,omitempty"`
	Accepting bool `json:"accepting,omitempty"`
	Marked    bool `json:"marked,omitempty"`
}

// Edge joins two nodes, by their indices.
type Edge struct {
	From   int    `json:"from"`
	To     int    `json:"to"`
	Label  string `json:"label"`
	Dashed bool   `json:"dashed,omitempty"`
}

// Mermaid returns the graph as a Mermaid flowchart.
func (g *Graph) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	for i, node := range g.Nodes {
		shape := "  n%d([%s])\n"
		if node.Accepting {
			shape = "  n%d(((%s)))\n"
		}
		fmt.Fprintf(&out, shape, i, quoteMermaid(node.Label))
		if node.Marked {
			fmt.Fprintf(&out, "  style n%d stroke-width:3px\n", i)
		}
		if node.Initial {
			fmt.Fprintf(&out, "  start%[1]d((\" \")) --> n%[1]d\n", i)
		}
	}
	for _, edge := range g.Edges {
		arrow := "-->"
		if edge.Dashed {
			arrow = "-.->"
		}
		if edge.Label != "" {
			arrow += "|" + quoteMermaid(edge.Label) + "|"
		}
		fmt.Fprintf(&out, "  n%d %s n%d\n", edge.From, arrow, edge.To)
	}
	return out.String()
}

// DOT returns the graph in the language of Graphviz.
func (g *Graph) DOT() string {
	var out strings.Builder
	out.WriteString("digraph {\n  rankdir=LR\n")
	for i, node := range g.Nodes {
		fmt.Fprintf(&out, "  n%d [label=%s%s%s]\n", i, quoteDOT(node.Label), when(node.Accepting, " peripheries=2"), when(node.Marked, " penwidth=3"))
		if node.Initial {
			fmt.Fprintf(&out, "  start%[1]d [shape=point]\n  start%[1]d -> n%[1]d\n", i)
		}
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(&out, "  n%d -> n%d [label=%s%s]\n", edge.From, edge.To, quoteDOT(edge.Label), when(edge.Dashed, " style=dashed"))
	}
	return out.String() + "}\n"
}

func when(wanted bool, attribute string) string {
	if wanted {
		return attribute
	}
	return ""
}

// mermaidSyntax matches up to a character that Mermaid might act on even between
// quotes, where it still reads Markdown, HTML, icons, formulas and `direction`.
var mermaidSyntax = regexp.MustCompile(`^[ +-]|^\d+\)|\b_|_\b|direction |[^\pL\pN\pM _(),=+?!/'-]`)

func quoteMermaid(label string) string {
	if label == "" {
		return `" "` // empty quotes do not parse
	}
	return `"` + mermaidSyntax.ReplaceAllStringFunc(printable(label), func(match string) string {
		runes := []rune(match)
		last := len(runes) - 1
		return fmt.Sprintf("%s#%d;", string(runes[:last]), runes[last])
	}) + `"`
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

func quoteDOT(label string) string { return `"` + dotEscapes.Replace(printable(label)) + `"` }

// printable puts a label on one line, and leaves nothing for a terminal to obey.
func printable(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, label)
}
