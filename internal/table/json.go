package table

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

const maxDepth = 32

// ReadJSON reads the decoder's next value: an object of columns and bare constants, or a
// list of row objects. A column is a list or, as pandas writes it, an object by row. Pointers in errors start from where the decoder stands. The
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
	r := newJSONReader(ctx, decoder, prefix+string(decoder.StackPointer()))
	switch opening {
	case '{':
		err = r.columns()
	case '[':
		err = r.rows(']')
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
	meter   budget.Meter
	// mostKeys is the most that the decoder has had to remember at once, to find any that are repeated.
	mostKeys int
	// rowKeys is a hash of the keys of the first column that has them.
	rowKeys uint64
}

func newJSONReader(ctx context.Context, decoder *jsontext.Decoder, pointer string) *jsonReader {
	return &jsonReader{ctx: ctx, decoder: decoder, table: &Table{pointer: pointer}, meter: budget.NewMeter(ctx, "its data")}
}

// remember pays for the decoder's memory of so many keys.
func (r *jsonReader) remember(keys int) error {
	const bytesPerKey = 120
	if keys <= r.mostKeys {
		return nil
	}
	r.mostKeys = keys
	return r.meter.Add(bytesPerKey)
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
	for depth, keys := r.decoder.StackDepth(), 0; ; {
		if _, err := r.decoder.ReadToken(); err != nil {
			return nil, err
		}
		if within, tokens := r.decoder.StackIndex(r.decoder.StackDepth()); within == '{' && tokens%2 == 1 {
			keys++
		}
		switch now := r.decoder.StackDepth(); {
		case now == depth:
			return jsontext.Value{byte(next)}, nil
		case now > maxDepth:
			return nil, r.table.Errorf("JSON may nest at most %d deep", maxDepth).WithKind(fault.TooLarge)
		}
		if err := cmp.Or(r.step(), r.remember(keys)); err != nil {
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
		if err := cmp.Or(r.table.checkSize(0, count), r.meter.Add(columnBytes(name.String()))); err != nil {
			return err
		}
		cells := new(jsonCells)
		c := listColumn(r.ctx, r.table.pointer, name.String(), cells)
		switch r.decoder.PeekKind() {
		case '[':
			// Columns tend to be alike, so the last one's size saves growing this one.
			cells.ends = make([]uint32, 0, previous.length)
			cells.text.Grow(previous.text.Len() + previous.text.Len()/16)
			err = r.list(cells, MaxCells-total)
		case '{':
			err = r.keyedColumn(c, cells, MaxCells-total)
		default:
			c.Bare, err = true, r.cell(cells, 0)
		}
		previous, total = cells, total+cells.length
		if err != nil {
			return err
		}
		r.table.add(c)
	}
	return r.close()
}

func (r *jsonReader) cell(cells *jsonCells, row int) error {
	value, err := r.value()
	if err != nil {
		return err
	}
	const offsets, roomToGrow = 6, 2
	if err := r.meter.Add(roomToGrow * (len(value) + offsets)); err != nil {
		return err
	}
	cells.add(row, value)
	return nil
}

// checkRow is called before a row of a column for which the table has so many cells to spare.
func (r *jsonReader) checkRow(row, spare int) error {
	switch {
	case row == MaxRows:
		return r.table.tooLarge(MaxRows, "rows")
	case row >= spare:
		return r.table.tooLarge(MaxCells, "cells")
	}
	return nil
}

func (r *jsonReader) list(cells *jsonCells, spare int) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for row := 0; r.decoder.PeekKind() != ']'; row++ {
		if err := r.checkRow(row, spare); err != nil {
			return err
		}
		if err := r.cell(cells, row); err != nil {
			return err
		}
	}
	return r.close()
}
