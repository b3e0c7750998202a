package contract

import (
	"math"
	"reflect"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Append writes a reply as JSON. It follows the json tags' names and omitzero, and differs from
// a general encoder as the API requires:
//
//   - NaN and infinity are null, and a nil slice is an empty list;
//   - a slice of structs with a field tagged member:"name" and one tagged member:"value" is an
//     object whose members keep their order.
//
// A general encoder can be taught these rules, but then takes a quarter of an exact request's time.
func Append(text []byte, reply any) []byte {
	value := reflect.ValueOf(reply)
	return writerOf(value.Type())(text, value)
}

type writer func(text []byte, value reflect.Value) []byte

var writers sync.Map // reflect.Type → writer

func writerOf(t reflect.Type) writer {
	cached, _ := writers.Load(t)
	w, ok := cached.(writer)
	if !ok {
		w = newWriter(t)
		writers.Store(t, w)
	}
	return w
}

func newWriter(t reflect.Type) writer {
	switch t.Kind() {
	case reflect.Float64:
		return func(text []byte, v reflect.Value) []byte { return appendFigure(text, v.Float()) }
	case reflect.Int:
		return func(text []byte, v reflect.Value) []byte { return strconv.AppendInt(text, v.Int(), 10) }
	case reflect.Uint64:
		return func(text []byte, v reflect.Value) []byte { return strconv.AppendUint(text, v.Uint(), 10) }
	case reflect.Bool:
		return func(text []byte, v reflect.Value) []byte { return strconv.AppendBool(text, v.Bool()) }
	case reflect.String:
		return func(text []byte, v reflect.Value) []byte { return appendString(text, v.String()) }
	case reflect.Pointer:
		target := writerOf(t.Elem())
		return func(text []byte, v reflect.Value) []byte {
			if v.IsNil() {
				return append(text, "null"...)
			}
			return target(text, v.Elem())
		}
	case reflect.Slice:
		switch t {
		case reflect.TypeFor[Draws]():
			return writeDraws
		case reflect.TypeFor[Raw](), reflect.TypeFor[ID]():
			return func(text []byte, v reflect.Value) []byte { return append(text, v.Bytes()...) }
		}
		if name, value, ok := Member(t.Elem()); ok {
			write := writerOf(value.Type)
			return sequenceWriter('{', '}', func(text []byte, v reflect.Value) []byte {
				return write(append(appendString(text, v.FieldByIndex(name.Index).String()), ':'), v.FieldByIndex(value.Index))
			})
		}
		return sequenceWriter('[', ']', writerOf(t.Elem()))
	case reflect.Struct:
		return structWriter(t)
	default:
		panic("contract: no JSON form for " + t.String())
	}
}

func appendFigure(text []byte, x float64) []byte {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return append(text, "null"...)
	case x == 0: // of either sign
		return append(text, '0')
	default:
		return jsontext.AppendFloat(text, x, 64)
	}
}

func appendString(text []byte, s string) []byte {
	text, _ = jsontext.AppendQuote(text, s) // bytes that are not UTF-8 become U+FFFD
	return text
}

func sequenceWriter(opening, closing byte, item writer) writer {
	return func(text []byte, v reflect.Value) []byte {
		text = append(text, opening)
		for i := range v.Len() {
			if i > 0 {
				text = append(text, ',')
			}
			text = item(text, v.Index(i))
		}
		return append(text, closing)
	}
}

func structWriter(t reflect.Type) writer {
	type member struct {
		Field
		key   []byte
		write writer
	}
	var members []member
	for _, field := range Ordered(t) {
		members = append(members, member{field, append(appendString(nil, field.Name), ':'), writerOf(field.Type)})
	}
	return func(text []byte, v reflect.Value) []byte {
		text = append(text, '{')
		empty := len(text)
		for i := range members {
			m := &members[i]
			field, written := m.In(v)
			if !written {
				continue
			}
			if len(text) > empty {
				text = append(text, ',')
			}
			text = m.write(append(text, m.key...), field)
		}
		return append(text, '}')
	}
}
