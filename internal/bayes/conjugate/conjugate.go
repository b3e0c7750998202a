// Package conjugate takes a conjugate prior and data, and gives an Update: the posterior in closed form, the log
// evidence, and warnings where the data contradict the model.
//
//   - Each model has a file: binomial.go, multinomial.go, poisson.go, exponential.go and normal*.go. sample.go
//     reduces measurements to their sufficient statistics.
//   - conflict.go, dispersion.go and hazard.go test the prior and the likelihood against the data.
//   - For comparisons and pools, scatter.go measures overdispersion within an arm or unit, periods.go removes the
//     period effects that they share, and widen.go discounts their totals to match.
//
// A prior may be improper, which its parameters express as zeros; a posterior may not. Arguments are within the
// ranges that their names imply (counts are whole and not negative), and what depends on several of them is checked
// here.
//
// Each log evidence comes from Bayes' rule rearranged, p(y) = p(y|θ) p(θ) / p(θ|y), at a central θ (Chib 1995). The
// three densities are accurate at any size, whereas the textbook formulas subtract log-gammas that agree in their
// first ten digits.
package conjugate

import (
	"fmt"
	"math"

	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// Update is what data make of a prior.
type Update[Family any] struct {
	Posterior Family
	Evidence
}

// Evidence is the part of an update that has the same form in every model.
type Evidence struct {
	// Quantities are what the posterior is reported as.
	Quantities summary.Joint
	// PriorWeight is the prior's share of the posterior's information.
	PriorWeight float64
	// LogEvidence is the log marginal likelihood, or NaN where there is none.
	LogEvidence float64
	Warnings    []fault.Warning
}

// MaxSize bounds a posterior's shape, count or degrees of freedom: beyond it, float64 is
// about to stop counting in ones.
const MaxSize = 1e15

// minSize keeps products and ratios of sizes within float64.
const minSize = 1e-100

// checkSize refuses a posterior with too much or too little information in it to compute with.
func checkSize(name string, sizes ...float64) error {
	for _, size := range sizes {
		if size < minSize || size > MaxSize {
			return fault.At("/data",
				"the posterior's %s would be %g, outside the range %g to %g", name, size, minSize, MaxSize)
		}
	}
	return nil
}

// checkScale refuses a posterior so near the ends of float64 that its summary would lose digits.
func checkScale(name string, scale float64) error {
	if !(scale >= 1e-280 && scale <= 1e280) {
		return fault.At("/data", "the posterior's %s would be outside the range 1e-280 to 1e280; use other units", name)
	}
	return nil
}

// improper refuses a posterior that cannot be normalised, and says what would help.
func improper(remedy string) error {
	return fault.At("/prior", "the prior is improper, and the data do not make up for it: %s", remedy)
}

// checkParallel refuses lists of unequal length.
func checkParallel(field string, length int, other string, otherLength int) error {
	if length != otherLength {
		return fault.At("/data/"+field,
			"%s has length %d but %s has length %d; give one for each, since nothing is recycled",
			field, length, other, otherLength)
	}
	return nil
}

// item is the JSON pointer to the i-th of a field's n observations. A single one may have been given without a list.
func item(field string, i, n int) string {
	if n == 1 {
		return "/data/" + field
	}
	return fmt.Sprintf("/data/%s/%d", field, i)
}

// compensatedSum adds with Neumaier's compensation, so that a million terms lose no digits.
type compensatedSum struct{ sum, roundoff float64 }

func (t *compensatedSum) add(x float64) {
	sum := t.sum + x
	if math.Abs(t.sum) >= math.Abs(x) {
		t.roundoff += (t.sum - sum) + x
	} else {
		t.roundoff += (x - sum) + t.sum
	}
	t.sum = sum
}

func (t *compensatedSum) value() float64 {
	if math.IsInf(t.sum, 0) {
		return t.sum
	}
	return t.sum + t.roundoff
}

func sum(values []float64) float64 {
	var t compensatedSum
	for _, x := range values {
		t.add(x)
	}
	return t.value()
}
