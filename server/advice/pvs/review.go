package pvs

import (
	"slices"

	"lemmata/analysis/pvs/system"
	"lemmata/analysis/source"
	"lemmata/server/advice"
	"lemmata/server/advice/inquiry"
)

// reviewed is a machine with what one report is to be told of vacuity and of processes.
type reviewed struct {
	*subject
	review *inquiry.Review
}

func (r reviewed) Examination() advice.Task { return r.review.After(r.subject.Examination()) }

func (r reviewed) Diagnostics() []source.Diagnostic {
	return append(r.subject.Diagnostics(), r.review.Diagnostics()...)
}

// review gives a report its subjects.
func review(report *advice.Report, subjects []*subject) {
	var reviews []*inquiry.Review
	for _, s := range subjects {
		theory := s.system.Theory()
		r := &inquiry.Review{Inquiry: s.Inquiry, Extent: theory.Span, Title: source.Span{Start: theory.Span.Start, End: theory.Span.Start + len(theory.Name)}, Actions: map[string]source.Span{}, Shown: true}
		for i, claim := range s.system.Claims {
			if !claim.StepOnly {
				r.Stated = append(r.Stated, inquiry.Stated{Claim: s.Claims[i], Span: claim.Span})
			}
		}
		for name, definition := range s.system.Definitions {
			switch {
			case len(r.Stated) == 0: // the initial states are a guess
			case definition.Scope.File.Source.Path == s.file.Path:
				r.Actions[name] = definition.NameSpan
			default:
				r.Actions[name] = r.Stated[0].Span
			}
		}
		reviews, report.Subjects = append(reviews, r), append(report.Subjects, reviewed{s, r})
	}
	inquiry.Attach(report, reviews)
	report.Witness = func(name string) *advice.Witness {
		for _, s := range subjects {
			if i := slices.IndexFunc(s.system.Claims, func(c *system.Claim) bool { return !c.StepOnly && (c.Name == name || c.Predicate == name) }); i >= 0 {
				return s.Witness(s.Claims[i])
			}
		}
		return nil
	}
}
