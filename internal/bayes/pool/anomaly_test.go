package pool

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
)

type alerter func(ctx context.Context, history, current Series, options summary.Options, seed uint64) (*Alert, error)

var alerters = map[string]alerter{"poisson": PoissonAlert, "binomial": BinomialAlert}

func evenly(counts []float64, size float64) Series {
	return Series{counts, slices.Repeat([]float64{size}, len(counts))}
}

func (a alerter) must(t *testing.T, history, current Series, options summary.Options) *Alert {
	t.Helper()
	got, err := a(t.Context(), history, current, options, 0)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// traffic simulates periods of about 2,000 trials, whose expected counts vary by a factor with mean 1.
type traffic struct {
	name   string
	mean   float64
	factor dist.Distribution
}

func gammaFactor(cv float64) dist.Distribution {
	return dist.Gamma{Shape: 1 / (cv * cv), Rate: 1 / (cv * cv)}
}

func lognormalFactor(sd float64) dist.Distribution {
	return dist.LogNormal{Mu: -sd * sd / 2, Sigma: sd}
}

const usualSize = 2000

func (tr traffic) count(rng *rand.Rand, family string, size, times float64) float64 {
	p := times * tr.mean / usualSize * tr.factor.Rand(rng)
	if family == "binomial" {
		return dist.Binomial{Trials: size, Prob: min(p, 1)}.Rand(rng)
	}
	return dist.Poisson{Rate: p * size}.Rand(rng)
}

// history has that many incidents at its start, each so many times the usual.
func (tr traffic) history(rng *rand.Rand, family string, periods, incidents int, times float64) (s Series) {
	for i := range periods {
		if i == incidents {
			times = 1
		}
		size := math.Round(usualSize * (0.5 + rng.Float64()))
		s.Counts = append(s.Counts, tr.count(rng, family, size, times))
		s.Sizes = append(s.Sizes, size)
	}
	return s
}

// alarms is the share of ordinary periods with each tail below 0.01, and the mean number of incidents named.
func (tr traffic) alarms(t *testing.T, family string, periods, incidents int, times float64) (high, low, named float64) {
	const histories, each = 100, 1000
	rng := summary.NewRand(7, 0)
	options := summary.Options{Quantiles: []float64{0.01, 0.99}}
	for range histories {
		history := tr.history(rng, family, periods, incidents, times)
		got := alerters[family].must(t, history, evenly([]float64{0}, usualSize), options)
		limits := got.Current[0].Summary[0].Quantiles
		for range each {
			count := tr.count(rng, family, usualSize, 1)
			if !(count <= limits[1].Value) {
				high++
			}
			if !(count >= limits[0].Value) {
				low++
			}
		}
		named += float64(len(got.Incidents))
	}
	return high / (histories * each), low / (histories * each), named / histories
}

var steady, busy = traffic{"steady", 5, gammaFactor(1e-3)}, traffic{"gamma 0.3", 50, gammaFactor(0.3)}

func TestFalseAlarmsWithoutIncidents(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	for _, tr := range []traffic{
		steady, {"rare", 0.05, gammaFactor(0.5)}, busy, {"gamma 1", 50, gammaFactor(1)}, {"gamma 2", 20, gammaFactor(2)},
		{"lognormal 0.5", 50, lognormalFactor(0.5)}, {"lognormal 1", 20, lognormalFactor(1)},
	} {
		for family := range alerters {
			for _, periods := range []int{24, 1440} {
				t.Run(fmt.Sprint(tr.name, "/", family, "/", periods), func(t *testing.T) {
					t.Parallel()
					high, low, named := tr.alarms(t, family, periods, 0, 1)
					t.Logf("high %.4f, low %.4f, incidents named %.2f", high, low, named)
					mostHigh := 0.02
					if tr.name == "lognormal 1" && periods < LongHistory {
						mostHigh = 0.03 // so few periods seldom show that the tail is heavier than a gamma's
					}
					if !(high < mostHigh && low < 0.02 && named <= 0.1) {
						t.Fail()
					}
				})
			}
		}
	}
}

func TestFalseAlarmsWithIncidents(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	for _, c := range []struct {
		traffic
		periods, incidents int
		times              float64
	}{
		{steady, 12, 1, 300}, {steady, 12, 3, 20}, {steady, 60, 3, 8}, {steady, 1440, 10, 300}, {steady, 1440, 60, 8},
		{busy, 24, 2, 20}, {busy, 1440, 10, 10}, {busy, 24, 3, 0}, {busy, 1440, 30, 0},
	} {
		for family := range alerters {
			t.Run(fmt.Sprintf("%s/%s/%d of %d at %vx", c.name, family, c.incidents, c.periods, c.times), func(t *testing.T) {
				t.Parallel()
				high, low, named := c.alarms(t, family, c.periods, c.incidents, c.times)
				t.Logf("high %.4f, low %.4f, incidents named %.2f", high, low, named)
				if !(high < 0.02 && low < 0.02 && math.Abs(named/float64(c.incidents)-1) < 0.1) {
					t.Fail()
				}
			})
		}
	}
}

func TestIncidentsDoNotBlind(t *testing.T) {
	near5 := []float64{7, 3, 4, 4, 8, 5, 5, 5, 6, 5, 8}
	near900 := []float64{910, 850, 1010, 880, 940, 790, 960, 905, 870}
	for _, c := range []struct {
		usual, incidents []float64
		current          float64
	}{
		{near5, []float64{5000}, 500}, {near5, []float64{30}, 25},
		{near5, []float64{60, 5000, 400}, 30}, {near5[:4], []float64{900}, 90},
		{near5, []float64{200, 200, 200, 200}, 50}, {near900, []float64{0}, 300}, {near900, []float64{0, 9000, 40}, 300},
		{slices.Repeat(near5, 2), slices.Repeat([]float64{5000}, 15), 500},
		{make([]float64, 11), []float64{50}, 10}, {slices.Repeat(near5, 130), slices.Repeat([]float64{2000}, 10), 30},
	} {
		for family, a := range alerters {
			history := evenly(slices.Concat(c.incidents, c.usual), 1e4)
			current := evenly([]float64{c.current}, 1e4)
			got := a.must(t, history, current, summary.Options{})
			want := a.must(t, evenly(c.usual, 1e4), current, summary.Options{})
			tail := min(got.Current[0].AtLeast, got.Current[0].AtMost)
			if len(got.Incidents) != len(c.incidents) || len(want.Incidents) != 0 || !(tail < 0.005) {
				t.Errorf("%s %v: a tail of %v, with the incidents %v", family, c.incidents, tail, got.Incidents)
			}
			if !(math.Abs(got.Current[0].Summary[0].SD/want.Current[0].Summary[0].SD-1) < 1e-4) {
				t.Errorf("%s %v: the prediction is not that of the ordinary periods", family, c.incidents)
			}
		}
	}
}

func TestWhatRecursIsNoIncident(t *testing.T) {
	rng := summary.NewRand(3, 0)
	bursty := make([]float64, 1440)
	for i := range bursty {
		bursty[i] = dist.Poisson{Rate: 5}.Rand(rng)
		if rng.Float64() < 0.05 {
			bursty[i] += dist.Poisson{Rate: 30}.Rand(rng)
		}
	}
	week := []float64{1000, 1040, 980, 1010, 990, 600, 620}
	twoWeeks := slices.Repeat(week, 2)
	fourWeeks := slices.Repeat(week, 4)
	for name, counts := range map[string][]float64{"two weeks": twoWeeks, "four weeks": fourWeeks, "bursts": bursty} {
		for family, a := range alerters {
			if got := a.must(t, evenly(counts, 1e5), evenly(counts[:1], 1e5), summary.Options{}); got.Incidents != nil {
				t.Errorf("%s, %s: %v", name, family, got.Incidents)
			}
		}
	}
	withOutage := slices.Repeat(week, 4)
	withOutage[9] = 0
	got := alerters["poisson"].must(t, evenly(withOutage, 1), evenly([]float64{610}, 1), summary.Options{})
	if len(got.Incidents) != 1 || got.Incidents[0].Period != 10 || !(got.Current[0].AtMost > 0.01) {
		t.Errorf("%v, and a Saturday is at most %v", got.Incidents, got.Current[0].AtMost)
	}
}

func TestIncidentsAmongNearlyAllSuccesses(t *testing.T) {
	history := evenly([]float64{997, 995, 999, 600, 996, 994, 998, 995, 997, 996}, 1000)
	got := alerters["binomial"].must(t, history, evenly([]float64{950}, 1000), summary.Options{})
	if len(got.Incidents) != 1 || got.Incidents[0].Period != 4 || !(got.Current[0].AtMost < 0.001) {
		t.Errorf("%v, at most %v", got.Incidents, got.Current[0].AtMost)
	}
}

// denseTail is P(count ≥ k) in a period of the usual size, from a dense grid in the model's own coordinates.
func denseTail(family string, history Series, k float64) float64 {
	logMass := func(mu, s, y, n float64) float64 {
		if family == "poisson" {
			a := 1 / (s * s)
			return -mathext.Lbeta(a, y+1) - math.Log(a+y) - a*math.Log1p(mu*n/a) - y*math.Log1p(a/(mu*n))
		}
		a, b := 1/(s*s*(1-mu)), 1/(s*s*mu)
		logBetaRatio := special.LogGammaRatio(a, y) + special.LogGammaRatio(b, n-y) - special.LogGammaRatio(a+b, n)
		return logBetaRatio - mathext.Lbeta(y+1, n-y+1) - math.Log(n+1)
	}
	events := floats.Sum(history.Counts) + 0.5
	overall := events / floats.Sum(history.Sizes)
	width := math.Sqrt(1/events + 0.5/float64(len(history.Counts)))
	var tails, weights []float64
	for z := -10.0; z < 6; z += 0.3 {
		for logS := -6.0; logS < 2.5; logS += 0.06 {
			mu, s := overall*math.Exp(z*width), math.Exp(logS)
			weight, tail := math.Log(mu)/2-mu/(20*overall)+logS-s, 1.0
			for i, y := range history.Counts {
				weight += logMass(mu, s, y, history.Sizes[i])
			}
			for y := range int(k) {
				tail -= math.Exp(logMass(mu, s, float64(y), usualSize))
			}
			tails, weights = append(tails, tail), append(weights, weight)
		}
	}
	normalise(weights)
	return stat.Mean(tails, weights)
}

func TestLongHistoryAgreesWithDenseGrid(t *testing.T) {
	for _, c := range []struct {
		traffic
		count float64
	}{{steady, 13}, {busy, 110}, {traffic{"none", 0, steady.factor}, 1}, {traffic{"rare", 0.05, steady.factor}, 2}} {
		for family, a := range alerters {
			t.Run(c.name+"/"+family, func(t *testing.T) {
				t.Parallel()
				history := c.history(summary.NewRand(8, 0), family, LongHistory, 0, 1)
				got := a.must(t, history, evenly([]float64{c.count}, usualSize), summary.Options{}).Current[0].AtLeast
				want := denseTail(family, history, c.count)
				t.Logf("at_least is %.4g, and by the grid %.4g", got, want)
				if !(math.Abs(got/want-1) < 0.1) {
					t.Fail()
				}
			})
		}
	}
}

func TestAlertDrawsAgreeWithSummaries(t *testing.T) {
	const draws = 20_000
	for family, a := range alerters {
		for _, periods := range []int{12, 300} {
			history := busy.history(summary.NewRand(9, 0), family, periods, 1, 30)
			got := a.must(t, history, evenly([]float64{70}, usualSize), summary.Options{Draws: draws}).Current[0]
			s := got.Summary[0]
			slices.Sort(s.Draws)
			upTo := func(x float64) float64 { return stat.CDF(x, stat.Empirical, s.Draws, nil) }
			tailsAgree := math.Abs(upTo(70)-got.AtMost) < 0.01 && math.Abs(1-upTo(69)-got.AtLeast) < 0.01
			if !tailsAgree || !(upTo(s.Interval.Upper) > 0.97 && upTo(s.Interval.Upper-1) < 0.98) {
				t.Errorf("%s, %d periods: %v and %v, interval %v", family, periods, got.AtLeast, got.AtMost, s.Interval)
			}
		}
	}
}

func TestAlertExtremes(t *testing.T) {
	for _, counts := range [][]float64{{0, 0, 0}, {1e12, 1e12}, {1, 2, 1e12}, {7}, {0, 1e12}, {3e11}} {
		for _, repeats := range []int{1, LongHistory} {
			for family, size := range map[string]float64{"poisson": 1, "binomial": 1e12} {
				history := evenly(slices.Repeat(counts, repeats), size)
				current := Series{[]float64{0, 0, 3}, []float64{0, size, size}}
				for i, p := range alerters[family].must(t, history, current, summary.Options{Draws: 2}).Current {
					s := p.Summary[0]
					ends := []float64{s.Mean, s.Median, *s.Mode, s.Interval.Lower, s.Interval.Upper, s.HDI.Lower, s.HDI.Upper}
					figures := slices.Concat(ends, s.Draws)
					if !(p.AtLeast+p.AtMost >= 1-1e-12) || (i < 2 && p.AtLeast != 1) || slices.ContainsFunc(figures, math.IsNaN) {
						t.Errorf("%s, %v × %d, period %d: %v, %v, %v",
							family, counts, repeats, i, p.AtLeast, p.AtMost, figures)
					}
				}
			}
		}
	}
}
