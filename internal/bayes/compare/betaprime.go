package compare

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// betaPrime is scale × the odds of a Beta(alpha, beta), which is a gamma variable times an inverse gamma. It needs
// beta > 1.
type betaPrime struct{ alpha, beta, scale float64 }

func (d betaPrime) share() dist.Beta      { return dist.Beta{Alpha: d.alpha, Beta: d.beta} }
func (d betaPrime) complement() dist.Beta { return dist.Beta{Alpha: d.beta, Beta: d.alpha} }

func (betaPrime) Support() dist.Support { return dist.Support{Upper: math.Inf(1)} }
func (d betaPrime) Mean() float64       { return d.scale * d.alpha / (d.beta - 1) }
func (d betaPrime) Mode() float64       { return d.scale * max(d.alpha-1, 0) / (d.beta + 1) }

func (d betaPrime) SD() float64 {
	if d.beta <= 2 {
		return math.Inf(1)
	}
	return d.Mean() * math.Sqrt((d.alpha+d.beta-1)/d.alpha/(d.beta-2))
}

func (d betaPrime) LogDensity(x float64) float64 {
	if !(x > 0) {
		return math.Inf(-1)
	}
	return newBetaPrimeArm(d).logDensity(positive(x))
}

func (d betaPrime) Tails(x float64) (lower, upper float64) {
	if !(x > 0) {
		return 0, 1
	}
	return newBetaPrimeArm(d).tails(positive(x))
}

func (d betaPrime) Quantile(p float64) float64 {
	return d.scale * d.share().Quantile(p) / d.complement().UpperQuantile(p)
}

func (d betaPrime) UpperQuantile(q float64) float64 {
	return d.scale * d.share().UpperQuantile(q) / d.complement().Quantile(q)
}

func (d betaPrime) Rand(rng *rand.Rand) float64 {
	return d.scale * dist.Gamma{Shape: d.alpha, Rate: 1}.Rand(rng) / dist.Gamma{Shape: d.beta, Rate: 1}.Rand(rng)
}

// betaPrimeArm is a betaPrime posterior, whose coordinate is the log.
type betaPrimeArm struct {
	logCoordinate
	dist   betaPrime
	share  betaArm
	toOdds positivePoint
}

func newBetaPrimeArm(d betaPrime) betaPrimeArm {
	return betaPrimeArm{dist: d, share: newBetaArm(d.share()), toOdds: positivePoint{1 / d.scale, -special.Log(d.scale)}}
}

func (b betaPrimeArm) bulk() (mean, sd float64) {
	alpha := max(b.dist.alpha, 1)
	mean = b.dist.scale * alpha / b.dist.beta
	return mean, mean * min(math.Sqrt(1/alpha+1/b.dist.beta), 1)
}

func (b betaPrimeArm) landmark() landmark { return landmarkLess(b, 0) }

func (b betaPrimeArm) shareAt(p positivePoint) unitPoint {
	odds := p.times(b.toOdds)
	return unitPointAt(odds.value, odds.log)
}

func (b betaPrimeArm) logDensity(p positivePoint) float64 {
	share := b.shareAt(p)
	return b.share.logDensity(share) + 2*share.high.log + b.toOdds.log
}

func (b betaPrimeArm) tails(p positivePoint) (lower, upper float64) {
	return b.share.tails(b.shareAt(p))
}

func betaPrimeContrasts(x, y betaPrimeArm) Contrasts {
	arm, control := x.dist, y.dist
	both := pair{arm, control}
	shapes := arm.alpha + control.alpha
	xMean, xSD := x.bulk()
	yMean, ySD := y.bulk()
	return Contrasts{
		difference: difference{
			pair:        both,
			mean:        arm.Mean() - control.Mean(),
			spread:      math.Hypot(xSD, ySD),
			aboveOrigin: func(gap float64) evaluation { return evaluatePositiveDifference(x, y, gap, shapes) },
			belowOrigin: func(gap float64) evaluation { return evaluatePositiveDifference(y, x, gap, shapes) },
		}.withOrigin(arm == control),
		ratio: &ratio{
			pair: both, armShape: arm.alpha, controlShape: control.alpha,
			inverseMean:      control.beta / (control.alpha - 1) / control.scale,
			inverseVariation: (control.alpha + control.beta - 1) / control.beta / (control.alpha - 2),
			logBulk:          landmark{math.Log(xMean / yMean), math.Hypot(xSD/xMean, ySD/yMean)},
			inside:           func(r float64) evaluation { return evaluateBetaPrimeRatio(x, y, positive(r)) },
		},
	}
}

// evaluateBetaPrimeRatio evaluates X/Y at r > 0, where a tie is x = ry.
func evaluateBetaPrimeRatio(x, y betaPrimeArm, r positivePoint) evaluation {
	tied := x.landmark()
	tied.centre -= r.log
	return convolve(x, y, []landmark{tied, y.landmark()}, func(n node) tie[positivePoint] {
		p, logLength := y.locate(n)
		return tie[positivePoint]{x: p.times(r), y: p, logLength: logLength, logSlope: p.log}
	})
}
