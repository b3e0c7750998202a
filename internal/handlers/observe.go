package handlers

import (
	"errors"
	"log/slog"
	"net/http"
	"time"

	"bayesd/internal/parallel"
)

// These stand for every path that is no route, and every file of the pages, so that labels stay few.
const (
	unmatchedRoute = "unmatched"
	pageRoute      = "page"
)

// observe runs a handler, answers its error or panic with a problem, and records the outcome.
// Logs name the route, never the path, query or body, which are the caller's data.
func (s *Server) observe(route string, h handler) http.HandlerFunc {
	inFlight := s.metrics.inFlight.WithLabelValues(route)
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		inFlight.Inc()

		id := requestID(r)
		w.Header().Set(headerRequestID, id)
		status := http.StatusOK
		level := slog.LevelDebug
		var cause slog.Attr
		if err := parallel.Recovering(func() error { return h(w, r) }); err != nil {
			p := problemOf(err)
			if p.busy != "" {
				w.Header().Set("Retry-After", "1")
			}
			if _, sent := errors.AsType[sentProblem](err); !sent {
				if p.Status != http.StatusRequestTimeout && http.NewResponseController(w).EnableFullDuplex() == nil {
					defer drain(w, r)
				}
				writeProblem(w, r, p, err)
			}
			status = p.Status
			if status == http.StatusInternalServerError {
				level, cause = slog.LevelError, slog.String("error", err.Error())
			} else {
				level, cause = slog.LevelInfo, slog.String("reason", p.reason())
				s.metrics.refusals.WithLabelValues(p.reason()).Inc()
			}
		}
		elapsed := time.Since(start)
		inFlight.Dec()
		s.metrics.record(route, status, elapsed)
		s.log.LogAttrs(r.Context(), level, "request", slog.String("id", id), slog.String("route", route),
			slog.Int("status", status), slog.Float64("seconds", elapsed.Seconds()), cause)
	}
}
