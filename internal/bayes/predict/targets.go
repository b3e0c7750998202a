package predict

import (
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Target is one number that is predicted in each row: a formula that varies by row, an outcome, the probability of one of an
// outcome's labels, a hidden level or a smooth function.
type Target struct {
	Name     string
	variable *graph.Variable
	category int // from 1, or 0 if the outcome is a number
}

func (r *Rows) chooseTargets(data *table.Table) {
	model := r.layout.Model
	isInput := r.inputsOfLaws()
	refusal, hasOutcome := data.Errorf("the model has no outcome to predict"), false
	for _, v := range model.With(graph.Derived, graph.Outcome, graph.Computed, graph.Parameter) {
		n := r.needs[v]
		varies := v.ByRow || n.usesGiven
		switch v.Role {
		case graph.Outcome:
			n, varies = r.needOf(v.Inputs()...), true
		case graph.Computed:
			varies = v.Axis == nil && !isInput[v] && !r.data.IsText(v.Formula) && r.markOfPredictions(v.Formula)
			n = r.needOfPrediction(v.Formula)
			if varies {
				r.markUsesOf(v)
			}
		case graph.Parameter:
			n, varies = r.needOf(r.inItsRow[v]), r.inItsRow[v] != nil
		default:
			varies = varies && v.Axis == nil
		}
		switch {
		case !varies:
		case n.absent == "":
			r.addTargets(v)
			hasOutcome = hasOutcome || v.Role == graph.Outcome
		case v.Role == graph.Outcome:
			refusal = data.Errorf("predicting %s needs the column %s, which the new data lack%s",
				fault.Quote(v.Name), fault.Quote(n.absent), fault.Suggest(n.absent, data.Names()))
			r.data.Warn("not_predicted", "%s", refusal.Error())
		}
	}
	if !hasOutcome {
		fail(refusal)
	}
}

func (r *Rows) addTargets(v *graph.Variable) {
	if v.Role == graph.Outcome && v.Law.Within(dist.CompleteRowsForm) != nil {
		graph.Reach(func(e *graph.Expr) bool {
			if e.Kind == graph.Column && r.data.Column(e.Name) != nil {
				r.required = append(r.required, e)
			}
			return !e.IsStatistic() && e.Kind != graph.Lag && !r.isUnobserved[e.Variable]
		}, v.Inputs()...)
	}
	categories := r.layout.Categories(v)
	if categories == nil {
		r.Targets = append(r.Targets, Target{Name: v.Name, variable: v})
	}
	for k, label := range categories {
		r.Targets = append(r.Targets, Target{v.Name + "[" + label + "]", v, k + 1})
	}
}

// inputsOfLaws holds the variables on which some law, or the observations of an outcome, depend.
func (r *Rows) inputsOfLaws() map[*graph.Variable]bool {
	var roots []*graph.Expr
	for _, v := range r.layout.Model.Variables {
		if v.Law != nil {
			roots = append(roots, v.Expressions()...)
		}
	}
	isInput := map[*graph.Variable]bool{}
	graph.Reach(func(e *graph.Expr) bool {
		isInput[e.Variable] = true
		return true
	}, roots...)
	return isInput
}

// markOfPredictions reports whether an expression of data uses an outcome that is predicted, as revenue = buy * amount does. Its
// value is then to follow from those predictions.
func (r *Rows) markOfPredictions(e *graph.Expr) bool {
	uses, isMarked := r.ofPredictions[e]
	switch v := e.Variable; {
	case isMarked || e.IsStatistic():
	case v != nil && v.Role == graph.Outcome:
		uses = !r.isOnlyData(v) && (r.isUnobserved[v] || !v.IsPredictor)
	case v != nil:
		uses = r.markOfPredictions(v.Formula)
	default:
		for _, arg := range e.Args {
			uses = r.markOfPredictions(arg) || uses
		}
	}
	r.ofPredictions[e] = uses
	return uses
}

// markUsesOf makes the formulas that name a target agree with it.
func (r *Rows) markUsesOf(target *graph.Variable) {
	for _, v := range r.layout.Model.With(graph.Derived) {
		for _, e := range graph.Predictors(v.Formula) {
			if graph.Uses(target, e) {
				r.markOfPredictions(e)
			}
		}
	}
}

// needOfPrediction is needOf for an expression that has been marked.
func (r *Rows) needOfPrediction(root *graph.Expr) (n need) {
	graph.Reach(func(e *graph.Expr) bool {
		switch {
		case !r.ofPredictions[e]:
			n = n.and(r.needOf(e))
		case e.Variable != nil && e.Variable.Role == graph.Outcome:
			n = n.and(r.needOf(e.Variable.Inputs()...))
		default:
			return true
		}
		return false
	}, root)
	return n
}
