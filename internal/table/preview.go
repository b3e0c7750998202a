package table

import (
	"context"
	"errors"
	"math"
	"slices"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// Preview shows how a table is read.
type Preview struct {
	Rows    int             `json:"rows"` // of its longest column
	Columns []ColumnPreview `json:"columns"`
}

// ColumnPreview shows how a column is read.
type ColumnPreview struct {
	Name string `json:"name"`
	// Holds is "other" if the column cannot be read as what it seems to hold, and then Problem says why.
	Holds   Contents `json:"holds"`
	Missing int      `json:"missing"`
	First   []string `json:"first"` // empty where missing
	Problem string   `json:"problem,omitzero"`
	Note    string   `json:"note,omitzero"`
}

const previewRows = 5

// Preview reads every column, and keeps only its first rows.
func (t *Table) Preview(ctx context.Context) (*Preview, error) {
	const bytesPerColumn = 2 << 10 // its census, its first rows and its problem
	p := new(Preview)
	for _, name := range t.Names() {
		if err := budget.Spend(ctx, bytesPerColumn, "its preview"); err != nil {
			return nil, err
		}
		c := t.columns[name]
		shown, err := c.preview()
		if _, defect := t.Column(name); defect != nil {
			err = defect
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal {
			shown = c.previewAsWritten()
			shown.Holds, shown.Problem = "other", refusal.Error()
		}
		p.Rows, p.Columns = max(p.Rows, c.Len()), append(p.Columns, shown)
	}
	return p, nil
}

func (c *Column) preview() (ColumnPreview, error) {
	if c.Holds() == HoldsLabels {
		for row, cell := range c.filled() {
			if cell.kind == nested {
				return ColumnPreview{}, c.notAValue(row)
			}
		}
		return c.previewAsWritten(), c.checkTotals()
	}
	first := slices.Repeat([]float64{math.NaN()}, min(c.Len(), previewRows))
	read, err := c.read(first)
	shown := ColumnPreview{Name: c.Name, Holds: c.Holds(), Missing: c.Len() - read.values, First: make([]string, len(first)), Note: c.Doubt()}
	for row, x := range first {
		switch {
		case math.IsNaN(x):
		case shown.Holds == HoldsDates:
			shown.First[row] = DateText(x)
		default:
			shown.First[row] = NumberLabel(x)
		}
	}
	return shown, err
}

func (c *Column) previewAsWritten() ColumnPreview {
	shown := ColumnPreview{Name: c.Name, Holds: HoldsLabels, Missing: c.Len(), First: make([]string, min(c.Len(), previewRows))}
	for row, cell := range c.filled() {
		shown.Missing--
		if row < previewRows {
			shown.First[row] = fault.Clip(cell.text)
		}
	}
	return shown
}
