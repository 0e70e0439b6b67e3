package rewrite

import (
	"context"
	"slices"

	"lemmata/analysis/term"
)

// Reducer computes normal forms in one system. It remembers them all, so it
// should live as long as one piece of work. It belongs to one goroutine.
type Reducer struct {
	Store *term.Store
	// True and False are the shared truth values.
	True, False *term.Term
	// Limits apply to each call by itself.
	Limits Limits
	// Interpret, if set, is shown each term that no rule reduces. It may return
	// a shared term to reduce in its place, or nil.
	Interpret func(*term.Term) *term.Term
	// Presumed is set once ==, =/= or an owise equation has taken terms to differ
	// because they are written differently.
	Presumed bool
	// IsConstructor, if set, forbids that unless constructors show them to differ.
	// Refused then has the first term that was left as it is.
	IsConstructor func(*term.Op) bool
	Refused       *Refusal

	ctx       context.Context
	system    *System
	ruleSets  []*ruleSet   // by operator ID; filled on demand
	normal    []*term.Term // by term ID, in the present mode
	mode      mode
	memos     [modes][]*term.Term // the same, in the other modes
	pending   []frame
	trail     []**term.Term
	slots     []*term.Term // a stack of the bindings in use
	decisions map[[3]int32]*term.Term

	steps, allowed int
	depth, nesting int
}

// frame is a term whose normal form is being computed, and the rule at work on it.
type frame struct {
	term *term.Term
	rule *rule
}

// Markers in the tables of a reducer.
var (
	inProgress = new(term.Term)
	noRules    = &ruleSet{strategy: eager}
)

// NewReducer returns a reducer with the default limits that stops when ctx ends.
func NewReducer(ctx context.Context, system *System) *Reducer {
	signature := system.Signature
	store := term.NewStore(signature)
	return &Reducer{
		Store: store, Limits: DefaultLimits, ctx: ctx, system: system,
		True:      store.Apply(signature.Builtin(term.True)),
		False:     store.Apply(signature.Builtin(term.False)),
		ruleSets:  make([]*ruleSet, signature.Size()),
		decisions: map[[3]int32]*term.Term{},
	}
}

// SetContext makes later calls stop when ctx ends.
func (r *Reducer) SetContext(ctx context.Context) { r.ctx = ctx }

// Steps counts all the work done so far. It is the same on every run, so a
// budget in steps gives repeatable results.
func (r *Reducer) Steps() int { return r.steps }

func (r *Reducer) known(t *term.Term) *term.Term {
	if int(t.ID) < len(r.normal) {
		return r.normal[t.ID]
	}
	return nil
}

func (r *Reducer) begin(t *term.Term) {
	if int(t.ID) >= len(r.normal) {
		r.normal = append(r.normal, make([]*term.Term, r.Store.Len())...)
	}
	r.normal[t.ID] = inProgress
	r.pending = append(r.pending, frame{term: t})
}

func (r *Reducer) normalize(t *term.Term) *term.Term {
	first := len(r.pending)
	r.descend()
	for normal := false; !normal && t.Op != term.Decision; {
		switch known := r.known(t); known {
		case nil:
			r.begin(t)
			t, normal = r.step(t)
		case inProgress:
			panic(r.loopAt(t))
		default:
			t, normal = known, true
		}
	}
	for _, f := range r.pending[first:] {
		r.normal[f.term.ID] = t
	}
	r.pending = r.pending[:first]
	r.depth--
	return t
}

func (r *Reducer) rulesFor(op *term.Op) *ruleSet {
	if op.ID >= len(r.ruleSets) { // a constant that has been declared since
		return noRules
	}
	set := r.ruleSets[op.ID]
	if set == nil {
		if set = r.system.rulesFor(op); set == nil {
			set = noRules
		}
		r.ruleSets[op.ID] = set
	}
	return set
}

