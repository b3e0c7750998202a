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
