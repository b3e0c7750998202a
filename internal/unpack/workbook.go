package unpack

import (
	"bytes"
	"context"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

const workbookFormat = "workbook"

func (f File) workbookTable(ctx context.Context) (*table.Table, error) {
	text, exact, err := f.workbookAsCSV(ctx)
	if err != nil {
		return nil, err
	}
	return table.ReadSheet(ctx, text, f.Pointer, exact)
}

// workbookAsCSV writes out a workbook's table, with numbers in full and dates as ISO has them, whatever their cells show.
// It also gives the columns in which the sheet has numbers with fractions, which the text cannot tell from strings.
func (f File) workbookAsCSV(ctx context.Context) (text []byte, exact map[int]bool, err error) {
	parts, release := budget.Borrow(ctx)
	defer release()
	defer budget.Release(ctx, len(f.Content))
	fractions, err := f.vetWorkbook(parts)
	if err != nil {
		return nil, nil, f.explain(ctx, workbookFormat, err)
	}
	text, err = f.recovering(workbookFormat, func() ([]byte, error) {
		text, sheetID, err := f.readWorkbook(ctx)
		exact = fractions[sheetID]
		return text, f.explain(ctx, workbookFormat, err)
	})
	return text, exact, err
}

// readWorkbook also gives the ID by which the workbook refers to the part that holds the sheet.
func (f File) readWorkbook(ctx context.Context) (text []byte, sheetID string, err error) {
	// With the two limits equal, nothing is written to disk.
	book, err := excelize.OpenReader(bytes.NewReader(f.Content), excelize.Options{UnzipSizeLimit: int64(f.Limit), UnzipXMLSizeLimit: int64(f.Limit)})
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = book.Close() }() // it has no files to remove
	if err := plainFormats(book); err != nil {
		return nil, "", err
	}
	sheet, err := f.chooseSheet(ctx, book)
	if err != nil {
		return nil, "", err
	}
	for _, listed := range book.WorkBook.Sheets.Sheet {
		if listed.Name == sheet {
			sheetID = listed.ID
		}
	}
	text, err = f.writeSheet(ctx, book, sheet)
	return text, sheetID, err
}

// writeSheet pads the rows to one width once it has seen them all, since a sheet leaves out the empty cells at the end of a row.
func (f File) writeSheet(ctx context.Context, book *excelize.File, sheet string) ([]byte, error) {
	type row struct{ end, width int }
	var rows []row
	ragged, width := &output{ctx: ctx, file: f}, 1
	writer := csv.NewWriter(ragged)
	err := eachRow(ctx, book, sheet, func(cells []string) (bool, error) {
		_ = writer.Write(cells) // Error reports it
		writer.Flush()
		width, rows = max(width, len(cells)), append(rows, row{ragged.size, max(len(cells), 1)})
		return true, writer.Error()
	})
	if err != nil {
		return nil, err
	}
	text, err := ragged.text()
	if err != nil {
		return nil, err
	}
	defer budget.Release(ctx, len(text))
	padded, padding, start := &output{ctx: ctx, file: f}, append(bytes.Repeat([]byte(","), width-1), '\n'), 0
	for _, r := range rows {
		for _, part := range [][]byte{text[start : r.end-1], padding[r.width-1:]} {
			if _, err := padded.Write(part); err != nil {
				return nil, err
			}
		}
		start = r.end
	}
	return padded.text()
}

