package integration

import (
	"net/http"
	"strings"
	"testing"

	"bayesd/internal/handlers"
)

// postWith sends the asthma example with headers, given as names and values in turn.
func (s service) postWith(headers ...string) reply {
	s.t.Helper()
	return s.post(poisson, asthma, headers...)
}

func TestTokensGuardAllButTheProbes(t *testing.T) {
	var log strings.Builder
	config := handlers.DefaultConfig()
	config.Tokens = []string{"secret-one", "secret-two"}
	s := startWith(t, config, &log)
	for header, want := range map[string]int{
		"Bearer secret-one": http.StatusOK, "bearer secret-two": http.StatusOK,
		"": http.StatusUnauthorized, "Bearer ": http.StatusUnauthorized, "Bearer secret-on": http.StatusUnauthorized,
		"Bearer secret-one2": http.StatusUnauthorized, "Basic secret-one": http.StatusUnauthorized, "secret-one": http.StatusUnauthorized,
	} {
		got := s.postWith("Authorization", header)
		if challenged := got.header.Get("WWW-Authenticate") != ""; got.status != want || challenged != (want != http.StatusOK) || got.mentions("secret") {
			t.Errorf("%q: status %d, %.200s", header, got.status, got.body)
		}
	}
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/readyz": http.StatusOK, "/metrics": http.StatusUnauthorized} {
		if got := s.get(path).status; got != want {
			t.Errorf("%s: status %d", path, got)
		}
	}
	if strings.Contains(log.String(), "secret") {
		t.Errorf("a token was logged:\n%s", log.String())
	}
}

func TestOtherSitesMayNotPost(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"Sec-Fetch-Site", "same-origin", http.StatusOK},
		{"Origin", "https://other.example", http.StatusForbidden},
		{"Origin", "http://example.com", http.StatusOK}, // the host of a test's request
	} {
		if got := s.postWith(c.header, c.value).status; got != c.want {
			t.Errorf("%s: %s: status %d", c.header, c.value, got)
		}
	}
}

func TestRequestIDsAreInRepliesAndLogs(t *testing.T) {
	var log strings.Builder
	s := startWith(t, handlers.DefaultConfig(), &log)
	id := func(sent string) string { return s.postWith("X-Request-Id", sent).header.Get("X-Request-Id") }
	own, fresh, replaced := id("trace-7"), id(""), id(`"><script>`)
	if own != "trace-7" || fresh == "" || fresh == replaced || strings.Contains(replaced+log.String(), "script") {
		t.Errorf("IDs %q, %q and %q", own, fresh, replaced)
	}
	for _, id := range []string{own, fresh, replaced} {
		if !strings.Contains(log.String(), `"`+id+`"`) {
			t.Errorf("the log lacks %s", id)
		}
	}
}
