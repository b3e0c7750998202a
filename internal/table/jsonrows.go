package table

import (
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

// key is one spelling of a column's name in row objects.
type key struct {
	raw    string // with its quotes and escapes
	column *Column
	cells  *jsonCells
	next   *key // what followed it last time; rows mostly repeat their order
}

// rows reads row objects: the rest of a list, which ends with ']', or JSON Lines, which end with nothing.
func (r *jsonReader) rows(end jsontext.Kind) error {
	keys := map[string]*key{}
	var start key
	row := 0
	for ; r.decoder.PeekKind() != end; row++ {
		if err := r.row(row, keys, &start); err != nil {
			return err
		}
		if err := r.table.checkSize(row+1, len(r.table.names)); err != nil {
			return err
		}
	}
	for _, k := range keys {
		k.cells.length = row
	}
	if err := r.close(); end != 0 || !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (r *jsonReader) row(row int, keys map[string]*key, previous *key) error {
	if err := r.step(); err != nil {
		return err
	}
	opening, err := r.decoder.ReadToken()
	if err != nil {
		return err
	}
	if opening.Kind() != '{' {
		refusal := fault.At(item(r.table.pointer, row),
			`row %d is not an object; send rows as [{"y": 1}, {"y": 2}] or columns as {"y": [1, 2]}`, row+1)
		refusal.Faults[0].Row = row + 1
		return refusal
	}
	for r.decoder.PeekKind() != '}' {
		name, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		k := previous.next
		if k == nil || k.raw != string(name) {
			if k = keys[string(name)]; k == nil {
				if err := r.meter.Add(columnBytes(string(name))); err != nil {
					return err
				}
				k = r.newKey(string(name))
				keys[k.raw] = k
			}
			if err := r.table.checkSize(0, len(keys)); err != nil {
				return err
			}
			previous.next = k
		}
		if k.cells.length > row {
			k.column.defect = repeatedName
			_, err = r.value()
		} else {
			err = r.cell(k.cells, row)
		}
		if err != nil {
			return err
		}
		previous = k
	}
	return r.close()
}

// newKey finds or adds the column that raw names.
func (r *jsonReader) newKey(raw string) *key {
	name, root := unquote(raw), r.table.pointer
	if c := r.table.columns[tidy(name)]; c != nil {
		return &key{raw: raw, column: c, cells: c.cells.(*jsonCells)}
	}
	cells := new(jsonCells)
	c := newColumn(r.ctx, name, cells, func(row int) string {
		switch {
		case row == wholeColumn:
			return root
		case cells.raw(row) == "":
			return item(root, row)
		}
		return member(item(root, row), name)
	})
	r.table.add(c)
	return &key{raw: raw, column: c, cells: cells}
}
