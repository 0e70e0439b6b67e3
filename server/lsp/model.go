package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
	"lemmata/server/advice"
)

// showProgram is the command of an action on a transition system. Its argument is a document.
// An editor that can draw asks for lemmata/model instead of running it.
const showProgram = "lemmata.showProgram"

// modelResult answers lemmata/model.
type modelResult struct {
	Models []drawnModel `json:"models"`
}

type drawnModel struct {
	advice.Model
	// DOT is its diagram for Graphviz.
	DOT string `json:"dot,omitempty"`
}

// models returns what the model command would, or nil for a document that is not served.
func (s *server) models(ctx context.Context, document protocol.TextDocumentIdentifier) (*modelResult, error) {
	r := s.begin(ctx, document.URI)
	if r == nil {
		return nil, nil
	}
	report, err := s.report(ctx, r)
	if err != nil || report.Models == nil {
		return &modelResult{}, err
	}
	ctx, end := s.showProgress(ctx, "Drawing")
	defer end()
	models, err := report.Models(ctx)
	result := &modelResult{Models: make([]drawnModel, len(models))}
	for i, model := range models {
		if result.Models[i].Model = model; model.Diagram != nil {
			result.Models[i].DOT = model.Diagram.DOT()
		}
	}
	return result, err
}

// programActions has one if the heading of a transition system is on some lines.
func programActions(report *advice.Report, span source.Span, document protocol.TextDocumentIdentifier) []protocol.CommandOrCodeAction {
	if !slices.ContainsFunc(report.Processes, report.File.Lines(span).Touches) {
		return nil
	}
	const title = "Show this process as a program"
	return []protocol.CommandOrCodeAction{&protocol.CodeAction{
		Title: title, Kind: new(protocol.CodeActionKindQuickFix),
		Command: protocol.Command{Title: title, Command: showProgram, Arguments: []protocol.LSPAny{encode(document)}},
	}}
}

// showPrograms tells the user the program of each process, and returns all the models.
func (s *server) showPrograms(ctx context.Context, document protocol.TextDocumentIdentifier) (protocol.LSPAny, error) {
	result, err := s.models(ctx, document)
	if result == nil || err != nil {
		return nil, err
	}
	var texts []string
	for _, model := range result.Models {
		if model.Kind == advice.OfProcess {
			texts = append(texts, strings.TrimSpace(model.Name+":\n"+model.Program+"\n"+strings.Join(model.Notes, "\n")))
		}
	}
	if len(texts) == 0 {
		texts = []string{"No process was found: no observer moves among a few named values."}
	}
	s.tell(protocol.MessageTypeInfo, strings.Join(texts, "\n\n"))
	return encode(result), nil
}
