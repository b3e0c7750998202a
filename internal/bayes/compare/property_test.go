package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

func logUniform(rng *rand.Rand, least, greatest float64) float64 {
	return least * math.Pow(greatest/least, rng.Float64())
}

// forRandomPairs checks pairs of each family, with shapes from 1e-3 to the greatest. Half
// the pairs overlap, which two huge arms would not do by chance.
func forRandomPairs(t *testing.T, count int, greatest float64, check func(name string, x, y dist.Distribution)) {
	t.Helper()
	rng := summary.NewRand(1, 0)
	shape := func() float64 { return logUniform(rng, 1e-3, greatest) }
	for i := range count {
		a, b, c, d := shape(), shape(), shape(), shape()
		if i%2 == 0 {
			d = min(max(b*c/a*math.Exp(3*rng.NormFloat64()/math.Sqrt(1+min(a, b, c))), 1e-3), greatest)
		}
		for _, p := range []pair{
			{beta(a, b), beta(c, d)},
			{gamma(a, b), gamma(c, d)},
			{student(a, 1e9, 1/b), student(c, 1e9+rng.NormFloat64()*logUniform(rng, 1, 1e4)/d, 1/d)},
		} {
			check(fmt.Sprintf("%T%v", p.arm, p), p.arm, p.control)
		}
	}
}

// Rank, the difference and the ratio reach P(X > Y) by separate routes; the last is a closed
// form for gammas.
func TestRoutesAgree(t *testing.T) {
	for _, size := range []struct{ greatest, tolerance float64 }{{1e2, 1e-9}, {1e9, 1e-9}, {1e15, 1e-6}} {
		forRandomPairs(t, 200, size.greatest, func(name string, x, y dist.Distribution) {
			verdicts := mustRank(t, Maximize, x, y)
			checkClose(t, "better "+name, against(t, x, y).ProbBetter(Maximize), verdicts[0].ProbBest, size.tolerance)
			checkClose(t, "worse "+name, against(t, x, y).ProbBetter(Minimize), verdicts[1].ProbBest, size.tolerance)
			c, _ := Against(x, y)
			if c.ratio != nil {
				below, above := c.ratio.Tails(1)
				// Where the control is negative, the greater arm has the lesser ratio.
				negative, _ := y.Tails(0)
				aboveTolerance := size.tolerance + negative/max(verdicts[0].ProbBest, 1e-300)
				checkClose(t, "ratio above 1 "+name, above, verdicts[0].ProbBest, aboveTolerance)
				belowTolerance := size.tolerance + negative/max(verdicts[1].ProbBest, 1e-300)
				checkClose(t, "ratio below 1 "+name, below, verdicts[1].ProbBest, belowTolerance)
			}
			// The losses differ by the mean, and minimising swaps them.
			if mean := c.difference.Mean(); !math.IsNaN(mean) {
				firstLoss := verdicts[0].ExpectedLoss + max(mean, 0)
				secondLoss := verdicts[1].ExpectedLoss + max(-mean, 0)
				checkClose(t, "losses "+name, firstLoss, secondLoss, size.tolerance)
				swapped := mustRank(t, Minimize, x, y)
				checkClose(t, "swapped loss "+name, swapped[0].ExpectedLoss, verdicts[1].ExpectedLoss, size.tolerance)
			}
		})
	}
}

// X − Y is also (1−Y) − (1−X), whose integral runs over the other arm.
func TestBetaDifferenceFromEitherArm(t *testing.T) {
	forRandomPairs(t, 200, 1e8, func(name string, arm, control dist.Distribution) {
		x, ok := arm.(dist.Beta)
		if !ok {
			return
		}
		y := control.(dist.Beta)
		direct, _ := Against(x, y)
		mirrored, _ := Against(beta(y.Beta, y.Alpha), beta(x.Beta, x.Alpha))
		for _, z := range []float64{-15, -2, 0.1, 6} {
			value := direct.difference.Mean() + z*direct.difference.SD()
			got, want := direct.difference.evaluateGap(value), mirrored.difference.evaluateGap(value)
			checkClose(t, "lower "+name, got.lower, want.lower, 1e-9)
			checkClose(t, "upper "+name, got.upper, want.upper, 1e-9)
		}
	})
}

func TestQuantilesInvertTails(t *testing.T) {
	for _, greatest := range []float64{1e2, 1e15} {
		forRandomPairs(t, 60, greatest, func(name string, x, y dist.Distribution) {
			c, _ := Against(x, y)
			for _, quantity := range c.quantities() {
				for _, p := range []float64{1e-12, 0.025, 0.5, 0.975} {
					value := quantity.Quantile(p)
					if math.IsInf(value, 0) {
						continue
					}
					slack := 1e-9*math.Abs(value) + 1e-307
					before, _ := quantity.Tails(value - slack)
					after, _ := quantity.Tails(value + slack)
					if !(before <= p*(1+1e-7) && after >= p*(1-1e-7)) || math.IsNaN(quantity.LogDensity(value)) {
						t.Errorf("%s of %s: quantile %g is %g, with tails %g to %g",
							quantity.Name, name, p, value, before, after)
					}
				}
			}
		})
	}
}
