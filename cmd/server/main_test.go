package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

func environment(variables ...string) func(string) string {
	return func(name string) string {
		for _, variable := range variables {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value
			}
		}
		return ""
	}
}

func TestFlagsOverrideTheEnvironment(t *testing.T) {
	o, err := parseOptions([]string{"--timeout", "3s"}, environment("BAYESD_TIMEOUT=9s", "BAYESD_MAX_BODY_BYTES=100"), io.Discard)
	if err != nil || o.Timeout != 3*time.Second || o.MaxBodyBytes != 100 || o.addr != "127.0.0.1:8080" {
		t.Errorf("%+v, %v", o, err)
	}
}

func TestTokenFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tokens")
	for text, want := range map[string][]string{
		"\uFEFFone\r\n# retired\r\n\r\n two ": {"one", "two"},
		"# none yet\n":                        nil, // must not leave the server open
	} {
		check(t, os.WriteFile(file, []byte(text), 0o600))
		if o, err := parseOptions([]string{"--token-file", file}, environment(), io.Discard); !slices.Equal(o.Tokens, want) || (err == nil) != (want != nil) {
			t.Errorf("%q: tokens %q, %v", text, o.Tokens, err)
		}
	}
}

func TestCommandsThatDoNotServe(t *testing.T) {
	for _, c := range []struct {
		args, variable string
		code           int
		says           string
	}{
		{"--version", "", 0, "bayesd "},
		{"--help", "", 0, "$BAYESD_ADDR"},
		{"", "BAYESD_TIMEOUT=soon", 2, "BAYESD_TIMEOUT"},
		{"--log-format xml", "", 2, "json or text"},
		{"--timeout 0s", "", 2, "above 0"},
		{"--token-file missing", "", 2, "--token-file"},
		{"--memory-bytes 512", "", 2, "at least"},
		{"serve", "", 2, "unexpected argument"},
		{"--addr 8080", "", 1, "missing port"},
	} {
		var output strings.Builder
		if code := run(t.Context(), strings.Fields(c.args), environment(c.variable), &output, &output); code != c.code || !strings.Contains(output.String(), c.says) {
			t.Errorf("%s %s: exit %d: %s", c.variable, c.args, code, output.String())
		}
	}
}

func TestStoppingFinishesAcceptedWork(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	logs, logWriter := io.Pipe()
	exit := make(chan int)
	go func() { exit <- run(ctx, []string{"--addr", "127.0.0.1:0"}, environment(), io.Discard, logWriter) }()
	lines := bufio.NewScanner(logs)
	lines.Scan()
	var listening struct {
		Addr string `json:"addr"`
	}
	check(t, json.Unmarshal(lines.Bytes(), &listening))

	// The 100 Continue shows that the handler is running, and waiting for the body.
	const body = `{"data":{"counts":3}}`
	connection, err := net.Dial("tcp", listening.Addr)
	check(t, err)
	replies := bufio.NewReader(connection)
	exchange := func(text string, want int) {
		_, err := io.WriteString(connection, text)
		check(t, err)
		reply, err := http.ReadResponse(replies, nil)
		check(t, err)
		if check(t, reply.Body.Close()); reply.StatusCode != want {
			t.Fatalf("status %d, want %d", reply.StatusCode, want)
		}
	}
	exchange("POST /v1/posterior/poisson HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: "+strconv.Itoa(len(body))+"\r\n\r\n", http.StatusContinue)
	stop()
	if lines.Scan(); !strings.Contains(lines.Text(), "stopping") {
		t.Errorf("logged %s", lines.Text())
	}
	go func() { _, _ = io.Copy(io.Discard, logs) }()
	exchange(body, http.StatusOK)
	check(t, connection.Close())
	if code := <-exit; code != 0 {
		t.Errorf("exit %d", code)
	}
	check(t, logWriter.Close())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
