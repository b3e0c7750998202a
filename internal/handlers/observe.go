package handlers

import (
	"errors"
	"log/slog"
	"net/http"
	"time"

	"bayesd/internal/parallel"
)

// unmatchedRoute stands for every path that is no route, so that labels stay bounded.
const unmatchedRoute = "unmatched"

// observe runs a handler, answers its error or panic with a problem, and records the outcome.
// Logs name the route, never the path, query or body, which are the caller's data.
func (s *Server) observe(route string, h handler) http.HandlerFunc {
	inFlight := s.metrics.inFlight.WithLabelValues(route)
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		inFlight.Inc()
		defer inFlight.Dec()

		status, level := http.StatusOK, slog.LevelDebug
		var cause slog.Attr
		if err := parallel.Recovering(func() error { return h(w, r) }); err != nil {
			p := problemOf(err)
			status, level = p.Status, slog.LevelInfo
			if _, sent := errors.AsType[sentProblem](err); !sent {
				writeJSON(w, status, mediaProblem, p)
			}
			if status == http.StatusInternalServerError {
				level, cause = slog.LevelError, slog.String("error", err.Error())
			}
		}
		elapsed := time.Since(start)
		s.metrics.record(route, status, elapsed)
		s.log.LogAttrs(r.Context(), level, "request",
			slog.String("route", route), slog.Int("status", status), slog.Float64("seconds", elapsed.Seconds()), cause)
	}
}
