package pool

import (
	"context"
	"math"
)

// jointMode is the highest point of a posterior: its w, and its u within that row.
type jointMode struct{ outer, inner peak }

func (s jointMode) found() bool { return s.outer.found && s.inner.found }

// logMass is Laplace's approximation, up to a constant.
func (s jointMode) logMass() float64 { return s.inner.height + math.Log(s.outer.width*s.inner.width) }

// findJointMode looks widely first, since precise units that agree and a vague one that does not make two peaks.
func (p *posterior[D]) findJointMode(ctx context.Context) jointMode {
	// The rows that are tried span a factor of e¹⁸ in the sd, downwards from the first guess.
	const looks, apart = 7, 3
	u, w := p.family.start()
	near := peak{at: u, width: 1 / math.Sqrt(float64(len(p.distinctIndex)))}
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
	return p.maximiseFrom(ctx, bestW, best)
}

// maximiseFrom climbs from the row at w, whose peak is near the given one.
func (p *posterior[D]) maximiseFrom(ctx context.Context, w float64, near peak) jointMode {
	outer := maximise(func(w float64) float64 {
		top := p.rowPeak(ctx, w, near)
		if !top.found {
			return math.Inf(-1)
		}
		near = top
		return top.height
	}, w, 0.5, 1)
	return jointMode{outer, p.rowPeak(ctx, outer.at, near)}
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
	return maximise(func(u float64) float64 { return p.logDensity(ctx, u, w) }, near.at, 0.7*near.width, 1)
}
