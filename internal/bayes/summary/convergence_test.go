package summary

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func diagnoseChains(chains int, draws []float64) Summary {
	return NewSummarizer(Options{}, chains, len(draws)/chains).Diagnose(draws)
}

func TestDiagnoseMatchesTheSlowReference(t *testing.T) {
	for _, l := range []layout{{4, 1000}, {1, 257}, {3, 128}, {2, 31}, {2, 3001}} {
		summarizer := NewSummarizer(Options{}, l.chains, l.length)
		for _, phi := range []float64{0.999, -0.6, 0, 0.9} {
			skewed := mapped(autoregressive(l.chains, l.length, phi), math.Exp)
			tied := mapped(skewed, func(x float64) float64 { return math.Round(200 * x) })
			for name, draws := range map[string][]float64{"skewed": skewed, "tied": tied} {
				t.Run(fmt.Sprint(name, l, phi), func(t *testing.T) {
					original := slices.Clone(draws)
					got, want := summarizer.Diagnose(draws), slowConvergence(original, l.length)
					near(t, "mcse", got.MCSEMean/want.MCSEMean, 1, 1e-9)
					near(t, "bulk", got.ESSBulk/want.ESSBulk, 1, 1e-9)
					near(t, "tail", got.ESSTail/want.ESSTail, 1, 1e-9)
					near(t, "rhat", got.RHat/want.RHat, 1, 1e-9)
					if !slices.Equal(draws, original) {
						t.Error("the draws were modified")
					}
				})
			}
		}
	}
}

func TestAutoregressiveClosedForms(t *testing.T) {
	const chains, length = 4, 25_000
	for _, phi := range []float64{-0.3, 0, 0.7} {
		draws := autoregressive(chains, length, phi)
		s := diagnoseChains(chains, draws)
		ess := chains * length * (1 - phi) / (1 + phi)
		near(t, "bulk", s.ESSBulk/ess, 1, 0.08)
		near(t, "mcse", s.MCSEMean*math.Sqrt(ess), 1, 0.04)
		near(t, "rhat", s.RHat, 1, 0.001)
		near(t, "E-BFMI", EBFMI(draws[:length]), 2*(1-phi), 0.05)
		if phi == 0 {
			near(t, "tail", s.ESSTail/ess, 1, 0.08)
		}
	}
}

func TestFoldingFindsAChainOfAnotherScale(t *testing.T) {
	draws := autoregressive(4, 1000, 0)
	copy(draws, mapped(draws[:1000], func(x float64) float64 { return x / 3 }))
	if s := diagnoseChains(4, draws); !(s.RHat >= 1.05) {
		t.Errorf("rhat = %v", s.RHat)
	}
}

func TestStuckChainsNeverReassure(t *testing.T) {
	for _, chains := range []int{2, 4} {
		for _, length := range []int{4, 7, 1000, 5001} {
			var draws []float64
			for chain := range chains {
				draws = append(draws, slices.Repeat([]float64{0.1 + 0.3*float64(chain)}, length)...)
			}
			s, tiny := diagnoseChains(chains, draws), 2*float64(chains)
			near(t, "rhat", s.RHat, math.Inf(1), 0)
			near(t, "bulk", s.ESSBulk, 0, tiny)
			near(t, "tail", s.ESSTail, 0, tiny)
		}
	}
}

func TestBinaryDrawsHaveATailESS(t *testing.T) {
	for _, cut := range []float64{-2, 0, 2} {
		s := diagnoseChains(4, mapped(autoregressive(4, 1000, 0), func(x float64) float64 { return math.Copysign(1, x-cut) }))
		near(t, "tail", s.ESSTail/s.ESSBulk, 1, 1e-9) // both are linear in the one indicator
	}
}

func TestUndefinedDiagnostics(t *testing.T) {
	for _, draws := range [][]float64{{}, {1.5}, {1, 2}, {3, 1, 2}, slices.Repeat([]float64{0.1}, 100)} {
		s := diagnoseChains(1, draws)
		for _, figure := range []float64{s.MCSEMean, s.ESSBulk, s.ESSTail, s.RHat} {
			near(t, fmt.Sprintf("a diagnostic of %d draws", len(draws)), figure, math.NaN(), 0)
		}
	}
	for _, energy := range [][]float64{nil, {1}, {0.1, 0.1, 0.1}} {
		near(t, "E-BFMI", EBFMI(energy), math.NaN(), 0)
	}
}

func TestDiagnoseAllocatesOnlyItsResult(t *testing.T) {
	summarizer := NewSummarizer(Options{}, 4, 1000)
	for _, phi := range []float64{0, 0.999} {
		draws := autoregressive(4, 1000, phi)
		if n := testing.AllocsPerRun(3, func() { summarizer.Diagnose(draws) }); n > 2 {
			t.Errorf("%v allocations, want the HDI and the Convergence", n)
		}
	}
}

func BenchmarkSummarizer(b *testing.B) {
	summarizer := NewSummarizer(Options{}, 4, 1000)
	run := func(name string, phi float64, summarise func([]float64) Summary) {
		const quantities = 64 // too many for the branch predictor to learn
		draws := autoregressive(4*quantities, 1000, phi)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				summarise(draws[i%quantities*4000:][:4000])
			}
		})
	}
	run("describe", 0, summarizer.Describe)
	run("diagnose/independent", 0, summarizer.Diagnose)
	run("diagnose/correlated", 0.5, summarizer.Diagnose)
	run("diagnose/sticky", 0.99, summarizer.Diagnose)
	run("diagnose/fresh", 0, func(draws []float64) Summary { return NewSummarizer(Options{}, 4, 1000).Diagnose(draws) })
}
