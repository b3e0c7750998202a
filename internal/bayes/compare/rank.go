package compare

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// probability is the probability that an event happens and that it does not.
type probability struct {
	yes, no float64
}

var certain = probability{yes: 1}

// and is the chance of two independent events. Nothing is subtracted, so both halves keep
// their digits.
func (c probability) and(other probability) probability {
	return probability{yes: c.yes * other.yes, no: c.no + c.yes*other.no}
}

// rank integrates every arm's verdict on one set of nodes. With Fᵢ(x) the probability that
// arm i is worse than x, and Gᵢ the product of the other arms' F,
//
//	P(i is best) = ∫ fᵢ Gᵢ dx,   E|best − Xᵢ| = ∫ Fᵢ (1 − Gᵢ) dx,
//
// the second because the loss is the length of the x that beat arm i and not all the rest.
// The loss stops at the horizon.
func rank[P point](ctx context.Context, arms []arm[P], goal Goal) ([]Verdict, error) {
	count := len(arms)
	worse := make([]probability, count)
	allWorseFrom := make([]probability, count+1)
	allWorseFrom[count] = certain
	integrals := integrate(ctx, landmarksOf(arms), 2*count, func(n node, values []float64) {
		x, logLength := arms[0].locate(n)
		for i := count - 1; i >= 0; i-- {
			lower, upper := arms[i].tails(x)
			worse[i] = (probability{lower, upper})
			if goal == Minimize {
				worse[i] = probability{upper, lower}
			}
			allWorseFrom[i] = worse[i].and(allWorseFrom[i+1])
		}
		clear(values)
		length := math.Exp(logLength)
		allWorseBefore := certain
		for i, a := range arms {
			others := allWorseBefore.and(allWorseFrom[i+1])
			if others.yes > 0 {
				values[i] = math.Exp(a.logDensity(x)+logLength) * others.yes
			}
			if between := worse[i].yes * others.no; between > 0 && n.beyond == 0 {
				values[count+i] = between * length
			}
			allWorseBefore = allWorseBefore.and(worse[i])
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Dividing by the sum, which is 1 but for rounding, keeps a sure winner from passing 1.
	verdicts := make([]Verdict, count)
	total := floats.Sum(integrals[:count])
	for i := range verdicts {
		verdicts[i] = Verdict{ProbBest: integrals[i] / total, ExpectedLoss: integrals[count+i]}
	}
	return verdicts, nil
}
