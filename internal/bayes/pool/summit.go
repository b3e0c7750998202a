package pool

import (
	"context"
	"math"
)

// summit is the highest point of a posterior: its w, and its u within that row.
type summit struct{ outer, inner peak }

func (s summit) found() bool { return s.outer.found && s.inner.found }

// logMass is Laplace's approximation, up to a constant.
func (s summit) logMass() float64 { return s.inner.height + math.Log(s.outer.width*s.inner.width) }

// findSummit looks widely first, since precise units that agree and a vague one that does not make two humps.
func (p *posterior[D]) findSummit(ctx context.Context) summit {
	const looks, apart = 7, 3
	u, w := p.family.start()
	near := peak{at: u, width: 1 / math.Sqrt(float64(len(p.kinds)))}
	bestW, best, height := w, near, math.Inf(-1)
	for i := range looks {
		at := w - apart*float64(i)
		top := p.rowPeak(ctx, at, near)
		if !top.found {
			continue
		}
		near = top
		if top.height > height {
			bestW, best, height = at, top, top.height
		}
	}
	return p.ascend(ctx, bestW, best)
}

// ascend climbs from the row at w, whose peak is near the given one.
func (p *posterior[D]) ascend(ctx context.Context, w float64, near peak) summit {
	outer := climb(func(w float64) float64 {
		top := p.rowPeak(ctx, w, near)
		if !top.found {
			return math.Inf(-1)
		}
		near = top
		return top.height
	}, w, 0.5, 1)
	return summit{outer, p.rowPeak(ctx, outer.at, near)}
}

// rowPeak finds the best u at w, starting from that of a row nearby.
func (p *posterior[D]) rowPeak(ctx context.Context, w float64, near peak) peak {
	// A probability near 0 or 1 cannot have a large sd, so the start may have to move inwards.
	for range 20 {
		if _, logPrior := p.family.population(near.at, w); logPrior > math.Inf(-1) {
			break
		}
		near.at *= 0.7
	}
	return climb(func(u float64) float64 { return p.logDensity(ctx, u, w) }, near.at, 0.7*near.width, 1)
}
