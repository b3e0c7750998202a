package table

// Style is what a whole column showed of how it is written. A few new rows may show too little, so a fit remembers it.
type Style struct {
	Dates     DateOrder `json:"dates,omitzero"`     // empty unless it holds dates
	Thousands string    `json:"thousands,omitzero"` // "." or ",", if one of those separates them
	// Codes means that its labels are as they were written, so that 1.10 is not 1.1.
	Codes bool `json:"codes,omitzero"`
}

// Style is as far as the column has been read, as numbers or as labels.
func (c *Column) Style() Style {
	c.found.Lock()
	defer c.found.Unlock()
	return c.found.Style
}

// InStyle is the column as it reads if it was written like another.
func (c *Column) InStyle(style Style) *Column {
	if _, isMade := c.cells.(numberCells); isMade || style == (Style{}) {
		return c
	}
	styled := newColumn(c.ctx, c.Name, c.cells, c.pointer)
	styled.Bare, styled.sheet, styled.expected = c.Bare, c.sheet, style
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
