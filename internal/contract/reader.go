package contract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"reflect"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// Limits on the shape of any request.
const (
	MaxDepth      = 32
	MaxListLength = 10_000_000 // a List of observations
	maxItems      = 100_000    // of any other list, or of an object

	maxUnknownFields = 5 // of one object; the rest add nothing to the refusal
)

// What reading takes, with the outline and the room to grow.
const (
	bytesPerValue  = 64
	bytesPerObject = 400
	bytesPerName   = 120 // which the decoder remembers
)

// outline is JSON as kin-openapi takes it: nil, bool, float64, string, []outline or
// map[string]outline.
type outline = any

// custom is a type that reads itself, and chooses what the validator sees of it.
type custom interface {
	read(r *reader) (outline, error)
}

// reader fills Go values from JSON. A value of the wrong type is no error here: it goes
// into the outline, so that the validator can say what would be right.
type reader struct {
	ctx     context.Context
	text    []byte
	decoder *jsontext.Decoder
	ticks   int
	meter   budget.Meter
	dropped bool // some value had no place in the Go value
	// trueIndexes maps the pointer of each shortened list to the true indexes of its items.
	trueIndexes map[jsontext.Pointer][]int
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

func newReader(ctx context.Context, text []byte, options jsontext.Options) *reader {
	decoder, _ := decoders.Get().(*jsontext.Decoder)
	decoder.Reset(bytes.NewBuffer(text), options)
	return &reader{ctx: ctx, text: text, decoder: decoder, meter: budget.NewMeter(ctx, "its data")}
}

// release gives the decoder back, without its hold on the text.
func (r *reader) release() {
	r.decoder.Reset(new(bytes.Buffer))
	decoders.Put(r.decoder)
}

// document reads the whole text into what target points to.
func (r *reader) document(target any) (outline, error) {
	document, err := r.value(reflect.ValueOf(target).Elem())
	if err != nil {
		return nil, r.refusal(err)
	}
	if rest := bytes.TrimLeft(r.decoder.UnreadBuffer(), " \t\r\n"); len(rest) > 0 {
		return nil, r.malformed(len(r.text)-len(rest), "", "more follows the end of the request")
	}
	return document, nil
}

func (r *reader) value(target reflect.Value) (outline, error) {
	if err := r.meter.Add(bytesPerValue + 2*int(target.Type().Size())); err != nil {
		return nil, err
	}
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	if c, ok := reflect.TypeAssert[custom](target.Addr()); ok {
		return c.read(r)
	}
	switch next := r.decoder.PeekKind(); {
	case (next == '[' || next == '{') && hasForms(target.Type()):
		array, object, _ := Forms(target.Type())
		if next == '[' {
			return r.array(target.FieldByIndex(array.Index))
		}
		return r.namedItems(target.FieldByIndex(object.Index))
	case next == '{' && target.Kind() == reflect.Struct:
		return r.object(target)
	case next == '[' && target.Kind() == reflect.Slice:
		return r.array(target)
	}
	scalar, err := r.shallow()
	r.dropped = !assign(target, scalar) || r.dropped
	return scalar, err
}

func assign(target reflect.Value, scalar outline) bool {
	number, isNumber := scalar.(float64)
	switch {
	case isNumber && target.CanFloat():
		target.SetFloat(number)
	case isNumber && target.CanInt():
		target.SetInt(int64(number))
	case isNumber && target.CanUint():
		target.SetUint(uint64(number))
	case reflect.ValueOf(scalar).Kind() == target.Kind() && (target.Kind() == reflect.String || target.Kind() == reflect.Bool):
		target.Set(reflect.ValueOf(scalar).Convert(target.Type()))
	default:
		return false
	}
	return true
}

func (r *reader) object(target reflect.Value) (outline, error) {
	fields := Fields(target.Type())
	members := map[string]outline{}
	unknown := 0
	return members, r.members(func(name string) (err error) {
		if _, repeated := members[name]; repeated {
			return &jsontext.SyntacticError{JSONPointer: r.decoder.StackPointer(), Err: jsontext.ErrDuplicateName}
		}
		if field, ok := fields[name]; ok {
			members[name], err = r.value(target.FieldByIndex(field.Index))
			return err
		}
		r.dropped = true
		value, err := r.shallow()
		if unknown++; unknown <= maxUnknownFields {
			members[name] = value
		}
		return err
	})
}

func (r *reader) array(target reflect.Value) (outline, error) {
	items := []outline{}
	target.Set(reflect.MakeSlice(target.Type(), 0, 0))
	err := r.items(maxItems, func(i int) error {
		target.Grow(1)
		target.SetLen(i + 1)
		item, err := r.value(target.Index(i))
		items = append(items, item)
		return err
	})
	return items, err
}

func hasForms(t reflect.Type) bool {
	_, _, ok := Forms(t)
	return ok
}

// namedItems reads an object into a slice of Members.
func (r *reader) namedItems(target reflect.Value) (outline, error) {
	nameField, valueField, _ := Member(target.Type().Elem())
	members := map[string]outline{}
	return members, r.members(func(name string) (err error) {
		target.Grow(1)
		target.SetLen(target.Len() + 1)
		item := target.Index(target.Len() - 1)
		item.FieldByIndex(nameField.Index).SetString(name)
		members[name], err = r.value(item.FieldByIndex(valueField.Index))
		return err
	})
}

// members reads an object, calling read at the value of each member.
func (r *reader) members(read func(name string) error) error {
	if err := r.meter.Add(bytesPerObject); err != nil {
		return err
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for {
		name, err := r.decoder.ReadToken()
		if err != nil || name.Kind() == '}' {
			return err
		}
		text := name.String()
		if err := cmp.Or(r.tick(), r.meter.Add(bytesPerName+2*len(text))); err != nil {
			return err
		}
		if err := read(text); err != nil {
			return err
		}
	}
}

// items reads an array of up to limit items, calling read at each.
func (r *reader) items(limit int, read func(i int) error) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for i := 0; r.decoder.PeekKind() != ']'; i++ {
		if i == limit {
			return fault.At(string(r.decoder.StackPointer().Parent()), "a list here may have at most %d items", limit).WithKind(fault.TooLarge)
		}
		if err := r.tick(); err != nil {
			return err
		}
		if err := read(i); err != nil {
			return err
		}
	}
	_, err := r.decoder.ReadToken()
	return err
}

// shallow reads a scalar, or passes over an object or array and returns an empty one.
func (r *reader) shallow() (outline, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '0':
		return r.number(token)
	case '"':
		text := token.String()
		return text, r.meter.Add(len(text))
	case 't', 'f':
		return token.Bool(), nil
	case '{':
		return map[string]outline{}, r.skipRest()
	case '[':
		return []outline{}, r.skipRest()
	default:
		return nil, nil
	}
}

