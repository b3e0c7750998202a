package integration

import (
	"fmt"
	"math"
	"testing"
)

func (r reply) within(t *testing.T, pointer string, want, tolerance float64) {
	t.Helper()
	if got, _ := r.at(pointer).(float64); !(math.Abs(got-want) <= tolerance) || r.at(pointer) == (missing{}) {
		t.Errorf("%s is %v, want %v ± %v", pointer, r.at(pointer), want, tolerance)
	}
}

// hasMoments allows five standard errors at 1,000 effective draws.
func (r reply) hasMoments(t *testing.T, pointer string, mean, sd float64) {
	t.Helper()
	r.within(t, pointer+"/mean", mean, 5*sd/math.Sqrt(1000))
	r.within(t, pointer+"/sd", sd, 5*sd/math.Sqrt(2000))
}

// Each correlation is Beta(η − 1 + K/2) on (−1, 1), whose variance is 1/(2η + K − 1).
func TestTheMarginalsOfLKJ(t *testing.T) {
	s := start(t)
	for size, members := range map[int]string{2: "a, b", 3: "a, b, d", 4: "a, b, d, e"} {
		for _, method := range []string{"auto", "nuts"} {
			got := s.answer(fitRoute, modelRequest(t, "c("+members+") ~ MultiNormal(1, R, 2); R ~ LKJcorr(1.5)", "", `"method":"`+method+`"`))
			got.hasMoments(t, "/summary/b", 1, 2)
			for i := 1; i < size; i++ {
				for j := i + 1; j <= size; j++ {
					got.hasMoments(t, fmt.Sprintf("/summary/R[%d,%d]", i, j), 0, 1/math.Sqrt(float64(size+2)))
				}
			}
		}
	}
}

func TestDirichletSharesMatchTheirConjugateAnswer(t *testing.T) {
	got := start(t).answer(fitRoute, modelRequest(t, "k ~ Categorical(p); p ~ Dirichlet(c(1, 2, 3))", `{"k":[1,1,1,2,null,1,3]}`, `"predict":{"data":{"row":[1]}}`))
	for k, share := range []float64{5.0 / 12, 3.0 / 12, 4.0 / 12} {
		got.hasMoments(t, fmt.Sprintf("/summary/p[%d]", k+1), share, math.Sqrt(share*(1-share)/13))
	}
	got.hasMoments(t, "/predictions/0/k", 23.0/12, math.Sqrt(53.0/12-23.0*23/144))
}

func TestANewGroupHasCorrelatedEffects(t *testing.T) {
	got := start(t).answer(fitRoute, modelRequest(t, "y ~ Normal(mu, 1); mu = a[g] + b[g] * x; c(a, b)[g] ~ MultiNormal(c(m, 2), -0.8, c(1, 3)); m ~ Normal(5, 0.001)",
		`{"y":[5,7],"x":[0,1],"g":["n","n"]}`, `"predict":{"data":{"x":[1,-1],"g":["new","new"]}}`))
	got.hasMoments(t, "/predictions/0/mu", 7, math.Sqrt(10-4.8))
	got.hasMoments(t, "/predictions/1/mu", 3, math.Sqrt(10+4.8))
}

func TestImputedAndMismeasuredValues(t *testing.T) {
	const data = `{"y":[0,4,1,2],"x":[-1,null,0,1],"seen":[1,2,0,0],"id":[1,2,3,4]}`
	s := start(t)
	// The intercept is all but known, so each answer is a product of normals. The present x have mean 0 and sd 1.
	for _, model := range []string{"y ~ Normal(a + x, 1)", "y ~ Normal(a + standardize(x), 1)", "y ~ Normal(a + w / 2, 1); w = 2 * x"} {
		s.answer(fitRoute, modelRequest(t, model+"; x ~ Normal(0, 1); a ~ Normal(0, 0.001)", data)).hasMoments(t, "/summary/x[2]", 2, math.Sqrt(0.5))
	}
	s.answer(fitRoute, modelRequest(t, "y ~ Normal(truth[id], 1); seen ~ Normal(truth[id], 0.5); truth[id] ~ Normal(0, 1)", data)).
		hasMoments(t, "/summary/truth[2]", 2, math.Sqrt(1.0/6))
}

func TestCheckGuessesTheColumnsOfLists(t *testing.T) {
	s := start(t)
	for model, columns := range map[string]int{
		"k ~ OrderedLogit(b * x, cut); cut ~ Normal(0, 1); b ~ Normal(0, 1)":                                    2,
		"k ~ Categorical(p); p ~ Dirichlet(c(1, 1))":                                                            1,
		"y ~ Normal(a[g] + b[g] * x, 1); c(a, b)[g] ~ MultiNormal(0, R, s); R ~ LKJcorr(2); s ~ Exponential(1)": 3,
		"y ~ Normal(b * standardize(x), 1); x ~ Normal(m, 1); m ~ Normal(0, 1); b ~ Normal(0, 1)":               2,
	} {
		if got := decodeAt[[]string](t, s.answer("/v1/models/check", modelRequest(t, model, "")), "/columns_needed"); len(got) != columns {
			t.Errorf("%s needs %v, want %d columns", model, got, columns)
		}
	}
}
