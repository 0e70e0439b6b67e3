package lsp

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
)

// Whatever bytes come, reading gives messages and then an error.
func FuzzStream(f *testing.F) {
	f.Add("Content-Length: 37\r\n\r\n" + `{"jsonrpc":"2.0","id":1,"method":"m"}` + "content-length: 1\n\n{Content-Length: 99999999\r\n\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		out := struct {
			io.ReadCloser
			io.Writer
		}{nil, io.Discard}
		var cause error
		s := &stream{jsonrpc2.NewStream(out), bufio.NewReader(strings.NewReader(text)), func(err error) { cause = err }}
		for cause == nil {
			if message, _, err := s.Read(t.Context()); (message == nil) == (err == nil) {
				t.Fatal(message, err)
			}
		}
	})
}
