// Package special takes numbers, and gives the scalar functions behind the distributions.
//
//   - normal.go, gamma.go and beta.go have tails and their inverses, and logtail.go the logs of tails that
//     underflow.
//   - loggamma.go and digamma.go have log Γ, its derivative, and differences of them that do not cancel.
//   - saddlepoint.go has Poisson and binomial terms, and uniform.go the tails at large shapes.
//   - root.go has the root finder that the inverses use.
//
// A probability travels as two tails, and a point of the unit interval as x and y = 1−x, because neither half of such
// a pair can be recovered from the other when it is small. The smaller half is taken as exact.
//
// Accuracy is kept for parameters from 1e-3 to 1e15 and tails down to 1e-300. Every loop is bounded, and an argument
// outside a function's domain gives NaN.
package special

import "math"

const (
	epsilon        = 0x1p-53
	smallestNormal = 0x1p-1022

	// maxTerms bounds every series and continued fraction. None needs more than about
	// 150 terms in the region where it is used.
	maxTerms = 500
)

// Log is math.Log, made right for subnormal x, which the amd64 assembly takes for about 1e-308.
func Log(x float64) float64 {
	if x < smallestNormal {
		return math.Log(x*0x1p52) - 52*math.Ln2
	}
	return math.Log(x)
}

// isShape reports whether a is positive and finite.
func isShape(a float64) bool { return a > 0 && a <= math.MaxFloat64 }

// tailsFromLog returns both tails from the log of the lower.
func tailsFromLog(logLower float64) (lower, upper float64) {
	logLower = min(logLower, 0)
	return math.Exp(logLower), 0 - math.Expm1(logLower) // 0 − 0 is +0, where −0 is not
}

// continuedFraction evaluates b₀ + a₁/(b₁ + a₂/(b₂ + …)) by Lentz's method. The
// convergents' numerators and denominators must not vanish.
func continuedFraction(b0 float64, term func(n float64) (a, b float64)) float64 {
	value, numeratorRatio, denominatorRatio := b0, b0, 0.0
	for n := 1.0; n <= maxTerms; n++ {
		a, b := term(n)
		numeratorRatio = b + a/numeratorRatio
		denominatorRatio = 1 / (b + a*denominatorRatio)
		change := numeratorRatio * denominatorRatio
		value *= change
		if math.Abs(change-1) <= 4*epsilon {
			break
		}
	}
	return value
}
