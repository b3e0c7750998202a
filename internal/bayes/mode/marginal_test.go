package mode

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/metric"
)

// noisy is y ~ Normal(u, σ), u ~ Normal(0, 1), with a u for each row and a flat prior on log σ, the first coordinate.
// Its joint density has no bound as σ goes to 0. With u integrated out, y ~ Normal(0, √(1 + σ²)).
type noisy []float64

func (y noisy) Gradient(x, gradient []float64) (density float64) {
	precision := math.Exp(-2 * x[0])
	gradient[0] = 0
	for i, u := range x[1:] {
		residual := y[i] - u
		density -= x[0] + precision*residual*residual/2 + u*u/2
		gradient[0] += precision*residual*residual - 1
		gradient[1+i] = precision*residual - u
	}
	return density
}

func newNoisy(rng *rand.Rand, rows int) (noisy, *Marginal) {
	y := make(noisy, rows)
	for i := range y {
		y[i] = 1.3 * rng.NormFloat64()
	}
	return y, NewMarginal(y, 1+rows, []Span{{1, rows}}, rng)
}

func TestTheMarginalOfNormalLatentValuesIsExact(t *testing.T) {
	const rows = 100
	rng := rand.New(rand.NewPCG(1, 1))
	y, marginal := newNoisy(rng, rows)
	m := marginal.NewMetric(make([]float64, 1+rows), []int{rows})
	fitSpreads := func() { marginal.FitLatentSDs(m.Centre) }
	result := Find(m, rng, Settings{Tolerance: 1e-4, Rounds: 20, Probe: metric.Precise, BeforeRound: fitSpreads})

	total := floats.Dot(y, y) / rows // 1 + σ² at the mode
	sigma, sd := math.Sqrt(total-1), total/(total-1)/math.Sqrt(2*rows)
	if !result.Settled || !(math.Abs(m.Centre[0]-math.Log(sigma)) < 1e-4) || !(math.Abs(m.SD(0)/sd-1) < 0.01) {
		t.Errorf("%+v: log sigma is %v ± %v, want %v ± %v", result, m.Centre[0], m.SD(0), math.Log(sigma), sd)
	}
	// F leaves out ½ for each latent value, besides the constants of the normal densities.
	want := -rows*(math.Log(total)+1)/2 - rows/2 + math.Log(sd)
	if got := marginal.LogMass(m, result.Density); !(math.Abs(got-want) < 0.01) {
		t.Errorf("the log mass is %v, want %v", got, want)
	}
}

func TestTheMarginalsGradient(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	_, marginal := newNoisy(rng, 5)
	x, gradient := make([]float64, 11), make([]float64, 11)
	for j := range x {
		x[j] = rng.Float64() - 0.5
	}
	marginal.Gradient(x, gradient)
	density := func(x []float64) float64 { return marginal.Gradient(x, make([]float64, 11)) }
	want := fd.Gradient(nil, density, x, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(gradient, want, 1e-6) {
		t.Errorf("got %v, want %v", gradient, want)
	}
}

func TestSpreadsAreFittedInAnyUnits(t *testing.T) {
	for _, logSigma := range []float64{-12, 0, 5} {
		_, marginal := newNoisy(rand.New(rand.NewPCG(3, 3)), 3)
		x := marginal.NewMetric([]float64{logSigma, 0, 0, 0}, nil).Centre
		marginal.FitLatentSDs(x)
		if want := -math.Log(1+math.Exp(-2*logSigma)) / 2; !(math.Abs(x[4]-want) < 0.5) {
			t.Errorf("at log sigma %v the log spread is %v, want %v", logSigma, x[4], want)
		}
	}
}
