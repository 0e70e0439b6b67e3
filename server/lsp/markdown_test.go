package lsp

import "testing"

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"_<_ and *a*":            `\_\<\_ and \*a\*`,
		"<img src=x>&lt;":        `\<img src=x\>\&lt;`,
		"![a](command:b) $(zap)": `\!\[a\](command\:b) \$(zap)`,
		"a\n\n# b\n```mermaid":   "a \\# b \\`\\`\\`mermaid",
		"- a - b":                `\- a - b`,
		"12. www.a":              `12\. www\.a`,
	} {
		if got := asText(text); got != want {
			t.Errorf("%q is written %s", text, got)
		}
	}
	if got := asNotice("[a](command:b).cafe"); got != "[a] (command:b).cafe" {
		t.Errorf("got %s", got)
	}
}
