package lsp

import (
	"regexp"
	"strings"

	"go.lsp.dev/protocol"

	"lemmata/analysis/workspace"
)

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|$!#:@]")

// asText returns Markdown that shows a text as it is, on one line.
func asText(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

// asCode returns a block in the language of a file, which no line of the code can close.
func asCode(path, code string) string {
	fence, language := "```", "cafeobj"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	if workspace.IsPVS(path) {
		language = "pvs"
	}
	return fence + language + "\n" + code + "\n" + fence
}
