package table

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bayesd/internal/budget"
)

// Labels is a column as groups.
type Labels struct {
	Levels []string // sorted: by value if all are numbers or dates, otherwise as text
	Codes  []int32  // for each row an index into Levels, or −1 where missing
}

// LabelTexts sorts texts into groups. The empty one is missing.
func LabelTexts(ctx context.Context, texts []string) (Labels, error) {
	return listColumn(ctx, defaultPointer, "", labelCells(texts)).Labels()
}

// LabelNumbers sorts numbers into groups. NaN is missing.
func LabelNumbers(ctx context.Context, values []float64) (Labels, error) {
	return listColumn(ctx, defaultPointer, "", numberCells(values)).Labels()
}

// CaseTwins lists the levels that differ from another only in letter case.
func (l Labels) CaseTwins() []string { return l.twins(strings.ToLower) }

// Lookalikes lists the case twins, and the levels that differ from another only in
// character width, spacing or a final period.
func (l Labels) Lookalikes() []string {
	return l.twins(func(level string) string {
		words := strings.Fields(strings.ToLower(norm.NFKC.String(level)))
		return strings.TrimSuffix(strings.Join(words, " "), ".")
	})
}

func (l Labels) twins(fold func(string) string) []string {
	spellings := make(map[string]int, len(l.Levels))
	for _, level := range l.Levels {
		spellings[fold(level)]++
	}
	var twins []string
	for _, level := range l.Levels {
		if spellings[fold(level)] > 1 {
			twins = append(twins, level)
		}
	}
	return twins
}

func (c *Column) readLabels() (Labels, error) {
	// A label is held in a map, a list, its sorting and the search for lookalikes.
	const bytesPerLabel, copiesOfLabel = 300, 3
	if err := cmp.Or(c.checkTotals(), budget.Spend(c.ctx, 4*c.Len(), "its data")); err != nil {
		return Labels{}, err
	}
	if c.sheet != nil && c.sheet.startsWithUnits() && c.cells.at(0).kind == missing {
		return Labels{}, c.Errorf(0, "the label is missing, and the row has no numbers; if this is a row of units or a second header, delete it")
	}
	codes := slices.Repeat([]int32{-1}, c.Len())
	var distinct []cell
	seen, meter := map[cell]int32{}, budget.NewMeter(c.ctx, "its labels")
	hasGaps := !c.IsText() || c.IsDates()
	for row, cell := range c.filled() {
		code, found := seen[cell]
		switch {
		case found:
		case cell.kind == nested:
			return Labels{}, c.notAValue(row)
		case hasGaps && cell.kind == untyped && isGap(cell.text):
			continue
		default:
			if err := meter.Add(bytesPerLabel + copiesOfLabel*len(cell.text)); err != nil {
				return Labels{}, err
			}
			code = int32(len(distinct))
			seen[cell] = code
			distinct = append(distinct, cell)
		}
		codes[row] = code
	}
	if err := cmp.Or(meter.Settle(), c.ctx.Err()); err != nil {
		return Labels{}, err
	}
	levels, ranks, err := c.rank(distinct)
	if err != nil {
		return Labels{}, err
	}
	for row, code := range codes {
		if code >= 0 {
			codes[row] = ranks[code]
		}
	}
	return Labels{levels, codes}, nil
}

// rank sorts the labels of distinct cells into levels, and gives each cell its level.
func (c *Column) rank(distinct []cell) (levels []string, ranks []int32, err error) {
	style, labels := c.labelStyle(distinct), make([]string, len(distinct))
	for i, cell := range distinct {
		if err := interrupted(c.ctx, i); err != nil {
			return nil, nil, err
		}
		labels[i] = style.label(cell)
	}
	values := c.sortingValues(labels)
	order := make([]int32, len(labels))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		if values != nil && values[a] != values[b] {
			return cmp.Compare(values[a], values[b])
		}
		return strings.Compare(labels[a], labels[b])
	})
	ranks = make([]int32, len(labels))
	for _, i := range order {
		if len(levels) == 0 || labels[i] != levels[len(levels)-1] {
			levels = append(levels, labels[i])
		}
		ranks[i] = int32(len(levels) - 1)
	}
	c.found.Lock()
	defer c.found.Unlock()
	c.found.Codes = !style.quantities && slices.ContainsFunc(levels, func(label string) bool {
		_, isTruth := parseTruth(label)
		return isTruth || isNumber(label)
	})
	return levels, ranks, nil
}

