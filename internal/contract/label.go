package contract

import (
	"bytes"
	"slices"
)

// Name is text, or a number as it was written.
type Name string

func (name *Name) read(r *reader) (outline, error) {
	var id ID
	scalar, err := id.read(r)
	*name = Name(id)
	if text, isText := scalar.(string); isText {
		*name = Name(text)
	}
	return scalar, err
}

// ID is text or a number that is given back exactly as it came, with all the digits of a long one.
type ID Raw

func (id *ID) read(r *reader) (outline, error) {
	if kind := r.decoder.PeekKind(); kind != '"' && kind != '0' {
		r.dropped = true
		return r.shallow()
	}
	from := r.decoder.InputOffset()
	scalar, err := r.shallow()
	if err == nil {
		*id = slices.Clone(bytes.TrimLeft(r.text[from:r.decoder.InputOffset()], ": \t\r\n"))
	}
	return scalar, err
}