// step follows the strategy of t's operator until a rule applies. It returns
// the result, and whether that is normal.
func (r *Reducer) step(t *term.Term) (*term.Term, bool) {
	op := t.Op
	set := r.rulesFor(op)
	if op.Role.IsConnective() {
		return r.stepConnective(t, set)
	}
	strategy := set.strategy
	if op.Strategy != nil {
		strategy = op.Strategy
	}
	var few [6]*term.Term
	args := append(few[:0], t.Args...)
	tried := false
	for _, position := range strategy {
		if position != atTop {
			r.normalizeArguments(op, args, position)
			continue
		}
		if !slices.Equal(args, t.Args) {
			next := r.Store.Apply(op, args...)
			if next != t {
				if next.Op != op || len(next.Args) != len(args) || r.known(next) != nil {
					return next, false
				}
				t, tried = next, false
				r.begin(t)
			}
			copy(args, t.Args)
		}
		if !tried {
			if next := r.rewriteTop(t, set); next != nil && r.mode&shielded != 0 {
				// The interpreter takes whatever a rule has built to be observed.
				return r.normalizeIn(r.mode&^shielded, next), true
			} else if next != nil {
				return next, false
			}
			tried = true
		}
	}
	if slices.Equal(args, t.Args) {
		return t, true
	}
	// The strategy ended on an argument. The interpreter then tries the top
	// again only if the sort has changed.
	next := r.Store.Apply(op, args...)
	return next, next.Sort == t.Sort && next.Op == op
}

func (r *Reducer) normalizeArguments(op *term.Op, args []*term.Term, position int) {
	if position != allArguments {
		args = args[position-1 : position]
	}
	for i, arg := range args {
		if r.system.behavioural {
			args[i] = r.normalizeIn(r.modeBelow(op, arg), arg)
		} else if r.known(arg) != arg {
			args[i] = r.normalize(arg)
		}
	}
}

// rewriteTop returns what t becomes in one step at its top, or nil.
func (r *Reducer) rewriteTop(t *term.Term, set *ruleSet) (next *term.Term) {
	uses := uint8(1<<Always | 1<<Behavioural)
	if r.mode&shielded != 0 {
		uses = 1 << Always
	}
	if r.mode&executing != 0 {
		next = r.rewrite(t, t.Args, set, 1<<Transition)
	}
	if next == nil {
		next = r.rewrite(t, t.Args, set, uses)
	}
	if next == nil {
		next = r.builtin(t)
	}
	if next == nil && set.uses&(1<<Otherwise) != 0 {
		next = r.otherwise(t, set)
	}
	if next == nil && r.Interpret != nil {
		next = r.Interpret(t)
	}
	return next
}

// rewrite applies the first rule that fits t, whose operands are given, or
// returns nil. uses has a bit for each [Use] that may be tried.
func (r *Reducer) rewrite(t *term.Term, operands []*term.Term, set *ruleSet, uses uint8) *term.Term {
	if set.uses&uses == 0 {
		return nil
	}
	var present headMask
	for _, operand := range operands {
		present |= maskOf(operand.Op)
	}
	for ; set != nil; set = set.older {
		for i, needed := range set.heads {
			if needed&^present != 0 || 1<<set.rules[i].equation.Use&uses == 0 {
				continue
			}
			if next := r.apply(set.rules[i], t, operands); next != nil {
				return next
			}
		}
	}
	return nil
}

func (r *Reducer) apply(rule *rule, t *term.Term, operands []*term.Term) (result *term.Term) {
	slots, trail := len(r.slots), len(r.trail)
	r.slots = append(r.slots, make(bindings, rule.slots)...)
	b := bindings(r.slots[slots:])
	r.matchRule(rule, t, operands, b, func(place func(*term.Term) *term.Term) bool {
		r.pending[len(r.pending)-1].rule = rule
		r.spend(1)
		return r.satisfy(rule.conditions, b, func() bool {
			result = place(r.build(rule.right, b))
			return true
		})
	})
	r.slots, r.trail = r.slots[:slots], r.trail[:trail]
	return result
}

// matchRule also matches part of a chain. It passes on what puts a term in the
// place of that which was matched.
func (r *Reducer) matchRule(rule *rule, t *term.Term, operands []*term.Term, b bindings, next func(place func(*term.Term) *term.Term) bool) {
	op := rule.left.op
	if !op.Assoc {
		r.match(rule.left, t, b, func() bool { return next(itself) })
		return
	}
	r.matchPart(rule.left, operands, b, func(before, after []*term.Term) bool {
		return next(func(middle *term.Term) *term.Term {
			return r.chain(op, slices.Concat(before, []*term.Term{middle}, after))
		})
	})
}

func itself(t *term.Term) *term.Term { return t }

func (r *Reducer) satisfy(conditions []condition, b bindings, next func() bool) bool {
	if len(conditions) == 0 {
		return next()
	}
	value := r.normalizeIn(r.mode&^(shielded|executing), r.build(conditions[0].value, b))
	if binds := conditions[0].binds; binds != nil {
		return r.match(binds, value, b, func() bool { return r.satisfy(conditions[1:], b, next) })
	}
	return value == r.True && r.satisfy(conditions[1:], b, next)
}
