package table

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Labels is a column as groups.
type Labels struct {
	Levels []string // sorted: numerically if all are numbers, otherwise as text
	Codes  []int32  // for each row an index into Levels, or −1 where missing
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

func (c *Column) readLabels(ctx context.Context) (Labels, error) {
	if err := c.checkTotal(); err != nil {
		return Labels{}, err
	}
	codes := make([]int32, c.Len())
	var distinct []cell
	seen := map[cell]int32{{}: -1}
	for row := range codes {
		if err := interrupted(ctx, row); err != nil {
			return Labels{}, err
		}
		cell := c.cells.at(row)
		if cell.kind == nested {
			return Labels{}, c.notAValue(row)
		}
		code, found := seen[cell]
		if !found {
			code = int32(len(distinct))
			seen[cell] = code
			distinct = append(distinct, cell)
		}
		codes[row] = code
	}
	levels, ranks, err := rank(ctx, distinct, c.labelStyle(distinct))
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
func rank(ctx context.Context, distinct []cell, style labelStyle) (levels []string, ranks []int32, err error) {
	type entry struct {
		label string
		value float64
		index int
	}
	entries := make([]entry, len(distinct))
	numeric := true
	for i, cell := range distinct {
		if err := interrupted(ctx, i); err != nil {
			return nil, nil, err
		}
		label := style.label(cell)
		n, ok := parseNumeral(label)
		entries[i], numeric = entry{label, n.value, i}, numeric && ok
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if numeric && a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		return strings.Compare(a.label, b.label)
	})
	ranks = make([]int32, len(entries))
	for i, e := range entries {
		if i == 0 || e.label != entries[i-1].label {
			levels = append(levels, e.label)
		}
		ranks[e.index] = int32(len(levels) - 1)
	}
	return levels, ranks, nil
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
	var use markUse
	fewestDecimals, mostPadded := math.MaxInt, 0
	for _, cell := range distinct {
		if _, isWord := parseWord(cell.text); isWord && cell.mayBeNumber() {
			continue
		}
		n, ok := parseNumeral(cell.text)
		if !ok {
			return labelStyle{}
		}
		if cell.kind != untyped || n.mark == 0 {
			continue
		}
		if use.mark != 0 && use.mark != n.mark {
			return labelStyle{}
		}
		use.mark, use.certain = n.mark, use.certain || !n.ambiguous
		if n.value != math.Trunc(n.value) && !strings.ContainsAny(cell.text, "eE") {
			fewestDecimals = min(fewestDecimals, n.decimals)
			if strings.HasSuffix(cell.text, "0") {
				mostPadded = max(mostPadded, n.decimals)
			}
		}
	}
	// A number format pads every cell to one width. A zero beyond that was typed.
	style := labelStyle{quantities: mostPadded <= fewestDecimals}
	if use.mark != 0 && !use.certain && !c.sheet.isDecimal(use.mark) {
		style.unsure = use.mark
	}
	return style
}

func (s labelStyle) label(c cell) string {
	if !c.mayBeNumber() {
		return tidy(c.text)
	}
	if truth, ok := parseWord(c.text); ok && s.quantities && !math.IsNaN(truth) {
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
