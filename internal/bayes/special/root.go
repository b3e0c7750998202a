package special

import "math"

// Residual describes a function g of x > 0 at one point, with derivatives in log x.
type Residual struct {
	Value float64 // g; only its sign need be right when it is infinite
	Slope float64 // g′
	Bend  float64 // g″/g′
}

// LogResidual is the residual of log(value/target), given value′ and value″/value′.
func LogResidual(value, target, slope, curvatureRatio float64) Residual {
	slope /= value
	return Residual{Value: math.Log(value / target), Slope: slope, Bend: curvatureRatio - slope}
}

// Negated is the residual of −g.
func (r Residual) Negated() Residual {
	return Residual{Value: -r.Value, Slope: -r.Slope, Bend: r.Bend}
}

// step is Halley's step in log x, or Newton's where the two disagree widely.
func (r Residual) step() float64 {
	newton := -r.Value / r.Slope
	if correction := 0.5 * newton * r.Bend; math.Abs(correction) < 0.5 {
		return newton / (1 + correction)
	}
	return newton
}

// FindRoot returns the x > 0 at which an increasing function is zero: 0 or +Inf if that
// is beyond the normal floats, and NaN if the function is. The function should be
// scaled so that a value of 1 is a large miss, as the log of a ratio is.
//
// It takes Halley steps in log x, and widens or halves the bracket where a step would leave it.
func FindRoot(start float64, g func(x float64) Residual) float64 {
	const (
		least, greatest = smallestNormal, 1 / smallestNormal

		lastStep    = 1e-5 // convergence is cubic, so a step this short leaves 1e-15
		halleySteps = 30   // after which only halving is trusted
		halvings    = 80   // enough to close the bracket and single out one float64
	)
	low, high := 0.0, math.Inf(1)
	reach := 2.0 // by which to widen a bracket that is still open; squared at each use
	x := start
	if math.IsNaN(x) {
		x = 1
	}
	for i := range halleySteps + halvings {
		x = min(max(x, least), greatest)
		r := g(x)
		switch {
		case r.Value == 0:
			return x
		case math.IsNaN(r.Value):
			return math.NaN()
		case r.Value > 0 && x == least:
			return 0
		case r.Value < 0 && x == greatest:
			return math.Inf(1)
		case r.Value > 0:
			high = x
		default:
			low = x
		}
		step := r.step()
		next := min(max(x*math.Exp(step), least), greatest)
		if (math.Abs(step) < lastStep && math.Abs(r.Value) < lastStep) || (next == x && step != 0) {
			return next
		}
		switch {
		case i < halleySteps && low < next && next < high:
			x = next
		case low == 0:
			x = high / reach
			reach *= reach
		case math.IsInf(high, 1):
			x = low * reach
			reach *= reach
		default:
			// Positive floats are ordered as their bits are, so this mean is nearly geometric.
			x = math.Float64frombits((math.Float64bits(low) + math.Float64bits(high)) / 2)
			if x == low {
				return x
			}
		}
	}
	return x
}
