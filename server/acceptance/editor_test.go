//go:build acceptance

package acceptance

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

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

func TestNeovim(t *testing.T) {
	p := example(t, "qlock")
	nvim := exec.CommandContext(t.Context(), "nvim", "--clean", "--headless",
		"--cmd", "set runtimepath^="+must(filepath.Abs("../../editors/neovim")), "-l", "testdata/neovim.lua", p.path(p.proof()))
	nvim.Env = append(os.Environ(), "PATH="+filepath.Dir(binary)+string(filepath.ListSeparator)+os.Getenv("PATH"), "XDG_STATE_HOME="+t.TempDir())
	if output, err := nvim.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if want := "  op queued : Sys Pid -> Bool\n  op inv1 : Sys Pid -> Bool\n"; !strings.Contains(p.read("qlock.cafe"), want) {
		t.Errorf("the conjecture is not declared beside the others:\n%s", p.read("qlock.cafe"))
	}
	confirm(t, strings.Count(p.read(p.proof()), " red "), p.texts()...)
}
