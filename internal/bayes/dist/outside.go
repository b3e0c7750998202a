package dist

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
)

// A family's formula may be NaN outside its support. That would spoil a sum over components or over discrete unknowns, in which
// an impossible term is normal. So the formula is given a harmless value there, and −∞ is added to its result.

// IsOpen reports whether a family is continuous, with a density that may be zero or infinite at its ends.
func IsOpen(f *Family) bool { return !f.Discrete && f != UniformFamily && f != ExponentialFamily }

// logDensityAnywhere is the log density, and −∞ with finite slopes outside the support or at an open end of it.
func logDensityAnywhere(d Conditional, x *ir.Expr) *ir.Expr {
	switch d := d.(type) {
	case *Parametric:
		return d.logDensityAnywhere(x)
	case positivePart:
		return logDensityAnywhere(d.truncated, x)
	case truncated:
		return d.renormalise(logDensityAnywhere(d.inner, x)).Add(requireBetween(x, d.lower, d.upper))
	}
	return d.LogDensity(x) // a mixture, or one with extra zeros, has already seen to it
}

func (d *Parametric) logDensityAnywhere(x *ir.Expr) *ir.Expr {
	lower, upper := d.Support()
	clears := isNonNegative
	if IsOpen(d.Family) {
		clears = isPositive
	}
	inside := ir.Number(1)
	if lower != nil {
		inside = inside.Mul(clears.Of(x.Sub(lower)))
	}
	if upper != nil {
		inside = inside.Mul(clears.Of(upper.Sub(x)))
	}
	if inside.IsConstant() && !slices.Contains(inside.Values, 0) {
		return d.LogDensity(x)
	}
	return d.LogDensity(ir.Select.Of(inside, x, d.innerPoint())).Add(logIndicator(inside))
}

// innerPoint is a value within a support that has an end. No family has only an upper one.
func (d *Parametric) innerPoint() *ir.Expr {
	lower, upper := d.Support()
	switch {
	case d.Family.Discrete:
		return lower
	case upper == nil:
		return lower.Plus(1)
	}
	return lower.Add(upper).Scale(0.5)
}

// requireBetween is 0 where lower ≤ x ≤ upper, and −∞ elsewhere. Either bound may be nil.
func requireBetween(x, lower, upper *ir.Expr) *ir.Expr {
	log := ir.Number(0)
	if lower != nil {
		log = log.Add(x.Sub(lower).Require())
	}
	if upper != nil {
		log = log.Add(upper.Sub(x).Require())
	}
	return log
}

// logIndicator is the log of a 0 or 1, without the infinite slope.
func logIndicator(indicator *ir.Expr) *ir.Expr { return indicator.Plus(-1).Require() }

func indicatorOf(name string, holds func(x float64) bool) *ir.Unary {
	return &ir.Unary{Name: name, At: func(x float64) (float64, float64) {
		if holds(x) {
			return 1, 0
		}
		return 0, 0
	}}
}

var (
	isZero        = indicatorOf("is_zero", func(x float64) bool { return x == 0 })
	isPositive    = indicatorOf("is_positive", func(x float64) bool { return x > 0 })
	isNonNegative = indicatorOf("is_non_negative", func(x float64) bool { return x >= 0 })

	// logPerMass is log(1/mass), given log mass. Where there is no mass to share out, everything is impossible.
	logPerMass = &ir.Unary{Name: "log_per_mass", At: func(logMass float64) (float64, float64) {
		if math.IsInf(logMass, -1) {
			return logMass, 0
		}
		return -logMass, -1
	}}
)
