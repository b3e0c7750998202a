package handlers

import (
	"crypto/sha256"
	"crypto/subtle"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/rs/cors"
)

// guard puts a handler behind the bearer tokens, if there are any, and out of reach of other sites' pages.
func (s *Server) guard(h handler) handler {
	// Digests are compared, so that the time taken says nothing of a token's length either.
	var digests [][sha256.Size]byte
	for _, token := range s.config.Tokens {
		digests = append(digests, sha256.Sum256([]byte(token)))
	}
	origins := http.NewCrossOriginProtection()
	return func(w http.ResponseWriter, r *http.Request) error {
		if origins.Check(r) != nil && (s.sharing == nil || !s.sharing.OriginAllowed(r)) {
			return refuse(http.StatusForbidden, "a page of another site may not post to this server, unless --cors-origin names that site")
		}
		if digests == nil {
			return h(w, r)
		}
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		given := sha256.Sum256([]byte(strings.TrimSpace(token)))
		matches := 0
		for _, digest := range digests {
			matches |= subtle.ConstantTimeCompare(given[:], digest[:])
		}
		if matches == 0 || !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", `Bearer realm="bayesd"`)
			return refuse(http.StatusUnauthorized, "this server needs a valid token, in the header Authorization: Bearer …")
		}
		return h(w, r)
	}
}

// shareWith lets the pages of those origins call the API, and read its headers.
func shareWith(origins []string) *cors.Cors {
	const preflightSeconds = 600
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedHeaders: []string{"Accept", "Authorization", "Content-Encoding", "Content-Type", headerRequestID},
		ExposedHeaders: []string{headerConverged, headerWarnings, headerRequestID, "Retry-After", "WWW-Authenticate"},
		MaxAge:         preflightSeconds,
	})
}

const headerRequestID = "X-Request-Id"

var plainID = regexp.MustCompile(`^[\w.-]{1,64}$`)

// requestID is the caller's own, if that is fit for a log, or else a new one.
func requestID(r *http.Request) string {
	if id := r.Header.Get(headerRequestID); id != "" && plainID.MatchString(id) {
		return id
	}
	return strconv.FormatUint(rand.Uint64()|1<<63, 16)
}
