package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

func tally(events, size float64) conjugate.Tally { return conjugate.Tally{Events: events, Size: size} }

func rates(tallies ...conjugate.Tally) (posteriors []dist.Distribution) {
	for i, prior := range GammaPriors(tallies, PriorEvents) {
		posteriors = append(posteriors, dist.Gamma{Shape: prior.Shape + tallies[i].Events, Rate: prior.Rate + tallies[i].Size})
	}
	return posteriors
}

func probabilities(tallies ...conjugate.Tally) (posteriors []dist.Distribution) {
	for i, prior := range BetaPriors(tallies, PriorEvents) {
		own := tallies[i]
		posteriors = append(posteriors, dist.Beta{Alpha: prior.Alpha + own.Events, Beta: prior.Beta + own.Size - own.Events})
	}
	return posteriors
}

func TestAnArmWithLittleDataLooksLikeTheOthers(t *testing.T) {
	// Half an event at the pooled rate passes that rate as often as a chi-squared of 1 degree of freedom passes 1.
	const want = 0.3173
	for _, empty := range []conjugate.Tally{tally(0, 0), tally(0, 10)} {
		for _, arms := range [][]dist.Distribution{rates(tally(1e4, 1e8), empty), probabilities(tally(1e4, 1e8), empty)} {
			if got := against(t, arms[1], arms[0]).ProbBetter(Maximize); !(math.Abs(got-want) < 0.002) {
				t.Errorf("%v is higher with probability %v", arms[1], got)
			}
		}
		arms := probabilities(tally(1e8-1e4, 1e8), tally(empty.Size, empty.Size))
		if got := against(t, arms[1], arms[0]).ProbBetter(Minimize); !(math.Abs(got-want) < 0.002) {
			t.Errorf("%v is lower with probability %v", arms[1], got)
		}
	}
}

func TestTheSharedPriorDoesNotBuryAnArmThatDiffers(t *testing.T) {
	for _, events := range []float64{2, 5, 40} {
		canary := tally(events, 100)
		for _, arms := range [][]dist.Distribution{rates(tally(10, 1e6), canary), probabilities(tally(10, 1e6), canary)} {
			if got := arms[1].Mean(); !(math.Abs(got/(events/100)-1) < 0.05) {
				t.Errorf("%v events in 100 give a mean of %v", events, got)
			}
		}
	}
}

// sides counts the tests of equal arms that call the second higher, and lower, with 97.5% probability.
type sides struct{ higher, lower, tests float64 }

func (s *sides) add(probHigher float64) {
	s.tests++
	if !(probHigher <= 0.975) {
		s.higher++
	}
	if !(probHigher >= 0.025) {
		s.lower++
	}
}

func (s sides) expectAtMost(t *testing.T, share float64) {
	t.Helper()
	t.Logf("called higher in %.1f%% and lower in %.1f%%", 100*s.higher/s.tests, 100*s.lower/s.tests)
	if !(max(s.higher, s.lower) <= share*s.tests) {
		t.Errorf("want at most %v on each side", share)
	}
}

func simulatedTests() int {
	if testing.Short() {
		return 200
	}
	return 1000
}

func TestRevenueIsCalibratedOnAnUnevenSplit(t *testing.T) {
	const conversion, lift = 0.02, 1.3
	for name, spend := range map[string]func(*rand.Rand) float64{
		"lognormal 1":   dist.LogNormal{Mu: 3, Sigma: 1}.Rand,
		"lognormal 1.5": dist.LogNormal{Mu: 3, Sigma: 1.5}.Rand,
		"gamma":         dist.Gamma{Shape: 2, Rate: 0.05}.Rand,
		"one price":     func(*rand.Rand) float64 { return 29 },
	} {
		for _, visitors := range []float64{5000, 20_000} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				rng := rand.New(rand.NewPCG(1, uint64(visitors)))
				sell := func(visitors, markUp float64) Sales {
					amounts := make([]float64, int(dist.Binomial{Trials: visitors, Prob: conversion}.Rand(rng)))
					for i := range amounts {
						amounts[i] = markUp * spend(rng)
					}
					return Sales{visitors, conjugate.SampleOf(amounts)}
				}
				test := func(markUp float64) Contrasts {
					arms, err := Revenues([]Sales{sell(0.95*visitors, 1), sell(0.05*visitors, markUp)}, PriorEvents)
					if err != nil {
						t.Fatal(err)
					}
					return against(t, arms[1].PerVisitor, arms[0].PerVisitor)
				}
				var equal, lifted sides
				for range simulatedTests() {
					equal.add(test(1).ProbBetter(Maximize))
					_, above := test(lift).ratio.Tails(lift)
					lifted.add(above)
				}
				equal.expectAtMost(t, 0.05)
				coverage := 1 - (lifted.higher+lifted.lower)/lifted.tests
				t.Logf("%v visitors: the lift's interval covers in %.1f%%", visitors, 100*coverage)
				if !(coverage >= 0.9) {
					t.Fail()
				}
			})
		}
	}
}