// sortingValues are the labels' times or numbers, or nil if they sort as text.
func (c *Column) sortingValues(labels []string) []float64 {
	values := make([]float64, len(labels))
	if c.IsDates() {
		dates := newColumn(c.ctx, c.Name, labelCells(labels), c.pointer)
		if _, err := dates.readDates(func(i int, days, _ float64) { values[i] = days }); err == nil {
			return values
		}
	}
	for i, label := range labels {
		n, ok := parseNumeral(label)
		if !ok {
			return nil
		}
		values[i] = n.value
	}
	return values
}

// labelStyle is what a whole column shows of how to name its cells.
type labelStyle struct {
	// quantities is whether the cells are numbers whose spelling is of no account.
	// Otherwise they are codes, as 1.10 is beside 1.1, and 1E3 beside 1D3.
	quantities bool
	// unsure is a mark that may separate thousands here, or 0.
	unsure byte
}

func (c *Column) labelStyle(distinct []cell) labelStyle {
	if c.expected.Codes || c.IsDates() {
		return labelStyle{}
	}
	var use markUse
	fewestDecimals, mostPadded := math.MaxInt, 0
	for _, cell := range distinct {
		if _, isTruth := parseTruth(cell.text); isTruth && cell.isUnquoted() {
			continue
		}
		n, ok := parseNumeral(cell.text)
		if !ok || cell.kind == quoted && AreCodes([]string{cell.text}) {
			return labelStyle{}
		}
		if cell.kind != untyped {
			continue
		}
		if use.add(amount{numeral: n}, cell.text, 0) != 0 || use.ambiguous != 0 && use.decimal == otherMark(use.ambiguous) {
			return labelStyle{}
		}
		if n.value != math.Trunc(n.value) && !strings.ContainsAny(cell.text, "eE") {
			fewestDecimals = min(fewestDecimals, n.decimals)
			if strings.HasSuffix(cell.text, "0") {
				mostPadded = max(mostPadded, n.decimals)
			}
		}
	}
	// A number format pads every cell to one width. A zero beyond that was typed.
	style := labelStyle{quantities: mostPadded <= fewestDecimals}
	if use.ambiguous != 0 && c.roleOf(&use) != decimal {
		style.unsure = use.ambiguous
	}
	return style
}

func (s labelStyle) label(c cell) string {
	if !c.isUnquoted() {
		return tidy(c.text)
	}
	if truth, ok := parseTruth(c.text); ok && s.quantities {
		return NumberLabel(truth)
	}
	n, ok := parseNumeral(c.text)
	switch {
	case !ok, hasCodePrefix(c.text), n.ambiguous && n.mark == s.unsure:
		return tidy(c.text)
	case (s.quantities || c.kind == literal) && math.Abs(n.value) < 1<<53:
		return NumberLabel(n.value)
	}
	return tidy(strings.TrimSuffix(c.text, ".0"))
}

// hasCodePrefix is whether a numeral starts as no program would print it: 007, +44.
func hasCodePrefix(text string) bool {
	return text[0] == '+' || len(text) > 1 && text[0] == '0' && isDigit(text[1])
}

// Commonest is the label of the most rows, and the first of those that tie. There must be one.
func (l Labels) Commonest() string {
	counts := make([]int, len(l.Levels))
	for _, code := range l.Codes {
		if code >= 0 {
			counts[code]++
		}
	}
	return l.Levels[slices.Index(counts, slices.Max(counts))]
}
