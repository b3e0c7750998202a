// Package curve takes a fit with its data, and gives the lines of its plots.
//
// This file gives an outcome along one predictor, with the others held at typical values, in the new rows that sweep.go makes.
// groups.go frees it of any one group.
// series.go follows an outcome through time, and mixture.go takes one apart into its components. kinds.go says which suits what.
// outlook.go lays predictions along an axis, and spread.go pools simulated outcomes.
package curve

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Curve is an outcome along one predictor, on the outcome's own scale.
type Curve struct {
	Predictor string
	Sweep
	// IsPrior means that there are no Data.
	IsPrior bool
	Data    design.Observed
	// Dots are the rows that the curve describes.
	Dots []Dot
	// Bands are at each point of the grid.
	Bands
	// Averaged names the discrete unknowns over which it is averaged, and Spread the parameters that each row draws afresh.
	Averaged, Spread []string
	// Pooled names the columns of groups for which it is of a new group, drawn from their population.
	Pooled []string
	// Per, if it is not empty, is a column to which the mean is proportional: trials, or an exposure. Rows that differ in it
	// are comparable only as rates, so the data and the summaries are divided by it.
	Per string
}

// Tracer makes the curves of one fit.
type Tracer struct {
	*sweeper
	draws    design.Draws // thinned
	carry    design.Carry
	seed     uint64
	options  summary.Options
	observed []design.Observed // nil for a prior
}

// More points or draws would not show in a plot. A smooth function or a solution needs more points, and each draw of it is costly.
const (
	usualPoints, flexiblePoints = 60, 150
	MaxDraws, flexibleDraws     = 2000, 400
)

// Draws is how many the curves of a model should have.
func Draws(model *graph.Model) int {
	if slices.ContainsFunc(model.Variables, isFlexible) {
		return flexibleDraws
	}
	return MaxDraws
}

func pointsFor(model *graph.Model) int {
	if slices.ContainsFunc(model.Variables, isFlexible) {
		return flexiblePoints
	}
	return usualPoints
}

func observationsOf(outcome *graph.Variable, all []design.Observed) design.Observed {
	return all[slices.IndexFunc(all, func(o design.Observed) bool { return o.Variable == outcome })]
}

// NewTracer does the work that all of a fit's curves share. The data are those that the design was bound to, and there may be up
// to MaxDraws draws.
func NewTracer(ctx context.Context, d *design.Design, data *table.Table, draws design.Draws, seed uint64, options summary.Options) (*Tracer, error) {
	t, err := NewPriorTracer(ctx, d, data, draws, seed, options)
	if err != nil {
		return nil, err
	}
	t.observed, err = d.Observed()
	return t, err
}

// NewPriorTracer makes curves with no dots, and so needs no outcome in the data.
func NewPriorTracer(ctx context.Context, d *design.Design, data *table.Table, draws design.Draws, seed uint64, options summary.Options) (*Tracer, error) {
	const bytesPerRow = 100
	options = summary.Options{Level: options.Level}
	if err := budget.Spend(ctx, d.OutcomeRows()*bytesPerRow, "its plot"); err != nil {
		return nil, err
	}
	if err := options.ReserveForDraws(ctx, 2*pointsFor(d.Model), draws.Count(), d.Model.Size()*combinations(d)); err != nil {
		return nil, err
	}
	carry, err := ancestral.Carry(d, draws, seed)
	return &Tracer{newSweeper(d, data), draws, carry, seed, options, nil}, err
}

// Cost is about the processor time of one curve.
func (t *Tracer) Cost() time.Duration {
	const perRow, perDraw, perOperation, perFlexible = 200, 150, 5, 5000 // nanoseconds
	perValue := combinations(t.design) * (perDraw + perOperation*t.model.Size())
	if slices.ContainsFunc(t.model.Variables, isFlexible) {
		perValue += perFlexible
	}
	return time.Duration(t.design.OutcomeRows()*perRow + pointsFor(t.model)*t.draws.Count()*perValue)
}

