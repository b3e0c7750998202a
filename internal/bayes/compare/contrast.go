package compare

import (
	"context"
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

// Contrasts are the ways in which an arm is set against the control.
type Contrasts struct {
	difference difference
	ratio      quotient // nil if the control may well be negative
}

// quotient is the distribution of arm ÷ control.
type quotient interface {
	dist.Distribution
	// divide returns the ratio of a draw of the arm to a draw of the control.
	divide(rng *rand.Rand, arm, control float64) float64
}

// RatioName is what a summary calls arm ÷ control.
const RatioName = "ratio"

// ProbBetter is the probability that the arm beats the control.
func (c Contrasts) ProbBetter(goal Goal) float64 {
	below, above := c.difference.Tails(0)
	if goal == Minimize {
		return below
	}
	return above
}

// Summary describes "difference", arm − control, and if there is one "ratio", arm ÷ control. Their draws are made from
// those of the arm and the control, which must be as many as the options ask for.
func (c Contrasts) Summary(
	ctx context.Context, options summary.Options, armDraws, controlDraws []float64, seed uint64,
) (summary.Table, error) {
	next := 0
	joint := summary.Joint{Quantities: c.quantities(), Draw: func(rng *rand.Rand, draw []float64) {
		x, y := armDraws[next], controlDraws[next]
		next++
		draw[0] = x - y
		if c.ratio != nil {
			draw[1] = c.ratio.divide(rng, x, y)
		}
	}}
	return summary.Exact(ctx, joint, options, seed)
}

func (c Contrasts) quantities() []summary.Quantity {
	quantities := []summary.Quantity{{Name: "difference", Distribution: c.difference, OmitPeak: true}}
	if c.ratio != nil {
		quantities = append(quantities, summary.Quantity{Name: RatioName, Distribution: c.ratio, OmitPeak: true})
	}
	return quantities
}

// pair is what the difference and the ratio share.
type pair struct {
	arm, control dist.Distribution
}

func (p pair) draw(rng *rand.Rand) (arm, control float64) {
	return p.arm.Rand(rng), p.control.Rand(rng)
}

// Mode is NaN: a contrast may have several peaks, and none is sought.
func (pair) Mode() float64 { return math.NaN() }

// evaluation is a distribution's two tails and its density, at one value.
type evaluation struct {
	lower, upper, density float64
}

// flipped is the evaluation of the negated variable at the negated value.
func (c evaluation) flipped() evaluation { return evaluation{c.upper, c.lower, c.density} }

// completed takes the greater tail from the lesser, so that they add to 1.
func (c evaluation) completed() evaluation {
	if c.lower < c.upper {
		return evaluation{c.lower, 1 - c.lower, c.density}
	}
	return evaluation{1 - c.upper, c.upper, c.density}
}

// tie is a pair of values, x of the arm and y of the control, whose contrast equals the value c that is being
// evaluated.
type tie[P point] struct {
	x, y      P
	logLength float64 // log of y's derivative in the variable of integration
	logSlope  float64 // log ∂x/∂c, or −Inf to leave out the density
	falls     bool    // the contrast falls as x rises, as a ratio to a negative y does
}

// convolve evaluates a contrast that rises with the arm X, by conditioning on the control Y:
//
//	P(C ≤ c) = ∫ f_Y(y) F_X(x) dy,   f_C(c) = ∫ f_Y(y) f_X(x) ∂x/∂c dy.
func convolve[P point](x, y arm[P], landmarks []landmark, tieAt func(node) tie[P]) evaluation {
	// One evaluation takes well under a millisecond, so cancellation is left to the callers' loops.
	integrals := integrate(context.Background(), landmarks, 3, func(n node, values []float64) {
		t := tieAt(n)
		logWeight := y.logDensity(t.y) + t.logLength
		clear(values)
		if weight := math.Exp(logWeight); weight > 0 {
			lower, upper := x.tails(t.x)
			if t.falls {
				lower, upper = upper, lower
			}
			values[0], values[1] = weight*lower, weight*upper
		}
		values[2] = math.Exp(logWeight + t.logSlope + x.logDensity(t.x))
	})
	return evaluation{integrals[0], integrals[1], integrals[2]}
}

// poleAt returns the logSlope of a tie between equal values, and what to add to the density.
// Where two densities rise to the same edge with shapes that sum to 1 or less, their
// product has no integral.
func poleAt(equal bool, shapes float64) (logSlope, density float64) {
	if equal && shapes <= 1 {
		return math.Inf(-1), math.Inf(1)
	}
	return 0, 0
}
