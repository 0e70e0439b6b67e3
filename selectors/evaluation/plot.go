package evaluation

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// plotted is the most suggestions for which recall is kept.
const plotted = 1000

// The layout of one panel, in pixels.
const (
	panelWidth, panelHeight = 300, 240
	margin, legendLine      = 50, 18
)

// colours stay apart for readers who do not see all hues.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}

// Plot returns an SVG picture of recall against the number of suggestions, with
// a panel for each kind of question.
func Plot(scores []Score) string {
	var kinds []Kind
	var names []string
	var body strings.Builder
	label := func(x, y float64, anchor, colour, text string) {
		fmt.Fprintf(&body, `<text x="%.0f" y="%.0f" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, colour, html.EscapeString(text))
	}
	line := func(colour string, points ...float64) {
		fmt.Fprintf(&body, `<polyline fill="none" stroke="%s" stroke-width="1.5" points="%s"/>`+"\n", colour, strings.Trim(fmt.Sprintf("%.1f", points), "[]"))
	}
	x := func(suggestions int) float64 {
		return float64(len(kinds)*(margin+panelWidth)-panelWidth) + panelWidth*math.Log(float64(suggestions))/math.Log(plotted)
	}
	y := func(recall float64) float64 { return margin + panelHeight*(1-recall) }
	for _, score := range scores {
		if !slices.Contains(kinds, score.Query) {
			kinds = append(kinds, score.Query)
			label(x(1), y(1)-15, "start", "black", fmt.Sprintf("Recall: %s, %d goals", score.Query, score.Goals))
			label(x(32), y(0)+35, "middle", "black", "suggestions")
			for suggestions := 1; suggestions <= plotted; suggestions *= 10 {
				line("#dddddd", x(suggestions), y(0), x(suggestions), y(1))
				label(x(suggestions), y(0)+18, "middle", "black", fmt.Sprint(suggestions))
			}
			for recall := 0.0; recall <= 1; recall += 0.25 {
				line("#dddddd", x(1), y(recall), x(plotted), y(recall))
				label(x(1)-5, y(recall)+4, "end", "black", fmt.Sprintf("%.0f%%", 100*recall))
			}
		}
		if !slices.Contains(names, score.Selector) {
			label(margin, y(0)+margin+float64(legendLine*len(names)), "start", colours[len(names)%len(colours)], "― "+score.Selector)
			names = append(names, score.Selector)
		}
		var points []float64
		for suggestions := 1; suggestions < plotted; suggestions += 1 + suggestions/10 {
			points = append(points, x(suggestions), y(score.recalls[suggestions-1]))
		}
		line(colours[slices.Index(names, score.Selector)%len(colours)], append(points, x(plotted), y(score.recalls[plotted-1]))...)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`+"\n"+
		`<rect width="100%%" height="100%%" fill="white"/>`+"\n%s</svg>\n",
		len(kinds)*(margin+panelWidth)+margin, 2*margin+panelHeight+legendLine*len(names), body.String())
}
