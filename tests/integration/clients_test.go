package integration

import (
	"net/http/httptest"
	"os"
	"os/exec"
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
