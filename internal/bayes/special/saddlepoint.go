package special

import "math"

// The functions here write a Poisson or binomial term as its peak less a deviance
// (Loader, "Fast and accurate computation of binomial probabilities", 2000). Both
// parts are small wherever the term matters, so its log keeps an absolute accuracy
// near 1e-14 at any size. Counts need not be whole.

// Deviance is k log(k/mean) + mean − k, for k ≥ 0 and mean ≥ 0. The result depends on
// gap = k − mean far more than on either, so the caller supplies it, as exactly as it can.
func Deviance(k, mean, gap float64) float64 {
	if k == 0 || math.IsInf(mean, 1) {
		return mean
	}
	if v := 0.5 * gap / (0.5*k + 0.5*mean); math.Abs(v) < 0.1 {
		// log(k/mean) = 2 artanh v, whose first term cancels against the gap. For |v| < 0.1, the terms that are left
		// out are below rounding.
		w := v * v
		series := 1.0/3 + w*(1.0/5+w*(1.0/7+w*(1.0/9+w*(1.0/11+w*(1.0/13+w*(1.0/15+w/17))))))
		return v * (gap + 2*w*series*k)
	}
	if ratio := k / mean; ratio > 1e-300 && ratio < 1e300 {
		return k*math.Log(ratio) - gap
	}
	return k*(Log(k)-Log(mean)) - gap
}

// BinomialDeviance is the deviance of k successes and l failures from the
// probabilities x and y = 1−x, given gap = k − (k+l)x.
func BinomialDeviance(k, l, x, y, gap float64) float64 {
	return Deviance(k, (k+l)*x, gap) + Deviance(l, (k+l)*y, -gap)
}

// BinomialGap is k − (k+l)x, free of the rounding of both the sum and the product.
func BinomialGap(k, l, x, y float64) float64 {
	n := k + l
	roundoff := min(k, l) - (n - max(k, l))
	if x <= y {
		return math.FMA(-n, x, k) - roundoff*x
	}
	return math.FMA(n, y, -l) + roundoff*y
}

// wholePeaks spares the commonest counts a logarithm.
var wholePeaks = func() (peaks [256]float64) {
	for k := 1; k < len(peaks); k++ {
		peaks[k] = computePoissonPeak(float64(k))
	}
	return peaks
}()

// LogPoissonPeak is log(kᵏ e⁻ᵏ / Γ(k+1)), the Poisson term at mean k, for k ≥ 0.
func LogPoissonPeak(k float64) float64 {
	if i := uint8(k); float64(i) == k {
		return wholePeaks[i]
	}
	return computePoissonPeak(k)
}

func computePoissonPeak(k float64) float64 {
	if k < stirlingFrom {
		return k*math.Log(k) - k - logGamma(k+1)
	}
	return -StirlingError(k) - 0.5*math.Log(k) - LogSqrt2Pi
}

// LogBinomialPeak is the log of the binomial term for k successes and l failures at
// the probability k/(k+l).
func LogBinomialPeak(k, l float64) float64 {
	return LogPoissonPeak(min(k, l)) + (LogPoissonPeak(max(k, l)) - LogPoissonPeak(k+l))
}

// LogPoissonTerm is log(meanᵏ e^(−mean) / Γ(k+1)).
func LogPoissonTerm(k, mean float64) float64 {
	return LogPoissonPeak(k) - Deviance(k, mean, k-mean)
}

// LogBinomialTerm is log(xᵏ yˡ Γ(k+l+1) / (Γ(k+1)Γ(l+1))), with y = 1−x.
func LogBinomialTerm(k, l, x, y float64) float64 {
	return LogBinomialPeak(k, l) - BinomialDeviance(k, l, x, y, BinomialGap(k, l, x, y))
}

// LogBetaKernel is log(xᵃ yᵇ / B(a, b)), with y = 1−x: the log density of the log
// odds of a beta variable.
func LogBetaKernel(a, b, x, y float64) float64 {
	return LogBinomialTerm(a, b, x, y) + math.Log(betaPrecision(a, b))
}

// betaPrecision is ab/(a+b), in an order that neither overflows nor underflows.
func betaPrecision(a, b float64) float64 { return min(a, b) * (max(a, b) / (a + b)) }
