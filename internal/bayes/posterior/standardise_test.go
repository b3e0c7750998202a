package posterior

import (
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/table"
)

// schools has 6 schools of 3 classes of 4 pupils.
func schools(rng *rand.Rand) *table.Table {
	columns := map[string][]float64{}
	for i := range 72 {
		for name, x := range (values{"pupil": float64(i), "class": float64(i / 4), "school": float64(i / 12)}) {
			columns[name] = append(columns[name], x)
		}
		for _, name := range []string{"x", "y", "y2"} {
			columns[name] = append(columns[name], 4+rng.NormFloat64())
		}
	}
	var list []*table.Column
	for name, numbers := range columns {
		list = append(list, table.FromNumbers(name, numbers))
	}
	return table.New(list...)
}

// Where a hierarchy is normal, its coordinates z are independent standard normals whatever the other parameters are, so the
// gradient in them is −z. A bound that is never near leaves a likelihood normal, but hides that, so that it has to be tuned.
func TestNormalHierarchiesBecomeStandardNormals(t *testing.T) {
	const scales = "; t1 ~ Exponential(1); t2 ~ Exponential(1); m ~ Normal(0, 5)"
	const exact, tuned = "y ~ Normal(mu, s); s ~ Exponential(1); mu = ", "y ~ Truncated(Normal(mu, 0.7), lower = -500); mu = "
	means := map[string]string{
		"independent slopes": "m + u[class] + w[class] * x; u ~ Normal(0, t1); w ~ Normal(1, t2)",
		"correlated slopes": "u[class] + w[class] * x + q[class] * y2; " +
			"c(u, w, q)[class] ~ MultiNormal(c(m, 1, 0), R, c(t1, t2, 2)); R ~ LKJcorr(2)",
		"nested":        "m + w[class] + u[school]; w ~ Normal(0, t2); u ~ Normal(0, t1)",
		"nested priors": "w[class]; w[class] ~ Normal(1 + u[school] / 2, t2); u[school] ~ Normal(m, t1)",
		"slopes at 2 levels": "m * x + u[school] + v[school] * x + w[class] * x + e[pupil]; u ~ Normal(0, t1); " +
			"v ~ Normal(0, t2); w ~ Normal(0, t2); e ~ Normal(0, 1)",
	}
	models := map[string]string{
		"a factor":             "y ~ Normal(m + t1 * f[pupil], t2); y2 ~ LogNormal(l * f[pupil], 1); l ~ Normal(0, 1); f ~ Normal(0, 1)",
		"standardised by hand": "y ~ Normal(m + t1 * z[school], t2); z ~ Normal(0, 1)",
	}
	for name, mean := range means {
		models[name], models[name+", tuned"] = exact+mean, tuned+mean
	}

	for name, text := range models {
		rng := rand.New(rand.NewPCG(1, 1))
		data := schools(rng)
		posterior := bailout.Must(Compile(bind(t, text+scales, data), ForSampling))
		target := posterior.NewTarget()
		x, gradient := make([]float64, posterior.Dimension), make([]float64, posterior.Dimension)
		for round := range 4 {
			for j := range x {
				x[j] = rng.NormFloat64()
			}
			if round == 0 {
				target.Tune(x, nil, target)
			}
			target.Gradient(x, gradient)
			checked := 0
			for j, s := range posterior.Supports() {
				if !s.Standardised {
					continue
				}
				checked++
				if !(math.Abs(gradient[j]+x[j]) < 1e-4) {
					t.Fatalf("%s: the gradient at %v is %v", name, x[j], gradient[j])
				}
			}
			if checked == 0 {
				t.Fatalf("%s: nothing is standardised", name)
			}
		}
	}
}
