package integration

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

// process is the real server, as a child of the test.
type process struct {
	url string
	pid int
}

func launch(t *testing.T, binary string, args ...string) process {
	t.Helper()
	server := exec.CommandContext(t.Context(), binary, append(args, "--addr", "127.0.0.1:0")...)
	logs, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test's context has killed it
	lines := bufio.NewReader(logs)
	first, _ := lines.ReadBytes('\n')
	var listening struct {
		Addr string `json:"addr"`
	}
	if err := json.Unmarshal(first, &listening); err != nil {
		t.Fatalf("the server logged %s", first)
	}
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	return process{"http://" + listening.Addr, server.Process.Pid}
}

// peakBytes is the most memory that the process has had resident.
func (p process) peakBytes(t *testing.T) int {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		t.Fatal(err)
	}
	return kibibytes << 10
}

// post gives the reply's status, or 0 if there is none.
func (p process) post(t *testing.T, path, contentType, body string) int {
	reply, err := http.Post(p.url+path, contentType, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return 0
	}
	defer func() { _ = reply.Body.Close() }()
	if _, err := io.Copy(io.Discard, reply.Body); err != nil {
		t.Error(err)
	}
	return reply.StatusCode
}

// Each request is tried with names past their limit, and within it, where only the budget stands in its way.
func TestTheServerKeepsToItsMemoryAndDeadlines(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the server")
	}
	const memory, grace = 512_000_000, 1500 * time.Millisecond
	binary := filepath.Join(t.TempDir(), "bayesd")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "bayesd/cmd/server").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	type load struct {
		path, body, contentType string
		atOnce                  int
		timeout                 time.Duration
	}
	const simulate, preview, asJSON = "/v1/models/simulate", "/v1/data/preview", "application/json"
	rows := listOf(20_000, strconv.Itoa)
	derived := strings.ReplaceAll(listOf(1000, func(i int) string { return fmt.Sprintf("d%d = 2 * a", i) }), ",", ";")
	named := func(length int) load {
		model := strings.Repeat("x", length) + " ~ Normal(a * t, 1); a ~ Normal(0, 1)"
		return load{simulate, `{"model":"` + model + `","draws":2,"data":{"t":[` + rows + `]}}`, asJSON, 1, 20 * time.Second}
	}
	labelled := func(length int) load {
		model := "y ~ Normal(a[g], 1); a ~ Normal(0, 1);" + derived
		return load{simulate, `{"model":"` + model + `","draws":2,"data":{"g":["` + strings.Repeat("x", length) + `"]}}`, asJSON, 1, 20 * time.Second}
	}
	paired := func(length int) load {
		data := `{"g":"` + strings.Repeat("x", length) + `","h":[` + rows + `],"y":[` + rows + `]}`
		return load{modelCheckPath, `{"model":"y ~ Normal(a[g, h], 1); a ~ Normal(0, 1)","data":` + data + `}`, asJSON, 1, 2 * time.Second}
	}
	keyed := `{"data":[` + listOf(7000, func(i int) string { return fmt.Sprintf(`{"k%d":1}`, i) }) + `]}`
	piped, pipedForm := formOf(t, "data", "a|b|c|d\n"+strings.Repeat("1|2|3|4\n", 9_250_000), "model", "a ~ Normal(m * b * c * d, 1); m ~ Flat()")
	header := listOf(50_000, func(i int) string { return fmt.Sprint("c", i) })
	wide, wideForm := formOf(t, "data", header+strings.Repeat("\n"+listOf(50_000, func(int) string { return "Room 101" }), 20))
	const truncated = `{"model":"y ~ Truncated(BetaBinomial(1e9, p, phi), lower = 9e8); p ~ Beta(2, 2); phi ~ Exponential(1)","draws":100000}`
	for name, l := range map[string]load{
		"a name too long":           named(30_000),
		"a long name":               named(1990),
		"a label too long":          labelled(500_000),
		"a long label":              labelled(1990),
		"a label too long in pairs": paired(20_000),
		"a long label in pairs":     paired(1990),
		"a key for every row":       {preview, keyed, asJSON, 3, 20 * time.Second},
		"bars between the cells":    {modelCheckPath, piped, pipedForm, 1, 20 * time.Second},
		"a wide preview":            {preview, wide, wideForm, 1, time.Second},
		"slow draws":                {simulate, truncated, asJSON, 1, time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			server := launch(t, binary, "--memory-bytes", strconv.Itoa(memory))
			began := time.Now()
			var requests sync.WaitGroup
			for range l.atOnce {
				requests.Go(func() {
					switch status := server.post(t, l.path+"?timeout="+l.timeout.String(), l.contentType, l.body); status {
					case http.StatusOK, http.StatusRequestEntityTooLarge, http.StatusTooManyRequests, http.StatusServiceUnavailable:
					default:
						t.Errorf("status %d", status)
					}
				})
			}
			requests.Wait()
			took, peak := time.Since(began), server.peakBytes(t)
			t.Logf("%d MB in %v", peak/1e6, took)
			if peak > memory || took > l.timeout+grace {
				t.Errorf("the limits are %d MB and %v", int(memory/1e6), l.timeout)
			}
		})
	}
}
