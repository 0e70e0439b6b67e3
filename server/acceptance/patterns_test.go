//go:build acceptance

package acceptance

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// link is a state of SCP or ABP, reachable or not.
type link struct {
	sender, receiver bool
	next             int
	accepted         []int
	data             []packet
	acks             []bool
}

type packet struct {
	bit    bool
	number int
}

// exchange says how one of the two examples spells its channels.
type exchange struct {
	name, data, acks, packet, ack, noData, noAcks string
	// capacity bounds the channels of the states that are listed.
	capacity int
	// nearMisses is the file of the corpus, and mayAccept how many of them the patterns may.
	nearMisses string
	mayAccept  int
}

var exchanges = []exchange{
	{"scp", "cell1", "cell2", "data(%s,%s)%.0s", "ack(%s)%.0s", "noData", "noAck", 1, "scp39.near", 0},
	{"abp", "data", "acks", "packet(%s,%s) | %s", "%s | %s", "noPackets", "noAcks", 3, "abp1500.near", 20},
}

func bit(b bool) string { return map[bool]string{false: "lo", true: "hi"}[b] }

func number(n int) string { return strings.Repeat("s(", n) + "0" + strings.Repeat(")", n) }

// observations returns the arguments of `state`.
func (p exchange) observations(l link) string {
	list, data, acks := "nil", p.noData, p.noAcks
	for _, n := range slices.Backward(l.accepted) {
		list = number(n) + " :: " + list
	}
	for _, d := range slices.Backward(l.data) {
		data = fmt.Sprintf(p.packet, bit(d.bit), number(d.number), data)
	}
	for _, a := range slices.Backward(l.acks) {
		acks = fmt.Sprintf(p.ack, bit(a), acks)
	}
	return strings.Join([]string{bit(l.sender), bit(l.receiver), number(l.next), list, data, acks}, ",")
}

// passage reduces a formula in each of some states.
func (p exchange) passage(definitions []string, formula string, states []link) string {
	channels := map[string][2]string{"scp": {"DataCell", "AckCell"}, "abp": {"Packets", "Acks"}}[p.name]
	lines := []string{fmt.Sprintf("mod JUDGE { pr(%s)\nop state : Bit Bit Num List %s %s -> Sys", strings.ToUpper(p.name), channels[0], channels[1])}
	for i, observer := range []string{"bit1", "bit2", "next", "list", p.data, p.acks} {
		lines = append(lines, fmt.Sprintf("eq %s(state(V0:Bit,V1:Bit,V2:Num,V3:List,V4:%s,V5:%s)) = V%d .", observer, channels[0], channels[1], i))
	}
	lines = append(append(lines, definitions...), "op judged : Sys -> Bool", "eq judged(S:Sys) = ("+formula+") .\n}")
	for _, l := range states {
		lines = append(lines, "red in JUDGE : judged(state("+p.observations(l)+")) .")
	}
	return strings.Join(lines, "\n") + "\n"
}

// satisfying returns the states in which a formula is not false.
func (p exchange) satisfying(t *testing.T, definitions []string, formula string, states []link) (satisfying []link) {
	project := example(t, p.name)
	project.write("judge.cafe", p.passage(definitions, formula, states))
	reductions := project.lemmata("check", "--no-explore", "--load", project.Load[0], "judge.cafe").Reductions
	if len(reductions) != len(states) {
		t.Fatalf("%d results for %d states", len(reductions), len(states))
	}
	for i, r := range reductions {
		if r.Result != "false" {
			satisfying = append(satisfying, states[i])
		}
	}
	return satisfying
}

var (
	stateFact  = regexp.MustCompile(`(?m)^state\((.),([s(0)]+),(.),\[(.*?)\],(.*),(c\(.\)|\[[tf,]*\])\)\.$`)
	packetFact = regexp.MustCompile(`p\((.),((?:s\()*)0`)
)

func linksIn(name string) (links []link) {
	for _, m := range stateFact.FindAllStringSubmatch(string(must(os.ReadFile(inCorpus("ilp/"+name)))), -1) {
		l := link{sender: m[1] == "t", next: strings.Count(m[2], "s"), receiver: m[3] == "t"}
		for n := range strings.FieldsFuncSeq(m[4], func(r rune) bool { return r == ',' }) {
			l.accepted = append(l.accepted, strings.Count(n, "s"))
		}
		for _, d := range packetFact.FindAllStringSubmatch(m[5], -1) {
			l.data = append(l.data, packet{d[1] == "t", len(d[2]) / 2})
		}
		for _, a := range strings.FieldsFunc(m[6], func(r rune) bool { return r != 't' && r != 'f' }) {
			l.acks = append(l.acks, a == "t")
		}
		links = append(links, l)
	}
	return links
}

