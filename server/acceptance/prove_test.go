//go:build acceptance

package acceptance

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// theorem is a property of a specification. Its files are in the repository, or else in the corpus.
type theorem struct {
	path, property string
	// published counts the lemmas of the authors' proof, if there is one.
	published int
}

const (
	tls       = "cafeobj/ipsg/TLS/tls12.cafe cafeobj/ipsg/TLS/invariants.cafe"
	protocols = "server/acceptance/testdata/protocols/"
)

var (
	ordinary = []theorem{
		{"cafeobj/cafeinmaude/2p-mutex/2p-mutex.cafe", "inv1", 0}, {"cafeobj/cafeinmaude/TAS/tas.cafe", "inv1", 1},
		{"cafeobj/cafeinmaude/Qlock/qlock.cafe", "inv1", 1}, {"cafeobj/cafeinmaude/SCP/scp.cafe", "inv1", 4},
		{"cafeobj/cafeinmaude/Cloud/cloud.cafe", "inv1", 5}, {"ots/peterson.cafe", "mutex", 0}, {"ots/ticket.cafe", "excl", 0},
		{"ots/twophase.cafe", "atomicity", 0}, {"ots/prodcons.cafe", "orderKept", 0},
	}
	ours = []theorem{
		{"examples/protocols/readers.cafe", "undisturbed", 0}, {"examples/protocols/cache.cafe", "coherent", 0}, {"examples/protocols/baton.cafe", "single", 0},
		{protocols + "philosophers.cafe", "inv", 0}, {protocols + "pool.cafe", "inv", 0}, {protocols + "jobs.cafe", "inv", 0}, {protocols + "buffer.cafe", "inv", 0},
		{protocols + "channel.cafe", "inv", 0},
	}
	mcs  = theorem{"cafeobj/cafeinmaude/MCS/mcs.cafe", "mutex", 0}
	hard = []theorem{
		{"cafeobj/ipsg/IFF/iff.cafe", "inv1", 0}, {"cafeobj/ipsg/A-Anderson/anderson.cafe", "mutex", 0},
		{"cafeobj/cafeinmaude/NSLPK/nslpk.cafe", "inv1", 0}, {"examples/abp/abp.cafe", "reliable", 0},
	}
)

func (th theorem) name() string { return strings.TrimSuffix(filepath.Base(th.path), ".cafe") }

// project has the specification alone.
func (th theorem) project(t testing.TB) *project {
	p, text := &project{t: t, folder: t.TempDir(), Load: []string{"spec.cafe"}}, ""
	for path := range strings.FieldsSeq(th.path) {
		from := &project{folder: inCorpus(".")}
		if strings.HasPrefix(path, "examples/") || strings.HasPrefix(path, "server/") {
			from.folder = "../.."
		}
		text += from.read(path) + "\n"
	}
	p.write("spec.cafe", text)
	return p
}

func (p *project) prove(property string, flags ...string) answer {
	return p.lemmata(append([]string{"prove", p.Load[0], "--property", property, "--output", "score.cafe"}, flags...)...)
}

var redCommand = regexp.MustCompile(`(?m)^ *red `)

// confirmProof has the interpreter reduce the score, and `check` audit it.
func (p *project) confirmProof(property string) {
	p.t.Helper()
	score := p.read("score.cafe")
	confirm(p.t, len(redCommand.FindAllString(score, -1)), p.read(p.Load[0]), score)
	checked := p.lemmata("check", "--no-explore", "--load", p.Load[0], "score.cafe")
	if checked.status != 0 || !slices.Contains(checked.Invariants, invariant{Name: property, Status: "proved"}) {
		p.t.Errorf("the audit says %+v %+v", checked.Invariants, checked.Diagnostics)
	}
}

