package table

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"bayesd/internal/fault"
)

// column reads text and finds a column that must be there.
func column(t *testing.T, text, name string) (*Column, error) {
	t.Helper()
	table, err := Read(t.Context(), []byte(text), "/data")
	if err != nil {
		return nil, err
	}
	c, err := table.Column(name)
	if c == nil && err == nil {
		t.Fatalf("no column %q among %q", name, table.Names())
	}
	return c, err
}

func numbers(t *testing.T, text, name string) ([]float64, error) {
	t.Helper()
	c, err := column(t, text, name)
	if err != nil {
		return nil, err
	}
	return c.Numbers()
}

func wantNumbers(t *testing.T, text, name, want string) {
	t.Helper()
	if got, err := numbers(t, text, name); err != nil || fmt.Sprint(got) != want {
		t.Errorf("%s of %q = %v, %v; want %s", name, text, got, err, want)
	}
}

func wantRefusal(t *testing.T, err error, kind fault.Kind, detail string) fault.Fault {
	t.Helper()
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Kind != kind || !strings.Contains(refusal.Error(), detail) {
		t.Fatalf("got %v; want a refusal of kind %d with %q", err, kind, detail)
	}
	return refusal.Faults[0]
}

func TestEmptyTables(t *testing.T) {
	for _, table := range []*Table{nil, {}, New()} {
		if c, err := table.Column("y"); c != nil || err != nil || len(table.Names()) > 0 {
			t.Errorf("an empty table has %v, %v, %q", c, err, table.Names())
		}
		if got := table.Errorf("no rows").Faults[0].Pointer; got != "/data" {
			t.Errorf("pointer = %q", got)
		}
	}
}

func TestColumnsMadeInCode(t *testing.T) {
	y, g, k := FromNumbers("y", []float64{10, math.NaN(), 2}), FromLabels("g", []string{"b", "", "a"}), Constant("k", 5)
	if got := New(y, g, k).Names(); !slices.Equal(got, []string{"y", "g", "k"}) {
		t.Errorf("names = %q", got)
	}
	for c, want := range map[*Column]string{y: "{[2 10] [1 -1 0]}", g: "{[a b] [1 -1 0]}", k: "{[5] [0]}"} {
		if got, err := c.Labels(); err != nil || fmt.Sprint(got) != want || c.IsText() != (c == g) || c.Bare != (c == k) {
			t.Errorf("%s = %v, %v; want %s", c.Name, got, err, want)
		}
	}
	want := fault.Fault{Pointer: "/data/y/2", Detail: `column "y", row 3: 2 is odd`, Row: 3}
	if got := y.Errorf(2, "%d is odd", 2).Faults[0]; got != want {
		t.Errorf("got %+v; want %+v", got, want)
	}
}

func TestLimits(t *testing.T) {
	var sparse, keys strings.Builder
	for i := range MaxColumns + 1 {
		fmt.Fprintf(&sparse, `{"k%d":1},`, i)
		fmt.Fprintf(&keys, `"k%d":1,`, i)
	}
	for name, c := range map[string]struct{ text, want string }{
		"wide CSV":     {strings.Repeat("x,", MaxColumns) + "x\n", "columns"},
		"long CSV":     {"y\n" + strings.Repeat("1\n", MaxRows+1), "rows"},
		"wide object":  {"{" + keys.String() + `"y":1}`, "columns"},
		"wide row":     {"[{" + keys.String() + `"y":1}]`, "columns"},
		"sparse rows":  {"[" + sparse.String() + "{}]", "cells"},
		"deep nesting": {`{"junk":` + strings.Repeat("[", 40) + strings.Repeat("]", 40) + "}", "32 deep"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(t.Context(), []byte(c.text), "/data")
			wantRefusal(t, err, fault.TooLarge, c.want)
		})
	}
}

// hangUp is a context that is done after it has been asked so many times.
type hangUp struct {
	context.Context
	patience int
}

func (h *hangUp) Err() error {
	if h.patience--; h.patience < 0 {
		return context.Canceled
	}
	return nil
}

func TestHangUpStopsWork(t *testing.T) {
	const rows = 4 * rowsPerCheck
	for _, text := range []string{
		"y\n" + strings.Repeat("1\n", rows),
		`{"y":[` + strings.Repeat("1,", rows) + "1]}",
		`{"y":[[` + strings.Repeat("1,", rows) + "1]]}",
		"[" + strings.Repeat("{},", rows) + "{}]",
	} {
		if _, err := Read(&hangUp{t.Context(), 2}, []byte(text), "/data"); !errors.Is(err, context.Canceled) {
			t.Errorf("reading %.10q: %v", text, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	table, _ := Read(ctx, []byte("y\n1\n"), "/data")
	cancel()
	y, _ := table.Column("y")
	if _, err := y.Numbers(); !errors.Is(err, context.Canceled) {
		t.Errorf("Numbers: %v", err)
	}
}