func sequences[T any](items []T, longest int) [][]T {
	all := [][]T{nil}
	for i := 0; i < len(all) && len(all[i]) < longest; i++ {
		for _, item := range items {
			all = append(all, append(slices.Clip(all[i]), item))
		}
	}
	return all
}

// boundedLinks has all states with numbers below 3 in which at most one channel has several messages.
func boundedLinks(capacity int) (links []link) {
	packets := []packet{{false, 0}, {false, 1}, {false, 2}, {true, 0}, {true, 1}, {true, 2}}
	for _, data := range sequences(packets, capacity) {
		for _, acks := range sequences([]bool{false, true}, capacity) {
			for i := 0; i < 48 && min(len(data), len(acks)) <= 1; i++ {
				links = append(links, link{i&1 == 1, i&2 == 2, i / 16, []int{2, 1, 0}[i>>2&3:], data, acks})
			}
		}
	}
	return links
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// afterGap returns all that follows the first change in a channel.
func afterGap[T comparable](channel []T) []T {
	if i := slices.IndexFunc(channel, func(item T) bool { return item != channel[0] }); i >= 0 {
		return channel[i:]
	}
	return nil
}

// thesisLemmas are those of Dung Tuan Ho's thesis, by their numbers. SCP's 4 to 6 are
// 8 and 9 for channels of one message.
func thesisLemmas(l link) map[string]bool {
	current, isDue := packet{l.sender, l.next}, len(l.data) > 0 && l.data[0].bit == l.receiver
	isNews := len(l.acks) > 0 && l.acks[0] != l.sender
	return map[string]bool{
		"5, 8":    !isNews || l.acks[0] == l.receiver,
		"4, 6, 9": !isDue || l.data[0] == current,
		"7":       !isNews || !isDue,
		"10":      !isNews || afterGap(l.acks) == nil,
		"11":      all(l.acks, func(a bool) bool { return a == l.sender || a == l.receiver }),
		"12":      !isDue || afterGap(l.data) == nil,
		"13":      all(l.data, func(d packet) bool { return d.bit != l.receiver || d == current }),
		"14":      all(afterGap(l.acks), func(a bool) bool { return a == l.receiver }),
		"15":      all(afterGap(l.data), func(d packet) bool { return d == current }),
		"16":      l.sender != l.receiver || all(l.acks, func(a bool) bool { return a == l.receiver }),
		"17":      l.sender == l.receiver || all(l.data, func(d packet) bool { return d == current }),
	}
}

func TestWhatIsLearnedOfTheThesisProtocols(t *testing.T) {
	t.Parallel()
	for _, p := range exchanges {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			project := example(t, p.name)
			learned := project.lemmata("learn", project.Load[0])
			patterns := "(" + strings.Join(learned.Patterns, ") or (") + ")"
			reachable, near := linksIn(strings.Replace(p.nearMisses, ".near", ".f", 1)), linksIn(p.nearMisses)
			covered, accepted := p.satisfying(t, learned.Definitions, patterns, reachable), p.satisfying(t, learned.Definitions, patterns, near)
			t.Logf("%d patterns cover %d of %d reachable states, and accept %d of %d near misses", len(learned.Patterns), len(covered), len(reachable), len(accepted), len(near))
			if len(covered) < len(reachable) || len(accepted) > p.mayAccept || len(near) < 200 {
				t.Errorf("the patterns are wrong, for instance in %+v", accepted[:min(1, len(accepted))])
			}
			confirm(t, 3, project.read(project.Load[0]), p.passage(learned.Definitions, patterns, reachable[len(reachable)-3:]))

			var texts []string
			for _, invariant := range learned.Invariants {
				texts = append(texts, invariant.Text)
			}
			bounded := boundedLinks(p.capacity)
			left := p.satisfying(t, learned.Definitions, "("+strings.Join(texts, ") and (")+")", bounded)
			t.Logf("%d conjectures leave %d of %d bounded states", len(texts), len(left), len(bounded))
			for name := range thesisLemmas(link{}) {
				breaks := func(l link) bool { return !thesisLemmas(l)[name] }
				if i := slices.IndexFunc(left, breaks); i >= 0 || len(texts) > 25 {
					t.Errorf("%d conjectures do not imply lemma %s: %+v", len(texts), name, left[max(i, 0)])
				}
			}
		})
	}
}
