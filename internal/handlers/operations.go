package handlers

import (
	"errors"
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
		return stopping()
	}
	return s.health(w, r)
}

// ErrStopping is the cause with which to cancel the requests that outlast a shutdown, so that their callers are told to try again.
var ErrStopping = errors.New("this replica is stopping")

func stopping() *problem {
	p := refuse(http.StatusServiceUnavailable, ErrStopping.Error())
	p.busy = "stopping"
	return p
}

func serveSpec(w http.ResponseWriter, _ *http.Request) error {
	write(w, http.StatusOK, "application/yaml", api.Spec)
	return nil
}
