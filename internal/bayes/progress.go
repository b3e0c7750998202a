package bayes

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// Status is where a fit has got to.
type Status struct {
	// Model is the name of the one being fitted, in a comparison.
	Model string `json:"model,omitzero"`
	Phase string `json:"phase"`
	// In the phases warmup and sampling, each from 1.
	Try        int `json:"try,omitzero"`
	Chain      int `json:"chain,omitzero"`
	Iteration  int `json:"iteration,omitzero"`
	Iterations int `json:"iterations,omitzero"`
}

// Progress is a board on which a fit posts its status, for another goroutine to read. A nil one ignores it.
type Progress struct {
	mutex  sync.Mutex
	model  string
	phase  string
	chains map[int]Status // those that are running
}

type progressKey struct{}

// WithProgress returns a context under which fits report to the board.
func WithProgress(ctx context.Context) (context.Context, *Progress) {
	p := &Progress{phase: "reading", chains: map[int]Status{}}
	return context.WithValue(ctx, progressKey{}, p), p
}

func progressOf(ctx context.Context) *Progress {
	p, _ := ctx.Value(progressKey{}).(*Progress)
	return p
}

// Now is the status of each running chain, or if none is running, the phase.
func (p *Progress) Now() (all []Status) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, chain := range slices.Sorted(maps.Keys(p.chains)) {
		all = append(all, p.chains[chain])
	}
	if all == nil {
		all = []Status{{Model: p.model, Phase: p.phase}}
	}
	return all
}

func (p *Progress) change(edit func()) {
	if p != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		edit()
	}
}

func (p *Progress) setModel(name string)  { p.change(func() { p.model = name }) }
func (p *Progress) setPhase(phase string) { p.change(func() { p.phase = phase }) }

// chain returns what a chain calls after each iteration, or nil if nobody is watching.
func (p *Progress) chain(try, chain, warmUp, iterations int) func(done int) {
	if p == nil {
		return nil
	}
	return func(done int) {
		p.change(func() {
			s := Status{p.model, "warmup", try, chain + 1, done, iterations}
			if done > warmUp {
				s.Phase = "sampling"
			}
			if p.chains[chain] = s; done == iterations {
				delete(p.chains, chain)
			}
		})
	}
}
