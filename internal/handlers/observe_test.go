package handlers

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestPanicIsLoggedAndNotShown(t *testing.T) {
	var log strings.Builder
	server, err := New(t.Context(), DefaultConfig(), slog.New(slog.NewTextHandler(&log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	reply := httptest.NewRecorder()
	server.observe("/broken", func(http.ResponseWriter, *http.Request) error { panic("inner workings") })(
		reply, httptest.NewRequest(http.MethodGet, "/broken", nil))

	if reply.Code != http.StatusInternalServerError || strings.Contains(reply.Body.String(), "inner workings") {
		t.Errorf("status %d, body %s", reply.Code, reply.Body)
	}
	if !strings.Contains(log.String(), "inner workings") {
		t.Errorf("the log lacks the cause: %s", log.String())
	}
}