func TestProofsFromTheSpecificationAlone(t *testing.T) {
	t.Parallel()
	for _, th := range slices.Concat(ordinary, ours, hard) {
		t.Run(th.name(), func(t *testing.T) {
			t.Parallel()
			p := th.project(t)
			proof := p.prove(th.property, "--no-lemmas")
			if proof.Status != "proved" || proof.status != 0 || th.published > 0 && len(proof.Lemmas) > 2*th.published {
				t.Fatalf("%s, by %q", proof.Status, proof.Lemmas)
			}
			p.confirmProof(th.property)
		})
	}
}

func TestProofsFromTheAuthorsLemmas(t *testing.T) {
	t.Parallel()
	for _, th := range []theorem{mcs, {tls, "inv6", 0}} {
		t.Run(th.name(), func(t *testing.T) {
			t.Parallel()
			p := th.project(t)
			if proof := p.prove(th.property); proof.Status != "proved" || strings.Contains(p.read("score.cafe"), "-LEMMAS") {
				t.Fatalf("%s, by %q", proof.Status, proof.Lemmas)
			}
			p.confirmProof(th.property)
		})
	}
}

func TestAProofThatLacksFactsAboutNumbersIsNotCalledOne(t *testing.T) {
	t.Parallel()
	p := theorem{protocols + "account.cafe", "inv", 0}.project(t)
	proof, score := p.prove("inv"), p.read("score.cafe")
	if proof.Status != "unknown" || proof.status != 1 || !strings.Contains(score, "--     0 <= I implies 0 <= (I + N)\n") {
		t.Fatalf("%s:\n%s", proof.Status, score)
	}
	confirm(t, len(redCommand.FindAllString(score, -1)), p.read("spec.cafe"), score)
	if warnings := p.lemmata("check", "--no-explore", "--load", "spec.cafe", "score.cafe").warnings(); warnings["unproved-lemma"] != 2 {
		t.Errorf("check says %v", warnings)
	}
}

func (p *project) confirmRefutation() {
	p.t.Helper()
	specification := passagePattern.ReplaceAllString(p.read(p.Load[0]), "")
	if results, _ := cafeobj(p.t, specification, p.read("score.cafe")); !slices.Equal(results, []string{"false"}) {
		p.t.Errorf("cafeobj gives %q for\n%s%s", results, specification, p.read("score.cafe"))
	}
}

func TestFalsePropertiesGetTracesThatReplay(t *testing.T) {
	for th, shortest := range map[theorem]int{
		{"ots/peterson-bug.cafe", "mutex", 0}: 7, {"ots/twophase-bug.cafe", "atomicity", 0}: 10, {"mistakes/only-enemy.cafe", "onlyEnemy", 0}: 1,
	} {
		t.Run(th.name(), func(t *testing.T) {
			t.Parallel()
			p := th.project(t)
			if proof := p.prove(th.property, "--no-lemmas"); proof.Status != "refuted" || proof.status != 1 || len(proof.Trace) != shortest {
				t.Fatalf("%s, by %q", proof.Status, proof.Trace)
			}
			if p.confirmRefutation(); p.lemmata("check", p.Load[0]).warnings()["false-invariant"] != 1 {
				t.Error("check does not flag it")
			}
		})
	}
}

// The intruder can send a copy of an honest MAC, which is the case that the authors' proof leaves out.
func TestAPublishedInvariantIsFalse(t *testing.T) {
	t.Parallel()
	p := theorem{"cafeobj/pace/PACE/pace.mod cafeobj/pace/PACE/invariants.mod", "inv740", 0}.project(t)
	if proof := p.prove("inv740"); proof.Status != "refuted" {
		t.Fatal(proof.Status)
	}
	p.write("spec.cafe", modernised([]string{p.read("spec.cafe")})[0])
	p.confirmRefutation()
}

// A change of what follows the first = of an equation: of a name for another, or of a connective.
var (
	equationBody = regexp.MustCompile(`(?ms)^\s*b?c?eq [^=]*?\([^=]*?\)\s+= (.*?)\s\.\s`)
	constantList = regexp.MustCompile(`(?m)^\s*ops ([\w ]+) : ->`)
	word         = regexp.MustCompile(`[\w-]+`)
)

