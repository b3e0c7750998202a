package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/assess"
	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/infer"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/natural"
)

// tierOf puts coefficients and scales before long lists, and a formula's group effects last. It goes by the names that formulas give.
func tierOf(variable string, elements int) int {
	const mostInAShortList = 6
	switch {
	case strings.HasPrefix(variable, "r_") && elements > 1:
		return 2
	case elements > mostInAShortList && !strings.HasPrefix(variable, "b_"):
		return 1
	}
	return 0
}

// foremost picks the entries to draw where not all fit: the one that mixed worst, and then by tier the variables with the fewest
// elements, since slopes and scales matter more than one group among many. Within a tier they are in natural order.
func foremost(entries summary.Table, most int) []int {
	order, elements, worst, worstRHat := natural.Order(entries), map[string]int{}, -1, infer.GreatestRHat
	places := make([]int, len(entries))
	for i, e := range entries {
		places[order[i]] = i
		if elements[e.Variable()]++; e.Convergence != nil && e.RHat > worstRHat {
			worst, worstRHat = i, e.RHat
		}
	}
	tiers, sizes := make([]int, len(entries)), make([]int, len(entries))
	for i, e := range entries {
		sizes[i] = elements[e.Variable()]
		tiers[i] = tierOf(e.Variable(), sizes[i])
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(tiers[i], tiers[j]), cmp.Compare(sizes[i], sizes[j])) })
	kept := order[:min(most, len(order))]
	if worst >= 0 && !slices.Contains(kept, worst) {
		kept[len(kept)-1] = worst
	}
	slices.SortFunc(kept, func(i, j int) int { return cmp.Or(cmp.Compare(tiers[i], tiers[j]), cmp.Compare(places[i], places[j])) })
	return kept
}

// noQuantities stands for a plot of a model whose only unknowns are summed out.
func noQuantities() *Figure {
	return &Figure{Caption: []string{"The model has no quantity to draw."}}
}

// Traces draws the chains of a fit's foremost quantities.
func Traces(r *bayes.Result) *Figure {
	const mostPanels, mostPoints = 12, 500
	if len(r.Summary) == 0 {
		return noQuantities()
	}
	f, step := &Figure{}, (r.Settings.Draws+mostPoints-1)/mostPoints
	for _, q := range foremost(r.Summary, mostPanels) {
		p := f.addPanel("draw", r.Design.Quantities[q].Name, 120)
		for c, chain := range slices.Collect(slices.Chunk(r.Draws[q], r.Settings.Draws))[:min(r.Settings.Chains, len(palette))] {
			var points plotter.XYs
			for i := 0; i < len(chain); i += step {
				points = append(points, plotter.XY{X: float64(i + 1), Y: chain[i]})
			}
			if line := p.addLine(points, faded(palette[c], 0.7), 0.6); len(f.panels) == 1 {
				p.name(fmt.Sprint("chain ", c+1), line)
			}
		}
		p.X.Min, p.X.Tick.Marker = 0, roundTicks{whole: true}
	}
	f.Caption = []string{fmt.Sprintf("Drawn: %d of %d quantities, %d of %d chains, and 1 in %d draws.",
		len(f.panels), len(r.Draws), min(r.Settings.Chains, len(palette)), r.Settings.Chains, step)}
	return f
}

// Checks draws each statistic of the data against its interval over replicated data.
func Checks(model *graph.Model, checks []assess.OutcomeCheck) *Figure {
	f := &Figure{}
	for _, outcome := range checks {
		c := outcome.Checks
		for i, s := range []assess.Statistic{c.Mean, c.SD, c.Min, c.Max, c.ShareZeros} {
			interval := s.Replicated.Interval
			if interval.Lower == s.Observed && interval.Upper == s.Observed { // nothing to tell
				continue
			}
			p := f.addPanel([]string{"mean", "sd", "least", "greatest", "share of zeros"}[i]+" of "+curve.TitleIn(model, outcome.Name), "", 60)
			line := p.addLine(plotter.XYs{{X: interval.Lower}, {X: interval.Upper}}, faded(palette[0], 0.45), 7)
			if dot := p.addDots(plotter.XYs{{X: s.Observed}}, palette[3], 3.5); len(f.panels) == 1 {
				p.name("observed", dot)
				p.name(fault.Percent(interval.Level)+" of replicated data sets", line)
			}
			p.pad(0.15)
			p.HideY()
		}
	}
	return f
}
