package pool

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

// measured is a family's data for a unit whose true value is so many times the usual, with a sampling error of about a
// third of that.
var measured = map[string]func(rng *rand.Rand, times float64) (truth, value, size float64){
	"poisson": func(rng *rand.Rand, times float64) (float64, float64, float64) {
		return times, dist.Poisson{Rate: 10 * times}.Rand(rng), 10
	},
	"binomial": func(rng *rand.Rand, times float64) (float64, float64, float64) {
		return times / 100, dist.Binomial{Trials: 1000, Prob: times / 100}.Rand(rng), 1000
	},
	"normal": func(rng *rand.Rand, times float64) (float64, float64, float64) {
		return times, times + 0.3*rng.NormFloat64(), 0.3
	},
}

func (s scenario) measure(rng *rand.Rand, units int, times func(unit int) float64) (truths, values, sizes []float64) {
	for i := range units {
		truth, value, size := measured[s.name](rng, times(i))
		truths = append(truths, truth)
		values = append(values, value)
		sizes = append(sizes, size)
	}
	return truths, values, sizes
}

func TestAnOutlierStandsOut(t *testing.T) {
	for _, s := range scenarios {
		for _, c := range []struct {
			units int
			own   []float64
		}{{3000, []float64{4}}, {50, []float64{5}}, {300, []float64{5, 90}}} {
			t.Run(fmt.Sprint(s.name, c), func(t *testing.T) {
				t.Parallel()
				truths, values, sizes := s.measure(summary.NewRand(4, 0), c.units, func(int) float64 { return 1 })
				usual := truths[0]
				for i, times := range c.own {
					values[i] = times * map[string]float64{"poisson": 10, "binomial": 10, "normal": 1}[s.name]
				}
				got, err := s.pool(t.Context(), values, sizes, Options{Top: len(c.own)})
				if err != nil {
					t.Fatal(err)
				}
				for i, times := range c.own {
					unit := got.Units[i]
					t.Logf("%v times the usual is given %.3g", times, unit.Summary[0].Median/usual)
					if !(math.Abs(unit.Summary[0].Median/usual/times-1) < 0.1 && unit.ProbTop > 0.99) {
						t.Errorf("in the top with probability %v", unit.ProbTop)
					}
				}
				if sd := got.Population[1].Median / usual; !(sd < 0.2) || len(got.Warnings) != 1 {
					t.Errorf("the rest have an sd of %v, with the warnings %v", sd, got.Warnings)
				}
			})
		}
	}
}

func TestCoverageInLargeLeagues(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const leagues, units = 50, 200
	for _, s := range scenarios {
		for _, outliers := range []int{0, 6} {
			t.Run(fmt.Sprint(s.name, "/", outliers), func(t *testing.T) {
				t.Parallel()
				rng, all, ofOutliers := summary.NewRand(6, 0), 0, 0
				for range leagues {
					truths, values, sizes := s.measure(rng, units, func(unit int) float64 {
						if unit < outliers {
							return 3 + 4*rng.Float64()
						}
						return gammaFactor(0.3).Rand(rng)
					})
					all += s.covered(t, truths, values, sizes)
					ofOutliers += s.covered(t, truths[:outliers], values, sizes)
				}
				coverage := float64(all) / (leagues * units)
				t.Logf("coverage %.3f; of the outliers, %d of %d", coverage, ofOutliers, leagues*outliers)
				if !(coverage >= 0.92 && float64(ofOutliers) >= 0.85*float64(leagues*outliers)) {
					t.Fail()
				}
			})
		}
	}
}

// withOutliers has two units that are surely outliers, and one that may be.
func withOutliers() (events, exposures []float64) {
	_, events, exposures = scenarios[0].measure(summary.NewRand(4, 0), 60, func(int) float64 { return 1 })
	copy(events, []float64{22, 70, 300})
	return events, exposures
}

// The reference takes the share and the wide members as given, and integrates the rest in the model's own coordinates.
func TestOutliersAgreeWithDenseGrid(t *testing.T) {
	events, exposures := withOutliers()
	f, _ := newGammaPoisson(events, exposures, "")
	p, err := integrate(t.Context(), f, observations(events, exposures), "")
	if err != nil || p.outliers == nil {
		t.Fatal("no outliers", err)
	}
	var doubtful mixture[dist.Gamma]
	for u := -0.5; u < 0.5; u += 0.02 {
		for v := -12.0; v < 1; v += 0.1 {
			mu, s := math.Exp(u), math.Exp(v)
			members := append([]dist.Gamma{{Shape: 1 / (s * s), Rate: 1 / (s * s * mu)}}, p.outliers.wide...)
			joint := func(member int, y float64) float64 {
				share := p.outliers.share / float64(len(p.outliers.wide))
				if member == 0 {
					share = 1 - p.outliers.share
				}
				counts := dist.NegativeBinomial{Size: members[member].Shape, Mu: 10 * members[member].Mean()}
				return share * math.Exp(counts.LogDensity(y))
			}
			weight := math.Exp(u/2 - mu/(20*stat.Mean(events, nil)/10) + v - s)
			for _, y := range events[1:] {
				sum := 0.0
				for member := range members {
					sum += joint(member, y)
				}
				weight *= sum
			}
			for member, g := range members {
				doubtful.include(weight*joint(member, events[0]), dist.Gamma{Shape: g.Shape + events[0], Rate: g.Rate + 10})
			}
		}
	}
	got := p.marginal(p.distinct[0])
	_, gotAbove := got.Tails(1.6)
	_, wantAbove := doubtful.Tails(1.6)
	meanRatio := got.Mean() / doubtful.Mean()
	sdRatio := got.SD() / doubtful.SD()
	for name, ratio := range map[string]float64{"mean": meanRatio, "sd": sdRatio, "tail": gotAbove / wantAbove} {
		t.Logf("the %s is off by %.1e", name, ratio-1)
		if !(math.Abs(ratio-1) < 0.005) {
			t.Fail()
		}
	}
}

func TestDrawsWithOutliersAgreeWithSummaries(t *testing.T) {
	const draws = 20_000
	events, exposures := withOutliers()
	got, err := Poisson(t.Context(), events, exposures, Options{Summary: summary.Options{Draws: draws}})
	if err != nil {
		t.Fatal(err)
	}
	entries := slices.Concat(got.Population, got.NewUnit, got.Units[0].Summary, got.Units[1].Summary, got.Units[9].Summary)
	for i, s := range entries {
		slices.Sort(s.Draws)
		below := func(x float64) float64 { return stat.CDF(x, stat.Empirical, s.Draws, nil) }
		for want, share := range map[float64]float64{
			0.025: below(s.Interval.Lower), 0.5: below(s.Median), 0.975: below(s.Interval.Upper),
			0.95: below(s.HDI.Upper) - below(s.HDI.Lower),
		} {
			if !(math.Abs(share-want) < 4*math.Sqrt(want*(1-want)/draws)) {
				t.Errorf("quantity %d: %v of the draws, want %v", i, share, want)
			}
		}
	}
}
