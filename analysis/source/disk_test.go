//go:build unix

package source_test

import (
	"cmp"
	"io"
	"os"
	"strings"
	"testing"

	"lemmata/analysis/source"
)

// edit saves a text as f, and returns what puts an x before it.
func edit(t *testing.T, text string) func() error {
	t.Chdir(t.TempDir())
	err := cmp.Or(os.WriteFile("f", []byte(text), 0o600), os.Chmod("f", 0o751), os.Symlink("f", "soft"))
	file, readErr := source.Read("soft")
	if err = cmp.Or(err, readErr); err != nil {
		t.Fatal(err)
	}
	return func() error { return file.Save([]source.Edit{file.Insert(0, "x")}) }
}

func expectOnly(t *testing.T, text string, names ...string) {
	t.Helper()
	for _, name := range names {
		got, _ := os.ReadFile(name)
		if info, err := os.Stat(name); err != nil || string(got) != text || info.Mode() != 0o751 {
			t.Errorf("%s has %q: %v, %v", name, got, info, err)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != len(names) {
		t.Errorf("the folder has %v", entries)
	}
}

func TestAReaderNeverSeesHalfASave(t *testing.T) {
	save := edit(t, "old")
	reader, err := os.Open("f")
	if err = cmp.Or(err, save(), save()); err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if got, _ := io.ReadAll(reader); string(got) != "old" {
		t.Errorf("the file was written in place: %q", got)
	}
	expectOnly(t, "xold", "f", "soft")
}

func TestSavingKeepsHardLinks(t *testing.T) {
	save := edit(t, "old")
	if err := cmp.Or(os.Link("f", "hard"), save()); err != nil {
		t.Fatal(err)
	}
	expectOnly(t, "xold", "f", "soft", "hard")
}

func TestSavingLosesNothing(t *testing.T) {
	const loneSurrogate = "\xff\xfea\x00\x00\xd8b\x00"
	for read, now := range map[string]string{"old": "newer", loneSurrogate: loneSurrogate} {
		save := edit(t, read)
		if err := cmp.Or(os.WriteFile("f", []byte(now), 0), save()); err == nil || !strings.Contains(err.Error(), "left as it is") {
			t.Errorf("got %v", err)
		}
		expectOnly(t, now, "f", "soft")
	}
}
