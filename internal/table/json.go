package table

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

const maxDepth = 32

// ReadJSON reads the decoder's next value: an object of columns and bare constants, or a
// list of row objects. Pointers in errors start from where the decoder stands. The
// decoder's own errors are returned as they are.
func ReadJSON(ctx context.Context, decoder *jsontext.Decoder) (*Table, error) {
	return readJSON(ctx, decoder, "")
}

// readJSON puts prefix before the decoder's pointers.
func readJSON(ctx context.Context, decoder *jsontext.Decoder, prefix string) (*Table, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	opening := token.Kind()
	r := jsonReader{ctx: ctx, decoder: decoder, table: &Table{pointer: prefix + string(decoder.StackPointer())}}
	switch opening {
	case '{':
		err = r.columns()
	case '[':
		err = r.rows()
	default:
		err = r.table.Errorf("the data must be an object of columns or a list of row objects")
	}
	if err != nil {
		return nil, err
	}
	return r.table, nil
}

type jsonReader struct {
	ctx     context.Context
	decoder *jsontext.Decoder
	table   *Table
	steps   int
}

// step is called for each value, to stop a read that is not wanted or will not fit.
func (r *jsonReader) step() error {
	if r.steps++; r.decoder.InputOffset() > maxBytes {
		return r.table.tooLarge(maxBytes, "bytes")
	}
	return interrupted(r.ctx, r.steps-1)
}

// close reads the bracket that ends an object or a list.
func (r *jsonReader) close() error {
	_, err := r.decoder.ReadToken()
	return err
}

// value reads a scalar, or passes over a list or an object and returns its first bracket.
func (r *jsonReader) value() (jsontext.Value, error) {
	if err := r.step(); err != nil {
		return nil, err
	}
	next := r.decoder.PeekKind()
	if next != '[' && next != '{' {
		return r.decoder.ReadValue()
	}
	for depth := r.decoder.StackDepth(); ; {
		if _, err := r.decoder.ReadToken(); err != nil {
			return nil, err
		}
		switch now := r.decoder.StackDepth(); {
		case now == depth:
			return jsontext.Value{byte(next)}, nil
		case now > maxDepth:
			return nil, r.table.Errorf("JSON may nest at most %d deep", maxDepth).WithKind(fault.TooLarge)
		}
		if err := r.step(); err != nil {
			return nil, err
		}
	}
}

// columns reads the rest of an object of columns.
func (r *jsonReader) columns() error {
	previous, total := new(jsonCells), 0
	for count := 1; r.decoder.PeekKind() != '}'; count++ {
		name, err := r.decoder.ReadToken()
		if err != nil {
			return err
		}
		if err := r.table.checkSize(0, count); err != nil {
			return err
		}
		cells := new(jsonCells)
		c := listColumn(r.ctx, r.table.pointer, name.String(), cells)
		if c.Bare = r.decoder.PeekKind() != '['; c.Bare {
			err = r.cell(cells, 0)
		} else {
			// Columns tend to be alike, so the last one's size saves growing this one.
			cells.ends = make([]uint32, 0, previous.length)
			cells.text.Grow(previous.text.Len() + previous.text.Len()/16)
			err = r.list(cells, MaxCells-total)
			previous, total = cells, total+cells.length
		}
		if err != nil {
			return err
		}
		r.table.add(c)
	}
	return r.close()
}

func (r *jsonReader) cell(cells *jsonCells, row int) error {
	value, err := r.value()
	if err == nil {
		cells.add(row, value)
	}
	return err
}

// list reads a column for which the table has so many cells to spare.
func (r *jsonReader) list(cells *jsonCells, spare int) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for row := 0; r.decoder.PeekKind() != ']'; row++ {
		switch row {
		case MaxRows:
			return r.table.tooLarge(MaxRows, "rows")
		case spare:
			return r.table.tooLarge(MaxCells, "cells")
		}
		if err := r.cell(cells, row); err != nil {
			return err
		}
	}
	return r.close()
}
