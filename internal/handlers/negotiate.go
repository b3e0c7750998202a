package handlers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/munnerz/goautoneg"

	"bayesd/internal/fault"
)

// negotiate picks the media type that the caller likes best. JSON wins a tie, since some clients list text/plain first
// whatever they are asked to fetch.
func negotiate(w http.ResponseWriter, r *http.Request, offers []string) (string, error) {
	accept := r.Header.Get("Accept")
	if accept == "" || accept == "*/*" {
		return mediaJSON, nil
	}
	w.Header().Set("Vary", "Accept")
	liked := goautoneg.ParseAccept(strings.ToLower(accept))
	if slices.ContainsFunc(liked, func(a goautoneg.Accept) bool { return a.Type+"/"+a.SubType == mediaJSON && a.Q == liked[0].Q }) {
		return mediaJSON, nil
	}
	if chosen := goautoneg.Negotiate(strings.ToLower(accept), offers); chosen != "" {
		return chosen, nil
	}
	return "", refuse(http.StatusNotAcceptable, "this route answers with "+fault.List(offers, "or")+", not "+fault.Quote(accept))
}
