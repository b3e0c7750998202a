package resolve

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
)

// Textbooks give a normal its variance, and JAGS and BUGS its precision. Either, read as a standard deviation, gives a wrong fit
// that converges. So a standard deviation that looks like one of those must be named. Package design makes the checks that need data.

// mayBeBUGS holds for the spellings that R shares with JAGS and BUGS, unless an alist or an argument's name says what is meant.
func (r *resolver) mayBeBUGS(call *syntax.Call) bool {
	return r.isSpeltAsInBUGS(call) && len(call.Args) == 2 && call.Args[1].Name == ""
}

func (r *resolver) isSpeltAsInBUGS(call *syntax.Call) bool {
	return !r.tree.Alist && (call.Name == "dnorm" || call.Name == "dlnorm")
}

// checkScales also leaves IsNamed only on the arguments that need their names.
func (r *resolver) checkScales() {
	s := suspicion{variables: r.variables, scaleOf: r.scalesThatAreConverted(), namesPrecisions: r.namesPrecisions()}
	for _, v := range r.model.Variables {
		for _, law := range v.Laws() {
			for _, l := range law.Tree() {
				r.checkScalesOf(l, s)
			}
		}
	}
}

func (r *resolver) checkScalesOf(l *graph.Law, s suspicion) {
	if l.Inners != nil {
		return
	}
	for i, argument := range l.Form.Arguments {
		var scale, evidence string
		if argument.IsSD {
			scale, evidence = s.of(l.Args[i], l)
		}
		if scale != "" && !l.IsNamed[i] && !r.schema.IsStored {
			fail(notAnSD(l, i, scale, evidence))
		}
		l.IsNamed[i] = argument.IsNamedOnly || scale != ""
	}
}

func notAnSD(l *graph.Law, i int, scale, evidence string) error {
	e, name := l.Args[i], l.Form.Arguments[i].Name
	var remedy string
	hasScale := func(form *dist.Form) bool { return argumentIndex(form, scale) >= 0 }
	switch {
	case isSquare(e):
		remedy = e.Args[0].String()
	case slices.ContainsFunc(dist.Lookup(l.Form.Name), hasScale):
		remedy = fmt.Sprintf("%s = %s", scale, e)
	case scale == dist.Variance:
		remedy = fmt.Sprintf("sqrt(%s)", e)
	default:
		remedy = fmt.Sprintf("1 / sqrt(%s)", e)
	}
	if l.MayBeBUGS && scale == dist.Precision {
		remedy += ", and likewise in every dnorm that comes from JAGS or BUGS"
	}
	if l.Member == nil {
		remedy += fmt.Sprintf(", or %s = %s if you do mean that", name, e)
	}
	return e.Errorf("%s takes a standard deviation (sd), not a %s%s: write %s", l.Form.Name, scale, evidence, remedy)
}

// suspicion judges what stands as a standard deviation.
type suspicion struct {
	variables       map[string]*graph.Variable
	namesPrecisions bool
	// scaleOf holds the parameters whose root the model takes somewhere, and the scale that this shows them to be on.
	scaleOf map[*graph.Variable]string
}

var (
	varianceName  = regexp.MustCompile(`(?i)^((sigma|tau|σ|τ)[._]?sq|var(iance)?([._]|$))|[._]var$`)
	squaredName   = regexp.MustCompile(`(?i)^(sigma|tau|s|σ|τ)[._]?2$`)
	precisionName = regexp.MustCompile(`(?i)^prec(ision)?([._\d]|$)`)
	tauName       = regexp.MustCompile(`(?i)^(tau|τ)`)
)

// of is dist.Variance or dist.Precision if e looks like one, with a clause that says why where that is not plain.
func (s suspicion) of(e *graph.Expr, in *graph.Law) (scale, evidence string) {
	written := followed(e)
	if written != e {
		evidence = fmt.Sprintf(", and %s is %s", e, written)
	}
	written = unweighted(written)
	base, exponent := asPower(written)
	switch {
	case looksLikeVariance(written):
		return dist.Variance, evidence
	case looksLikePrecision(written), exponent == -1 && base.Parameter() != nil && (in.MayBeBUGS || s.isNamedAsVariance(base.Parameter())):
		return dist.Precision, evidence
	case in.MayBeBUGS && s.namesPrecisions:
		return dist.Precision, ", which another dnorm in this model is given"
	}
	p := written.Parameter()
	if p == nil {
		return "", ""
	}
	family := p.Law.Family()
	const vagueShape = 0.1 // BUGS's manual has Gamma(0.001, 0.001), which as the prior of an sd would mean nearly 0
	prior := p.Law.Base()
	isVague := prior.Args != nil && prior.Form.Convert == nil && prior.Args[0].Literal() <= vagueShape
	switch {
	case s.scaleOf[p] != "":
		return s.scaleOf[p], ", and the model takes the root of " + p.Name + " as if it were one"
	case family == dist.GammaFamily && (isVague || in.MayBeBUGS && tauName.MatchString(p.Name)), precisionName.MatchString(p.Name):
		return dist.Precision, ", which the name or the prior of " + p.Name + " suggests"
	case family == dist.InverseGammaFamily && isVague, s.isNamedAsVariance(p):
		return dist.Variance, ", which the name or the prior of " + p.Name + " suggests"
	}
	return "", ""
}

