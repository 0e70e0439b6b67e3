package lsp

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"go.lsp.dev/protocol"

	"lemmata/selectors"
	"lemmata/server/advice"
)

var hover = advice.Options{Selector: selectors.Best, Top: 5, Explain: true}

// Hover on an open goal explains its best suggestions.
func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	r := s.begin(ctx, params.TextDocument.URI)
	if r == nil {
		return nil, nil
	}
	checked, err := s.report(ctx, r)
	if err != nil {
		return nil, err
	}
	at := spanAt(checked.File, params.Position)
	goal := checked.GoalAt(at)
	if goal == nil || goal.Status != advice.Open || !goal.Span.Touches(at) {
		return nil, nil
	}
	suggestions, err := s.advise(ctx, goal, hover, false)
	if len(suggestions) == 0 {
		return nil, err
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: explanation(suggestions)},
		Range:    new(rangeOf(checked.File, goal.Span)),
	}, err
}

func explanation(suggestions []advice.Suggestion) string {
	var blocks []string
	for i, suggestion := range suggestions {
		blocks = append(blocks, fmt.Sprintf("**%d.** %s", i+1, asText(suggestion.Title)))
		for _, reason := range suggestion.Reasons {
			blocks = append(blocks, asCode(reason.Lemma+": "+reason.Statement), asText(reason.Why))
		}
	}
	return strings.Join(blocks, "\n\n")
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|$!#:@]")

// asText returns Markdown that shows a text as it is, on one line.
func asText(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

// asCode returns a block that no line of the code can close.
func asCode(code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + "\n" + code + "\n" + fence
}
