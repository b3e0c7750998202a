package integration

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bayesd/internal/handlers"
)

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := io.WriteString(writer, text); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

// raw is a request's reply as it is sent, without the check against the spec.
func (s service) raw(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r, recorder := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	s.Server.ServeHTTP(recorder, r)
	return recorder
}

func TestGzipBothWays(t *testing.T) {
	const request = `{"data":{"counts":3},"summary":{"draws":200}}`
	s := start(t)
	got := s.raw(http.MethodPost, poisson, gzipped(t, request), "Content-Encoding", "gzip", "Accept-Encoding", "br, gzip")
	reader, err := gzip.NewReader(got.Body)
	if err != nil || got.Header().Get("Content-Encoding") != "gzip" {
		t.Fatalf("%v, %v", got.Header(), err)
	}
	if text, err := io.ReadAll(reader); err != nil || !bytes.Equal(text, s.answer(poisson, request).body) {
		t.Errorf("%.200s, %v", text, err)
	}
	if got := s.post(poisson, request, "Accept-Encoding", "gzip;q=0"); got.header.Get("Content-Encoding") != "" {
		t.Error("gzip was sent though it was refused")
	}
	if got := s.post(poisson, request, "Content-Encoding", "br"); got.status != http.StatusUnsupportedMediaType || got.header.Get("Accept-Encoding") != "gzip" {
		t.Errorf("an unknown coding: %d, %v", got.status, got.header)
	}
	if got := s.post(poisson, request, "Content-Encoding", "gzip"); got.status != http.StatusBadRequest {
		t.Errorf("a false coding: %s", got.body)
	}
}

func TestADeclaredCharsetIsHonoured(t *testing.T) {
	s := start(t)
	got := s.post("/v1/data/preview", "{\"data\":{\"g\":[\"caf\xe9\"]}}", "Content-Type", "application/json; charset=ISO-8859-1")
	const form = "--b\r\nContent-Disposition: form-data; name=data; filename=f\r\nContent-Type: text/csv; charset=windows-1252\r\n\r\ng\ncaf\xe9\r\n--b--\r\n"
	for _, got := range []reply{got, s.postAs("/v1/data/preview", form, "multipart/form-data; boundary=b")} {
		if got.at("/columns/0/first/0") != "café" {
			t.Errorf("%s", got.body)
		}
	}
}

func TestNegotiation(t *testing.T) {
	s := start(t)
	for accept, want := range map[string]string{
		"application/json;q=0, */*":                     "image/svg+xml",
		"application/json;q=0|text/plain":               "text/plain",
		"application/xml|text/plain":                    "text/plain",
		"text/*, text/plain;q=0, application/json;q=.1": "application/json",
		"text/plain, */*":                               "text/plain",
		"text/plain, application/json":                  "application/json",
		"text/plain, image/svg+xml":                     "text/plain",
		"application/json;q=0":                          "application/problem+json",
	} {
		var headers []string
		for line := range strings.SplitSeq(accept, "|") {
			headers = append(headers, "Accept", line)
		}
		if got := s.raw(http.MethodPost, poisson, asthma, headers...).Header().Get("Content-Type"); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s; want %s", accept, got, want)
		}
	}
	if got := s.post("/healthz", "").header.Get("Allow"); got != "GET, HEAD" {
		t.Errorf("Allow: %s", got)
	}
}

func TestListsAsRepeatedPartsAndBlankFields(t *testing.T) {
	s := start(t)
	send := func(path string, parts ...string) reply {
		body, contentType := formOf(t, parts...)
		return s.postAs(path, body, contentType)
	}
	want := send(modelFitPath, "model", uploadedModel, "data", uploadedCSV, "include", "draws,fit")
	got := send(modelFitPath, "include", "draws", "model", uploadedModel, "data", uploadedCSV, "include", "fit", "predict", "", "seed", "", "summary", "")
	if got.status != http.StatusOK || !bytes.Equal(got.body, want.body) {
		t.Errorf("%.300s", got.body)
	}
	got = send("/v1/models/draft", "data", "y,\"a,b\",c\n1,2,4\n2,5,3\n4,1,1", "outcome", "y", "predictors", "a,b", "predictors", "c")
	if !got.mentions("`a,b`") || got.status != http.StatusOK {
		t.Errorf("%.300s", got.body)
	}
	candidate := func(name string) string { return `{"name":"` + name + `","model":` + encode(t, uploadedModel) + `}` }
	if got = send("/v1/models/compare", "data", uploadedCSV, "models", candidate("a"), "models", candidate("b")); got.at("/models/1/name") != "b" {
		t.Errorf("%.300s", got.body)
	}
}

// Python's urllib, among others, reads nothing until it has sent everything.
func TestAClientThatSendsBeforeItReadsGetsItsRefusal(t *testing.T) {
	const size = 32 << 20
	for status, change := range map[int]func(*handlers.Config){
		http.StatusUnauthorized:          func(c *handlers.Config) { c.Tokens = []string{"secret"} },
		http.StatusRequestEntityTooLarge: func(c *handlers.Config) { c.Memory = 4 << 20 },
	} {
		config := handlers.DefaultConfig()
		change(&config)
		server := httptest.NewServer(startWith(t, config, io.Discard).Server)
		connection, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		const head = "POST %s HTTP/1.1\r\nHost: x\r\nConnection: close\r\nAccept-Encoding: gzip\r\nContent-Length: %d\r\n\r\n%s"
		_, err = fmt.Fprintf(connection, head, poisson, size, make([]byte, size))
		if line, _ := bufio.NewReader(connection).ReadString('\n'); err != nil || !strings.Contains(line, fmt.Sprint(status)) {
			t.Errorf("want %d, got %q, %v", status, line, err)
		}
		_ = connection.Close()
		server.Close()
	}
}

func TestOtherSitesMayCallOnlyIfTheyAreNamed(t *testing.T) {
	const site, allowOrigin = "https://app.example.com", "Access-Control-Allow-Origin"
	config := handlers.DefaultConfig()
	config.CORSOrigins, config.Tokens = []string{site}, []string{"secret"}
	open := startWith(t, config, io.Discard)
	preflight := func(s service) string {
		return s.raw(http.MethodOptions, poisson, "", "Origin", site, "Access-Control-Request-Method", "POST",
			"Access-Control-Request-Headers", "authorization,content-type").Header().Get(allowOrigin)
	}
	if preflight(open) != site || preflight(start(t)) != "" {
		t.Errorf("preflights: %q with the flag, %q without", preflight(open), preflight(start(t)))
	}
	for origin, want := range map[string]int{site: http.StatusOK, "https://other.example.com": http.StatusForbidden} {
		got := open.post(poisson, asthma, "Origin", origin, "Sec-Fetch-Site", "cross-site", "Authorization", "Bearer secret")
		if got.status != want || (got.header.Get(allowOrigin) == site) != (origin == site) {
			t.Errorf("%s: %d, %v", origin, got.status, got.header)
		}
	}
}

func TestDrawsAsCSVHoldNoControlCharacters(t *testing.T) {
	request := modelRequest(t, "y ~ Normal(a[g], 1); a ~ Normal(0, 1)", `{"y":[1],"g":["a\u001b[2J\u0000b"]}`, `"draws":5`)
	if got := start(t).accepting("text/csv", modelFitPath, request).body; !bytes.Contains(got, []byte(`a[a\x1b[2J\x00b]`)) {
		t.Errorf("%.100q", got)
	}
}
