package contract

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

const maxFaults = 10

// explainer finds the places at which the validator rejects an outline. The validator's own
// messages echo whole values and schemas, and lose the place inside a oneOf.
type explainer struct {
	trueIndexes map[jsontext.Pointer][]int
	faults      []fault.Fault
}

func (e *explainer) add(at jsontext.Pointer, format string, args ...any) {
	if len(e.faults) < maxFaults {
		e.faults = append(e.faults, fault.Fault{Pointer: clip(at), Detail: fmt.Sprintf(format, args...)})
	}
}

// explain adds at least one fault if value does not match schema, until there are enough.
func (e *explainer) explain(schema *openapi3.Schema, value outline, at jsontext.Pointer) {
	found := len(e.faults)
	if found == maxFaults || schema.IsMatching(value) {
		return
	}
	switch value := value.(type) {
	case map[string]outline:
		if schema.Type.Permits(openapi3.TypeObject) {
			e.explainObject(schema, value, at)
		}
	case []outline:
		if schema.Items != nil {
			e.explainItems(schema, value, at)
		}
	}
	if len(e.faults) == found {
		e.add(at, "%s must be %s, not %s", subject(at), describe(schema), show(value))
	}
}

func (e *explainer) explainItems(schema *openapi3.Schema, items []outline, at jsontext.Pointer) {
	indexes := e.trueIndexes[at]
	for i, item := range items {
		if indexes != nil {
			i = indexes[i]
		}
		e.explain(schema.Items.Value, item, at.AppendToken(strconv.Itoa(i)))
	}
}

func (e *explainer) explainObject(schema *openapi3.Schema, members map[string]outline, at jsontext.Pointer) {
	form := closestForm(schema, members)
	// The wrong family, or format, makes every other field wrong too.
	if family, given := members["family"]; given && form.Properties["family"] != nil && !form.Properties["family"].Value.IsMatching(family) {
		e.add(at.AppendToken("family"), "family must be %s here, not %s", families(schema), show(family))
		return
	}
	if format, given := members["format"]; given && form.Properties["format"] != nil && !form.Properties["format"].Value.IsMatching(format) {
		e.add(at.AppendToken("format"), "this release reads format %s, not %s; if a newer release wrote it, upgrade this one", describe(form.Properties["format"].Value), show(format))
		return
	}
	var intended []string
	absent := slices.DeleteFunc(fieldNames(form), func(name string) bool { _, given := members[name]; return given })
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if property, known := form.Properties[name]; known {
			e.explain(property.Value, members[name], at.AppendToken(name))
			continue
		}
		if each := form.AdditionalProperties.Schema; each != nil {
			e.explain(each.Value, members[name], at.AppendToken(name))
			continue
		}
		nearest, _ := fault.Nearest(name, absent)
		intended = append(intended, nearest)
		if slices.ContainsFunc(schema.OneOf, func(other *openapi3.SchemaRef) bool { return other.Value.Properties[name] != nil }) {
			e.add(at.AppendToken(name), "%s does not go with the other fields; %s takes %s", name, subject(at), describeForms(schema))
		} else {
			e.add(at.AppendToken(name), "unknown field %s: %s takes %s%s", fault.Quote(name), subject(at), describeForms(schema), fault.Suggest(name, absent))
		}
	}
	for _, name := range form.Required {
		if _, given := members[name]; !given && !slices.Contains(intended, name) {
			property := form.Properties[name].Value
			e.add(at.AppendToken(name), "%s is required: %s", name, strings.Join(strings.Fields(describe(property)+". "+property.Description), " "))
		}
	}
}

// closestForm picks the branch of a oneOf that the caller most likely meant.
func closestForm(schema *openapi3.Schema, members map[string]outline) *openapi3.Schema {
	closest, best := schema, -1
	for _, form := range schema.OneOf {
		score := 0
		for name, value := range members {
			if property, known := form.Value.Properties[name]; known {
				score++
				if name == "family" && property.Value.IsMatching(value) {
					score += len(members)
				}
			}
		}
		if score > best {
			closest, best = form.Value, score
		}
	}
	return closest
}

// forms are the branches of a oneOf, or else the schema itself.
func forms(schema *openapi3.Schema) []*openapi3.Schema {
	if len(schema.OneOf) == 0 {
		return []*openapi3.Schema{schema}
	}
	var branches []*openapi3.Schema
	for _, branch := range schema.OneOf {
		branches = append(branches, branch.Value)
	}
	return branches
}

func families(schema *openapi3.Schema) string {
	var names []string
	for _, form := range forms(schema) {
		names = append(names, describe(form.Properties["family"].Value))
	}
	return fault.List(names, "or")
}

// fieldNames lists the required fields first, in the document's order.
func fieldNames(schema *openapi3.Schema) []string {
	names := slices.Clone(schema.Required)
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func describeForms(schema *openapi3.Schema) string {
	var descriptions []string
	for _, form := range forms(schema) {
		descriptions = append(descriptions, "{"+strings.Join(fieldNames(form), ", ")+"}")
	}
	return fault.List(descriptions, "or")
}
