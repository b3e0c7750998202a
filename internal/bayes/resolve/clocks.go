package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// x[t-1] is a lag if x is data, or is defined by steps. For a plain parameter with groups it is the label that t - 1 computes.
// The first real lag makes t a clock, after which [t] on data or on a formula means only "in this row".

// splitLag takes x[g, t-2] apart into 2 and x[g, t]. The steps are 0 for any other index.
func splitLag(e *syntax.Index) (steps int, now *syntax.Index) {
	last := len(e.Indexes) - 1
	difference, isBinary := e.Indexes[last].(*syntax.Binary)
	if !isBinary || difference.Op != "-" {
		return 0, e
	}
	now = &syntax.Index{Pos: e.Pos, Base: e.Base, Indexes: append(slices.Clone(e.Indexes[:last]), difference.X)}
	if !areNames(now.Indexes) {
		return 0, e
	}
	return stepsOf(difference.Y), now
}

func areNames(list []syntax.Expr) bool {
	return !slices.ContainsFunc(list, func(e syntax.Expr) bool {
		_, isName := e.(*syntax.Name)
		return !isName
	})
}

// findClocks makes a clock of each index that has a real lag, or that defines a variable with starts.
func (r *resolver) findClocks() {
	for _, v := range r.model.Variables {
		if v.Starts != nil && !r.hasDerivative[v.Name] {
			r.defineBySteps(v)
		}
	}
	for _, s := range r.tree.Statements {
		r.checkLags(s.Right)
		for e := range syntax.Walk(s.Right) {
			index, isIndex := e.(*syntax.Index)
			if !isIndex {
				continue
			}
			if steps, now := splitLag(index); steps > 0 && r.startsAClock(r.nameOf(now)) {
				r.addClock(now.Indexes)
				r.noteLagged(r.variables[r.nameOf(now)])
			}
		}
	}
	for _, v := range r.model.Variables {
		if clock := r.clockOf(r.mainLeft(v).indexes); clock != nil && r.schema.IsOpen && r.looksObserved(v) {
			v.Role, v.Axis, v.IndexNames, v.Subscript = graph.Outcome, nil, nil, nil
		}
		if clock := r.clockOf(r.mainLeft(v).indexes); clock != nil && v.Role != graph.Parameter && !r.hasDerivative[v.Name] {
			v.Clock = clock
		}
	}
}

// mainLeft is the left side of the statement that is no start.
func (r *resolver) mainLeft(v *graph.Variable) leftSide {
	return leftSideOf(cmp.Or(r.sources[v].law, r.sources[v].formula))
}

func (r *resolver) noteLagged(v *graph.Variable) {
	switch {
	case v == nil || v.Role != graph.Parameter || v.Clock != nil:
	case r.schema.IsOpen && r.mainLeft(v).indexes == nil && r.looksObserved(v):
		v.Role = graph.Outcome
	default:
		r.defineBySteps(v)
	}
}

func (r *resolver) defineBySteps(v *graph.Variable) {
	left := r.mainLeft(v)
	if left.indexes == nil || !areNames(left.indexes) {
		fail(left.name.Errorf("%s goes by steps, so needs the column that orders them on its left, as in %[1]s[t]", fault.Clip(v.Name)))
	}
	v.Clock = r.addClock(left.indexes)
	panel := r.indexNames(left.indexes[:len(left.indexes)-1])
	for _, start := range v.Starts {
		if own := r.indexNames(start.Index[:len(start.Index)-1]); len(own) > 0 && !slices.Equal(own, panel) {
			fail(start.Errorf("this start has another index than %s on line %d; write it the same, with first in the place of the time",
				fault.Clip(v.Name), left.name.Line))
		}
	}
	if v.Role == graph.Parameter {
		v.Subscript, v.IndexNames = v.Clock.Index, r.indexNames(left.indexes)
		axisOf(v)
	}
}

