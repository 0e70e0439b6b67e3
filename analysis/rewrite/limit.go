package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Limits bound one reduction.
type Limits struct {
	// Steps counts rules tried on a match, ways to match a chain, and nodes of
	// decision diagrams.
	Steps int
	// Depth is how deeply reductions may wait for one another.
	Depth int
}

// DefaultLimits end a runaway reduction within about a second.
var DefaultLimits = Limits{Steps: 500_000, Depth: 50_000}

// Undecided is the error of a reduction that was given up. It says nothing
// about what the result would have been.
type Undecided struct {
	Reason string
	// Equations are those that were at work, if they are to blame.
	Equations []*Equation
}

func (u *Undecided) Error() string {
	if len(u.Equations) == 0 {
		return u.Reason
	}
	texts := make([]string, len(u.Equations))
	for i, equation := range u.Equations {
		texts[i] = source.Excerpt(equation.String(), 120)
	}
	return u.Reason + ": " + strings.Join(texts, "; ")
}

// cancelled carries the error of the context up to guarded.
type cancelled struct{ err error }

// guarded runs work under the limits. Giving up is a panic inside the package,
// which keeps error checks out of the inner loops; it never gets past here.
func (r *Reducer) guarded(work func()) (err error) {
	if r.nesting > 0 { // called by Interpret: the outermost call has the limits
		work()
		return nil
	}
	r.nesting++
	r.allowed = r.steps + r.Limits.Steps
	defer func() {
		r.nesting--
		switch stop := recover().(type) {
		case nil:
			return
		case *Undecided:
			err = stop
		case cancelled:
			err = stop.err
		default:
			panic(stop)
		}
		for m := range modes {
			r.enter(modes - 1 - m)
			for _, f := range r.pending {
				if r.known(f.term) == inProgress {
					r.normal[f.term.ID] = nil
				}
			}
		}
		r.pending, r.trail, r.slots, r.depth = r.pending[:0], r.trail[:0], r.slots[:0], 0
	}()
	work()
	return nil
}

func (r *Reducer) spend(steps int) {
	const stepsBetweenPolls = 4096
	poll := r.steps%stepsBetweenPolls+steps >= stepsBetweenPolls
	r.steps += steps
	if r.steps > r.allowed {
		panic(r.giveUp(fmt.Sprintf("stopped at the limit of %d rewrite steps", r.Limits.Steps)))
	}
	if poll && r.ctx.Err() != nil {
		panic(cancelled{r.ctx.Err()})
	}
}

func (r *Reducer) descend() {
	if r.depth++; r.depth > r.Limits.Depth {
		panic(r.giveUp(fmt.Sprintf("stopped at the limit of %d nested reductions", r.Limits.Depth)))
	}
}

func (r *Reducer) giveUp(reason string) *Undecided {
	const latest = 16
	return &Undecided{Reason: reason, Equations: equationsOf(r.pending[max(0, len(r.pending)-latest):])}
}

// loopAt reports that the normal form of t depends on itself. Reduction is
// deterministic, so the interpreter would go round for ever.
func (r *Reducer) loopAt(t *term.Term) *Undecided {
	start := slices.IndexFunc(r.pending, func(f frame) bool { return f.term == t })
	reason := "reducing " + source.Excerpt(r.Readable(t).String(), 80) + " loops"
	return &Undecided{Reason: reason, Equations: equationsOf(r.pending[start:])}
}

func equationsOf(frames []frame) []*Equation {
	const mostNamed = 4
	var equations []*Equation
	for _, f := range frames {
		if f.rule != nil && !slices.Contains(equations, f.rule.equation) && len(equations) < mostNamed {
			equations = append(equations, f.rule.equation)
		}
	}
	return equations
}
