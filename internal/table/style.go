package table

// Style is what a whole column showed of how it is written. A few new rows may show too little, so a fit remembers it.
type Style struct {
	Dates     DateOrder `json:"dates,omitzero"`     // empty unless it holds dates
	Decimal   string    `json:"decimal,omitzero"`   // "." or ",", if it showed its decimal mark
	Thousands string    `json:"thousands,omitzero"` // "." or ",", if one of those separates them
	Unit      string    `json:"unit,omitzero"`      // a currency or "%"
	// Codes means that its labels are as they were written, so that 1.10 is not 1.1.
	Codes bool `json:"codes,omitzero"`
}

// Style is as far as the column has been read, as numbers or as labels.
func (c *Column) Style() Style {
	c.found.Lock()
	defer c.found.Unlock()
	return c.found.Style
}

// InStyle is the column as new rows of one that was fitted. The zero Style is that of plain whole numbers, or of labels.
func (c *Column) InStyle(style Style) *Column {
	if _, isMade := c.cells.(numberCells); isMade {
		return c
	}
	styled := newColumn(c.ctx, c.Name, c.cells, c.pointer)
	styled.Bare, styled.sheet = c.Bare, c.sheet
	styled.isNew, styled.expected = true, style
	return styled
}

// ExpectsDates is whether the column was made in the style of dates.
func (c *Column) ExpectsDates() bool { return c.expected.Dates != "" }

// AreCodes is whether some of the labels are numerals that no number is written as, such as 1.10.
func AreCodes(labels []string) bool {
	for _, label := range labels {
		if n, ok := parseNumeral(label); ok && n.decimals > 0 && label != NumberLabel(n.value) {
			return true
		}
	}
	return false
}
