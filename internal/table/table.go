// Package table reads CSV and JSON into named columns. It pays the request's budget for what it allocates.
//
// Reading only finds where the cells are. A column is interpreted, as numbers or as
// labels, when it is first asked for, so one that no model names costs little and may
// hold anything. That later work also stops when the context of the read is done.
package table

import (
	"context"
	"maps"
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bayesd/internal/fault"
)

// Limits on a table. MaxCells counts missing cells too.
const (
	MaxRows    = 10_000_000
	MaxColumns = 50_000
	MaxCells   = 50_000_000

	maxBytes = math.MaxInt32 // so that an offset takes four bytes
)

const (
	defaultPointer = "/data"
	rowsPerCheck   = 4096 // between looks at the context
)

const repeatedName = "more than one column has this name; rename or remove the others"

// Table is a list of named columns. The zero value and a nil *Table are empty.
type Table struct {
	pointer string
	names   []string
	columns map[string]*Column
}

// New makes a table of the given columns.
func New(columns ...*Column) *Table {
	t := new(Table)
	for _, c := range columns {
		t.add(c)
	}
	return t
}

// With is a copy of the table, in which the column replaces that of its name.
func (t *Table) With(c *Column) *Table {
	if t == nil || t.columns == nil {
		return New(c)
	}
	changed := &Table{t.pointer, t.names, maps.Clone(t.columns)}
	changed.columns[c.Name] = c
	return changed
}

func (t *Table) add(c *Column) {
	if first, found := t.columns[c.Name]; found {
		first.defect = repeatedName
		return
	}
	if t.columns == nil {
		t.columns = map[string]*Column{}
	}
	t.columns[c.Name] = c
	t.names = append(t.names, c.Name)
}

// Names lists the columns in order, each once. The caller must not change the list.
func (t *Table) Names() []string {
	if t == nil {
		return nil
	}
	return t.names
}

// Column returns the named column, or nil if there is none. It is an error if several
// columns have that name, or its rows cannot be matched with the others'.
func (t *Table) Column(name string) (*Column, error) {
	if t == nil {
		return nil, nil
	}
	c := t.columns[tidy(name)]
	if c != nil && c.defect != "" {
		return nil, c.Errorf(wholeColumn, "%s", c.defect)
	}
	return c, nil
}

// Errorf refuses the table as a whole.
func (t *Table) Errorf(format string, args ...any) *fault.Error {
	if t == nil || t.pointer == "" {
		return fault.At(defaultPointer, format, args...)
	}
	return fault.At(t.pointer, format, args...)
}

// CheckSize refuses a table, at the pointer, that would be past the limits.
func CheckSize(pointer string, rows, columns int) error {
	return (&Table{pointer: pointer}).checkSize(rows, columns)
}

func (t *Table) checkSize(rows, columns int) error {
	switch {
	case rows > MaxRows:
		return t.tooLarge(MaxRows, "rows")
	case columns > MaxColumns:
		return t.tooLarge(MaxColumns, "columns")
	case int64(rows)*int64(columns) > MaxCells:
		return t.tooLarge(MaxCells, "cells, missing ones included")
	}
	return nil
}

func (t *Table) tooLarge(limit int, what string) error {
	return t.Errorf("a table may have at most %d %s", limit, what).WithKind(fault.TooLarge)
}

// interrupted returns the context's error, but looks only every so many steps.
func interrupted(ctx context.Context, step int) error {
	if step%rowsPerCheck != 0 {
		return nil
	}
	return ctx.Err()
}

// tidy gives a name or a label the form in which it is compared. The result is a copy,
// so that it does not keep a whole file in memory.
func tidy(text string) string {
	return strings.Clone(norm.NFC.String(trim(text)))
}
