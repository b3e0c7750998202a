package design

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// In JAGS and BUGS, dnorm(0, 0.001) is a vague prior, and in R it pins a parameter to 0. It is meant as R's if the parameter
// multiplies something large, or the outcome is small. So it is refused where it would leave its term no say in the outcome.

const (
	// widestPrecision is the greatest that is usual in a vague prior about 0. About another mean it is a tenth of that.
	widestPrecision = 0.1
	// leastSay is the share of an outcome's spread below which a term is as good as absent. Statistical Rethinking's tightest
	// prior, Normal(0, 0.1) on a standardised outcome, has five times as much.
	leastSay = 0.02
)

func (d *Design) checkNarrowPriors() {
	widths := map[*graph.Variable]float64{}
	for _, v := range d.Model.With(graph.Parameter) {
		if sd, isSuspect := d.mayBeVague(v.Law.Base()); isSuspect {
			widths[v] = sd
		}
	}
	if len(widths) == 0 {
		return
	}
	greatestSay := map[*graph.Variable]float64{}
	for _, v := range d.Model.Outcomes {
		base := v.Law.Base()
		for i, arg := range base.Args {
			terms := termFinder{design: d, isEntered: map[*graph.Variable]bool{}}
			isLocation := base.Form.Arguments[i].Domain == dist.Real && base.Form.Family.Bounds == nil
			terms.add(arg, term{size: 1, isInOutcomeUnits: isLocation})
			for _, t := range terms.found {
				if t.isInOutcomeUnits && widths[t.parameter] > 0 {
					t.size /= d.spreadOf(v, t.size == 1 && terms.intercepts == 1)
				}
				greatestSay[t.parameter] = max(greatestSay[t.parameter], t.size*widths[t.parameter])
			}
		}
	}
	for _, p := range d.Model.Variables {
		if say, isUsed := greatestSay[p]; isUsed && widths[p] > 0 && say < leastSay {
			mean, sd := p.Law.Base().Args[0], p.Law.Base().Args[1]
			fail(sd.Errorf("dnorm takes a standard deviation (sd), not a precision as in JAGS and BUGS, and this one would pin %s to %s "+
				"whatever the data say: write precision = %s, here and in every such dnorm, or sd = %[3]s if you do mean that",
				fault.Quote(p.Name), mean, sd))
		}
	}
}

// mayBeVague reports whether a prior's second argument is a number that BUGS's users give as a precision.
func (d *Design) mayBeVague(prior *graph.Law) (sd float64, isSuspect bool) {
	isNumber := func(e *graph.Expr) bool { return e.Type == graph.Type{} }
	if !prior.MayBeBUGS || !isNumber(prior.Args[0]) || !isNumber(prior.Args[1]) {
		return 0, false
	}
	mean, sd := d.Data.Values(prior.Args[0]).At(0), d.Data.Values(prior.Args[1]).At(0)
	return sd, sd <= widestPrecision/10 || mean == 0 && sd <= widestPrecision
}

// spreadOf is an outcome's sd, or its distance from 0 if one intercept must account for its level.
func (d *Design) spreadOf(v *graph.Variable, hasOneIntercept bool) float64 {
	values := SortedPresent(d.Data.Values(v.Formula).Values)
	if hasOneIntercept || len(values) < 2 {
		return rootMeanSquare(values)
	}
	return stat.StdDev(values, nil)
}

func rootMeanSquare(values []float64) float64 {
	return floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
}

// term is a parameter where it stands in an argument, with the typical size of the data that multiply it there.
type term struct {
	parameter *graph.Variable
	size      float64
	// isInOutcomeUnits is false within a link or any other function, whose argument is taken to vary by about 1.
	isInOutcomeUnits bool
}

type termFinder struct {
	design     *Design
	found      []term
	intercepts int
	isEntered  map[*graph.Variable]bool
}

func (f *termFinder) add(e *graph.Expr, t term) {
	switch v := e.Variable; {
	case !e.IsRandom || f.isEntered[v]:
	case e.Kind == graph.Call:
		f.addCall(e, t)
	case v == nil || v.Role == graph.Unknown || v.IsSmooth():
	case v.Role == graph.Derived:
		f.isEntered[v] = true
		t.isInOutcomeUnits = t.isInOutcomeUnits && v.Link == nil
		f.add(v.Formula, t)
	case v.Law.IsRandom() && v.Law.Base().Args != nil: // group effects pass their population's mean on
		f.isEntered[v] = true
		f.add(v.Law.Base().Args[0], t)
	default:
		t.parameter = v
		f.found = append(f.found, t)
		if t.size == 1 {
			f.intercepts++
		}
	}
}

func (f *termFinder) addCall(e *graph.Expr, t term) {
	switch {
	case e.Calls("+", "-", graph.Negation.Name) || e.IsChoice():
	case e.Calls("*", "/"):
		for k, factor := range e.Args {
			if !factor.IsRandom && e.Calls("/") && k == 1 {
				t.size /= f.sizeOf(factor)
			} else if !factor.IsRandom {
				t.size *= f.sizeOf(factor)
			}
		}
	default:
		t = term{size: 1}
	}
	for _, arg := range e.Args {
		f.add(arg, t)
	}
}

func (f *termFinder) sizeOf(e *graph.Expr) float64 {
	return rootMeanSquare(SortedPresent(f.design.Data.Values(e).Values))
}
