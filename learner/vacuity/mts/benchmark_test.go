package mts

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// repeated returns texts for 1 to n, in which # is the number and @ the one before.
func repeated(n int, text string) (all string) {
	for i := 1; i <= n; i++ {
		all += strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i-1)).Replace(text)
	}
	return all
}

// sharing returns 20 random scenarios on the same fluents, some of them universal.
func sharing(seed uint64, fluents, universal int) string {
	random, text := rand.New(rand.NewPCG(seed, 0)), repeated(fluents, "fluent F# = <on#, off#>\n")
	for i := range 20 {
		f := random.Perm(fluents)
		literal := func(n int) string { return fmt.Sprint([]string{"", "!"}[random.IntN(2)], "F", f[n]+1) }
		main := fmt.Sprint("reply", i, []string{" on", " off"}[random.IntN(2)], f[2]+1)
		if i >= universal { // it keeps the fluents moving, and may trigger a universal one
			text += spell("eTS", fmt.Sprint("S", i), literal(0), "", fmt.Sprint("on", f[1]+1, " ask", random.IntN(20), " off", f[2]+1))
		} else {
			text += spell("uTS", fmt.Sprint("S", i), literal(0)+" && "+literal(1), fmt.Sprint("ask", i), main)
		}
	}
	return text
}

// shapes are composites of 20 scenarios, with how many are never, sometimes and always vacuous.
var shapes = map[string]struct{ text, verdicts string }{
	"independent": {repeated(10, "fluent Busy# = <ask#, done#>\n"+spell("eTS", "Ask#", "!Busy#", "", "ask#")+spell("uTS", "Serve#", "", "ask#", "work# done#")), "[20 0 0]"},
	"chain":       {repeated(20, spell("uTS", "S#", "", "e@", "work# e#")), "[0 20 0]"},
	"started chain": {
		"fluent Busy = <e0, e19>\n" + spell("eTS", "Start", "!Busy", "", "e0") + repeated(19, spell("uTS", "S#", "", "e@", "work# e#")), "[20 0 0]",
	},
	"chain of fluents": {
		"fluent F0 = <on0, off0> initially True\n" + repeated(20, "fluent F# = <on#, off#>\n"+spell("eTS", "S#", "F@", "", "on# off#")), "[20 0 0]",
	},
	"one shared fluent": {
		"fluent Up = <up, down> initially True\n" +
			repeated(10, "fluent Busy# = <ask#, done#>\n"+spell("eTS", "Ask#", "Up && !Busy#", "", "ask#")+spell("uTS", "Serve#", "Up", "ask#", "work# done#")),
		"[20 0 0]",
	},
	"pipelines on one switch": {
		"fluent Up = <up, down>\n" + spell("eTS", "Boot", "!Up", "", "up") + spell("eTS", "Halt", "Up", "", "down") +
			repeated(6, "fluent Busy# = <ask#, done#>\n"+spell("eTS", "Ask#", "Up && !Busy#", "", "ask#")+
				spell("uTS", "Fetch#", "", "ask#", "find# load#")+spell("uTS", "Serve#", "", "load#", "work# done#")),
		"[20 0 0]",
	},
	"one shared switch": {
		"fluent Up = <up, down>\n" + spell("eTS", "Boot", "!Up", "", "up") + spell("eTS", "Halt", "Up", "", "down") +
			repeated(9, "fluent Busy# = <ask#, done#>\n"+spell("eTS", "Ask#", "Up && !Busy#", "", "ask#")+spell("uTS", "Serve#", "", "ask#", "work# done#")),
		"[20 0 0]",
	},
}

// judgeAll returns the counts of the verdicts, or else the size of the clash.
func judgeAll(t testing.TB, text string) (string, error) {
	scenarios := read(t, text).Scenarios
	c, err := NewMerger(t.Context()).Merge(scenarios)
	if err != nil {
		return "", err
	}
	if len(c.Clash) > 0 {
		return fmt.Sprint("a clash of ", len(c.Clash)), nil
	}
	var counts [3]int
	for i := range scenarios {
		verdict, err := c.Judge(i, nil)
		if err != nil {
			return "", err
		}
		counts[verdict.Vacuity]++
	}
	return fmt.Sprint(counts), nil
}

func TestTwentyScenariosAreDecided(t *testing.T) {
	for name, shape := range shapes {
		if got, err := judgeAll(t, shape.text); got != shape.verdicts {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func BenchmarkTwentyScenarios(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := judgeAll(b, shapes[name].text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkSharedFluents takes another seed in each round.
func BenchmarkSharedFluents(b *testing.B) {
	for _, fluents := range []int{5, 10, 20} {
		for _, universal := range []int{0, 3, 10} {
			b.Run(fmt.Sprintf("%d fluents, %d universal", fluents, universal), func(b *testing.B) {
				var seed uint64
				var undecided, inconsistent float64
				var longest time.Duration
				for ; b.Loop(); seed++ {
					start := time.Now()
					if result, err := judgeAll(b, sharing(seed, fluents, universal)); err != nil {
						undecided++
					} else if strings.Contains(result, "clash") {
						inconsistent++
					}
					longest = max(longest, time.Since(start))
				}
				b.ReportMetric(undecided, "undecided")
				b.ReportMetric(inconsistent, "inconsistent")
				b.ReportMetric(float64(longest.Milliseconds()), "ms-longest")
			})
		}
	}
}
