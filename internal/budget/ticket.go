package budget

import (
	"context"
	"sync"
	"time"

	"bayesd/internal/fault"
)

const (
	// freeBytes is what a request may use unasked, so that the exact routes never meet a queue.
	freeBytes = 64 << 10
	// Work that is estimated at under light runs at once, and from long on in the long lane.
	light = 3 * time.Millisecond
	long  = time.Second
)

// Ticket is one request's share. It is that request's context, and may be used from all its goroutines.
type Ticket struct {
	context.Context
	cancel context.CancelFunc
	budget *Budget

	mutex           sync.Mutex
	spent, reserved int64
	lane            *lane
	refusal         error
}

type ticketKey struct{}

// Open starts a request that has that long to run. The ticket must be closed.
func (b *Budget) Open(ctx context.Context, timeout time.Duration) *Ticket {
	t := &Ticket{budget: b}
	t.Context, t.cancel = context.WithTimeout(ctx, timeout)
	return t
}

// Value finds the ticket in any context made from it.
func (t *Ticket) Value(key any) any {
	if key == (ticketKey{}) {
		return t
	}
	return t.Context.Value(key)
}

// ask runs a demand on the context's ticket, if it has one that has not been refused.
func ask(ctx context.Context, demand func(*Ticket) error) error {
	t, ok := ctx.Value(ticketKey{}).(*Ticket)
	if !ok {
		return nil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.refusal == nil {
		if t.refusal = demand(t); t.refusal != nil {
			t.cancel()
		}
	}
	return t.refusal
}

// Spend asks for memory that the request is about to use for the given purpose. It is held until the work is done,
// unless it is released.
func Spend(ctx context.Context, bytes int, purpose string) error {
	return ask(ctx, func(t *Ticket) error {
		t.spent += int64(bytes)
		noteLoan(ctx, bytes)
		if t.spent > t.budget.Memory {
			return fault.At("", "with %s, this request needs more than the server's memory budget of %d MB; make it smaller, or give the server more memory",
				purpose, t.budget.Memory/1e6).WithKind(fault.TooLarge)
		}
		if more := t.spent - freeBytes - t.reserved; more > 0 {
			if err := t.budget.reserve(t, t.reserved, more); err != nil {
				return err
			}
			t.reserved += more
		}
		return nil
	})
}

// Release gives back memory that was spent, and is now garbage.
func Release(ctx context.Context, bytes int) {
	if bytes <= 0 {
		return
	}
	_ = ask(ctx, func(t *Ticket) error { // a request that has been refused is about to give back everything
		t.spent = max(t.spent-int64(bytes), 0)
		noteLoan(ctx, -bytes)
		kept := min(t.reserved, max(t.spent-freeBytes, 0))
		t.budget.release(t.reserved - kept)
		t.reserved = kept
		return nil
	})
}

// loan is what has been spent under a context from Borrow. The ticket's mutex guards it.
type loan struct{ bytes int }

type loanKey struct{}

func noteLoan(ctx context.Context, bytes int) {
	if l, ok := ctx.Value(loanKey{}).(*loan); ok {
		l.bytes += bytes
	}
}

// Borrow is for a step whose memory is garbage once it is over. Calling release then gives back all that was spent under the
// new context.
func Borrow(ctx context.Context) (step context.Context, release func()) {
	l := new(loan)
	step = context.WithValue(ctx, loanKey{}, l)
	return step, func() { Release(step, l.bytes) }
}

// Admit asks for the cores, given an estimate of the processor time that the work will take. A request may ask again
// as it learns more, and so move from the short lane to the long.
func Admit(ctx context.Context, estimate time.Duration) error {
	if estimate < light {
		return nil
	}
	return ask(ctx, func(t *Ticket) error {
		wanted := &t.budget.short
		if estimate >= long || t.lane == &t.budget.long {
			wanted = &t.budget.long
		}
		if t.lane == wanted {
			return nil
		}
		t.leaveLane()
		if err := t.budget.enter(t, wanted); err != nil {
			return err
		}
		t.lane = wanted
		return nil
	})
}

func (t *Ticket) leaveLane() {
	if t.lane != nil {
		<-t.lane.slots
		t.lane = nil
	}
}

// Refusal is why the budget ended the request, or nil. Work that it stopped reports only a cancelled context.
func (t *Ticket) Refusal() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.refusal
}

// Finish gives back the cores, and all memory but that of the reply, which a slow reader may hold for a while.
func (t *Ticket) Finish(replyBytes int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.leaveLane()
	kept := min(t.reserved, int64(replyBytes))
	t.budget.release(t.reserved - kept)
	t.reserved = kept
}

// Close gives back everything.
func (t *Ticket) Close() {
	t.cancel()
	t.Finish(0)
}
