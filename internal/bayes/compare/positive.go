package compare

import "math"

// positiveArm is a posterior on the positive numbers, whose coordinate is the log.
type positiveArm interface {
	arm[positivePoint]
	// bulk is about the mean and the SD, and is always finite.
	bulk() (mean, sd float64)
}

type logCoordinate struct{}

func (logCoordinate) locate(n node) (p positivePoint, logLength float64) {
	p.value, p.log = n.exp()
	return p, p.log + n.logStretch
}

// landmarkLess is the landmark of the part of X − gap that is positive.
func landmarkLess(x positiveArm, gap float64) landmark {
	mean, sd := x.bulk()
	mean = max(mean-gap, sd)
	return landmark{centre: math.Log(mean), width: sd / mean}
}

// evaluatePositiveDifference evaluates X − Y at gap ≥ 0. Near 0 each density is a power, shape − 1, and shapes is the
// sum of the two.
func evaluatePositiveDifference(x, y positiveArm, gap, shapes float64) evaluation {
	logSlope, pole := poleAt(gap == 0, shapes)
	c := convolve(x, y, []landmark{landmarkLess(x, gap), y.landmark()}, func(n node) tie[positivePoint] {
		p, logLength := y.locate(n)
		return tie[positivePoint]{x: p.plus(gap), y: p, logLength: logLength, logSlope: logSlope}
	})
	return evaluation{c.lower, c.upper, c.density + pole}
}
