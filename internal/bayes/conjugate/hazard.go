package conjugate

import (
	"math"
	"slices"

	"bayesd/internal/fault"
)

const (
	// leastEvents is the fewest for which the likelihood ratio is near enough to its χ² limit.
	leastEvents = 5
	// criticalChiSquare is the point of χ² with one degree of freedom whose upper tail is falseAlarm.
	criticalChiSquare = 10.83
	// leastLogShape is the least size of the log of the Weibull shape that earns a warning. At that size, the hazard
	// changes by about a quarter over a tenfold range of times.
	leastLogShape = 0.1
)

// hazardWarnings tests the exponential against the Weibull, whose hazard is proportional to
// t^(k−1), by their likelihood ratio. With d events and the scale maximised out,
//
//	ℓ(k) = d log k + k Σ_events log t − d log Σ_all t^k + constant,
//
// which is concave in k.
func hazardWarnings(data Lifetimes, events float64) []fault.Warning {
	if events < leastEvents {
		return nil
	}
	logTimes, meanLogEvent := relativeLogTimes(data, events)

	// profile returns ℓ(k)/d and its first two derivatives.
	profile := func(k float64) (value, slope, curvature float64) {
		var s0, s1, s2 float64
		for _, x := range logTimes {
			w := math.Exp(k * x)
			s0, s1, s2 = s0+w, s1+w*x, s2+w*x*x
		}
		mean := s1 / s0
		value = math.Log(k) + k*meanLogEvent - math.Log(s0)
		slope = 1/k + meanLogEvent - mean
		curvature = -1/(k*k) - (s2/s0 - mean*mean)
		return value, slope, curvature
	}
	// This only bounds the time. The search stops once a step is under 0.5% of the shape, which is reported to two
	// digits.
	const newtonSteps = 12
	shape := 1.0
	constant, slope, curvature := profile(shape)
	best := constant
	for i := 0; i < newtonSteps && math.Abs(slope/curvature) > 0.005*shape; i++ {
		shape = max(shape-slope/curvature, shape/3)
		best, slope, curvature = profile(shape)
	}
	if !(2*events*(best-constant) > criticalChiSquare) || math.Abs(math.Log(shape)) < leastLogShape {
		return nil
	}
	trend := "rises"
	if shape < 1 {
		trend = "falls"
	}
	return []fault.Warning{fault.Warn(codeHazard,
		"the hazard %s with time (a Weibull shape of about %.2g fits, where the exponential has 1), "+
			"so one rate does not describe these times and its interval is not to be trusted; "+
			"fit a Weibull with /v1/models/fit",
		trend, shape)}
}

// relativeLogTimes returns log(t / longest t), whose multiples cannot overflow in exp, and its
// mean over the events. A time of 0 was rounded down, and counts as half the shortest other.
func relativeLogTimes(data Lifetimes, events float64) (logTimes []float64, meanLogEvent float64) {
	longest := slices.Max(data.Times)
	shortest := longest
	for _, t := range data.Times {
		if t > 0 {
			shortest = min(shortest, t)
		}
	}
	logTimes = make([]float64, len(data.Times))
	for i, t := range data.Times {
		logTimes[i] = math.Log(max(t, shortest/2) / longest)
		if data.ended(i) {
			meanLogEvent += logTimes[i] / events
		}
	}
	return logTimes, meanLogEvent
}
