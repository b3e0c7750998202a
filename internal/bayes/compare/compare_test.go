package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
)

func beta(a, b float64) dist.Beta      { return dist.Beta{Alpha: a, Beta: b} }
func gamma(a, rate float64) dist.Gamma { return dist.Gamma{Shape: a, Rate: rate} }
func student(df, location, scale float64) dist.StudentT {
	return dist.StudentT{DF: df, Location: location, Scale: scale}
}

func checkClose(t *testing.T, what string, got, want, relative float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= relative*math.Abs(want)+1e-290) {
		t.Errorf("%s = %.15g, want %.15g (off by %.1e)", what, got, want, got/want-1)
	}
}

func mustRank(t testing.TB, goal Goal, posteriors ...dist.Distribution) []Verdict {
	t.Helper()
	verdicts, err := Rank(t.Context(), posteriors, goal)
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

func against(t testing.TB, arm, control dist.Distribution) Contrasts {
	t.Helper()
	contrasts, err := Against(arm, control)
	if err != nil {
		t.Fatal(err)
	}
	return contrasts
}

func mustContrast(t testing.TB, arm, control dist.Distribution, options summary.Options) summary.Table {
	t.Helper()
	table, err := against(t, arm, control).Summary(t.Context(), options, nil, nil, 1)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// betaWins is P(X > Y) as a finite sum, for a whole X.Alpha.
func betaWins(x, y dist.Beta) float64 {
	sum := 0.0
	for i := 0.0; i < x.Alpha; i++ {
		logTerm := special.LogBeta(y.Alpha+i, y.Beta+x.Beta) - special.LogBeta(1+i, x.Beta) - special.LogBeta(y.Alpha, y.Beta)
		sum += math.Exp(logTerm) / (x.Beta + i)
	}
	return sum
}

func TestBetasMatchTheFiniteSum(t *testing.T) {
	for _, c := range [][2]dist.Beta{
		{beta(3, 9), beta(8, 4)}, {beta(1, 1001), beta(26, 976)}, {beta(10, 990), beta(400, 600)},
		{beta(2, 1), beta(3e3, 7e3)}, {beta(1, 0.01), beta(0.002, 0.03)}, {beta(4, 1e12), beta(30, 2e12)},
	} {
		x, y := c[0], c[1]
		wins, verdicts := betaWins(x, y), mustRank(t, Maximize, y, x)
		checkClose(t, fmt.Sprint("better ", c), against(t, x, y).ProbBetter(Maximize), wins, 1e-10)
		checkClose(t, fmt.Sprint("best ", c), verdicts[1].ProbBest, wins, 1e-10)
		// Weighting a beta by its value raises α by 1.
		loss := x.Mean()*betaWins(beta(x.Alpha+1, x.Beta), y) - y.Mean()*betaWins(x, beta(y.Alpha+1, y.Beta))
		checkClose(t, fmt.Sprint("loss ", c), verdicts[0].ExpectedLoss, loss, 1e-9)
		mirrored := against(t, beta(x.Beta, x.Alpha), beta(y.Beta, y.Alpha))
		checkClose(t, fmt.Sprint("mirror ", c), mirrored.ProbBetter(Minimize), wins, 1e-10)
	}
}

func TestUniformContrasts(t *testing.T) {
	thresholds := summary.Thresholds{All: []float64{0.5, 1 - 0x1p-40, 1e50}}
	table := mustContrast(t, beta(1, 1), beta(1, 1), summary.Options{Thresholds: thresholds, DensityPoints: 5})
	difference, ratio := table[0], table[1]
	checkClose(t, "lower end", difference.Interval.Lower, math.Sqrt(0.05)-1, 1e-10)
	checkClose(t, "near 1", difference.Thresholds[1].Above, 0x1p-81, 1e-10)
	for _, p := range difference.Density {
		checkClose(t, "triangle", p.Density, 1-math.Abs(p.Value), 1e-10)
	}
	checkClose(t, "ratio below a half", ratio.Thresholds[0].Below, 0.25, 1e-10)
	checkClose(t, "ratio's far tail", ratio.Thresholds[2].Above, 0.5e-50, 1e-10)
	checkClose(t, "ratio's upper end", ratio.Interval.Upper, 20, 1e-10)
	for _, p := range ratio.Density {
		checkClose(t, "ratio's density", p.Density, 0.5/max(1, p.Value*p.Value), 1e-10)
	}
	if difference.Median != 0 || ratio.Median != 1 || !math.IsInf(ratio.Mean, 1) || ratio.Mode != nil || difference.HDI != nil {
		t.Errorf("got %+v", table)
	}
}

func TestExponentials(t *testing.T) {
	table := mustContrast(t, gamma(1, 2), gamma(1, 3), summary.Options{Thresholds: summary.Thresholds{All: []float64{-40, 60}}})
	checkClose(t, "left tail", table[0].Thresholds[0].Below, 0.4*math.Exp(-120), 1e-10)
	checkClose(t, "right tail", table[0].Thresholds[1].Above, 0.6*math.Exp(-120), 1e-10)
	checkClose(t, "median", table[0].Median, math.Log(1.2)/2, 1e-10)
	checkClose(t, "ratio's median", table[1].Median, 1.5, 1e-10)

	// The least of exponentials is exponential, with the sum of their rates.
	arms := make([]dist.Distribution, MaxArms)
	for i := range arms {
		arms[i] = gamma(1, float64(i+1))
	}
	const total = MaxArms * (MaxArms + 1) / 2
	for i, verdict := range mustRank(t, Minimize, arms...) {
		checkClose(t, "best", verdict.ProbBest, float64(i+1)/total, 1e-10)
		checkClose(t, "loss", verdict.ExpectedLoss, 1/float64(i+1)-1.0/total, 1e-10)
	}
}

func TestNormalLimit(t *testing.T) {
	for _, z := range []float64{0.5, 15, 35} {
		x, y := student(1e18, 1e9, 3.0/1024), student(1e18, 1e9+z*5/1024, 4.0/1024)
		_, tail := special.NormalTails(z)
		verdicts := mustRank(t, Maximize, x, y)
		checkClose(t, "best", verdicts[0].ProbBest, tail, 1e-10)
		checkClose(t, "better", against(t, x, y).ProbBetter(Maximize), tail, 1e-10)
		checkClose(t, "loss", verdicts[1].ExpectedLoss, 5.0/1024*(math.Exp(-z*z/2-special.LogSqrt2Pi)-z*tail), 1e-9)
	}
}

func TestCauchyDifferenceIsCauchy(t *testing.T) {
	for _, scale := range []float64{1e-9, 1, 1e6} {
		x := student(1, 1e9, scale)
		y := student(1, 0, 2)
		want := student(1, 1e9, scale+2)
		thresholds := summary.Thresholds{All: []float64{-1e60, 0, 1e9 + 1}}
		got := mustContrast(t, x, y, summary.Options{Thresholds: thresholds, Quantiles: []float64{1e-30}})[0]
		for _, threshold := range got.Thresholds {
			below, _ := want.Tails(threshold.Value)
			checkClose(t, "tail", threshold.Below, below, 1e-10)
		}
		checkClose(t, "quantile", got.Quantiles[0].Value, want.Quantile(1e-30), 1e-9)
		if loss := mustRank(t, Maximize, x, y)[0].ExpectedLoss; !math.IsNaN(loss) || !math.IsNaN(got.Mean) {
			t.Errorf("loss %g and mean %g, want NaN", loss, got.Mean)
		}
	}
}

func TestLossOfAHeavyTail(t *testing.T) {
	// Against a point at its centre, a t loses E|T|/2 = √ν / ((ν−1) B(ν/2, ½)).
	for _, df := range []float64{1.001, 1.1, 2, 30} {
		want := math.Sqrt(df) / (df - 1) / math.Exp(special.LogBeta(df/2, 0.5))
		for _, verdict := range mustRank(t, Minimize, student(df, 7, 1), student(100, 7, 1e-12)) {
			checkClose(t, fmt.Sprint("loss at ", df), verdict.ExpectedLoss, want, 1e-10)
		}
	}
}

func TestRatioMoments(t *testing.T) {
	// For Beta(5, 2), E[1/Y] = 3/2 and E[1/Y²] = 5/2; for Gamma(5, 2) they are 1/2 and 1/3.
	betas := mustContrast(t, beta(1, 1), beta(5, 2), summary.Options{})
	gammas := mustContrast(t, gamma(1, 1), gamma(5, 2), summary.Options{})
	checkClose(t, "beta mean", betas[1].Mean, 0.75, 1e-14)
	checkClose(t, "beta SD", betas[1].SD, math.Sqrt(2.5/3-0.75*0.75), 1e-14)
	checkClose(t, "gamma mean", gammas[1].Mean, 0.5, 1e-14)
	checkClose(t, "gamma SD", gammas[1].SD, math.Sqrt(2.0/3-0.25), 1e-14)
}

func TestRefusals(t *testing.T) {
	if _, err := Rank(t.Context(), []dist.Distribution{beta(1, 1), gamma(1, 1)}, Maximize); !errors.Is(err, errFamilies) {
		t.Errorf("mixed families: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Rank(ctx, []dist.Distribution{beta(1, 1), beta(2, 1)}, Maximize); !errors.Is(err, context.Canceled) {
		t.Errorf("Rank after cancellation: %v", err)
	}
	contrasts := against(t, beta(1, 1), beta(2, 1))
	if _, err := contrasts.Summary(ctx, summary.Options{}, nil, nil, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("Contrast after cancellation: %v", err)
	}
}

func BenchmarkTwoArms(b *testing.B) {
	for _, c := range []struct {
		name         string
		control, arm dist.Distribution
	}{
		{"binomial", beta(117.5, 900.5), beta(104.5, 909.5)},
		{"binomial-none", beta(0.5, 1000.5), beta(25.5, 975.5)},
		{"binomial-billion", beta(3e7, 97e7), beta(3.001e7, 97e7)},
		{"poisson", gamma(71.5, 7), gamma(85.5, 7)},
		{"normal", student(7, 17.7, 1.4), student(11, 22.6, 1.6)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				mustRank(b, Maximize, c.control, c.arm)
				contrasts := against(b, c.arm, c.control)
				contrasts.ProbBetter(Maximize)
				if _, err := contrasts.Summary(b.Context(), summary.Options{}, nil, nil, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkRankMaxArms(b *testing.B) {
	for _, trials := range []float64{1e3, 1e9} {
		arms := make([]dist.Distribution, MaxArms)
		for i := range arms {
			share := 0.1 + 0.001*float64(i)
			arms[i] = beta(share*trials, (1-share)*trials)
		}
		b.Run(fmt.Sprint(trials), func(b *testing.B) {
			for b.Loop() {
				mustRank(b, Maximize, arms...)
			}
		})
	}
}
