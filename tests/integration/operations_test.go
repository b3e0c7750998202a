package integration

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"bayesd/api"
	"bayesd/internal/handlers"
)

func TestDrainingTurnsOnlyReadinessOff(t *testing.T) {
	s := start(t)
	s.Drain()
	if ready, alive := s.get("/readyz").status, s.get("/healthz").status; ready != http.StatusServiceUnavailable || alive != http.StatusOK {
		t.Errorf("/readyz %d, /healthz %d", ready, alive)
	}
	s.answer(poisson, asthma)
}

func TestTheSpecIsServed(t *testing.T) {
	if !bytes.Equal(start(t).get("/openapi.yaml").body, api.Spec) {
		t.Error("/openapi.yaml is not the embedded document")
	}
}

func TestMetricsAndLogsHoldRoutesButNoData(t *testing.T) {
	var log strings.Builder
	s := startWith(t, handlers.DefaultConfig(), &log)
	s.answer(poisson, asthma)
	s.answer(poisson, asthma)
	s.post(poisson+"?secret", asthma)
	s.post(poisson, `{"secret":"secret"}`)
	s.get("/secret")

	metrics := string(s.get("/metrics").body)
	for _, want := range []string{
		`bayesd_http_requests_total{route="/v1/posterior/poisson",status="200"} 2`,
		`bayesd_http_requests_total{route="/v1/posterior/poisson",status="422"} 2`,
		`bayesd_http_requests_total{route="unmatched",status="404"} 1`,
		`bayesd_http_request_duration_seconds_count{route="/v1/posterior/poisson",status="200"} 2`,
		`bayesd_http_requests_in_flight{route="/metrics"} 1`,
		`bayesd_http_requests_in_flight{route="/v1/posterior/poisson"} 0`,
	} {
		if !strings.Contains(metrics, want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if strings.Contains(metrics+log.String(), "secret") || strings.Count(log.String(), `"route":"`+poisson) != 4 {
		t.Errorf("log:\n%s", log.String())
	}
}
