package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// span is where a distribution is worth drawing: all of its interval, and as much more of its tails as leaves the bulk
// visible. A bound of its support that is near is included.
func span(d dist.Distribution, level float64) (lower, upper float64) {
	const tail = 0.0005
	from, to := d.Quantile((1-level)/2), d.UpperQuantile((1-level)/2)
	reach := max(to-from, d.Quantile(0.9)-d.Quantile(0.1)) / 2
	lower, upper = min(from, max(d.Quantile(tail), from-reach)), max(to, min(d.UpperQuantile(tail), to+reach))
	if bound := d.Support().Lower; lower-bound < reach {
		lower = bound
	}
	if bound := d.Support().Upper; bound-upper < reach {
		upper = bound
	}
	return max(lower, -1e300), min(upper, 1e300)
}

const tracePoints = 240

// middles are those of even steps over a range, since a density may be infinite at an end.
func middles(lower, upper float64) []float64 {
	xs := make([]float64, tracePoints)
	for i := range xs {
		share := (float64(i) + 0.5) / tracePoints
		xs[i] = lower*(1-share) + upper*share
	}
	return xs
}

func trace(lower, upper float64, logF func(float64) float64) plotter.XYs {
	points := make(plotter.XYs, tracePoints)
	for i, x := range middles(lower, upper) {
		points[i] = plotter.XY{X: x, Y: math.Exp(logF(x))}
	}
	return points
}

func highest(points plotter.XYs) (top float64) {
	for _, p := range finite(points) {
		top = max(top, p.Y)
	}
	return top
}

// addDensity draws a continuous distribution with its interval shaded, and its tails as far as the panel reaches.
func (p *panel) addDensity(d dist.Distribution, level float64, c color.NRGBA) (*plotter.Line, *plotter.Polygon) {
	inside := trace(d.Quantile((1-level)/2), d.UpperQuantile((1-level)/2), d.LogDensity)
	band := p.addBand(plotter.XYs{{X: inside[0].X}, {X: inside[len(inside)-1].X}}, inside, faded(c, 0.22))
	lower, upper := span(d, level)
	points := trace(lower, upper, d.LogDensity)
	if p.cover(lower, upper); p.X.Min < lower {
		points = append(trace(p.X.Min, lower, d.LogDensity), points...)
	}
	if p.X.Max > upper {
		points = append(points, trace(upper, p.X.Max, d.LogDensity)...)
	}
	return p.addLine(points, c, 1.8), band
}

// addMasses draws a count's distribution as bars, paler outside its interval. Of a wide range it shows every so many.
func (p *panel) addMasses(d dist.Distribution, level float64) {
	const mostBars = 100
	lower, upper := span(d, level)
	lower, step := math.Floor(lower), math.Ceil((upper-lower+1)/mostBars)
	from, to := d.Quantile((1-level)/2), d.UpperQuantile((1-level)/2)
	for i := 0.0; i <= mostBars && lower+i*step <= upper; i++ {
		x, opacity := lower+i*step, 0.85
		if x < from || x > to {
			opacity = 0.3
		}
		mass := math.Exp(d.LogDensity(x))
		bar := p.addBand(plotter.XYs{{X: x - 0.4*step}, {X: x + 0.4*step}}, plotter.XYs{{X: x - 0.4*step, Y: mass}, {X: x + 0.4*step, Y: mass}}, faded(palette[0], opacity))
		if x >= from && p.keys == nil {
			p.name(fault.Percent(level)+" interval", bar)
		}
	}
	p.X.Tick.Marker, p.Y.Label.Text = roundTicks{whole: true}, "probability"
}

// addPrior draws a proper prior, and the likelihood, which is posterior ÷ prior, scaled to the posterior's height. It
// reports whether the likelihood's peak is in view.
func (p *panel) addPrior(prior, posterior dist.Distribution, level float64) bool {
	lower, upper := span(posterior, level)
	top, room, support := highest(trace(lower, upper, posterior.LogDensity)), upper-lower, posterior.Support()
	logLikelihood := func(x float64) float64 { return posterior.LogDensity(x) - prior.LogDensity(x) }
	// The view widens for a narrow prior and for the likelihood's peak, as far as leaves the posterior its shape.
	const farthest = 5
	least, greatest := max(support.Lower, lower-farthest*room), min(support.Upper, upper+farthest*room)
	p.cover(lower-room/4, upper+room/4)
	if from, to := span(prior, level); from >= least && to <= greatest && to-from < 2*room {
		p.cover(from, to)
	}
	peak, _ := summit(least, greatest, logLikelihood)
	edge := (greatest - least) / tracePoints
	isInView := (least == support.Lower || peak > least+edge) && (greatest == support.Upper || peak < greatest-edge)
	if isInView {
		p.cover(peak-room/2, peak+room/2)
	}
	lower, upper = max(p.X.Min, support.Lower), min(p.X.Max, support.Upper)
	p.X.Min, p.X.Max = lower, upper
	_, logPeak := summit(lower, upper, logLikelihood)
	p.name("prior", p.addLine(trace(lower, upper, prior.LogDensity), palette[1], 1.5, 6, 3))
	p.name("likelihood, scaled", p.addLine(trace(lower, upper, func(x float64) float64 { return logLikelihood(x) - logPeak + math.Log(top) }), palette[2], 1.5, 1.5, 2.5))
	p.Y.Max = min(p.Y.Max, 2*top) // a prior's spike must not flatten the posterior
	return isInView
}

// summit is where, among the points that trace takes, a function is greatest.
func summit(lower, upper float64, f func(float64) float64) (x, y float64) {
	x, y = lower, math.Inf(-1)
	for _, middle := range middles(lower, upper) {
		if value := f(middle); isDrawable(value) && value > y {
			x, y = middle, value
		}
	}
	return x, y
}

// Distributions draws each quantity in a panel, under the given name. The prior, which may be nil, is that of the first.
func Distributions(name string, quantities []summary.Quantity, prior dist.Distribution, level float64) *Figure {
	f := &Figure{}
	for i, q := range quantities {
		p := f.addPanel(q.Name, "density", panelHeight/vg.Length(min(1.6, float64(len(quantities)))))
		if q.Support().Discrete {
			p.addMasses(q.Distribution, level)
			continue
		}
		if i == 0 && prior != nil && isDrawable(prior.LogDensity(q.Quantile(0.5))) {
			if !p.addPrior(prior, q.Distribution, level) {
				f.Caption = []string{"The likelihood's peak lies outside the plot."}
			}
		} else if i == 0 && prior != nil {
			f.Caption = []string{"The prior is improper, so it is not drawn."}
		}
		line, band := p.addDensity(q.Distribution, level, palette[0])
		p.keys, p.Y.Min = slices.Insert(p.keys, 0, key{name, line}, key{fault.Percent(level) + " interval", band}), 0
	}
	return f
}

// MostOverlaid is as many distributions as have a colour each.
const MostOverlaid = 7

// Overlay draws several distributions of one quantity on shared axes.
func Overlay(quantity string, arms []summary.Quantity, level float64) *Figure {
	f := &Figure{Caption: []string{"Each " + fault.Percent(level) + " interval is shaded."}}
	p := f.addPanel(quantity, "density", panelHeight)
	for _, arm := range arms {
		p.cover(span(arm.Distribution, level))
	}
	for i, arm := range arms {
		line, _ := p.addDensity(arm.Distribution, level, palette[i])
		p.name(label(arm.Name), line)
	}
	p.Y.Min = 0
	return f
}
