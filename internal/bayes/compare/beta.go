package compare

import (
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// unitPoint is a probability, by its distances from 0 and from 1.
type unitPoint struct {
	low, high positivePoint
}

func unitPointAt(odds, logOdds float64) unitPoint {
	x, y := special.FromOdds(odds)
	logGreater := math.Log(max(x, y))
	return unitPoint{positivePoint{x, logGreater + min(logOdds, 0)}, positivePoint{y, logGreater - max(logOdds, 0)}}
}

// betaArm is a beta posterior, whose coordinate is the log odds.
type betaArm struct {
	dist    dist.Beta
	logBeta float64 // log B(α, β)
	logPeak float64 // the greatest log density of the log odds
}

func newBetaArm(d dist.Beta) betaArm {
	a, b := d.Alpha, d.Beta
	logPeak := special.LogBinomialPeak(a, b) + math.Log(a*(b/(a+b)))
	return betaArm{dist: d, logBeta: special.LogBeta(a, b), logPeak: logPeak}
}

// bulk returns the mean, its complement and the SD, with each shape raised to at least 1:
// a smaller one lengthens a tail of the log odds but does not move the place where the density turns.
func (b betaArm) bulk() (low, high, sd float64) {
	raised := dist.Beta{Alpha: max(b.dist.Alpha, 1), Beta: max(b.dist.Beta, 1)}
	return raised.Mean(), raised.Beta / (raised.Alpha + raised.Beta), raised.SD()
}

func (b betaArm) landmark() landmark {
	low, high, sd := b.bulk()
	return oddsLandmark(low, high, sd, 1)
}

// oddsLandmark places, in the log odds of an interval of length span, a bulk that is low
// above its start and high below its end. A bulk outside the interval presses on the
// nearer end, within about an SD of it.
func oddsLandmark(low, high, sd, span float64) landmark {
	low, high = min(max(low, sd), span), min(max(high, sd), span)
	return landmark{centre: math.Log(low / high), width: min(sd/low+sd/high, 1)}
}

func (betaArm) locate(n node) (p unitPoint, logLength float64) {
	p = unitPointAt(n.exp())
	return p, p.low.log + p.high.log + n.logStretch
}

func (b betaArm) logDensity(p unitPoint) float64 {
	alpha, beta := b.dist.Alpha, b.dist.Beta
	switch {
	case p.low.log < logNearEdge:
		return (alpha-1)*p.low.log - b.logBeta
	case p.high.log < logNearEdge:
		return (beta-1)*p.high.log - b.logBeta
	}
	x, y := p.low.value, p.high.value
	deviance := special.BinomialDeviance(alpha, beta, x, y, special.BinomialGap(alpha, beta, x, y))
	return b.logPeak - deviance - p.low.log - p.high.log
}

func (b betaArm) tails(p unitPoint) (lower, upper float64) {
	alpha, beta := b.dist.Alpha, b.dist.Beta
	switch {
	case p.low.log < logNearEdge:
		return tailsFromLog(alpha*p.low.log - math.Log(alpha) - b.logBeta)
	case p.high.log < logNearEdge:
		upper, lower = tailsFromLog(beta*p.high.log - math.Log(beta) - b.logBeta)
		return lower, upper
	}
	return special.BetaTails(alpha, beta, p.low.value, p.high.value)
}

func betaContrasts(x, y betaArm) Contrasts {
	arm, control := x.dist, y.dist
	both := pair{arm, control}
	total := control.Alpha + control.Beta
	xMean, _, xSD := x.bulk()
	yMean, _, ySD := y.bulk()
	return Contrasts{
		difference: difference{
			pair:        both,
			mean:        cross(arm.Alpha, control.Beta, control.Alpha, arm.Beta) / (arm.Alpha + arm.Beta) / total,
			spread:      math.Hypot(xSD, ySD),
			aboveOrigin: func(gap float64) evaluation { return evaluateBetaDifference(x, y, gap) },
			belowOrigin: func(gap float64) evaluation { return evaluateBetaDifference(y, x, gap) },
		}.withOrigin(arm == control || (arm.Alpha == arm.Beta && control.Alpha == control.Beta)),
		ratio: &ratio{
			pair: both, armShape: arm.Alpha, controlShape: control.Alpha,
			inverseMean:      1 + control.Beta/(control.Alpha-1),
			inverseVariation: control.Beta / (control.Alpha - 2) / (total - 1),
			logBulk:          landmark{math.Log(xMean / yMean), math.Hypot(xSD/xMean, ySD/yMean)},
			inside: func(r float64) evaluation {
				if r <= 1 {
					return evaluateBetaRatio(x, y, positive(r), 1-r)
				}
				inverse := evaluateBetaRatio(y, x, positivePoint{1 / r, -math.Log(r)}, (r-1)/r)
				return evaluation{inverse.upper, inverse.lower, inverse.density / r / r}
			},
		},
	}
}

// evaluateBetaDifference evaluates X − Y at 0 ≤ gap < 1. A tie needs y < 1 − gap, so the coordinate is
// the log odds of s = y/(1 − gap). That sends the edge of each density to infinity, and
// gives both points and their complements as sums of positive terms.
func evaluateBetaDifference(x, y betaArm, gap float64) evaluation {
	span := positive(1 - gap)
	xLow, xHigh, xSD := x.bulk()
	yLow, yHigh, ySD := y.bulk()
	landmarks := []landmark{oddsLandmark(xLow-gap, xHigh, xSD, span.value), oddsLandmark(yLow, yHigh-gap, ySD, span.value)}
	logSlope, pole := poleAt(gap == 0, min(x.dist.Alpha+y.dist.Alpha, x.dist.Beta+y.dist.Beta))
	c := convolve(x, y, landmarks, func(n node) tie[unitPoint] {
		s, logLength := y.locate(n)
		low, high := s.low.times(span), s.high.times(span)
		return tie[unitPoint]{
			x: unitPoint{low.plus(gap), high}, y: unitPoint{low, high.plus(gap)},
			logLength: logLength + span.log, logSlope: logSlope,
		}
	})
	_, yBeyondSpan := y.tails(unitPoint{span, positive(gap)})
	return evaluation{c.lower + yBeyondSpan, c.upper, c.density + pole}
}

// evaluateBetaRatio evaluates X/Y at 0 < r ≤ 1, given rest = 1 − r. A tie is x = ry, so that
// 1 − x = rest + r(1 − y).
func evaluateBetaRatio(x, y betaArm, r positivePoint, rest float64) evaluation {
	xLow, _, xSD := x.bulk()
	landmarks := []landmark{oddsLandmark(xLow, r.value-xLow, xSD, r.value), y.landmark()}
	logSlope, pole := poleAt(rest == 0, x.dist.Beta+y.dist.Beta)
	c := convolve(x, y, landmarks, func(n node) tie[unitPoint] {
		p, logLength := y.locate(n)
		return tie[unitPoint]{
			x: unitPoint{p.low.times(r), p.high.times(r).plus(rest)}, y: p,
			logLength: logLength, logSlope: logSlope + p.low.log,
		}
	})
	return evaluation{c.lower, c.upper, c.density + pole}
}
