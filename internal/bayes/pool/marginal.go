package pool

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// Parts of a mixture are replaced by one with their joint mean and variance in two cases.
const (
	// Their means and sds vary by less than this share of the variance, so little is lost.
	// With many units that holds for most of the grid, which is what makes them cheap.
	alike = 0.002
	// They are narrower than this share of the gap between them, so that their mixture would be a row of spikes. The
	// unit then all but equals the population's mean, whose posterior tends to a member of the family.
	tooNarrow = 0.8
)

// negligible is the weight below which a row is left out, as all are for a unit that is surely an outlier.
const negligible = 1e-30

// populationMean is the posterior of the population's mean.
func (p *posterior[D]) populationMean() *mixture[*gridDensity] {
	m := new(mixture[*gridDensity])
	for _, r := range p.rows {
		m.include(r.weight, r.mean)
	}
	return m
}

// marginal is the posterior of a unit: its conjugate posteriors, mixed over the nodes.
func (p *posterior[D]) marginal(unit observation) *mixture[D] {
	return p.marginalIn(new(mixture[D]), unit)
}

// marginalIn is marginal in the memory of m.
func (p *posterior[D]) marginalIn(m *mixture[D], unit observation) *mixture[D] {
	*m = mixture[D]{weights: m.weights[:0], parts: m.parts[:0]}
	var pending cluster[D]
	flush := func() {
		if pending.weight > 0 {
			m.include(pending.weight, pending.merged)
		}
	}
	var wideWeights []float64
	var ifOutlying, outlying float64
	if p.outliers != nil {
		wideWeights, ifOutlying = p.outliers.given(p.family, unit)
		ifOutlying -= p.outliers.logOdds()
	}
	var parts []D
	var weights []float64
	for _, r := range p.rows {
		parts = slices.Grow(parts[:0], len(r.nodes))
		weights = weights[:0]
		var whole cluster[D]
		for i, node := range r.nodes {
			weight := r.weight * r.mean.weights[i]
			if p.outliers != nil {
				ordinary, other := special.FromOdds(math.Exp(logEvidence(p.family, node, unit) - ifOutlying))
				outlying += weight * other
				weight *= ordinary
			}
			parts = append(parts, p.family.update(node, unit))
			weights = append(weights, weight)
			whole.include(weight, parts[i].Mean(), parts[i].SD())
		}
		if whole.weight < negligible {
			continue
		}
		heaviest := floats.MaxIdx(r.mean.weights)
		isSpiky := parts[heaviest].SD() < tooNarrow*gapAt(parts, heaviest)
		var ok bool
		whole.merged, ok = p.family.withMoments(whole.mean, whole.variance())
		if !ok || (!isSpiky && !whole.uniform()) {
			for i, part := range parts {
				m.includeAs(weights[i], part, p.widened(part, gapAt(parts, i)))
			}
			continue
		}

		// A light row changes a cluster's moments little however unlike it is, so compare the two directly.
		var pair cluster[D]
		pair.include(1, pending.mean, pending.SD())
		pair.include(1, whole.mean, whole.SD())
		joined := pending
		joined.include(whole.weight, whole.mean, whole.SD())
		joined.merged, ok = p.family.withMoments(joined.mean, joined.variance())
		if !ok || !pair.uniform() {
			flush()
			joined = whole
		}
		pending = joined
	}
	flush()
	for i, weight := range wideWeights {
		m.include(outlying*weight, p.family.update(p.outliers.wide[i], unit))
	}
	return m
}

// gapAt is the distance from a part's mean to that of its nearer neighbour.
func gapAt[D dist.Density](parts []D, i int) float64 {
	i = min(max(i, 1), len(parts)-2)
	return min(math.Abs(parts[i].Mean()-parts[i-1].Mean()), math.Abs(parts[i+1].Mean()-parts[i].Mean()))
}

// widened smooths the spikes at the narrow end of a row that cannot be merged, as when no unit
// has an event. Half a gap leaves a ripple of about 1% in those parts' density.
func (p *posterior[D]) widened(part D, gap float64) D {
	if part.SD() < gap/2 {
		if wider, ok := p.family.withMoments(part.Mean(), gap*gap/4); ok {
			return wider
		}
	}
	return part
}

// cluster is several parts of a mixture, and the one that may stand for them.
type cluster[D dist.Density] struct {
	moments
	sds    moments
	merged D
	noise  float64 // the variance of what blurs the parts, as counting does a rate
}

func (c *cluster[D]) include(weight, mean, sd float64) {
	c.add(weight, mean, sd)
	c.sds.add(weight, math.Sqrt(sd*sd+c.noise), 0)
}

// unevenness is how much the parts' means and sds vary, as a share of the whole variance.
func (c *cluster[D]) unevenness() float64 {
	return (c.between + c.sds.between) / (c.between + c.within + c.weight*c.noise)
}

func (c *cluster[D]) uniform() bool { return c.unevenness() < alike }