// mutants returns the specification with each such change, in a seeded order.
func mutants(text string) (mutated []string) {
	text = commentPattern.ReplaceAllString(text, "")
	kinds := [][]string{{"true", "false"}, {"and", "or"}, {"not", ""}, {"I", "J"}, {"buffer", "produced", "consumed"}}
	for _, m := range constantList.FindAllStringSubmatch(text, -1) {
		kinds = append(kinds, strings.Fields(m[1]))
	}
	for _, body := range equationBody.FindAllStringSubmatchIndex(text, -1) {
		for _, at := range word.FindAllStringIndex(text[body[2]:body[3]], -1) {
			start, end := body[2]+at[0], body[2]+at[1]
			for _, kind := range kinds {
				if i := slices.Index(kind, text[start:end]); i >= 0 {
					mutated = append(mutated, text[:start]+kind[(i+1)%len(kind)]+text[end:])
				}
			}
		}
	}
	rand.New(rand.NewPCG(7, 0)).Shuffle(len(mutated), func(i, j int) { mutated[i], mutated[j] = mutated[j], mutated[i] })
	return mutated
}

// With one state to a world, exploration seldom meets the fault, and the search for a proof must fail by
// itself, unless the mutant has no model at all.
func TestMutantsThatBreakThePropertyAreNeverProved(t *testing.T) {
	t.Parallel()
	const wanted, mostTried = 2, 20
	for _, th := range ordinary {
		t.Run(th.name(), func(t *testing.T) {
			t.Parallel()
			p, broken := th.project(t), 0
			all := mutants(p.read("spec.cafe"))
			for _, mutant := range all[:min(len(all), mostTried)] {
				p.write("spec.cafe", mutant)
				checked := p.lemmata("check", "spec.cafe", "--states", "48")
				if len(checked.warnings()) != 1 || !slices.ContainsFunc(checked.Diagnostics, func(d diagnostic) bool { return strings.HasPrefix(d.Message, "`"+th.property+"` is false") }) {
					continue
				}
				if proof := p.prove(th.property, "--no-lemmas", "--states", "48"); proof.Status != "refuted" {
					t.Errorf("%s:\n%s", proof.Status, mutant)
				}
				if p.confirmRefutation(); p.prove(th.property, "--states", "1", "--timeout", "1s").Status == "proved" && !strings.Contains(p.read("score.cafe"), "contradict each other") {
					t.Errorf("this is proved:\n%s", mutant)
				}
				if broken++; broken == wanted {
					return
				}
			}
			if broken == 0 {
				t.Error("no mutant breaks the property")
			}
		})
	}
}

func BenchmarkProve(b *testing.B) {
	run := func(kind string, theorems []theorem, flags ...string) {
		for _, th := range theorems {
			b.Run(kind+"/"+th.name()+"/"+th.property, func(b *testing.B) {
				p := th.project(b)
				var proof answer
				for b.Loop() {
					proof = p.prove(th.property, append(flags, "--timeout", "110s")...)
				}
				if proof.Status != "proved" {
					b.Log(strings.SplitN(p.read("score.cafe"), "\n", 2)[0])
				}
				b.ReportMetric(milliseconds(proof.cpu), "ms-cpu")
				b.ReportMetric(float64(len(proof.Lemmas)), "lemmas")
			})
		}
	}
	run("alone", slices.Concat(ordinary, ours, hard), "--no-lemmas")
	run("beyond", []theorem{{"cafeobj/ipsg/SDS/sds.cafe", "keySe", 0}, mcs}, "--no-lemmas")
	given := []theorem{mcs, {"examples/abp/abp.cafe server/acceptance/testdata/abp-lemmas.cafe", "reliable", 0}}
	for n := range 20 {
		given = append(given, theorem{tls, fmt.Sprint("inv", n+1), 0})
	}
	run("given", given)
}
