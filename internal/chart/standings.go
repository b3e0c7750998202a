package chart

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"

	"bayesd/internal/bayes"
)

// Standings draws each model's elpd less the best's, and then its weight, with the best at the top.
func Standings(standings []bayes.Standing) *Figure {
	ranked := slices.SortedStableFunc(slices.Values(standings), func(a, b bayes.Standing) int {
		return cmp.Compare(b.ELPDDifference, a.ELPDDifference)
	})
	var names []string
	for _, s := range ranked {
		names = append(names, s.Name)
	}
	f := &Figure{}
	differences, weights := f.addRows("elpd difference from the best", names), f.addRows("stacking weight", names)
	for i, s := range ranked {
		y := -float64(i)
		around := func(errors float64) plotter.XYs {
			return plotter.XYs{{X: s.ELPDDifference - errors*s.SEDifference, Y: y}, {X: s.ELPDDifference + errors*s.SEDifference, Y: y}}
		}
		two, one := differences.addLine(around(2), palette[0], 0.8), differences.addLine(around(1), palette[0], 2.5)
		if dot := differences.addDots(plotter.XYs{{X: s.ELPDDifference, Y: y}}, palette[0], 3); i == 0 {
			differences.name("difference", dot)
			differences.name("± 1 standard error", one)
			differences.name("± 2", two)
		}
		weights.addLine(plotter.XYs{{Y: y}, {X: s.Weight, Y: y}}, faded(palette[0], 0.6), 9)
	}
	differences.markZero()
	weights.cover(0, 1)
	f.Caption = []string{fmt.Sprintf("%s predicts best, with an elpd of %.1f.", label(ranked[0].Name), ranked[0].LOO.ELPD)}
	return f
}
