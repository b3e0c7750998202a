package model

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// rowScope evaluates expressions in one row, as columns of draws.
type rowScope struct {
	*Predictor
	row   int
	label string // of the element whose statement is being evaluated
	memo  map[rowKey]*ir.Expr
}

type rowKey struct {
	*Variable
	label string
}

func (p *Predictor) row(row int) rowScope {
	return rowScope{Predictor: p, row: row, memo: map[rowKey]*ir.Expr{}}
}

func (r rowScope) value(e *expr) *ir.Expr {
	if x, isData := r.datum(e); isData {
		return ir.Number(x)
	}
	switch {
	case e.kind == kindVariable && e.variable.group != nil:
		return r.element(e)
	case e.kind == kindVariable && e.variable.Role == Parameter:
		return ir.Draws(r.fit.Draws[r.fit.first[e.variable]])
	case e.kind == kindVariable:
		return r.predicted(e.variable)
	case e.isCall("ifelse"):
		if condition := r.value(e.args[0]); condition.Is(0) {
			return r.value(e.args[2])
		} else if condition.Len == 1 {
			return r.value(e.args[1])
		}
	}
	args := make([]*ir.Expr, len(e.args))
	for i, arg := range e.args {
		args[i] = r.value(arg)
	}
	return r.data.apply(e, args)
}

// datum is e in this row, if it is an expression of the new data alone.
func (r rowScope) datum(e *expr) (x float64, isData bool) {
	if e.random {
		return 0, false
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	simulates, known := r.simulates[e]
	if !known {
		if simulates = r.needOf(e).simulated; !simulates {
			r.requireColumns(e)
			r.data.requirePresent(e)
		}
		r.simulates[e] = simulates
	}
	if simulates {
		return 0, false
	}
	r.data.requireFinite(e, []int32{int32(r.row)})
	return r.data.values(e).At(r.row), true
}

func (r rowScope) requireColumns(e *expr) {
	if absent := r.needOf(e).absent; absent != "" {
		fail(e.Errorf("the fit has not seen the group %s of new row %d, and drawing it needs the column %s, which the new data lack", fault.Quote(r.label), r.row+1, fault.Quote(absent)))
	}
}

// predicted is a formula's value, or a draw of an outcome.
func (r rowScope) predicted(v *Variable) *ir.Expr {
	key := rowKey{Variable: v}
	switch {
	case r.memo[key] != nil:
	case r.imputed[v] != nil:
		r.memo[key] = r.imputedOrObserved(v)
	case v.Role == Outcome:
		r.memo[key] = r.draw(v, r.stream(v.Name, uint64(r.row)))
	default:
		r.memo[key] = v.unlinked(r.value(v.formula))
	}
	return r.memo[key]
}

// stream depends on nothing but its arguments and the seed, so that a new group has the same effect in
// all its rows, and no result depends on the order of the work.
func (r rowScope) stream(name string, row uint64) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // cannot fail
	return summary.NewRand(r.seed, hash.Sum64()+row)
}

func (r rowScope) element(e *expr) *ir.Expr {
	v := e.variable
	if e.args != nil {
		r.label = r.labelOf(e)
	}
	if element, seen := r.elements[v.group][r.label]; seen {
		return ir.Draws(r.fit.Draws[r.fit.first[v]+int(element)])
	}
	key, name := rowKey{v, r.label}, v.Name+"["+r.label+"]"
	switch {
	case r.memo[key] != nil:
	case v.Role == Derived:
		r.memo[key] = v.unlinked(r.value(v.formula))
	case v.law.isRandom() && v.group.numbered == nil:
		r.memo[key] = r.draw(v, r.stream(name, 0))
		r.noteNewLabel(name)
	default:
		at, labels := e, r.fit.Memory.Labels[v.Name]
		if len(e.args) == 1 {
			at = e.args[0]
		}
		fail(r.data.errorInRow(at, r.row, "the fit has not seen the label %s, only %s, and %s has no multilevel prior to draw a new group from%s",
			fault.Quote(r.label), fault.Some(labels, fault.Quote), fault.Clip(v.Name), fault.Suggest(r.label, labels)))
	}
	return r.memo[key]
}

func (r rowScope) noteNewLabel(name string) {
	const bytesPerEntry = 100
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.newLabels[name] {
		pay(r.data.ctx, bytesPerEntry+len(name), "its new labels")
		r.newLabels[name] = true
	}
}

func (r rowScope) labelOf(e *expr) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	labels, known := r.indexes[e]
	if !known {
		r.requireColumns(e)
		labels = r.data.indexLabels(e.args)
		r.indexes[e] = labels
	}
	return labelAt(labels, r.row)
}

// distribution is a variable's in this row. invalid marks the draws that put an argument out of range.
func (r rowScope) distribution(v *Variable) (d distribution, invalid []bool) {
	invalid = make([]bool, r.fit.Draws.Count())
	return newDistribution(v.law, func(e *expr) *ir.Expr {
		value := r.value(e)
		i := slices.Index(v.law.args, e)
		if i < 0 {
			return value
		}
		if position, complaint := invalidArgument(v.law, i, value.Values); position >= 0 && !e.random {
			fail(r.data.errorInRow(e, r.row, "%s", complaint))
		} else if position >= 0 {
			for draw := range invalid {
				invalid[draw] = invalid[draw] || !domains[v.law.form.Arguments[i].Domain].holds(value.At(draw))
			}
		}
		return value
	}), invalid
}

// draw is one value of a variable for each of the fit's draws.
func (r rowScope) draw(v *Variable, rng *rand.Rand) *ir.Expr {
	return ir.Column(r.overDraws(v, 1, func(family *dist.Family, values []float64) float64 { return drawAt(family, values, rng) }))
}

// overDraws applies f to the values of a distribution's formulas in every so many draws. It gives NaN where a draw has an
// invalid argument.
func (r rowScope) overDraws(v *Variable, step int, f func(*dist.Family, []float64) float64) []float64 {
	d, invalid := r.distribution(v)
	formulas := d.formulas()
	results, values := make([]float64, (len(invalid)+step-1)/step), make([]float64, len(formulas))
	for k := range results {
		r.data.checkContext() // one draw from a far tail can take milliseconds
		for i, e := range formulas {
			values[i] = e.At(k * step)
		}
		if results[k] = math.NaN(); !invalid[k*step] {
			results[k] = f(d.Family, values)
		}
	}
	return results
}
