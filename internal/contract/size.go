package contract

import "reflect"

// TextSize is the bytes that the strings of a reply take once they are written.
func TextSize(reply any) int { return textSize(reflect.ValueOf(reply)) }

func textSize(v reflect.Value) (size int) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return QuotedSize(v.String())
	case kind == reflect.Pointer && !v.IsNil():
		return textSize(v.Elem())
	case kind == reflect.Struct:
		if name, value, isMember := Member(v.Type()); isMember {
			return textSize(v.FieldByIndex(name.Index)) + textSize(v.FieldByIndex(value.Index))
		}
		for _, field := range Ordered(v.Type()) {
			if value, written := field.In(v); written {
				size += textSize(value)
			}
		}
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Float64:
		for i := range v.Len() {
			size += textSize(v.Index(i))
		}
	}
	return size
}

// QuotedSize is the most bytes that text takes in JSON.
func QuotedSize[Text string | []byte](text Text) int {
	size := len(text)
	for i := range len(text) {
		switch b := text[i]; {
		case b == '"' || b == '\\' || b == '\n':
			size++
		case b < ' ':
			size += len(`u001b`)
		}
	}
	return size
}
