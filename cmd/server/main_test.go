package main

import (
	"bufio"
	"context"
	"errors"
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
		{"--cors-origin example.com", "", 2, "a scheme and a host"},
		{"serve", "", 2, "unexpected argument"},
		{"--addr 8080", "", 1, "missing port"},
	} {
		var output strings.Builder
		if code := run(t.Context(), strings.Fields(c.args), environment(c.variable), &output, &output); code != c.code || !strings.Contains(output.String(), c.says) {
			t.Errorf("%s %s: exit %d: %s", c.variable, c.args, code, output.String())
		}
	}
}

// running is a server on a port of its own.
type running struct {
	addr string
	logs *bufio.Scanner
	stop func()
	// wait discards the rest of the logs, and gives the exit code.
	wait func() int
}

func launch(t *testing.T, args ...string) running {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	logs, logWriter := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		exit <- run(ctx, append(args, "--addr", "127.0.0.1:0"), environment(), io.Discard, logWriter)
		_ = logWriter.Close()
	}()
	lines := bufio.NewScanner(logs)
	lines.Scan()
	var listening struct {
		Addr string `json:"addr"`
	}
	check(t, json.Unmarshal(lines.Bytes(), &listening))
	return running{listening.Addr, lines, stop, func() int {
		_, _ = io.Copy(io.Discard, logs)
		return <-exit
	}}
}

func TestAStreamThatOutlastsTheGracePeriodGetsALastEvent(t *testing.T) {
	server := launch(t, "--grace", "0s")
	const endless = `{"model":"y ~ StudentT(3, m, 1); m ~ Normal(0, 1)","data":{"y":[1,2]},"chains":8,"draws":1000000}`
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+server.addr+"/v1/models/fit", strings.NewReader(endless))
	check(t, err)
	request.Header.Set("Accept", "text/event-stream")
	reply, err := http.DefaultClient.Do(request)
	check(t, err)
	server.stop()
	code := server.wait()
	events, err := io.ReadAll(reply.Body)
	check(t, errors.Join(err, reply.Body.Close()))
	if !strings.Contains(string(events), "event: problem") || !strings.Contains(string(events), "is stopping") || code != 1 {
		t.Errorf("exit %d, after %s", code, events)
	}
	if got := reply.Header.Get("Content-Type"); got != "text/event-stream; charset=utf-8" {
		t.Errorf("Content-Type: %s", got)
	}
}

func TestStoppingFinishesAcceptedWork(t *testing.T) {
	server := launch(t)

	// The 100 Continue shows that the handler is running, and waiting for the body.
	const body = `{"data":{"counts":3}}`
	connection, err := net.Dial("tcp", server.addr)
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
	server.stop()
	if server.logs.Scan(); !strings.Contains(server.logs.Text(), "stopping") {
		t.Errorf("logged %s", server.logs.Text())
	}
	exit := make(chan int)
	go func() { exit <- server.wait() }()
	exchange(body, http.StatusOK)
	check(t, connection.Close())
	if code := <-exit; code != 0 {
		t.Errorf("exit %d", code)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
