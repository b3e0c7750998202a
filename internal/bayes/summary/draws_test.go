package summary

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/special"
)

// near also holds for equal infinities, and for two NaNs.
func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if got == want || math.Abs(got-want) <= tolerance || math.IsNaN(got) && math.IsNaN(want) {
		return
	}
	t.Errorf("%s = %v, want %v ± %v", name, got, want, tolerance)
}

// autoregressive draws standard normal chains whose correlation at lag t is φᵗ.
func autoregressive(chains, length int, phi float64) []float64 {
	rng, draws := NewRand(1, 0), make([]float64, chains*length)
	for i := range draws {
		draws[i] = rng.NormFloat64()
		if i%length > 0 {
			draws[i] = phi*draws[i-1] + math.Sqrt(1-phi*phi)*draws[i]
		}
	}
	return draws
}

func mapped(draws []float64, f func(float64) float64) []float64 {
	result := make([]float64, len(draws))
	for i, x := range draws {
		result[i] = f(x)
	}
	return result
}

func describeChain(options Options, draws ...float64) Summary {
	return NewSummarizer(options, 1, len(draws)).Describe(draws)
}

func TestDescribeInterpolates(t *testing.T) {
	options := Options{Level: 0.5, Quantiles: []float64{0.1}, Thresholds: Thresholds{All: []float64{2.5}}, Draws: 2}
	s := describeChain(options, 9.5, 0.5, 2.5, 3, 4.5)
	near(t, "mean", s.Mean, 4, 1e-15)
	near(t, "sd", s.SD, math.Sqrt(46.0/4), 1e-15)
	near(t, "median", s.Median, 3, 0)
	near(t, "10%", s.Quantiles[0].Value, 1.3, 1e-15)
	if want := (Interval{0.5, 2.5, 4.5}); s.Interval != want || *s.HDI != want {
		t.Errorf("intervals = %v and %v, want %v", s.Interval, s.HDI, want)
	}
	isThinned := slices.Equal(s.Draws, []float64{9.5, 2.5})
	if s.Thresholds[0] != (Threshold{2.5, 0.2, 0.2, 0.6}) || !isThinned || s.Mode != nil || s.Convergence != nil {
		t.Errorf("summary = %+v", s)
	}
}

func TestDescribeCounts(t *testing.T) {
	options := Options{Level: 0.6, Quantiles: []float64{0.2, 0.21}, DensityPoints: 50, Draws: 99}
	s := describeChain(options, 0, 0, 1, 1, 1, 1, 2, 2, 2, 4)
	if s.Quantiles[0].Value != 0 || s.Quantiles[1].Value != 1 || *s.HDI != (Interval{0.6, 1, 2}) || len(s.Draws) != 10 {
		t.Errorf("summary = %+v, hdi = %v", s, s.HDI)
	}
	if want := []Point{{0, 0.2}, {1, 0.4}, {2, 0.3}, {3, 0}, {4, 0.1}}; !slices.Equal(s.Density, want) {
		t.Errorf("density = %v, want %v", s.Density, want)
	}
	draws := make([]float64, 4000)
	for i := range draws {
		draws[i] = float64(i + 1)
	}
	if got := describeChain(Options{}, draws...).Interval; got != (Interval{0.95, 100, 3900}) {
		t.Errorf("interval of 1 … 4000 = %v", got)
	}
}

func TestMomentsAtAnyScale(t *testing.T) {
	for _, c := range []struct{ mean, sd float64 }{{1e9, 1.0 / 128}, {0, 0x1p1023}, {0x1p-1000, 0x1p-1010}, {0.1, 0}} {
		s := describeChain(Options{}, c.mean-c.sd, c.mean+c.sd, c.mean)
		near(t, "mean", s.Mean, c.mean, 0)
		near(t, "sd", s.SD, c.sd, 0)
	}
}

func TestDrawsThatAreNotFinite(t *testing.T) {
	options := Options{Quantiles: []float64{0.25}, Thresholds: Thresholds{All: []float64{0}}, DensityPoints: 3}
	summarizer := NewSummarizer(options, 1, 5)
	inf := math.Inf(1)
	nan := math.NaN()
	s := summarizer.Diagnose([]float64{inf, 0.5, -inf, 1.5, inf})
	near(t, "mean", s.Mean, nan, 0)
	near(t, "sd", s.SD, nan, 0)
	near(t, "mcse", s.MCSEMean, nan, 0)
	near(t, "median", s.Median, 1.5, 0)
	near(t, "25%", s.Quantiles[0].Value, 0.5, 0)
	if s.Interval != (Interval{0.95, -inf, inf}) || len(s.Density) != 3 ||
		!special.IsFinite(s.Density[0].Density) || !special.IsFinite(s.RHat) {
		t.Errorf("summary = %+v", s)
	}

	s = summarizer.Diagnose([]float64{1, 2, nan, 4, 5})
	figures := []float64{
		s.Mean, s.SD, s.Median, s.Interval.Lower, s.HDI.Upper, s.Quantiles[0].Value,
		s.MCSEMean, s.ESSBulk, s.ESSTail, s.RHat,
	}
	for _, figure := range figures {
		near(t, "a figure of NaN draws", figure, nan, 0)
	}
	if len(s.Thresholds)+len(s.Density) > 0 {
		t.Errorf("summary = %+v", s)
	}
}

func TestHalfNormalShape(t *testing.T) {
	s := describeChain(Options{DensityPoints: 30}, mapped(autoregressive(1, 100_000, 0), math.Abs)...)
	near(t, "hdi lower", s.HDI.Lower, 0, 0.001)
	near(t, "hdi upper", s.HDI.Upper, 1.96, 0.02)
	near(t, "end of the grid", s.Density[29].Value, 3.29, 0.1)
	for _, p := range s.Density {
		near(t, "density", p.Density, math.Sqrt(2/math.Pi)*math.Exp(-p.Value*p.Value/2), 0.025)
	}
}

func TestRankingSorts(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"normal":    func(x float64) float64 { return x },
		"tied":      math.Round,
		"heavy":     func(x float64) float64 { return math.Exp(100 * x) },
		"infinite":  func(x float64) float64 { return math.Sinh(400 * x) },
		"subnormal": func(x float64) float64 { return x * 1e-320 },
	} {
		draws := mapped(autoregressive(1, 3000, 0), f)
		r := newRanking(len(draws))
		want := slices.Sorted(slices.Values(draws))
		newSorter(len(draws)).rank(r, draws)
		distinct := slices.Compact(slices.Sorted(slices.Values(r.positions)))
		if !slices.Equal(r.values, want) || len(distinct) != len(draws) {
			t.Errorf("%s draws are not sorted", name)
		}
	}
}
