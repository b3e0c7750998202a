package handlers

import (
	"context"
	"mime"
	"net/http"
	"strings"

	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/unpack"
)

const mediaForm = "multipart/form-data"

// readInput takes any body but a form as JSON, since curl -d calls that application/x-www-form-urlencoded.
func (s *Server) readInput(
	ctx context.Context, w http.ResponseWriter, r *http.Request, schema contract.Schema,
) (in input, err error) {
	contentType := r.Header.Get("Content-Type")
	isForm := strings.HasPrefix(strings.ToLower(contentType), mediaForm)
	if isForm && !schema.TakesForm {
		return in, refuse(http.StatusUnsupportedMediaType, "this route takes JSON, not a form; use curl -d, not -F")
	}
	isGzip, err := isGzipped(w, r)
	if err != nil {
		return in, err
	}
	body := unpack.File{Limit: int(s.config.MaxBodyBytes)}
	if body.Content, err = s.readBody(ctx, w, r); err != nil {
		return in, err
	}
	if isGzip {
		if body, err = body.Gunzip(ctx); err != nil {
			return in, err
		}
	}
	if isForm {
		return readForm(ctx, schema, body, parameterOf(contentType, "boundary")) // with none, reading the form fails
	}
	body.Charset = parameterOf(contentType, "charset")
	in.json, err = body.Text(ctx)
	return in, err
}

func parameterOf(contentType, name string) string {
	if !strings.Contains(contentType, ";") { // as a rule, and parsing would show in the time of an exact route
		return ""
	}
	_, parameters, _ := mime.ParseMediaType(contentType)
	return parameters[name]
}

// isGzipped refuses any other coding.
func isGzipped(w http.ResponseWriter, r *http.Request) (bool, error) {
	switch coding := strings.Join(r.Header.Values("Content-Encoding"), ", "); strings.ToLower(coding) {
	case "", "identity":
		return false, nil
	case "gzip", "x-gzip":
		return true, nil
	default:
		w.Header().Set("Accept-Encoding", "gzip")
		return false, refuse(http.StatusUnsupportedMediaType,
			"the only Content-Encoding that this server reads is gzip, not "+fault.Quote(coding))
	}
}
