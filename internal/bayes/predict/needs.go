package predict

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/graph"
)

// need is what computing something asks of the new data.
type need struct {
	absent        string // a column that they lack
	usesGiven     bool   // it uses one of their columns
	usesPredicted bool   // it uses the predicted values of an outcome
	usesCarried   bool   // it uses a lag of numbers, which the fit may have to supply
}

func (n need) and(other need) need {
	return need{
		absent:        cmp.Or(n.absent, other.absent),
		usesGiven:     n.usesGiven || other.usesGiven,
		usesPredicted: n.usesPredicted || other.usesPredicted,
		usesCarried:   n.usesCarried || other.usesCarried,
	}
}

// findNeeds goes round until nothing changes, since through a lag a variable may need itself.
func (r *Rows) findNeeds() {
	for hasChanged := true; hasChanged; {
		hasChanged = false
		for _, v := range slices.Concat(r.layout.Model.Sorted, r.layout.Model.Outcomes) {
			n := r.needs[v].and(r.needOfVariable(v))
			hasChanged = hasChanged || n != r.needs[v]
			r.needs[v] = n
		}
	}
}

func (r *Rows) needOfVariable(v *graph.Variable) need {
	switch {
	case r.isPartlyGiven(v):
		return need{usesGiven: true, usesPredicted: true}
	case r.isUnobserved[v] && !r.isOnlyData(v):
		return r.needOf(v.Inputs()...).and(need{usesPredicted: true})
	case v.IsRecursion():
		return r.needOf(slices.Concat(v.Definition(), v.Clock.Index)...)
	}
	return r.needOf(v.Definition()...)
}

// needOf leaves out priors and the formulas of what has groups, which are evaluated only for a new label.
func (r *Rows) needOf(roots ...*graph.Expr) (n need) {
	for e := range graph.WalkRows(roots...) {
		switch v := e.Variable; {
		case e.Kind == graph.Column:
			n = n.and(r.needOfColumn(e.Name))
		case e.Kind == graph.Lag:
			n.usesCarried = n.usesCarried || r.fitted == nil && (e.IsRandom || r.wordsOf(e) != nil || !r.isLabels(e.Args[0]))
		case v == nil:
		case v.Axis != nil:
			n = n.and(r.needOfIndex(e.Args))
		default:
			n = n.and(r.needs[v])
		}
	}
	return n
}

// isLabels reports whether the new rows hold an expression of data, and as labels.
func (r *Rows) isLabels(e *graph.Expr) bool { return r.data.IsText(e) && !r.data.IsNumeric(e) }

// needOfIndex asks for its columns, since an index cannot be a predicted value. Only one that ends in a state can.
func (r *Rows) needOfIndex(index []*graph.Expr) (n need) {
	for i, e := range index {
		if state, _ := e.State(); state != nil && i == len(index)-1 && (state.IsLagged || r.fitted != nil) && !r.isOnlyData(state) {
			continue
		}
		for _, name := range graph.Sources(e) {
			n = n.and(r.needOfColumn(name))
		}
	}
	return n
}

func (r *Rows) needOfColumn(name string) need {
	if r.data.Column(name) == nil {
		return need{absent: name}
	}
	return need{usesGiven: r.isGiven[name]}
}

// needOfExpr is needOf for an expression that many rows ask about. The caller holds the mutex.
func (r *Rows) needOfExpr(e *graph.Expr) need {
	n, isKnown := r.needsOf[e]
	if !isKnown {
		n = r.needOf(e)
		r.needsOf[e] = n
	}
	return n
}

// isFromDataAlone reports whether an expression with no parameter in it can be worked out for all the rows at once.
func (r *Rows) isFromDataAlone(e *graph.Expr) bool {
	n := r.needOfExpr(e)
	return !n.usesPredicted && !n.usesCarried && !r.ofPredictions[e]
}

// isOnlyData holds for an outcome whose predicted values cannot stand for it: one that is among its own trials, or is labels
// that no forecast carries forward.
func (r *Rows) isOnlyData(v *graph.Variable) bool {
	return r.layout.Categories(v) != nil && r.words[v] == nil || v.IsOwnTrials
}
