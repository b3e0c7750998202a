package parallel

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestEveryPieceIsDoneOnce(t *testing.T) {
	done := make([]int, 1000)
	if err := For(t.Context(), len(done), func(i int) error { done[i]++; return nil }); err != nil {
		t.Fatal(err)
	}
	for i, times := range done {
		if times != 1 {
			t.Fatalf("piece %d was done %d times", i, times)
		}
	}
}

func TestTheLowestFailureWins(t *testing.T) {
	for range 100 {
		err := For(t.Context(), 50, func(i int) error {
			if i >= 7 {
				return fmt.Errorf("piece %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "piece 7" {
			t.Fatal(err)
		}
	}
}

func TestAPanicIsAnError(t *testing.T) {
	if err := For(t.Context(), 8, func(int) error { panic("broken") }); err == nil || !strings.Contains(err.Error(), "broken") {
		t.Error(err)
	}
}

func TestCancellingStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if err := For(ctx, 1<<40, func(int) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
