// Package progress lets a fit say where it has got to, through its context, for another goroutine to read.
package progress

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

// Board is where a fit posts its status. A nil one ignores it.
type Board struct {
	mutex  sync.Mutex
	model  string
	phase  string
	chains map[int]Status // those that are running
}

type boardKey struct{}

// With returns a context under which fits report to the board.
func With(ctx context.Context) (context.Context, *Board) {
	b := &Board{phase: "reading", chains: map[int]Status{}}
	return context.WithValue(ctx, boardKey{}, b), b
}

// Of is the context's board, or nil.
func Of(ctx context.Context) *Board {
	b, _ := ctx.Value(boardKey{}).(*Board)
	return b
}

// Now is the status of each running chain, or if none is running, the phase.
func (b *Board) Now() (all []Status) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, chain := range slices.Sorted(maps.Keys(b.chains)) {
		all = append(all, b.chains[chain])
	}
	if all == nil {
		all = []Status{{Model: b.model, Phase: b.phase}}
	}
	return all
}

func (b *Board) change(edit func()) {
	if b != nil {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		edit()
	}
}

// SetModel names the model that is being fitted.
func (b *Board) SetModel(name string) { b.change(func() { b.model = name }) }

// SetPhase names the work at hand.
func (b *Board) SetPhase(phase string) { b.change(func() { b.phase = phase }) }

// Chain returns what a chain calls after each iteration, or nil if nobody is watching.
func (b *Board) Chain(try, chain, warmUp, iterations int) func(done int) {
	if b == nil {
		return nil
	}
	return func(done int) {
		b.change(func() {
			s := Status{b.model, "warmup", try, chain + 1, done, iterations}
			if done > warmUp {
				s.Phase = "sampling"
			}
			b.chains[chain] = s
			if done == iterations {
				delete(b.chains, chain)
			}
		})
	}
}
