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
	// Conditioned are those that are taken as given, and not scored, since their lags do not exist.
	Conditioned int `json:"conditioned,omitzero"`
	// Incomplete are those that are left out under CompleteRows, since they lack a predictor.
	Incomplete int `json:"incomplete,omitzero"`
}

// RowCounts has one for each outcome.
func (d *Design) RowCounts() []RowCount {
	var all []RowCount
	for _, v := range d.Model.With(graph.Outcome) {
		o := RowCount{Name: v.Name, Rows: d.Rows(v)}
		if present := d.Data.presentRows(v.Formula, o.Rows); present != nil {
			o.Missing = o.Rows - len(present)
		}
		for _, row := range d.incompleteRows(v) {
			if d.Data.IsPresent(v.Formula, int(row)) {
				o.Incomplete++
			}
		}
		if v.Lead != nil {
			o.Conditioned = o.Rows - o.Missing - o.Incomplete - d.countScored(v)
		}
		all = append(all, o)
	}
	return all
}

func (d *Design) countScored(v *graph.Variable) int {
	if scored := d.scoredRows(v); scored != nil {
		return len(scored)
	}
	return d.Rows(v)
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
		isIt := func(v *graph.Variable) bool { return v.Name == o.Name }
		switch {
		case slices.ContainsFunc(d.Summed, isIt):
			d.Data.Warn("imputed_values", "%s is missing in %d of %s, where its possible values are summed over", name, o.Missing, rows)
		case slices.ContainsFunc(d.Imputed, isIt):
			d.Data.Warn("imputed_values", "%s is missing in %d of %s, where it is imputed", name, o.Missing, rows)
		case o.Missing > 0:
			d.Data.Warn("missing_outcomes", "%s is missing in %d of %s, which add nothing to the likelihood", name, o.Missing, rows)
		}
		if o.Conditioned > 0 && o.Conditioned+o.Missing == o.Rows {
			d.Data.Warn("missing_outcomes", "%s has no row for which all its lags exist, so adds nothing to the likelihood; "+
				"use shorter lags or a longer series", name)
		}
	}
}

// Block is the rows of an outcome that were seen in one way.
type Block struct {
	*Scope
	Seen dist.Seen
}

// In is the same block within another frame.
func (b Block) In(frame *Frame) Block { return Block{b.Scope.In(frame), b.Seen} }

// Blocks sorts an outcome's rows by their statement, and by how they were seen. Those that are not scored are in none.
func (f *Frame) Blocks(v *graph.Variable) (blocks []Block) {
	scored := f.design.scoredRows(v)
	if scored != nil && len(scored) == 0 {
		return nil
	}
	for _, s := range f.byStart(v, scored) {
		blocks = append(blocks, s.byWaySeen()...)
	}
	return blocks
}

// scoredRows are those that are not missing, incomplete or conditioned on. They are nil if that is all.
func (d *Design) scoredRows(v *graph.Variable) []int32 {
	present := d.Data.presentRows(v.Formula, d.Rows(v))
	unscored := d.unscoredRows(v)
	if len(unscored) == 0 {
		return present
	}
	return slices.DeleteFunc(slices.Clone(d.NewFrame().Scope(v, present).Rows()), func(row int32) bool {
		_, isUnscored := slices.BinarySearch(unscored, row)
		return isUnscored
	})
}

