// Package plan takes a baseline, a confidence and two of lift, size and power, and gives the third, for an experiment
// of two equal arms that package compare will judge. A Metric turns a lift into an effect size, and a Design solves
// the equation below for the unknown.
//
// On a scale where the estimate's variance does not depend on its value, the difference of two arms of size n is
// normal with a mean of d√n standard errors, where d is the effect size. The probability that the better arm is better
// passes a confidence c where the difference passes z(c), so the power is Φ(d√n − z(c)). The default priors, or the
// estimation of an sd, cost a few units more.
package plan

import (
	"math"

	"bayesd/internal/bayes/compare"
	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// Metric is what each unit of an arm yields.
type Metric interface {
	// effectSize is d for a relative lift.
	effectSize(lift float64) float64
	// overhead is the size that the priors, or the estimation of an sd, add to what the normal approximation needs.
	overhead(lift, confidenceScore float64) float64
	// greatestLift is infinite unless the metric has a ceiling.
	greatestLift() float64
}

// Binomial is a success or a failure, with that probability in the control.
type Binomial float64

// Poisson is a count, with that rate in the control. Its size is an exposure.
type Poisson float64

// Normal is a measurement.
type Normal struct{ Mean, SD float64 }

func (p Binomial) effectSize(lift float64) float64 {
	angle := func(p float64) float64 { return math.Asin(math.Sqrt(p)) }
	return math.Sqrt2 * math.Abs(angle(float64(p)*(1+lift))-angle(float64(p)))
}

func (p Binomial) overhead(lift, _ float64) float64 {
	pooled := float64(p) * (1 + lift/2)
	return compare.PriorEvents / min(pooled, 1-pooled)
}

func (p Binomial) greatestLift() float64 { return 1/float64(p) - 1 }

func (r Poisson) effectSize(lift float64) float64 {
	return math.Sqrt(2*float64(r)) * math.Abs(lift) / (1 + math.Sqrt(1+lift))
}

func (r Poisson) overhead(lift, _ float64) float64 {
	return compare.PriorEvents / (float64(r) * (1 + lift/2))
}
func (Poisson) greatestLift() float64 { return math.Inf(1) }

func (n Normal) effectSize(lift float64) float64 { return math.Abs(lift*n.Mean) / n.SD / math.Sqrt2 }

// overhead is Guenther's (1981) z²/4 for a pooled t, and as much again and ½ for giving each arm an sd of its own.
func (Normal) overhead(_, z float64) float64 { return (z*z + 1) / 2 }
func (Normal) greatestLift() float64         { return math.Inf(1) }

// Design is an experiment that is to take the probability of being better past Confidence.
type Design struct {
	Metric
	Confidence float64
}

func normalQuantile(p float64) float64 { return dist.Normal{Sigma: 1}.Quantile(p) }

// Power is the probability that a true lift passes the confidence, with that size in each arm.
func (d Design) Power(lift, size float64) float64 {
	counted := max(size-d.overhead(lift, normalQuantile(d.Confidence)), 0)
	power, _ := dist.Normal{Sigma: 1}.Tails(d.effectSize(lift)*math.Sqrt(counted) - normalQuantile(d.Confidence))
	return power
}

// Size is the least that each arm needs for a lift to have that power.
func (d Design) Size(lift, power float64) (float64, error) {
	_, isMeasurement := d.Metric.(Normal)
	switch {
	case lift == 0:
		return 0, fault.At("/lift",
			"no test can find a lift of 0; give the least that would matter, such as 0.02 for 2%%")
	case lift < -1 && !isMeasurement, lift > d.greatestLift():
		return 0, fault.At("/lift",
			"a lift of %s would take the baseline out of its range; a lift is relative, so 2%% is 0.02",
			fault.Number(lift))
	}
	z := normalQuantile(d.Confidence)
	size := math.Pow((z+normalQuantile(power))/d.effectSize(lift), 2) + d.overhead(lift, z)
	if !(size <= conjugate.MaxSize) {
		return 0, fault.At("/lift", "finding so small a difference would take over %g in each arm", conjugate.MaxSize)
	}
	if _, isExposure := d.Metric.(Poisson); isExposure {
		return size, nil
	}
	return max(math.Ceil(size), 2), nil
}

// Lift is the least rise that has that power, with that size in each arm.
func (d Design) Lift(size, power float64) (float64, error) {
	const halvings = 60 // of a range of e⁴⁰⁰, which leaves 15 digits
	low, high := 1e-87, min(d.greatestLift(), 1e87)
	// Near a probability of 1 the overhead grows again, so the power is looked for from below.
	for enough := low; enough < high; enough *= 1.1 {
		if d.Power(enough, size) >= power {
			high = enough
		}
	}
	if !(d.Power(high, size) >= power) {
		return 0, fault.At("/size_per_arm",
			"with %s in each arm, no lift would be found with a probability of %s; give a greater size",
			fault.Number(size), fault.Number(power))
	}
	for range halvings {
		if middle := math.Sqrt(low * high); d.Power(middle, size) >= power {
			high = middle
		} else {
			low = middle
		}
	}
	return high, nil
}
