package table

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"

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
	// Holds is "numbers" or "labels", or else "other", and then Problem says why it is not numbers.
	Holds   string   `json:"holds"`
	Missing int      `json:"missing"`
	First   []string `json:"first"` // empty where missing
	Problem string   `json:"problem,omitzero"`
}

const previewRows = 5

// Preview reads every column.
func (t *Table) Preview(ctx context.Context) (*Preview, error) {
	p := new(Preview)
	for _, name := range t.Names() {
		c := t.columns[name]
		shown := ColumnPreview{Name: name, Holds: "numbers"}
		var numbers []float64
		_, err := t.Column(name)
		if err == nil && c.HoldsNames() {
			shown.Holds = "labels"
			_, err = c.Labels()
		} else if err == nil {
			numbers, err = c.Numbers()
		}
		if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal {
			shown.Holds, shown.Problem = "other", refusal.Error()
		} else if err = ctx.Err(); err != nil {
			return nil, err
		}
		for row := range c.Len() {
			text, isMissing := "", numbers != nil && math.IsNaN(numbers[row]) || numbers == nil && c.cells.at(row).kind == missing
			switch {
			case isMissing:
				shown.Missing++
			case row >= previewRows:
			case numbers != nil:
				text = NumberLabel(numbers[row])
			default:
				text = fault.Clip(c.cells.at(row).text)
			}
			if row < previewRows {
				shown.First = append(shown.First, text)
			}
		}
		p.Rows, p.Columns = max(p.Rows, c.Len()), append(p.Columns, shown)
	}
	return p, nil
}

// amount matches $5, 5%, a number in a JSON string, and a date.
var amount = regexp.MustCompile(`^[\p{Sc}\s+-]*[\d.,]+[\p{Sc}%\s]*$|` + date.String())

// HoldsNames is whether the column holds labels that were surely meant as such. A model may group by dates or by prices, but
// nobody should guess that.
func (c *Column) HoldsNames() bool {
	const enough = 3 // two values make the same model whatever they are
	if !c.IsText() {
		return false
	}
	labels, err := c.Labels()
	return err != nil || len(labels.Levels) < enough || slices.ContainsFunc(labels.Levels, func(label string) bool { return !amount.MatchString(label) })
}
