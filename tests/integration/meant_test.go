package integration

import (
	"math"
	"testing"
)

// Each posterior here has a closed form.
func TestSmallThingsInTheNotation(t *testing.T) {
	s := start(t)
	const pinned = "; a ~ Normal(2, 1e-9); y ~ Normal(a, 1)"
	for _, c := range []struct {
		model, data string
		tolerance   float64
		want        expected
	}{
		{"y ~ Normal(m, precision = 4); m ~ Normal(0, variance = 0.25)", `{"y":[3]}`, 1e-9,
			expected{"/method": "exact", "/summary/m/mean": 1.5, "/summary/m/sd": math.Sqrt(0.125)}},
		{"y ~ Normal(0, variance = v); v ~ InvGamma(3, 2)", `{"y":[1,3]}`, 1e-9, expected{"/method": "exact", "/summary/v/mean": 7.0 / 3}},
		{"n = W + L; W ~ Binomial(n, p); p ~ Beta(1, 1)", `{"W":6,"L":3}`, 1e-9, expected{"/summary/p/mean": 7.0 / 11}},
		{"k ~ Binomial(n, p); p ~ Beta(1, 1)", `{"k":[3,null],"n":[10,null]}`, 1e-9, expected{"/summary/p/mean": 4.0 / 12}},
		{"y ~ Normal(b, 1); b ~ Flat(); gain = ifelse(b > 2, 10, 0)",
			`{"y":[3]}`, 0.2, expected{"/summary/gain/mean": 8.413}},
		{"y ~ Normal(b, 1); b ~ Flat(); better = b > 2", `{"y":[3]}`, 0.02, expected{"/summary/better/mean": 0.8413}},
		{"lo = min(a, 1); hi = max(a, 1); cube = pow(a, 3); t = tanh(a); exp(l) = a" + pinned, `{"y":[0]}`, 1e-6, expected{
			"/summary/lo/mean": 1.0, "/summary/hi/mean": 2.0, "/summary/cube/mean": 8.0, "/summary/t/mean": math.Tanh(2), "/summary/l/mean": math.Ln2,
		}},
		{"y_i ~ Normal(t_i, 1); t_i ~ Normal(0, 1)", `{"y":[4,-2]}`, 0.05, expected{"/summary/t[1]/mean": 2.0, "/summary/t[2]/mean": -1.0}},
		{"mode ~ Categorical(p); p ~ Dirichlet(c(1, 1, 2)); gap = p['bus'] - p[1]", `{"mode":["bus","bus","bus","bike","car",null]}`, 0.01,
			expected{"/summary/p[bus]/mean": 4.0 / 9, "/summary/p[car]/mean": 3.0 / 9, "/summary/gap/mean": 2.0 / 9}},
		// W given E has the mean b E + ρ (E − 0), so the data, which have W = 2 E, give b = 2 − ρ.
		{"c(W, E) ~ MultiNormal(c(b * E, 0), 0.5, 1); b ~ Flat()", `{"W":[20,-40],"E":[10,-20]}`, 0.01, expected{"/summary/b/mean": 1.5}},
	} {
		want := referenceCase{Name: c.model, Status: 200, Absolute: c.tolerance, Expect: c.want}
		want.check(t, s.post(modelFitPath, modelRequest(t, c.model, c.data)))
	}
}

