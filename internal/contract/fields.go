package contract

import (
	"reflect"
	"strings"
	"sync"
)

var fieldsByType sync.Map // reflect.Type → map[string]reflect.StructField

// Fields maps the JSON names of a struct type to its fields, those of embedded structs
// included. The caller must not change the map.
func Fields(structure reflect.Type) map[string]reflect.StructField {
	cached, _ := fieldsByType.Load(structure)
	if fields, ok := cached.(map[string]reflect.StructField); ok {
		return fields
	}
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(structure) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			fields[name] = field
		}
	}
	fieldsByType.Store(structure, fields)
	return fields
}

// Member returns the fields of a struct type that stands for one member of a JSON object.
func Member(t reflect.Type) (name, value reflect.StructField, ok bool) {
	if t.Kind() != reflect.Struct {
		return name, value, false
	}
	for field := range t.Fields() {
		switch field.Tag.Get("member") {
		case "name":
			name = field
		case "value":
			value = field
		}
	}
	return name, value, name.Type != nil && value.Type != nil
}
