package dist

import "bayesd/internal/bayes/ir"

// ScaledInvChi2 is the distribution of df·scaleSquared/X for X ~ χ²(df): an inverse gamma
// whose parameters read as a sample size and a typical variance.
func ScaledInvChi2(df, scaleSquared float64) InverseGamma {
	return InverseGamma{Shape: df / 2, Scale: df / 2 * scaleSquared}
}

// Stan's scaled_inv_chi_square takes the scale unsquared, so it is not an alias.
func init() {
	register(Form{
		Name: "ScaledInvChi2", Family: InverseGammaFamily,
		Arguments: []Argument{dfArgument, {Name: "scale_squared", Aliases: []string{"s2"}, Domain: Positive}},
		Convert: func(args []*ir.Expr) []*ir.Expr {
			shape := args[0].Scale(0.5)
			return []*ir.Expr{shape, shape.Mul(args[1])}
		},
	})
}
