package chart

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"bayesd/internal/fault"
)

// roundTicks marks multiples of 1, 2 or 5 times a power of ten, with as many digits as tell them apart however narrow
// the range. If it is true, it marks only whole numbers.
type roundTicks bool

func (whole roundTicks) Ticks(lower, upper float64) (ticks []plot.Tick) {
	const most = 7
	place := math.Floor(math.Log10((upper - lower) / most))
	if whole {
		place = max(place, 0)
	}
	step := math.Pow(10, place)
	for _, factor := range []float64{2, 2.5, 2} {
		if (upper-lower)/step > most {
			step *= factor
		}
	}
	place, size := math.Floor(math.Log10(step)+1e-9), math.Floor(math.Log10(max(-lower, upper)))
	for i := range most + 1 {
		x := (math.Ceil(lower/step)+float64(i))*step + 0 // not −0
		text := strconv.FormatFloat(x, 'f', int(max(0, -place)), 64)
		if size < -4 || size > 6 {
			text = strconv.FormatFloat(x, 'e', int(min(16, max(0, size-place))), 64)
		}
		if x == 0 {
			text = "0"
		}
		if x <= upper {
			ticks = append(ticks, plot.Tick{Value: x, Label: text})
		}
	}
	return ticks
}

// wrapped breaks paragraphs into lines that fit the figure.
func wrapped(paragraphs []string) (lines []string) {
	style := textStyle()
	for _, paragraph := range paragraphs {
		line := ""
		for word := range strings.FieldsSeq(fault.Visible(paragraph)) {
			if word = fault.Clip(word); line != "" && style.Width(line+word) > width-2*margin {
				lines, line = append(lines, line), ""
			}
			line += word + " "
		}
		lines = append(lines, line)
	}
	return lines
}
