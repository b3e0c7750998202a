package predict

import (
	"slices"
	"time"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/smooth"
	"bayesd/internal/budget"
	"bayesd/internal/parallel"
)

// newPoints are those at which the rows need a smooth function, and the fit has no draws of it.
type newPoints struct {
	placeOf map[string]int // by label
	points  [][]float64    // by dimension, and then by place
}

// atNewPoint is a smooth function at the row's label. All the new points are drawn together, so that each draw is one curve.
func (r row) atNewPoint(v *graph.Variable) *ir.Expr {
	wanted, count := r.newPointsOf(v), r.draws.Count()
	all := r.once(element{variable: v}, func() *ir.Expr { return ir.Draws(r.extend(v, wanted)) })
	return ir.Draws(all.Values[wanted.placeOf[r.label]*count:][:count])
}

func (r row) newPointsOf(v *graph.Variable) *newPoints {
	rows := r.rows
	rows.mutex.Lock()
	defer rows.mutex.Unlock()
	if rows.newPoints[v] != nil {
		return rows.newPoints[v]
	}
	wanted := &newPoints{map[string]int{}, make([][]float64, len(v.DefiningIndex()))}
	indexes := slices.Clone(v.Axis.Indexes)
	for _, question := range rows.layout.Model.Questions {
		for e := range graph.Walk(question.Formula) {
			if e.Args != nil && e.Variable != nil && e.Variable.Axis == v.Axis {
				indexes = append(indexes, e.Args)
			}
		}
	}
	for _, index := range indexes {
		if rows.needOf(index...).absent != "" {
			continue
		}
		labels := rows.data.IndexLabels(index)
		for row := range rows.Count {
			label := design.LabelAt(labels, row)
			_, isSeen := rows.elementOf[v.Axis][label]
			if _, isListed := wanted.placeOf[label]; isListed || label == "" || isSeen && rows.layout.IsReported(v) {
				continue
			}
			wanted.placeOf[label] = len(wanted.placeOf)
			for dimension, e := range index {
				rows.data.RequireFinite(e, []int32{int32(row)})
				wanted.points[dimension] = append(wanted.points[dimension], rows.data.Values(e).At(row))
			}
		}
	}
	rows.newPoints[v] = wanted
	return wanted
}

// extend gives the draws at the new points, point after point. Without draws at the fitted points, they are from the prior.
func (r row) extend(v *graph.Variable, wanted *newPoints) []float64 {
	ctx, layout, count := r.rows.data.Context(), r.rows.layout, r.draws.Count()
	bailout.Check(budget.Spend(ctx, 8*len(wanted.placeOf)*count, "its predictions"))
	extender := smooth.NewExtender(design.KindOf(v), layout.Learned.Places[v.Name].Points, wanted.points, layout.Size(v) <= design.MostExactPoints)
	bailout.Check(budget.Admit(ctx, time.Duration(count*extender.Cost())))
	settings := []*ir.Expr{nil, ir.Number(1), ir.Number(0)} // sd, length and period
	for i, e := range v.Law.Args {
		settings[i] = r.value(e)
	}
	type worker struct {
		*smooth.Workspace
		curve []float64
	}
	newWorker := func() worker { return worker{extender.NewWorkspace(), make([]float64, len(wanted.placeOf))} }
	all := make([]float64, len(wanted.placeOf)*count)
	bailout.Check(parallel.WithState(ctx, count, newWorker, func(w worker, draw int) error {
		var fitted func(int) float64
		if layout.IsReported(v) {
			draws := r.draws[layout.First(v):]
			fitted = func(i int) float64 { return draws[i][draw] }
		}
		w.Draw(w.curve, fitted, settings[0].At(draw), settings[1].At(draw), settings[2].At(draw), r.stream(v.Name, draw))
		for place, value := range w.curve {
			all[place*count+draw] = value
		}
		return nil
	}))
	return all
}
