package source

import (
	"iter"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
)

// Suggest adds to a diagnostic about an unknown word, which is at its end, the
// known words that are nearly it. If only one is nearest, that is the fix.
func (d *Diagnostic) Suggest(word string, known iter.Seq[string]) *Diagnostic {
	const mostNamed, longest = 3, 100
	var nearest []string
	least := 1 + min(len(word)/6, 1)
	for other := range known {
		if len(word) > longest || max(len(other)-len(word), len(word)-len(other)) > least || other == word || slices.Contains(nearest, other) {
			continue
		}
		distance := edlib.OSADamerauLevenshteinDistance(strings.ToLower(word), strings.ToLower(other))
		if distance < least {
			least, nearest = distance, nil
		}
		// Any letter is one step from any other.
		if distance == least && distance < min(len(word), len(other)) {
			nearest = append(nearest, other)
		}
	}
	if len(nearest) == 0 || len(nearest) > mostNamed {
		return d
	}
	slices.Sort(nearest)
	if d.Message += "; did you mean `" + strings.Join(nearest, "` or `") + "`?"; len(nearest) == 1 {
		d.With("Change to "+nearest[0], Span{d.Span.End - len(word), d.Span.End}, nearest[0])
	}
	return d
}
