// Package budget shares the process's cores and memory among requests.
//
// Each request has a ticket, which travels in its context. Work asks the ticket for what it is about to use, as soon
// as it knows, and waits briefly if that is not free. A refusal ends the context, and so stops all the request's work.
// Without a ticket, as in tests of the core, everything is granted.
package budget

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Limits are those of the whole process.
type Limits struct {
	Cores  int
	Memory int64 // bytes that requests may hold together
	// Queue is how many requests may wait for each of short work, long work and memory; Wait is for how long.
	Queue int
	Wait  time.Duration
}

// Busy refuses a request for now.
type Busy struct{ Reason string }

// The reasons for being busy.
const (
	QueueFull    = "queue_full"
	QueueTimeout = "queue_timeout"
	MemoryBusy   = "memory_busy"
)

func (b *Busy) Error() string {
	if b.Reason == MemoryBusy {
		return "other requests hold the memory that this one needs; try again shortly"
	}
	return "the server has all the heavy work that it can take; try again shortly"
}

// lane runs a number of jobs at once. Short and long jobs have a lane each, so that neither starves the other.
type lane struct {
	slots   chan struct{}
	waiting atomic.Int64
}

// Budget is what there is to share.
type Budget struct {
	Limits
	onWait      func(time.Duration)
	short, long lane

	mutex            sync.Mutex
	reserved         int64
	freed            chan struct{} // closed, and replaced, whenever memory is given back
	waitingForMemory atomic.Int64
	stalled          atomic.Int64 // the bytes that those waiting hold already
}

// New tells onWait how long each request that had to wait did so.
func New(limits Limits, onWait func(time.Duration)) *Budget {
	b := &Budget{Limits: limits, onWait: onWait, freed: make(chan struct{})}
	b.short.slots, b.long.slots = make(chan struct{}, 2*limits.Cores), make(chan struct{}, limits.Cores)
	return b
}

// Waiting is the number of requests in the queues.
func (b *Budget) Waiting() int64 {
	return b.short.waiting.Load() + b.long.waiting.Load() + b.waitingForMemory.Load()
}

// Reserved is the memory that requests hold.
func (b *Budget) Reserved() int64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.reserved
}

// queue joins a queue unless it is full, and runs wait with a context that ends when the request's does or its time is up.
func (b *Budget) queue(ctx context.Context, waiting *atomic.Int64, reason string, wait func(context.Context) bool) error {
	defer waiting.Add(-1)
	if waiting.Add(1) > int64(b.Queue) {
		return &Busy{QueueFull}
	}
	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, b.Wait)
	defer cancel()
	granted := wait(limited)
	b.onWait(time.Since(start))
	switch {
	case granted:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return &Busy{reason}
}

func (b *Budget) enter(ctx context.Context, l *lane) error {
	select {
	case l.slots <- struct{}{}:
		return nil
	default:
	}
	return b.queue(ctx, &l.waiting, QueueTimeout, func(ctx context.Context) bool {
		select {
		case l.slots <- struct{}{}:
			return true
		case <-ctx.Done():
			return false
		}
	})
}

// tryReserve returns nil if it has taken the bytes, and otherwise what to wait on before trying again.
func (b *Budget) tryReserve(bytes int64) (freed <-chan struct{}) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.reserved+bytes > b.Memory {
		return b.freed
	}
	b.reserved += bytes
	return nil
}

// reserve takes more bytes for a request that holds some. It waits only if running requests could free enough: those that
// waited for one another's memory would all time out, with the server idle.
func (b *Budget) reserve(ctx context.Context, held, bytes int64) error {
	freed := b.tryReserve(bytes)
	if freed == nil {
		return nil
	}
	defer b.stalled.Add(-held)
	if b.stalled.Add(held)+bytes > b.Memory && held > 0 {
		return &Busy{MemoryBusy}
	}
	return b.queue(ctx, &b.waitingForMemory, MemoryBusy, func(ctx context.Context) bool {
		for ; freed != nil; freed = b.tryReserve(bytes) {
			select {
			case <-freed:
			case <-ctx.Done():
				return false
			}
		}
		return true
	})
}

func (b *Budget) release(bytes int64) {
	if bytes <= 0 {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.reserved -= bytes
	close(b.freed)
	b.freed = make(chan struct{})
}
