//go:build acceptance

package acceptance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// BenchmarkPVSStart times the first suggestion, with and without a cache.
func BenchmarkPVSStart(b *testing.B) {
	for _, state := range []string{"cold", "warm"} {
		b.Run(state, func(b *testing.B) {
			p, goal := nasalib(b), []string{"suggest", "trig/atan.pvs", "--line", "200"}
			p.lemmata(goal...)
			var peak int64
			for b.Loop() {
				if state == "cold" {
					b.Setenv("XDG_CACHE_HOME", b.TempDir())
				}
				peak = max(peak, p.lemmata(goal...).kilobytes)
			}
			b.ReportMetric(float64(peak)/1024, "MB-peak")
		})
	}
}

// BenchmarkPVSActions opens random files of NASALib in one server. It renames a
// formula, which leaves it unproved, and asks for the actions: at once, when the
// file has yet to be analysed, and again.
func BenchmarkPVSActions(b *testing.B) {
	p, rows := nasalib(b), readTruth(inCorpus("selection/truth.jsonl"))
	p.Load = []string{rows[0].File}
	editor, _ := p.edit()
	var edited, settled []time.Duration
	for dice := rand.New(rand.NewPCG(1, 1)); b.Loop(); {
		for range 100 {
			row := rows[dice.IntN(len(rows))]
			path := p.path(row.File)
			editor.Open(path)
			at := protocol.Position{Line: uint32(row.Line - 1)}
			at.Character = uint32(strings.Index(strings.Split(editor.Text(path), "\n")[at.Line], row.Formula))
			editor.Insert(path, at, "a")
			editor.Diagnostics(path)
			for _, times := range []*[]time.Duration{&edited, &settled} {
				start := time.Now()
				if len(editor.Actions(path, at, protocol.CodeActionTriggerKindInvoked)) > 0 {
					*times = append(*times, time.Since(start))
				}
			}
			closed := &protocol.DidCloseTextDocumentParams{}
			closed.TextDocument.URI = uri.File(path)
			must(0, editor.Server.DidClose(background, closed))
		}
	}
	reportPercentiles(b, "-edited", edited[1:]) // the very first waits for the index
	reportPercentiles(b, "", settled)
	b.ReportMetric(float64(p.peakOfServer())/1024, "MB-peak")
}

// peakOfServer returns the most kilobytes that the running server has had resident.
func (p *project) peakOfServer() (kilobytes int) {
	_, after, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.server)))), "VmHWM:")
	return must(strconv.Atoi(strings.Fields(after)[0]))
}
