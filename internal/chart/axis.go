package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// roundTicks marks multiples of 1, 2 or 5 times a power of ten, with as many digits as tell them apart however narrow
// the range.
type roundTicks struct {
	whole bool      // marks only whole numbers
	room  vg.Length // for the labels, if they stand side by side
}

func (r roundTicks) Ticks(lower, upper float64) []plot.Tick {
	const usual = 7
	ticks := r.atMost(usual, lower, upper)
	crowded := func(t plot.Tick) bool {
		return textStyle().Width(t.Label)+textSize > r.room*vg.Length((ticks[1].Value-ticks[0].Value)/(upper-lower))
	}
	for most := usual - 1; r.room > 0 && len(ticks) > 2 && slices.ContainsFunc(ticks, crowded); most-- {
		fewer := r.atMost(most, lower, upper)
		if len(fewer) < 2 { // one tick gives no scale
			return []plot.Tick{ticks[0], ticks[len(ticks)-1]}
		}
		ticks = fewer
	}
	return ticks
}

// atMost divides the range into no more than so many steps.
func (r roundTicks) atMost(most int, lower, upper float64) (ticks []plot.Tick) {
	place := math.Floor(math.Log10((upper - lower) / float64(most)))
	if r.whole {
		place = max(place, 0)
	}
	step := math.Pow(10, place)
	for _, factor := range []float64{2, 2.5, 2} {
		if (upper-lower)/step > float64(most) {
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

// fit shortens the panels and their labels, and thins their ticks, to suit a width.
func (f *Figure) fit(width vg.Length) {
	var widestName vg.Length
	nameWidths := make([]vg.Length, len(f.panels))
	for k, p := range f.panels {
		names, isNamed := p.Y.Tick.Marker.(plot.ConstantTicks)
		for i := range names {
			names[i].Label = fitted(names[i].Label, width/2.5) + " "
			nameWidths[k] = max(nameWidths[k], textStyle().Width(names[i].Label))
		}
		if widestName = max(widestName, nameWidths[k]); !isNamed {
			p.height = min(p.height, 0.8*width)
		}
	}
	room := width - 2*margin - 2*textSize - max(widestName, 3*textSize)
	for k, p := range f.panels {
		switch ticks := p.X.Tick.Marker.(type) {
		case roundTicks:
			p.X.Tick.Marker = roundTicks{ticks.whole, room}
		case dateTicks:
			p.X.Tick.Marker = dateTicks{room}
		}
		p.indent = widestName - nameWidths[k]
		p.X.Label.Text, p.Y.Label.Text = fitted(p.X.Label.Text, room), fitted(p.Y.Label.Text, p.height-3*textSize)
	}
}

// fitted cuts the middle out of a text that is too wide, since names often differ only at their ends.
func fitted(text string, room vg.Length) string {
	letters := []rune(text)
	for kept := len(letters) - 2; kept > 1 && textStyle().Width(text) > room; kept-- {
		text = string(letters[:kept-kept/2]) + "…" + string(letters[len(letters)-kept/2:])
	}
	return text
}

// wrapped breaks paragraphs into lines that fit the room.
func wrapped(paragraphs []string, room vg.Length) (lines []string) {
	style := textStyle()
	for _, paragraph := range paragraphs {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if word = fitted(label(word), room); line != "" && style.Width(line+word) > room {
				lines, line = append(lines, line), ""
			}
			line += word + " "
		}
		lines = append(lines, line)
	}
	return lines
}
