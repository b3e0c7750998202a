package elicit

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// gonum's quantiles are right at these moderate sizes, and share no code with ours.
func TestBeliefsGiveBackTheirDistributions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		a := 2.5 + 50*rng.Float64()
		b := math.Exp(4 * rng.Float64())
		level := 0.5 + 0.49*rng.Float64()
		for name, c := range map[string]struct {
			truth interface {
				Quantile(float64) float64
				Mean() float64
				StdDev() float64
			}
			elicit func(Belief) ([]float64, error)
		}{
			"gamma": {distuv.Gamma{Alpha: a, Beta: b}, func(b Belief) ([]float64, error) {
				d, err := Gamma(b)
				return []float64{d.Shape, d.Rate}, err
			}},
			"beta": {distuv.Beta{Alpha: a, Beta: b}, func(b Belief) ([]float64, error) {
				d, err := Beta(b)
				return []float64{d.Alpha, d.Beta}, err
			}},
			"normal": {distuv.Normal{Mu: a, Sigma: b}, func(b Belief) ([]float64, error) {
				d, err := Normal(b)
				return []float64{d.Mu, d.Sigma}, err
			}},
			"variance": {distuv.InverseGamma{Alpha: a, Beta: b}, func(b Belief) ([]float64, error) {
				d, err := Variance(b)
				return []float64{d.Shape, d.Scale}, err
			}},
		} {
			for _, belief := range []Belief{
				{Lower: c.truth.Quantile((1 - level) / 2), Upper: c.truth.Quantile((1 + level) / 2), Level: level},
				{Mean: c.truth.Mean(), SD: c.truth.StdDev()},
			} {
				if got, err := c.elicit(belief); err != nil || !floats.EqualApprox(got, []float64{a, b}, 1e-8) {
					t.Errorf("%s %+v: %v, %v; want %v, %v", name, belief, got, err, a, b)
				}
			}
		}
	}
}

func TestTheUniformAndRareShares(t *testing.T) {
	d, err := Beta(Belief{Lower: 0.025, Upper: 0.975, Level: 0.95})
	if err != nil || !(math.Abs(d.Alpha-1)+math.Abs(d.Beta-1) <= 1e-10) {
		t.Errorf("%v, %v", d, err)
	}
	// A rare share is all but gamma.
	rare := Belief{Lower: 1e-10, Upper: 1e-9, Level: 0.9}
	beta, err := Beta(rare)
	gamma, _ := Gamma(rare)
	if err != nil || !floats.EqualApprox([]float64{beta.Alpha, beta.Beta}, []float64{gamma.Shape, gamma.Rate}, 1e-7) {
		t.Errorf("%v, %v; want about %v", beta, err, gamma)
	}
}
