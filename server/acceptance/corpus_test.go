//go:build acceptance

package acceptance

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// confirmable are the cases that the interpreter gets through in seconds.
var confirmable = []string{"2p-mutex", "TAS", "Qlock", "SCP", "Cloud", "NSLPK", "IFF", "A-Anderson", "SDS"}

var proofProjects = slices.Concat(confirmable, []string{"MCS", "ABP", "TLS", "PACE"})

func TestRecordedResults(t *testing.T) {
	for _, name := range proofProjects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := corpusCase(t, name)
			// The specification is not named: the proofs must find it.
			answer := p.lemmata(append([]string{"check", "--no-explore"}, p.Load[1:]...)...)
			got := map[place]string{}
			for _, r := range answer.Reductions {
				got[r.place] = class(r.Result) + ":" + r.Sort
			}
			for _, red := range p.Reds {
				if at := (place{red.File, red.Line}); got[at] != red.Result+":"+red.Sort {
					t.Errorf("%v gives %q, want %s:%s", at, got[at], red.Result, red.Sort)
				}
			}
			for _, d := range slices.Concat(answer.Diagnostics, p.lemmata(append([]string{"check", p.Load[0]}, p.ParseOnly...)...).Diagnostics) {
				if d.Code != "open-goal" {
					t.Errorf("%v: %s", d.place, d.Message)
				}
			}
		})
	}
}

func TestFixRestoresRemovedLemmas(t *testing.T) {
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