// startsAClock reports whether a lag of that name is real even if no other is.
func (r *resolver) startsAClock(name string) bool {
	v := r.variables[name]
	switch {
	case v == nil:
		_, hasTwin := fault.CaseTwin(name, r.schema.Columns)
		return r.isColumn(name) || hasTwin || r.schema.IsOpen && r.elements[name] == nil
	case v.Role == graph.Outcome || v.Starts != nil:
		return true
	}
	text := cmp.Or(r.sources[v].law, r.sources[v].formula)
	within := r.namesWithin(r.formulas, text.Right)
	if v.Role == graph.Parameter {
		_, form := r.formOf(text.Right)
		return within[name] || form.Family != nil && form.Family.Discrete
	}
	isData := func(other string) bool { return r.variables[other] == nil || r.variables[other].Role == graph.Outcome }
	return within[name] || r.mainLeft(v).indexes == nil && slices.ContainsFunc(slices.Collect(maps.Keys(within)), isData) ||
		r.feedsBack(name, text.Right)
}

// feedsBack reports whether a name's formula uses something whose distribution uses that name. With e[t] = y - mu in the law of y,
// e[t-1] can only be a lag, since an element of e would make y depend on itself.
func (r *resolver) feedsBack(name string, formula syntax.Expr) bool {
	for other := range r.namesInRows(formula) {
		if v := r.variables[other]; v != nil && r.sources[v].law != nil && r.namesInRows(r.sources[v].law.Right)[name] {
			return true
		}
	}
	return false
}

// namesInRows are those in an expression and in the formulas that it names, but for what stands within a statistic.
func (r *resolver) namesInRows(root syntax.Expr) map[string]bool {
	names, isInStatistic := map[string]bool{}, map[syntax.Expr]bool{}
	for pending := []syntax.Expr{root}; len(pending) > 0; pending = pending[1:] {
		for e := range syntax.Walk(pending[0]) {
			if !isInStatistic[e] && isStatistic(e) {
				for inner := range syntax.Walk(e) {
					isInStatistic[inner] = true
				}
			}
			if name, isName := e.(*syntax.Name); isName && !isInStatistic[e] && !names[r.canonical(name)] {
				names[r.canonical(name)] = true
				if formula := r.formulas[r.canonical(name)]; formula != nil {
					pending = append(pending, formula)
				}
			}
		}
	}
	return names
}

func isStatistic(e syntax.Expr) bool {
	call, isCall := e.(*syntax.Call)
	return isCall && graph.Functions[call.Name] != nil && graph.Functions[call.Name].IsStatistic
}

// looksObserved guesses, where there are no data, that a name with a distribution in each step is an outcome if no other
// distribution uses it in the same step.
func (r *resolver) looksObserved(v *graph.Variable) bool {
	if v.Role != graph.Parameter {
		return false
	}
	isEntered, isUsed := map[string]bool{}, false
	var search func(e syntax.Expr)
	search = func(root syntax.Expr) {
		lagged := map[syntax.Expr]bool{}
		for e := range syntax.Walk(root) {
			if index, isIndex := e.(*syntax.Index); isIndex {
				steps, _ := splitLag(index)
				lagged[index.Base] = steps > 0 && v.Starts == nil
			}
			if name, isName := e.(*syntax.Name); isName && !lagged[e] && !isEntered[r.canonical(name)] {
				isEntered[r.canonical(name)] = true
				isUsed = isUsed || r.canonical(name) == v.Name
				search(r.formulas[r.canonical(name)])
			}
		}
	}
	for _, s := range r.tree.Statements {
		if s.Random && r.nameOf(s.Left) != v.Name {
			search(s.Right)
		}
	}
	return !isUsed
}

func (r *resolver) clockKey(indexes []syntax.Expr) string {
	return strings.Join(r.indexNames(indexes), "\n")
}

// clockOf is nil for an index that is no clock.
func (r *resolver) clockOf(indexes []syntax.Expr) *graph.Clock {
	if len(r.clocks) == 0 || indexes == nil {
		return nil
	}
	return r.clocks[r.clockKey(indexes)]
}

