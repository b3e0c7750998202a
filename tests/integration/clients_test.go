package integration

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Three values that sum to 6, with sd 1, turn Normal(0, 1) into Normal(6/4, 1/2).
func TestExampleClients(t *testing.T) {
	server := httptest.NewServer(start(t))
	defer server.Close()
	for program, args := range map[string][]string{"go": {"run", "."}, "python3": {"fit.py"}} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				t.Skip(err)
			}
			client := exec.CommandContext(t.Context(), program, append(args, server.URL)...)
			client.Dir, client.Env, client.Stderr = root+"/examples/clients", append(os.Environ(), "no_proxy=127.0.0.1"), t.Output()
			if output, err := client.Output(); err != nil || string(output) != "mu is 1.5 with sd 0.5\n" {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
}

func TestTheManualQuotesTheClients(t *testing.T) {
	page := readFile(t, "/docs/clients.md")
	for language, file := range map[string]string{"go": "main.go", "python": "fit.py"} {
		quoted := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(page)
		if quoted == nil || !strings.Contains(readFile(t, "/examples/clients/"+file), quoted[1]) {
			t.Errorf("%s does not hold %q", file, quoted)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(root + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
