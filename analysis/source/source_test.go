package source_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lemmata/analysis/source"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

func TestPlaces(t *testing.T) {
	file := source.NewFile("f", "a\r\n🙂é b\rc\n")
	for _, c := range []struct {
		word         string
		line, column int
		editor       source.UTF16
	}{
		{"a", 1, 1, source.UTF16{Line: 0, Unit: 0}},
		{"é", 2, 2, source.UTF16{Line: 1, Unit: 2}},
		{"b", 2, 4, source.UTF16{Line: 1, Unit: 4}},
		{"c", 3, 1, source.UTF16{Line: 2, Unit: 0}},
	} {
		at := strings.Index(file.Text, c.word)
		if file.Line(at) != c.line || file.Column(at) != c.column || file.UTF16(at) != c.editor {
			t.Errorf("%s is at %d:%d and %v", c.word, file.Line(at), file.Column(at), file.UTF16(at))
		}
	}
	if got := file.Offset(source.UTF16{Line: 0, Unit: 99}); got != 1 {
		t.Errorf("a place past the end of its line is offset %d", got)
	}
	if got := file.Offset(source.UTF16{Line: 99}); got != len(file.Text) {
		t.Errorf("a place past the last line is offset %d", got)
	}
}

func TestPlacesConvertBothWays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "🙂", "\t", "\n", "\r\n"})).Draw(t, "pieces")
		file := source.NewFile("f", strings.Join(pieces, ""))
		offset := len(strings.Join(pieces[:rapid.IntRange(0, len(pieces)).Draw(t, "before")], ""))
		if back := file.Offset(file.UTF16(offset)); back != offset {
			t.Fatalf("%d comes back as %d", offset, back)
		}
	})
}

func TestAnEditChangesOnlyItsOwnBytes(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"LF":                {"a\nb", "x\na\nb"},
		"CRLF":              {"a\r\nb", "x\r\na\r\nb"},
		"Latin-1":           {"caf\xe9\n", "x\ncaf\xe9\n"},
		"UTF-8 with a mark": {"\xef\xbb\xbfa", "\xef\xbb\xbfx\na"},
		"UTF-16LE":          {"\xff\xfea\x00", "\xff\xfex\x00\n\x00a\x00"},
		"UTF-16BE":          {"\xfe\xff\x00a", "\xfe\xff\x00x\x00\n\x00a"},
	} {
		path := filepath.Join(t.TempDir(), "f")
		if err := os.WriteFile(path, []byte(c.before), 0o640); err != nil {
			t.Fatal(err)
		}
		before, _ := os.Stat(path)
		file, err := source.Read(path)
		if err == nil {
			err = file.Save([]source.Edit{file.Insert(0, "x\n")})
		}
		got, _ := os.ReadFile(path)
		if after, _ := os.Stat(path); err != nil || string(got) != c.after || after.Mode() != before.Mode() {
			t.Errorf("%s: got %q, %v, %v", name, got, after.Mode(), err)
		}
	}
}

func TestAHugeFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, nil, 0o600); err != nil || os.Truncate(path, source.MaxFileSize+1) != nil {
		t.Fatal(err)
	}
	if _, err := source.Read(path); err == nil || !strings.Contains(err.Error(), "limit of 32 MB") {
		t.Errorf("got %v", err)
	}
}

func TestPlacesInALongLine(t *testing.T) {
	const piece = "a🙂é\xff"
	file := source.NewFile("f", "é\n"+strings.Repeat(piece, 1000))
	for n := range 1001 {
		if at := 3 + n*len(piece); file.Column(at) != 4*n+1 || file.UTF16(at) != (source.UTF16{Line: 1, Unit: 5 * n}) {
			t.Fatalf("piece %d is at %d and %v", n, file.Column(at), file.UTF16(at))
		}
	}
}
