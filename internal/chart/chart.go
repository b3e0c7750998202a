// Package chart draws posteriors as SVG.
package chart

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"bayesd/internal/fault"
)

// palette is Okabe and Ito's (2008), which colour-blind readers can tell apart, without its faint yellow.
var palette = []color.NRGBA{
	{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {213, 94, 0, 255}, {204, 121, 167, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

var grey = color.NRGBA{100, 100, 100, 255}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// The widths that a figure may have, in CSS pixels.
const (
	LeastWidth    = 280
	UsualWidth    = 720
	GreatestWidth = 2000
)

const (
	panelHeight vg.Length = 270
	textSize    vg.Length = 10
	margin      vg.Length = 12
)

var sans = font.Font{Typeface: "Liberation", Variant: "Sans", Size: textSize}

// Picture is the text of an SVG document.
type Picture string

// Figure is panels, one above another.
type Figure struct {
	// Caption holds lines to stand under the panels.
	Caption []string

	panels []*panel
}

// Append puts another figure's panels and caption under its own.
func (f *Figure) Append(other *Figure) {
	f.panels = append(f.panels, other.panels...)
	f.Caption = append(f.Caption, other.Caption...)
}

type panel struct {
	*plot.Plot
	height vg.Length
	indent vg.Length // so that its axis starts where those above and below do
	keys   []key
}

// key is an entry of a legend. Legends stand above their panels, where they cover nothing.
type key struct {
	label string
	plot.Thumbnailer
}

// label makes a user's name fit to print: XML has no way to hold a control character.
func label(name string) string { return fault.Visible(fault.Clip(name)) }

func (f *Figure) addPanel(x, y string, height vg.Length) *panel {
	p := &panel{Plot: plot.New(), height: height}
	p.X.Label.Text, p.Y.Label.Text = label(x), label(y)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans, sans
		axis.Label.Padding, axis.Tick.Marker = 4, roundTicks{}
		axis.Color, axis.Tick.Color, axis.Tick.Length = grey, grey, 4
	}
	f.panels = append(f.panels, p)
	return p
}

// cover widens the panel's range.
func (p *panel) cover(lower, upper float64) {
	p.X.Min, p.X.Max = min(p.X.Min, lower), max(p.X.Max, upper)
}

// pad widens it by a share to each side, so that what ends at its edge does not look cut off.
func (p *panel) pad(share float64) {
	if room := share * (p.X.Max - p.X.Min); isDrawable(room) {
		p.cover(p.X.Min-room, p.X.Max+room)
	}
}

func isDrawable(x float64) bool { return math.Abs(x) <= 1e300 } // so that a range is finite too

func finite(points plotter.XYs) plotter.XYs {
	return slices.DeleteFunc(slices.Clone(points), func(p plotter.XY) bool { return !isDrawable(p.X) || !isDrawable(p.Y) })
}

func (p *panel) addLine(points plotter.XYs, c color.Color, thickness vg.Length, dashes ...vg.Length) *plotter.Line {
	line := &plotter.Line{XYs: finite(points), LineStyle: draw.LineStyle{Color: c, Width: thickness, Dashes: dashes}}
	p.Add(line)
	return line
}

// addBand fills the space between two lines.
func (p *panel) addBand(lower, upper plotter.XYs, c color.Color) *plotter.Polygon {
	outline := finite(upper)
	slices.Reverse(outline)
	band := &plotter.Polygon{XYs: []plotter.XYs{append(outline, finite(lower)...)}, Color: c}
	if len(band.XYs[0]) > 0 {
		p.Add(band)
	}
	return band
}

func (p *panel) addDots(points plotter.XYs, c color.Color, radius vg.Length) *plotter.Scatter {
	dots := &plotter.Scatter{XYs: finite(points), GlyphStyle: draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}}}
	p.Add(dots)
	return dots
}

func (p *panel) name(text string, mark plot.Thumbnailer) { p.keys = append(p.keys, key{text, mark}) }

const lineHeight = 1.5 * textSize

func textStyle() draw.TextStyle {
	return draw.TextStyle{Color: color.Black, Font: sans, YAlign: draw.YCenter, Handler: plot.DefaultTextHandler}
}

// legend lays the keys out from the top left of c, if there is one, and returns the height that they take.
func (p *panel) legend(c *draw.Canvas, width vg.Length) (height vg.Length) {
	const mark = 18
	x, style := width, textStyle()
	for _, k := range p.keys {
		k.label = fitted(k.label, width-2*margin-mark-4)
		size := mark + 4 + style.Width(k.label)
		if x+size > width-margin {
			x, height = margin, height+lineHeight
		}
		if c != nil {
			y := c.Max.Y - height + lineHeight/2
			k.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: vg.Point{X: x, Y: y - 4}, Max: vg.Point{X: x + mark, Y: y + 4}}})
			c.FillText(style, vg.Point{X: x + mark + 4, Y: y}, k.label)
		}
		x += size + margin
	}
	if height > 0 {
		height += margin / 2
	}
	return height
}

// SVG draws the figure on white, so many CSS pixels wide. Its text has one size at any width.
func (f *Figure) SVG(pixels int) Picture {
	width := vg.Length(pixels) * vg.Inch / 96
	caption := wrapped(f.Caption, width-2*margin)
	height := margin + lineHeight*vg.Length(len(caption))
	f.fit(width)
	for _, p := range f.panels {
		height += p.legend(nil, width) + p.height + margin
	}
	svg := vgsvg.New(width, height)
	whole := draw.New(svg)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	rest := draw.Crop(whole, margin, -margin, 0, -margin)
	for _, p := range f.panels {
		rest.Max.Y -= p.legend(&rest, width)
		area := rest
		area.Min.Y = rest.Max.Y - p.height
		area.Min.X += p.indent
		p.Draw(area)
		rest.Max.Y = area.Min.Y - margin
	}
	for i, line := range caption {
		rest.FillText(textStyle(), vg.Point{X: margin, Y: rest.Max.Y - lineHeight*vg.Length(i)}, line)
	}
	var text strings.Builder
	_, _ = svg.WriteTo(&text) // a builder cannot fail
	// Arial and Helvetica have the widths by which the text was laid out.
	return Picture(strings.ReplaceAll(text.String(), `style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
}
