package predict

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/lower"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// row is the lower.Environment of one row, in which each value is a number or a column of draws. Its methods may bail out.
type row struct {
	Predictor
	index int
	// asked is the row on whose behalf this one is evaluated.
	asked int
	// label is that of the element whose statement is being evaluated, and labelledBy the index that gave it.
	label      string
	labelledBy []*graph.Expr
	known      map[element]*ir.Expr
	// hasInput means that one value is left unknown, so that others are expressions of it.
	hasInput bool
}

const nobody = -1

// element is a variable, with a label if it has an axis.
type element struct {
	variable *graph.Variable
	label    string
}

func (p Predictor) row(index int) row {
	return row{Predictor: p, index: index, asked: index, known: map[element]*ir.Expr{}}
}

// at is another row, on the same behalf.
func (r row) at(index int) row {
	other := r.row(index)
	other.asked = r.asked
	return other
}

func (r row) withLabelOf(other row) row {
	r.label, r.labelledBy = other.label, other.labelledBy
	return r
}

func (r row) value(e *graph.Expr) *ir.Expr { return lower.Expr(e, r) }

// Known is e in this row, if it is a sum, an expression of the data alone or a comparison of words.
func (r row) Known(e *graph.Expr) *ir.Expr {
	if e.IsRandom && e.Calls("+") && !r.hasInput {
		sum := weightedSumOf(e, r)
		return sum.value()
	}
	if e.IsRandom || r.rows.wordsOf(e) != nil {
		return nil
	}
	if value := r.fromDataAlone(e); value != nil {
		return value
	}
	return r.comparedWords(e)
}

// fromDataAlone is nil for an expression that needs a prediction or the fit's carry.
func (r row) fromDataAlone(e *graph.Expr) *ir.Expr {
	rows := r.rows
	rows.mutex.Lock()
	defer rows.mutex.Unlock()
	if !rows.isFromDataAlone(e) {
		return nil
	}
	r.requireColumns(e)
	if e.HasLag && !rows.data.IsPresent(e, r.index) {
		rows.hasNoPast[r.asked] = true
		return ir.Number(math.NaN())
	}
	rows.data.RequirePresent(e, r.alone())
	rows.data.RequireFinite(e, r.alone())
	return ir.Number(rows.data.Values(e).At(r.index))
}

// alone is this row, as a list.
func (r row) alone() []int32 { return []int32{int32(r.index)} }

func (r row) requireColumns(e *graph.Expr) {
	if absent := r.rows.needOfExpr(e).absent; absent != "" {
		fail(e.Errorf("new row %d needs a value for %s that the fit does not have, and working it out takes the column %s, "+
			"which the new data lack", r.index+1, fault.Quote(r.label), fault.Quote(absent)))
	}
}

func (r row) Reference(e *graph.Expr) *ir.Expr {
	switch v := e.Variable; {
	case v.Axis != nil:
		return r.element(e)
	case v.Role == graph.Parameter || v.Role == graph.Unknown:
		return r.drawsOf(v, 0)
	case v.Role == graph.Outcome:
		return r.outcome(v)
	default:
		return r.predicted(v)
	}
}

func (r row) Choice(e *graph.Expr) *ir.Expr { return choose(e, r) }

// choose evaluates only the branch that is taken, unless that differs from draw to draw.
func choose(e *graph.Expr, env lower.Environment) *ir.Expr {
	switch condition := lower.Expr(e.Args[0], env); {
	case condition.Is(0):
		return lower.Expr(e.Args[2], env)
	case condition.Len == 1:
		return lower.Expr(e.Args[1], env)
	default:
		return ir.Select.Of(condition, lower.Expr(e.Args[1], env), lower.Expr(e.Args[2], env))
	}
}

func (r row) Table() lower.Table { return r }

func (r row) Statistic(name string, of *graph.Expr) float64 {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	return r.rows.data.Statistic(name, of)
}

func (r row) ZoneOffsets(date *graph.Expr) *ir.Expr {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	return ir.Number(r.rows.data.ZoneOffsets(date).At(r.index))
}

func (r row) drawsOf(v *graph.Variable, element int) *ir.Expr {
	return ir.Draws(r.draws[r.rows.layout.First(v)+element])
}

// predicted is a formula's value, or a draw of an outcome.
func (r row) predicted(v *graph.Variable) *ir.Expr {
	key := element{variable: v}
	switch {
	case r.known[key] != nil:
	case v.Role == graph.Outcome && r.rows.fitted != nil:
		r.known[key] = r.imputedOrObserved(v)
	case v.Role == graph.Outcome:
		r.known[key] = r.newOutcome(v)
	case v.System != nil:
		r.known[key] = r.solution(v)
	case v.IsRecursion():
		r.known[key] = r.recursion(v)
	default:
		r.known[key] = v.Link.Undo(r.value(v.Formula))
	}
	return r.known[key]
}

// imputedOrObserved is an outcome in a fitted row. Where one that is summed out is missing, it is drawn from its law.
func (r row) imputedOrObserved(v *graph.Variable) *ir.Expr {
	if gap, isGap := slices.BinarySearch(r.rows.fitted.ImputedRows(v), int32(r.index)); isGap {
		return r.drawsOf(v, gap)
	}
	if given := r.given(v); given != nil {
		return given
	}
	return r.draw(v.Law, r.stream(v.Name, r.index))
}

// stream depends on nothing but its arguments and the seed, so that a new group has the same effect in all its rows, and no result
// depends on the order of the work.
func (p Predictor) stream(name string, row int) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // cannot fail
	return summary.NewRand(p.seed, hash.Sum64()+uint64(row))
}

// lawInRow is the lower.LawEnvironment of a row. It marks the draws that put an argument out of its domain.
type lawInRow struct {
	row
	isInvalid []bool
}

func (r row) law(l *graph.Law) (_ dist.Conditional, isInvalid []bool) {
	env := lawInRow{r, make([]bool, r.draws.Count())}
	return lower.Law(l, env), env.isInvalid
}

func (r lawInRow) Elements(v *graph.Variable) []*ir.Expr {
	elements := make([]*ir.Expr, r.rows.layout.Size(v))
	for i := range elements {
		elements[i] = r.drawsOf(v, i)
	}
	return elements
}

func (r lawInRow) OutOfDomain(bad lower.BadArgument) {
	if !bad.Expr.IsRandom {
		fail(r.rows.data.ErrorInRow(bad.Expr, r.index, "%s", bad.Complaint))
	}
	for draw := range r.isInvalid {
		r.isInvalid[draw] = r.isInvalid[draw] || !bad.Domain.Holds(bad.Value.At(draw))
	}
}

// draw is one value from a law for each of the fit's draws.
func (r row) draw(l *graph.Law, rng *rand.Rand) *ir.Expr {
	return ir.Column(r.overDraws(l, 1, func(d dist.Variate) float64 { return d.Rand(rng) }))
}

// overDraws applies f to the distribution of a law's true values in every so many draws. It gives NaN where a draw has an invalid
// argument.
func (r row) overDraws(l *graph.Law, step int, f func(dist.Variate) float64) []float64 {
	d, isInvalid := r.law(l.Generative())
	inputs := d.Inputs()
	values := make([]float64, len(inputs))
	results := make([]float64, (len(isInvalid)+step-1)/step)
	for k := range results {
		r.rows.data.CheckContext() // one draw from a far tail can take milliseconds
		if isInvalid[k*step] {
			results[k] = math.NaN()
			continue
		}
		for i, e := range inputs {
			values[i] = e.At(k * step)
		}
		results[k] = f(d.At(values))
	}
	return results
}
