//go:build acceptance

package acceptance

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

const vscodeExtension = "../../editors/vscode"

// TestVSCode packs the extension and installs it in a real VS Code. What the
// user then does, and should see, is in the extension's test/session.mjs.
func TestVSCode(t *testing.T) {
	home := t.TempDir()
	folder := filepath.Join(home, "démo (証明) 1")
	if err := os.CopyFS(folder, os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	link := filepath.Join(home, "liaison (é) 2")
	if err := os.Symlink(folder, link); err != nil {
		t.Fatal(err)
	}
	pack := exec.CommandContext(t.Context(), "npm", "run", "package")
	pack.Dir = vscodeExtension
	install := codeServer(t, home, "--install-extension", must(filepath.Abs(vscodeExtension+"/lemmata.vsix")))
	for _, command := range []*exec.Cmd{pack, install} {
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
	}

	session := exec.CommandContext(t.Context(), "node", vscodeExtension+"/test/session.mjs",
		serveVSCode(t, home, link), must(exec.LookPath("chromium")), binary, home, link)
	output, err := session.CombinedOutput()
	t.Logf("\n%s", output)
	if err != nil {
		t.Fatal(err)
	}
	p := &project{t: t, folder: filepath.Join(folder, "qlock"), Load: []string{"qlock.cafe", "proof.cafe"}}
	confirm(t, strings.Count(p.read(p.proof()), " red "), p.texts()...)
}

// codeServer prepares VS Code for a new user. That user's PATH has ~/bin and,
// unwisely, the current folder.
func codeServer(t *testing.T, home string, args ...string) *exec.Cmd {
	program := must(exec.LookPath("code-server"))
	command := exec.CommandContext(t.Context(), program,
		append(args, "--user-data-dir", home+"/data", "--extensions-dir", home+"/extensions")...)
	command.Env = []string{
		"HOME=" + home, "LANG=C.UTF-8", "EXTENSIONS_GALLERY={}",
		"VSCODE_CLI=1", // or a login shell would replace PATH
		"PATH=" + strings.Join([]string{filepath.Dir(program), ".", home + "/bin", "/usr/bin", "/bin"}, ":"),
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

// serveVSCode runs VS Code in a folder until the test ends, and returns its address.
func serveVSCode(t *testing.T, home, folder string) string {
	server := codeServer(t, home, "--bind-addr", "127.0.0.1:0", "--auth", "none",
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy")
	server.Dir = folder
	log := must(server.StdoutPipe())
	server.Stderr = server.Stdout
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it was killed
	defer time.AfterFunc(2*time.Minute, func() { _ = server.Cancel() }).Stop()

	listening := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address := listening.FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address
		}
		t.Log(lines.Text())
	}
	t.Fatal("code-server did not start")
	return ""
}
