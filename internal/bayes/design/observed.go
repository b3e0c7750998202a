package design

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/lower"
	"bayesd/internal/fault"
)

// RowCount is of one outcome.
type RowCount struct {
	Name    string `json:"name"`
	Rows    int    `json:"rows"`
	Missing int    `json:"missing"`
}

// RowCounts has one for each outcome.
func (d *Design) RowCounts() []RowCount {
	var all []RowCount
	for _, v := range d.Model.With(graph.Outcome) {
		o := RowCount{Name: v.Name, Rows: d.Rows(v)}
		if present := d.Data.presentRows(v.Formula, o.Rows); present != nil {
			o.Missing = o.Rows - len(present)
		}
		all = append(all, o)
	}
	return all
}

// OutcomeRows counts those of all the outcomes.
func (d *Design) OutcomeRows() (rows int) {
	for _, v := range d.Model.With(graph.Outcome) {
		rows += d.Rows(v)
	}
	return rows
}

func (d *Design) warnOfMissing() {
	for _, o := range d.RowCounts() {
		name, rows := fault.Quote(o.Name), fault.Count(o.Rows, "row")
		if d.Learned.Labels[o.Name] != nil {
			d.Data.Warn("imputed_values", "%s is missing in %d of %s, where it is imputed", name, o.Missing, rows)
		} else if o.Missing > 0 {
			d.Data.Warn("missing_outcomes", "%s is missing in %d of %s, which add nothing to the likelihood", name, o.Missing, rows)
		}
	}
}

// Block is the rows of an outcome that were seen in one way.
type Block struct {
	*Scope
	Seen dist.Seen
}

// Blocks sorts an outcome's rows by how they were seen. Those that are missing are in none.
func (f *Frame) Blocks(v *graph.Variable) (blocks []Block) {
	present := f.design.Data.presentRows(v.Formula, f.design.Rows(v))
	if present != nil && len(present) == 0 {
		return nil
	}
	all := f.Scope(v, present)
	if !v.Law.OnlyObserves() {
		return []Block{{all, dist.Exactly}}
	}
	for _, option := range v.Law.Args {
		if option != nil {
			all.data.RequirePresent(option, present)
		}
	}
	seen, misfit := v.Law.Form.Wrapper.Classify(all.Recorded(), lower.Options(v.Law, all), all.Size)
	if misfit != nil {
		fail(all.ErrorAt(v.Law.Args[misfit.Option], misfit.Row, "%s", misfit.Complaint))
	}
	var rows [dist.WaysSeen][]int32
	for position, way := range seen {
		rows[way] = append(rows[way], int32(all.Row(position)))
	}
	for way, picked := range rows {
		if picked != nil {
			blocks = append(blocks, Block{f.Scope(v, picked), dist.Seen(way)})
		}
	}
	return blocks
}

// Recorded is the owner's column at each position. The owner must be an outcome. Its categories, if it has any, count from 1.
func (s *Scope) Recorded() *ir.Expr {
	if s.frame.design.Categories(s.Owner) == nil {
		return s.constant(s.Owner.Formula)
	}
	labels := s.data.labels(s.Owner.Formula)
	numbers := make([]float64, s.Size)
	for i := range numbers {
		numbers[i] = float64(codeAt(labels, s.Row(i)) + 1)
	}
	return s.data.paid(ir.Column(numbers))
}

// CheckedValues are the Recorded values, each of which the distribution must be able to give.
func (b Block) CheckedValues(d dist.Conditional) *ir.Expr {
	v, family, y := b.Owner, d.Base().Family, b.Recorded()
	refuse := func(i int, rule string) {
		fail(b.ErrorAt(v.Formula, i, "%s is %s, but under %s on line %d it must be %s",
			fault.Clip(v.Name), fault.Number(y.At(i)), v.Law.Base().Form.Name, v.Law.Line, rule))
	}
	isNoCount := func(x float64) bool { return x != math.Trunc(x) || x > dist.MaxWhole }
	if i := slices.IndexFunc(y.Values, isNoCount); family.Discrete && i >= 0 {
		refuse(i, "a whole number, of at most 1e15")
	}
	require := func(bound *ir.Expr, rule string, holds func(y, bound float64) bool) {
		if bound == nil || !bound.IsConstant() {
			return
		}
		for i := range b.Size {
			if !holds(y.At(i), bound.At(i)) {
				refuse(i, rule+fault.Number(bound.At(i)))
			}
		}
	}
	// The other continuous densities are zero or infinite at their ends.
	includesEnds := family.Discrete || family == dist.UniformFamily || family == dist.ExponentialFamily
	if !includesEnds && b.Seen == dist.Exactly {
		low, high := d.Base().Support()
		require(low, "above ", func(y, low float64) bool { return y > low })
		require(high, "below ", func(y, high float64) bool { return y < high })
	}
	low, high := d.Support()
	require(low, "at least ", func(y, low float64) bool { return y >= low })
	require(high, "at most ", func(y, high float64) bool { return y <= high })
	return y
}

// Observed is an outcome's rows, for holding a fit against the data that it was fitted to.
type Observed struct {
	Variable *graph.Variable
	// Values is NaN in a row that is missing.
	Values                []float64
	IsCensored, IsImputed bool

	seen    []dist.Seen
	farEnds []float64 // of an interval, or else the value
}

// Observed has one for each outcome.
func (d *Design) Observed() (all []Observed, err error) {
	defer bailout.Catch(&err)
	frame := d.NewFrame()
	for _, v := range d.Model.With(graph.Outcome) {
		rows := d.Rows(v)
		o := Observed{
			Variable:  v,
			Values:    slices.Repeat([]float64{math.NaN()}, rows),
			IsImputed: d.imputedRows[v] != nil,
			seen:      make([]dist.Seen, rows),
			farEnds:   make([]float64, rows),
		}
		for _, block := range frame.Blocks(v) {
			o.add(block)
		}
		all = append(all, o)
	}
	return all, nil
}

func (o *Observed) add(block Block) {
	y := block.Recorded()
	farEnd := y
	if censored := o.Variable.Law.Within(dist.CensoredForm); censored != nil {
		farEnd = cmp.Or(lower.Options(censored, block)[dist.CensoredUpper], y)
	}
	for i := range block.Size {
		row := block.Row(i)
		o.Values[row], o.farEnds[row], o.seen[row] = y.At(i), farEnd.At(i), block.Seen
	}
	o.IsCensored = o.IsCensored || block.Seen != dist.Exactly
}

// IsDiscrete reports whether the outcome has a probability, and not a density.
func (o Observed) IsDiscrete() bool { return o.Variable.Law.Family().Discrete }

// IsBound reports whether a row's value is only a bound on the true one.
func (o Observed) IsBound(row int) bool { return o.seen[row] != dist.Exactly }

// SeenAs reports whether two outcomes have the same rows, missing alike and censored at the same bounds.
func (o Observed) SeenAs(other Observed) bool {
	if !slices.Equal(o.seen, other.seen) {
		return false
	}
	for row, y := range o.Values {
		z := other.Values[row]
		if math.IsNaN(y) != math.IsNaN(z) || y == z && o.farEnds[row] != other.farEnds[row] {
			return false
		}
	}
	return true
}
