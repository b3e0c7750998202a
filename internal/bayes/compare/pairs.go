package compare

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// Pairs are two measures of each of an arm's users, reduced to their moments.
type Pairs struct {
	Y, X conjugate.Sample
	// products is Σ(y − ȳ)(x − x̄).
	products float64
}

// PairsOf takes the measures user by user.
func PairsOf(y, x []float64) (Pairs, error) {
	if len(x) != len(y) {
		return Pairs{}, fault.At("/data/x",
			"x has length %d but y has length %d; give one of each for every user", len(x), len(y))
	}
	p := Pairs{Y: conjugate.SampleOf(y), X: conjugate.SampleOf(x)}
	if len(y) > 1 {
		p.products = stat.Covariance(y, x, nil) * (p.Y.N - 1)
	}
	return p, nil
}

// Sums are those of n users' measures, squares and products.
type Sums struct{ N, Y, X, YY, XX, XY float64 }

// Pairs refuses sums that no data have.
func (s Sums) Pairs() (Pairs, error) {
	y, err := conjugate.SampleOfSums(s.N, s.Y, s.YY, "/data/sum_yy")
	if err != nil {
		return Pairs{}, err
	}
	x, err := conjugate.SampleOfSums(s.N, s.X, s.XX, "/data/sum_xx")
	if err != nil {
		return Pairs{}, err
	}
	p := Pairs{y, x, s.XY - s.X*y.Mean()}
	rounding := conjugate.SumsRounding * math.Sqrt(s.YY) * math.Sqrt(s.XX)
	if math.Abs(p.products) > math.Sqrt(y.SumSquares)*math.Sqrt(x.SumSquares)+rounding {
		return p, fault.At("/data/sum_xy",
			"sum_xy is %s, which would make the correlation of x and y greater than 1; "+
				"it is the sum over the same users of x × y", fault.Number(s.XY))
	}
	return p, nil
}

// residualSquares is the sum of squares of y − slope × x about its mean.
func (p Pairs) residualSquares(slope float64) float64 {
	squares := p.Y.SumSquares - 2*slope*p.products + slope*slope*p.X.SumSquares
	if squares < 1e-12*p.Y.SumSquares { // rounding
		return 0
	}
	return squares
}

// RatioOfMeans is the posterior of E[y]/E[x], for one of the arms. To first order its error is that of the mean of
// y − Rx over x̄, where R = ȳ/x̄ (the delta method; Deng, Knoblich and Lu 2018), and that mean has the reference
// posterior of a normal's.
func (p Pairs) RatioOfMeans(arms []Pairs) (dist.StudentT, error) {
	// Nearer to 0 than this, 1/x̄ is far from linear, and the delta method fails.
	const leastStandardErrors = 3
	n := p.Y.N
	scale := p.X.Mean()
	if n > 1 && !(scale > leastStandardErrors*math.Sqrt(p.X.SumSquares/(n-1)/n)) {
		return dist.StudentT{}, fault.At("/data",
			"the mean of x is not clearly above 0, so a ratio to it could be anything; x is the denominator, "+
				"such as each user's views")
	}
	ratio := func(arm Pairs) float64 { return arm.Y.Mean() / arm.X.Mean() }
	return posteriorOf(ratio(p), p.moderatedSquares(arms, ratio), n-1, 1/n/scale/scale)
}

// moderatedSquares is the sum of squares about an arm's own line, raised towards that of all the arms if it has few
// events. Where y is mostly 0, an arm that has seen few events has both a low mean and a low variance, and would too
// often be called worse. The arm's effective events are n·ȳ²/s², as for a Poisson total.
func (p Pairs) moderatedSquares(arms []Pairs, slope func(Pairs) float64) float64 {
	// By this many events their skew matters little. TestRatioAndAdjustedMetricsAreCalibrated checks the result.
	const fewEvents = 30
	var squares, users float64
	for _, arm := range arms {
		if own := arm.residualSquares(slope(arm)); own >= 0 { // not NaN, as for an arm that will be refused
			squares += own
			users += arm.Y.N
		}
	}
	own := p.residualSquares(slope(p))
	events := 0.0
	if p.Y.Mean() != 0 {
		events = math.Pow(p.Y.N*p.Y.Mean(), 2) / p.Y.SumSquares
	}
	poolingWeight := 1 / (1 + events*events/(fewEvents*fewEvents))
	return own + poolingWeight*max(squares/users*p.Y.N-own, 0)
}

// meanX is the mean of x over the users of all the arms.
func meanX(arms []Pairs) float64 {
	var users, mean float64
	for _, arm := range arms {
		if arm.X.N > 0 {
			users += arm.X.N
			mean += arm.X.N / users * (arm.X.Mean() - mean)
		}
	}
	return mean
}

// AdjustedMean is the posterior of the mean of y at the mean x of all the arms, under this arm's own regression line
// and the reference prior (Gelman et al., Bayesian Data Analysis, §14.2). A slope for each arm never does worse than
// no adjustment (Lin 2013).
func (p Pairs) AdjustedMean(arms []Pairs) (dist.StudentT, error) {
	n := p.Y.N
	gap := meanX(arms) - p.X.Mean()
	squares := p.moderatedSquares(arms, Pairs.slope)
	if p.X.SumSquares == 0 { // there is nothing to adjust by
		return posteriorOf(p.Y.Mean(), squares, n-1, 1/n)
	}
	return posteriorOf(p.Y.Mean()+p.slope()*gap, squares, n-2, 1/n+gap*gap/p.X.SumSquares)
}

func (p Pairs) slope() float64 {
	if p.X.SumSquares == 0 {
		return 0
	}
	return p.products / p.X.SumSquares
}

// posteriorOf is the posterior given an estimate whose variance is factor times the residual variance.
func posteriorOf(estimate, squares, df, factor float64) (dist.StudentT, error) {
	if df < 1 || squares == 0 {
		return dist.StudentT{}, fault.At("/data",
			"these users show no variation in y beyond what x accounts for, "+
				"so nothing says how uncertain the answer is; collect more data")
	}
	return Estimated(estimate, math.Sqrt(squares/df*factor), df)
}

// KnownError are the degrees of freedom of a standard error that is taken as known. The t is then a normal to ten
// digits.
const KnownError = 1e12

// Estimated is the posterior of a quantity under a flat prior, given an estimate and its standard error.
func Estimated(estimate, se, df float64) (dist.StudentT, error) {
	if !(se > 1e-140 && se < 1e140 && math.Abs(estimate) < 1e140) {
		return dist.StudentT{}, fault.At("/data",
			"the estimate or its standard error would be outside the range 1e-140 to 1e140; use other units")
	}
	return dist.StudentT{DF: df, Location: estimate, Scale: se}, nil
}
