// Package workbench holds the pages for people: the workbench itself, and the API reference.
// They are static files, and call only the public API.
package workbench

import (
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strings"

	swagger "github.com/swaggest/swgui/v5/static"
	"github.com/vearutop/statigz"

	"bayesd/examples"
)

//go:embed static
var static embed.FS

const (
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
	// Plots are shown as images, in which nothing can run, and no string may be parsed as HTML.
	workbenchPolicy = policy + "img-src 'self' blob:; require-trusted-types-for 'script'; trusted-types 'none'"
	// Swagger UI's own index page needs inline scripts, so only its bundle and style sheet are used.
	referencePolicy = policy + "img-src 'self' data:"
)

// Routes maps the path of each file to what serves it.
func Routes() (map[string]http.Handler, error) {
	own, swaggerUI, gallery := statigz.FileServer(static), statigz.FileServer(swagger.FS), statigz.FileServer(examples.Gallery)
	routes := map[string]http.Handler{
		"/":                            serve(own, "static/workbench.html", workbenchPolicy),
		"/docs":                        serve(own, "static/reference.html", referencePolicy),
		"/docs/":                       http.RedirectHandler("/docs", http.StatusMovedPermanently),
		"/static/swagger-ui-bundle.js": serve(swaggerUI, "swagger-ui-bundle.js", referencePolicy),
		"/static/swagger-ui.css":       serve(swaggerUI, "swagger-ui.css", referencePolicy),
	}
	addAll := func(prefix string, files fs.FS, server http.Handler) error {
		return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasSuffix(name, ".html") {
				routes[path.Join(prefix, name)] = serve(server, name, workbenchPolicy)
			}
			return err
		})
	}
	return routes, errors.Join(addAll("/", static, own), addAll("/static/examples", examples.Gallery, gallery))
}

func serve(files http.Handler, name, policy string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache") // checked by its ETag, so that a page never outlives its server's version
		r = r.Clone(r.Context())
		r.URL.Path = "/" + name
		files.ServeHTTP(w, r)
	})
}
