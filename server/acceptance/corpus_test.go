//go:build acceptance

package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// confirmable are the cases that the interpreter gets through in seconds.
var confirmable = []string{"2p-mutex", "TAS", "Qlock", "SCP", "Cloud", "NSLPK", "IFF", "A-Anderson", "SDS"}

var proofProjects = slices.Concat(confirmable, []string{"MCS", "ABP", "TLS", "PACE"})

// symbols returns the words of a term, which are the same however it is bracketed.
var symbols = regexp.MustCompile(`[^\s(),]+`)

func TestRecordedResults(t *testing.T) {
	cases, reds := must(filepath.Glob(filepath.Join(os.Getenv("LEMMATA_CORPUS"), "cafeobj", "*", "*", "expected.json"))), 0
	for _, path := range cases {
		name := filepath.Base(filepath.Dir(path))
		p := corpusCase(t, name)
		reds += len(p.Reds)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p.t = t
			files := slices.Concat(p.Load, p.ParseOnly)
			for _, red := range p.Reds {
				if !slices.Contains(files, red.File) { // it is read by `in`
					files = append(files, red.File)
				}
			}
			if slices.Contains(proofProjects, name) {
				files = files[1:] // the proofs must find their specification
			}
			answer := p.lemmata(append([]string{"check", "--no-explore"}, files...)...)
			if counts := answer.warnings(); counts["syntax"]+counts["unknown-name"] > 0 {
				t.Errorf("it does not load: %v", answer.Diagnostics)
			}
			for _, red := range p.Reds {
				i := slices.IndexFunc(answer.Reductions, func(r reduction) bool { return r.place == place{red.File, red.Line} })
				if i < 0 {
					t.Fatalf("%s:%d has no result", red.File, red.Line)
				}
				got := answer.Reductions[i]
				answer.Reductions = slices.Delete(answer.Reductions, i, i+1)
				if class(got.Result) != red.Result || got.Sort != red.Sort || red.Term != "" && !p.sameTerm(got, red.Term) {
					t.Errorf("%v gives %s:%s, want %s %s:%s", got.place, got.Result, got.Sort, red.Result, red.Term, red.Sort)
				}
			}
		})
	}
	if len(cases) != 70 || reds != 5874 {
		t.Errorf("%d cases have %d results, want 70 and 5,874", len(cases), reds)
	}
}

// sameTerm reports whether a result is a recorded one, but for brackets, the order
// of what commutes, and the spelling of a formula.
func (p *project) sameTerm(got reduction, recorded string) bool {
	ours, theirs := symbols.FindAllString(got.Result, -1), symbols.FindAllString(recorded, -1)
	if slices.Equal(ours, theirs) {
		return true
	}
	if slices.Sort(ours); got.Sort != "Bool" && !slices.Equal(ours, slices.Sorted(slices.Values(theirs))) {
		return false
	}
	original := p.read(got.File)
	defer p.write(got.File, original)
	lines := strings.SplitAfter(original, "\n")
	p.write(got.File, strings.Join(lines[:got.Line-1], "")+fmt.Sprintf("red (%s) == (%s) .\n", got.Result, recorded)+strings.Join(lines[got.Line-1:], ""))
	return slices.Contains(p.lemmata(append([]string{"check", "--no-explore"}, p.Load...)...).Reductions, reduction{got.place, "true", "Bool"})
}

func TestFixRestoresRemovedLemmas(t *testing.T) {
	t.Parallel()
	total := 0
	for _, name := range confirmable {
		p := corpusCase(t, name)
		removed := p.removeLemmas()
		total += len(removed)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p.t = t
			if diff := cmp.Diff(removed, p.lemmata("check", p.proof()).open()); diff != "" {
				t.Errorf("open goals (-want +got):\n%s", diff)
			}
			if fixed := p.lemmata("fix", "--write", p.proof()); fixed.status != 0 {
				t.Errorf("fix leaves %v open", fixed.open())
			}
			confirm(t, len(p.Reds), p.texts()...)
		})
	}
	if total != 93 {
		t.Errorf("%d goals lost a lemma, want 93", total)
	}
}
