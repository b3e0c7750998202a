package dist

import "bayesd/internal/bayes/formula"

// FlatFamily is the improper density that is 1 everywhere. It has no parameters.
var FlatFamily = &Family{
	LogDensity: func(*formula.Expr, []*formula.Expr) *formula.Expr { return formula.Number(0) },
}

func init() {
	register(Form{Name: "Flat", Family: FlatFamily})
	register(Form{Name: "HalfFlat", Family: FlatFamily, Half: true})
}
