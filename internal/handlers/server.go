// Package handlers takes an HTTP request, and gives the core's answer as a reply, or its refusal as a problem document.
//
// A request goes through these steps:
//
//  1. server.go routes it, observe.go logs and counts it, and access.go checks its token.
//  2. compute (endpoint.go) reads its query (query.go), chooses the reply's format (negotiate.go), and reads its body (body.go and
//     multipart.go).
//  3. post (endpoint.go) decodes the body into the endpoint's request, and calls the endpoint: a plain function from a request to a
//     reply. Those of models are in models.go, and most other files hold those of the exact routes.
//  4. reply.go writes the reply, stream.go writes it as events, or problem.go writes the error.
//
// local.go takes the same steps for the command line, with no HTTP.
package handlers

import (
	"compress/gzip"
	"context"
	"log/slog"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/klauspost/compress/gzhttp"
	"github.com/rs/cors"

	"bayesd/api"
	"bayesd/internal/budget"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/workbench"
)

// Config is what an operator may change.
type Config struct {
	budget.Limits
	MaxBodyBytes int64
	MaxBatch     int           // requests in one
	Timeout      time.Duration // of one request
	Tokens       []string      // if there are any, all but the probes, the pages and the spec need one
	CORSOrigins  []string      // those whose pages may call the API, or "*" for any
	Version      string
}

// DefaultConfig suits a server that others share, and that has 2 GiB of memory.
func DefaultConfig() Config {
	return Config{
		Limits:       budget.Limits{Cores: runtime.GOMAXPROCS(0), Memory: 1 << 30, Queue: 32, Wait: 5 * time.Second},
		MaxBodyBytes: 256 << 20, MaxBatch: 10_000, Timeout: time.Minute,
	}
}

// Server is the whole API as one http.Handler.
type Server struct {
	chi.Router
	config   Config
	log      *slog.Logger
	metrics  *metrics
	budget   *budget.Budget
	paths    []string
	schemas  map[string]contract.Schema // by path
	sharing  *cors.Cors                 // nil unless other sites may call
	draining atomic.Bool
}

// New builds the routes from the embedded OpenAPI document.
func New(ctx context.Context, config Config, log *slog.Logger) (*Server, error) {
	spec, err := contract.Load(ctx, api.Spec)
	if err != nil {
		return nil, err
	}
	s := &Server{
		Router: chi.NewRouter(), config: config, log: log, metrics: newMetrics(config.Version), schemas: map[string]contract.Schema{},
	}
	s.budget = budget.New(config.Limits, func(waited time.Duration) { s.metrics.queueWait.Observe(waited.Seconds()) })
	s.metrics.watch(s.budget)
	compress, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed), gzhttp.EnableZstd(false),
		gzhttp.ExceptContentTypes([]string{mediaEvents}))
	if err != nil {
		return nil, err
	}
	s.Use(middleware.GetHead)
	if len(config.CORSOrigins) > 0 {
		s.sharing = shareWith(config.CORSOrigins)
		s.Use(s.sharing.Handler)
	}
	for _, e := range s.endpoints() {
		schema, err := spec.Request(e.path)
		if err != nil {
			return nil, err
		}
		s.schemas[e.path] = schema
		s.Post(e.path, compress(s.observe(e.path, s.guard(s.compute(e, schema)))))
	}
	s.get("/healthz", s.health)
	s.get("/readyz", s.readiness)
	s.get("/metrics", s.guard(s.metrics.serve()))
	s.get("/openapi.yaml", serveSpec)
	pages, err := workbench.Routes()
	if err != nil {
		return nil, err
	}
	for path, page := range pages {
		s.Get(path, s.observe(pageRoute, func(w http.ResponseWriter, r *http.Request) error {
			page.ServeHTTP(w, r)
			return nil
		}))
	}

	s.paths = slices.Sorted(maps.Keys(spec.Paths.Map()))
	s.NotFound(s.observe(unmatchedRoute, func(_ http.ResponseWriter, r *http.Request) error { return s.noRoute(r.URL.Path) }))
	s.MethodNotAllowed(s.observe(unmatchedRoute, s.wrongMethod))
	return s, nil
}

// Drain turns readiness off, so that load balancers send no more work. Requests are still served.
func (s *Server) Drain() { s.draining.Store(true) }

// handler answers a request, or returns why not without having written anything.
type handler func(http.ResponseWriter, *http.Request) error

func (s *Server) get(path string, h handler) { s.Get(path, s.observe(path, h)) }

func (s *Server) noRoute(path string) error {
	return refuse(http.StatusNotFound, "there is no route "+fault.Quote(path)+" in /openapi.yaml"+fault.Suggest(path, s.paths))
}

func (s *Server) wrongMethod(w http.ResponseWriter, r *http.Request) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		if s.Match(chi.NewRouteContext(), method, r.URL.Path) {
			allowed = append(allowed, method)
		}
	}
	if slices.Contains(allowed, http.MethodGet) {
		allowed = append(allowed, http.MethodHead)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return refuse(http.StatusMethodNotAllowed, "this route takes "+fault.List(allowed, "or")+", not "+fault.Clip(r.Method))
}
