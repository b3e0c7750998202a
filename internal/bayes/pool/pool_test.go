package pool_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/pool"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

type model func(ctx context.Context, values, sizes []float64, o pool.Options) (*pool.Result, error)

var (
	events    = []float64{3, 11, 0, 25, 9, 14, 6, 31}
	exposures = []float64{1, 2, 0.5, 3, 2.5, 1.5, 2, 4}
	trials    = []float64{20, 40, 10, 60, 50, 30, 40, 80}
	estimates = []float64{28, 8, -3, 7, -1, 1, 18, 12}
	ses       = []float64{15, 10, 16, 11, 9, 11, 10, 18}
)

// run returns the population's mean and sd, the new unit, and then the units.
func run(t *testing.T, m model, values, sizes []float64, o pool.Options) (summary.Table, *pool.Result) {
	t.Helper()
	r, err := m(t.Context(), values, sizes, o)
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Concat(r.Population, r.NewUnit)
	for _, unit := range r.Units {
		all = append(all, unit.Summary...)
	}
	return all, r
}

func figures(s summary.Entry) []float64 {
	return []float64{s.Mean, s.Median, *s.Mode, s.Interval.Lower, s.Interval.Upper, s.HDI.Lower, s.HDI.Upper}
}

func TestAgreesWithFit(t *testing.T) {
	if testing.Short() {
		t.Skip("a long sampler run")
	}
	for name, c := range map[string]struct {
		model         model
		values, sizes []float64
		text          string
	}{
		"poisson": {pool.Poisson, events, exposures, `y ~ Poisson(theta[unit] * n); theta[unit] ~ Gamma(1 / s^2, 1 / (s^2 * mu))
			mu ~ Gamma(0.5, 0.05 / 6.0303); s ~ Exponential(1); tau = mu * s`},
		"binomial": {pool.Binomial, events, trials, `y ~ Binomial(n, theta[unit])
			theta[unit] ~ Beta(1 / (s^2 * (1 - mu)), 1 / (s^2 * mu))
			mu ~ Beta(0.5, 0.5); s ~ Exponential(1); q = mu * (1 - mu); tau = sqrt(q / (1 + 1 / (s^2 * q)))`},
		"normal": {pool.Normal, estimates, ses, fmt.Sprintf(`y ~ Normal(theta[unit], n); theta[unit] ~ Normal(mu, tau)
			mu ~ Flat(); tau ~ Exponential(1 / %v)`, math.Hypot(stat.StdDev(estimates, nil), 11))},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			request := bayes.Request{Model: c.text, Settings: bayes.DefaultSettings(), Data: table.New(
				table.FromNumbers("y", c.values), table.FromNumbers("n", c.sizes),
				table.FromNumbers("unit", []float64{1, 2, 3, 4, 5, 6, 7, 8}))}
			request.Draws = 5000
			fit, err := bayes.Fit(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			var sampled summary.Table
			var ends summary.Options
			quantities := "mu tau theta[1] theta[2] theta[3] theta[4] theta[5] theta[6] theta[7] theta[8]"
			for quantity := range strings.FieldsSeq(quantities) {
				s := fit.Summary[slices.IndexFunc(fit.Summary, func(e summary.Entry) bool { return e.Name == quantity })]
				sampled = append(sampled, s)
				ends.Thresholds.All = append(ends.Thresholds.All, s.Interval.Lower, s.Interval.Upper)
			}
			all, _ := run(t, c.model, c.values, c.sizes, pool.Options{Summary: ends})
			for i, got := range slices.Delete(all, 2, 3) {
				want, quantity := sampled[i], sampled[i].Name
				if !(math.Abs(got.Mean-want.Mean) <= 4*want.MCSEMean) || !(math.Abs(got.Median-want.Median) <= 5*want.MCSEMean) {
					t.Errorf("%s: mean %v and median %v; sampled %v ± %v and %v",
						quantity, got.Mean, got.Median, want.Mean, want.MCSEMean, want.Median)
				}
				// Tails stand in for the sd, which a sampler estimates poorly when they are long.
				at := got.Thresholds[2*i:]
				tolerance := 4 * math.Sqrt(0.025*0.975/want.ESSTail)
				if !(math.Abs(at[0].Below-0.025) <= tolerance) || !(math.Abs(at[1].Above-0.025) <= tolerance) {
					t.Errorf("%s: the sampled interval leaves out %v and %v", quantity, at[0].Below, at[1].Above)
				}
			}
		})
	}
}

func TestDrawsAgreeWithSummaries(t *testing.T) {
	const draws = 20_000
	for _, c := range []struct {
		model         model
		values, sizes []float64
	}{{pool.Poisson, events, exposures}, {pool.Poisson, []float64{0, 0}, []float64{1, 2}},
		{pool.Binomial, events, trials}, {pool.Normal, estimates, ses}} {
		all, _ := run(t, c.model, c.values, c.sizes, pool.Options{Summary: summary.Options{Level: 0.8, Draws: draws}})
		for i, s := range all {
			slices.Sort(s.Draws)
			below := func(x float64) float64 { return stat.CDF(x, stat.Empirical, s.Draws, nil) }
			inHDI := below(s.HDI.Upper) - below(math.Nextafter(s.HDI.Lower, math.Inf(-1)))
			misses := []float64{below(s.Median) - 0.5, below(s.Interval.Lower) - 0.1, below(s.Interval.Upper) - 0.9, inHDI - 0.8}
			for _, miss := range misses {
				if !(math.Abs(miss) <= 4*0.5/math.Sqrt(draws)) {
					t.Errorf("%v, quantity %d: off by %v", c.values, i, miss)
				}
			}
			isShortest := s.HDI.Upper-s.HDI.Lower <= (s.Interval.Upper-s.Interval.Lower)*(1+1e-9)
			if !isShortest || !(*s.Mode >= s.HDI.Lower) || !(*s.Mode <= s.HDI.Upper) {
				t.Errorf("%v, quantity %d: mode %v, hdi %v, interval %v", c.values, i, *s.Mode, s.HDI, s.Interval)
			}
		}
	}
}