// isNamedAsVariance holds for sigma2, unless it is the second of several.
func (s suspicion) isNamedAsVariance(p *graph.Variable) bool {
	stem := strings.TrimSuffix(p.Name, "2")
	isSecond := s.variables[stem+"1"] != nil || s.variables[stem+"0"] != nil || s.variables[strings.TrimRight(stem, "._")] != nil
	return varianceName.MatchString(p.Name) || squaredName.MatchString(p.Name) && !isSecond
}

// unweighted is the part of a product or a quotient that depends on parameters, as tau is of tau * w.
func unweighted(e *graph.Expr) *graph.Expr {
	switch {
	case !e.IsRandom:
	case e.Calls("*", "/") && !e.Args[1].IsRandom:
		return unweighted(followed(e.Args[0]))
	case e.Calls("*") && !e.Args[0].IsRandom:
		return unweighted(followed(e.Args[1]))
	case e.Calls("/") && !e.Args[0].IsRandom:
		reciprocal := callOf(e.Function, e.Pos, number(1, e.Pos), e.Args[1])
		reciprocal.Type = e.Type
		return reciprocal
	}
	return e
}

// namesPrecisions reports whether some dnorm names one, so that the model is being brought over from BUGS.
func (r *resolver) namesPrecisions() bool {
	isPrecision := func(arg syntax.Arg) bool { return arg.Name == dist.Precision }
	for _, s := range r.tree.Statements {
		for e := range syntax.Walk(s.Right) {
			if call, isCall := e.(*syntax.Call); isCall && r.isSpeltAsInBUGS(call) && slices.ContainsFunc(call.Args, isPrecision) {
				return true
			}
		}
	}
	return false
}

// scalesThatAreConverted finds formulas such as sigma = 1 / sqrt(tau) and sigma = sqrt(v).
func (r *resolver) scalesThatAreConverted() map[*graph.Variable]string {
	scaleOf := map[*graph.Variable]string{}
	for _, v := range r.model.With(graph.Derived) {
		base, exponent := asPower(v.Formula)
		switch p := base.Parameter(); {
		case p == nil || !v.IsPlainFormula():
		case exponent == 0.5:
			scaleOf[p] = dist.Variance
		case exponent == -0.5:
			scaleOf[p] = dist.Precision
		}
	}
	return scaleOf
}

// followed is the formula that a name stands for, through any number of names.
func followed(e *graph.Expr) *graph.Expr {
	for v := e.Variable; v != nil && v.IsPlainFormula(); v = e.Variable {
		e = v.Formula
	}
	return e
}

// asPower writes e as a power of some base, however that is spelt: s * s, 1 / s / s, pow(s, -2) or sqrt(1 / s).
func asPower(e *graph.Expr) (base *graph.Expr, exponent float64) {
	switch {
	case e.Calls("^", "pow") && !math.IsNaN(e.Args[1].Literal()):
		base, exponent = asPower(e.Args[0])
		return base, exponent * e.Args[1].Literal()
	case e.Calls("exp") && e.Args[0].Calls("*") && math.Abs(e.Args[0].Args[0].Literal()) == 2: // of a log sd
		return e.Args[0].Args[1], e.Args[0].Args[0].Literal()
	case e.Calls("sqrt"):
		base, exponent = asPower(e.Args[0])
		return base, exponent / 2
	case e.Calls("*", "/"):
		base, exponent = asPower(e.Args[1])
		if e.Calls("/") {
			exponent = -exponent
		}
		if e.Args[0].Literal() == 1 {
			return base, exponent
		}
		if left, more := asPower(e.Args[0]); base.Kind == graph.Reference && left.Kind == graph.Reference && left.Text() == base.Text() {
			return base, exponent + more
		}
	}
	return e, 1
}

func isSquare(e *graph.Expr) bool {
	_, exponent := asPower(e)
	return exponent == 2 && e.Calls("^", "pow", "*")
}

// looksLikeVariance reports whether e is written as s^2, s^2 + t^2 or s^2 / n.
func looksLikeVariance(e *graph.Expr) bool {
	isTerm := func(term *graph.Expr) bool { return isSquare(followed(term)) || looksLikeVariance(term) }
	return isSquare(e) || e.Calls("+") && isTerm(e.Args[0]) && isTerm(e.Args[1]) || e.Calls("/") && isSquare(followed(e.Args[0]))
}

// looksLikePrecision reports whether e is written as 1 / s^2, or as the reciprocal of a variance.
func looksLikePrecision(e *graph.Expr) bool {
	base, exponent := asPower(e)
	return exponent == -2 || exponent == -1 && looksLikeVariance(followed(base))
}
