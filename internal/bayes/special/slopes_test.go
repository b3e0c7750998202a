package special

import (
	"math"
	"testing"
)

// The references are from mpmath, at 50 digits.
func TestLogsWithSlopes(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want []float64
		tolerance float64
	}{
		{"Φ, very far", values(LogNormalTail(-100000)), values(-5000000012.431864, 100000.00001), 5e-14},
		{"Φ, past underflow", values(LogNormalTail(-45)), values(-1017.2260942419524, 45.022200328343595), 5e-14},
		{"Φ, the fraction's edge", values(LogNormalTail(-10.001)), values(-53.241383739024036, 10.099083789477803), 5e-14},
		{"Φ, erfc's edge", values(LogNormalTail(-9.999)), values(-53.221187552555527, 10.097102680233621), 5e-14},
		{"Φ, the body", values(LogNormalTail(0.3)), values(-0.48141016158848121, 0.61722085361273445), 5e-14},
		{"Φ, nearly 1", values(LogNormalTail(9)), values(-1.1285884059538406e-19, 1.0279773571668915e-18), 5e-14},
		{"Γ, tiny", values(LogGammaAndDigamma(1e-300)), values(690.77552789821371, -9.9999999999999997e+299), 1e-14},
		{"Γ, small", values(LogGammaAndDigamma(0.3)), values(1.0957979948180756, -3.5025242222001331), 1e-14},
		{"Γ, shifted", values(LogGammaAndDigamma(3.7)), values(1.4280723266653881, 1.1671535393615114), 1e-14},
		{"Γ, shifted once", values(LogGammaAndDigamma(9.999)), values(12.799575780077414, 2.2516474172057353), 1e-14},
		{"Γ, unshifted", values(LogGammaAndDigamma(10)), values(12.80182748008147, 2.2517525890667211), 1e-14},
		{"Γ, huge", values(LogGammaAndDigamma(1000000000000000.0)), values(33538776394910669.0, 34.538776394910685), 1e-14},
		{"ratio, a product", values(LogGammaRatioAndSlope(0.4, 7)), values(6.543727158583144, 4.4937779404691168), 1e-13},
		{"ratio, a difference", values(LogGammaRatioAndSlope(2.5, 30.5)), values(81.273276585642118, 2.7781228898897441), 1e-13},
		{"ratio, a huge x", values(LogGammaRatioAndSlope(1000000000000.0, 3)),
			values(82.893063347788645, 2.999999999997e-12), 1e-13},
		{"ratio, a huge d", values(LogGammaRatioAndSlope(150, 1000000000.0)),
			values(19723268335.984133, 15.715967729370721), 1e-13},
		{"gamma, body", values(LogGammaTail(3, 2, false)), values(-1.1291016497509286, 1.6743014120892405), 1e-13},
		{"gamma, far above", values(LogGammaTail(2.5, 2000, true)), values(-1988.8825792749566, -1998.5007498123597), 1e-13},
		{"gamma, far below", values(LogGammaTail(500, 1, false)), values(-2612.3284604654614, 499.00199998403225), 1e-13},
		{"gamma, far below a large shape", values(LogGammaTail(1000000, 960000, false)),
			values(-826.60293741351499, 40023.970688895786), 1e-13},
		{"beta, body", values(LogBetaTail(3, 2, 0.25, 0.75)), values(-2.9802280870180257, 2.0769230769230769), 1e-13},
		{"beta, far", values(LogBetaTail(2000, 30, 0.25, 0.75)), values(-2631.5410897402137, 1492.7548527138986), 1e-13},
		{"beta, far, with a small shape", values(LogBetaTail(900, 0.5, 0.125, 0.875)),
			values(-1875.4044022903174, 787.56242075437023), 1e-13},
	} {
		if !near(c.got[0], c.want[0], c.tolerance) || !near(c.got[1], c.want[1], c.tolerance) {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestLogGammaAndDigammaEverywhere(t *testing.T) {
	for x := 0.0; x < 12; x += 0.0137 {
		got, _ := LogGammaAndDigamma(x)
		if want := logGamma(x); got != want && !(math.Abs(got-want) <= 1e-14*max(1, want)) {
			t.Errorf("at %v: got %v, want %v", x, got, want)
		}
	}
	if value, slope := LogGammaAndDigamma(-0.5); !math.IsNaN(value) || !math.IsNaN(slope) {
		t.Errorf("below 0: got %v, %v", value, slope)
	}
}
