package hmc

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/metric/metrictest"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/summary"
)

var usual = Settings{WarmUp: 200, Draws: 2000, Thin: 1, Accept: 0.8, MaxDepth: 10}

// distorted is narrower by √factor, so that a metric fitted to it is wrong for the true target.
type distorted struct {
	*metrictest.Normal
	factor float64
}

func (d *distorted) Gradient(x, gradient []float64) float64 {
	density := d.Normal.Gradient(x, gradient)
	for j := range gradient {
		gradient[j] *= d.factor
	}
	return density * d.factor
}

// A wrong metric passes every test of accuracy and is only slow, so efficiency is tested too.
func TestSamplesANormalEfficiently(t *testing.T) {
	for _, c := range []struct {
		dense, rest     int
		perGradientOver float64
	}{{2, 0, 0.15}, {12, 0, 0.08}, {3, 100, 0.06}} {
		rng, n := rand.New(rand.NewPCG(2, 2)), c.dense+c.rest
		target := &distorted{metrictest.NewNormal(rng, c.dense, c.rest), 100}
		m := metric.New(target, make([]float64, n), []int{c.rest})
		mode.Find(m, rng, mode.Settings{Tolerance: 0.1, Rounds: 12})
		target.factor = 1

		draws := make([][]float64, n)
		stats, err := Run(t.Context(), m, rng, usual, Observer{Keep: func(draw int, x []float64) {
			if draw == 0 {
				target.Gradients = 0
			}
			for j, z := range target.Standardise(x) {
				draws[j] = append(draws[j], z)
			}
		}})
		if err != nil || stats.Divergences > 0 || stats.Saturated > 0 || !(summary.EBFMI(stats.Energy) >= 0.7) {
			t.Fatalf("%v: %v, %d divergences, %d saturated", c, err, stats.Divergences, stats.Saturated)
		}
		summarizer := summary.NewSummarizer(summary.Options{}, 1, usual.Draws)
		for j, z := range draws {
			s := summarizer.Diagnose(z)
			if !(math.Abs(s.Mean) <= 4.5*s.MCSEMean) || !(math.Abs(s.SD-1) <= 4.5/math.Sqrt(float64(usual.Draws)/2)) {
				t.Errorf("%v: coordinate %d has mean %v and sd %v", c, j, s.Mean, s.SD)
			}
			if rate := s.ESSBulk / float64(target.Gradients); !(rate >= c.perGradientOver) {
				t.Errorf("%v: coordinate %d has %.3f effective draws for each gradient", c, j, rate)
			}
		}
	}
}

// The sampling errors of draws and gradients cancel, so a few draws put a bad metric right.
func TestWarmUpLearnsCorrelations(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, shape := range [][2]int{{5, 0}, {2, 40}} {
		n := shape[0] + shape[1]
		target := metrictest.NewNormal(rng, shape[0], shape[1])
		m := metric.NewDiagonal(target, target.Mean, []int{shape[1]}, rng) // to learn the units only
		learner := metric.New(m, make([]float64, n), []int{shape[1]})
		settings := Settings{WarmUp: 400, Draws: 1, Thin: 1, Accept: 0.8, MaxDepth: 10}
		if _, err := Run(t.Context(), learner, rng, settings, Observer{Keep: func(int, []float64) {}}); err != nil {
			t.Fatal(err)
		}
		if change := learner.FitCurvature(rng, metric.Precise).Change; !(change <= 1.25) {
			t.Errorf("%v: an axis was still off by a factor of %v", shape, change)
		}
	}
}

type wall struct{}

func (wall) Gradient(x, gradient []float64) float64 {
	gradient[0] = -x[0]
	if x[0] < 0 {
		return math.Inf(-1)
	}
	return -x[0] * x[0] / 2
}

func TestAWallGivesDivergencesButTheRightDraws(t *testing.T) {
	settings := usual
	settings.Draws = 20_000
	var draws []float64
	keep := func(_ int, x []float64) { draws = append(draws, x[0]) }
	m := metric.New(wall{}, []float64{1}, nil)
	stats, err := Run(t.Context(), m, rand.New(rand.NewPCG(4, 4)), settings, Observer{Keep: keep})
	s := summary.NewSummarizer(summary.Options{}, 1, len(draws)).Diagnose(draws)
	if err != nil || stats.Divergences == 0 || !(math.Abs(s.Mean-math.Sqrt(2/math.Pi)) <= 4*s.MCSEMean) {
		t.Errorf("%v, %d divergences, mean %v ± %v", err, stats.Divergences, s.Mean, s.MCSEMean)
	}
}

func TestStopsAtTheNextIterationWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	kept := 0
	m := metric.New(wall{}, []float64{1}, nil)
	_, err := Run(ctx, m, rand.New(rand.NewPCG(5, 5)), usual, Observer{Keep: func(int, []float64) {
		kept++
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || kept != 1 {
		t.Errorf("%v after %d draws", err, kept)
	}
}

func TestAnImpatientChainGivesUpSoonWhenItIsLost(t *testing.T) {
	rng, settings := rand.New(rand.NewPCG(7, 7)), usual
	settings.StopIfStalled = true
	target := metrictest.NewNormal(rng, 12, 0)
	m := metric.New(target, target.Mean, nil) // in units that differ by a factor of millions
	_, err := Run(t.Context(), m, rng, settings, Observer{Keep: func(int, []float64) {}})
	if !errors.Is(err, ErrStalled) || target.Gradients > 2*mostStalls<<settings.MaxDepth {
		t.Errorf("%v after %d gradients", err, target.Gradients)
	}

	mode.Find(m, rng, mode.Settings{Tolerance: 0.1, Rounds: 12})
	if _, err := Run(t.Context(), m, rng, settings, Observer{Keep: func(int, []float64) {}}); err != nil {
		t.Errorf("under a fitted metric: %v", err)
	}
}

func normalSampler() *sampler {
	rng := rand.New(rand.NewPCG(6, 6))
	target := metrictest.NewNormal(rng, 4, 20)
	m := metric.New(target, target.Mean, []int{20})
	mode.Find(m, rng, mode.Settings{Tolerance: 0.1, Rounds: 12})
	s := newSampler(m, rng, usual.MaxDepth)
	s.reevaluate()
	return s
}

func TestAnIterationDoesNotAllocate(t *testing.T) {
	s := normalSampler()
	if allocations := testing.AllocsPerRun(100, func() { s.transition(0.5) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkLeapfrog(b *testing.B) {
	s := normalSampler()
	s.drawMomentum()
	b.ReportAllocs()
	for b.Loop() {
		s.leapfrog(&s.edges[0], 0.5)
	}
}