func TestPredictionsAnswerWhatWasAsked(t *testing.T) {
	s := start(t)
	const (
		stores   = `{"store":["a","a","b","b"],"rival":["b","b","a","a"],"price":[1,1,2,2],"y":[13,13,19,19]}`
		slope    = "; b ~ Normal(10, 1e-6)"
		formula  = "y ~ Normal(a[store], 0.01); a[store] = b * price + t * z[store]; z ~ Normal(0, 1); t ~ Normal(3, 1e-6)" + slope
		prior    = "y ~ Normal(a[store], 0.01); a[store] ~ Normal(b * price, 3)" + slope
		readings = `{"id":[1,2],"x":[0,1],"y":[0,10]}`
		noisy    = "y ~ Normal(b * v[id], 0.01); x ~ Normal(v[id], 0.5); v[id] ~ Normal(0, 1)" + slope
	)
	mean := func(name string, x float64) referenceCase {
		return referenceCase{Status: 200, Expect: expected{"/predictions/0/" + name + "/mean": x}}
	}
	refused := func(words string) referenceCase { return referenceCase{Status: 422, Mentions: []string{words}} }
	for _, c := range []struct {
		model, data, rows string
		referenceCase
	}{
		{formula, stores, `{"store":["a"],"price":[5]}`, mean("y", 53)},
		{formula, stores, `{"store":["a"]}`, mean("y", 13)},
		{formula, stores, `{"store":["new"],"price":[5]}`, referenceCase{Status: 200, Expect: expected{"/predictions/0/y/sd": 3.0}}},
		{formula + "; lead = y0 + a[store] - a[rival]; y0 = 0", stores, `{"store":["a"],"rival":["b"],"price":[5]}`, mean("lead", 53-19)},
		{formula, stores, `{"store":["a"],"price":[null]}`, mean("y", 13)},
		{"y ~ Normal(a[store], 0.01); a[store] = b * price + z[store] * (rival == rival); z ~ Normal(0, 5)" + slope, stores, `{"store":["a"],"price":[1]}`, mean("y", 13)},
		{noisy, `{"id":[1,1],"x":[0,0],"y":[0,0]}`, `{"id":[7,7],"x":[2,4]}`, mean("y", 10*3*8.0/9)},
		{"y ~ Normal(b * v_i, 0.01); x ~ Normal(1 + v_i, 0.5); v_i ~ Normal(0, 1)" + slope, readings, `{"x":[4],"y":[null]}`, mean("y", 24)},
		{prior, stores, `{"store":["a"],"price":[1.0]}`, mean("y", 13)},
		{prior, stores, `{"store":["a"],"price":[5]}`, refused("not what it was")},
		// The true value given a reading of 3 has the mean 3 × 4/(4 + 1), and the variance 1/5.
		{noisy, readings, `{"id":[1],"x":[3]}`, mean("y", 24)},
		{noisy, readings, `{"id":[9],"x":[3],"y":[0]}`, referenceCase{Status: 200, Expect: expected{"/predictions/0/y/sd": 10 / math.Sqrt(5)}}},
		{noisy, readings, `{"id":[2]}`, mean("y", 10)},
		{"y ~ Normal(b * v_i, 0.01); x ~ Normal(v_i, 0.5); v_i ~ Normal(0, 1)" + slope, readings, `{"x":[3]}`, mean("y", 24)},
		{"y ~ Normal(b * v_i, 0.01); x ~ Laplace(v_i, 0.5); v_i ~ Normal(0, 1)" + slope, readings, `{"x":[3]}`, refused("both are normal")},
		{"buy ~ Bernoulli(0.5 + 0 * b); amount ~ Normal(b, 0.01); revenue = buy * amount; net = revenue - b" + slope,
			`{"buy":[1,0],"amount":[10,null]}`, `{"buy":[0],"amount":[0]}`, mean("net", -5)},
		{"mode ~ Categorical(softmax(0, b * x))" + slope, `{"mode":["bus","car"],"x":[0,0]}`, `{"x":[0.2]}`, mean("mode[car]", 1/(1+math.Exp(-2)))},
		{"W ~ Binomial(W + L, p); p ~ Beta(1, 1)", `{"W":[6],"L":[3]}`, `{"L":[3]}`, refused(`column "W"`)},
	} {
		c.Name, c.Absolute = c.model+" on "+c.rows, 0.25
		c.check(t, s.post(modelFitPath, modelRequest(t, c.model, c.data, `"predict":{"data":`+c.rows+`}`)))
		stored := encode(t, s.answer(modelFitPath, modelRequest(t, c.model, c.data, `"include":["fit"]`)).at("/fit"))
		c.check(t, s.post("/v1/models/predict", `{"fit":`+stored+`,"data":`+c.rows+`}`))
	}
}

func TestGammaPoissonNeedsNamesOnlyUnderQuap(t *testing.T) {
	s := start(t)
	for law, status := range map[string]int{"dgampois(m, 2)": 422, "dgampois(mu = m, scale = 2)": 200, "GammaPoisson(m, 2)": 200} {
		want := referenceCase{Name: law, Status: status}
		want.check(t, s.post(modelFitPath, modelRequest(t, "y ~ "+law+"; m ~ Gamma(20, 2)", `{"y":[9,12]}`, `"method":"quap"`)))
	}
}

// A stored fit is read as it was when it was made.
func TestAStoredFitKeepsWhatIsNowASlip(t *testing.T) {
	const three = "AAAAAAAACEA=" // one draw
	const fit = `{"format":1,"model":"y ~ Normal(0, v)\nv = s^2\ns ~ Exponential(1)\nw = v * x","columns":["y","x"],"constants":[],` +
		`"statistics":[],"labels":[],"converged":true,"draws":1,"quantities":[{"name":"s","draws":"` + three + `"}]}`
	want := referenceCase{Status: 200, Expect: expected{"/predictions/0/w/mean": 18.0}}
	want.check(t, start(t).post("/v1/models/predict", `{"fit":`+fit+`,"data":{"x":[2]}}`))
}
