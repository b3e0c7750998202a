// Package hmc takes a log density, seen through a metric, and gives one chain of draws from it, by Hamiltonian Monte Carlo.
//
//   - hmc.go runs the warm-up, in windows after which the metric is refitted, and then the iterations that are kept.
//   - stepsize.go tunes the step size during the warm-up.
//   - turn.go makes one iteration of a set length, which is all that a nearly normal posterior needs.
//   - trajectory.go makes one of the no-U-turn sampler (Hoffman and Gelman 2014), with multinomial sampling (Betancourt 2017), which
//     finds its own length.
package hmc

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/metric"
)

// Settings describe one chain.
type Settings struct {
	WarmUp   int     // iterations that adapt, and are not kept
	Draws    int     // kept
	Thin     int     // iterations for each kept draw
	Accept   float64 // the mean acceptance that the step size aims for
	MaxDepth int     // a trajectory has fewer than 2^MaxDepth steps
	// StopIfStalled means to give up with ErrStalled if the warm-up is getting nowhere.
	StopIfStalled bool
	// Turns means quarter turns in place of no-U-turn trajectories.
	Turns bool
}

// ErrStalled means that the metric is so far from the target's shape that the chain hardly moves.
var ErrStalled = errors.New("the chain is lost")

// An iteration stalls if it is cut short at the greatest depth, or if its step is below leastStep.
const (
	// mostStalls is how far stalled iterations may outnumber the others, over some stretch of the warm-up, before an
	// impatient chain gives up. The value is a judgement: each stall may cost a trajectory of the greatest depth, but
	// a sound chain can stall a few times as it leaves its start.
	mostStalls = 10
	// leastStep is the step at which crossing one standard deviation takes a thousand steps, about the longest
	// trajectory. Under a fair metric the step is above 0.05.
	leastStep = 1e-3
)

// Iterations counts those of the warm-up too.
func (s Settings) Iterations() int { return s.WarmUp + s.Draws*s.Thin }

// Stats describe the iterations after the warm-up.
type Stats struct {
	Turns       bool // as in Settings
	Divergences int
	DivergedAt  [][]float64 // the positions at which the first few diverged
	Saturated   int         // trajectories that were cut short at the greatest depth
	StepSize    float64
	Energy      []float64 // of each iteration
}

// windowEnds are the shares of the warm-up at which the metric is refitted to the draws since the last. The first
// only marks the end of the draws that are still leaving their start. What remains after the last tunes the step size
// alone. The shares are a judgement: a short window mends a poor metric early, and a long one then fits it well.
var windowEnds = []float64{0.05, 0.25, 0.75}

// Observer is told of a chain's progress.
type Observer struct {
	// Keep is given each kept draw, and must not hold on to it.
	Keep func(draw int, x []float64)
	// Tick, if not nil, is told after each iteration how many are done, the warm-up's included.
	Tick func(done int)
}

func (o Observer) tick(done int) {
	if o.Tick != nil {
		o.Tick(done)
	}
}

// Run samples from the centre of m, adapts m, and leaves its centre at the last draw.
func Run(ctx context.Context, m *metric.Metric, rng *rand.Rand, settings Settings, observer Observer) (Stats, error) {
	s := newSampler(m, rng, settings.MaxDepth)
	s.reevaluate()
	transition, least, greatest := s.transition, leastStep, math.Inf(1)
	if settings.Turns {
		transition, least, greatest = s.turn, greatestTurn/mostTurnSteps, greatestTurn
	}
	step := newStepSize(s.firstStepSize(), settings.Accept, greatest)
	done, stalled := 0, 0
	warmUp := func(until float64, window *metric.Window) error {
		for ; done < int(until*float64(settings.WarmUp)) && ctx.Err() == nil; done++ {
			t := transition(step.current)
			if t.saturated || step.current < least {
				stalled++
			} else {
				stalled = max(stalled-1, 0)
			}
			if settings.StopIfStalled && stalled == mostStalls {
				return cmp.Or(ctx.Err(), ErrStalled)
			}
			step.learn(t.accept)
			observer.tick(done + 1)
			if window != nil {
				window.Add(s.current.u, s.current.gradient)
			}
		}
		return ctx.Err()
	}
	if err := warmUp(windowEnds[0], nil); err != nil {
		return Stats{}, err
	}
	for _, end := range windowEnds[1:] {
		window := m.NewWindow(int(end*float64(settings.WarmUp)) - done + 1)
		if err := warmUp(end, window); err != nil {
			return Stats{}, err
		}
		m.Recentre(s.current.u)
		m.FitDraws(window)
		s.reevaluate()
		step = newStepSize(s.firstStepSize(), settings.Accept, greatest)
	}
	if err := warmUp(1, nil); err != nil {
		return Stats{}, err
	}

	stats := Stats{Turns: settings.Turns, StepSize: step.final(), Energy: make([]float64, settings.Draws*settings.Thin)}
	for i := 0; i < len(stats.Energy) && ctx.Err() == nil; i++ {
		// The step varies by ±5%, so that it cannot keep resonating with the period of a normal target.
		const jitter = 0.1
		t := transition(stats.StepSize * (1 + jitter*(rng.Float64()-0.5)))
		stats.Energy[i] = t.energy
		observer.tick(done + i + 1)
		if t.diverged != nil {
			// A few positions show where the trouble is, and each takes as much memory as a draw.
			const recorded = 20
			stats.Divergences++
			if stats.Divergences <= recorded {
				stats.DivergedAt = append(stats.DivergedAt, slices.Clone(m.Position(t.diverged.u)))
			}
		}
		if t.saturated {
			stats.Saturated++
		}
		if (i+1)%settings.Thin == 0 {
			observer.Keep(i/settings.Thin, m.Position(s.current.u))
		}
	}
	m.Recentre(s.current.u)
	return stats, ctx.Err()
}
