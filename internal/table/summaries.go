package table

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// summaryKind is what a row's label says that it is.
type summaryKind uint8

const (
	observation summaryKind = iota
	grandTotal              // surely no observation
	total
	average
	median
	margin    // a total, or any kind of average
	statistic // some other, whose value is not checked
	ofGroup   // such a statistic of one group, as in East Count
)

var summaryWords = func() map[string]summaryKind {
	kinds := map[string]summaryKind{}
	for kind, words := range map[summaryKind]string{
		grandTotal: "gesamtergebnis,total général,total general,totale complessivo,eindtotaal,общий итог",
		total: "total,totals,subtotal,sub-total,sub total,sum,summe,gesamt,insgesamt,ergebnis,totale,totaal,totalt," +
			"somme,sous-total,suma,summa,итого,итог,всего,合計,合计,总计,小計,小计,합계",
		average:   "average,averages,avg,mean,mittelwert,durchschnitt,moyenne,promedio,media,média,gemiddelde,平均",
		median:    "median",
		margin:    "all,(all),overall,alle",
		statistic: "count,n,min,max,minimum,maximum,sd,std,stdev,stddev,stddevp,std dev,standard deviation,var,varp,variance",
	} {
		for word := range strings.SplitSeq(words, ",") {
			kinds[word] = kind
		}
	}
	return kinds
}()

// summaryKindOf knows "Total", "East Total", "Total for East" and "All regions".
func summaryKindOf(label string) summaryKind {
	const longest = 200
	if len(label) > longest {
		return observation
	}
	label = strings.ToLower(strings.TrimRight(label, ":."))
	if kind, found := summaryWords[label]; found {
		return kind
	}
	if strings.HasPrefix(label, "gesamt") || strings.HasSuffix(label, "summe") { // German joins its words
		return total
	}
	first, rest, isPhrase := strings.Cut(label, " ")
	if !isPhrase {
		return observation
	}
	last := label[strings.LastIndexByte(label, ' ')+1:]
	opening, closing := summaryWords[strings.TrimSuffix(first, ":")], summaryWords[last]
	isComparison := first == "above" || first == "below" || strings.Contains(rest, "than ")
	switch {
	case first == "grand" && (summaryWords[rest] != observation || rest == "product"):
		return grandTotal
	case opening == total, closing == total:
		return total
	case isComparison, first == "media", last == "media": // Above average, Social Media
		return observation
	case opening == average, closing == average:
		return average
	case opening == margin:
		return margin
	case closing == statistic:
		return ofGroup
	}
	return observation
}

// summaryRow is a row whose label, in some column, calls it a summary.
type summaryRow struct {
	row, column int
	kind        summaryKind
}

const (
	footerRows    = 8       // at the end, that may be summaries of the whole table
	searchedCells = 400_000 // at the top, among which other summaries are looked for
)

// labelledSummaries lists such rows. A table with subtotals has some near its top, so the middle of a long one is passed over.
func (s *sheet) labelledSummaries() (rows []summaryRow) {
	top := max(searchedCells/s.width, footerRows)
	for row := 0; row < s.rows && s.ctx.Err() == nil; row++ {
		if row == top {
			row = max(row, s.rows-footerRows)
		}
		if r := s.labelOf(row); r.kind != observation {
			rows = append(rows, r)
		}
	}
	return rows
}

// labelOf finds what a row says that it is. A statistic yields to any other label, as the region N does to the Total beside it.
func (s *sheet) labelOf(row int) (found summaryRow) {
	for column := range s.width {
		text := s.at(row, column).text
		if text == "" || isDigit(text[0]) && isDigit(text[len(text)-1]) {
			continue
		}
		switch kind := summaryKindOf(text); {
		case kind == observation, kind == statistic && column > 0:
		case kind == statistic, kind == ofGroup:
			found = summaryRow{row, column, kind}
		default:
			return summaryRow{row, column, kind}
		}
	}
	return found
}

// findSummary returns a row that says it is a summary, and that the table shows to be one. The label alone is not enough: there
// is a company called Total, and a rating called Average.
func (s *sheet) findSummary() (found summaryRow, ok bool) {
	rows := s.labelledSummaries()
	if i := slices.IndexFunc(rows, func(r summaryRow) bool { return r.kind == grandTotal }); i >= 0 {
		return rows[i], true
	}
	for _, class := range classify(rows) {
		if class[0].kind == ofGroup && s.closeEveryGroup(class) {
			return class[0], true
		}
	}
	rows = slices.DeleteFunc(rows, func(r summaryRow) bool { return r.kind == ofGroup })
	// A statistic stands in the footer. Even there, N may be the last observation, so the footer may start after it.
	for footer := s.footer(rows); ; footer++ {
		kept := slices.DeleteFunc(slices.Clone(rows), func(r summaryRow) bool { return r.kind == statistic && r.row < footer })
		if found, ok := s.confirmOne(kept); ok {
			return found, true
		}
		if !slices.Contains(rows, summaryRow{footer, 0, statistic}) {
			return found, false
		}
	}
}

