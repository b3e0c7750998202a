package portable_test

import (
	"errors"
	"testing"

	"github.com/go-json-experiment/json"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/infer"
	"bayesd/internal/bayes/portable"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

var seedModels = []string{
	"y ~ Normal(a[g] + b * standardize(x) + x0, 1); a ~ Normal(0, tau); tau ~ Exponential(1); b ~ Normal(0, 1)",
	"y ~ Normal(a[g] + b[g] * x, 1); c(a, b)[g] ~ MultiNormal(0, R, tau); tau ~ Exponential(1); R ~ LKJcorr(2)",
	"y ~ OrderedLogit(b * x, cut); cut ~ Normal(0, 1); b ~ Normal(0, 1)",
	"y ~ Categorical(p); p ~ Dirichlet(c(1, 1, 1))",
	"y[t] ~ Normal(level[t] + b * y[t-1], 1); level[t] ~ Normal(level[t-1], 1); level[first] ~ Normal(0, 1); b ~ Normal(0, 1)",
	"y ~ Normal(f[x] + mu[z[g]], 1); f[x] ~ GP(1, 2); z[g] ~ Categorical(c(0.3, 0.7)); mu ~ Normal(0, 1)",
	"y ~ Normal(H, 1); d(H)/d(x) = -k * H; H[first] = 2; k ~ Exponential(1)",
}

func storedFit(t testing.TB, text string) *portable.Fit {
	t.Helper()
	data := table.New(table.FromNumbers("y", []float64{1, 2, 3, 2}), table.FromNumbers("x", []float64{0, 1, 3, 4}),
		table.FromLabels("g", []string{"n", "s", "n", "s"}), table.Constant("x0", 2))
	result, err := bayes.Fit(t.Context(), bayes.Request{
		Model:    text,
		Data:     data,
		Settings: bayes.Settings{Settings: infer.Settings{Method: infer.NUTS, Chains: 1, Draws: 10, Seed: 1}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for q, draws := range result.Draws {
		result.Draws[q] = draws[:2] // short inputs leave more mutations for the structure
	}
	stored, err := result.Portable()
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func FuzzOpen(f *testing.F) {
	for _, text := range seedModels {
		seed, err := json.Marshal(storedFit(f, text))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Add([]byte(`{"format":1,"model":"y ~ Normal(x, 1)","columns":["x","y"],"draws":1}`))
	f.Add([]byte(`{"format":1,"model":"y ~ Normal(a, 1); a ~ Flat()","columns":["y"],"draws":0,"quantities":[{"name":"a"}]}`))
	f.Add([]byte(`{"format":1,"model":"a ~ Flat()","draws":2305843009213693953,"quantities":[{"name":"a","draws":"AAAAAAAAAAA="}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var stored portable.Fit
		if json.Unmarshal(text, &stored) != nil {
			return
		}
		row := table.New(table.FromNumbers("x", []float64{2}), table.FromLabels("g", []string{"new"}))
		_, _, err := bayes.Predict(t.Context(), &stored, bayes.Asking{NewData: row}, bayes.DefaultSettings())
		if _, refused := errors.AsType[*fault.Error](err); err != nil && !refused {
			t.Fatal(err)
		}
	})
}
