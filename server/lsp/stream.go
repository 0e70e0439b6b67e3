package lsp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/textproto"
	"regexp"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
)

// MaxMessageSize is the size, in bytes, above which a message is passed over unread.
const MaxMessageSize = 2 * source.MaxFileSize

// stream reads so that a malformed or huge message costs only itself. The
// library's own reader would end the connection, or allocate a gigabyte.
type stream struct {
	jsonrpc2.Stream // writes
	in              *bufio.Reader
	// ended hears why nothing more can be read.
	ended context.CancelCauseFunc
}

// Read implements [jsonrpc2.Stream].
func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, err := s.next(ctx)
		if err != nil {
			s.ended(err)
		}
		if message != nil || err != nil {
			return message, 0, err
		}
	}
}

// next returns no message if it has refused one.
func (s *stream) next(ctx context.Context) (jsonrpc2.Message, error) {
	header, err := textproto.NewReader(s.in).ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 63)
	if err != nil {
		return nil, jsonrpc2.ErrInvalidHeader
	}
	if length > MaxMessageSize {
		return s.passOver(ctx, int64(length))
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, err
	}
	message, err := jsonrpc2.DecodeMessage(body)
	if err != nil {
		_, err = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, jsonrpc2.Errorf(jsonrpc2.ParseError, "this is no JSON-RPC message: %v", err)))
		return nil, err
	}
	return message, nil
}

var (
	idField  = regexp.MustCompile(`"id"\s*:\s*(\d+|"[^"\\]*")`)
	uriField = regexp.MustCompile(`"uri"\s*:\s*"[^"]*"`)
)

// passOver refuses a huge message, of which it keeps only the two ends: what
// makes it huge is a text between them. A document that has missed a change counts as closed.
func (s *stream) passOver(ctx context.Context, length int64) (jsonrpc2.Message, error) {
	const kept = 4096
	refusal := fmt.Sprintf("a message of %d MB is larger than the limit of %d MB", (length+1<<20-1)>>20, MaxMessageSize>>20)
	told := encode(protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: "Ignored: " + refusal + ". Make the file smaller, and open it again."})
	if _, err := s.Write(ctx, jsonrpc2.NewNotification(protocol.MethodWindowShowMessage, jsonrpc2.RawMessage(told))); err != nil {
		return nil, err
	}
	ends := make([]byte, 2*kept)
	if _, err := io.ReadFull(s.in, ends[:kept]); err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, s.in, length-2*kept); err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(s.in, ends[kept:]); err != nil {
		return nil, err
	}
	if id := idField.Find(ends); id != nil {
		if call, err := jsonrpc2.DecodeMessage(fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"refused",%s}`, id)); err == nil {
			_, err = s.Write(ctx, jsonrpc2.NewResponse(call.(*jsonrpc2.Call).ID(), nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, refusal)))
			return nil, err
		}
	} else if document := uriField.Find(ends); document != nil {
		return jsonrpc2.NewNotification(protocol.MethodTextDocumentDidClose, fmt.Appendf(nil, `{"textDocument":{%s}}`, document)), nil
	}
	return nil, nil
}
