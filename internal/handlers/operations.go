package handlers

import (
	"net/http"

	"bayesd/api"
)

type status struct {
	Status string `json:"status"`
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) error {
	writeJSON(w, http.StatusOK, mediaJSON, status{"ok"})
	return nil
}

func (s *Server) readiness(w http.ResponseWriter, r *http.Request) error {
	if s.draining.Load() {
		stopping := refuse(http.StatusServiceUnavailable, "this replica is stopping")
		stopping.busy = "stopping"
		return stopping
	}
	return s.health(w, r)
}

func serveSpec(w http.ResponseWriter, _ *http.Request) error {
	write(w, http.StatusOK, "application/yaml", api.Spec)
	return nil
}
