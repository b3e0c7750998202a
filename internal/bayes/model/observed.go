package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/table"
)

// Observed is an outcome's rows, for evaluating a fit on the data that it was fitted to.
type Observed struct {
	*Variable
	// Values is NaN in a row that is missing.
	Values                          []float64
	Discrete, Censored, IsPredictor bool

	sights []sight
	until  []float64 // the other end of an interval, or else the value
}

// SeenAs reports whether two outcomes have the same rows, missing alike and censored at the same bounds.
func (o Observed) SeenAs(other Observed) bool {
	if !slices.Equal(o.sights, other.sights) {
		return false
	}
	for row, y := range o.Values {
		z := other.Values[row]
		if math.IsNaN(y) != math.IsNaN(z) || y == z && o.until[row] != other.until[row] {
			return false
		}
	}
	return true
}

// IsBound reports whether a row's value is only a bound on the true one.
func (o Observed) IsBound(row int) bool { return o.sights[row] != seenExactly }

// Examiner evaluates a fit on its own data, one row at a time with all the draws as a column. Its methods may be
// called from several goroutines.
type Examiner struct {
	Outcomes []Observed

	predictor *Predictor
}

// Examiner takes over the bound model's data, so the model must not be used at the same time.
func (b *Bound) Examiner(ctx context.Context, draws Draws, seed uint64) (x *Examiner, err error) {
	defer catch(&err)
	p := Fit{b.Model, b.Layout, b.Memory, draws}.newPredictor(ctx, seed)
	p.data, p.imputed = b.data, b.imputed
	x = &Examiner{predictor: p}
	l := &lowering{b, map[*Variable]*ir.Expr{}}
	for _, v := range b.With(Outcome) {
		p.unobserved[v] = b.imputed[v] != nil
		rows := max(b.extents[v].rows, 1)
		o := Observed{
			Variable: v, Values: slices.Repeat([]float64{nan}, rows), sights: make([]sight, rows), until: make([]float64, rows),
			Discrete: v.law.form.Family.Discrete, IsPredictor: b.imputed[v] != nil,
		}
		for seen, s := range l.observed(v) {
			if s == nil {
				continue
			}
			y := s.constant(v.formula)
			until := cmp.Or(s.lower(v.law.until), y)
			for i := range s.size {
				row := rowAt(s.picked, i)
				o.Values[row], o.until[row], o.sights[row] = y.At(i), until.At(i), sight(seen)
			}
			o.Censored = o.Censored || sight(seen) != seenExactly
		}
		x.Outcomes = append(x.Outcomes, o)
	}
	return x, nil
}

// LogLikelihood is that of an outcome in a row that is not missing, with every constant, in each draw.
func (x *Examiner) LogLikelihood(o Observed, row int) (draws []float64, err error) {
	defer catch(&err)
	d := newDistribution(o.law, x.predictor.row(row).value)
	return x.predictor.column(d.logLikelihood(ir.Number(o.Values[row]), ir.Number(o.until[row]), o.sights[row])), nil
}

// Clearances gives, for each end of an outcome's support that depends on parameters, how far it is from a row's value in each draw.
func (x *Examiner) Clearances(o Observed, row int) (ends [][]float64, err error) {
	defer catch(&err)
	r := x.predictor.row(row)
	lows, highs := o.law.ends()
	for _, end := range slices.Concat(lows, highs) {
		if end != nil && end.random {
			ends = append(ends, x.predictor.column(ir.Abs.Of(r.value(end).Plus(-o.Values[row]))))
		}
	}
	return ends, nil
}

// Replicate draws an outcome afresh in a row, once for each draw, given the row's predictors as they were observed.
func (x *Examiner) Replicate(o Observed, row int) (draws []float64, err error) {
	defer catch(&err)
	r := x.predictor.row(row)
	return r.draw(o.Variable, r.stream(o.Name, uint64(row))).Values, nil
}

// imputedOrObserved is an outcome in a fitted row.
func (r rowScope) imputedOrObserved(v *Variable) *ir.Expr {
	if gap, isGap := slices.BinarySearch(r.imputed[v], int32(r.row)); isGap {
		return ir.Draws(r.fit.Draws[r.fit.first[v]+gap])
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return ir.Number(r.data.values(v.formula).At(r.row))
}

// withAbsent adds to the data a column of missing values for each outcome that they lack.
func (m *Model) withAbsent(data *table.Table, name string) *table.Column {
	if !slices.Contains(m.schema.absent, name) {
		return must(data.Column(name))
	}
	rows := 1
	for _, name := range slices.Backward(slices.Concat(m.Columns, data.Names())) {
		if column, _ := data.Column(name); column != nil && !column.Bare {
			rows = column.Len()
		}
	}
	return table.FromNumbers(name, slices.Repeat([]float64{nan}, rows))
}
