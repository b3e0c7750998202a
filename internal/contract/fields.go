package contract

import (
	"reflect"
	"slices"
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

// Field is a member of a reply's object.
type Field struct {
	reflect.StructField
	Name     string // in JSON
	Optional bool   // left out when zero
}

// Ordered lists a struct type's Fields as they are written.
func Ordered(structure reflect.Type) (fields []Field) {
	for name, field := range Fields(structure) {
		fields = append(fields, Field{field, name, strings.HasSuffix(field.Tag.Get("json"), ",omitzero")})
	}
	slices.SortFunc(fields, func(a, b Field) int { return slices.Compare(a.Index, b.Index) })
	return fields
}

// In is the field's value in a struct, unless it is left out: as optional and zero, or as part of an embedded pointer that
// is nil. FieldByIndexErr would spend a twentieth of an exact request on wording its errors.
func (f *Field) In(structure reflect.Value) (value reflect.Value, written bool) {
	value = structure
	for _, i := range f.Index {
		if value = reflect.Indirect(value); !value.IsValid() {
			return value, false
		}
		value = value.Field(i)
	}
	return value, !f.Optional || !value.IsZero()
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

// Forms returns the fields of a struct type that stands for a list or an object. It has just those two, tagged form:"array" and
// form:"object", and the second is a slice of Members.
func Forms(t reflect.Type) (array, object reflect.StructField, ok bool) {
	if t.Kind() != reflect.Struct || t.NumField() != 2 {
		return array, object, false
	}
	array, object = t.Field(0), t.Field(1)
	return array, object, array.Tag.Get("form") == "array" && object.Tag.Get("form") == "object"
}
