package terminal

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// table gains a column when a row first names it. The first column holds the rows' labels, under the table's title.
type table struct {
	headings []string
	columns  map[string]int
	rows     [][]string
}

// addRow returns the function that fills the new row's cells.
func (t *table) addRow(label string) func(heading, text string) {
	row := len(t.rows)
	t.rows = append(t.rows, []string{label})
	return func(heading, text string) {
		column, known := t.columns[heading]
		if !known {
			column = len(t.headings)
			t.columns[heading], t.headings = column, append(t.headings, heading)
		}
		for len(t.rows[row]) <= column {
			t.rows[row] = append(t.rows[row], "")
		}
		t.rows[row][column] = text
	}
}

// widestAligned keeps one long label from padding every other row.
const widestAligned = 60

// write puts labels to the left and figures to the right. text/tabwriter can do only one or the other.
func (t *table) write(out *strings.Builder) {
	lines, widths := slices.Concat([][]string{t.headings}, t.rows), make([]int, len(t.headings))
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], min(widestAligned, uniseg.StringWidth(cell)))
		}
	}
	for _, cells := range lines {
		for i, cell := range cells {
			padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell)))
			if i == 0 {
				out.WriteString(cell + padding)
			} else {
				out.WriteString("  " + padding + cell)
			}
		}
		out.WriteByte('\n')
	}
}
