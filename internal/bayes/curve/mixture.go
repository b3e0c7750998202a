package curve

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// Mixture is an outcome's histogram, and the fitted densities of the components that it comes from.
type Mixture struct {
	Outcome *graph.Variable
	Histogram
	// Cells are those over which the components' densities are means. They are as fine as the outcome allows.
	Cells      Bins
	Components []Component
	Total      []float64
	// VariesByRow means that the densities are averages over the rows.
	VariesByRow bool
}

// Component is one part of a mixture. Its density in each cell is weighted by its share.
type Component struct {
	Name    string
	Share   float64
	Density []float64
}

// The densities are means over about mostPairs of a row and a draw.
const (
	mostPairs      = 2000
	mostRows       = 1000
	mostComponents = 12
)

// MixtureOutcome is the first outcome that has components. It refuses a model with none that can be drawn.
func MixtureOutcome(model *graph.Model) (*graph.Variable, error) {
	refusal := fault.At("/plot", "the plot of a mixture needs an outcome that is a Mixture, or that reads a discrete unknown of its own row")
	isOfItsRow := func(e *graph.Expr) bool { return e.Variable.IsPerRow() }
	for _, v := range model.With(graph.Outcome) {
		law := v.Law.Marginal()
		isBinary := law.Family() == dist.BinomialFamily && len(law.Base().Args) == 1
		switch {
		case law.Generative().Form != dist.MixtureForm && !slices.ContainsFunc(predict.Unknowns(law), isOfItsRow):
		case isBinary || isUnordered(v):
			refusal = fault.At("/plot", "%s is neither continuous nor a count, so it has no histogram", fault.Quote(v.Name))
		case law.Within(dist.CensoredForm) != nil:
			refusal = fault.At("/plot", "%s is censored, so a histogram of it would not show its true values", fault.Quote(v.Name))
		default:
			return v, nil
		}
	}
	return nil, refusal
}

// NewMixture averages each component's weighted density over the draws, and over the rows by their weights.
func NewMixture(ctx context.Context, fit *predict.InSample) (*Mixture, error) {
	d := fit.Design()
	outcome, err := MixtureOutcome(d.Model)
	if err != nil {
		return nil, err
	}
	if err := reserveMixture(ctx, fit); err != nil {
		return nil, err
	}
	observed := observationsOf(outcome, fit.Outcomes)
	rows := design.RowsWhere(len(observed.Values), func(row int) bool { return weightOf(observed, row) > 0 })
	if len(rows) == 0 {
		return nil, fault.At("/plot", "%s has no value to draw", fault.Quote(outcome.Name))
	}
	m := &Mixture{Outcome: outcome, Histogram: newHistogram(observed, rows, observed.IsDiscrete())}
	m.Cells = m.Bins.finer(observed.IsDiscrete())
	m.VariesByRow = slices.ContainsFunc(graph.Sources(inputsOf(outcome.Law)...), func(name string) bool { return !d.Data.Column(name).Bare })
	rows = spaced(rows, mostRows)
	drawsEach := min(mostPairs/len(rows), fit.Draws())
	for i, row := range rows {
		components, err := fit.Predictor().Components(outcome, int(row))
		if err != nil {
			return nil, err
		}
		for pair := i * drawsEach; pair < (i+1)*drawsEach; pair++ {
			if err := m.add(ctx, components, pair%fit.Draws(), weightOf(observed, int(row))); err != nil {
				return nil, err
			}
		}
	}
	m.normalise()
	return m, nil
}

func reserveMixture(ctx context.Context, fit *predict.InSample) error {
	const timePerTail = 100 * time.Nanosecond
	d := fit.Design()
	if err := budget.Spend(ctx, 8*fit.Draws()*d.Model.Size()*combinations(d), "its plot"); err != nil {
		return err
	}
	return budget.Admit(ctx, time.Duration(mostPairs*mostCells*min(2*combinations(d), mostComponents))*timePerTail)
}

// add takes in the mass that a row's components have in each cell, in one draw.
func (m *Mixture) add(ctx context.Context, components []predict.Component, draw int, weight float64) error {
	for _, c := range components {
		share, variate := c.At(draw)
		if !(share > 0) {
			continue
		}
		sum, err := m.component(strings.Join(c.Names, ", "))
		if err != nil {
			return err
		}
		sum.Share += weight * share
		before, _ := variate.Tails(math.Nextafter(m.Cells.Edge(0), math.Inf(-1))) // a mass at the very edge counts
		for cell := range sum.Density {
			after, _ := variate.Tails(m.Cells.Edge(cell + 1))
			sum.Density[cell] += weight * share * (after - before)
			before = after
		}
	}
	return ctx.Err()
}

// component finds one by its name, or starts it.
func (m *Mixture) component(name string) (*Component, error) {
	i := slices.IndexFunc(m.Components, func(c Component) bool { return c.Name == name })
	if i >= 0 {
		return &m.Components[i], nil
	}
	if len(m.Components) == mostComponents {
		return nil, fault.At("/plot", "%s has more than %d components, which a plot cannot tell apart", fault.Quote(m.Outcome.Name), mostComponents)
	}
	m.Components = append(m.Components, Component{Name: name, Density: make([]float64, m.Cells.Count)})
	return &m.Components[len(m.Components)-1], nil
}

// normalise turns sums of masses into mean densities.
func (m *Mixture) normalise() {
	total := 0.0
	for _, c := range m.Components {
		total += c.Share
	}
	m.Total = make([]float64, m.Cells.Count)
	for i := range m.Components {
		c := &m.Components[i]
		c.Share /= total
		floats.Scale(1/(total*m.Cells.Width), c.Density)
		floats.Add(m.Total, c.Density)
	}
}
