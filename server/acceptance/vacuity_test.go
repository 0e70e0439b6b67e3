//go:build acceptance

package acceptance

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// inVain returns the names that get a warning of vacuity.
func (a answer) inVain() (names []string) {
	for _, d := range a.Diagnostics {
		if d.Severity == "warning" && (d.Code == "vacuous" || d.Code == "dead-transition") {
			names = append(names, strings.Split(d.Message, "`")[1])
		}
	}
	return names
}

func TestOnlyTheDeadProtocolIsVacuous(t *testing.T) {
	t.Parallel()
	p := copyOf(t, inCorpus("ots"))
	if got := p.lemmata("check", "ticket-dead.cafe").inVain(); !slices.Equal(got, []string{"enter", "release", "excl"}) {
		t.Errorf("ticket-dead has warnings on %q", got)
	}
	sound := map[string]answer{
		"examples": copyOf(t, "../../examples").lemmata("check", "tas", "qlock", "scp", "abp", "protocols", "pvs/machines"),
		"PVS":      copyOf(t, inCorpus("pvs/examples/fm99")).lemmata("check", "."),
	}
	for _, name := range []string{"ticket", "peterson", "twophase", "prodcons"} {
		sound[name] = p.lemmata("check", name+".cafe")
	}
	for _, name := range []string{"2p-mutex", "TAS", "Qlock", "Cloud", "SCP", "ABP", "MCS", "A-Anderson", "NSLPK", "SDS", "bank-account", "hss", "ubuffer"} {
		c := corpusCase(t, name)
		sound[name] = c.lemmata(append([]string{"check"}, c.Load...)...)
	}
	for name, checked := range sound {
		if got := checked.inVain(); got != nil {
			t.Errorf("%s has warnings on %q", name, got)
		}
	}
}

func TestLocksComeOutAsTheirTextbookLoops(t *testing.T) {
	tas, two := corpusCase(t, "TAS"), corpusCase(t, "2p-mutex")
	for path, want := range map[string]string{
		tas.path(tas.Load[0]):            "while true { while not `lock = open` { wait }; enter(I); leave(I) }",
		two.path(two.Load[0]):            "while true { while not `pc2 = rs` { wait }; enter1; leave1 }",
		inCorpus("ots/ticket.cafe"):      "while true { draw(T); while not `mine(T) = serving` { wait }; enter(T); release(T) }",
		inCorpus("ots/ticket-dead.cafe"): "draw(T); while true { wait }",
	} {
		var got struct{ Program string }
		if err := json.Unmarshal(must(exec.CommandContext(t.Context(), binary, "model", path, "--json").Output()), &got); err != nil || got.Program != want {
			t.Errorf("%s is %q, want %q: %v", path, got.Program, want, err)
		}
	}
}