func TestUnitsOfMeasureDoNotMatter(t *testing.T) {
	mapped := func(values []float64, scale, shift float64) (out []float64) {
		for _, x := range values {
			out = append(out, x*scale+shift)
		}
		return out
	}
	same := func(before, after summary.Table, scale, shift float64) {
		for i := range before {
			want := mapped(figures(before[i]), scale, shift)
			if i == 1 { // an sd does not shift
				want = mapped(want, 1, -shift)
			}
			for k, got := range figures(after[i]) {
				if !(math.Abs(got-want[k]) < 1e-5*after[i].SD) {
					t.Errorf("quantity %d, figure %d: %v, want %v", i, k, got, want[k])
				}
			}
		}
	}
	before, _ := run(t, pool.Poisson, events, exposures, pool.Options{})
	after, _ := run(t, pool.Poisson, events, mapped(exposures, 1e6, 0), pool.Options{})
	same(before, after, 1e-6, 0)
	before, _ = run(t, pool.Normal, estimates, ses, pool.Options{})
	after, _ = run(t, pool.Normal, mapped(estimates, 1e-3, 50), mapped(ses, 1e-3, 0), pool.Options{})
	same(before, after, 1e-3, 50)
}

func TestAwkwardData(t *testing.T) {
	if testing.Short() {
		t.Skip("vague posteriors need large grids")
	}
	for name, c := range map[string]struct {
		model         model
		values, sizes []float64
	}{
		"no events":         {pool.Poisson, []float64{0, 0}, []float64{1, 1}},
		"zero exposure":     {pool.Poisson, []float64{0, 4, 0}, []float64{0, 1, 0}},
		"identical counts":  {pool.Poisson, []float64{1e12, 1e12, 1e12}, []float64{1, 1, 1}},
		"two huge counts":   {pool.Poisson, []float64{1e12, 1e12}, []float64{1, 1}},
		"wild count":        {pool.Poisson, []float64{3, 0, 5, 1e12}, []float64{1, 1, 1, 1}},
		"wild exposure":     {pool.Poisson, []float64{3, 0, 5, 1}, []float64{1, 1, 1, 1e12}},
		"no successes":      {pool.Binomial, []float64{0, 0}, []float64{10, 1e12}},
		"all successes":     {pool.Binomial, []float64{10, 20}, []float64{10, 20}},
		"endless successes": {pool.Binomial, []float64{1e12, 1e12}, []float64{1e12, 1e12}},
		"all or nothing":    {pool.Binomial, []float64{0, 1e12, 0, 1e12}, []float64{1e12, 1e12, 1e12, 1e12}},
		"no trials":         {pool.Binomial, []float64{0, 0}, []float64{0, 0}},
		"identical shares":  {pool.Binomial, []float64{3e11, 3e11, 3e11}, []float64{1e12, 1e12, 1e12}},
		"identical means":   {pool.Normal, []float64{5, 5}, []float64{1, 1}},
		"wild mean":         {pool.Normal, []float64{1, 2, 3, 1e12}, []float64{1, 1, 1, 1}},
		"wild errors":       {pool.Normal, []float64{1, 2, 3}, []float64{1e-9, 1, 1e9}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			all, _ := run(t, c.model, c.values, c.sizes, pool.Options{})
			for i, s := range all {
				notFinite := func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
				finite := !slices.ContainsFunc(append(figures(s), s.SD), notFinite)
				if !finite || !(s.SD > 0) || !(s.Interval.Lower <= s.Median) ||
					!(s.Median <= s.Interval.Upper) || !(s.HDI.Lower <= s.HDI.Upper) {
					t.Errorf("quantity %d: %v, sd %v", i, figures(s), s.SD)
				}
			}
		})
	}
}

func TestRanks(t *testing.T) {
	values, errs := []float64{0, 100, 100, 50}, []float64{1, 1, 1, 1}
	_, r := run(t, pool.Normal, values, errs, pool.Options{})
	if r.Units[0].Rank != (pool.Rank{Median: 4, Lower: 4, Upper: 4}) || r.Units[1].Rank.Upper != 2 ||
		!(math.Abs(r.Units[1].ProbTop-0.5) <= 0.015) {
		t.Errorf("highest first: %+v", r.Units)
	}
	_, r = run(t, pool.Normal, values, errs, pool.Options{Minimize: true, Top: 2})
	if r.Units[0].Rank.Median != 1 || r.Units[3].ProbTop != 1 || r.Units[1].ProbTop != 0 {
		t.Errorf("lowest first: %+v", r.Units)
	}
}

func TestCoresDoNotMatter(t *testing.T) {
	o := pool.Options{Seed: 4, Summary: summary.Options{Draws: 5}}
	_, want := run(t, pool.Poisson, events, exposures, o)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if _, got := run(t, pool.Poisson, events, exposures, o); !reflect.DeepEqual(got, want) {
		t.Error("one core gives another result")
	}
}

func TestRefusalsAndCancellation(t *testing.T) {
	var refusal *fault.Error
	if _, err := pool.Poisson(t.Context(), []float64{0, 0}, []float64{0, 0}, pool.Options{}); !errors.As(err, &refusal) {
		t.Errorf("no exposure: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pool.Poisson(ctx, events, exposures, pool.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