func (r *reader) number(token jsontext.Token) (float64, error) {
	x, err := token.Float()
	if err != nil {
		return 0, fault.At(string(r.decoder.StackPointer()), "%s is too large for a 64-bit number", fault.Clip(token.String()))
	}
	return x, nil
}

// skipRest passes over what is left of the object or array that was just opened.
func (r *reader) skipRest() error {
	for depth := r.decoder.StackDepth(); r.decoder.StackDepth() >= depth; {
		if r.decoder.StackDepth() > MaxDepth {
			return fault.At(clip(r.decoder.StackPointer()), "JSON may nest at most %d deep", MaxDepth).WithKind(fault.TooLarge)
		}
		if _, err := r.decoder.ReadToken(); err != nil {
			return err
		}
		if within, _ := r.decoder.StackIndex(r.decoder.StackDepth()); within == '{' {
			if err := r.meter.Add(bytesPerName / 2); err != nil { // a name or its value
				return err
			}
		}
		if err := r.tick(); err != nil {
			return err
		}
	}
	return nil
}

// tick looks at the context at the first item, and now and then after it. It bounds objects too, since the decoder
// remembers all their names.
func (r *reader) tick() error {
	if r.ticks++; r.ticks%4096 != 1 {
		return nil
	}
	for depth := 1; depth <= r.decoder.StackDepth(); depth++ {
		if kind, tokens := r.decoder.StackIndex(depth); kind == '{' && tokens/2 > maxItems {
			return fault.At("", "an object may have at most %d members", maxItems).WithKind(fault.TooLarge)
		}
	}
	return r.ctx.Err()
}

// refusal words the decoder's errors for the caller.
func (r *reader) refusal(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return fault.At("", "the body is empty; send a JSON object").WithKind(fault.Malformed)
	case !isSyntax:
		return err
	case errors.Is(err, jsontext.ErrDuplicateName):
		return fault.At(clip(syntax.JSONPointer), "%s is given twice; keep one", fault.Quote(syntax.JSONPointer.LastToken()))
	case errors.Is(err, io.ErrUnexpectedEOF):
		return r.malformed(len(r.text), syntax.JSONPointer, "it ends before a bracket or quote is closed")
	default:
		return r.malformed(int(syntax.ByteOffset), syntax.JSONPointer, syntax.Err.Error())
	}
}

func (r *reader) malformed(offset int, pointer jsontext.Pointer, cause string) error {
	before := r.text[:min(offset, len(r.text))]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return fault.At(clip(pointer), "not valid JSON at line %d, column %d: %s", line, column, cause).WithKind(fault.Malformed)
}

// clip keeps a pointer made of a caller's names to a size fit for a reply.
func clip(pointer jsontext.Pointer) string {
	var clipped jsontext.Pointer
	for token := range pointer.Tokens() {
		clipped = clipped.AppendToken(fault.Clip(token))
	}
	return string(clipped)
}
