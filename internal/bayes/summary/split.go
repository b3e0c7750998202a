package summary

import (
	"math"
	"math/bits"

	"bayesd/internal/bayes/vector"
)

// layout places the draws: by chain, then by iteration. The diagnostics split each chain in
// two, so that a drift shows as disagreement; a chain of odd length loses its middle draw.
type layout struct{ chains, length int }

func (l layout) halves() int     { return 2 * l.chains }
func (l layout) halfLength() int { return l.length / 2 }

// halfStart is the position of a half's first draw.
func (l layout) halfStart(half int) int {
	return half/2*l.length + half%2*(l.length-l.halfLength())
}

// directLags is about how many lags' dot products cost as much as all lags by Fourier transform.
func (l layout) directLags() int { return 40 * bits.Len(uint(l.halfLength())) }

// variances are W and var⁺ of Vehtari et al. (2021), eqs. 2 and 3.
type variances struct{ within, pooled float64 }

// variances takes the autocovariance at lag 0 and the halves' means, which it overwrites.
func (l layout) variances(lagZero float64, means []float64) variances {
	n := float64(l.halfLength())
	centre(means)
	return variances{lagZero * n / (n - 1), lagZero + vector.Dot(means, means)/float64(len(means)-1)}
}

// rHat is √(var⁺/W): infinite for halves that are constant but differ.
func (v variances) rHat() float64 { return math.Sqrt(v.pooled / v.within) }

// effectiveSize is S/τ with τ = −1 + 2·Σ (ρ₂ₖ + ρ₂ₖ₊₁), summed over Geyer's (1992) initial
// positive, monotone sequence of pairs, where ρₜ = 1 − (W − γₜ)/var⁺ (Vehtari et al. 2021,
// §3.2). γₜ is the halves' mean autocovariance. It gives up if the sequence outlasts maxLag.
func (l layout) effectiveSize(v variances, maxLag int, autocovariance func(lag int) float64) (ess float64, ok bool) {
	if v.pooled == 0 {
		return math.NaN(), true
	}
	correlation := func(lag int) float64 {
		if lag == 0 {
			return 1
		}
		return 1 - (v.within-autocovariance(lag))/v.pooled
	}
	tau := -1.0
	ceiling := math.Inf(1)
	// The last lags rest on too few products, but even the shortest chain gets one pair.
	for lag := 0; lag == 0 || lag+3 < l.halfLength(); lag += 2 {
		if lag > maxLag {
			return 0, false
		}
		even := correlation(lag)
		pair := even + correlation(lag+1)
		if pair <= 0 {
			tau += max(even, 0) // ending on an even lag steadies the estimate for antithetic chains
			break
		}
		ceiling = min(ceiling, pair)
		tau += 2 * ceiling
	}
	size := float64(l.halves() * l.halfLength())
	return size / max(tau, 1/math.Log10(size)), true
}
