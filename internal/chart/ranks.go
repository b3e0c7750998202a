package chart

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/summary"
)

// Ranks draws, for the quantities that mixed worst, a histogram of each chain's ranks among the draws of all.
func Ranks(r *bayes.Result) *Figure {
	const mostPanels, bins, gap = 6, 20, 0.1
	order := worstMixed(r.Summary)
	if len(order) == 0 {
		return noQuantities()
	}
	f, chains := &Figure{}, min(r.Settings.Chains, len(palette))
	even := float64(r.Settings.Draws) / bins
	for _, q := range order[:min(mostPanels, len(order))] {
		e := r.Summary[q]
		p := f.addPanel(e.Name, "draws", 110)
		p.X.Label.Text += fmt.Sprintf(": R-hat %.3f, bulk ESS %.0f", e.RHat, e.ESSBulk)
		var names plot.ConstantTicks
		for c, counts := range summary.RankCounts(r.Draws[q], r.Settings.Chains, bins)[:chains] {
			place := curve.Bins{From: float64(c) + gap/2, Width: (1 - gap) / bins, Count: bins}
			p.addBars(curve.Histogram{Bins: place, Heights: counts}, faded(palette[c], 0.7))
			names = append(names, plot.Tick{Value: float64(c) + 0.5, Label: fmt.Sprint("chain ", c+1)})
		}
		if line := p.addLine(plotter.XYs{{Y: even}, {X: float64(chains), Y: even}}, grey, 0.8, 3, 3); len(f.panels) == 1 {
			p.name("expected if the chains agree", line)
		}
		p.X.Tick.Marker, p.X.Tick.Length = names, 0
	}
	f.Caption = []string{
		"Each histogram is of one chain's ranks among all the draws, from low to high.",
		fmt.Sprintf("Drawn: %d of %d quantities, the worst R-hat first, and %d of %d chains.", len(f.panels), len(r.Summary), chains, r.Settings.Chains),
	}
	return f
}

// worstMixed orders by falling R-hat the entries that have one.
func worstMixed(entries summary.Table) (order []int) {
	for i, e := range entries {
		if e.Convergence != nil && e.RHat > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(entries[j].RHat, entries[i].RHat) })
	return order
}
