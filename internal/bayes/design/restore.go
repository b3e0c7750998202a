package design

import (
	"context"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Restore rebuilds a layout from what was stored of it, and refuses what no data could have taught the model. Its quantities are
// those that are stored. Pointers in its refusals are relative to the stored fit.
func Restore(ctx context.Context, model *graph.Model, learned Learned) (_ *Layout, err error) {
	defer bailout.Catch(&err)
	l := &Layout{Model: model, Learned: learned}
	for _, v := range model.Variables {
		if !l.hasSuitableLabels(v) {
			return nil, fault.At("/labels", "the labels of %s do not suit the model", fault.Quote(v.Name))
		}
		if !l.hasSuitableCategories(v) {
			return nil, fault.At("/categories", "the categories of %s do not suit the model", fault.Quote(v.Name))
		}
		for _, digests := range learned.Groups[v.Name].Digests {
			if len(digests) != l.Size(v) {
				return nil, fault.At("/groups", "%s must have a digest for each of its labels", fault.Quote(v.Name))
			}
		}
		l.requirePlaces(v)
		l.requireStatistics(v)
	}
	l.requireClocks()
	l.recogniseCodes()
	l.listQuantities(ctx, (*graph.Variable).IsStored)
	return l, nil
}

func (l *Layout) hasSuitableLabels(v *graph.Variable) bool {
	labels, axis := l.Labels(v), v.Axis
	switch {
	case axis == nil:
		return labels == nil
	case len(labels) == 0 || len(Positions(labels)) < len(labels) || !slices.Equal(labels, l.Labels(axis.Owner())):
		return false
	case axis.Labels != nil:
		return slices.Equal(labels, l.listLabels(axis)) && len(labels) == len(axis.Labels)
	case axis.IsList && !axis.HasStates():
		return slices.Equal(labels, graph.Numerals(min(len(labels), graph.MaxCategories)))
	}
	return true
}

func (l *Layout) hasSuitableCategories(v *graph.Variable) bool {
	categories := l.Categories(v)
	return categories == nil || isCategorical(v) && len(Positions(categories)) == len(categories) && len(categories) == len(v.Law.Base().Args)
}

func (l *Layout) requireStatistics(v *graph.Variable) {
	for e := range graph.Walk(v.Expressions()...) {
		if e.Kind != graph.Call {
			continue
		}
		for _, name := range e.Function.Learns {
			key := graph.StatisticKey(name, e.Args[0])
			value, isKnown := l.Learned.Statistics[key]
			isDivisor := !e.IsStatistic()
			if !isKnown || name == graph.SD && (value < 0 || value == 0 && isDivisor) {
				fail(fault.At("/statistics", "there is no valid %s, which the model uses", fault.Quote(key)))
			}
		}
	}
}

func (l *Layout) requireClocks() {
	for _, clock := range l.Model.Clocks {
		end, isKnown := l.Learned.Clocks[clock.Key()]
		isValid := isKnown && end.Step >= 0 && end.Rows >= 0
		for _, span := range end.Panels {
			isValid = isValid && span.Steps > 0 && span.First <= span.Last
		}
		if !isValid {
			fail(fault.At("/clocks", "there are no valid steps of %s, which the model has", fault.Quote(clock.Key())))
		}
	}
}

func (l *Layout) requirePlaces(v *graph.Variable) {
	if !v.IsSmooth() {
		return
	}
	points := l.Learned.Places[v.Name].Points
	isMisshapen := func(coordinates []float64) bool { return len(coordinates) != l.Size(v) }
	if len(points) != len(v.DefiningIndex()) || slices.ContainsFunc(points, isMisshapen) {
		fail(fault.At("/places", "%s must have a point for each of its labels", fault.Quote(v.Name)))
	}
	if slices.ContainsFunc(points, overflows) {
		fail(fault.At("/places", "the points of %s are too far apart; the fit has been altered", fault.Quote(v.Name)))
	}
}

// recogniseCodes finds, in a fit that was stored without its styles, the columns whose labels show them to be codes.
func (l *Layout) recogniseCodes() {
	for _, axis := range l.Model.Axes {
		if !table.AreCodes(l.Labels(axis.Owner())) {
			continue
		}
		for _, index := range axis.Indexes {
			_, isStored := l.Learned.Styles[index[0].Name]
			if !isStored && len(index) == 1 && index[0].Kind == graph.Column {
				l.Learned.Styles[index[0].Name] = table.Style{Codes: true}
			}
		}
	}
}
