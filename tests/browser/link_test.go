package browser

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"bayesd/internal/handlers"
)

// link lies between the browser and the server, and can be made slow or broken.
type link struct {
	t       *testing.T
	api     atomic.Pointer[http.Handler]
	trouble atomic.Pointer[trouble]
	// held counts the requests that are waiting on it now.
	held atomic.Int32
}

// trouble befalls the requests whose paths start alike.
type trouble struct {
	prefix string
	serve  http.HandlerFunc
}

func newLink(t *testing.T) *link {
	t.Helper()
	l := &link{t: t}
	l.restart(func(*handlers.Config) {})
	return l
}

// restart puts another server behind the link.
func (l *link) restart(configure func(*handlers.Config)) {
	l.t.Helper()
	config := handlers.DefaultConfig()
	configure(&config)
	api, err := handlers.New(l.t.Context(), config, slog.New(slog.DiscardHandler))
	if err != nil {
		l.t.Fatal(err)
	}
	l.api.Store(new(http.Handler(api)))
}

func (l *link) needToken() {
	l.restart(func(config *handlers.Config) { config.Tokens = []string{token} })
}

func (l *link) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if trouble := l.trouble.Load(); trouble != nil && strings.HasPrefix(r.URL.Path, trouble.prefix) {
		trouble.serve(w, r)
		return
	}
	(*l.api.Load()).ServeHTTP(w, r)
}

// hold keeps requests waiting until they are released, or the browser hangs up.
func (l *link) hold(prefix string) (release func()) {
	released := make(chan struct{})
	l.trouble.Store(&trouble{prefix, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // only then is a hang-up noticed
		r.Body = io.NopCloser(bytes.NewReader(body))
		l.held.Add(1)
		defer l.held.Add(-1)
		select {
		case <-released:
			(*l.api.Load()).ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}})
	return func() {
		l.mend()
		close(released)
	}
}

// cut drops the connection of every request.
func (l *link) cut(prefix string) {
	l.trouble.Store(&trouble{prefix, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }})
}

// fail answers as a proxy would.
func (l *link) fail(prefix string, status int) {
	l.trouble.Store(&trouble{prefix, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<h1>Sorry</h1>", status) }})
}

// mend lets later requests through. Those that are held stay so.
func (l *link) mend() { l.trouble.Store(nil) }

func (p *page) awaitHeld(isAny bool) {
	p.t.Helper()
	p.eventually("the link's requests", func() bool { return p.link.held.Load() > 0 == isAny })
}
