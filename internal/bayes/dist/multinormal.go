package dist

import "bayesd/internal/bayes/ir"

// ConditionalNormal gives the mean and sd of the last of some jointly normal variables, given the values of those before
// it. A multivariate normal is the product of these, so all that works for a normal works for it. The correlations are in
// the order of Pairs.
//
// With L the Cholesky factor of the correlations, each variable is mean + sd·(L e) for independent standard normal e.
func ConditionalNormal(means, sds, correlations, earlier []*ir.Expr) (mean, sd *ir.Expr) {
	size := len(means)
	correlation := map[[2]int]*ir.Expr{}
	for n, pair := range Pairs(size) {
		correlation[pair] = correlations[n]
	}
	factor := make([][]*ir.Expr, size) // L, by rows
	e := make([]*ir.Expr, size)
	for i := range size {
		left := ir.Number(1) // the share of the variance that the earlier variables do not explain
		explained := ir.Number(0)
		for j := range i {
			entry := correlation[[2]int{j, i}]
			for k := range j {
				entry = entry.Sub(factor[i][k].Mul(factor[j][k]))
			}
			entry = entry.Div(factor[j][j])
			factor[i] = append(factor[i], entry)
			left = left.Sub(entry.Square())
			explained = explained.Add(entry.Mul(e[j]))
		}
		factor[i] = append(factor[i], ir.Sqrt.Of(left))
		mean = means[i].Add(sds[i].Mul(explained))
		sd = sds[i].Mul(factor[i][i])
		if i < len(earlier) {
			e[i] = earlier[i].Sub(mean).Div(sd)
		}
	}
	return mean, sd
}

func init() {
	register(Form{
		Name: "MultiNormal", Aliases: []string{"dmvnorm2", "mvnormal"}, Family: NormalFamily,
		Arguments: []Argument{
			{Name: "means", Aliases: []string{"Mu"}, Kind: PerMember},
			{Name: "Rho", Kind: Correlations},
			{Name: "sds", Aliases: []string{"sigma"}, Kind: PerMember, Domain: Positive, IsSD: true},
		},
		Given: func(members int) func([]*ir.Expr) []*ir.Expr {
			return func(args []*ir.Expr) []*ir.Expr {
				means, rest := args[:members], args[members:]
				correlations := rest[:len(Pairs(members))]
				rest = rest[len(Pairs(members)):]
				mean, sd := ConditionalNormal(means, rest[:members], correlations, rest[members:])
				return []*ir.Expr{mean, sd}
			}
		},
	})
}
