package handlers

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"regexp"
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

var fileName = regexp.MustCompile(`^[\w./-]+\.(?i:csv|tsv|json|txt|r)$`)

// namesOfColumns are the fields in which pearson.r is no file's name.
var namesOfColumns = []string{"outcome", "predictor", "predictors"}

// readForm turns a multipart form into the JSON request that it stands for, so that one schema validates both.
// The tables stay as they were uploaded, and an empty one holds the place of each.
func readForm(schema contract.Schema, body []byte, boundary string) (input, error) {
	var form input
	// The reader takes a form that breaks off among a part's headers for one that has ended.
	if !bytes.Contains(body, []byte("--"+boundary+"--")) {
		return form, brokenForm()
	}
	var members [][]byte
	seen := map[string]bool{}
	reader := multipart.NewReader(bytes.NewReader(body), boundary)
	for range maxParts {
		part, err := reader.NextRawPart()
		if errors.Is(err, io.EOF) {
			form.json = slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
			return form, nil
		}
		if err != nil {
			return form, brokenForm()
		}
		name := part.FormName()
		pointer := string(jsontext.Pointer("").AppendToken(fault.Clip(name)))
		if seen[name] {
			return form, fault.At(pointer, "the form gives %s twice; keep one, and put commas between the items of a list", fault.Quote(name))
		}
		seen[name] = true
		var content bytes.Buffer
		if name == "data" { // most of the body, as a rule
			content.Grow(len(body) + bytes.MinRead)
		}
		if _, err := content.ReadFrom(part); err != nil {
			return form, brokenForm()
		}
		text, err := decodeText(content.Bytes(), pointer)
		if err != nil {
			return form, err
		}
		if part.FileName() == "" && !slices.Contains(namesOfColumns, name) && fileName.Match(text) {
			return form, fault.At(pointer, "%s holds a file's name, not its contents; with curl, write -F %s=@%s", fault.Quote(name), fault.Clip(name), fault.Clip(string(text)))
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

func brokenForm() error {
	return fault.At("", "the body is not a whole multipart form with the boundary that Content-Type gives").WithKind(fault.Malformed)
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
	case isListOfNames(property.Value) && !bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")):
		var items [][]byte
		for item := range strings.SplitSeq(string(text), ",") {
			items = append(items, quote([]byte(strings.TrimSpace(item))))
		}
		return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
	case jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)):
		return text
	}
	return quote(text)
}

func isListOfNames(schema *openapi3.Schema) bool {
	return schema.Type.Is(openapi3.TypeArray) && schema.Items.Value.Type.Is(openapi3.TypeString)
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