// footer is the first of the summary rows that end the table with no observation among them.
func (s *sheet) footer(rows []summaryRow) int {
	first := s.rows
	for i := len(rows) - 1; i >= 0 && rows[i].row == first-1 && first > s.rows-footerRows; i-- {
		first--
	}
	return first
}

// classify groups the rows that have one kind of label in one column.
func classify(rows []summaryRow) (classes [][]summaryRow) {
	const mostClasses = 16
	for _, r := range rows {
		i := slices.IndexFunc(classes, func(class []summaryRow) bool { return class[0].column == r.column && class[0].kind == r.kind })
		switch {
		case i >= 0:
			classes[i] = append(classes[i], r)
		case r.kind != statistic && len(classes) < mostClasses:
			classes = append(classes, []summaryRow{r})
		}
	}
	return classes
}

// closeEveryGroup is whether the table is laid out as Excel's subtotals are: the rows of East and East Count, then those of West
// and West Count. One Pro Max under a Pro is not.
func (s *sheet) closeEveryGroup(class []summaryRow) bool {
	start := 0
	for _, r := range class {
		label := s.at(r.row, r.column).text
		group := label[:strings.LastIndexByte(label, ' ')]
		for row := start; row < r.row; row++ {
			if s.at(row, r.column).text != group {
				return false
			}
		}
		if r.row == start {
			return false
		}
		start = r.row + 1
	}
	return len(class) > 1 && start > 2*len(class)
}

// confirmOne returns the first of a class of rows that the numbers bear out.
func (s *sheet) confirmOne(rows []summaryRow) (found summaryRow, ok bool) {
	footer := s.footer(rows)
	// A lone average among the observations would too often be right by chance.
	classes := slices.DeleteFunc(classify(rows), func(class []summaryRow) bool {
		return len(class) == 1 && class[0].kind != total && class[0].row > 0 && class[0].row < footer
	})
	cases := make([]summaryCase, len(classes))
	for i, class := range classes {
		cases[i] = s.openCase(class, footer)
	}
	for column := 0; column < s.width && len(cases) > 0 && s.ctx.Err() == nil; column++ {
		a := s.audit(column, rows)
		for i := range cases {
			cases[i].hear(a)
		}
	}
	for _, c := range cases {
		if c.isProved() {
			return c.class[0], true
		}
	}
	return found, false
}

func (s *sheet) openCase(class []summaryRow, footer int) summaryCase {
	first := class[0]
	c := summaryCase{class: class, chance: 1}
	if len(class) > 1 {
		return c
	}
	// Under a pivot's All, the inner labels are blank.
	keys := []int{first.column}
	for column := first.column + 1; column < s.width && s.at(first.row, column).kind == missing; column++ {
		keys = append(keys, column)
	}
	_, c.isPivot = s.distinctKeys(keys)
	label := s.at(first.row, first.column).text
	isBareWord := !strings.Contains(label, " ") && label != "ALL" // which is a ticker, and a diagnosis
	isMargin := first.kind == margin && first.row == s.rows-1 && c.isPivot && isBareWord
	c.mayBeWeighted = isMargin || first.kind == median && first.row >= footer
	return c
}

// distinctKeys are the first rows' labels in some columns. It reports whether no two rows share them, as in a table of groups.
func (s *sheet) distinctKeys(columns []int) (keys map[uint64]bool, areUnique bool) {
	const enough = 1000
	keys = map[uint64]bool{}
	for row := range min(s.rows, enough) {
		key := s.key(row, columns)
		if keys[key] && key != 0 { // a total and a group may both lack a label
			return nil, false
		}
		keys[key] = true
	}
	return keys, true
}

// key is a hash of a row's cells in some columns. Blank ones at the end do not change it.
func (s *sheet) key(row int, columns []int) (key uint64) {
	for i, column := range columns {
		if text := s.at(row, column).text; text != "" {
			key += uint64(2*i+1) * xxhash.Sum64String(text)
		}
	}
	return key
}
