package cli_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"lemmata/server/advice/advicetest"
	"lemmata/server/cli"
)

// run returns all that a command prints in a folder of some files, and its exit status.
func run(t *testing.T, files map[string]string, args ...string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	advicetest.Write(t, ".", files)
	var out strings.Builder
	status := cli.Run(t.Context(), args, io.NopCloser(strings.NewReader("")), &out, &out)
	return fmt.Sprint(out.String(), "status ", status)
}

func example(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
}

// waysToSave move nothing to another line or column. Each sample has NOTE in a comment.
var waysToSave = map[string]func(string) string{
	"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
	"a mark":           func(text string) string { return "\ufeff" + text },
	"UTF-16LE":         func(text string) string { return utf16(unicode.LittleEndian)(strings.ReplaceAll(text, "\n", "\r\n")) },
	"UTF-16BE":         utf16(unicode.BigEndian),
	"tabs":             strings.NewReplacer("\n  ", "\n\t\t", " : ", "\t:\t", "%|- ", "%|-\t").Replace,
	"no final newline": func(text string) string { return strings.TrimRight(text, "\n") },
	"Latin-1":          strings.NewReplacer("NOTE", "caf\xe9 \xa0\x85").Replace,
	// The second bytes are those of { | and \.
	"Shift-JIS": strings.NewReplacer("NOTE", "\x96\x7b\x83\x7c\x95\x5c").Replace,
}

func varied(files map[string]string, vary func(string) string) map[string]string {
	result := map[string]string{}
	for name, text := range files {
		result[name] = vary(text)
	}
	return result
}

func theories(t *testing.T) map[string]string {
	return map[string]string{
		".pvslib":               "# NOTE\n",
		"geometry/distance.pvs": "% NOTE\n" + example(t, "pvs/geometry/distance.pvs"),
		"flight/separation.pvs": "% NOTE\n" + example(t, "pvs/flight/separation.pvs"),
		"flight/separation.prf": "; NOTE\n(separation\n  (mirrored 0 (mirrored-1 nil 1 (\"\" (lemma \"dist_mirror\") nil nil) nil shostak))\n" +
			"  (climb_together 0 (climb_together-1 nil 1 (\"\" (skeep) ((\"\" (postpone) nil nil)) nil) nil shostak)))\n",
		"goal.txt": "sensor_error :\n\n  |-------\n{1}   dist(-own!1, -other!1)\n       >= 0\n",
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	advicetest.Isolate(t)
	for _, sample := range []struct {
		files         map[string]string
		command, want string
	}{
		{map[string]string{
			"lemmata.toml":   "# NOTE\nload = [\n  \".spec/tas.mod\"]\n",
			".spec/tas.mod":  "** NOTE\n#| NOTE |#\n" + example(t, "tas/tas.cafe"),
			"the proof.cafe": "-- NOTE\n" + example(t, "tas/proof.cafe"),
		}, "check .", "5 closed, 4 open"},
		{theories(t), "check flight", "2 closed, 2 open"},
		{theories(t), "suggest flight/separation.pvs --line 21 --top 1 --sequent goal.txt", `Use (rewrite "dist_mirror")`},
		{map[string]string{"a.lts": "// NOTE\n/* NOTE */\n" + example(t, "scenarios/door.lts")}, "check .", "Witness: badge"},
		{map[string]string{"a.gkat": "; NOTE\n(seq\n  (while a p) q)\n(seq (if a p (test 1)) q)\n"}, "model .", "not equivalent: after"},
		{map[string]string{"a.pl": "% NOTE\ncat(tom).\n  cat(kit).\n/* NOTE */\npet(tom). pet(kit). pet(rex).\ndog(rex).\n"}, "learn a.pl", "cat("},
	} {
		t.Run(sample.command, func(t *testing.T) {
			args := strings.Fields(sample.command)
			clean := run(t, sample.files, args...)
			if !strings.Contains(clean, sample.want) {
				t.Fatal(clean)
			}
			for name, vary := range waysToSave {
				if diff := cmp.Diff(clean, run(t, varied(sample.files, vary), args...)); diff != "" {
					t.Errorf("with %s:\n%s", name, diff)
				}
			}
		})
	}
}

func TestPVSInAnyCase(t *testing.T) {
	advicetest.Isolate(t)
	words := regexp.MustCompile(`(?i)\b(theory|begin|end|importing|var|lemma|theorem|implies|and|iff|if|else|endif|proof|qed|then|skeep|expand|postpone|inst|assert|nil)\b`)
	files := theories(t)
	outputs := func(files map[string]string) string {
		return strings.ToLower(run(t, files, "check", "--json", ".") + run(t, files, "suggest", "--explain", "flight"))
	}
	clean := outputs(files)
	for _, change := range []func(string) string{strings.ToUpper, strings.ToLower, func(word string) string { return strings.ToUpper(word[:1]) + strings.ToLower(word[1:]) }} {
		if diff := cmp.Diff(clean, outputs(varied(files, func(text string) string { return words.ReplaceAllStringFunc(text, change) }))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAWideEncodingWithoutItsMarkIsNamed(t *testing.T) {
	for _, text := range []string{"m\x00o\x00d\x00", "\x00m\x00o\x00d", "\xff\xfe\x00\x00m\x00\x00\x00"} {
		if got := run(t, map[string]string{"a.cafe": text}, "check", "a.cafe"); !strings.HasSuffix(got, "save it as UTF-8\nstatus 2") {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestFixChangesOnlyTheBytesOfItsEdits(t *testing.T) {
	before := "-- NOTE\n" + example(t, "qlock/qlock.cafe") + example(t, "qlock/proof.cafe")
	const goal = "queued(s,i) implies queued(leave(s,k),i) .\nclose\n"
	after := strings.TrimSuffix(before, goal) + "mutex(s,k,i) implies " + goal
	for name, vary := range waysToSave {
		run(t, map[string]string{"a.cafe": vary(before)}, "fix", "--write", "a.cafe")
		if got, _ := os.ReadFile("a.cafe"); string(got) != vary(after) {
			t.Errorf("with %s:\n%s", name, cmp.Diff(vary(after), string(got)))
		}
	}
}
