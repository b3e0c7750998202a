package dist

import (
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/ir"
)

// Categorical is the distribution on 1, …, K with P(X = k) = Probs[k−1].
type Categorical struct {
	Probs []float64
}

// Support is the whole numbers from 1 to K.
func (d Categorical) Support() Support {
	return Support{Lower: 1, Upper: float64(len(d.Probs)), Discrete: true}
}

// LogDensity is log P(X = x).
func (d Categorical) LogDensity(x float64) float64 {
	if d.Support().excludes(x) || math.IsNaN(x) {
		return math.Inf(-1)
	}
	return math.Log(d.Probs[int(x)-1])
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Categorical) Tails(x float64) (lower, upper float64) {
	for k, p := range d.Probs {
		if float64(k+1) <= x {
			lower += p
		} else {
			upper += p
		}
	}
	return min(lower, 1), min(upper, 1)
}

// Quantile inverts the lower tail.
func (d Categorical) Quantile(p float64) float64 { return discreteQuantile(d, p, 1-p, 1) }

// UpperQuantile inverts the upper tail.
func (d Categorical) UpperQuantile(q float64) float64 { return discreteQuantile(d, 1-q, q, 1) }

// Mean treats the categories as numbers.
func (d Categorical) Mean() float64 { return d.expect(func(k float64) float64 { return k }) }

// SD treats the categories as numbers.
func (d Categorical) SD() float64 {
	mean := d.Mean()
	return math.Sqrt(d.expect(func(k float64) float64 { return (k - mean) * (k - mean) }))
}

func (d Categorical) expect(f func(k float64) float64) (sum float64) {
	for k, p := range d.Probs {
		sum += p * f(float64(k+1))
	}
	return sum
}

// Mode is the first of the likeliest categories.
func (d Categorical) Mode() float64 { return float64(slices.Index(d.Probs, slices.Max(d.Probs)) + 1) }

// Rand draws one value.
func (d Categorical) Rand(rng *rand.Rand) float64 {
	left := rng.Float64()
	last := len(d.Probs) - 1
	for k, p := range d.Probs[:last] {
		left -= p
		if left < 0 {
			return float64(k + 1)
		}
	}
	return float64(last + 1)
}

func oneToCount(p []*ir.Expr) (lower, upper *ir.Expr) {
	return ir.Number(1), ir.Number(float64(len(p)))
}

// SoftmaxFamily has a score for each category, whose probability is proportional to its exponential.
var SoftmaxFamily = &Family{
	Discrete: true,
	Bounds:   oneToCount,
	LogDensity: func(k *ir.Expr, scores []*ir.Expr) *ir.Expr {
		return byCategory(k, scores).Sub(ir.LogSumExp(scores...))
	},
	New: func(scores []float64) Distribution {
		probs := slices.Clone(scores)
		softmax(probs)
		return Categorical{probs}
	},
}

// byCategory is options[k−1] in each row.
func byCategory(k *ir.Expr, options []*ir.Expr) *ir.Expr {
	if !slices.ContainsFunc(options, func(e *ir.Expr) bool { return e.Len > 1 }) {
		index := make([]int32, k.Len)
		for i, category := range k.Values {
			index[i] = int32(category) - 1
		}
		return ir.Concat(options...).Gather(index)
	}
	sum := ir.Number(0)
	for i, option := range options {
		sum = sum.Add(isCategory(k, i+1).Mul(option))
	}
	return sum
}

func isCategory(k *ir.Expr, category int) *ir.Expr {
	return ir.Zip(k, ir.Number(float64(category)), func(k, category float64) float64 {
		if k == category {
			return 1
		}
		return 0
	})
}

// OrderedLogitFamily has the parameters φ and then K−1 increasing cutpoints, with P(X ≤ k) = inv_logit(cₖ − φ).
// The difference of two such terms is the product
//
//	inv_logit(cₖ − φ) · inv_logit(φ − cₖ₋₁) · (1 − exp(cₖ₋₁ − cₖ)),
//
// which does not cancel, and of which the first and last categories have one factor each.
var OrderedLogitFamily = &Family{
	Discrete: true,
	Bounds:   oneToCount,
	LogDensity: func(k *ir.Expr, p []*ir.Expr) *ir.Expr {
		phi, cuts := p[0], p[1:]
		none := ir.Number(0) // stands for a factor that an end category lacks
		above := append(slices.Clone(cuts), none)
		below := append([]*ir.Expr{none}, cuts...)
		gaps := []*ir.Expr{none}
		for i := 1; i < len(cuts); i++ {
			gaps = append(gaps, ir.Log1mExp.Of(cuts[i-1].Sub(cuts[i])))
		}
		return byCategory(k, append(gaps, none)).
			Sub(isCategory(k, len(p)).Complement().Mul(ir.Softplus.Of(phi.Sub(byCategory(k, above))))).
			Sub(isCategory(k, 1).Complement().Mul(ir.Softplus.Of(byCategory(k, below).Sub(phi))))
	},
	New: func(p []float64) Distribution {
		probs := make([]float64, len(p))
		before := 0.0
		for k, cut := range p[1:] {
			upTo, _ := ir.InvLogit.At(cut - p[0])
			probs[k] = upTo - before
			before = upTo
		}
		probs[len(p)-1] = 1 - before
		return Categorical{probs}
	},
}

// softmax turns scores into shares, in place.
func softmax(x []float64) {
	greatest := slices.Max(x)
	total := 0.0
	for k := range x {
		x[k] = math.Exp(x[k] - greatest)
		total += x[k]
	}
	for k := range x {
		x[k] /= total
	}
}

func init() {
	register(Form{
		Name: "Categorical", Aliases: []string{"dcategorical"}, Family: SoftmaxFamily,
		Arguments: []Argument{{Name: "p", Kind: Shares}},
	})
	register(Form{
		Name: "OrderedLogit", Aliases: []string{"dordlogit", "ordered_logistic"}, Family: OrderedLogitFamily,
		Arguments: []Argument{{Name: "phi"}, {Name: "cutpoints", Kind: Cutpoints}},
	})
}
