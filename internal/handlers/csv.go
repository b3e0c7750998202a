package handlers

import (
	"bytes"
	"encoding/csv"
	"iter"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

const (
	mediaCSV        = "text/csv"
	headerConverged = "Bayesd-Converged"
	headerWarnings  = "Bayesd-Warnings"
)

// tabular is a reply that can be written as CSV. What that has no place for goes in headers.
type tabular interface {
	csv(headers http.Header) []byte
}

// formulaStart finds what a spreadsheet would run: a cell that starts with one of these, where a semicolon or a tab
// also starts a cell in some locales.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])(\s*[=+\-@])`)

// controls finds what a terminal would obey, or a program take for the end of a string. CSV can quote tabs and line ends.
var controls = regexp.MustCompile(`[^\P{Cc}\t\r\n]`)

func csvHeader(names []string) []byte {
	for i, name := range names {
		names[i] = formulaStart.ReplaceAllString(controls.ReplaceAllStringFunc(name, fault.Visible), "$1'$2")
	}
	var header bytes.Buffer
	_ = csv.NewWriter(&header).WriteAll([][]string{names}) // a buffer cannot fail
	return header.Bytes()
}

func appendCell(text []byte, x float64) []byte {
	if !special.IsFinite(x) {
		return strconv.AppendFloat(append(text, ','), x, 'g', -1, 64)
	}
	return contract.AppendDraw(append(text, ','), x)
}

// appendFigure writes the fewest digits that read back exactly, so that a share of 0.38 looks like one.
func appendFigure(text []byte, x float64) []byte {
	if !special.IsFinite(x) {
		return appendCell(text, x)
	}
	return jsontext.AppendFloat(append(text, ','), x, 64)
}

// csv gives a row for each new row, with the figures of each of its summaries. The fit's verdict goes in a header.
func (r *predictReply) csv(headers http.Header) []byte {
	names := []string{".row"}
	if len(r.Predictions) > 0 {
		for _, entry := range r.Predictions[0] {
			for figure := range figuresOf(entry.Summary) {
				names = append(names, entry.Name+"."+figure)
			}
		}
	}
	text := csvHeader(names)
	for row, table := range r.Predictions {
		text = strconv.AppendInt(text, int64(row+1), 10)
		for _, entry := range table {
			for _, x := range figuresOf(entry.Summary) {
				text = appendFigure(text, x)
			}
		}
		text = append(text, '\n')
	}
	headers.Set(headerConverged, strconv.FormatBool(r.isConverged))
	var codes []string
	for _, w := range r.Warnings {
		codes = append(codes, w.Code)
	}
	headers.Set(headerWarnings, strings.Join(codes, ", "))
	return text
}

// figuresOf yields those of a summary that are one number each, with their names.
func figuresOf(s summary.Summary) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		goesOn := yield("mean", s.Mean) && yield("sd", s.SD) && yield("median", s.Median) && yield("lower", s.Interval.Lower) && yield("upper", s.Interval.Upper)
		for _, q := range s.Quantiles {
			goesOn = goesOn && yield("q"+fault.Number(q.P), q.Value)
		}
		for _, t := range s.Thresholds {
			goesOn = goesOn && yield("above_"+fault.Number(t.Value), t.Above)
		}
	}
}

// csv gives a row for each draw, in the layout of R's posterior package. The verdict goes in a header.
func (r *fitReply) csv(headers http.Header) []byte {
	names := []string{".chain", ".iteration", ".draw"}
	for _, q := range r.Draws {
		names = append(names, q.Name)
	}
	text := csvHeader(names)
	draw := int64(0)
	for c := range r.settings.Chains {
		for i := range r.settings.Draws {
			draw++
			text = append(strconv.AppendInt(text, int64(c+1), 10), ',')
			text = append(strconv.AppendInt(text, int64(i+1), 10), ',')
			text = strconv.AppendInt(text, draw, 10)
			for _, q := range r.Draws {
				text = appendCell(text, q.Chains[c][i])
			}
			text = append(text, '\n')
		}
	}
	headers.Set(headerConverged, strconv.FormatBool(r.Diagnostics.Converged))
	return text
}