// Along traces the first outcome that depends on the predictor, and along dates goes on to those of any new rows.
func (t *Tracer) Along(ctx context.Context, predictor string, newRows *table.Table) (*Curve, error) {
	if err := budget.Admit(ctx, t.Cost()); err != nil {
		return nil, err
	}
	sweep, err := t.sweep(predictor, newRows)
	if err != nil {
		return nil, err
	}
	c := &Curve{Predictor: predictor, Sweep: sweep}
	if c.IsPrior = t.observed == nil; !c.IsPrior {
		c.Data = observationsOf(c.Outcome, t.observed)
	}
	c.Averaged = names(variablesOf(c.Outcome, func(v *graph.Variable) bool { return v.Role == graph.Unknown }))
	c.Spread = names(variablesOf(c.Outcome, func(v *graph.Variable) bool { return v.Role == graph.Parameter && v.IsPerRow() }))
	if !c.IsPrior && len(c.Observed) != len(c.Data.Values) {
		return nil, fault.At("/predictor", "%s and the outcome %s have different rows", fault.Quote(predictor), fault.Quote(c.Outcome.Name))
	}
	t.releaseGroups(ctx, c)
	rows, err := predict.NewRows(ctx, t.design.WithFixedGroups(), c.Rows)
	if err != nil {
		return nil, err
	}
	return c, t.fill(ctx, c, rows.Predictor(t.draws, t.carry, t.seed))
}

func names(variables []*graph.Variable) (all []string) {
	for _, v := range variables {
		all = append(all, v.Name)
	}
	return all
}

// fill gives a curve its dots and its bands.
func (t *Tracer) fill(ctx context.Context, c *Curve, grid predict.Predictor) (err error) {
	divisor, isOther := t.makeRates(ctx, c), t.ofOtherLabels(c)
	for row, x := range c.Observed {
		if !c.IsPrior && (c.Subject == nil || c.Subject[row]) {
			c.Dots = append(c.Dots, Dot{X: x, Y: c.Data.Values[row], IsBound: c.Data.IsBound(row), IsOfOtherLabel: isOther[row]})
		}
	}
	if c.IsDates {
		c.endAtLastOutcome()
	}
	if c.Bands, err = (bander{t.design, c.Outcome, grid, t.options, divisor}).at(ctx, upTo(len(c.Grid))); err != nil {
		return err
	}
	if row := slices.IndexFunc(c.Fitted, isUndefined); row >= 0 {
		return fault.At("/plot", "%s is undefined in some draws where %s is %s; a link would keep its arguments in range",
			fault.Quote(c.Outcome.Name), fault.Quote(c.Predictor), fault.Number(c.Grid[row]))
	}
	return nil
}

func (c *Curve) endAtLastOutcome() {
	last := math.Inf(-1)
	for _, dot := range c.Dots {
		if dot.X > last && !math.IsNaN(dot.Y) {
			last, c.End = dot.X, dot.X
		}
	}
}

// makeRates looks for a held column that doubles the outcome's mean when it is doubled. If there is one, it divides the
// data by it, and returns the value at which it is held; otherwise 1.
func (t *Tracer) makeRates(ctx context.Context, c *Curve) float64 {
	if c.IsPrior || !c.Data.IsDiscrete() {
		return 1
	}
	meanAt := func(sweep *table.Table) float64 {
		mean, _ := t.meanAt(ctx, c, sweep) // NaN for a column that cannot be doubled, which is no exposure
		return mean
	}
	mean := meanAt(c.Rows)
	for _, held := range c.Held[:min(mostTried, len(c.Held))] {
		column, _ := t.data.Column(held.Name)
		sizes, err := column.Numbers()
		if err != nil || len(sizes) != len(c.Data.Values) || !(floats.Min(sizes) >= 0 && floats.Min(sizes) < floats.Max(sizes)) {
			continue
		}
		typical, _ := held.Numbers()
		if math.Abs(meanAt(c.Rows.With(table.Constant(held.Name, 2*typical[0])))/mean-2) < 1e-9 {
			c.Per = held.Name
			c.Data.Values = floats.DivTo(make([]float64, len(sizes)), c.Data.Values, sizes)
			return typical[0]
		}
	}
	return 1
}
