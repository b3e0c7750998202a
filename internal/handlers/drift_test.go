package handlers

import (
	"log/slog"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"

	"bayesd/api"
	"bayesd/internal/contract"
	"bayesd/internal/workbench"
)

func loadSpec(t *testing.T) contract.Contract {
	t.Helper()
	spec, err := contract.Load(t.Context(), api.Spec)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestRoutesAreThoseOfTheSpec(t *testing.T) {
	server, err := New(t.Context(), DefaultConfig(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	pages, err := workbench.Routes()
	if err != nil {
		t.Fatal(err)
	}
	var routed, specified []string
	for path := range pages {
		specified = append(specified, "GET "+path)
	}
	err = chi.Walk(server.Router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routed = append(routed, method+" "+route)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for path, item := range loadSpec(t).Paths.Map() {
		for method := range item.Operations() {
			specified = append(specified, method+" "+path)
		}
	}
	slices.Sort(routed)
	slices.Sort(specified)
	if !slices.Equal(routed, specified) {
		t.Errorf("routed %v\nspecified %v", routed, specified)
	}
}

func TestWireTypesAreThoseOfTheSpec(t *testing.T) {
	spec := loadSpec(t)
	for _, e := range new(Server).endpoints() {
		operation := spec.Paths.Value(e.path).Post
		compareShape(t, e.path+" request", e.request, operation.RequestBody.Value.Content.Get(mediaJSON).Schema.Value)
		compareShape(t, e.path+" reply", e.reply, operation.Responses.Status(http.StatusOK).Value.Content.Get(mediaJSON).Schema.Value)
	}
	compareShape(t, "problem", reflect.TypeFor[problem](), spec.Components.Schemas["Problem"].Value)
	compareShape(t, "status", reflect.TypeFor[status](), spec.Components.Schemas["Status"].Value)
}

// shape is everything that a schema allows, over all its branches.
type shape struct {
	types         []string
	properties    map[string][]*openapi3.Schema
	items, values []*openapi3.Schema
	boundedLength bool
}

func (s *shape) add(schema *openapi3.Schema) {
	s.types = append(s.types, schema.Type.Slice()...)
	s.boundedLength = s.boundedLength || schema.MaxItems != nil || schema.MinItems > 0
	for name, property := range schema.Properties {
		s.properties[name] = append(s.properties[name], property.Value)
	}
	if schema.Items != nil {
		s.items = append(s.items, schema.Items.Value)
	}
	if values := schema.AdditionalProperties.Schema; values != nil {
		s.values = append(s.values, values.Value)
	}
	for _, branch := range slices.Concat(schema.OneOf, schema.AllOf) {
		s.add(branch.Value)
	}
}

func compareShape(t *testing.T, place string, goType reflect.Type, schemas ...*openapi3.Schema) {
	t.Helper()
	s := shape{properties: map[string][]*openapi3.Schema{}}
	for _, schema := range schemas {
		s.add(schema)
	}
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	var holds []string
	array, object, hasForms := contract.Forms(goType)
	switch kind := goType.Kind(); {
	case goType == reflect.TypeFor[contract.Table](), goType == reflect.TypeFor[contract.Raw]():
		holds = []string{"object", "array"}
	case goType == reflect.TypeFor[contract.Name](), goType == reflect.TypeFor[contract.ID]():
		holds = []string{"string", "number"}
	case hasForms:
		holds = []string{"array", "object"}
		compareShape(t, place+"/*", array.Type.Elem(), s.items...)
		_, value, _ := contract.Member(object.Type.Elem())
		compareShape(t, place+"/*", value.Type, s.values...)
	case goType == reflect.TypeFor[contract.Flags]():
		holds = []string{"array", "boolean", "integer"}
	case goType == reflect.TypeFor[contract.Numbers]():
		holds = []string{"array", "number", "integer"}
		compareShape(t, place+"/*", goType.Elem(), s.items...)
		if s.boundedLength {
			t.Errorf("%s: the validator sees too few items of a %v to check its length", place, goType)
		}
	case kind == reflect.Slice:
		if _, value, ok := contract.Member(goType.Elem()); ok {
			holds = []string{"object"}
			compareShape(t, place+"/*", value.Type, s.values...)
		} else {
			holds = []string{"array"}
			compareShape(t, place+"/*", goType.Elem(), s.items...)
		}
	case kind == reflect.Struct:
		holds = []string{"object"}
		fields := contract.Fields(goType)
		if got, want := slices.Sorted(maps.Keys(fields)), slices.Sorted(maps.Keys(s.properties)); !slices.Equal(got, want) {
			t.Errorf("%s: Go has %v, the spec %v", place, got, want)
			return
		}
		for name, field := range fields {
			compareShape(t, place+"/"+name, field.Type, s.properties[name]...)
		}
	default:
		holds = scalarTypes[kind]
	}
	if len(s.types) == 0 {
		t.Errorf("%s: the spec gives no type", place)
	}
	for _, allowed := range s.types {
		if allowed != "null" && !slices.Contains(holds, allowed) {
			t.Errorf("%s: a Go %v cannot hold the spec's %s", place, goType, allowed)
		}
	}
}

var scalarTypes = map[reflect.Kind][]string{
	reflect.Float64: {"number", "integer"},
	reflect.Int:     {"integer"},
	reflect.Uint64:  {"integer"},
	reflect.String:  {"string"},
	reflect.Bool:    {"boolean"},
}
