package terminal

import (
	"math"
	"testing"

	"bayesd/internal/bayes/summary"
)

func TestDigitsMatchThePrecision(t *testing.T) {
	for _, c := range []struct {
		mean, sd, mcse, value float64
		want                  string
	}{
		{0.857, 0.35, 0, 0.857142, "0.857"},
		{0.857, 0.35, 0.02, 0.857142, "0.86"},
		{1234567.891, 0.05, 0, 1234567.89123, "1234567.8912"},
		{3e-10, 1.7e-10, 0, 3.14159e-10, "3.14e-10"},
		{5e20, 1e17, 0, 5.000123e20, "5.00012e+20"},
		{0, 1, 0, -0.001, "0.00"},
		{4, 1, 0, 0.00021, "0.0002"},
		{4, 1, 0, math.NaN(), "-"},
		{7.25, 0, 0, 7.25, "7.25000"},
	} {
		s := summary.Summary{SD: c.sd, Interval: summary.Interval{Lower: c.mean - 3*c.sd, Upper: c.mean + 3*c.sd}, Convergence: &summary.Convergence{MCSEMean: c.mcse}}
		if got := rounding(&s)(c.value); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestANearCertaintyIsNotCertain(t *testing.T) {
	if near, sure := chance(1, 1e-39), chance(1, 0); near != ">0.999999" || sure != "1" {
		t.Errorf("%s and %s", near, sure)
	}
	for p, want := range map[float64]string{0.9504: "0.950", 0.99996: "0.99996", 1 - 1e-12: ">0.999999", 1: "1", 2.5e-40: "2.50e-40"} {
		if got := figure(p, 3); got != want {
			t.Errorf("%v: got %s", p, got)
		}
	}
}
