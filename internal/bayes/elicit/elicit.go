// Package elicit takes a Belief, which is an interval or a mean and an sd, and gives the prior of a chosen family
// that matches it. Each family's function checks the belief against the support, solves for the parameters in closed
// form or by bisection, and verifies that the result does match.
package elicit

import (
	"math"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
	"bayesd/internal/fault"
)

// Belief is an equal-tailed interval that holds the value with probability Level or, if SD is not 0, a mean and an sd.
type Belief struct {
	Lower, Upper, Level float64
	Mean, SD            float64
}

func (b Belief) isMoments() bool { return b.SD != 0 }
func (b Belief) tail() float64   { return (1 - b.Level) / 2 }

// leastShape bounds the vaguest prior that is searched for, as conjugate.MaxSize bounds the sharpest.
const leastShape = 1e-3

// checkSupport refuses a belief that is not strictly inside a family's support.
func (b Belief) checkSupport(family string, lower, upper float64) error {
	fields, values := []string{"lower", "upper"}, []float64{b.Lower, b.Upper}
	if b.isMoments() {
		fields, values = []string{"mean"}, []float64{b.Mean}
	} else if b.Lower >= b.Upper {
		return fault.At("/upper", "upper must be above lower, which is %s", fault.Number(b.Lower))
	}
	for i, x := range values {
		switch {
		case x <= lower:
			return fault.At("/"+fields[i],
				"every %s distribution lies wholly above %g, so %s must be above it too; "+
					"if the value may be that small, give a small number", family, lower, fields[i])
		case x >= upper:
			return fault.At("/"+fields[i],
				"every %s distribution lies wholly below %g, so %s must be below it too; write a share as 0.05, "+
					"not as 5", family, upper, fields[i])
		}
	}
	return nil
}

// verify refuses a belief that the best prior in range does not meet.
func (b Belief) verify(d dist.Distribution, family string, shapes ...float64) error {
	// A belief is stated to a few digits, so a prior that is right to six matches it.
	const tolerance = 1e-6
	pointer := "/sd"
	miss := max(math.Abs(d.SD()/b.SD-1), math.Abs(d.Mean()-b.Mean)/b.SD)
	if !b.isMoments() {
		below, _ := d.Tails(b.Lower)
		_, above := d.Tails(b.Upper)
		pointer = "/upper"
		miss = max(math.Abs(below/b.tail()-1), math.Abs(above/b.tail()-1))
	}
	for _, shape := range shapes {
		if !(shape <= conjugate.MaxSize) {
			miss = math.Inf(1)
		}
	}
	if !(miss < tolerance) {
		return fault.At(pointer,
			"the belief is too narrow, too wide or too far from 1 in size for a %s distribution in 64-bit numbers; "+
				"change its width or its units", family)
	}
	return nil
}

// bisect returns the x from low to high, to the last bit of its log, at which a condition that is false below it turns
// true.
func bisect(low, high float64, holds func(x float64) bool) float64 {
	// The widest range is 48 in the log, and 48/2⁶² is below the rounding of a float64.
	const halvings = 62
	for range halvings {
		if middle := math.Sqrt(low) * math.Sqrt(high); holds(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// Normal returns the normal prior that matches b, in closed form.
func Normal(b Belief) (dist.Normal, error) {
	if err := b.checkSupport("normal", math.Inf(-1), math.Inf(1)); err != nil {
		return dist.Normal{}, err
	}
	d := dist.Normal{Mu: b.Mean, Sigma: b.SD}
	if !b.isMoments() {
		z := special.NormalInverse(1-b.tail(), b.tail())
		d = dist.Normal{Mu: b.Lower/2 + b.Upper/2, Sigma: (b.Upper/2 - b.Lower/2) / z}
	}
	return d, b.verify(d, "normal")
}

// Gamma finds the shape from the ratio of the ends, which the rate does not affect.
func Gamma(b Belief) (dist.Gamma, error) {
	if err := b.checkSupport("gamma", 0, math.Inf(1)); err != nil {
		return dist.Gamma{}, err
	}
	d := dist.Gamma{Shape: b.Mean / b.SD * (b.Mean / b.SD), Rate: b.Mean / b.SD / b.SD}
	if !b.isMoments() {
		d = gammaBetween(b.Lower, b.Upper, b.tail())
	}
	return d, b.verify(d, "gamma", d.Shape)
}

func gammaBetween(lower, upper, tail float64) dist.Gamma {
	shape := bisect(leastShape, conjugate.MaxSize, func(shape float64) bool {
		unit := dist.Gamma{Shape: shape, Rate: 1}
		return unit.UpperQuantile(tail)/unit.Quantile(tail) <= upper/lower
	})
	return dist.Gamma{Shape: shape, Rate: dist.Gamma{Shape: shape, Rate: 1}.UpperQuantile(tail) / upper}
}

// Variance takes a belief about a variance, whose reciprocal is gamma.
func Variance(b Belief) (dist.InverseGamma, error) {
	const family = "scaled inverse-χ²"
	if err := b.checkSupport(family, 0, math.Inf(1)); err != nil {
		return dist.InverseGamma{}, err
	}
	shape := 2 + b.Mean/b.SD*(b.Mean/b.SD)
	d := dist.InverseGamma{Shape: shape, Scale: b.Mean * (shape - 1)}
	if !b.isMoments() {
		precision := gammaBetween(1/b.Upper, 1/b.Lower, b.tail())
		d = dist.InverseGamma{Shape: precision.Shape, Scale: precision.Rate}
	}
	return d, b.verify(d, family, 2*d.Shape)
}

// Beta searches for β, and at each for the α that puts the lower end right. As both grow the upper tail shrinks.
func Beta(b Belief) (dist.Beta, error) {
	if err := b.checkSupport("beta", 0, 1); err != nil {
		return dist.Beta{}, err
	}
	var d dist.Beta
	if b.isMoments() {
		widest := math.Sqrt(b.Mean * (1 - b.Mean))
		if b.SD >= widest {
			return d, fault.At("/sd",
				"a share with a mean of %s has an sd below %.4g, which it would reach only by being always 0 or 1",
				fault.Number(b.Mean), widest)
		}
		size := widest/b.SD*(widest/b.SD) - 1
		d = dist.Beta{Alpha: b.Mean * size, Beta: (1 - b.Mean) * size}
	} else {
		matchingLower := func(beta float64) dist.Beta {
			return dist.Beta{Beta: beta, Alpha: bisect(leastShape*leastShape, conjugate.MaxSize, func(alpha float64) bool {
				below, _ := dist.Beta{Alpha: alpha, Beta: beta}.Tails(b.Lower)
				return below <= b.tail()
			})}
		}
		d = matchingLower(bisect(leastShape, conjugate.MaxSize, func(beta float64) bool {
			_, above := matchingLower(beta).Tails(b.Upper)
			return above <= b.tail()
		}))
	}
	return d, b.verify(d, "beta", d.Alpha, d.Beta)
}
