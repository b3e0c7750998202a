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
	for _, v := range r.model.Variables {
		if v.Role == graph.Derived && v.Starts != nil {
			v.ByRow = true
			r.hasSlope[v] = true
		}
	}
	for _, v := range r.model.Sorted {
		for _, index := range v.Subscript {
			r.typeExpr(index)
		}
		addIndex(v, v.Subscript)
		if v.Formula != nil {
			r.typeFormula(v)
		}
		if v.Role == graph.Parameter || v.Role == graph.Unknown {
			r.typeLaws(v)
		}
	}
	r.markPredictors()
	for _, v := range r.model.With(graph.Outcome) {
		r.typeLaws(v)
	}
	r.finishAxes()
	r.markScaled()
}

// typeExpr types e and all within it. The variables that it names are typed already.
func (r *resolver) typeExpr(e *graph.Expr) {
	for _, arg := range e.Args {
		r.typeExpr(arg)
		e.HasSlope = e.HasSlope || arg.HasSlope
		e.HasLag = e.HasLag || arg.HasLag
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
		e.HasSlope = v.Role == graph.Parameter || v.Role == graph.Simulated || r.hasSlope[v]
		e.HasLag = e.HasLag || v.Role == graph.Computed && v.Formula.HasLag
		e.ByRow = e.ByRow || v.ByRow
		if e.Args == nil {
			e.Axis = v.Axis
		}
	case graph.Elements:
		e.IsRandom, e.HasSlope = true, true
	case graph.Lag:
		e.HasLag, e.ByRow = true, true
	case graph.Reduction:
		if e.Reduced().ByRow && e.Reduced().Axis != nil {
			failUnindexed(e.Reduced())
		}
		e.IsRandom, e.Shape = true, graph.Shape{}
	case graph.Given:
		e.IsRandom, e.Shape = true, e.Args[0].Shape
		e.ByRow = e.ByRow && !e.IsAtOnePoint()
	case graph.Pick:
		checkIndex(e.Args[:1])
	case graph.Call:
		checkCall(e)
		e.ByRow = e.ByRow && !e.IsStatistic()
	case graph.Number, graph.Text, graph.Column, graph.Row:
	}
}

func checkCall(e *graph.Expr) {
	f := e.Function
	switch {
	case e.IsEquality() && e.HasSlope:
		fail(e.Errorf("%s compares data only, and here depends on a parameter, which is never exactly equal to anything; "+
			"put a label in quotes, or use < or >", f.Name))
	case f.OfData && e.IsRandom:
		fail(e.Errorf("%s works on data only, and here depends on a parameter", f.Name))
	}
}

func (r *resolver) typeFormula(v *graph.Variable) {
	f := v.Formula
	for _, e := range v.Definition() {
		r.typeExpr(e)
		if e.Axis != nil && v.Starts != nil {
			failUnindexed(e)
		}
	}
	r.hasSlope[v] = r.hasSlope[v] || f.HasSlope
	switch {
	case v.Role == graph.Derived && v.Starts != nil:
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

func (r *resolver) typeLaws(v *graph.Variable) {
	for _, l := range v.Laws() {
		r.typeLaw(v, l)
	}
	r.checkRole(v)
}

func (r *resolver) typeLaw(v *graph.Variable, l *graph.Law) {
	for _, e := range l.Expressions() {
		r.typeExpr(e)
		switch {
		case v.Axis != nil:
			joinAxes(v, e)
		case e.Axis != nil:
			failUnindexed(e)
		case e.ByRow && v.Role != graph.Outcome && !r.schema.IsOpen:
			r.failNotInData(v, "its distribution varies by row")
		}
	}
	for _, part := range l.Tree() {
		r.checkDataOnly(part)
	}
}

// checkRole refuses a variable whose law does not suit its being in the data, or not.
func (r *resolver) checkRole(v *graph.Variable) {
	l := v.Law
	isLatentCount := v.Role == graph.Parameter && (l.Family().Discrete || slices.ContainsFunc(l.Tree(), needsOutcome))
	hasData := len(r.schema.Columns) > len(r.model.Columns) || len(r.model.Outcomes) > 0
	isUninformative := v.Role == graph.Outcome && (!l.IsRandom() && !v.IsPredictor && !v.IsLagged || l.Family().IsImproper())
	switch {
	case isUninformative && slices.Contains(r.model.Absent, v.Name):
		fail(v.Errorf("%s is not in the data, and no outcome uses it as a parameter; to draw from its prior alone, send no data", fault.Quote(v.Name)))
	case isUninformative:
		fail(v.ErrUninformative()) // a predictor is spared, since it may have values to impute
	case isLatentCount && hasData:
		r.failNotInData(v, r.whyNoUnknown(v))
	case isLatentCount:
		v.Role = graph.Simulated
	}
}

// checkDataOnly refuses a parameter where no gradient could move it.
func (r *resolver) checkDataOnly(l *graph.Law) {
	for i, arg := range l.Args {
		switch argument := l.Argument(i); {
		case arg == nil || !arg.IsRandom:
		case argument.Domain.MustBeData() && arg.HasSlope && len(r.schema.Columns) > 0:
			fail(arg.Errorf("the %s of %s must be data, not depend on a parameter", argument.Name, l.Form.Name))
		case l.Inners != nil && l.Form.Wrapper.DataOnly != nil && l.Form.Wrapper.DataOnly(l.Family()) != "":
			fail(arg.Errorf("%s must be data, not depend on a parameter", l.Form.Wrapper.DataOnly(l.Family())))
		}
	}
}

// markPredictors finds the outcomes that some outcome's distribution uses, in its own row or in a later one.
func (r *resolver) markPredictors() {
	var inputs, lagged []*graph.Expr
	for _, v := range r.model.With(graph.Outcome) {
		isOwnTrials := func(e *graph.Expr) bool { return slices.Contains(ownTrials(v), e) }
		inputs = append(inputs, slices.DeleteFunc(v.Inputs(), isOwnTrials)...)
	}
	graph.Reach(func(e *graph.Expr) bool {
		if e.Variable != nil && e.Variable.Role == graph.Outcome {
			e.Variable.IsPredictor = true
			return false
		}
		return !e.IsStatistic() && e.Kind != graph.Lag
	}, inputs...)
	for _, clock := range r.model.Clocks {
		lagged = append(lagged, clock.Lags...)
	}
	graph.Reach(func(e *graph.Expr) bool {
		if e.Variable != nil && e.Variable.Role == graph.Outcome {
			e.Variable.IsLagged = true
			return false
		}
		return !e.IsStatistic()
	}, lagged...)
}

// ownTrials are the counts among an outcome's arguments that use the outcome itself, as in W ~ Binomial(W + L, p). They are data.
func ownTrials(v *graph.Variable) (trials []*graph.Expr) {
	base := v.Law.Base()
	for i, e := range base.Args {
		if base.Form.Arguments[i].Domain != dist.Whole {
			continue
		}
		graph.Reach(func(part *graph.Expr) bool {
			if part.Variable == v {
				trials = append(trials, e)
			}
			return !part.IsStatistic() && part.Kind != graph.Lag
		}, e)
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
