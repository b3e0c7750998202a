// Package parallel spreads independent pieces of work over the cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// For calls work for each i from 0 to n−1, and stops early if ctx ends or a call fails. The error is
// that of the lowest i, whatever the number of cores. A panic in work becomes an error.
func For(ctx context.Context, n int, work func(i int) error) error {
	return WithState(ctx, n, func() struct{} { return struct{}{} }, func(_ struct{}, i int) error { return work(i) })
}

// WithState is For with a state, such as scratch memory, made once for each goroutine.
func WithState[State any](ctx context.Context, n int, newState func() State, work func(state State, i int) error) error {
	var (
		next     atomic.Int64
		mutex    sync.Mutex
		first    error
		failedAt = n
	)
	fail := func(i int, err error) {
		next.Store(int64(n))
		mutex.Lock()
		defer mutex.Unlock()
		if first == nil || i < failedAt {
			first, failedAt = err, i
		}
	}
	worker := func() {
		i := n
		if err := Recovering(func() error {
			state := newState()
			for i = int(next.Add(1) - 1); i < n && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				if err := work(state, i); err != nil {
					return err
				}
				runtime.Gosched() // lets light requests in, which would otherwise wait for this core for up to 10 ms
			}
			return nil
		}); err != nil {
			fail(i, err)
		}
	}
	var group sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		group.Go(worker)
	}
	worker()
	group.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	return first
}

// Recovering calls work, and turns a panic into an error, so that it costs one request and not the process.
func Recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
