package contract

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

// subject names a place in a request as prose does: data.counts[1].
func subject(at jsontext.Pointer) string {
	if at == "" {
		return "the request"
	}
	var name strings.Builder
	for token := range at.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			name.WriteString("[" + token + "]")
		} else {
			name.WriteString("." + fault.Clip(token))
		}
	}
	return strings.TrimPrefix(name.String(), ".")
}

// describe says what a schema allows: "a whole number from 0 to 100".
func describe(schema *openapi3.Schema) string {
	var choices []string
	for _, value := range schema.Enum {
		choices = append(choices, show(value))
	}
	if choices != nil {
		return fault.List(choices, "or")
	}
	for _, kind := range schema.Type.Slice() {
		choices = append(choices, describeAs(kind, schema))
	}
	return strings.Join(choices, ", or ")
}

func describeAs(kind string, schema *openapi3.Schema) string {
	switch kind {
	case openapi3.TypeInteger:
		return "a whole number" + describeRange(schema)
	case openapi3.TypeNumber:
		return "a number" + describeRange(schema)
	case openapi3.TypeBoolean:
		return "true or false"
	case openapi3.TypeString:
		if schema.MaxLength != nil {
			return fmt.Sprintf("text of at most %d characters", *schema.MaxLength)
		}
		return "text"
	case openapi3.TypeArray:
		if schema.MinItems > 0 {
			return fmt.Sprintf("a list of at least %d", schema.MinItems)
		}
		if schema.MaxItems != nil {
			return fmt.Sprintf("a list of at most %d items", *schema.MaxItems)
		}
		return "a list"
	case openapi3.TypeObject:
		if len(schema.Properties)+len(schema.OneOf) > 0 {
			return "an object with " + describeForms(schema)
		}
		return "an object"
	default:
		return kind
	}
}

func describeRange(schema *openapi3.Schema) string {
	if schema.Min != nil && schema.Max != nil {
		return " from " + fault.Number(*schema.Min) + " to " + fault.Number(*schema.Max)
	}
	var bounds []string
	for _, bound := range []struct {
		words string
		value *float64
	}{
		{" of at least ", schema.Min},
		{" above ", schema.ExclusiveMin.Value},
		{" at most ", schema.Max},
		{" below ", schema.ExclusiveMax.Value},
	} {
		if bound.value != nil {
			bounds = append(bounds, bound.words+fault.Number(*bound.value))
		}
	}
	return strings.Join(bounds, " and")
}

// show echoes a value, briefly.
func show(value outline) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return fault.Number(value)
	case string:
		return fault.Quote(value)
	case []outline:
		if len(value) > 1 {
			return fmt.Sprintf("a list of %d", len(value))
		}
		return "a list"
	default:
		return "an object"
	}
}
