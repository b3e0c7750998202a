package dist

import "bayesd/internal/bayes/ir"

// CompleteRowsForm leaves out the rows in which any column that the distribution needs is empty. It changes nothing in the others.
var CompleteRowsForm = register(Form{
	Name:      "CompleteRows",
	Arguments: []Argument{innerArgument},
	Wrapper: &Wrapper{
		Wrap:         func(inners []Conditional, _ []*ir.Expr) Conditional { return inners[0] },
		OnlyObserves: true,
		NeedsOutcome: true,
	},
})
