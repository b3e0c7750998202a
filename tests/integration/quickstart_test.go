//go:build unix

package integration

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// commandsOf is the lines of a page's shell blocks that TestDocumentedCalls does not run.
func commandsOf(t *testing.T, page string) (commands []string) {
	t.Helper()
	for _, block := range shellBlock.FindAllStringSubmatch(documentedCall.ReplaceAllString(readFile(t, page), ""), -1) {
		commands = append(commands, strings.Split(strings.TrimSpace(block[1]), "\n")...)
	}
	return commands
}

func TestTheReadmeStartsTheWorkbench(t *testing.T) {
	if testing.Short() {
		t.Skip("it links the server")
	}
	commands := append(commandsOf(t, "/README.md"), commandsOf(t, "/docs/tutorial.md")...)
	if len(commands) != 2 || !strings.HasPrefix(commands[1], "go test ./...") { // which is running
		t.Fatalf("no test runs some of %q", commands)
	}
	server := exec.CommandContext(t.Context(), "sh", "-c", commands[0])
	server.Dir, server.Env = root, append(os.Environ(), "BAYESD_ADDR=127.0.0.1:0")
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // go run passes no signal on
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGINT) }
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })

	address := ""
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		t.Log(lines.Text())
		address = regexp.MustCompile(`http://127[\d.:]+/`).FindString(lines.Text())
	}
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if page, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(page), "<title>bayesd workbench") {
		t.Errorf("%v: %.300s", err, page)
	}
}

func TestTheCommandLinesExamplesRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it links the server")
	}
	commands, scratch := commandsOf(t, "/docs/cli.md"), t.TempDir()
	if err := os.CopyFS(scratch+"/examples", os.DirFS(root+"/examples")); err != nil {
		t.Fatal(err)
	}
	// The first builds, in the repository. The others leave their files in the scratch folder.
	commands[0] = strings.Replace(commands[0], "-o bayesd", `-o "$1/bayesd"`, 1) + `; cd "$1"`
	shell := exec.CommandContext(t.Context(), "sh", "-ec", strings.Join(commands, "\n"), "sh", scratch)
	shell.Dir = root
	if output, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(output), `"derived":{"total":`) {
		t.Errorf("%v: %.500s", err, output)
	}
}
