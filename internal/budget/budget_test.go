package budget

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"bayesd/internal/fault"
)

const megabyte = 1 << 20

// inBubble runs a test on a fake clock, with a budget of one core, 10 MB and a queue of one.
func inBubble(t *testing.T, test func(b *Budget, open func() *Ticket)) {
	synctest.Test(t, func(t *testing.T) {
		b := New(Limits{Cores: 1, Memory: 10 * megabyte, Queue: 1, Wait: time.Second}, func(time.Duration) {})
		test(b, func() *Ticket {
			ticket := b.Open(t.Context(), time.Minute)
			t.Cleanup(ticket.Close)
			return ticket
		})
	})
}

func reason(err error) string {
	if busy, is := errors.AsType[*Busy](err); is {
		return busy.Reason
	}
	return ""
}

func TestLongWorkQueuesButShortWorkPasses(t *testing.T) {
	inBubble(t, func(b *Budget, open func() *Ticket) {
		running, queued, outcome := open(), open(), make(chan error)
		if err := errors.Join(Admit(running, light), Admit(running, long)); err != nil {
			t.Fatal(err)
		}
		go func() { outcome <- Admit(queued, long) }()
		synctest.Wait()
		if refused := open(); b.Waiting() != 1 || reason(Admit(refused, long)) != QueueFull || refused.Err() == nil {
			t.Error("a full queue should refuse, and end the context")
		}
		if err := errors.Join(Admit(open(), light), Admit(open(), light), Admit(open(), light/2)); err != nil {
			t.Errorf("short and light work: %v", err)
		}
		running.Finish(0)
		if err := <-outcome; err != nil {
			t.Error(err)
		}
		if start := time.Now(); reason(Admit(open(), long)) != QueueTimeout || time.Since(start) != b.Wait {
			t.Error("a wait should end at its limit")
		}
	})
}

func TestMemoryIsWaitedForOrRefused(t *testing.T) {
	inBubble(t, func(b *Budget, open func() *Ticket) {
		if refusal, is := errors.AsType[*fault.Error](Spend(open(), 11*megabyte, "draws")); !is || refusal.Kind != fault.TooLarge {
			t.Error("more than the whole budget is too large, not busy")
		}
		holder, waiter, outcome := open(), open(), make(chan error)
		if err := errors.Join(Spend(holder, 10*megabyte, "draws"), Spend(open(), freeBytes, "a small reply")); err != nil {
			t.Fatal(err)
		}
		if reason(Spend(open(), megabyte, "draws")) != MemoryBusy {
			t.Error("memory that is held should be busy")
		}
		go func() { outcome <- Spend(waiter, 5*megabyte, "draws") }()
		synctest.Wait()
		holder.Finish(megabyte)
		if err := <-outcome; err != nil || b.Reserved() != 6*megabyte-freeBytes {
			t.Errorf("%v, with %d reserved", err, b.Reserved())
		}
		holder.Close()
		if waiter.Close(); b.Reserved() != 0 {
			t.Errorf("%d bytes were not given back", b.Reserved())
		}
	})
}

func TestRequestsNeverWaitForOneAnothersMemory(t *testing.T) {
	inBubble(t, func(b *Budget, open func() *Ticket) {
		first, second, outcome, start := open(), open(), make(chan error), time.Now()
		b.Queue = 2
		if err := errors.Join(Spend(first, 4*megabyte, "body"), Spend(second, 4*megabyte, "body")); err != nil {
			t.Fatal(err)
		}
		go func() { outcome <- Spend(first, 4*megabyte, "data") }()
		synctest.Wait()
		if reason(Spend(second, 4*megabyte, "data")) != MemoryBusy {
			t.Error("the second should give way")
		}
		second.Close()
		if err := <-outcome; err != nil || time.Since(start) != 0 {
			t.Errorf("%v, after %v", err, time.Since(start))
		}
	})
}

func TestAHangUpLeavesTheQueue(t *testing.T) {
	inBubble(t, func(b *Budget, open func() *Ticket) {
		ctx, hangUp := context.WithCancel(context.Background())
		ticket := b.Open(ctx, time.Minute)
		defer ticket.Close()
		time.AfterFunc(b.Wait/2, hangUp)
		if err := errors.Join(Admit(open(), long), Admit(ticket, long)); !errors.Is(err, context.Canceled) || b.Waiting() != 0 {
			t.Errorf("%v, with %d waiting", err, b.Waiting())
		}
	})
}
