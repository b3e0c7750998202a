package resolve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// firstStep is the index of a start.
const firstStep = "first"

// mostSteps bounds a lag, and so the starts. It leaves room for a year of days.
const mostSteps = 400

// stepOfStart is 0 for x[first], 1 for x[first + 1], and 0 for x[0] where x has a derivative.
func (r *resolver) stepOfStart(left leftSide) (step int, isStart bool) {
	if left.indexes == nil || left.time != nil {
		return 0, false
	}
	if r.hasDerivative[r.canonical(left.name)] {
		return 0, true
	}
	return r.stepFromFirst(left.indexes)
}

// stepFromFirst is 0 for an index that ends in first, and 1 for one that ends in first + 1.
func (r *resolver) stepFromFirst(indexes []syntax.Expr) (step int, isFromFirst bool) {
	last := indexes[len(indexes)-1]
	if sum, isBinary := last.(*syntax.Binary); isBinary && sum.Op == "+" {
		last, step = sum.X, stepsOf(sum.Y)
	}
	return step, r.isFirst(last)
}

// asSeenFromStart turns x[first] on the right of a start into x in that step, or into a lag. Any other index stays as it is.
func (r *resolver) asSeenFromStart(e *syntax.Index) *syntax.Index {
	step, isFromFirst := r.stepFromFirst(e.Indexes)
	if !isFromFirst || r.start == nil || r.current.Clock == nil {
		return e
	}
	indexes := slices.Clone(r.mainLeft(r.current).indexes)
	time := len(indexes) - 1
	if panel := e.Indexes[:len(e.Indexes)-1]; len(panel) > 0 && r.clockKey(panel) != r.clockKey(indexes[:time]) {
		return e
	}
	switch back := slices.Index(r.current.Starts, r.start) - step; {
	case back < 0:
		fail(e.Errorf("%s lies after the step that this statement is for, which can use only its own and earlier ones",
			fault.Clip(syntax.Print(e))))
	case back > 0:
		indexes[time] = &syntax.Binary{Pos: e.Pos, Op: "-", X: indexes[time], Y: &syntax.Number{Pos: e.Pos, Value: float64(back)}}
	}
	return &syntax.Index{Pos: e.Pos, Base: e.Base, Indexes: indexes}
}

// checkNumberedStart refuses x[1] or x[0] beside a statement that lags x, where x[first] is meant.
func (r *resolver) checkNumberedStart(element, whole *graph.Variable) {
	text := cmp.Or(r.sources[whole].law, r.sources[whole].formula)
	if text == nil {
		return
	}
	for e := range syntax.Walk(text.Right) {
		if index, isIndex := e.(*syntax.Index); isIndex && r.nameOf(index) == whole.Name {
			if steps, _ := splitLag(index); steps > 0 {
				fail(element.Errorf("%s goes by steps, so its starts are written %s and %s, not by their numbers",
					fault.Quote(whole.Name), startOf(whole, 0), startOf(whole, 1)))
			}
		}
	}
}

func (r *resolver) isFirst(e syntax.Expr) bool {
	name, isName := e.(*syntax.Name)
	return isName && name.Text == firstStep && !name.Quoted && !r.isColumn(firstStep)
}

// stepsOf is a whole number from 1, or else 0.
func stepsOf(e syntax.Expr) int {
	steps, isNumber := e.(*syntax.Number)
	if !isNumber || steps.Value != math.Trunc(steps.Value) {
		return 0
	}
	return int(min(steps.Value, mostSteps+1))
}

func (r *resolver) defineStart(s *syntax.Statement, left leftSide, step int) {
	v := r.variableOf(leftSide{name: left.name})
	if step >= len(v.Starts) {
		v.Starts = append(v.Starts, make([]*graph.Start, step+1-len(v.Starts))...)
	}
	if v.Starts[step] != nil {
		fail(left.name.Errorf("%s is defined twice, here and on line %d; keep one", fault.Clip(syntax.Print(s.Left)), v.Starts[step].Line))
	}
	start := &graph.Start{Pos: left.name.Pos, Index: left.indexes, Link: left.link}
	v.Starts[step] = start
	if r.sources[v].starts == nil {
		r.sources[v].starts = map[*graph.Start]*syntax.Statement{}
	}
	r.sources[v].starts[start] = s
	r.statements = append(r.statements, graph.Statement{Variable: v, IsLaw: s.Random, Start: start})
}

