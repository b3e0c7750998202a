package pool

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
)

// Parts of a mixture are replaced by one with their joint mean and variance in two cases.
const (
	// Their means and sds vary by less than this share of the variance, so little is lost.
	// With many units that holds for most of the grid, which is what makes them cheap.
	alike = 0.002
	// They are narrower than this share of the gap between them, and would make a comb. The
	// unit then all but equals the population's mean, whose posterior tends to the family.
	tooNarrow = 0.8
)

// populationMean is the posterior of the population's mean.
func (p *posterior[D]) populationMean() *mixture[*curve] {
	m := new(mixture[*curve])
	for _, r := range p.rows {
		m.include(r.weight, r.mean)
	}
	return m
}

// marginal is the posterior of a unit: its conjugate posteriors, mixed over the nodes.
func (p *posterior[D]) marginal(unit observation) *mixture[D] {
	m := new(mixture[D])
	var pending cluster[D]
	flush := func() {
		if pending.weight > 0 {
			m.include(pending.weight, pending.merged)
		}
	}
	var parts []D
	for _, r := range p.rows {
		parts = slices.Grow(parts[:0], len(r.nodes))
		var whole cluster[D]
		for i, node := range r.nodes {
			parts = append(parts, p.family.update(node, unit))
			whole.include(r.weight*r.mean.weights[i], parts[i].Mean(), parts[i].SD())
		}
		i := max(floats.MaxIdx(r.mean.weights), 1)
		comb := parts[i].SD() < tooNarrow*math.Abs(parts[i].Mean()-parts[i-1].Mean())
		var ok bool
		if whole.merged, ok = p.family.withMoments(whole.mean, whole.variance()); !ok || (!comb && !whole.uniform()) {
			for i, part := range parts {
				m.include(r.weight*r.mean.weights[i], part)
			}
			continue
		}

		// A light row changes a cluster's moments little however unlike it is, so compare the two directly.
		var pair cluster[D]
		pair.include(1, pending.mean, pending.SD())
		pair.include(1, whole.mean, whole.SD())
		joined := pending
		joined.include(whole.weight, whole.mean, whole.SD())
		if joined.merged, ok = p.family.withMoments(joined.mean, joined.variance()); !ok || !pair.uniform() {
			flush()
			joined = whole
		}
		pending = joined
	}
	flush()
	return m
}

// cluster is several parts of a mixture, and the one that may stand for them.
type cluster[D dist.Law] struct {
	moments
	sds    moments
	merged D
}

func (c *cluster[D]) include(weight, mean, sd float64) {
	c.add(weight, mean, sd)
	c.sds.add(weight, sd, 0)
}

func (c *cluster[D]) uniform() bool { return c.between+c.sds.between < alike*c.within }