// unscoredRows are those that are incomplete or conditioned on, in order.
func (d *Design) unscoredRows(v *graph.Variable) []int32 {
	rows := d.incompleteRows(v)
	if v.Lead != nil {
		rows = append(rows, RowsWhere(d.Rows(v), d.conditioning(v))...)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// conditioning finds the rows of an outcome that are taken as given, since a lag in its law does not exist there, or is an outcome
// that is missing and cannot be imputed.
func (d *Design) conditioning(v *graph.Variable) func(row int) bool {
	var laggedOutcomes []*graph.Expr
	graph.Reach(func(e *graph.Expr) bool {
		usesIt := func(outcome *graph.Variable) bool { return graph.Uses(outcome, e) }
		if e.Kind == graph.Lag && !e.IsRandom && !d.imputes(e) && slices.ContainsFunc(d.Model.Outcomes, usesIt) {
			laggedOutcomes = append(laggedOutcomes, e)
		}
		return !e.IsStatistic() && (e.Variable == nil || e.Variable.Starts == nil)
	}, v.Law.Expressions()...)
	return func(row int) bool {
		if v.Starts != nil && v.StartAt(int(d.Data.Steps(v.Clock).Step[row])) != nil {
			return false
		}
		return d.Data.IsInLead(v, row) || slices.ContainsFunc(laggedOutcomes, func(e *graph.Expr) bool { return !d.Data.IsPresent(e, row) })
	}
}

// IsInLead reports whether a row comes before all the lags in an outcome's law exist.
func (d *Data) IsInLead(v *graph.Variable, row int) bool {
	for clock, lead := range v.Lead {
		if step := d.Steps(clock).Step[row]; step >= 0 && int(step) < lead {
			return true
		}
	}
	return false
}

func (s *Scope) byWaySeen() (blocks []Block) {
	censored := s.law.Within(dist.CensoredForm)
	if censored == nil {
		return []Block{{s, dist.Exactly}}
	}
	for _, option := range censored.Args {
		if option != nil {
			s.data.RequirePresent(option, s.picked)
		}
	}
	seen, misfit := censored.Form.Wrapper.Classify(s.Recorded(), lower.Arguments(censored, s), s.Size)
	if misfit != nil {
		fail(s.ErrorAt(censored.Args[misfit.Option], misfit.Row, "%s", misfit.Complaint))
	}
	var rows [dist.WaysSeen][]int32
	for position, way := range seen {
		rows[way] = append(rows[way], int32(s.Row(position)))
	}
	for way, picked := range rows {
		if picked != nil {
			blocks = append(blocks, Block{s.at(picked), dist.Seen(way)})
		}
	}
	return blocks
}

// Own is the owner's value at each position: that of a parameter, or of an outcome in rows where it is imputed.
func (s *Scope) Own() *ir.Expr {
	if s.Owner.Role == graph.Outcome {
		return s.filled(s.Owner)
	}
	return s.Of(s.frame.Whole(s.Owner))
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
			fault.Clip(v.Name), fault.Number(y.At(i)), b.law.Base().Form.Name, b.law.Line, rule))
	}
	isNoCount := func(x float64) bool { return x != math.Trunc(x) || x > dist.MaxWhole }
	if i := slices.IndexFunc(y.Values, isNoCount); family.Discrete && i >= 0 {
		refuse(i, "a whole number, of at most 1e15")
	}
	if b.hasEndsByState() {
		return y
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
	if b.law.Generative().IsPlain() && dist.IsOpen(family) && b.Seen == dist.Exactly {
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
	// Values is NaN in a row that is missing, or is Unscored: incomplete, or conditioned on.
	Values   []float64
	Unscored []int32
	// Weights is nil unless the outcome is weighted.
	Weights []float64
	// IsImputed marks a predictor that is modelled in order to fill its gaps.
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
			IsImputed: v.IsPredictor && (d.imputedRows[v] != nil || d.IsSummedOut(v)),
			seen:      make([]dist.Seen, rows),
			farEnds:   make([]float64, rows),
		}
		for _, block := range frame.Blocks(v) {
			o.add(block)
		}
		o.Unscored = d.unscoredRows(v)
		all = append(all, o)
	}
	return all, nil
}

func (o *Observed) add(block Block) {
	y := block.Recorded()
	farEnd := y
	if censored := block.law.Within(dist.CensoredForm); censored != nil {
		farEnd = cmp.Or(lower.Arguments(censored, block.Scope)[dist.CensoredUpper], y)
	}
	for i := range block.Size {
		row := block.Row(i)
		o.Values[row], o.farEnds[row], o.seen[row] = y.At(i), farEnd.At(i), block.Seen
	}
	if weighted := block.law.Within(dist.WeightedForm); weighted != nil {
		if o.Weights == nil {
			o.Weights = slices.Repeat([]float64{1}, len(o.Values))
		}
		weights := lower.Arguments(weighted, block.Scope)[0]
		for i := range block.Size {
			o.Weights[block.Row(i)] = weights.At(i)
		}
	}
	o.IsCensored = o.IsCensored || block.Seen != dist.Exactly
}

// Without is the outcome with some more rows left unscored.
func (o Observed) Without(rows []int32) Observed {
	o.Values, o.seen = slices.Clone(o.Values), slices.Clone(o.seen)
	for _, row := range rows {
		if int(row) < len(o.Values) {
			o.Values[row], o.seen[row] = math.NaN(), dist.Exactly
		}
	}
	return o
}

// IsDiscrete reports whether the outcome has a probability, and not a density.
func (o Observed) IsDiscrete() bool { return o.Variable.Law.Family().Discrete }

// IsBound reports whether a row's value is only a bound on the true one.
func (o Observed) IsBound(row int) bool { return o.seen[row] != dist.Exactly }

// SeenAs reports whether two outcomes have the same rows, missing and weighted alike, and censored at the same bounds.
func (o Observed) SeenAs(other Observed) bool {
	if !slices.Equal(o.seen, other.seen) || !slices.Equal(o.Weights, other.Weights) {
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
