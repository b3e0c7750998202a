package handlers

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"regexp"
	"strconv"

	"bayesd/internal/bayes/special"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

const (
	mediaCSV        = "text/csv"
	headerConverged = "Bayesd-Converged"
)

// formulaStart finds what a spreadsheet would run: a cell that starts with one of these, where a semicolon or a tab
// also starts a cell in some locales.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])(\s*[=+\-@])`)

// controls finds what a terminal would obey, or a program take for the end of a string. CSV can quote tabs and line ends.
var controls = regexp.MustCompile(`[^\P{Cc}\t\r\n]`)

// csv gives a row for each draw, in the layout of R's posterior package. The verdict goes in a header.
func (r *fitReply) csv(headers http.Header) []byte {
	names := []string{".chain", ".iteration", ".draw"}
	for _, q := range r.Draws {
		names = append(names, formulaStart.ReplaceAllString(controls.ReplaceAllStringFunc(q.Name, fault.Visible), "$1'$2"))
	}
	var header bytes.Buffer
	_ = csv.NewWriter(&header).WriteAll([][]string{names}) // a buffer cannot fail
	text := header.Bytes()
	draw := int64(0)
	for c := range r.settings.Chains {
		for i := range r.settings.Draws {
			draw++
			text = append(strconv.AppendInt(text, int64(c+1), 10), ',')
			text = append(strconv.AppendInt(text, int64(i+1), 10), ',')
			text = strconv.AppendInt(text, draw, 10)
			for _, q := range r.Draws {
				if x := q.Chains[c][i]; !special.IsFinite(x) {
					text = strconv.AppendFloat(append(text, ','), x, 'g', -1, 64)
				} else {
					text = contract.AppendDraw(append(text, ','), x)
				}
			}
			text = append(text, '\n')
		}
	}
	headers.Set(headerConverged, strconv.FormatBool(r.Diagnostics.Converged))
	return text
}