func (r *resolver) addClock(indexes []syntax.Expr) *graph.Clock {
	if clock := r.clockOf(indexes); clock != nil {
		return clock
	}
	time := r.nameOf(indexes[len(indexes)-1])
	_, hasTwin := fault.CaseTwin(time, r.schema.Columns)
	isLetter := utf8.RuneCountInString(time) == 1
	if near, isMisspelt := fault.Nearest(time, r.schema.Columns); !r.isKnown(time) && !hasTwin && isMisspelt && !r.schema.IsStored {
		fail(indexes[len(indexes)-1].Position().Errorf("%s is not in the data, so would mean the order of the file; did you mean %s?",
			fault.Quote(time), fault.Quote(near)))
	}
	r.isRowName[time] = !r.isKnown(time) && (isLetter || !hasTwin && !r.schema.IsOpen)
	r.current = r.model.Variables[0]
	clock := &graph.Clock{Index: r.exprs(indexes)}
	for _, e := range clock.Index {
		if e.Variable != nil && e.Variable.Role == graph.Parameter {
			fail(e.Errorf("rows can be put in order only by data, and %s is a parameter", fault.Quote(e.Variable.Name)))
		}
	}
	r.clocks[r.clockKey(indexes)] = clock
	r.model.Clocks = append(r.model.Clocks, clock)
	return clock
}

// checkLags refuses an index of data that looks like a lag and is none.
func (r *resolver) checkLags(root syntax.Expr) {
	for e := range syntax.Walk(root) {
		index, isIndex := e.(*syntax.Index)
		if !isIndex || !r.isColumn(r.nameOf(index)) {
			continue
		}
		steps, _ := splitLag(index)
		if steps == 0 && slices.ContainsFunc(index.Indexes, isShifted) {
			fail(index.Errorf("%s is no lag; a lag goes back a whole number of steps, with the time last, as in %s[t-1] or %[2]s[series, t-2]",
				fault.Clip(syntax.Print(index)), fault.Clip(r.nameOf(index))))
		}
	}
}

// isShifted reports whether an index adds to a name, or takes from it, and is no start.
func isShifted(e syntax.Expr) bool {
	sum, isBinary := e.(*syntax.Binary)
	if !isBinary || sum.Op != "+" && sum.Op != "-" {
		return false
	}
	name, isName := sum.X.(*syntax.Name)
	return isName && name.Text != firstStep
}

// isLag reports whether a name with such an index, but for some steps, is a real lag.
func (r *resolver) isLag(name string, now *syntax.Index) bool {
	v := r.variables[name]
	return r.clockOf(now.Indexes) != nil && (v == nil || v.Role != graph.Parameter || v.Clock != nil)
}

func (r *resolver) lag(name string, steps int, now *syntax.Index) *graph.Expr {
	if steps > mostSteps {
		fail(now.Errorf("a lag may be of at most %d steps", mostSteps).WithKind(fault.TooLarge))
	}
	clock := r.clockOf(now.Indexes)
	r.isInLag = true
	inner := r.index(now)
	r.isInLag = false
	if v := inner.Variable; v != nil && v.Clock != nil && v.Clock != clock {
		fail(now.Errorf("%s goes by %s on line %d, so its lag must too", fault.Quote(name), v.Clock.Key(), v.Line))
	}
	if inner.Kind == graph.Column {
		name = inner.Name
	}
	e := &graph.Expr{Pos: now.Pos, Kind: graph.Lag, Name: name, Clock: clock, Steps: steps, Args: append([]*graph.Expr{inner}, clock.Index...)}
	clock.Lags = append(clock.Lags, e)
	clock.NeedsOwnRows = clock.NeedsOwnRows || inner.Args == nil
	return e
}

// isOwnStep reports whether an index only says which row is meant. A nil variable stands for a column.
func (r *resolver) isOwnStep(v *graph.Variable, e *syntax.Index) bool {
	isOnClock := r.clockOf(e.Indexes) != nil
	switch {
	case v == nil || v.Role == graph.Outcome:
		return isOnClock
	case v.Role == graph.Parameter:
		return false
	case r.hasDerivative[v.Name]:
		r.checkIndexOfState(v, e)
		return true
	case v.Clock != nil && !isOnClock && !isRowIndex(e.Indexes):
		fail(e.Errorf("%s has a value in each step, so takes no index but [%s] or a lag of that", fault.Quote(v.Name), v.Clock.Key()))
	}
	return isOnClock && (v.Clock != nil || r.startsAClock(v.Name))
}
