package table

import (
	"context"
	"fmt"
	"iter"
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

	ctx      context.Context // that of the read
	cells    cells
	defect   string // why it cannot be used at all, if it cannot
	pointer  func(row int) string
	sheet    *sheet // nil unless the column is from a CSV
	isNew    bool   // it holds new rows for a fit
	expected Style  // that of the fitted rows
	found    struct {
		sync.Mutex
		Style
	}

	numbers func() ([]float64, error)
	labels  func() (Labels, error)
	isText  func() bool
	census  func() census
	holds   func() Contents
}

// columnBytes is what a column takes apart from its cells.
func columnBytes(name string) int { return 1200 + 3*len(name) }

func newColumn(ctx context.Context, name string, cells cells, pointer func(row int) string) *Column {
	c := &Column{Name: tidy(name), ctx: ctx, cells: cells, pointer: pointer}
	c.numbers = sync.OnceValues(c.readNumbers)
	c.labels = sync.OnceValues(c.readLabels)
	c.isText = sync.OnceValue(c.holdsText)
	c.census = sync.OnceValue(c.takeCensus)
	c.holds = sync.OnceValue(c.findContents)
	return c
}

func (c *Column) readNumbers() ([]float64, error) {
	values, err := c.allocate()
	if err != nil {
		return nil, err
	}
	read, err := c.read(values)
	if err != nil {
		return nil, err
	}
	c.found.Lock()
	defer c.found.Unlock()
	read.style.Codes = c.found.Codes // which only its labels show
	c.found.Style = read.style
	return values, nil
}

// filled yields the cells that are not missing, with their rows. It stops early if the context of the read is done.
func (c *Column) filled() iter.Seq2[int, cell] {
	count, rowOf := c.Len(), func(i int) int { return i }
	if stored, isJSON := c.cells.(*jsonCells); isJSON { // whose absent keys take no time either
		count, rowOf = len(stored.ends), stored.rowOf
	}
	return func(yield func(int, cell) bool) {
		for i := 0; i < count && interrupted(c.ctx, i) == nil; i++ {
			row := rowOf(i)
			if cell := c.cells.at(row); cell.kind != missing && !yield(row, cell) {
				return
			}
		}
	}
}

// texts yields the cells that are not missing among numbers or dates.
func (c *Column) texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, cell := range c.filled() {
			if !isGap(cell.text) && !yield(cell.text) {
				return
			}
		}
	}
}

// isExact is whether the column's points are surely decimal ones, as those of a workbook's numbers are.
func (c *Column) isExact() bool {
	column, isSheet := c.cells.(sheetColumn)
	return isSheet && column.sheet.exact[column.index]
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

// WithNumbers is a column of the same name and kind, with other Numbers.
func (c *Column) WithNumbers(values []float64) *Column {
	other := FromNumbers(c.Name, values)
	if c.IsDates() {
		other.expected.Dates = PlainDates
	}
	return other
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

// Numbers reads the column as numbers. NaN is missing, yes and no are 1 and 0, and a date is its Days.
func (c *Column) Numbers() ([]float64, error) { return c.numbers() }

// Labels reads the column as groups.
func (c *Column) Labels() (Labels, error) { return c.labels() }

// IsText is whether some cell is text, and none is a bare number. Its text may still be read as numbers, as $5 may.
func (c *Column) IsText() bool { return c.isText() }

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
