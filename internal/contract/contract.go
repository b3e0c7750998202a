// Package contract reads JSON requests, holds them to the OpenAPI document, and writes replies.
//
// A body is parsed once. That one pass fills a typed Go value and builds the generic
// outline that kin-openapi validates, in which long lists are cut down to the few
// items that decide whether all are valid.
package contract

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

// Contract is a loaded OpenAPI document.
type Contract struct {
	*openapi3.T
}

// Load parses and checks an OpenAPI document.
func Load(ctx context.Context, spec []byte) (Contract, error) {
	document, err := openapi3.NewLoader().LoadFromData(spec)
	if err != nil {
		return Contract{}, fmt.Errorf("loading the API document: %w", err)
	}
	if err := document.Validate(ctx); err != nil {
		return Contract{}, fmt.Errorf("checking the API document: %w", err)
	}
	return Contract{document}, nil
}

// Request returns the schema of the JSON body that is posted to path.
func (c Contract) Request(path string) (Schema, error) {
	item := c.Paths.Value(path)
	if item == nil || item.Post == nil {
		return Schema{}, fmt.Errorf("the API document has no POST %s", path)
	}
	content := item.Post.RequestBody.Value.Content
	offers := slices.Sorted(maps.Keys(item.Post.Responses.Status(200).Value.Content))
	return Schema{content["application/json"].Schema.Value, content["multipart/form-data"] != nil, offers}, nil
}

// Schema is the shape of one request.
type Schema struct {
	*openapi3.Schema
	// TakesForm means that the same request may come as multipart/form-data.
	TakesForm bool
	// Offers are the media types of the reply, application/json first.
	Offers []string
}

// Decode parses the JSON in body and validates it. What the caller got wrong is
// reported as a *fault.Error.
func Decode[Request any](ctx context.Context, schema Schema, body []byte) (*Request, error) {
	request := new(Request)
	_, holdsRaw := any(request).(interface{ holdsRaw() })
	r := newReader(ctx, body, jsontext.AllowDuplicateNames(holdsRaw))
	defer r.release()
	document, err := r.document(request)
	if err != nil {
		return nil, err
	}
	if !schema.IsMatching(document) {
		e := explainer{trueIndexes: r.trueIndexes}
		e.explain(schema.Schema, document, "")
		return nil, &fault.Error{Faults: e.faults}
	}
	if r.dropped {
		return nil, fmt.Errorf("%T cannot hold a request that the API document allows", request)
	}
	return request, nil
}