// checkStarts refuses starts that leave a step out, or are not of the same kind as the statement of the later steps.
func (r *resolver) checkStarts(v *graph.Variable) {
	text, name := r.sources[v], fault.Clip(v.Name)
	for step, start := range v.Starts {
		switch {
		case start == nil:
			fail(v.Starts[len(v.Starts)-1].Errorf("%s has no statement, though a later start has; give it one", startOf(v, step)))
		case text.law == nil && text.formula == nil:
			fail(start.Errorf("%s has a start, but nothing for the steps after it; add a statement such as %[1]s[t] = … %[1]s[t-1]", name))
		case text.starts[start].Random && text.law == nil:
			fail(start.Errorf("%s is a formula, so its start must be one too; write %s = x0, and give x0 the prior", name, startOf(v, step)))
		case !text.starts[start].Random && text.law != nil && r.hasFewStates(text.law.Right):
			fail(start.Errorf("%s has a distribution, so its start needs one too; for a known state, write %s ~ Categorical(c(1, 0)) or Bernoulli(0)",
				name, startOf(v, step)))
		case !text.starts[start].Random && text.law != nil:
			fail(start.Errorf("%s has a distribution, so its start needs one too, as in %s ~ Normal(0, 10)", name, startOf(v, step)))
		}
	}
}

func startOf(v *graph.Variable, step int) string {
	if step == 0 {
		return fault.Clip(v.Name) + "[first]"
	}
	return fmt.Sprintf("%s[first + %d]", fault.Clip(v.Name), step)
}

// checkSteps refuses a step for which some lag does not exist, unless that of an outcome can be conditioned on.
func (r *resolver) checkSteps() {
	leads := leadFinder{}
	for _, v := range r.model.Variables {
		for step, start := range v.Starts {
			if leads.deepest(start.Expressions()) > step {
				fail(start.Errorf("%s cannot look back so far, since there is no such step", startOf(v, step)))
			}
		}
		switch {
		case v.Role == graph.Outcome:
			v.Lead = leads.of(v.Law.Expressions()...)
		case v.System != nil:
			if graph.HasSteps(lagsAmong(v.Definition())...) {
				fail(v.Errorf("the rate of %s cannot use a lag, since time runs on between the rows", fault.Quote(v.Name)))
			}
		case v.IsRecursion():
			r.checkLead(v, leads.deepest([]*graph.Expr{v.Formula}), len(v.Starts))
		case v.IsChain() && v.Role == graph.Unknown:
			r.checkLead(v, leads.deepest(v.Law.Expressions()), max(len(v.Starts), 1))
		case v.IsChain():
			r.checkLead(v, leads.deepest(v.Law.Expressions()), len(v.Starts))
		case v.Law != nil && graph.HasSteps(v.Law.Expressions()...):
			fail(v.Law.Errorf("the prior of %s cannot use a lag, a recursion or a differential equation, unless it is defined by steps itself, "+
				"with a statement for %s", fault.Quote(v.Name), startOf(v, 0)))
		}
	}
}

func lagsAmong(roots []*graph.Expr) (lags []*graph.Expr) {
	graph.Reach(func(e *graph.Expr) bool {
		if e.Kind == graph.Lag || e.Variable != nil && e.Variable.IsRecursion() {
			lags = append(lags, e)
		}
		return true
	}, roots...)
	return lags
}

func (r *resolver) checkLead(v *graph.Variable, lead, starts int) {
	if lead <= starts {
		return
	}
	reason := fmt.Sprintf("looks back %s, so needs a statement for %s", fault.Count(lead, "step"), startOf(v, starts))
	if v.Role == graph.Parameter && starts == 0 {
		r.failNotInData(v, "as a hidden level it "+reason)
	}
	fail(v.Errorf("%s %s", fault.Quote(v.Name), reason))
}

// leadFinder keeps, for each formula, how many steps of each clock pass before it exists.
type leadFinder map[*graph.Variable]map[*graph.Clock]int

func (f leadFinder) of(list ...*graph.Expr) map[*graph.Clock]int {
	var lead map[*graph.Clock]int
	raise := func(clock *graph.Clock, steps int) {
		if lead == nil {
			lead = map[*graph.Clock]int{}
		}
		lead[clock] = max(lead[clock], steps)
	}
	for _, e := range list {
		within := f.of(e.Args...)
		if v := e.Variable; v != nil && v.Formula != nil && v.Starts == nil {
			if _, isKnown := f[v]; !isKnown {
				f[v] = f.of(v.Formula)
			}
			within = f[v]
		}
		for clock, steps := range within {
			raise(clock, steps)
		}
		if e.Kind == graph.Lag {
			raise(e.Clock, within[e.Clock]+e.Steps)
		}
	}
	return lead
}

func (f leadFinder) deepest(list []*graph.Expr) (steps int) {
	for _, lead := range f.of(list...) {
		steps = max(steps, lead)
	}
	return steps
}
