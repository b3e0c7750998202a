package predict

import (
	"math"
	"slices"
	"strconv"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// Under measurement error a row has a true value, of which some of its outcomes are noisy readings. A new row that has such readings
// has told of its true value, so that is drawn given them, and not from its prior or from a fitted row of the same label.

// findMeasurements looks at each parameter with groups on which several outcomes depend. If it has a value in each row, those in the
// data are its measurements. Otherwise, or if all are in the data, only the ones that have it as their very mean are.
func (r *Rows) findMeasurements() {
	model := r.layout.Model
	for _, v := range model.With(graph.Parameter, graph.Unknown) {
		if !v.IsGrouped() || v.IsChain() || v.IsSmooth() || len(model.Outcomes) < 2 && r.fitted == nil {
			continue
		}
		dependents := slices.DeleteFunc(slices.Clone(model.Outcomes), func(o *graph.Variable) bool { return !graph.Uses(v, o.Law.Inputs()...) })
		if r.fitted != nil { // which has the draws of all but these
			if v.Role == graph.Unknown && v.IsPerRow() {
				r.measurements[v] = dependents
			}
			continue
		}
		given := slices.DeleteFunc(slices.Clone(dependents), func(o *graph.Variable) bool { return r.isUnobserved[o] })
		if len(given) == len(dependents) || !r.areRows(v) && v.Role == graph.Parameter {
			given = slices.DeleteFunc(given, func(o *graph.Variable) bool { return o.Law.Base().Args[0].Parameter() != v })
		}
		if len(given) > 0 && len(given) < len(dependents) {
			r.measurements[v] = given
		}
	}
}

func (r *Rows) areRows(v *graph.Variable) bool {
	return v.IsPerRow() || r.layout.Learned.Groups[v.Name].AreRows
}

func (r *Rows) measuresAnother(reading, than *graph.Variable) bool {
	for other, readings := range r.measurements {
		if other != than && slices.Contains(readings, reading) {
			return true
		}
	}
	return false
}

func (r row) isMeasured(v *graph.Variable) bool {
	return r.rows.measurements[v] != nil && (r.isDefinedHere(v) || r.rows.fitted != nil)
}

// measured is the true value of this row or, where a label stands for a subject with several readings, of its subject.
func (r row) measured(v *graph.Variable) *ir.Expr {
	draw := r.drawGivenMeasurements
	if v.Role == graph.Unknown {
		draw = r.drawStateGiven
	}
	if r.rows.fitted != nil { // its label is its row's number
		number, _ := strconv.Atoi(r.label)
		return draw(v, []int{number - 1})
	}
	if r.rows.areRows(v) {
		return draw(v, []int{r.index})
	}
	return r.once(element{v, r.label}, func() *ir.Expr { return draw(v, r.rowsWithLabel(v)) })
}

func (r row) rowsWithLabel(v *graph.Variable) []int {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	if r.rows.rowsWith[v] == nil {
		r.rows.rowsWith[v] = map[string][]int{}
		labels := r.rows.data.IndexLabels(r.labelledBy)
		for index := range r.rows.Count {
			label := design.LabelAt(labels, index)
			r.rows.rowsWith[v][label] = append(r.rows.rowsWith[v][label], index)
		}
	}
	return r.rows.rowsWith[v][r.label]
}

// drawGivenMeasurements draws a true value v whose prior is Normal(m, s), given readings y ~ Normal(a + b v, σ) in some rows. Its
// precision is 1/s² + Σ b²/σ², and its mean is m/s² + Σ b (y − a)/σ² over that.
func (r row) drawGivenMeasurements(v *graph.Variable, rows []int) *ir.Expr {
	in := func(index int) row { return r.at(index).withLabelOf(r) }
	precision, weighted := ir.Number(0), ir.Number(0)
	if v.Law.Family() != dist.FlatFamily || v.Law.IsTruncated() {
		mean, sd := in(rows[0]).normal(v, v)
		precision = sd.Reciprocal().Square()
		weighted = mean.Mul(precision)
	}
	for _, index := range rows {
		for _, reading := range r.rows.measurements[v] {
			value := in(index).given(reading)
			if value == nil {
				continue
			}
			intercept, slope, sd := in(index).linearIn(v, reading)
			weight := slope.Mul(sd.Reciprocal().Square())
			precision = precision.Add(weight.Mul(slope))
			weighted = weighted.Add(weight.Mul(value.Sub(intercept)))
		}
	}
	rng, drawn := r.stream(v.Name, rows[0]), make([]float64, r.draws.Count())
	for i := range drawn {
		drawn[i] = weighted.At(i)/precision.At(i) + rng.NormFloat64()/math.Sqrt(precision.At(i))
	}
	return ir.Draws(drawn)
}

// normal is the mean and sd of a variable's law, which must be normal for the true value v to be drawn.
func (r row) normal(v, of *graph.Variable) (mean, sd *ir.Expr) {
	if of.Law.Family() != dist.NormalFamily || of.Law.Inners != nil || of.Law.IsTruncated() {
		r.failNotNormal(v, of)
	}
	d, _ := r.law(of.Law)
	return d.Base().P[0], d.Base().P[1]
}

// linearIn lowers a reading's law with the true value as an input, and takes its mean apart.
func (r row) linearIn(v, reading *graph.Variable) (intercept, slope, sd *ir.Expr) {
	if r.rows.measuresAnother(reading, v) {
		r.failNotNormal(v, reading)
	}
	unknown := ir.Input(0, 1)
	r.known, r.hasInput = map[element]*ir.Expr{{v, r.label}: unknown}, true
	mean, sd := r.normal(v, reading)
	form, isAffine := mean.AffineIn(unknown)
	if !isAffine || !sd.IsConstant() {
		r.failNotNormal(v, reading)
	}
	return form.Intercept, form.Slope, sd
}

func (r row) failNotNormal(v, of *graph.Variable) {
	reading := fault.Quote(r.rows.measurements[v][0].Name)
	fail(of.Law.Errorf("the new %s tells of %s in its row, which can be worked out only where both are normal, and one is linear in the other "+
		"alone; add the new rows to the fitted data with their other outcomes empty, or leave %[1]s out to predict without it",
		reading, fault.Quote(v.Name)))
}
