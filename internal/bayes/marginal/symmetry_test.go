package marginal_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/marginal"
	"bayesd/internal/bayes/modeltest"
)

const (
	coin    = "; z_i ~ Bernoulli(p)"
	byState = "y_i ~ Normal(mu[z_i], 1)"
	byStep  = "y[s] ~ Normal(mu[z[s]], 1)"
)

// jointTerms are those of the whole model, but for the priors of Dirichlets.
func jointTerms(d *design.Design) []density.Term {
	frame := frameOfInputs(d)
	terms := marginal.Terms(d, frame, marginal.Options{})
	for _, v := range d.Model.Variables {
		if v.Law != nil && !v.IsJoint() && !marginal.Covers(d, v) {
			scope := frame.Scope(v, nil)
			terms = append(terms, density.Term{Expr: scope.Law().LogLikelihood(scope.Own()), Rows: scope.Size})
		}
	}
	return terms
}

func TestRelabellingLeavesTheDensityAsItWas(t *testing.T) {
	for _, text := range []string{
		byState + coin,
		byState + "; z_i ~ Categorical(w); w ~ Dirichlet(c(2, 2, 2))",
		byState + "; z_i ~ Categorical(w); w ~ Dirichlet(c(2, 2)); w[1] < w[2]",
		byState + "; z_i ~ DiscreteUniform(1, 4)",
		byState + "; z_i ~ Bernoulli(p_i); logit(p_i) = a + b * x_i",
		byState + "; z_i ~ Bernoulli(inv_logit(u[g] - b * x / 2)); u ~ StudentT(4, a, 1)",
		byState + "; z_i ~ Categorical(softmax(0, a + b * x))",
		byState + "; z_i ~ Categorical(softmax(a * x, b * x))",
		"y_i ~ Normal(z_i * a + (1 - z_i) * b, 1)" + coin,
		"y_i ~ Normal(m_i, 1); m_i = ifelse(z_i == 0, a, b) * x_i" + coin,
		"y_i ~ Normal(u[g, z_i], 1); u ~ Normal(0, 1)" + coin,
		"y_i ~ Normal(ifelse(z_i == 1, a, ifelse(z_i == 2, b, c)), 1); z_i ~ Categorical(w); w ~ Dirichlet(c(1, 1, 1))",
		"k_i ~ Binomial(3, ifelse(z_i, se, 1 - sp)); se ~ Beta(3, 1); sp ~ Beta(1, 3)" + coin,
		byStep + "; z[s] ~ Categorical(P[z[s-1]]); P[1] ~ Dirichlet(c(4, 1)); P[2] ~ Dirichlet(c(1, 4))",
		byStep + "; z[s] ~ Bernoulli(p[z[s-1]])",
		byStep + "; z[s] ~ Categorical(c(p[z[s-1]], 1 - p[z[s-1]]))",
		byStep + "; z[s] ~ Bernoulli(ifelse(z[s-1], p, 1 - q)); p ~ Beta(5, 1); q ~ Beta(5, 1)",
		byStep + "; z[s] ~ Bernoulli(ifelse(z[s-1], p, q)); p ~ Beta(5, 1); q ~ Beta(1, 5)",
		"y ~ Mixture(c(p, 1 - p), Normal(a, 1), Normal(b, 1))",
		"y ~ Mixture(w, Normal(a, 1), Cauchy(0, 1), Normal(b, 1)); w ~ Dirichlet(c(2, 5, 2))",
		"y ~ Normal(u[g], 1); u[g] ~ Mixture(c(0.5, 0.5), Normal(a, 1), Normal(b, 1))",
	} {
		d := modeltest.Bind(t, withPriors(text), rows)
		if len(d.Model.Symmetries) != 1 {
			t.Errorf("%s: %d symmetries", text, len(d.Model.Symmetries))
			continue
		}
		e, rng, swaps := evaluatorOf(t, d, jointTerms(d)), rand.New(rand.NewPCG(1, 1)), 0
		for range 20 {
			parameters := map[*graph.Variable][]float64{}
			for _, v := range d.Model.With(graph.Parameter) {
				parameters[v] = e.Inputs[d.First(v):][:d.Size(v)]
				for j := range parameters[v] {
					parameters[v][j] = rng.Float64()
				}
			}
			drawn, before := slices.Clone(e.Inputs), e.Run()
			d.Model.Symmetries[0].Relabel(parameters)
			if after := e.Run(); !(math.Abs(after-before) <= 1e-9) {
				t.Errorf("%s: relabelling takes the density from %v to %v", text, before, after)
				break
			}
			if !slices.Equal(drawn, e.Inputs) {
				swaps++
			}
		}
		if swaps == 0 {
			t.Errorf("%s: nothing was relabelled", text)
		}
	}
}

func TestStatesThatDifferAreNotRelabelled(t *testing.T) {
	for _, text := range []string{
		byState + "; z_i ~ Bernoulli(0.3)",
		byState + "; z_i ~ Bernoulli(p); p ~ Beta(2, 3)",
		byState + "; z_i ~ Categorical(w); w ~ Dirichlet(c(2, 2, 3))",
		byState + "; z_i ~ Bernoulli(inv_logit(a)); a ~ Normal(1, 1)",
		byState + "; z_i ~ Bernoulli(inv_logit(a)); a ~ HalfNormal(1)",
		byState + "; z_i ~ Bernoulli(inv_logit(a + x))",
		byState + "; z_i ~ Bernoulli(inv_logit(a * b))",
		byState + "; z_i ~ Bernoulli(inv_logit(a)); x ~ Normal(a, 1)",
		byState + "; x ~ Normal(mu[1], 1)" + coin,
		byState + "; x_i ~ Normal(z_i, 1)" + coin,
		byState + "; k ~ Binomial(3, p)" + coin,
		"y_i ~ Normal(mu[z_i] - mu[z_i + 1], 1)" + coin,
		"y_i ~ Normal(a + b * z_i, 1)" + coin,
		"y_i ~ Normal(ifelse(z_i, a, b), 1); a ~ Normal(0, 1); b ~ Normal(0, 2)" + coin,
		"k_i ~ Binomial(3, ifelse(z_i, se, 1 - sp)); c(se, sp) ~ Beta(3, 1)" + coin,
		"y[s] ~ Normal(ifelse(z[s] * z[s-1], a, b), 1); z[s] ~ Bernoulli(p[z[s-1]])",
		byStep + "; z[s] ~ Categorical(P[z[s-1]]); P[j] ~ Dirichlet(c(4, 1))",
		byStep + "; z[s] ~ Categorical(P[z[s-1]]); z[first] ~ Categorical(c(0.9, 0.1))",
		"y ~ Mixture(c(0.3, 0.7), Normal(a, 1), Normal(b, 1))",
		"y ~ Mixture(c(p, 1 - p), Normal(a, 1), Normal(b, 2))",
		"y ~ Mixture(c(p, 1 - p), Truncated(Normal(a, 1), lower = 1), Truncated(Normal(b, 1), upper = 1))",
	} {
		if d := modeltest.Bind(t, withPriors(text), rows); d.Model.Symmetries != nil {
			t.Errorf("%s is taken for symmetric", text)
		}
	}
}
