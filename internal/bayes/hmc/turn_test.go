package hmc

import (
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/metric/metrictest"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/summary"
)

func TestATurnOfANormalTakesOneGradientInAnyDimension(t *testing.T) {
	for _, rest := range []int{0, 200} {
		rng, n := rand.New(rand.NewPCG(8, 8)), 3+rest
		target := metrictest.NewNormal(rng, 3, rest)
		m := metric.New(target, target.Mean, []int{rest})
		mode.Find(m, rng, mode.Settings{Tolerance: 0.1, Rounds: 12})
		settings := Settings{WarmUp: 160, Draws: 2000, Thin: 1, Accept: 0.9, Turns: true}
		draws := make([][]float64, n)
		_, err := Run(t.Context(), m, rng, settings, Observer{Keep: func(draw int, x []float64) {
			if draw == 0 {
				target.Gradients = 0
			}
			for j, z := range target.Standardise(x) {
				draws[j] = append(draws[j], z)
			}
		}})
		if err != nil || target.Gradients > 3*settings.Draws {
			t.Fatalf("%d dimensions: %v after %d gradients", n, err, target.Gradients)
		}
		summarizer := summary.NewSummarizer(summary.Options{}, 1, settings.Draws)
		for j, z := range draws {
			if s := summarizer.Diagnose(z); !(s.ESSBulk > 1000 && math.Abs(s.Mean) <= 4.5*s.MCSEMean && math.Abs(s.SD-1) <= 0.1) {
				t.Errorf("%d dimensions: coordinate %d has mean %v, sd %v and ESS %v", n, j, s.Mean, s.SD, s.ESSBulk)
			}
		}
	}
}

// funnel is v ~ Normal(0, 1) and x ~ Normal(0, eᵛ).
type funnel struct{}

func (funnel) Gradient(x, gradient []float64) float64 {
	z := x[1] * math.Exp(-x[0])
	gradient[0], gradient[1] = z*z-x[0]-1, -z*math.Exp(-x[0])
	return -(x[0]*x[0]+z*z)/2 - x[0]
}

// Exact draws must stay exact. The steps are far too long for the funnel's neck, so that many turns are tried twice.
func TestTurnsLeaveAFunnelAsItIs(t *testing.T) {
	const starts, turns, step = 200_000, 3, 0.9
	rng := rand.New(rand.NewPCG(9, 9))
	s := newSampler(metric.New(funnel{}, []float64{0, 0}, nil), rng, 1)
	var sumV, sumVV, sumZZ float64
	secondTries := 0
	for range starts {
		v := rng.NormFloat64()
		copy(s.current.u, []float64{v, math.Exp(v) * rng.NormFloat64()})
		s.reevaluate()
		for range turns {
			before := s.current.u[0]
			if s.turn(step).accept < 0.01 && s.current.u[0] != before {
				secondTries++
			}
		}
		v, z := s.current.u[0], s.current.u[1]*math.Exp(-s.current.u[0])
		sumV, sumVV, sumZZ = sumV+v, sumVV+v*v, sumZZ+z*z
	}
	limit := 4 / math.Sqrt(starts)
	if !(math.Abs(sumV/starts) < limit && math.Abs(sumVV/starts-1) < math.Sqrt2*limit && math.Abs(sumZZ/starts-1) < math.Sqrt2*limit) {
		t.Errorf("the means of v, v² and z² are %v, %v and %v, want 0, 1 and 1", sumV/starts, sumVV/starts, sumZZ/starts)
	}
	if secondTries < starts/20 {
		t.Errorf("only %d second tries were accepted", secondTries)
	}
}

func TestATurnDoesNotAllocate(t *testing.T) {
	s := normalSampler()
	if allocations := testing.AllocsPerRun(100, func() { s.turn(0.5) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
