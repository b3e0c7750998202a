package draft_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/draft"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/table"
)

func fit(t *testing.T, data *table.Table, r draft.Regression) *bayes.Result {
	t.Helper()
	written, err := draft.Write(t.Context(), data, r)
	if err != nil {
		t.Fatal(err)
	}
	result, err := bayes.Fit(t.Context(), bayes.Request{Model: written.Model, Data: data, Settings: bayes.DefaultSettings()})
	if err != nil || !result.Diagnostics.Converged {
		t.Fatalf("%v, or no convergence, for\n%s", err, written.Model)
	}
	return result
}

func summaryOf(t *testing.T, r *bayes.Result, name string) summary.Summary {
	t.Helper()
	i := slices.IndexFunc(r.Summary, func(e summary.Entry) bool { return e.Name == name })
	if i < 0 {
		t.Fatalf("no %s in\n%s", name, r.Design.Model.Understood())
	}
	return r.Summary[i].Summary
}

func repeat[T any](rows int, value func(row int) T) (values []T) {
	for row := range rows {
		values = append(values, value(row))
	}
	return values
}

func TestThePriorsLeaveLeastSquaresAloneInAnyUnits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, unit := range []struct{ x, y float64 }{{1, 1}, {1e-7, 1e9}, {1e12, -1e-5}} {
		x := repeat(60, func(int) float64 { return unit.x * (2000 + 10*rng.NormFloat64()) })
		y := repeat(60, func(i int) float64 { return unit.y * (x[i]/unit.x + 5*rng.NormFloat64()) })
		_, slope := stat.LinearRegression(x, y, nil, false)
		result := fit(t, table.New(table.FromNumbers("x", x), table.FromNumbers("y", y)),
			draft.Regression{Outcome: "y", Predictors: []string{"x"}})
		if b := summaryOf(t, result, "b_x"); !(math.Abs(b.Mean-slope) <= 0.1*b.SD) {
			t.Errorf("%v: slope %v ± %v, but least squares give %v", unit, b.Mean, b.SD, slope)
		}
	}
}

func TestEachFamilyRecoversItsEffects(t *testing.T) {
	const rows = 600
	rng := rand.New(rand.NewPCG(3, 4))
	x := repeat(rows, func(int) float64 { return rng.NormFloat64() })
	site := repeat(8, func(int) float64 { return 0.4 * rng.NormFloat64() })
	linear := func(i int) float64 { return 0.7*x[i] + 0.5*float64(i%3/2) + site[i%8] }
	happened := repeat(rows, func(i int) int { return int(distuv.Bernoulli{P: 1 / (1 + math.Exp(-linear(i))), Src: rng}.Rand()) })
	gapped, answers := slices.Clone(x), repeat(rows, func(i int) string { return []string{"no", "yes"}[happened[i]] })
	gapped[5], answers[7] = math.NaN(), ""
	data := table.New(
		table.FromNumbers("x", gapped),
		table.FromLabels("arm", repeat(rows, func(i int) string { return []string{"a", "b", "c"}[i%3] })),
		table.FromLabels("site", repeat(rows, func(i int) string { return fmt.Sprint("site ", i%8) })),
		table.FromNumbers("size", repeat(rows, func(i int) float64 { return linear(i) + rng.NormFloat64() })),
		table.FromNumbers("calls", repeat(rows, func(i int) float64 {
			return distuv.Poisson{Lambda: math.Exp(1 + linear(i)), Src: rng}.Rand()
		})),
		table.FromNumbers("flag", repeat(rows, func(i int) float64 { return float64(happened[i]) })),
		table.FromNumbers("code", repeat(rows, func(i int) float64 { return float64(1 + happened[i]) })),
		table.FromLabels("answer", answers),
	)
	for outcome, family := range map[string]draft.Family{
		"size": "", "calls": draft.Count, "flag": "", "code": draft.Binary, "answer": "",
	} {
		result := fit(t, data, draft.Regression{Outcome: outcome, Predictors: []string{"x", "arm", "site"}, Family: family})
		for name, truth := range map[string]float64{"b_x": 0.7, "b_arm[b]": 0, "b_arm[c]": 0.5} {
			if b := summaryOf(t, result, name); !(math.Abs(b.Mean-truth) <= 3*b.SD && b.SD <= 0.3) {
				t.Errorf("%s: %s is %v ± %v, not %v", outcome, name, b.Mean, b.SD, truth)
			}
		}
	}
}

// No name may break out of its quotes, or be taken for one of the draft's own.
func TestAnyNamesMakeTheSameModel(t *testing.T) {
	names := []string{
		"a", "MU", "sigma", "b_a", "i", "x_i", "pi", "Normal", "2020", ".5", "a b", "`; z ~ \\", `"#`, "<img onerror=x>", "身長", "%",
	}
	for i, name := range names {
		x, g := names[(i+1)%len(names)], names[(i+2)%len(names)]
		data := table.New(table.FromNumbers(name, []float64{1, 3, 2, 5}), table.FromNumbers(x, []float64{1, 2, 3, 4}),
			table.FromLabels(g, []string{"!" + name, "~" + x, "!" + name, "~" + x}))
		written, err := draft.Write(t.Context(), data, draft.Regression{Outcome: name, Predictors: []string{x, g}})
		if err != nil {
			t.Fatal(err)
		}
		reading, err := bayes.Check(t.Context(), written.Model, data)
		if err != nil || len(reading.Parameters) != 4 || !slices.Equal(reading.Outcomes, []string{name}) || reading.Warnings != nil {
			t.Errorf("%v, %+v for\n%s", err, reading, written.Model)
		}
	}
}

func TestRefusals(t *testing.T) {
	const csv = "y,g,same,odd,\"two\nlines\",price\n1.5,a,1,1,1,$1\n2,b,1,lots,2,TBD\n4,c,1,3,3,$3\n"
	data, err := table.Read(t.Context(), []byte(csv), "/data")
	if err != nil {
		t.Fatal(err)
	}
	for says, r := range map[string]draft.Regression{
		`did you mean "y"`:        {Outcome: "Y"},
		"3 different values":      {Outcome: "g", Family: draft.Binary},
		"nothing to predict":      {Outcome: "g"},
		`never holds "d"`:         {Outcome: "g", Event: "d"},
		"only a binary outcome":   {Outcome: "y", Family: draft.Count, Event: "2"},
		"told from noise":         {Outcome: "same", Groups: []string{"y"}},
		"holds labels":            {Outcome: "g", Family: draft.Continuous},
		"must be a whole number":  {Outcome: "y", Family: draft.Count},
		"a label of its own":      {Outcome: "y", Predictors: []string{"g"}},
		"does not vary":           {Outcome: "y", Predictors: []string{"same"}},
		`"lots" is not a number`:  {Outcome: "y", Predictors: []string{"odd"}},
		`"TBD" is not a number`:   {Outcome: "y", Predictors: []string{"price"}},
		"line break":              {Outcome: "y", Predictors: []string{"two\nlines"}},
		"is in the model already": {Outcome: "y", Predictors: []string{"y"}},
	} {
		if _, err := draft.Write(t.Context(), data, r); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%v: %v", r, err)
		}
	}
}
