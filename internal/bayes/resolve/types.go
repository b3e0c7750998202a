package resolve

import (
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// inferTypes works out what each expression depends on, and with that each variable's role and shape.
func (r *resolver) inferTypes() {
	// An index of the statement's own puts a variable on its axis, wherever that variable is defined.
	for _, v := range r.model.Variables {
		for e := range graph.Walk(v.Expressions()...) {
			if e.HasOwnIndex {
				mergeAxes(v, e.Variable)
			}
		}
	}
	for _, v := range r.model.Sorted {
		for _, index := range v.Subscript {
			typeExpr(index)
		}
		addIndex(v, v.Subscript)
		if v.Formula != nil {
			r.typeFormula(v)
		}
		if v.Role == graph.Parameter {
			r.typeLaw(v)
		}
	}
	r.markPredictors()
	for _, v := range r.model.With(graph.Outcome) {
		r.typeLaw(v)
	}
	r.finishAxes()
	r.markScaled()
}

// typeExpr types e and all within it. The variables that it names are typed already.
func typeExpr(e *graph.Expr) {
	for _, arg := range e.Args {
		typeExpr(arg)
		e.IsRandom = e.IsRandom || arg.IsRandom
		e.ByRow = e.ByRow || arg.ByRow
		if arg.Axis != nil {
			e.Axis = arg.Axis
		}
	}
	switch e.Kind {
	case graph.Reference:
		v := e.Variable
		addIndex(v, e.Args)
		e.IsRandom = v.Role != graph.Outcome && v.Role != graph.Computed
		e.ByRow = e.ByRow || v.ByRow
		if e.Args == nil {
			e.Axis = v.Axis
		}
	case graph.Elements:
		e.IsRandom = true
	case graph.Call:
		checkCall(e)
		e.ByRow = e.ByRow && !e.IsStatistic()
	case graph.Number, graph.Text, graph.Column, graph.Row:
	}
}

func checkCall(e *graph.Expr) {
	f := e.Function
	switch {
	case e.IsEquality() && e.IsRandom:
		fail(e.Errorf("%s compares data only, and here depends on a parameter, which is never exactly equal to anything; "+
			"put a label in quotes, or use < or >", f.Name))
	case f.OfData && e.IsRandom:
		fail(e.Errorf("%s works on data only, and here depends on a parameter", f.Name))
	}
}

func (r *resolver) typeFormula(v *graph.Variable) {
	f := v.Formula
	typeExpr(f)
	switch {
	case v.Role == graph.Outcome && f.IsRandom:
		fail(v.LawPos.Errorf("%s is defined twice: by a distribution here, and by a formula of parameters on line %d; keep one",
			fault.Quote(v.Name), r.sources[v].formula.Left.Position().Line))
	case v.Axis != nil && v.IndexNames == nil && f.IsRandom && f.Shape == graph.Shape{}:
		fail(v.Errorf("%s is used with an index, but its formula is the same for every group; "+
			"index the prior of what varies, as in z[group] ~ …", fault.Quote(v.Name)))
	case v.Axis != nil || f.Axis != nil && !f.ByRow:
		joinAxes(v, f)
	case f.Axis != nil:
		failUnindexed(f)
	default:
		v.ByRow = f.ByRow
		if v.Role == graph.Derived && !f.IsRandom {
			v.Role = graph.Computed
		}
	}
}

func (r *resolver) typeLaw(v *graph.Variable) {
	l := v.Law
	for _, e := range l.Expressions() {
		typeExpr(e)
		switch {
		case v.Axis != nil:
			joinAxes(v, e)
		case e.Axis != nil:
			failUnindexed(e)
		case e.ByRow && v.Role == graph.Parameter && !r.schema.IsOpen:
			r.failNotInData(v, "its distribution varies by row")
		}
	}
	r.checkDataOnly(l)

	isLatentCount := v.Role != graph.Outcome && (l.Family().Discrete || l.OnlyObserves())
	hasData := len(r.schema.Columns) > len(r.model.Columns) || len(r.model.Outcomes) > 0
	switch {
	case v.Role == graph.Outcome && (!l.IsRandom() && !v.IsPredictor || l.Family().IsImproper()):
		fail(v.ErrUninformative()) // a predictor is spared, since it may have values to impute
	case isLatentCount && hasData:
		r.failNotInData(v, "a count or a censored value cannot be a parameter")
	case isLatentCount:
		v.Role = graph.Simulated
	}
}

// checkDataOnly refuses a parameter where no gradient could move it.
func (r *resolver) checkDataOnly(l *graph.Law) {
	base := l.Base()
	for i, argument := range base.Form.Arguments {
		if argument.Domain == dist.Whole && base.Args[i].IsRandom && len(r.schema.Columns) > 0 {
			fail(base.Args[i].Errorf("the %s of %s must be data, not depend on a parameter", argument.Name, base.Form.Name))
		}
	}
	for ; l.Inner != nil; l = l.Inner {
		options := l.Form.Wrapper.DataOnly(l.Family())
		i := slices.IndexFunc(l.Args, func(e *graph.Expr) bool { return e != nil && e.IsRandom })
		if options != "" && i >= 0 {
			fail(l.Args[i].Errorf("%s must be data, not depend on a parameter", options))
		}
	}
}

// markPredictors finds the outcomes that another outcome's distribution uses.
func (r *resolver) markPredictors() {
	var inputs []*graph.Expr
	for _, v := range r.model.With(graph.Outcome) {
		isOwnTrials := func(e *graph.Expr) bool { return slices.Contains(ownTrials(v), e) }
		inputs = append(inputs, slices.DeleteFunc(v.Law.Inputs(), isOwnTrials)...)
	}
	graph.Reach(func(e *graph.Expr) bool {
		if e.Variable != nil && e.Variable.Role == graph.Outcome {
			e.Variable.IsPredictor = true
			return false
		}
		return !e.IsStatistic()
	}, inputs...)
}

// ownTrials are the counts among an outcome's arguments that use the outcome itself, as in W ~ Binomial(W + L, p). They are data.
func ownTrials(v *graph.Variable) (trials []*graph.Expr) {
	base := v.Law.Base()
	for i, e := range base.Args {
		if base.Form.Arguments[i].Domain == dist.Whole && graph.Uses(v, e) {
			trials = append(trials, e)
		}
	}
	return trials
}

// markScaled finds the z of each tau * z[g].
func (r *resolver) markScaled() {
	isScale := func(e *graph.Expr) bool { return e.IsRandom && e.Shape == graph.Shape{} }
	for _, v := range r.model.Variables {
		isInner := map[*graph.Expr]bool{} // the products within a longer one
		for e := range graph.Walk(v.Expressions()...) {
			if !e.Calls("*", "/") {
				continue
			}
			isInner[e.Args[0]], isInner[e.Args[1]] = true, e.Calls("*")
			if isInner[e] || !slices.ContainsFunc(e.Factors(), isScale) {
				continue
			}
			for _, factor := range e.Factors() {
				if z := factor.Parameter(); z != nil && z.IsGrouped() && !isScale(factor) {
					z.IsScaled = true
				}
			}
		}
	}
}

// failUnindexed refuses the use of a variable with groups where one value is needed.
func failUnindexed(within *graph.Expr) {
	for e := range graph.Walk(within) {
		if e.Kind == graph.Reference && e.Axis != nil {
			name := fault.Clip(e.Variable.Name)
			fail(e.Errorf(`%s has an element for each group; say which, as in %s[group] or %[2]s["label"]`, fault.Quote(name), name))
		}
	}
}
