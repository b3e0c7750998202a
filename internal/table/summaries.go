package table

import (
	"math"
	"slices"
	"strings"
)

// summaryKind is what a row's label says that it is.
type summaryKind uint8

const (
	observation summaryKind = iota
	grandTotal              // surely no observation
	total
	average
	margin    // a total, or any kind of average
	statistic // some other, which is not checked
)

var summaryWords = func() map[string]summaryKind {
	kinds := map[string]summaryKind{}
	for kind, words := range map[summaryKind]string{
		grandTotal: "grand total,grand average,gesamtergebnis,total général,total general,totale complessivo,eindtotaal,общий итог",
		total: "total,totals,subtotal,sub-total,sub total,sum,summe,gesamt,insgesamt,ergebnis,zwischensumme,totale,totaal,totalt," +
			"somme,sous-total,suma,summa,итого,итог,всего,合計,合计,总计,小計,小计,합계",
		average:   "average,averages,avg,mean,mittelwert,durchschnitt,moyenne,promedio,media,média,gemiddelde,平均",
		margin:    "all,(all),overall,median",
		statistic: "count,n,min,max,minimum,maximum,sd,std,stdev,std dev,standard deviation,variance",
	} {
		for word := range strings.SplitSeq(words, ",") {
			kinds[word] = kind
		}
	}
	return kinds
}()

// summaryKindOf knows "Total", "East Total" and "Total for East".
func summaryKindOf(label string) summaryKind {
	const longest = 200
	if len(label) > longest {
		return observation
	}
	label = strings.ToLower(strings.TrimRight(label, ":."))
	if kind, found := summaryWords[label]; found {
		return kind
	}
	first, _, isPhrase := strings.Cut(label, " ")
	if isPhrase {
		for _, word := range []string{strings.TrimSuffix(first, ":"), label[strings.LastIndexByte(label, ' ')+1:]} {
			if kind := summaryWords[word]; kind == total || kind == average {
				return kind
			}
		}
	}
	return observation
}

// summaryRow is a row whose label, in some column, calls it a summary.
type summaryRow struct {
	row, column int
	kind        summaryKind
}

// footerRows is how many rows at the end may be summaries of the whole table.
const footerRows = 8

// labelledSummaries lists such rows. A table with subtotals has some near its top, so the middle of a long one is passed over.
func (s *sheet) labelledSummaries() (rows []summaryRow) {
	const mostCells = 400_000
	top := max(mostCells/s.width, footerRows)
	for row := 0; row < s.rows; row++ {
		if row == top {
			row = max(row, s.rows-footerRows)
		}
		for column := range s.width {
			text := s.at(row, column).text
			if text == "" || isDigit(text[0]) && isDigit(text[len(text)-1]) {
				continue
			}
			if kind := summaryKindOf(text); kind != observation && (kind != statistic || row >= s.rows-footerRows && column == 0) {
				rows = append(rows, summaryRow{row, column, kind})
				break
			}
		}
	}
	return rows
}

// findSummary returns a row that says it is a summary, and that some column shows to be one. The label alone is not enough: there
// is a company called Total, and a rating called Average.
func (s *sheet) findSummary() (found summaryRow, ok bool) {
	rows := s.labelledSummaries()
	if i := slices.IndexFunc(rows, func(r summaryRow) bool { return r.kind == grandTotal }); i >= 0 {
		return rows[i], true
	}
	classes := s.classify(rows)
	for column := 0; column < s.width && len(classes) > 0 && s.ctx.Err() == nil; column++ {
		a := s.audit(column, rows)
		for _, class := range classes {
			if a.confirms(class) {
				return class[0], true
			}
		}
	}
	return found, false
}

// classify groups the rows that have one kind of label in one column. It leaves out a lone average among the observations, which
// would too often be right by chance.
func (s *sheet) classify(rows []summaryRow) (classes [][]summaryRow) {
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
	footer := s.rows
	for i := len(rows) - 1; i >= 0 && rows[i].row == footer-1; i-- {
		footer--
	}
	return slices.DeleteFunc(classes, func(class []summaryRow) bool {
		return len(class) == 1 && class[0].kind != total && class[0].row > 0 && class[0].row < footer
	})
}

// stretch describes some of a column's observations.
type stretch struct{ count, sum float64 }

func (a stretch) minus(b stretch) stretch { return stretch{a.count - b.count, a.sum - b.sum} }

// audit is what one column holds in the summary rows, and in the observations around them.
type audit struct {
	claims          map[int]amount  // by row
	before          map[int]stretch // the observations above each
	all             stretch
	least, greatest float64
	rows            int
}

func (s *sheet) audit(column int, summaries []summaryRow) audit {
	a := audit{claims: map[int]amount{}, before: map[int]stretch{}, least: math.Inf(1), greatest: math.Inf(-1), rows: s.rows}
	valueAt := s.amounts(column)
	if !slices.ContainsFunc(summaries, func(r summaryRow) bool { _, ok := valueAt(r.row); return ok }) {
		return a
	}
	for row := range s.rows {
		value, ok := valueAt(row)
		switch {
		case len(summaries) > 0 && summaries[0].row == row:
			summaries, a.before[row] = summaries[1:], a.all
			if ok {
				a.claims[row] = value
			}
		case ok:
			a.all = stretch{a.all.count + 1, a.all.sum + value.value}
			a.least, a.greatest = min(a.least, value.value), max(a.greatest, value.value)
		}
	}
	return a
}

// confirms reports whether each row of the class sums up the observations above it, those below it, or all of them.
func (a audit) confirms(class []summaryRow) bool {
	const ample = 8 // after so many, a row that does not is forgiven
	confirmed := 0
	for i, r := range class {
		claim, isClaimed := a.claims[r.row]
		if !isClaimed {
			continue
		}
		above, below := a.before[r.row], a.all.minus(a.before[r.row])
		if i > 0 {
			above = above.minus(a.before[class[i-1].row])
		}
		if i+1 < len(class) {
			below = a.before[class[i+1].row].minus(a.before[r.row])
		}
		terms := 0.0
		for _, of := range []stretch{a.all, above, below} {
			if sumsUp(claim, r.kind, of) {
				terms = max(terms, of.count)
			}
		}
		// The margin of a table of means is weighted, by sizes that it does not show.
		if r.kind == margin && len(class) == 1 && r.row == a.rows-1 && a.least < claim.value && claim.value < a.greatest {
			return true
		}
		if terms == 0 {
			return confirmed > ample
		}
		// A column of one value is its own average.
		if terms > 1 && claim.value != 0 && (a.least < a.greatest || claim.value != a.least) {
			confirmed++
		}
	}
	return confirmed > 0
}

// sumsUp allows for cells that were rounded for display: by 1% in a total, and by a last digit in an average.
func sumsUp(claim amount, kind summaryKind, of stretch) bool {
	lastDigit := math.Pow10(-claim.decimals)
	if claim.unit == percent {
		lastDigit /= 100
	}
	isSum := math.Abs(of.sum-claim.value) <= 0.01*math.Abs(claim.value)
	isMean := math.Abs(of.sum/of.count-claim.value) <= min(lastDigit, 0.05*math.Abs(claim.value))+1e-9*math.Abs(claim.value)
	return of.count > 0 && (isSum && kind != average || isMean)
}
