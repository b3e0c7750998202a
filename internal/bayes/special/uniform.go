package special

import "math"

// usesUniformExpansion reports whether a point gap away from the centre belongs to
// uniformTails, for a distribution whose least shape is given. Elsewhere the series
// and continued fractions converge quickly at any size.
func usesUniformExpansion(shape, gap float64) bool {
	return shape >= 50 && math.Abs(gap) < 0.4*shape
}

// uniformTails returns the tails of a gamma or beta distribution with large shapes, by
// Temme's uniform expansion integrated term by term as in DiDonato and Morris (1992).
//
// Let u be the standardised variable, and ζ the root of twice its deviance, signed as u
// is. For both families
//
//	u du/dζ = ζ (1 + skew·u − shrink·u²),
//
// and ζ has the density scale·φ(ζ)·ζ/u. The equation yields the power series of u, and
// so of ζ/u, and each power of ζ has a normal partial moment as its integral. The series
// converges for ζ² < 4π·shape, far beyond the region where it is used.
func uniformTails(deviance float64, below bool, skew, shrink, scale float64) (lower, upper float64) {
	if below {
		lower = scale * uniformUpperTail(deviance, -skew, shrink)
		return lower, 1 - lower
	}
	upper = scale * uniformUpperTail(deviance, skew, shrink)
	return 1 - upper, upper
}

// uniformUpperTail integrates φ(ζ)·ζ/u from √(2·deviance) upwards.
func uniformUpperTail(deviance, skew, shrink float64) float64 {
	// This only bounds the loop, which stops as soon as its terms are below rounding.
	const order = 32
	edge := math.Exp(-deviance - LogSqrt2Pi) // zⁿ φ(z)
	if edge == 0 {
		return 0
	}
	z := math.Sqrt(2 * deviance)
	previousMoment := 0.5 * math.Erfc(math.Sqrt(deviance))
	moment := edge

	// The coefficients of ζⁿ in u, u² and ζ/u.
	var u, square, ratio [order + 2]float64
	u[1], square[2], ratio[0] = 1, 1, 1

	sum, previousTerm := previousMoment, previousMoment
	for n := 1; n < order; n++ {
		square[n+2] = 2 * (skew*u[n] - shrink*square[n]) / float64(n+2)
		cross, quotient := 0.0, 0.0
		for i := 2; i <= n; i++ {
			cross += u[i] * u[n+2-i]
			quotient += u[i] * ratio[n+1-i]
		}
		u[n+1] = 0.5 * (square[n+2] - cross)
		ratio[n] = -quotient - u[n+1]

		term := ratio[n] * moment
		sum += term
		// Odd terms vanish for a symmetric beta, so one small term proves nothing.
		if math.Abs(term)+math.Abs(previousTerm) <= epsilon*sum {
			break
		}
		previousTerm = term
		edge *= z
		previousMoment, moment = moment, edge+float64(n)*previousMoment
	}
	return sum
}
