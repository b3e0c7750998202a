package integration

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/portable"
)

const (
	fitRoute     = "/v1/models/fit"
	predictRoute = "/v1/models/predict"
)

// storedIn is a fit as the first release with that format wrote it. Never regenerate one: every release must predict from it.
func storedIn(t testing.TB, format int) (text string, fit portable.Fit) {
	t.Helper()
	stored, err := os.ReadFile(fmt.Sprintf("testdata/fit-format-%d.json", format))
	if err == nil {
		err = json.Unmarshal(stored, &fit)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(stored), fit
}

func predictRequest(fit, data string) string { return `{"fit":` + fit + `,"data":` + data + `}` }

func drawsByName(t *testing.T, quantities []portable.Quantity) map[string][]float64 {
	t.Helper()
	byName := map[string][]float64{}
	for _, q := range quantities {
		raw, err := base64.StdEncoding.DecodeString(q.Draws)
		byName[q.Name] = make([]float64, len(raw)/8)
		if _, short := binary.Decode(raw, binary.LittleEndian, byName[q.Name]); err != nil || short != nil {
			t.Fatal(q.Name, err, short)
		}
	}
	return byName
}

// In the last of three days, the panel a had y = 9 and an x of 1, 2 and 4. Its level hardly moves.
func TestAFitOfTheSecondFormatStillForecasts(t *testing.T) {
	text, fit := storedIn(t, 2)
	draws := drawsByName(t, slices.Concat(fit.Quantities, fit.Carried))
	var want []float64
	for i, h := range draws["h"] {
		stock := 2 + h*(4+h*(2+h))
		want = append(want, 9*h+stock+draws["level[a,2026-01-03]"][i]+draws["f[2]"][i]+draws["z[a]"][i]+4*math.Exp(-3*h))
	}
	got := start(t).answer(predictRoute, predictRequest(text, `{"g":["a"],"day":["2026-01-04"],"x":[2]}`))
	got.within(t, "/predictions/0/m/mean", stat.Mean(want, nil), 1e-3)
}

func TestAFitOfTheFirstFormatStillPredicts(t *testing.T) {
	text, fit := storedIn(t, 1)
	means := map[string]float64{}
	for name, draws := range drawsByName(t, fit.Quantities) {
		means[name] = stat.Mean(draws, nil)
	}
	slope := means["b"] / math.Sqrt(3.5) // x was 1, …, 6
	got := start(t).answer(predictRoute, predictRequest(text, `{"x":[10,0,3.5],"site":["New York","south","Oslo"]}`))
	got.within(t, "/predictions/0/mu/mean", means["a[New York]"]+slope*6.5+2.5, 1e-12)
	got.within(t, "/predictions/1/mu/mean", means["a[south]"]-slope*3.5+means["lift"]+2.5, 1e-12)
	got.within(t, "/predictions/2/mu/mean", means["a_bar"]+2.5, 5*means["tau"]/math.Sqrt(float64(fit.Draws)))
	if !got.mentions("new_groups") || !got.mentions("not_converged") {
		t.Errorf("warnings %v", got.at("/warnings"))
	}
}

func TestAFitWithNoStylesTakesPointsForDecimals(t *testing.T) {
	s := start(t)
	text, _ := storedIn(t, 1)
	want := s.answer(predictRoute, predictRequest(text, `{"x":[1.125,15],"site":["south","south"]}`))
	body, contentType := formOf(t, "fit", text, "data", "x,site\n1.125,south\n15,south")
	s.postAs(predictRoute, body, contentType).within(t, "/predictions/0/mu/mean", decodeAt[float64](t, want, "/predictions/0/mu/mean"), 1e-12)
}

func TestAStoredFitPredictsAsTheFitDid(t *testing.T) {
	const (
		data = `{"y":[1.5,2.25,3,2,4,3],"k":[1,3,2,4,1,2],"x":[0,1,2,3,4,7],"gappy":[1,null,0,2,5,3],"g":["n","s","w","n","s","w"],
			"code":["007","7","x","007","7","x"],"home":"s","agent":"007","x0":2}`
		rows = `{"x":[1,9],"gappy":[0,1],"g":["s","new"],"code":["007","7"]}`
	)
	s := start(t)
	for _, model := range []string{
		"y ~ Normal(mu, 1); mu = b * standardize(x) + center(log1p(x)) / x0 + (g == home)",
		"y ~ Normal(mu, 1); mu = b + 10 * (code == agent)",
		"z = standardize(y); z ~ Normal(a[g] + b, 1); a ~ Normal(0, tau); tau ~ Cauchy(0, 1)",
		"y ~ Normal(a[g] + d[g] * x, 1); c(a, d)[g] ~ MultiNormal(c(b, 0), R, tau); R ~ LKJcorr(2); tau ~ Exponential(1)",
		"k ~ OrderedLogit(b * x, cut); cut ~ Normal(0, 1.5)",
		"k ~ Categorical(p); p ~ Dirichlet(c(1, 1, 1, 1)); y ~ Normal(b, 1)",
		"y ~ Normal(b * standardize(gappy), 1); gappy ~ Normal(0, 3)",
	} {
		fitted := s.answer(fitRoute, modelRequest(t, model+"; b ~ Normal(0, 1)", data, `"chains":1,"draws":50,"include":["fit"],"predict":{"data":`+rows+`}`))
		stored := encode(t, fitted.at("/fit"))
		got := s.answer(predictRoute, predictRequest(stored, rows))
		if encode(t, got.at("/predictions")) != encode(t, fitted.at("/predictions")) {
			t.Errorf("%s: the predictions differ", model)
		}
		if strings.Contains(stored, "gappy[2]") {
			t.Errorf("%s: the fit holds a row's imputed value", model)
		}
	}
}

func TestAlteredFitsAreRefused(t *testing.T) {
	altered := func(fit portable.Fit, alter func(*portable.Fit)) string {
		fit.Quantities = slices.Clone(fit.Quantities)
		alter(&fit)
		return predictRequest(encode(t, fit), `{"x":1,"site":"north"}`)
	}
	_, first := storedIn(t, 1)
	ordered := decodeAt[portable.Fit](t, start(t).answer(fitRoute,
		modelRequest(t, "k ~ OrderedLogit(0, cut); cut ~ Normal(0, 1)", `{"k":[1,2,3]}`, `"chains":1,"draws":20,"include":["fit"]`)), "/fit")
	const spline = "y ~ Normal(f[x], 1); f[x] ~ Spline(1)"
	curve := decodeAt[portable.Fit](t, start(t).answer(fitRoute,
		modelRequest(t, spline, `{"x":[2,3],"y":[1,2]}`, `"chains":1,"draws":20,"include":["fit"]`)), "/fit")
	notNumbers := base64.StdEncoding.EncodeToString(slices.Repeat([]byte{0xff}, 8*first.Draws))
	checkRefusals(t, []refusal{
		{predictRoute, predictRequest(`{"format":3,"packed":"…"}`, `{"x":1}`), 422, "/fit/format", "newer release"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Draws = 64_000_000 }), 422, "/fit/quantities", "cut short"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Draws = 1 << 61 }), 422, "/fit/draws", ""},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Quantities = nil }), 422, "/fit/quantities", "no draws"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Quantities = f.Quantities[1:] }), 422, "/fit/quantities", "no valid draws"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Quantities[1] = f.Quantities[0] }), 422, "/fit/quantities", "once"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Quantities[0].Draws = "?" }), 422, "/fit/quantities", "base64"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Quantities[0].Draws = notNumbers }), 422, "/fit/quantities", "no valid draws"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Labels = nil }), 422, "/fit/labels", "do not suit"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Statistics = nil }), 422, "/fit/statistics", "mean(x)"},
		{predictRoute, altered(first, func(f *portable.Fit) {
			f.Statistics = []portable.Statistic{{Of: "mean(x)"}, {Of: "sd(x)", Value: -1}}
		}), 422, "/fit/statistics", "sd(x)"},
		{predictRoute, altered(first, func(f *portable.Fit) { f.Model = "y ~" }), 422, "/fit/model", "line 1"},
		{predictRoute, altered(curve, func(f *portable.Fit) { f.Places[0].Points[0] = []float64{-1e308, 1e308} }), 422, "/fit/places", "far apart"},
		{fitRoute, modelRequest(t, spline, `{"x":[-1e308,1e308],"y":[1,2]}`), 422, "/model", "far apart"},
		{predictRoute, altered(ordered, func(f *portable.Fit) {
			f.Quantities[0].Draws, f.Quantities[1].Draws = f.Quantities[1].Draws, f.Quantities[0].Draws
		}), 422, "/fit/quantities", "order"},
	})
}

func BenchmarkScoreOneRow(b *testing.B) {
	fitted := start(b).answer(fitRoute, `{"model":"y ~ Normal(mu, s); mu = a + b * standardize(x); a ~ Normal(0, 5); b ~ Normal(0, 5); s ~ Exponential(1)",
		"data":{"y":[1,3,2,5,4,7],"x":[1,2,3,4,5,6]},"include":["fit"]}`)
	benchmarkPost(b, predictRoute, predictRequest(encode(b, fitted.at("/fit")), `{"x":[7]}`))
}
