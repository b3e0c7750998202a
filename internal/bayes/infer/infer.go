// Package infer takes a design.Design and gives its posterior: draws, their summaries, and a verdict on whether to trust them.
//
// A conjugate model, or a prior, is answered in exact.go. Any other goes through these steps:
//
//  1. search.go looks for the modes, by climbs (climb.go) from several starts.
//  2. improper.go looks for infinite mass.
//  3. Either quap.go takes the normal approximation at the best mode, or sample.go runs chains (chain.go) from the modes that matter.
//  4. summarise.go describes the draws, and verdict.go judges them. If they fall short, sample.go tries again with other settings.
//  5. advice.go puts what is still wrong into words.
//
// Every budget is counted in gradients and never by the clock, so the same request always gets the same answer.
package infer

import (
	"context"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// Method is a way to find a posterior.
type Method string

// Auto is asked for and never reported. Exact is reported and never asked for.
const (
	Auto  Method = "auto"
	Exact Method = "exact"
	NUTS  Method = "nuts"
	Quap  Method = "quap"
)

// MethodFor is the method that answers a model.
func MethodFor(m *graph.Model, asked Method) Method {
	switch {
	case len(m.With(graph.Parameter)) == 0, asked == Auto && (posterior.IsConjugate(m) || m.IsProperPrior()):
		return Exact
	case asked == Auto:
		return NUTS
	}
	return asked
}

// Settings say how to fit.
type Settings struct {
	Method  Method
	Chains  int
	Draws   int // kept, in each chain
	Seed    uint64
	Summary summary.Options
}

// DefaultSettings are Stan's.
func DefaultSettings() Settings { return Settings{Method: Auto, Chains: 4, Draws: 1000, Seed: 1} }

// Total is the number of draws in all the chains.
func (s Settings) Total() int { return s.Chains * s.Draws }

// The streams of random numbers under one seed. From streamChains on, the chains and the climbs take turns.
const (
	streamIndependent = iota
	streamSimulated
	streamSigns
	streamChains
)

// Result has draws and a summary for each of the design's quantities.
type Result struct {
	Method      Method
	Draws       design.Draws
	Summary     summary.Table
	Diagnostics Diagnostics
	Warnings    []fault.Warning
}

// Posterior finds the posterior by the method that the settings ask for.
func Posterior(ctx context.Context, d *design.Design, settings Settings) (*Result, error) {
	j := job{d, settings}
	switch method := MethodFor(d.Model, settings.Method); {
	case method == NUTS:
		return j.sample(ctx)
	case method == Quap:
		return j.approximate(ctx)
	case posterior.IsConjugate(d.Model):
		return j.solve(ctx)
	}
	return j.drawPrior(ctx)
}

// Prior draws from the prior, whatever the outcomes are.
func Prior(ctx context.Context, d *design.Design, settings Settings) (*Result, error) {
	return job{d, settings}.drawPrior(ctx)
}

// job is what every method is given.
type job struct {
	design   *design.Design
	settings Settings
}

func (j job) newDraws() design.Draws { return j.design.NewDraws(j.settings.Total()) }

// quoted is a quantity's name, as a message shows it.
func (j job) quoted(quantity int) string { return fault.Quote(j.design.Quantities[quantity].Name) }

func (j job) roleOf(quantity int) graph.Role { return j.design.Quantities[quantity].Variable.Role }
