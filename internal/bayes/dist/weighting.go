package dist

import "bayesd/internal/bayes/ir"

// WeightedForm counts each row's log likelihood w times. A row of no weight counts for nothing, even if it is impossible.
var WeightedForm = register(Form{
	Name:      "Weighted",
	Arguments: []Argument{innerArgument, {Name: "w", Aliases: []string{"weight", "weights"}, Domain: NonNegative}},
	Wrapper: &Wrapper{
		Wrap: func(inners []Conditional, options []*ir.Expr) Conditional { return weighted{inners[0], options[0]} },
		Objection: func(inner *Form) string {
			if inner.Name == "Weighted" {
				return "one Weighted takes the product of the weights"
			}
			return ""
		},
		DataOnly:     func(*Family) string { return "weights" },
		OnlyObserves: true,
		NeedsOutcome: true,
	},
})

// weighted differs from the distribution within only in its likelihood.
type weighted struct {
	Conditional
	weight *ir.Expr
}

func (w weighted) LogLikelihood(y *ir.Expr) *ir.Expr {
	return w.weight.Mul(w.Conditional.LogLikelihood(y))
}
