//go:build acceptance

package acceptance

import (
	"io"
	"os"
	"os/exec"
	"sync"

	"lemmata/server/lsp/lsptest"
)

// edit starts the real server, and opens the project's proof in an editor.
// The server ends with the test, or sooner by stop.
func (p *project) edit() (editor *lsptest.Editor, stop func()) {
	server := exec.Command(binary, "serve", "--stdio")
	server.Stderr = os.Stderr
	stream := struct {
		io.Reader
		io.WriteCloser
	}{must(server.StdoutPipe()), must(server.StdinPipe())}
	if err := server.Start(); err != nil {
		p.t.Fatal(err)
	}
	editor, p.server = lsptest.Connect(p.t, stream), server.Process.Pid
	stop = sync.OnceFunc(func() {
		_ = editor.Server.Shutdown(background)
		_ = editor.Server.Exit(background)
		if err := server.Wait(); err != nil {
			p.t.Errorf("the server ended with %v", err)
		}
	})
	p.t.Cleanup(stop)
	editor.Initialize(p.folder, true)
	editor.Open(p.path(p.proof()))
	return editor, stop
}
