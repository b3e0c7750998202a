package workbench

import (
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
)

func TestEveryFileIsServedUnderAStrictPolicy(t *testing.T) {
	routes, err := Routes()
	if err != nil {
		t.Fatal(err)
	}
	delete(routes, "/docs/")
	types := map[string]string{"": "text/html", ".js": "/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	for route, handler := range routes {
		got, again, request := httptest.NewRecorder(), httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, route, nil)
		handler.ServeHTTP(got, request)
		policy := got.Header().Get("Content-Security-Policy")
		if got.Code != http.StatusOK || got.Body.Len() == 0 || !strings.HasPrefix(policy, "default-src 'none'; script-src 'self';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: status %d, policy %q", route, got.Code, policy)
		}
		mediaType, _, _ := mime.ParseMediaType(got.Header().Get("Content-Type"))
		if want, matters := types[path.Ext(route)]; matters && !strings.HasSuffix(mediaType, want) {
			t.Errorf("%s is %s", route, mediaType)
		}
		request.Header.Set("If-None-Match", got.Header().Get("Etag"))
		if handler.ServeHTTP(again, request); again.Code != http.StatusNotModified {
			t.Errorf("%s is sent again to a browser that has it", route)
		}
	}
}
