package table

import (
	"context"
	"fmt"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

const wholeColumn = -1

// Column is a named list of values. Its methods are safe for concurrent use, and the
// slices that they return are shared: the caller must not change them.
type Column struct {
	Name string
	Bare bool // a single JSON value, not a list

	cells    cells
	repeated bool
	pointer  func(row int) string
	sheet    *sheet // nil unless the column is from a CSV

	numbers func() ([]float64, error)
	labels  func() (Labels, error)
	isText  func() bool
}

func newColumn(ctx context.Context, name string, cells cells, pointer func(row int) string) *Column {
	c := &Column{Name: tidy(name), cells: cells, pointer: pointer}
	c.numbers = sync.OnceValues(func() ([]float64, error) { return c.readNumbers(ctx) })
	c.labels = sync.OnceValues(func() (Labels, error) { return c.readLabels(ctx) })
	c.isText = sync.OnceValue(c.holdsText)
	return c
}

// listColumn makes a column that stands under key in the object at root.
func listColumn(ctx context.Context, root, key string, cells cells) *Column {
	var c *Column
	c = newColumn(ctx, key, cells, func(row int) string {
		if row == wholeColumn || c.Bare {
			return member(root, key)
		}
		return item(member(root, key), row)
	})
	return c
}

// FromNumbers makes a column that keeps values. NaN is missing.
func FromNumbers(name string, values []float64) *Column {
	c := listColumn(context.Background(), defaultPointer, name, numberCells(values))
	c.numbers = func() ([]float64, error) { return values, nil }
	c.isText = func() bool { return false }
	return c
}

// FromLabels makes a column that keeps values. The empty string is missing.
func FromLabels(name string, values []string) *Column {
	return listColumn(context.Background(), defaultPointer, name, labelCells(values))
}

// Constant makes a bare value.
func Constant(name string, value float64) *Column {
	c := FromNumbers(name, []float64{value})
	c.Bare = true
	return c
}

// Len is the number of rows, which is 1 for a bare value.
func (c *Column) Len() int { return c.cells.len() }

// Numbers reads the column as numbers. NaN is missing; true and false are 1 and 0.
func (c *Column) Numbers() ([]float64, error) { return c.numbers() }

// Labels reads the column as groups.
func (c *Column) Labels() (Labels, error) { return c.labels() }

// IsText is whether the column holds labels: some cell is text, and none is a number.
func (c *Column) IsText() bool { return c.isText() }

func (c *Column) holdsText() bool {
	found := false
	for row := range c.Len() {
		cell := c.cells.at(row)
		if !cell.mayBeNumber() {
			found = found || cell.kind == quoted
			continue
		}
		if isNumber(cell.text) {
			return false
		}
		_, isWord := parseWord(cell.text)
		found = found || !isWord
	}
	return found
}

// Errorf refuses the value in a row, counted from 0, or with −1 the whole column.
func (c *Column) Errorf(row int, format string, args ...any) *fault.Error {
	if row < 0 || row >= c.Len() {
		row = wholeColumn
	}
	place := "column " + fault.Quote(c.Name)
	if row != wholeColumn {
		place += ", " + c.describeRow(row)
	}
	err := fault.At(c.pointer(row), "%s: %s", place, fmt.Sprintf(format, args...))
	err.Faults[0].Row = row + 1
	return err
}

func (c *Column) describeRow(row int) string {
	if c.sheet == nil {
		return fmt.Sprintf("row %d", row+1)
	}
	return fmt.Sprintf("row %d (line %d)", row+1, c.sheet.line(row))
}

func member(pointer, key string) string {
	return string(jsontext.Pointer(pointer).AppendToken(fault.Clip(key)))
}

func item(pointer string, index int) string {
	return pointer + "/" + strconv.Itoa(index)
}
