package pool

import (
	"math"

	"bayesd/internal/bayes/dist"
)

// A summary's searches evaluate a mixture about a hundred times. With many units they search a sketch of it: a mixture
// in which similar parts have been merged. These values trade time against accuracy, and TestSketchKeepsQuantiles
// holds the error in probability below 0.002.
const (
	sketchFrom  = 30    // distinct units
	sketchFully = 300   // with fewer there is time for a finer sketch
	sketchTail  = 0.005 // the least tail that a sketch is trusted for
	// sketchLoss bounds a merged part's weight × unevenness, which its error in probability follows.
	sketchLoss     = 0.001
	jShapedCaution = 8 // the most by which sketchLoss is divided
)

// unitDistribution is the posterior of a unit, fit for intervals at the given level. It lasts
// until scratch is used again.
func (p *posterior[D]) unitDistribution(scratch *mixture[D], unit observation, level float64) dist.Distribution {
	full := p.marginalIn(scratch, unit)
	if len(p.distinct) < sketchFrom || (1-level)/2 < sketchTail {
		return dist.Numerical{Density: full}
	}
	loss := sketchLoss * min(float64(len(p.distinct))/sketchFully, 1)
	return sketched{dist.Numerical{Density: sketch(p.family, full, loss, 0)}, dist.Numerical{Density: full}}
}

// outcomeDistribution is that of the count in a period of the given size, fit for intervals at the given level.
func outcomeDistribution[D dist.Distribution](f counting[D], value *mixture[D], size, level float64) dist.Distribution {
	const loss = sketchLoss / 4
	full := dist.Numerical{Density: predict(f, value, size)}
	if size == 0 || (1-level)/2 < sketchTail {
		return full
	}
	noise := max(math.Pow(full.SD()/size, 2)-value.variance(), 0)
	return sketched{dist.Numerical{Density: predict(f, sketch(f, value, loss, noise), size)}, full}
}

// sketch merges runs of parts, the more freely the lighter they are and the more noise will blur them. It keeps the
// mean and sd.
func sketch[D dist.Distribution](f family[D], full *mixture[D], loss, noise float64) *mixture[D] {
	m := new(mixture[D])
	run := cluster[D]{noise: noise}
	// A J-shaped density's low quantiles hang on its shape, which moments keep less well.
	_, _, width := dist.AxisOf(full)
	loss /= min(max(width*width, 1), jShapedCaution)
	for i, part := range full.parts {
		longer := run
		longer.include(full.weights[i], part.Mean(), part.SD())
		var ok bool
		longer.merged, ok = f.withMoments(longer.mean, longer.variance())
		if !ok || longer.weight*longer.unevenness() > loss {
			m.include(run.weight, run.merged)
			longer = cluster[D]{merged: part, noise: noise}
			longer.include(full.weights[i], part.Mean(), part.SD())
		}
		run = longer
	}
	m.include(run.weight, run.merged)
	m.moments = full.moments
	return m
}

// sketched takes its mode, HDI and central quantiles from a sketch, and all else from the full mixture.
type sketched struct {
	dist.Numerical
	full dist.Numerical
}

func (d sketched) Mean() float64                          { return d.full.Mean() }
func (d sketched) SD() float64                            { return d.full.SD() }
func (d sketched) LogDensity(x float64) float64           { return d.full.LogDensity(x) }
func (d sketched) Tails(x float64) (lower, upper float64) { return d.full.Tails(x) }
func (d sketched) Quantile(p float64) float64             { return d.trusted(p).Quantile(p) }
func (d sketched) UpperQuantile(q float64) float64        { return d.trusted(q).UpperQuantile(q) }

func (d sketched) trusted(p float64) dist.Numerical {
	if min(p, 1-p) < sketchTail {
		return d.full
	}
	return d.Numerical
}
