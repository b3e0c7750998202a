package table

import (
	"context"
	"errors"
	"slices"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

func readCSV(ctx context.Context, s scanner, pointer string, exact map[int]bool) (*Table, error) {
	t := &Table{pointer: pointer}
	records := sample(ctx, s)
	if len(records) == 0 {
		return nil, t.noHeader(ctx, s)
	}
	if s.separator != ' ' && mayBeSpaced(records) {
		return nil, t.Errorf("line %d, %s, is ambiguous: its spaces may separate columns or thousands; "+
			"put commas between the columns, or take the spaces out of the numbers", lineAt(s.text, records[1].start), fault.Quote(records[1].fields[0]))
	}
	if hasRowNames(s, records) {
		records[0].fields = slices.Insert(records[0].fields, 0, "")
	}
	records = records[findHeader(ctx, records):]
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	header := records[0]
	if isData(records) {
		return nil, t.Errorf("line %d holds data, but the table must start with a header; add a line that names the columns",
			lineAt(s.text, header.start))
	}
	names := columnNames(records)
	s.offset = header.end
	rows := rowReader{table: t, scanner: s, header: header, named: len(names)}
	bounds, err := rows.readAll(ctx)
	if err != nil {
		return nil, err
	}
	sheet := newSheet(ctx, s, len(names), bounds)
	sheet.exact = exact
	meter := budget.NewMeter(ctx, "its data")
	for i, name := range names {
		if name == "" {
			continue
		}
		if err := meter.Add(columnBytes(name)); err != nil {
			return nil, err
		}
		c := newColumn(ctx, name, sheetColumn{sheet, i}, func(int) string { return pointer })
		c.sheet = sheet
		t.add(c)
	}
	return t, nil
}

// noHeader says why the top of a file has no record.
func (t *Table) noHeader(ctx context.Context, s scanner) error {
	var bounds []uint32
	for line := 0; !s.done(); line++ {
		err := interrupted(ctx, line)
		if err != nil {
			return err
		}
		if bounds, err = s.record(bounds[:0]); err != nil {
			return t.unreadable(s.text, bounds, err)
		}
	}
	return t.Errorf("the file is empty; it should start with a line that names the columns")
}

// unreadable words the scanner's error about the last cell of bounds.
func (t *Table) unreadable(text string, bounds []uint32, err error) error {
	if errors.Is(err, errTooWide) {
		return t.tooLarge(MaxColumns, "columns")
	}
	return t.Errorf("line %d: %v; a cell that holds a quote goes in quotes, with its own doubled",
		lineAt(text, int(bounds[len(bounds)-1])), err)
}

// rowReader reads the rows under a header.
type rowReader struct {
	table   *Table
	scanner scanner
	header  record
	named   int // cells up to the header's last name
	// padded is the width of the first row. Some programs end every row with a
	// separator, but not the header.
	padded int
}

// readAll returns the bounds of the named cells, row after row.
func (r *rowReader) readAll(ctx context.Context) ([]uint32, error) {
	s := &r.scanner
	capacity := r.capacity()
	if err := budget.Spend(ctx, 4*capacity, "its data"); err != nil {
		return nil, err
	}
	bounds := make([]uint32, 0, capacity)
	var record []uint32
	rows, rowsToLastValue := 0, 0
	// With one column, an empty line is the only way to write an empty cell.
	keepBlank := r.named == 1
	for step, checked := 0, 0; !s.done(); step++ {
		if step-checked >= rowsPerCheck/r.named {
			if checked = step; ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		var err error
		if record, err = s.record(record[:0]); err != nil {
			return nil, r.table.unreadable(s.text, record, err)
		}
		blank := isBlank(s.text, record)
		switch {
		case blank && !keepBlank:
			continue
		case !blank && !r.fits(record):
			return nil, r.ragged(record, rows)
		}
		rows++
		if err := r.table.checkSize(rows, r.named); err != nil {
			return nil, err
		}
		if bounds = append(bounds, record[:r.named+1]...); !blank {
			rowsToLastValue = rows
		}
	}
	return bounds[:rowsToLastValue*(r.named+1)], nil
}

// capacity is room for all bounds if each line is a row, as far as the limits allow.
func (r *rowReader) capacity() int {
	rest := r.scanner.text[r.scanner.offset:]
	rows := min(lineAt(rest, len(rest)), len(rest)/r.named, MaxRows, MaxCells/r.named) + 1
	return rows * (r.named + 1)
}

// fits is whether a row's cells surely stand under their own names.
func (r *rowReader) fits(bounds []uint32) bool {
	width := len(bounds) - 1
	if r.padded == 0 {
		r.padded = width
	}
	if width <= r.header.width() {
		return width >= r.named
	}
	return width == r.padded && isBlank(r.scanner.text, bounds[r.header.width():])
}

func (r *rowReader) ragged(bounds []uint32, row int) error {
	text, width := r.scanner.text, len(bounds)-1
	content := text[bounds[0] : bounds[width]-1]
	advice := "give every row a cell for each column, and delete notes under the table"
	switch {
	case width > r.header.width() && r.scanner.separator == ',':
		advice = "name every column, and put a cell that holds a comma in quotes"
	case width > r.header.width():
		advice = "name every column, and put a cell that holds the separator in quotes"
	}
	cells := "cells"
	if width == 1 {
		cells = "cell"
	}
	err := r.table.Errorf("line %d, %s, has %d %s but the header on line %d has %d; %s", lineAt(text, int(bounds[0])),
		fault.Quote(content), width, cells, lineAt(text, r.header.start), r.header.width(), advice)
	err.Faults[0].Row = row + 1
	return err
}
