package dist

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"testing"
)

// reference is a row written by testdata/reference.py.
type reference struct {
	Family                      string
	Parameters                  json.RawMessage
	X, LogDensity, Lower, Upper float64
}

func readReferences(t *testing.T, path string) []reference {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var rows []reference
	if err := json.Unmarshal(text, &rows); err != nil {
		t.Fatal(err)
	}
	return rows
}

// distribution finds the row's family among the examples.
func (r reference) distribution(t *testing.T) Distribution {
	t.Helper()
	for _, example := range examples {
		if family := reflect.TypeOf(example); family.Name() == r.Family {
			d := reflect.New(family)
			if err := json.Unmarshal(r.Parameters, d.Interface()); err != nil {
				t.Fatal(err)
			}
			return d.Elem().Interface().(Distribution)
		}
	}
	t.Fatalf("no example of %s", r.Family)
	return nil
}

func TestAgainstMpmath(t *testing.T) {
	for _, want := range readReferences(t, "testdata/reference.json") {
		d := want.distribution(t)
		if got := d.LogDensity(want.X); !(math.Abs(got-want.LogDensity) <= 1e-13*max(1, math.Abs(want.LogDensity))) {
			t.Errorf("%#v.LogDensity(%v) = %v, want %v", d, want.X, got, want.LogDensity)
		}

		if lower, upper := d.Tails(want.X); !near(lower, want.Lower, 1e-11) || !near(upper, want.Upper, 1e-11) {
			t.Errorf("%#v.Tails(%v) = %v, %v, want %v, %v", d, want.X, lower, upper, want.Lower, want.Upper)
		}

		// On whole numbers, aim inside the step that belongs to x.
		inset := 0.0
		if d.Support().Discrete {
			inset = min(math.Exp(want.LogDensity), want.Lower, want.Upper) / 2
		}
		got := d.Quantile(want.Lower - inset)
		if want.Upper < want.Lower {
			got = d.UpperQuantile(want.Upper + inset)
		}
		if !near(got, want.X, 1e-10) {
			t.Errorf("%#v: quantile at tails %v, %v = %v, want %v", d, want.Lower, want.Upper, got, want.X)
		}
	}
}
