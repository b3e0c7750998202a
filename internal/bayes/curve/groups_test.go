package curve_test

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/table"
)

// The commonest group lies at 10, but the prior pins their population at Normal(0, 2).
func TestACurveOfPooledGroupsIsOfTheirPopulation(t *testing.T) {
	const model = "y ~ Normal(a[g] + b * x, 0.1); a[g] ~ Normal(m, 2); m ~ Normal(0, 0.0001); b ~ Normal(1, 0.0001)"
	for _, g := range []*table.Column{table.FromLabels("g", []string{"p", "p", "q"}), numbers("g", 1, 1, 2)} {
		c := along(t, curvesOf(t, model, numbers("y", 11, 12, 0), numbers("x", 1, 2, 3), g), "x")
		if s := c.Fitted[0]; !slices.Equal(c.Pooled, []string{"g"}) || len(c.Held) > 0 || !(math.Abs(s.Median-1) < 0.25 && math.Abs(s.SD-2) < 0.15) {
			t.Errorf("pooling %q and holding %v, it starts at %v ± %v", c.Pooled, c.Held, s.Median, s.SD)
		}
	}
}

func TestACurveHeldAtALabelMarksTheDotsOfOthers(t *testing.T) {
	c := along(t, curvesOf(t, "y ~ Normal(a[g] + b * x, 1); a[g] ~ Normal(0, 9); b ~ Normal(0, 1)",
		numbers("y", 11, 0, 12), numbers("x", 1, 2, 3), table.FromLabels("g", []string{"p", "q", "p"})), "x")
	if c.Pooled != nil || c.Held[0].Text != "p" || c.Dots[0].IsOfOtherLabel || !c.Dots[1].IsOfOtherLabel {
		t.Errorf("pooling %q and holding %v, with the dots %v", c.Pooled, c.Held, c.Dots)
	}
}

func TestACurveAlongDatesGoesOnToTheNewRows(t *testing.T) {
	curves := curvesOf(t, `y ~ Normal(b * (day - "1970-01-01"), 1); b ~ Normal(2, 0.00001)`,
		numbers("y", 2, 4, 6), table.FromLabels("day", []string{"1970-01-02", "1970-01-03", "1970-01-04"}))
	c, err := curves.Along(t.Context(), "day", table.New(table.FromLabels("day", []string{"1970-01-11", "1970-01-03"})))
	if err != nil || c.End != 3 || slices.Max(c.Grid) != 10 {
		t.Fatalf("%v, %+v", err, c)
	}
	requireFitted(t, c, func(day float64) float64 { return 2 * day })
}

func TestAnEventIsTitledByItsColumn(t *testing.T) {
	c := along(t, curvesOf(t, "result ~ x, family = bernoulli", numbers("x", 1, 2, 3, 4), table.FromLabels("result", []string{"no", "yes", "no", "yes"})), "x")
	if title := curve.Title(c.Outcome); title != "result = yes" {
		t.Error(title)
	}
}

func TestDatesAfterTheLastOutcomeAreAForecast(t *testing.T) {
	c := along(t, curvesOf(t, `y ~ Normal(b * (day - "1970-01-01"), 1); b ~ Normal(2, 1)`,
		numbers("y", 2, 4, math.NaN()), table.FromLabels("day", []string{"1970-01-02", "1970-01-03", "1970-01-04"})), "day")
	if c.End != 2 || slices.Max(c.Grid) != 3 {
		t.Errorf("the data end at %v, and the curve at %v", c.End, slices.Max(c.Grid))
	}
}
