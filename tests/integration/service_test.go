// Package integration tests the service through its real router. Every reply is validated
// against the OpenAPI document.
package integration

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/api"
	"bayesd/internal/contract"
	"bayesd/internal/handlers"
)

// value is decoded JSON of any shape, as the validator takes it.
type value = any

var spec = sync.OnceValue(func() contract.Contract {
	loaded, err := contract.Load(context.Background(), api.Spec)
	if err != nil {
		panic(err)
	}
	return loaded
})

// service is the server under test. It fails the test for any reply that breaks the spec.
type service struct {
	*handlers.Server
	t testing.TB
}

func start(t testing.TB) service {
	return startWith(t, handlers.DefaultConfig(), io.Discard)
}

func startWith(t testing.TB, config handlers.Config, log io.Writer) service {
	t.Helper()
	server, err := handlers.New(t.Context(), config, slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	if err != nil {
		t.Fatal(err)
	}
	return service{server, t}
}

func (s service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	got := s.do(r)
	maps.Copy(w.Header(), got.header)
	w.WriteHeader(got.status)
	_, _ = w.Write(got.body)
}

type reply struct {
	status   int
	header   http.Header
	body     []byte
	document value
}

func (s service) get(path string) reply {
	s.t.Helper()
	return s.do(httptest.NewRequest(http.MethodGet, path, nil))
}

// post takes headers as names and values in turn.
func (s service) post(path, body string, headers ...string) reply {
	s.t.Helper()
	r := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return s.do(r)
}

// answer posts a request that must succeed.
func (s service) answer(path, body string) reply {
	s.t.Helper()
	got := s.post(path, body)
	if got.status != http.StatusOK {
		s.t.Fatalf("%s %.300s: status %d: %s", path, body, got.status, got.body)
	}
	return got
}

func (s service) do(r *http.Request) reply {
	s.t.Helper()
	recorder := httptest.NewRecorder()
	s.Server.ServeHTTP(recorder, r)
	got := reply{status: recorder.Code, header: recorder.Header(), body: recorder.Body.Bytes()}

	mediaType := got.header.Get("Content-Type")
	media := specified(r, got.status).Content.Get(mediaType)
	if media == nil {
		s.t.Errorf("%s: the spec has no %s for status %d", r.URL.Path, mediaType, got.status)
		return got
	}
	if strings.HasSuffix(mediaType, "json") {
		if err := json.Unmarshal(got.body, &got.document); err != nil {
			s.t.Errorf("%s: %v", r.URL.Path, err)
		} else if err := media.Schema.Value.VisitJSON(got.document); err != nil {
			s.t.Errorf("%s: the reply breaks the spec: %.600v", r.URL.Path, err)
		}
	}
	return got
}

func specified(r *http.Request, status int) *openapi3.Response {
	if item := spec().Paths.Value(r.URL.Path); item != nil && item.Operations()[r.Method] != nil && status == http.StatusOK {
		return item.Operations()[r.Method].Responses.Status(status).Value
	}
	return spec().Components.Responses["Problem"].Value
}

// missing is what at gives for a pointer that leads nowhere.
type missing struct{}

func (r reply) at(pointer string) value {
	v := r.document
	for token := range jsontext.Pointer(pointer).Tokens() {
		found := false
		switch container := v.(type) {
		case map[string]value:
			v, found = container[token]
		case []value:
			if i, err := strconv.Atoi(token); err == nil && i < len(container) {
				v, found = container[i], true
			}
		}
		if !found {
			return missing{}
		}
	}
	return v
}

// decodeAt reads the part of a reply at pointer as a T.
func decodeAt[T any](t testing.TB, r reply, pointer string) T {
	t.Helper()
	var part T
	if err := json.Unmarshal([]byte(encode(t, r.at(pointer))), &part); err != nil {
		t.Fatalf("%s in %.300s: %v", pointer, r.body, err)
	}
	return part
}

func encode(t testing.TB, v value) string {
	t.Helper()
	text, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (r reply) mentions(word string) bool {
	quoted, _ := jsontext.AppendQuote(nil, word)
	return bytes.Contains(r.body, quoted[1:len(quoted)-1])
}