// user has views that vary widely, and a rate of clicking of their own.
func user(rng *rand.Rand) (clicks, views float64) {
	views = 1 + dist.NegativeBinomial{Size: 0.8, Mu: 9}.Rand(rng)
	return dist.Binomial{Trials: views, Prob: dist.Beta{Alpha: 1, Beta: 9}.Rand(rng)}.Rand(rng), views
}

func users(rng *rand.Rand, count int) (clicks, views []float64) {
	clicks, views = make([]float64, count), make([]float64, count)
	for i := range clicks {
		clicks[i], views[i] = user(rng)
	}
	return clicks, views
}

func TestRowsThatVaryTooMuchGiveNoMoreFalseVerdicts(t *testing.T) {
	for name, arm := range map[string]func(*rand.Rand) (conjugate.Rows, error){
		"clicks by user": func(rng *rand.Rand) (conjugate.Rows, error) {
			clicks, views := users(rng, 300)
			return conjugate.Batches{Successes: clicks, Trials: views}.Rows()
		},
		"ten noisy days": func(rng *rand.Rand) (conjugate.Rows, error) {
			var data conjugate.Counts
			for range 10 {
				data.Counts = append(data.Counts, dist.NegativeBinomial{Size: 10, Mu: 200}.Rand(rng))
			}
			return data.Rows()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(2, 2))
			var equal sides
			for range simulatedTests() {
				control, _ := arm(rng)
				variant, _ := arm(rng)
				tallies, _ := conjugate.Tallies([]conjugate.Rows{control, variant}, "arms")
				arms := rates(tallies...)
				if name == "clicks by user" {
					arms = probabilities(tallies...)
				}
				equal.add(against(t, arms[1], arms[0]).ProbBetter(Maximize))
			}
			equal.expectAtMost(t, 0.04)
			if !(equal.higher+equal.lower >= 0.015*equal.tests) {
				t.Error("the answers are far wider than they need be")
			}
		})
	}
}

// rareClicks has users who click on one view in a hundred.
func rareClicks(rng *rand.Rand, count int) (clicks, views []float64) {
	clicks, views = make([]float64, count), make([]float64, count)
	for i := range clicks {
		views[i] = 1 + dist.Poisson{Rate: 1}.Rand(rng)
		clicks[i] = dist.Binomial{Trials: views[i], Prob: 0.01}.Rand(rng)
	}
	return clicks, views
}

func TestRatioAndAdjustedMetricsAreCalibrated(t *testing.T) {
	for _, c := range []struct {
		draw         func(*rand.Rand, int) (y, x []float64)
		control, arm int
	}{{users, 300, 300}, {rareClicks, 2850, 150}} {
		rng := rand.New(rand.NewPCG(3, 3))
		var byRatio, adjusted sides
		for range simulatedTests() {
			first, _ := PairsOf(c.draw(rng, c.control))
			second, _ := PairsOf(c.draw(rng, c.arm))
			judge := func(s *sides, posterior func(Pairs, []Pairs) (dist.StudentT, error)) {
				control, _ := posterior(first, []Pairs{first, second})
				arm, err := posterior(second, []Pairs{first, second})
				if err != nil {
					t.Fatal(err)
				}
				s.add(against(t, arm, control).ProbBetter(Maximize))
			}
			judge(&byRatio, Pairs.RatioOfMeans)
			judge(&adjusted, Pairs.AdjustedMean)
		}
		byRatio.expectAtMost(t, 0.045)
		adjusted.expectAtMost(t, 0.045)
	}
}

func TestRevenueAllowsForAnArmWhoseSpendingVariesMore(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	buyers := func(visitors float64) int { return int(dist.Binomial{Trials: visitors, Prob: 0.02}.Rand(rng)) }
	var equal sides
	for range simulatedTests() {
		varied := make([]float64, buyers(2500))
		for i := range varied {
			varied[i] = dist.LogNormal{Mu: math.Log(29) - 0.5, Sigma: 1}.Rand(rng)
		}
		onePrice := slices.Repeat([]float64{29}, buyers(47_500))
		arms, err := Revenues([]Sales{{47_500, conjugate.SampleOf(onePrice)}, {2500, conjugate.SampleOf(varied)}}, PriorEvents)
		if err != nil {
			t.Fatal(err)
		}
		equal.add(against(t, arms[1].PerVisitor, arms[0].PerVisitor).ProbBetter(Maximize))
	}
	equal.expectAtMost(t, 0.05)
}

// Two weeks of 10,000 visitors a day, whose conversion is from 4% to 6% in both arms alike. By the totals, a lift of
// 10% is 5.9 sds.
func TestDaysThatTheArmsShareCostNoPower(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	test := func(lift float64, isRamped bool) float64 {
		var days [2]conjugate.Batches
		for day := range 14 {
			conversion := 0.04 + 0.02*rng.Float64()
			for i, factor := range []float64{1, lift} {
				visitors := 10_000.0
				if isRamped && i == 1 && day < 7 {
					visitors = 2000
				}
				days[i].Trials = append(days[i].Trials, visitors)
				successes := dist.Binomial{Trials: visitors, Prob: factor * conversion}.Rand(rng)
				days[i].Successes = append(days[i].Successes, successes)
			}
		}
		control, _ := days[0].Rows()
		variant, _ := days[1].Rows()
		tallies, _ := conjugate.Tallies([]conjugate.Rows{control, variant}, "arms")
		arms := probabilities(tallies...)
		return against(t, arms[1], arms[0]).ProbBetter(Maximize)
	}
	var equal, ramped, lifted sides
	for range simulatedTests() {
		equal.add(test(1, false))
		ramped.add(test(1, true))
		lifted.add(test(1.1, false))
	}
	equal.expectAtMost(t, 0.04)
	ramped.expectAtMost(t, 0.04)
	t.Logf("the lift is found in %.1f%%", 100*lifted.higher/lifted.tests)
	if !(lifted.higher > 0.8*lifted.tests) {
		t.Fail()
	}
}