// eachRow visits a sheet's rows, the empty ones too, until it is told to stop.
func eachRow(ctx context.Context, book *excelize.File, sheet string, visit func(cells []string) (goOn bool, err error)) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	for count := 1; rows.Next() && ctx.Err() == nil; count++ {
		cells, err := rows.Columns()
		if err != nil {
			return err
		}
		if count > excelize.TotalRows {
			return excelize.ErrMaxRows
		}
		for i, text := range cells {
			if len(text) == len("2025-01-31"+midnight) && text[4] == '-' {
				cells[i] = strings.TrimSuffix(text, midnight)
			}
			if padded, isPadded := strings.CutSuffix(text, paddedMark); isPadded {
				cells[i] = unpad(padded)
			}
		}
		if goOn, err := visit(cells); err != nil || !goOn {
			return err
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return rows.Error()
}

// glimpse is what the top of a sheet shows.
type glimpse struct {
	name   string
	header []string // the row above the first that has a number
	isUsed bool
}

func glance(ctx context.Context, book *excelize.File, sheet string) (glimpse, error) {
	const enough = 64
	g, seen := glimpse{name: sheet}, 0
	var above []string
	err := eachRow(ctx, book, sheet, func(cells []string) (bool, error) {
		hasNumber := slices.ContainsFunc(cells, func(text string) bool {
			_, err := strconv.ParseFloat(text, 64)
			return err == nil
		})
		if hasNumber && above != nil {
			g.header = above
		}
		if len(cells) > 0 {
			g.isUsed, above = true, cells
		}
		seen++
		return g.header == nil && seen < enough, nil
	})
	return g, err
}

// chooseSheet is the first visible one with numbers in it, which passes over a cover of notes. Another with the same header
// is more of the same table, and leaving that out would lose data.
func (f File) chooseSheet(ctx context.Context, book *excelize.File) (string, error) {
	var chosen glimpse
	for _, sheet := range book.GetSheetList() {
		if isVisible, _ := book.GetSheetVisible(sheet); !isVisible {
			continue
		}
		g, err := glance(ctx, book, sheet)
		switch {
		case err != nil:
			return "", err
		case chosen.header != nil && slices.Equal(g.header, chosen.header):
			return "", fault.At(f.Pointer, "the sheets %s and %s have the same columns; put their rows on one sheet, or hide the one that is not meant",
				fault.Quote(chosen.name), fault.Quote(g.name))
		case chosen.header == nil && g.header != nil, !chosen.isUsed:
			chosen = g
		}
	}
	if !chosen.isUsed {
		return "", fault.At(f.Pointer, "the workbook's visible sheets are empty")
	}
	return chosen.name, nil
}

const midnight = " 00:00:00"

// plainFormats changes the workbook's styles in memory, so that cells read unrounded, with no symbols.
func plainFormats(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	count := len(book.Styles.CellXfs.Xf)
	ids := map[string]*int{}
	for _, code := range []string{isoDateTime, isoTime} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		if err != nil {
			return err
		}
		ids[code] = book.Styles.CellXfs.Xf[style].NumFmtID
	}
	custom := map[int]string{}
	for _, format := range book.Styles.NumFmts.NumFmt {
		custom[format.NumFmtID] = format.FormatCode
		if leadingZeros.MatchString(format.FormatCode) {
			format.FormatCode += unrounded
		}
	}
	for i := range count {
		style := &book.Styles.CellXfs.Xf[i]
		if id := style.NumFmtID; id != nil && !leadingZeros.MatchString(custom[*id]) {
			style.NumFmtID = ids[plainFormat(*id, custom[*id])]
		}
	}
	return nil
}

const isoDateTime, isoTime = "yyyy-mm-dd hh:mm:ss", "hh:mm:ss"

// A format such as 000 keeps the zeros of a postal code, but would round a measurement. It is given decimals, and a mark by which
// unpad finds its cells.
const (
	paddedMark = "\uE000" // of Unicode's private use
	unrounded  = `.000000000000000"` + paddedMark + `"`
)

// unpad leaves a whole number its leading zeros, and writes any other plainly.
func unpad(text string) string {
	whole, fraction, _ := strings.Cut(text, ".")
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(fraction, "0") == "" {
		return whole
	}
	const excelDigits = 15
	return strconv.FormatFloat(x, 'g', excelDigits, 64)
}

var (
	leadingZeros = regexp.MustCompile(`^00+$`)
	placeholders = regexp.MustCompile(`[#0?]`)
	partSeconds  = regexp.MustCompile(`s[.,]0+`)
	elapsed      = regexp.MustCompile(`(?i)\[(h+|m+|s+)]`)
	literals     = regexp.MustCompile(`(?i)"[^"]*"|\[[^]]*]|[\\_*].|general`)
)

// plainFormat is the format for a date or for a time of day, or nothing for a number. The numbers of the built-in formats are
// those of ECMA-376, Part 1, §18.8.30.
func plainFormat(id int, code string) string {
	letters := strings.ToLower(literals.ReplaceAllString(code, ""))
	isBuiltIn := func(first, last int) bool { return code == "" && first <= id && id <= last }
	switch {
	case elapsed.MatchString(code):
	case placeholders.MatchString(partSeconds.ReplaceAllString(letters, "s")): // its letters are a unit, as in 0.00 USD
	case isBuiltIn(18, 21), isBuiltIn(32, 33), isBuiltIn(45, 45), isBuiltIn(47, 47):
		return isoTime
	case isBuiltIn(14, 22), isBuiltIn(27, 36), isBuiltIn(50, 58), strings.ContainsAny(letters, "yd"), strings.Contains(letters, "mmm"):
		return isoDateTime
	case strings.ContainsAny(letters, "hs"):
		return isoTime
	}
	return ""
}
