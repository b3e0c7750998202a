package handlers

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// upload is a table that came as a file, and the pointer of its place in the request.
type upload struct {
	pointer string
	text    []byte
}

// takesUploads is a request with room for uploaded tables.
type takesUploads interface {
	// tableAt returns nil if no table goes at the pointer.
	tableAt(pointer string) *contract.Table
}

func (w *withData) tableAt(pointer string) *contract.Table {
	if pointer == "/data" {
		return &w.Data
	}
	return nil
}

func (r *fitRequest) tableAt(pointer string) *contract.Table {
	if pointer == "/predict/data" {
		return &r.Predict.Data
	}
	return r.checkRequest.tableAt(pointer)
}

const maxParts = 64

// readForm turns a multipart form into the JSON request that it stands for, so that one schema validates both.
// The tables stay as they were uploaded, and an empty one holds the place of each.
func readForm(schema contract.Schema, body []byte, boundary string) (input, error) {
	var form input
	var members [][]byte
	reader := multipart.NewReader(bytes.NewReader(body), boundary)
	for range maxParts {
		part, err := reader.NextRawPart()
		if errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && len(members) > 0 {
			form.json = slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
			return form, nil
		}
		var content bytes.Buffer
		if err == nil {
			if part.FormName() == "data" {
				content.Grow(len(body) + bytes.MinRead)
			}
			_, err = content.ReadFrom(part)
		}
		if err != nil {
			return form, fault.At("", "the body is not a whole multipart form with the boundary that Content-Type gives").WithKind(fault.Malformed)
		}
		name := part.FormName()
		pointer := string(jsontext.Pointer("").AppendToken(fault.Clip(name)))
		text, err := decodeText(content.Bytes(), pointer)
		if err != nil {
			return form, err
		}
		var value []byte
		switch {
		case name == "data" && schema.Properties[name] != nil:
			value, form.uploads = []byte("{}"), append(form.uploads, upload{pointer, text})
		case name == "predict" && schema.Properties[name] != nil && !isPredictObject(text):
			value, form.uploads = []byte(`{"data":{}}`), append(form.uploads, upload{pointer + "/data", text})
		default:
			value = fieldValue(schema.Properties[name], text)
		}
		members = append(members, slices.Concat(quote([]byte(name)), []byte(":"), value))
	}
	return form, fault.At("", "a form may have at most %d parts", maxParts).WithKind(fault.TooLarge)
}

// isPredictObject tells the JSON request's {"data": …} from a file of new rows.
func isPredictObject(text []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return false
	}
	name, err := decoder.ReadToken()
	return err == nil && name.String() == "data"
}

// fieldValue is the JSON that a field's text stands for. Text that is not what the schema wants becomes a
// string, for the validator to refuse by name.
func fieldValue(property *openapi3.SchemaRef, text []byte) []byte {
	switch {
	case property == nil || property.Value.Type.Is(openapi3.TypeString):
	case jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)):
		return text
	case property.Value.Type.Is(openapi3.TypeArray) && property.Value.Items.Value.Type.Is(openapi3.TypeString):
		var items [][]byte
		for item := range strings.SplitSeq(string(text), ",") {
			items = append(items, quote([]byte(strings.TrimSpace(item))))
		}
		return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
	}
	return quote(text)
}

func quote(text []byte) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // bytes that are not UTF-8 become U+FFFD
	return quoted
}

func attach(ctx context.Context, request takesUploads, uploads []upload) (err error) {
	for _, u := range uploads {
		if request.tableAt(u.pointer).Table, err = table.Read(ctx, u.text, u.pointer); err != nil {
			return err
		}
	}
	return nil
}