// With x centred, a line passes through ȳ and its slope is Σxy/Σx².
func TestPairsAgainstSumsByHand(t *testing.T) {
	y, x := []float64{2, 3, 7, 8}, []float64{9, 10, 10, 11}
	byRows, _ := PairsOf(y, x)
	bySums, err := Sums{N: 4, Y: 20, X: 40, YY: 126, XX: 402, XY: 206}.Pairs()
	if err != nil {
		t.Fatal(err)
	}
	beside, _ := PairsOf([]float64{5, 5, 5, 5}, []float64{12, 12, 12, 12}) // which takes the mean of x to 11
	for _, p := range []Pairs{byRows, bySums} {
		// The slope is 3, and the residuals 0, −2, 2 and 0.
		line, _ := p.AdjustedMean([]Pairs{p, beside})
		// The residuals y − x/2 are −2.5, −2, 2 and 2.5.
		ratio, _ := p.RatioOfMeans([]Pairs{p})
		got := []float64{line.DF, line.Location, line.Scale, ratio.DF, ratio.Location, ratio.Scale}
		want := []float64{2, 8, math.Sqrt(4 * (0.25 + 0.5)), 3, 0.5, math.Sqrt(20.5/3/4) / 10}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// The ratio of two independent normals has P(X/Y ≤ r) = Φ((r μy − μx)/√(σx² + r²σy²)) while Y is surely positive
// (Geary 1930).
func TestARatioOfMeansAgreesWithGeary(t *testing.T) {
	for _, arm := range []float64{5.4, 0.01, -3} {
		control := dist.StudentT{DF: KnownError, Location: 5, Scale: 0.4}
		ratio := against(t, dist.StudentT{DF: KnownError, Location: arm, Scale: 0.2}, control).ratio
		for _, p := range []float64{1e-4, 0.025, 0.5, 0.9} {
			r := ratio.Quantile(p)
			got, _ := (dist.Normal{Sigma: 1}).Tails((r*5 - arm) / math.Hypot(0.2, r*0.4))
			if !(math.Abs(got/p-1) < 1e-7) {
				t.Errorf("arm %v: the quantile %v is at %v, where the tail is %v", arm, p, r, got)
			}
		}
	}
}

func TestContrastsAgreeWithTheirArmsDraws(t *testing.T) {
	const draws = 100_000
	for _, arms := range [][2]dist.Distribution{
		{dist.StudentT{DF: 3, Location: 1, Scale: 2}, dist.StudentT{DF: 4, Location: 8, Scale: 1}},
		{beta(8, 4), beta(6, 5)},
		{betaPrime{0.5, 1.3, 2}, betaPrime{40, 25, 0.7}},
		{betaPrime{400, 1e5, 300}, betaPrime{20, 12, 0.7}},
	} {
		rng := rand.New(rand.NewPCG(4, 4))
		var x, y [draws]float64
		loss := make([]float64, draws)
		for i := range draws {
			x[i], y[i] = arms[0].Rand(rng), arms[1].Rand(rng)
			loss[i] = max(y[i]-x[i], 0)
		}
		table, err := against(t, arms[0], arms[1]).Summary(t.Context(), summary.Options{Draws: draws}, x[:], y[:], 1)
		if err != nil || len(table) != 2 || table[0].Draws[7] != x[7]-y[7] || table[1].Draws[7] != x[7]/y[7] {
			t.Fatalf("%v: %v, %d quantities", arms, err, len(table))
		}
		for _, entry := range table {
			slices.Sort(entry.Draws)
			quantiles := map[float64]float64{0.025: entry.Interval.Lower, 0.5: entry.Median, 0.975: entry.Interval.Upper}
			for p, value := range quantiles {
				got := stat.CDF(value, stat.Empirical, entry.Draws, nil)
				if !(math.Abs(got-p) < 4*math.Sqrt(p*(1-p)/draws)) {
					t.Errorf("%v: %v of the %s's draws are below its quantile %v", arms, got, entry.Name, p)
				}
			}
		}
		verdicts, err := Rank(t.Context(), arms[:], Maximize)
		mean, sd := stat.MeanStdDev(loss, nil)
		if err != nil || !(math.Abs(verdicts[0].ExpectedLoss-mean) < 4*sd/math.Sqrt(draws)) {
			t.Errorf("%v: %v, %+v, want a loss of %v", arms, err, verdicts, mean)
		}
	}
}
