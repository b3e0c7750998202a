package compare

import (
	"fmt"
	"math"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// Sales are an arm's visitors, and what those of them who bought spent.
type Sales struct {
	Visitors float64
	Spending conjugate.Sample
}

// Revenue is the posterior of an arm's revenue per visitor, and of its two factors.
type Revenue struct {
	Buying     dist.Beta
	MeanSpend  dist.InverseGamma
	PerVisitor dist.Distribution
}

// Revenues updates each arm under the model
//
//	buys ~ Bernoulli(p)    spend ~ Gamma(k, k/μ)    revenue per visitor = p μ.
//
// The gamma's estimate of μ is the arithmetic mean however spending is really distributed, and its variance is right
// if k is one over the squared coefficient of variation. That is estimated from all the arms together, since a small
// arm that has not yet seen a large order would be sure that there are none. An arm whose spending varies more than
// that keeps its own. The priors are worth that many buyers, at the pooled rate and mean.
func Revenues(arms []Sales, priorBuyers float64) ([]Revenue, error) {
	tallies := make([]conjugate.Tally, len(arms))
	var buyers, totalSpend float64
	squares, df := 1.0, 1.0 // as if one more buyer had shown an exponential spread
	for i, arm := range arms {
		s := arm.Spending
		tallies[i] = conjugate.Tally{Events: s.N, Size: arm.Visitors}
		buyers += s.N
		totalSpend += s.N * s.Mean()
		if s.N > 1 {
			squares += s.SumSquares / s.Mean() / s.Mean()
			df = df + s.N - 1
		}
	}
	if buyers == 0 {
		return nil, fault.At("/arms",
			"no visitor in any arm has bought, so nothing is known of what a buyer spends; wait for a sale, "+
				"or use /v1/compare/binomial")
	}
	pooledShape := df / squares
	pooledMean := totalSpend / buyers
	if !(pooledMean > 1e-100 && pooledMean < 1e100 && pooledShape > 0) {
		return nil, fault.At("/arms", "the amounts are outside the range 1e-100 to 1e100; use other units")
	}

	revenues := make([]Revenue, len(arms))
	for i, prior := range BetaPriors(tallies, priorBuyers) {
		s := arms[i].Spending
		buying := dist.Beta{Alpha: prior.Alpha + s.N, Beta: prior.Beta + (arms[i].Visitors - s.N)}
		shape := armShape(s, pooledShape)
		// The 1 keeps the mean finite however few the buyers.
		spend := dist.InverseGamma{
			Shape: 1 + shape*(priorBuyers+s.N),
			Scale: pooledMean + shape*(priorBuyers*pooledMean+s.N*s.Mean()),
		}
		if max(buying.Alpha, buying.Beta, spend.Shape) > conjugate.MaxSize {
			return nil, fault.At(fmt.Sprint("/arms/", i, "/data"),
				"the posterior's shapes would pass the limit of %g; give fewer visitors", conjugate.MaxSize)
		}
		// The product has a closed form if p is replaced by the gamma with the same mean and variance. The beta tends
		// to that gamma as buying becomes rare or the data grow.
		buyingShape := math.Pow(buying.Mean()/buying.SD(), 2)
		perVisitor := betaPrime{alpha: buyingShape, beta: spend.Shape, scale: spend.Scale * buying.Mean() / buyingShape}
		revenues[i] = Revenue{buying, spend, perVisitor}
	}
	return revenues, nil
}

// armShape is the pooled shape, or a lower one if the arm's own squared coefficient of variation c² is greater. Among
// n skewed amounts c² is as a rule too low, so its excess is raised by the share 4(1 + c²)/n. That holds false
// verdicts under 5% a side in TestRevenueAllowsForAnArmWhoseSpendingVariesMore.
func armShape(s conjugate.Sample, pooled float64) float64 {
	if s.N < 2 {
		return pooled
	}
	own := s.SumSquares / (s.N - 1) / s.Mean() / s.Mean()
	excess := max(own-1/pooled, 0)
	return 1 / (1/pooled + excess*(1+4*(1+own)/s.N))
}
