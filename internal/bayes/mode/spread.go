package mode

import (
	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/vector"
)

// Spread is the s ε of a Marginal at one point, by coordinate of its target. It is nil if there are no latent values.
type Spread []float64

// Shift sets shifted to x + side × s.
func (s Spread) Shift(shifted, x []float64, side float64) {
	copy(shifted, x)
	vector.AddScaled(shifted, side, s)
}

// Over is the mean of a target at x + s and x − s. Unlike the target itself, it has a peak where a climb of the marginal ended.
func (s Spread) Over(target metric.Target) metric.Target {
	if s == nil {
		return target
	}
	return newPair(target, s)
}

type pair struct {
	target                 metric.Target
	spread                 Spread
	shifted, minusGradient []float64
}

func newPair(target metric.Target, s Spread) *pair {
	return &pair{target, s, make([]float64, len(s)), make([]float64, len(s))}
}

func (p *pair) Gradient(x, gradient []float64) float64 {
	p.spread.Shift(p.shifted, x, 1)
	plus := p.target.Gradient(p.shifted, gradient)
	p.spread.Shift(p.shifted, x, -1)
	minus := p.target.Gradient(p.shifted, p.minusGradient)
	vector.Combine(gradient, 0, []float64{0.5, 0.5}, [][]float64{gradient, p.minusGradient})
	return (plus + minus) / 2
}
