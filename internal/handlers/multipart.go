package handlers

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"regexp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/budget"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/table"
	"bayesd/internal/unpack"
)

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

const maxParts = 1000

var fileName = regexp.MustCompile(`^[\w./-]+\.(?i:csv|tsv|jsonl?|txt|r|gz|xlsx|parquet)$`)

// namesOfColumns are the fields in which pearson.r, as a column or its label, is no file's name.
var namesOfColumns = []string{"outcome", "predictor", "predictors", "groups", "event"}

// part is one of a form's.
type part struct {
	unpack.File
	name   string
	isFile bool
}

func readParts(ctx context.Context, body unpack.File, boundary string) (parts []part, err error) {
	// The reader takes a form that breaks off among a part's headers for one that has ended.
	if !bytes.Contains(body.Content, []byte("--"+boundary+"--")) {
		return nil, brokenForm()
	}
	// The parts are copied end to end.
	if err := budget.Spend(ctx, len(body.Content), "its body"); err != nil {
		return nil, err
	}
	defer budget.Release(ctx, len(body.Content))
	reader := multipart.NewReader(bytes.NewReader(body.Content), boundary)
	contents := bytes.NewBuffer(make([]byte, 0, len(body.Content)+bytes.MinRead))
	for range maxParts {
		next, err := reader.NextRawPart()
		if errors.Is(err, io.EOF) {
			return parts, nil
		}
		start := contents.Len()
		if err == nil {
			_, err = contents.ReadFrom(next)
		}
		if err != nil {
			return nil, brokenForm()
		}
		parts = append(parts, part{name: next.FormName(), isFile: next.FileName() != "", File: unpack.File{
			Content: slices.Clip(contents.Bytes()[start:]), Charset: parameterOf(next.Header.Get("Content-Type"), "charset"),
			Pointer: string(jsontext.Pointer("").AppendToken(fault.Clip(next.FormName()))), Limit: body.Limit,
		}})
	}
	return nil, fault.At("", "a form may have at most %d parts", maxParts).WithKind(fault.TooLarge)
}

// readForm turns a multipart form into the JSON request that it stands for, so that one schema validates both.
// The tables stay as they were uploaded, and an empty one holds the place of each.
func readForm(ctx context.Context, schema contract.Schema, body unpack.File, boundary string) (form input, err error) {
	parts, err := readParts(ctx, body, boundary)
	if err != nil {
		return form, err
	}
	return formOf(ctx, schema, parts)
}

func formOf(ctx context.Context, schema contract.Schema, parts []part) (form input, err error) {
	var names []string
	texts := map[string][][]byte{}
	for _, p := range parts {
		property := schema.Properties[p.name]
		switch {
		case len(p.Content) == 0 && !p.isFile && property != nil && !slices.Contains(schema.Required, p.name):
			continue // a field of a page that was left blank
		case texts[p.name] == nil:
			names = append(names, p.name)
		case property == nil || !property.Value.Type.Is(openapi3.TypeArray):
			return form, fault.At(p.Pointer, "the form gives %s twice; keep one", fault.Quote(p.name))
		}
		text, err := form.take(ctx, p, property != nil)
		if err != nil {
			return form, err
		}
		texts[p.name] = append(texts[p.name], text)
	}
	members := make([][]byte, len(names))
	for i, name := range names {
		members[i] = slices.Concat(quote([]byte(name)), []byte(":"), fieldValue(schema.Properties[name], texts[name]))
	}
	form.json = enclose("{", members, "}")
	return form, nil
}

// take keeps a part that is a table, and returns the text that stands for it. Of any other part it returns the text.
func (form *input) take(ctx context.Context, p part, isKnown bool) ([]byte, error) {
	switch {
	case !p.isFile && !slices.Contains(namesOfColumns, p.name) && fileName.Match(p.Content):
		return nil, fault.At(p.Pointer, "%s holds a file's name, not its contents; with curl, write -F %s=@%s",
			fault.Quote(p.name), fault.Clip(p.name), fault.Clip(string(p.Content)))
	case isKnown && p.name == "data":
		form.uploads = append(form.uploads, p.File)
		return []byte("{}"), nil
	case isKnown && p.name == "predict" && !isPredictObject(p.Content):
		p.Pointer += "/data"
		form.uploads = append(form.uploads, p.File)
		return []byte(`{"data":{}}`), nil
	}
	// The text is quoted, in which a byte may become six, and then joined to its name and to the others.
	const copies = 3
	if err := budget.Spend(ctx, copies*contract.QuotedSize(p.Content), "its form"); err != nil {
		return nil, err
	}
	return p.Text(ctx)
}

func enclose(opening string, items [][]byte, closing string) []byte {
	return slices.Concat([]byte(opening), bytes.Join(items, []byte(",")), []byte(closing))
}

func brokenForm() error {
	return fault.At("", "the body is not a whole multipart form with the boundary that Content-Type gives").WithKind(fault.Malformed)
}

// isPredictObject tells the JSON request's {"data": …} from a file of new rows.
func isPredictObject(text []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(text, []byte("\uFEFF"))))
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return false
	}
	name, err := decoder.ReadToken()
	return err == nil && name.String() == "data"
}

// fieldValue is the JSON that a field's parts stand for. Only a list has more than one.
func fieldValue(property *openapi3.SchemaRef, texts [][]byte) []byte {
	isWholeList := len(texts) == 1 && bytes.HasPrefix(bytes.TrimSpace(texts[0]), []byte("["))
	if property == nil || !property.Value.Type.Is(openapi3.TypeArray) || isWholeList {
		return scalarValue(property, texts[0])
	}
	itemSchema := property.Value.Items
	// A name that has a part to itself may hold a comma.
	if itemSchema.Value.Type.Is(openapi3.TypeString) && (len(texts) == 1 || itemSchema.Value.Enum != nil) {
		texts = bytes.SplitN(bytes.Join(texts, []byte(",")), []byte(","), table.MaxColumns)
	}
	items := make([][]byte, len(texts))
	for i, text := range texts {
		items[i] = scalarValue(itemSchema, bytes.TrimSpace(text))
	}
	return enclose("[", items, "]")
}

// scalarValue makes a string of text that is not what the schema wants, for the validator to refuse by name.
func scalarValue(property *openapi3.SchemaRef, text []byte) []byte {
	if property != nil && !property.Value.Type.Is(openapi3.TypeString) &&
		jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)) {
		return text
	}
	return quote(text)
}

func quote(text []byte) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // bytes that are not UTF-8 become U+FFFD
	return quoted
}

func attach(ctx context.Context, request takesUploads, uploads []unpack.File) (err error) {
	for i, file := range uploads {
		uploads[i] = unpack.File{} // so that its bytes can be collected once they are unpacked
		if request.tableAt(file.Pointer).Table, err = file.Table(ctx); err != nil {
			return err
		}
	}
	return nil
}
