package compare

import (
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// gammaArm is a gamma posterior, whose coordinate is the log.
type gammaArm struct {
	logCoordinate
	dist              dist.Gamma
	logRate, logGamma float64 // log b and log Γ(a)
}

func newGammaArm(d dist.Gamma) gammaArm {
	logGamma, _ := math.Lgamma(d.Shape)
	return gammaArm{dist: d, logRate: math.Log(d.Rate), logGamma: logGamma}
}

// bulk returns the mean and the SD with the shape raised to at least 1, as betaArm's does.
func (g gammaArm) bulk() (mean, sd float64) {
	raised := dist.Gamma{Shape: max(g.dist.Shape, 1), Rate: g.dist.Rate}
	return raised.Mean(), raised.SD()
}

func (g gammaArm) landmark() landmark { return landmarkLess(g, 0) }

// isNearEdge also holds where only the value, and not its product with the rate, is too small
// to compute with. That is right for rates below 1e280.
func (g gammaArm) isNearEdge(p positivePoint) bool {
	const logSubnormal = -708
	return p.log+g.logRate < logNearEdge || p.log < logSubnormal
}

func (g gammaArm) logDensity(p positivePoint) float64 {
	if g.isNearEdge(p) {
		return (g.dist.Shape-1)*(p.log+g.logRate) + g.logRate - g.logGamma
	}
	if math.IsInf(p.value*g.dist.Rate, 1) {
		return math.Inf(-1)
	}
	return g.dist.LogDensity(p.value)
}

func (g gammaArm) tails(p positivePoint) (lower, upper float64) {
	if g.isNearEdge(p) {
		return tailsFromLog(g.dist.Shape*(p.log+g.logRate) - math.Log(g.dist.Shape) - g.logGamma)
	}
	return g.dist.Tails(p.value)
}

func gammaContrasts(x, y gammaArm) Contrasts {
	arm, control := x.dist, y.dist
	both := pair{arm, control}
	shapes := arm.Shape + control.Shape
	xMean, xSD := x.bulk()
	yMean, ySD := y.bulk()
	return Contrasts{
		difference: difference{
			pair:        both,
			mean:        gammaMeanGap(arm, control),
			spread:      math.Hypot(xSD, ySD),
			aboveOrigin: func(gap float64) evaluation { return evaluatePositiveDifference(x, y, gap, shapes) },
			belowOrigin: func(gap float64) evaluation { return evaluatePositiveDifference(y, x, gap, shapes) },
		}.withOrigin(arm == control),
		ratio: &ratio{
			pair: both, armShape: arm.Shape, controlShape: control.Shape,
			inverseMean:      control.Rate / (control.Shape - 1),
			inverseVariation: 1 / (control.Shape - 2),
			logBulk:          landmark{math.Log(xMean / yMean), math.Hypot(xSD/xMean, ySD/yMean)},
			inside:           func(r float64) evaluation { return evaluateGammaRatio(arm, control, r) },
		},
	}
}

// gammaMeanGap is the difference of two means, which may agree in most of their digits.
func gammaMeanGap(x, y dist.Gamma) float64 {
	return cross(x.Shape, y.Rate, y.Shape, x.Rate) / x.Rate / y.Rate
}

// evaluateGammaRatio evaluates X/Y at r > 0. With both rates scaled to 1, the ratio is the odds of a
// beta variable that has the two shapes.
func evaluateGammaRatio(x, y dist.Gamma, r float64) evaluation {
	share := newBetaArm(dist.Beta{Alpha: x.Shape, Beta: y.Shape})
	odds := positive(x.Rate / y.Rate).times(positive(r))
	p := unitPointAt(odds.value, odds.log)
	lower, upper := share.tails(p)
	return evaluation{lower, upper, math.Exp(share.logDensity(p) + p.low.log + p.high.log - special.Log(r))}
}
