package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"lemmata/server/advice/advicetest"
	"lemmata/server/cli"
)

var transcript = regexp.MustCompile("(?s)```console\n(.*?)```")

// In a transcript of the manual, a line of three dots stands for any lines.
func TestTheManualsCommandsPrintWhatItSays(t *testing.T) {
	root, _ := filepath.Abs("../..")
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	advicetest.Isolate(t)
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		t.Chdir(t.TempDir())
		if err := os.CopyFS("examples", os.DirFS(filepath.Join(root, "examples"))); err != nil {
			t.Fatal(err)
		}
		for _, block := range transcript.FindAllStringSubmatch(string(text), -1) {
			for _, session := range strings.Split(block[1], "$ lemmata ")[1:] {
				command, want, _ := strings.Cut(session, "\n")
				var got strings.Builder
				cli.Run(t.Context(), strings.Fields(command), nil, &got, &got)
				printed := regexp.MustCompile(`(?m)^lemmata: The PVS prelude.*\n`).ReplaceAllString(got.String(), "")
				if !regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(.*\n)*`) + "$").MatchString(printed) {
					t.Errorf("%s: lemmata %s prints\n%s", filepath.Base(page), command, printed)
				}
			}
		}
	}
}
