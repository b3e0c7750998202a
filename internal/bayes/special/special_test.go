package special

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

func values(v ...float64) []float64 { return v }

func near(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*math.Abs(want)
}

// functions adapts each function to the rows that testdata/reference.py writes.
var functions = map[string]func(v []float64) []float64{
	"StirlingError": func(v []float64) []float64 { return values(StirlingError(v[0])) },
	"LogGammaRatio": func(v []float64) []float64 { return values(LogGammaRatio(v[0], v[1])) },
	"LogBeta":       func(v []float64) []float64 { return values(LogBeta(v[0], v[1])) },
	"Deviance":      func(v []float64) []float64 { return values(Deviance(v[0], v[1], v[0]-v[1])) },
	"GammaTails":    func(v []float64) []float64 { return values(GammaTails(v[0], v[1])) },
	"BetaTails":     func(v []float64) []float64 { return values(BetaTails(v[0], v[1], v[2], 1-v[2])) },
	"NormalInverse": func(v []float64) []float64 { return values(NormalInverse(v[0], 1-v[0])) },
}

func TestAgainstMpmath(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var rows []struct {
		Function          string
		Arguments, Values []float64
	}
	if err := json.Unmarshal(text, &rows); err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		for i, got := range functions[row.Function](row.Arguments) {
			if !near(got, row.Values[i], 1e-12) {
				t.Errorf("%s%v: result %d is %v, want %v", row.Function, row.Arguments, i, got, row.Values[i])
			}
		}
	}
}

func logUniform(rng *rand.Rand, least, greatest float64) float64 {
	return least * math.Pow(greatest/least, rng.Float64())
}

// checkInverse checks that a tail, as a function of x > 0, crosses its target at root.
func checkInverse(t *testing.T, shapes []float64, target, root float64, tail func(x float64) float64) {
	t.Helper()
	before := tail(min(root*(1-1e-14), 1e300))
	after := tail(max(root*(1+1e-14), 1e-300))
	if root < 1e-300 {
		before = tail(0)
	}
	if !(min(before, after) <= target*(1+1e-11) && max(before, after) >= target*(1-1e-11)) {
		t.Errorf("shapes %v: at %v the tail goes from %v to %v, want %v", shapes, root, before, after, target)
	}
}

func TestInversesInvert(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		a := logUniform(rng, 1e-3, logUniform(rng, 1, 1e15))
		b := logUniform(rng, 1e-3, logUniform(rng, 1, 1e15))
		p := math.Exp(-logUniform(rng, math.Ln2, 690))
		checkInverse(t, values(a), p, GammaInverse(a, p, 1-p), func(x float64) float64 {
			lower, _ := GammaTails(a, x)
			return lower
		})
		checkInverse(t, values(a), p, GammaInverse(a, 1-p, p), func(x float64) float64 {
			_, upper := GammaTails(a, x)
			return upper
		})
		x, y := BetaInverse(a, b, 1-p, p)
		checkInverse(t, values(a, b), p, x/y, func(odds float64) float64 {
			x, y := FromOdds(odds)
			_, upper := BetaTails(a, b, x, y)
			return upper
		})
	}
}

func TestExtremeShapesGiveProbabilities(t *testing.T) {
	extremes := values(1e-300, 1e-30, 0.5, 1, 70, 1e30, 1e300)
	check := func(arguments, tails []float64) {
		if !(tails[0] >= 0 && tails[1] >= 0 && near(tails[0]+tails[1], 1, 1e-15)) {
			t.Errorf("the tails at %v are %v", arguments, tails)
		}
	}
	for _, a := range extremes {
		for _, v := range extremes {
			check(values(a, v), values(GammaTails(a, v)))
			x, y := FromOdds(v)
			for _, b := range extremes {
				check(values(a, b, x, y), values(BetaTails(a, b, x, y)))
				check(values(a, b), values(BetaInverse(a, b, x, y)))
			}
		}
	}
}

func TestInvalidArgumentsGiveNaN(t *testing.T) {
	for _, bad := range values(math.NaN(), -1, math.Inf(-1)) {
		results := values(GammaInverse(bad, 0.5, 0.5), GammaInverse(2, bad, 1-bad), NormalInverse(bad, 1-bad), LogBeta(bad, 2))
		results = append(results, values(GammaTails(bad, 1))...)
		results = append(results, values(BetaTails(2, bad, 0.5, 0.5))...)
		results = append(results, values(BetaInverse(2, 3, bad, 1-bad))...)
		for i, got := range results {
			if !math.IsNaN(got) {
				t.Errorf("result %d for %v is %v", i, bad, got)
			}
		}
	}
}

func TestFindRootNeedsOnlySigns(t *testing.T) {
	for _, want := range values(1e-200, 0.7, 1e200) {
		got := FindRoot(math.NaN(), func(x float64) Residual { return Residual{Value: math.Copysign(1, x-want)} })
		if !near(got, want, 1e-15) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
