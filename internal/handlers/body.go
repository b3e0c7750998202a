package handlers

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

const mediaForm = "multipart/form-data"

// readInput takes any body but a form as JSON, since curl -d calls that application/x-www-form-urlencoded.
func (s *Server) readInput(w http.ResponseWriter, r *http.Request, schema contract.Schema) (in input, err error) {
	body, err := s.readBody(w, r)
	if err != nil {
		return in, err
	}
	contentType := r.Header.Get("Content-Type")
	if !strings.HasPrefix(strings.ToLower(contentType), mediaForm) {
		in.json, err = decodeText(body, "")
		return in, err
	}
	if !schema.TakesForm {
		return in, refuse(http.StatusUnsupportedMediaType, "this route takes JSON, not a form; use curl -d, not -F")
	}
	_, parameters, _ := mime.ParseMediaType(contentType) // with no boundary, reading the form fails
	return readForm(schema, body, parameters["boundary"])
}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	tooLarge := func() error {
		return fault.At("", "the body is larger than the limit of %d bytes", s.config.MaxBodyBytes).WithKind(fault.TooLarge)
	}
	if r.ContentLength > s.config.MaxBodyBytes {
		return nil, tooLarge()
	}
	var body bytes.Buffer
	body.Grow(int(r.ContentLength) + bytes.MinRead)
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, s.config.MaxBodyBytes))
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return nil, tooLarge()
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "the body did not arrive in time")
	case err != nil:
		return nil, fault.At("", "the body broke off after %d bytes", body.Len()).WithKind(fault.Malformed)
	}
	return body.Bytes(), nil
}

// decodeText turns UTF-8, or UTF-16 with a byte-order mark, into plain UTF-8.
func decodeText(raw []byte, pointer string) ([]byte, error) {
	// After a UTF-8 mark, BOMOverride would pass on anything unchecked.
	unmarked := bytes.TrimPrefix(raw, []byte("\uFEFF"))
	text, read, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), unmarked)
	read += len(raw) - len(unmarked)
	if err != nil {
		return nil, fault.At(pointer, "byte %d, on line %d, is not UTF-8; save the text as UTF-8", read+1, bytes.Count(text, []byte("\n"))+1).WithKind(fault.Malformed)
	}
	return text, nil
}
