package resolve

import (
	"math"
	"slices"

	"bayesd/internal/bayes/graph"
)

// An unknown that is a number, or part of a condition, chooses among parameters too. What it chooses shows once it is replaced by
// each of its states: z * a + (1 - z) * b is b, and then a.

// addInEachState takes a whole formula.
func (o *orbits) addInEachState(e *graph.Expr) bool {
	options := o.inEachState(e)
	return options != nil && o.addOptions(options)
}

// inEachState is nil if e reads the unknown at two different steps, whose states need not be the same.
func (o *orbits) inEachState(e *graph.Expr) (options []*graph.Expr) {
	for _, place := range o.Places {
		s := substitution{orbits: o, state: o.lowest + float64(place), lags: map[int]bool{}}
		options = append(options, s.in(e, 0))
		if len(s.lags) > 1 || !o.hasTime() {
			return nil
		}
		if len(s.lags) == 0 {
			return slices.Repeat(options, len(o.Places))
		}
	}
	return options
}

// substitution replaces an unknown by a state, wherever it is no index.
type substitution struct {
	*orbits
	state float64
	lags  map[int]bool // at which it was met
}

// in is e itself if the unknown is not in it.
func (s substitution) in(e *graph.Expr, lag int) *graph.Expr {
	meant := e.Unaliased()
	switch {
	case meant.Variable == s.unknown:
		s.isAccounted[meant], s.lags[lag] = true, true
		return number(s.state, e.Pos)
	case meant.Kind != graph.Call && meant.Kind != graph.Lag || !e.IsRandom || !s.hasTime():
		return e
	}
	changed := *meant
	changed.Args = across(meant.Args, func(arg *graph.Expr) *graph.Expr { return s.in(arg, lag+meant.Steps) })
	switch {
	case slices.Equal(changed.Args, meant.Args):
		return e
	case changed.Kind == graph.Call:
		return folded(&changed)
	case changed.Args[0].Kind == graph.Number:
		return changed.Args[0]
	}
	return &changed
}

// folded does the arithmetic of a call that a 0, a 1 or two numbers settle.
func folded(e *graph.Expr) *graph.Expr {
	if len(e.Args) < 2 {
		return e
	}
	a, b := e.Args[0].Literal(), e.Args[1].Literal()
	switch {
	case e.IsChoice() && a == 0:
		return e.Args[2]
	case e.IsChoice() && !math.IsNaN(a):
		return e.Args[1]
	case e.Calls("*") && (a == 0 || b == 1), e.Calls("+", "-") && b == 0:
		return e.Args[0]
	case e.Calls("*") && (a == 1 || b == 0), e.Calls("+") && a == 0:
		return e.Args[1]
	case math.IsNaN(a + b):
		return e
	case e.Calls("-"):
		return number(a-b, e.Pos)
	case e.Calls("+"):
		return number(a+b, e.Pos)
	case e.IsComparison():
		holds := map[string]bool{"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}
		return number(graph.Indicator(holds[e.Function.Name]), e.Pos)
	}
	return e
}
