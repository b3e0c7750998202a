package table

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"bayesd/internal/budget"
)

// The top of a file decides its layout.
const (
	sampleRecords = 64
	sampleBytes   = 4 << 20
)

// record is a line of the file that is not empty.
type record struct {
	fields     []string
	start, end int
	afterGap   bool // an empty line comes before it
}

// sample reads the first records. It stops at a fault, which the full read reports.
func sample(ctx context.Context, s scanner) []record {
	var records []record
	var bounds []uint32
	afterGap := false
	for limit := s.offset + sampleBytes; !s.done() && s.offset < limit && len(records) < sampleRecords; {
		start := s.offset
		var err error
		if bounds, err = s.record(bounds[:0]); err != nil {
			break
		}
		if isBlank(s.text, bounds) {
			afterGap = true
			continue
		}
		const bytesPerField = 16
		if budget.Spend(ctx, bytesPerField*len(bounds), "its data") != nil {
			break // and so does the full read
		}
		fields := make([]string, len(bounds)-1)
		for i := range fields {
			fields[i] = field(s.text, bounds[i], bounds[i+1])
		}
		records, afterGap = append(records, record{fields, start, s.offset, afterGap}), false
	}
	return records
}

func isBlank(text string, bounds []uint32) bool {
	for i := range len(bounds) - 1 {
		if field(text, bounds[i], bounds[i+1]) != "" {
			return false
		}
	}
	return true
}

func (r record) width() int      { return len(r.fields) }
func (r record) hasNumber() bool { return slices.ContainsFunc(r.fields, isNumber) }

// filled counts the cells that hold something. It forgives an empty first cell, which is
// how R and pandas head their row names.
func (r record) filled() int {
	count := 1
	for _, text := range r.fields[1:] {
		if text != "" {
			count++
		}
	}
	return count
}

// commonest returns the measure that most records share, the larger if two tie.
func commonest(records []record, measure func(record) int) (value, count int) {
	counts := map[int]int{}
	for _, r := range records {
		m := measure(r)
		if counts[m]++; counts[m] > count || counts[m] == count && m > value {
			value, count = m, counts[m]
		}
	}
	return value, count
}

// newScanner chooses the separator: the one that Excel's "sep=" line declares, or else
// the one that splits the most lines alike.
func newScanner(ctx context.Context, text string) scanner {
	first, _, _ := strings.Cut(strings.ReplaceAll(text[:min(len(text), 16)], "\r", "\n"), "\n")
	if declared, ok := strings.CutPrefix(strings.Trim(first, `"`), "sep="); ok && len(declared) == 1 {
		return scanner{text, declared[0], len(first)}
	}
	if whole := (scanner{text: text, separator: ';'}); isColumnOfDecimalCommas(text, sample(ctx, whole)) {
		return whole
	}
	best, bestScore := scanner{text: text, separator: ','}, 0
	for _, separator := range []byte("\t;,|") {
		s := scanner{text: text, separator: separator}
		records := sample(ctx, s)
		width, score := commonest(records, record.width)
		if width < 2 {
			score = 0
		}
		if len(records) > 0 && records[0].width() > 1 {
			score++ // in a short or ragged file the first line is the best witness
		}
		if score > bestScore {
			best, bestScore = s, score
		}
	}
	if spaced := (scanner{text: text, separator: ' '}); isSpaced(spaced, sample(ctx, spaced), bestScore > 0) {
		return spaced
	}
	return best
}

// isSpaced recognises the defaults of R's write.table, which quotes its names, and of NumPy's savetxt. One column of names with
// spaces in them has neither quotes around each word, nor two numbers in each row.
func isSpaced(s scanner, records []record, hasRival bool) bool {
	if len(records) < 2 || records[1].width() < 2 {
		return false
	}
	header, rows := strings.TrimSpace(s.text[records[0].start:records[0].end]), records[1:]
	if slices.ContainsFunc(rows, func(r record) bool { return r.width() != rows[0].width() }) {
		return false
	}
	if header == `"`+strings.Join(records[0].fields, `" "`)+`"` {
		return records[0].width() > 1 || !hasRival
	}
	areOneValue := !slices.ContainsFunc(rows, func(r record) bool { return !isValue(strings.Join(r.fields, " ")) })
	if hasRival || areOneValue && !strings.HasPrefix(header, "# ") {
		return false
	}
	return !slices.ContainsFunc(rows, func(r record) bool {
		values := 0
		for _, text := range r.fields {
			if isNumber(text) || isGap(text) {
				values++
			}
		}
		return values < 2
	})
}

