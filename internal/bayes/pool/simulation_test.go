package pool

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

// scenario simulates one of the models, with units whose sizes vary fivefold.
type scenario struct {
	name    string
	pool    func(ctx context.Context, values, sizes []float64, o Options) (*Result, error)
	unit    func(rng *rand.Rand, spread, size float64) (truth, value, reportedSize float64)
	covered func(t *testing.T, truths, values, sizes []float64) int
}

var scenarios = []scenario{
	{
		"poisson", Poisson,
		func(rng *rand.Rand, spread, size float64) (float64, float64, float64) {
			rate := dist.Gamma{Shape: 1 / (spread * spread), Rate: 0.1 / (spread * spread)}.Rand(rng)
			return rate, dist.Poisson{Rate: rate * size}.Rand(rng), size
		},
		func(t *testing.T, truths, values, sizes []float64) int {
			f, _ := newGammaPoisson(values, sizes, "")
			return covered(t, f, truths, observations(values, sizes))
		},
	},
	{
		"binomial", Binomial,
		func(rng *rand.Rand, spread, size float64) (float64, float64, float64) {
			p := dist.Beta{Alpha: 1 / (spread * spread * 0.8), Beta: 1 / (spread * spread * 0.2)}.Rand(rng)
			trials := math.Round(50 * size)
			return p, dist.Binomial{Trials: trials, Prob: p}.Rand(rng), trials
		},
		func(t *testing.T, truths, values, sizes []float64) int {
			return covered(t, newBetaBinomial(values, sizes), truths, observations(values, sizes))
		},
	},
	{
		"normal", Normal,
		func(rng *rand.Rand, spread, size float64) (float64, float64, float64) {
			mean, se := 3+spread*rng.NormFloat64(), 1/math.Sqrt(10*size)
			return mean, mean + se*rng.NormFloat64(), se
		},
		func(t *testing.T, truths, values, sizes []float64) int {
			return covered(t, newNormalNormal(values, sizes), truths, estimated(values, sizes))
		},
	},
}

func (s scenario) simulate(rng *rand.Rand, units int, spread float64) (truths, values, sizes []float64) {
	for range units {
		truth, value, size := s.unit(rng, spread, 0.5+2*rng.Float64())
		truths = append(truths, truth)
		values = append(values, value)
		sizes = append(sizes, size)
	}
	return truths, values, sizes
}

// covered counts the true values, those of the first units, within their 95% intervals, without searching for the ends.
func covered[D dist.Distribution](t *testing.T, f family[D], truths []float64, units []observation) (count int) {
	p, err := integrate(t.Context(), f, units, "")
	if err != nil {
		t.Fatal(units, err)
	}
	for i, truth := range truths {
		if lower, upper := p.marginal(units[i]).Tails(truth); min(lower, upper) >= 0.025 {
			count++
		}
	}
	return count
}

func TestCoverage(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const leagues, units = 150, 8
	for _, s := range scenarios {
		for _, spread := range []float64{0.05, 0.3, 1} {
			t.Run(fmt.Sprint(s.name, "/", spread), func(t *testing.T) {
				t.Parallel()
				rng, count := summary.NewRand(1, 0), 0
				for range leagues {
					truths, values, sizes := s.simulate(rng, units, spread)
					count += s.covered(t, truths, values, sizes)
				}
				coverage := float64(count) / (leagues * units)
				t.Logf("coverage %.3f", coverage)
				if !(coverage >= 0.92) {
					t.Fail()
				}
			})
		}
	}
}

func TestFalseAlarms(t *testing.T) {
	const past, ordinary = 60, 100
	histories := 60
	if testing.Short() {
		histories = 10
	}
	for name, count := range map[string]dist.Distribution{
		"overdispersed": dist.NegativeBinomial{Size: 2500.0 / 450, Mu: 50}, // variance 500
		"poisson":       dist.Poisson{Rate: 50},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rng, alarms, worst := summary.NewRand(2, 0), 0, 0.0
			for range histories {
				counts := make([]float64, past+ordinary)
				for i := range counts {
					counts[i] = count.Rand(rng)
				}
				current := evenly(append(counts[past:], 250), 1)
				a, err := PoissonAlert(t.Context(), evenly(counts[:past], 1), current, summary.Options{}, 0)
				if err != nil {
					t.Fatal(err)
				}
				for _, period := range a.Current[:ordinary] {
					if !(period.AtLeast >= 0.01) {
						alarms++
					}
				}
				worst = max(worst, a.Current[ordinary].AtLeast)
			}
			rate := float64(alarms) / float64(histories*ordinary)
			t.Logf("false alarms %.4f; at_least for 250 is at most %.2g", rate, worst)
			if !(rate <= 0.02) || !(worst < 0.01) {
				t.Fail()
			}
		})
	}
}

func BenchmarkPool(b *testing.B) {
	for _, s := range scenarios {
		for _, spread := range []float64{0.01, 0.3} {
			for _, units := range []int{1000, 10_000} {
				_, values, sizes := s.simulate(summary.NewRand(3, 0), units, spread)
				b.Run(fmt.Sprintf("%s/spread=%v/units=%d", s.name, spread, units), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						if _, err := s.pool(b.Context(), values, sizes, Options{}); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}

func BenchmarkPoolWithoutEvents(b *testing.B) {
	for _, s := range scenarios[:2] {
		for _, events := range []float64{0, 1} {
			rng := summary.NewRand(3, 0)
			values := make([]float64, 1000)
			sizes := make([]float64, 1000)
			for i := range sizes {
				sizes[i] = math.Round(1000 * math.Exp(rng.NormFloat64()))
			}
			values[0] = events
			b.Run(fmt.Sprintf("%s/events=%v", s.name, events), func(b *testing.B) {
				for b.Loop() {
					if _, err := s.pool(b.Context(), values, sizes, Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
