package handlers

import (
	"bytes"
	"context"
	"mime"
	"net/http"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bayesd/internal/budget"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

const mediaForm = "multipart/form-data"

// readInput takes any body but a form as JSON, since curl -d calls that application/x-www-form-urlencoded.
func (s *Server) readInput(ctx context.Context, w http.ResponseWriter, r *http.Request, schema contract.Schema) (in input, err error) {
	body, err := s.readBody(ctx, w, r)
	if err == nil {
		err = admitBody(ctx, body)
	}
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

// admitBody asks for what parsing a body will take, judged by its size and punctuation. The constants are measured
// for the costliest uses of each: the copies that decoding makes, a cell of a table that is read both as a number and as a
// label, and an object with its outline.
func admitBody(ctx context.Context, body []byte) error {
	const perByte, perCell, perObject, mostObjects, timePerByte = 2, 40, 700, 300_000, 20 * time.Nanosecond
	cells := 0
	for _, separator := range []byte(",;\t\n\r") {
		cells += bytes.Count(body, []byte{separator})
	}
	objects := min(bytes.Count(body, []byte("{")), mostObjects) // beyond that they are a table's rows, which are not kept
	if err := budget.Spend(ctx, perByte*len(body)+perCell*cells+perObject*objects, "its data"); err != nil {
		return err
	}
	return budget.Admit(ctx, time.Duration(len(body))*timePerByte)
}

// decodeText turns UTF-8, or UTF-16 with a byte-order mark, into plain UTF-8.
func decodeText(raw []byte, pointer string) ([]byte, error) {
	// After a UTF-8 mark, BOMOverride would pass on anything unchecked.
	unmarked := bytes.TrimPrefix(raw, []byte("\uFEFF"))
	text, read, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), unmarked)
	read += len(raw) - len(unmarked)
	if err != nil {
		return nil, fault.At(pointer, "byte %d, on line %d, is not UTF-8; save the file as text in UTF-8, which a spreadsheet calls \"CSV UTF-8\"", read+1, bytes.Count(text, []byte("\n"))+1).WithKind(fault.Malformed)
	}
	return text, nil
}
