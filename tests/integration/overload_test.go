package integration

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"bayesd/internal/handlers"
)

const (
	// endless runs for far longer than any test waits.
	endless = `{"model": "y ~ StudentT(3, mu, 1)\nmu ~ Normal(0, 5)", "data": {"y": [1, 2, 4]}, "chains": 16, "draws": 1000000}`
	brief   = `{"model": "y ~ StudentT(3, mu, 1)\nmu ~ Normal(0, 5)", "data": {"y": [1, 2, 4]}}`
)

// awaitMetric polls, since nothing else tells a caller how far another's request has come.
func (s service) awaitMetric(line string) {
	s.t.Helper()
	for start := time.Now(); !strings.Contains(string(s.get("/metrics").body), line+"\n"); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			s.t.Fatalf("the metrics never showed %s", line)
		}
	}
}

func TestOverloadRefusesHeavyWorkOnlyAndRecovers(t *testing.T) {
	config := handlers.DefaultConfig()
	config.Cores, config.Queue, config.Wait, config.Memory = 1, 1, time.Minute, 4<<30
	s := startWith(t, config, io.Discard)
	callers, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	statuses := make(chan int)
	for range 2 { // one runs, and one waits
		go func() {
			statuses <- s.do(httptest.NewRequestWithContext(callers, http.MethodPost, "/v1/models/fit", strings.NewReader(endless))).status
		}()
	}
	s.awaitMetric("bayesd_queue_depth 1")

	if got := s.post("/v1/models/fit", endless); got.status != http.StatusTooManyRequests || got.header.Get("Retry-After") == "" {
		t.Errorf("a third long fit: status %d, Retry-After %q", got.status, got.header.Get("Retry-After"))
	}
	s.answer(poisson, asthma)
	s.answer("/v1/models/fit", brief)

	hangUp()
	if first, second := <-statuses, <-statuses; first != 499 || second != 499 {
		t.Errorf("after a hang-up: statuses %d and %d", first, second)
	}
	if got := s.post("/v1/models/fit?timeout=50ms", endless); got.status != http.StatusServiceUnavailable || !got.mentions("deadline") {
		t.Errorf("the slot should be free, and the deadline end the fit: %s", got.body)
	}
	for _, line := range []string{
		"bayesd_queue_depth 0", "bayesd_memory_reserved_bytes 0", "bayesd_queue_wait_seconds_count 1",
		`bayesd_refusals_total{reason="queue_full"} 1`, `bayesd_refusals_total{reason="deadline"} 1`,
		`bayesd_fits_total{converged="true",method="nuts"} 1`,
	} {
		s.awaitMetric(line)
	}
}

func TestMoreThanTheMemoryBudgetIsTooLarge(t *testing.T) {
	config := handlers.DefaultConfig()
	config.Memory = 8 << 20
	s := startWith(t, config, io.Discard)
	for path, request := range map[string]string{
		"/v1/models/fit":       endless,
		poisson:                `{"data": {"counts": 3}, "summary": {"draws": 1000000}}`,
		"/v1/posterior/normal": `{"data": {"values": [1` + strings.Repeat(",2", 1_000_000) + `]}}`,
	} {
		if got := s.post(path, request); got.status != http.StatusRequestEntityTooLarge || !got.mentions("memory budget of 8 MB") {
			t.Errorf("%s: status %d: %.300s", path, got.status, got.body)
		}
	}
	s.answer("/v1/models/fit", brief)
}

func TestASenderThatStallsIsRefused(t *testing.T) {
	s := start(t)
	server := httptest.NewServer(s.Server)
	defer server.Close()
	connection, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = connection.Close() }()
	fmt.Fprintf(connection, "POST %s?timeout=200ms HTTP/1.1\r\nHost: x\r\nContent-Length: 1000000\r\n\r\n%s", poisson, strings.Repeat(" ", 200_000))
	if status, err := bufio.NewReader(connection).ReadString('\n'); !strings.Contains(status, "408") {
		t.Errorf("%q, %v", status, err)
	}
	s.awaitMetric("bayesd_memory_reserved_bytes 0")
}
