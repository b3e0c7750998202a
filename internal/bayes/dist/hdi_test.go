package dist

import (
	"math"
	"testing"
)

var levels = []float64{1e-6, 0.1, 0.5, 0.89, 0.95, 0.9999, 1 - 1e-12}

func TestHDI(t *testing.T) {
	forEachExample(t, func(t *testing.T, d Distribution) {
		for _, level := range levels {
			switch {
			case math.IsNaN(d.Mode()):
				checkHDIWithoutMode(t, d, level)
			case d.Support().Discrete:
				checkDiscreteHDI(t, d, level)
			default:
				checkContinuousHDI(t, d, level)
			}
		}
	})
}

func checkHDIWithoutMode(t *testing.T, d Distribution, level float64) {
	lower, upper := HDI(d, level)
	if d.LogDensity(0) > d.LogDensity(min(1, d.Support().Upper/2))+1e-13 {
		if !math.IsNaN(lower) || !math.IsNaN(upper) {
			t.Errorf("HDI(%v) = %v, %v for a U shape", level, lower, upper)
		}
	} else if from, to := equalTailed(d, level); lower != from || upper != to {
		t.Errorf("HDI(%v) = %v, %v, want the equal-tailed %v, %v", level, lower, upper, from, to)
	}
}

// compareMass is the relative excess of P(from < X ≤ to) over level, judged by the mass
// outside when that is the smaller.
func compareMass(d Distribution, from, to, level float64) float64 {
	if level < 0.5 {
		return massBetween(d, from, to)/level - 1
	}
	below, _ := d.Tails(from)
	_, above := d.Tails(to)
	return 1 - (below+above)/(1-level)
}

func checkContinuousHDI(t *testing.T, d Distribution, level float64) {
	lower, upper := HDI(d, level)
	outerLower, innerLower := neighbours(d, lower)
	innerUpper, outerUpper := neighbours(d, upper)
	if !(compareMass(d, outerLower, outerUpper, level) > -1e-9 && compareMass(d, innerLower, innerUpper, level) < 1e-9) {
		t.Errorf("HDI(%v) = %v, %v holds %v", level, lower, upper, massBetween(d, lower, upper))
	}
	outside := max(d.LogDensity(outerLower), d.LogDensity(outerUpper))
	inside := min(d.LogDensity(innerLower), d.LogDensity(innerUpper))
	if upper > 1e-300 && !(outside <= inside+1e-10) {
		t.Errorf("HDI(%v) = %v, %v has the log density %v inside and %v outside", level, lower, upper, inside, outside)
	}
}

func checkDiscreteHDI(t *testing.T, d Distribution, level float64) {
	first, last := HDI(d, level)
	if !(compareMass(d, first-1, last, level) > -1e-9) {
		t.Errorf("HDI(%v) = %v, %v holds only %v", level, first, last, massBetween(d, first-1, last))
	}
	if !(max(compareMass(d, first, last, level), compareMass(d, first-1, last-1, level)) < 1e-9) {
		t.Errorf("HDI(%v) = %v, %v is not the shortest", level, first, last)
	}
	if !(d.LogDensity(first-1) <= d.LogDensity(last)+1e-12) || !(d.LogDensity(last+1) <= d.LogDensity(first)+1e-12) {
		t.Errorf("HDI(%v) = %v, %v would hold more if moved", level, first, last)
	}
}

func TestHDIRefusesImpossibleLevels(t *testing.T) {
	for _, level := range []float64{0, 1, -1, math.NaN()} {
		if lower, upper := HDI(Gamma{6, 7}, level); !math.IsNaN(lower) || !math.IsNaN(upper) {
			t.Errorf("HDI(%v) = %v, %v", level, lower, upper)
		}
	}
}

func TestHDIWithAnEndThatOverflows(t *testing.T) {
	const level = 0.95
	d := InverseGamma{0.001, 1}
	// Far out, P(X > x) = x⁻ᵃ/Γ(a+1) and the density is x⁻ᵃ⁻¹/Γ(a).
	logUpper := -math.Log((1-level)*math.Gamma(1+d.Shape)) / d.Shape
	want := -(d.Shape+1)*logUpper - math.Log(math.Gamma(d.Shape))
	if lower, upper := HDI(d, level); !math.IsInf(upper, 1) || !near(d.LogDensity(lower), want, 1e-12) {
		t.Errorf("got %v, %v with the log density %v, want %v", lower, upper, d.LogDensity(lower), want)
	}
}
