package predict_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/modeltest"
	"bayesd/internal/bayes/predict"
)

const drawCount = 20_000

// byName holds draws of quantities, or of what is predicted.
type byName map[string][]float64

// predictions are those of each new row. The draws of each quantity go round and round the values that are given for it.
func predictions(t *testing.T, text, fitted string, values byName, newRows string) []byName {
	t.Helper()
	d := modeltest.Bind(t, text, fitted)
	draws := d.NewDraws(drawCount)
	for q, quantity := range d.Quantities {
		given := values[quantity.Name]
		if given == nil {
			t.Fatalf("the test gives no values for %s", quantity.Name)
		}
		copy(draws[q], slices.Repeat(given, drawCount/len(given)))
	}
	rows, err := predict.NewRows(t.Context(), d.Layout, modeltest.Table(t, newRows))
	if err != nil {
		t.Fatal(err)
	}
	predictor := rows.Predictor(draws, nil, 1)
	all := make([]byName, rows.Count)
	for row := range all {
		predicted, err := predictor.Row(row)
		if err != nil {
			t.Fatal(err)
		}
		all[row] = byName{}
		for i, target := range rows.Targets {
			all[row][target.Name] = predicted[i]
		}
	}
	return all
}

func (p byName) startsWith(t *testing.T, name string, want ...float64) {
	t.Helper()
	if len(p[name]) != drawCount {
		t.Fatalf("%s has %d draws", name, len(p[name]))
	}
	if got := p[name][:len(want)]; !(floats.Distance(got, want, 1) <= 1e-12) {
		t.Errorf("%s starts with %v, want %v", name, got, want)
	}
}

// hasMoments allows four standard errors of the mean. For tails like these, that is no fewer of the sd.
func (p byName) hasMoments(t *testing.T, name string, mean, sd float64) {
	t.Helper()
	gotMean, gotSD := stat.MeanStdDev(p[name], nil)
	tolerance := 4 * sd / math.Sqrt(drawCount)
	if !(math.Abs(gotMean-mean) <= tolerance && math.Abs(gotSD-sd) <= tolerance) {
		t.Errorf("%s has mean %v and sd %v, want %v and %v", name, gotMean, gotSD, mean, sd)
	}
}

func TestNewRows(t *testing.T) {
	const text = "y ~ Poisson(rate); log(rate) = a + b * x; a ~ Normal(0, 1); b ~ Normal(0, 1)"
	rows := predictions(t, text, `{"y": [1, 2], "x": [0, 1]}`, byName{"a": {1, 2}, "b": {0.5, -0.25}}, `{"x": [0, 4]}`)
	rows[0].startsWith(t, "rate", math.E, math.Exp(2))
	rows[1].startsWith(t, "rate", math.Exp(3), math.E)

	// The variance is the mean of the rates plus their variance.
	mean, halfGap := (math.Exp(3)+math.E)/2, (math.Exp(3)-math.E)/2
	rows[1].hasMoments(t, "y", mean, math.Sqrt(mean+halfGap*halfGap))
}

func TestANewGroupIsTheSameInAllItsRows(t *testing.T) {
	const text = "y ~ Normal(m, 4); m = a[g] + x; a[g] ~ Normal(mu, tau); mu ~ Normal(0, 1); tau ~ Exponential(1)"
	rows := predictions(t, text, `{"y": [1, 2], "x": [0, 1], "g": ["p", "q"]}`,
		byName{"a[p]": {1, 2}, "a[q]": {5, 6}, "mu": {10}, "tau": {3}},
		`{"g": ["new", "q", "other", "new"], "x": [0, 1, 0, 0]}`)
	rows[1].startsWith(t, "m", 6, 7)
	rows[0].hasMoments(t, "m", 10, 3)
	rows[0].hasMoments(t, "y", 10, 5)
	rows[3].startsWith(t, "m", rows[0]["m"][:10]...)

	// Two rows of a group share 3² of their variance of 5², and rows of different groups none.
	for row, want := range map[int]float64{3: 9.0 / 25, 2: 0} {
		if got := stat.Correlation(rows[0]["y"], rows[row]["y"], nil); !(math.Abs(got-want) <= 4/math.Sqrt(drawCount)) {
			t.Errorf("rows 0 and %d have a correlation of %v, want %v", row, got, want)
		}
	}
}

func TestStatisticsAndConstantsAreThoseOfTheFittedData(t *testing.T) {
	const text = "y ~ Normal(m, 1); m = b * standardize(x) + center(x) + shift; b ~ Normal(0, 1)"
	const fitted = `{"y": [1, 2, 3], "x": [2, 4, 6], "shift": 100}` // x has mean 4 and sd 2
	rows := predictions(t, text, fitted, byName{"b": {1, -2}}, `{"x": [10, 20]}`)
	rows[0].startsWith(t, "m", 3+6+100, -6+6+100)
	rows[1].startsWith(t, "m", 8+16+100, -16+16+100)
	predictions(t, text, fitted, byName{"b": {1}}, `{"x": [10], "shift": 0}`)[0].startsWith(t, "m", 3+6)
}

func TestAPredictorIsSimulatedOnlyIfItIsAbsent(t *testing.T) {
	const text = "y ~ Normal(b * x, 8); x ~ Normal(a * w, 3); a ~ Normal(0, 1); b ~ Normal(0, 1)"
	const fitted = `{"y": [1, 2], "x": [0, 1], "w": [1, 2]}`
	values := byName{"a": {5}, "b": {2}}
	absent := predictions(t, text, fitted, values, `{"w": [2]}`)[0]
	absent.hasMoments(t, "x", 10, 3)
	absent.hasMoments(t, "y", 20, 10)
	predictions(t, text, fitted, values, `{"w": [2], "x": [-1]}`)[0].hasMoments(t, "y", -2, 8)
}

func TestTruncationBindsPredictionsAndCensoringDoesNot(t *testing.T) {
	const text = "y ~ Censored(Truncated(Normal(m, 2), lower = floor), right = lost); m ~ Normal(0, 1)"
	row := predictions(t, text, `{"y": [1, 2], "floor": [0, 0], "lost": [0, 1]}`, byName{"m": {3}}, `{"floor": [3]}`)[0]
	row.hasMoments(t, "y", 3+2*math.Sqrt(2/math.Pi), 2*math.Sqrt(1-2/math.Pi)) // a half normal
	if least := slices.Min(row["y"]); !(least >= 3) {
		t.Errorf("y is %v, below its bound", least)
	}
}
