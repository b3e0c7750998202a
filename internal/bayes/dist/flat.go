package dist

import "bayesd/internal/bayes/ir"

// FlatFamily is the improper density that is 1 everywhere. It has no parameters.
var FlatFamily = &Family{
	LogDensity: func(*ir.Expr, []*ir.Expr) *ir.Expr { return ir.Number(0) },
}

func init() {
	register(Form{Name: "Flat", Family: FlatFamily})
	register(Form{Name: "HalfFlat", Family: FlatFamily, Half: true})
}