// mayBeSpaced is whether a single column of the likes of 1 200 reads as well as several: its header has a word for each group of
// digits, or for each but the first, which counts the rows as R does.
func mayBeSpaced(records []record) bool {
	if len(records) < 2 || records[0].width() > 1 {
		return false
	}
	names, rows := len(strings.Fields(records[0].fields[0])), records[1:]
	areNamed, areCounted := true, len(rows) > 2
	for i, r := range rows {
		text := r.fields[0]
		groups := strings.Split(text, " ")
		isPadded := strings.Contains(text, " 0") // as no number of its own is
		if r.width() > 1 || len(groups) < 2 || isPadded || !isNumber(text) {
			return false
		}
		areNamed = areNamed && len(groups) == names
		areCounted = areCounted && len(groups) == names+1 && groups[0] == strconv.Itoa(i+1)
	}
	return areNamed || areCounted
}

// hasRowNames recognises R's write.table, whose header has no cell over the names of the rows. A header that is merely short
// must not pass for that, so the names have to be quoted like the header, or else count up from 1 with no commas about.
func hasRowNames(s scanner, records []record) bool {
	header, rows := records[0], records[1:]
	areQuoted, areCounted := s.text[header.start] == '"', s.separator != ','
	seen := map[string]bool{}
	for i, r := range rows {
		if r.width() != header.width()+1 || seen[r.fields[0]] {
			return false
		}
		seen[r.fields[0]] = true
		areQuoted = areQuoted && s.text[r.start] == '"'
		areCounted = areCounted && r.fields[0] == strconv.Itoa(i+1)
	}
	endsInValues := slices.ContainsFunc(rows, func(r record) bool { return r.fields[header.width()] != "" })
	return (areQuoted || areCounted) && endsInValues && header.fields[0] != "#"
}

// columnNames are the header's cells up to its last name. NumPy puts "# " before the first, over nothing but numbers.
func columnNames(records []record) []string {
	names := records[0].fields
	for names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	isNumeric := len(records) > 1 && !slices.ContainsFunc(records[1].fields, func(text string) bool { return !isNumber(text) && !isGap(text) })
	first, isMarked := strings.CutPrefix(names[0], "# ")
	switch {
	case !isNumeric:
	case names[0] == "#" && len(names) == records[1].width()+1:
		return names[1:]
	case isMarked && !strings.Contains(first, " "):
		names[0] = first
	}
	return names
}

// isValue is whether text is an amount or a date.
func isValue(text string) bool { return isAmount(text) || isDate(text) }

// isColumnOfDecimalCommas recognises the one file whose commas separate nothing.
func isColumnOfDecimalCommas(file string, records []record) bool {
	if len(records) < 2 || records[0].width() > 1 || strings.ContainsAny(records[0].fields[0], ",\t") {
		return false
	}
	hasComma := false
	for _, r := range records[1:] {
		text := r.fields[0]
		if r.width() > 1 || !isValue(text) && !isMissing(text) && !isGap(text) {
			return false
		}
		hasComma = hasComma || strings.Contains(text, ",") && file[r.start] != '"'
	}
	return hasComma
}

// findHeader passes over titles: the header is the fullest line above the data.
func findHeader(ctx context.Context, records []record) int {
	usual, _ := commonest(records, record.filled)
	data := slices.IndexFunc(records, func(r record) bool { return r.filled() >= usual && r.hasNumber() })
	if data < 0 { // amounts and dates are weaker signs, since titles and headers hold them too
		data = slices.IndexFunc(records[1:], func(r record) bool {
			return ctx.Err() == nil && r.filled() >= usual && slices.ContainsFunc(r.fields, isValue)
		})
		if data >= 0 {
			data++
		}
	}
	above := records
	if data >= 0 {
		above = records[:data]
	}
	header := 0
	for i, r := range above {
		best := records[header]
		if best.filled() > 1 && slices.Contains(r.fields, "NA") {
			break // data, though it has no number
		}
		// A title can be as full as the header, but then it is set apart.
		setApart := i == data-1 && r.afterGap || isComment(best) && !isComment(r)
		if r.filled() > best.filled() && (best.filled() == 1 || !r.hasNumber()) ||
			r.filled() == best.filled() && setApart && !r.hasNumber() {
			header = i
		}
	}
	if data > 0 && records[header].filled() == 1 && usual > 1 {
		return data // under a title, with numbers for names
	}
	return header
}

func isComment(r record) bool { return strings.HasPrefix(r.fields[0], "# ") }

// isData is whether the first of records, which should be the header, is a row of data:
// it has numbers wherever the next row has, and they are not years.
func isData(records []record) bool {
	first := records[0]
	if !slices.ContainsFunc(first.fields, func(text string) bool { return text != "" && !isNumber(text) }) {
		return true
	}
	if len(records) == 1 || records[1].width() != first.width() {
		return false
	}
	for i, text := range records[1].fields {
		if isNumber(text) && !isNumber(first.fields[i]) && !isMissing(first.fields[i]) {
			return false
		}
	}
	return slices.ContainsFunc(first.fields, func(text string) bool { return isNumber(text) && !isYear(text) })
}

func isYear(text string) bool {
	n, _ := parseNumeral(text)
	return n.mark == 0 && math.Abs(n.value-2000) <= 200
}
