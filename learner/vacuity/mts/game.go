package mts

import "github.com/bits-and-blooms/bitset"

// loss says why a system cannot stay alive, or cannot avoid some states: every
// way to meet one duty loses. A state that is to be avoided has no event.
type loss struct {
	at    state
	event string
	ways  []*loss
	// blame has scenarios that are enough to bring it about.
	blame *bitset.BitSet
}

// position is a state of the game, which is safe until it is shown to be lost.
type position struct {
	at   state
	lost *loss
	// reliers are the duties that are for now met by coming here.
	reliers []*demand
}

// demand is a duty in a position, with the ways that have lost and those that are left.
type demand struct {
	loss
	from *position
	left []state
}

type game struct {
	settled   map[string]*loss
	positions map[string]*position
	// Positions that put some scenario in a new state go first. So a loss far
	// away is found without trying every order of the steps towards it.
	novel, others []*position
	seen          map[[2]rune]bool
}

// play returns how duties defeat every system that starts in a state, or nil.
// It tries one way for each duty, and another only when that one has lost.
// settled has the results of earlier plays, and gains those of this one. If
// the game grows long, safe is asked once for a proof that it cannot be lost.
func (g *group) play(start state, settled map[string]*loss, avoided, safe func(state) bool) *loss {
	if lost, known := settled[string(start)]; known {
		return lost
	}
	m := &game{settled: settled, positions: map[string]*position{}, seen: map[[2]rune]bool{}}
	root := m.position(start)
	const long = 200
	for played := 0; root.lost == nil && g.spend(1); played++ {
		p := m.next()
		if p == nil || played == long && safe(start) {
			for key, p := range m.positions {
				settled[key] = p.lost
			}
			return nil
		}
		if avoided(p.at) {
			m.lose(p, &loss{at: p.at, blame: &bitset.BitSet{}})
		}
		for owner, duty := range g.duties(p.at) {
			if p.lost != nil {
				break
			}
			d := &demand{loss: loss{at: p.at, event: duty.event, blame: only(owner)}, from: p}
			if d.left = g.meet(p.at, owner, duty, d.blame); g.err == nil {
				m.retry(d)
			}
		}
	}
	return root.lost
}

func (m *game) position(q state) *position {
	p := m.positions[string(q)]
	if p != nil {
		return p
	}
	lost, known := m.settled[string(q)]
	p = &position{at: q, lost: lost}
	if m.positions[string(q)] = p; known {
		return p
	}
	queue := &m.others
	for member, local := range q {
		if pair := [2]rune{rune(member), local}; local != 0 && !m.seen[pair] {
			m.seen[pair], queue = true, &m.novel
		}
	}
	*queue = append(*queue, p)
	return p
}

func (m *game) next() (p *position) {
	for _, queue := range []*[]*position{&m.novel, &m.others} {
		if len(*queue) > 0 {
			p, *queue = (*queue)[0], (*queue)[1:]
			return p
		}
	}
	return nil
}

// retry makes a duty rely on its first way that has not lost.
func (m *game) retry(d *demand) {
	for ; len(d.left) > 0; d.left = d.left[1:] {
		p := m.position(d.left[0])
		if p.lost == nil {
			p.reliers = append(p.reliers, d)
			return
		}
		d.ways = append(d.ways, p.lost)
		d.blame.InPlaceUnion(p.lost.blame)
	}
	m.lose(d.from, &d.loss)
}

func (m *game) lose(p *position, why *loss) {
	p.lost, m.settled[string(p.at)] = why, why
	for _, d := range p.reliers {
		if d.from.lost == nil {
			m.retry(d)
		}
	}
}
