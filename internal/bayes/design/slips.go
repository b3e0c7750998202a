package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// In JAGS and BUGS, dnorm(0, 0.001) is a vague prior, and in R it pins a parameter to 0. It is meant as R's if the parameter
// multiplies something large, or the outcome is small. So it is refused where it would leave its term no say in the outcome.

const (
	// widestPrecision is the greatest that is usual in a vague prior.
	widestPrecision = 0.1
	// leastSay is the share of an outcome's spread below which a term is as good as absent. Statistical Rethinking's tightest
	// prior, Normal(0, 0.1) on a standardised outcome, has five times as much.
	leastSay = 0.02
)

func (d *Design) checkNarrowPriors() {
	if !slices.ContainsFunc(d.Model.Variables, mayBeVague) {
		return
	}
	greatestSay := map[*graph.Variable]float64{}
	for _, v := range d.Model.Outcomes {
		base := v.Law.Base()
		for i, arg := range base.Args {
			terms := linearTerms{design: d, size: map[*graph.Variable]float64{}, isEntered: map[*graph.Variable]bool{}}
			terms.add(arg, 1)
			for p, size := range terms.size {
				spread := 1.0 // that of a link's scale
				if base.Form.Arguments[i].Domain == dist.Real && base.Form.Family.Bounds == nil && mayBeVague(p) {
					spread = d.spreadOf(v, size == 1 && terms.intercepts == 1)
				}
				greatestSay[p] = max(greatestSay[p], size/spread)
			}
		}
	}
	for _, p := range d.Model.Variables {
		say, isLinear := greatestSay[p]
		if !isLinear || !mayBeVague(p) {
			continue
		}
		if sd := p.Law.Base().Args[1]; say*sd.Literal() < leastSay {
			fail(sd.Errorf("dnorm takes a standard deviation (sd), not a precision as in JAGS and BUGS, and this one would pin %s to 0 "+
				"whatever the data say: write precision = %s, here and in every such dnorm, or sd = %[2]s if you do mean that",
				fault.Quote(p.Name), sd))
		}
	}
}

func mayBeVague(v *graph.Variable) bool {
	if v.Role != graph.Parameter {
		return false
	}
	prior := v.Law.Base()
	return prior.MayBeBUGS && prior.Args[0].Literal() == 0 && prior.Args[1].Literal() <= widestPrecision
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

// linearTerms finds the parameters in which an expression is linear, and the typical size of what each is multiplied by.
type linearTerms struct {
	design     *Design
	size       map[*graph.Variable]float64
	intercepts int
	isEntered  map[*graph.Variable]bool
}

func (t *linearTerms) add(e *graph.Expr, size float64) {
	switch v := e.Variable; {
	case !e.IsRandom || t.isEntered[v]:
	case e.Calls("+", "-", graph.Negation.Name, "exp", "inv_logit"):
		for _, arg := range e.Args {
			t.add(arg, size)
		}
	case e.Calls("*") && !e.Args[0].IsRandom:
		t.add(e.Args[1], size*t.sizeOf(e.Args[0]))
	case e.Calls("*") && !e.Args[1].IsRandom:
		t.add(e.Args[0], size*t.sizeOf(e.Args[1]))
	case v == nil:
	case v.Role == graph.Derived:
		t.isEntered[v] = true
		t.add(v.Formula, size)
	case v.Law.IsRandom(): // group effects pass their population's mean on
		t.isEntered[v] = true
		t.add(v.Law.Base().Args[0], size)
	default:
		t.size[v] = max(t.size[v], size)
		if size == 1 {
			t.intercepts++
		}
	}
}

func (t *linearTerms) sizeOf(e *graph.Expr) float64 {
	return rootMeanSquare(SortedPresent(t.design.Data.Values(e).Values))
}
