package resolve

import (
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
)

// notAnSD refuses an expression that stands for an sd but looks like a variance or a precision.
func notAnSD(e *graph.Expr, form *dist.Form, argument string) error {
	const wording = "%s takes a standard deviation (sd), not a %s: write %s, or %s = %s if you do mean that"
	switch {
	case isSquare(e):
		return e.Errorf(wording, form.Name, "variance", e.Args[0], argument, e)
	case looksLikeVariance(e):
		return e.Errorf(wording, form.Name, "variance", "sqrt("+e.String()+")", argument, e)
	}
	return e.Errorf(wording, form.Name, "precision", e.Args[1].Args[0], argument, e)
}

// isSquare reports whether e is written as s^2 or s * s.
func isSquare(e *graph.Expr) bool {
	return e.Calls("^") && e.Args[1].Literal() == 2 ||
		e.Calls("*") && e.Args[0].Kind == graph.Reference && e.Args[0].Text() == e.Args[1].Text()
}

// looksLikeVariance reports whether e is written as s^2, s^2 + t^2 or s^2 / n.
func looksLikeVariance(e *graph.Expr) bool {
	return isSquare(e) ||
		e.Calls("+") && looksLikeVariance(e.Args[0]) && looksLikeVariance(e.Args[1]) ||
		e.Calls("/") && isSquare(e.Args[0])
}

// looksLikePrecision reports whether e is written as 1 / s^2, which is what BUGS takes.
func looksLikePrecision(e *graph.Expr) bool {
	return e.Calls("/") && e.Args[0].Literal() == 1 && isSquare(e.Args[1])
}
