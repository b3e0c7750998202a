package integration

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const svg = "image/svg+xml"

var notANumber = regexp.MustCompile(`NaN|[+-]Inf`)

// wordsOf requires a well-formed picture of nothing but shapes and text, and returns that text.
func wordsOf(t *testing.T, got reply) string {
	t.Helper()
	if got.status != http.StatusOK {
		t.Fatalf("status %d: %.300s", got.status, got.body)
	}
	var words []string
	for decoder := xml.NewDecoder(bytes.NewReader(got.body)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return strings.Join(words, "\n")
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "g", "path", "text"}, token.Name.Local) {
				t.Errorf("an element %s", token.Name.Local)
			}
			for _, attribute := range token.Attr {
				if notANumber.MatchString(attribute.Value) {
					t.Errorf("%s is %.200s", attribute.Name.Local, attribute.Value)
				}
			}
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); text != "" {
				words = append(words, text)
			}
		}
	}
}

func TestPlotsSurviveExtremeNumbers(t *testing.T) {
	if testing.Short() {
		t.Skip("some extreme requests take seconds")
	}
	for path, example := range exampleRequests(t) {
		if spec().Paths.Value(path).Post.Responses.Status(http.StatusOK).Value.Content.Get(svg) == nil {
			continue
		}
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			s, rng := start(t), rand.New(rand.NewPCG(1, 3))
			legend := "% interval"
			if strings.HasPrefix(path, "/v1/plan/") {
				legend = "planned"
			} else if path == compareModelsRoute {
				legend = "standard error"
			}
			requireText(t, wordsOf(t, s.accepting(svg, path, example)), legend)
			for range 20 {
				request := extreme(rng, example)
				if got := s.accepting(svg, path, request); got.status != http.StatusUnprocessableEntity && got.status != http.StatusRequestEntityTooLarge {
					t.Log(request)
					wordsOf(t, got)
				}
			}
		})
	}
}

const (
	dosed     = "y ~ Bernoulli(p); logit(p) = a[g] + b * x; a[g] ~ Normal(0, 2); b ~ Normal(0, 2)"
	dosedData = `{"y":[0,0,1,0,1,1],"x":[-2,-1.5,0,1,2,3],"g":["<img onerror=x>\u0001&","<img onerror=x>\u0001&","<img onerror=x>\u0001&","<img onerror=x>\u0001&","b","b"]}`
)

func TestPlotsOfAFit(t *testing.T) {
	s := start(t)
	for options, wanted := range map[string][]string{
		`"seed":1`:        {"a[<img onerror=x>", "a[b]", "median"},
		`"plot":"trace"`:  {"chain 4", "3 of 3 quantities"},
		`"plot":"checks"`: {"mean of y", "observed"},
		`"predictor":"x"`: {"fitted mean", "holds g = <img onerror=x>", "\n1.0\n"},
		`"draws":20`:      {"did NOT converge", "Warning: "},
	} {
		requireText(t, wordsOf(t, s.accepting(svg, fitRoute, modelRequest(t, dosed, dosedData, options))), wanted...)
	}
}

// The prior is about 1, and the data alone say counts ÷ 100.
func TestAPlotReachesAPriorAndLikelihoodThatDisagree(t *testing.T) {
	s := start(t)
	for counts, wanted := range map[string][]string{"600": {"\n1\n", "\n6\n"}, "60000": {"peak lies outside"}} {
		request := `{"prior":{"shape":100,"rate":100},"data":{"exposures":100,"counts":` + counts + `}}`
		requireText(t, wordsOf(t, s.accepting(svg, poisson, request)), wanted...)
	}
}

func TestQuantitiesInOtherUnitsGetTheirOwnAxes(t *testing.T) {
	s := start(t)
	for model, panels := range map[string]int{
		"a ~ Normal(0, 1); b ~ Normal(2, 3); c ~ Exponential(1)":       1,
		"a ~ Normal(4000, 50); b ~ Normal(0, 0.1); c ~ Normal(0, 0.2)": 2,
	} {
		if got := strings.Count(wordsOf(t, s.accepting(svg, fitRoute, modelRequest(t, model, "{}"))), "value"); got != panels {
			t.Errorf("%s has %d panels", model, got)
		}
	}
}

func TestPlotsTellWhatTheyShow(t *testing.T) {
	s := start(t)
	requireText(t, wordsOf(t, s.accepting(svg, fitRoute, modelRequest(t, "x ~ Censored(Normal(b * y, 1), right = y); b ~ Normal(0, 1)", dosedData, `"predictor":"y"`))),
		"censored: only a bound")
	groups := `{"y":[1,2,3,4,5,6,7,8,9,10,11,12,13],"g":[1,2,3,4,5,6,7,8,9,10,11,12,13]}`
	requireText(t, wordsOf(t, s.accepting(svg, fitRoute, modelRequest(t, "y ~ Normal(a[g], 1); a[g] ~ Normal(7, tau); tau ~ Exponential(1)", groups, `"plot":"trace"`))),
		"\ntau\n", "12 of 14")
}

func TestPlotsThatCannotBeDrawn(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ accept, model, options, says string }{
		{"application/json", dosed, `"plot":"trace"`, "Accept: image/svg+xml"},
		{svg, dosed, `"plot":"curve"`, "needs a predictor"},
		{svg, dosed, `"predictor":"X"`, `did you mean "x"`},
		{svg, "x ~ Censored(Normal(b, 1), right = y); b ~ Normal(0, 1)", `"plot":"checks"`, "needs an outcome"},
		{svg, "k = y + 1; k ~ Categorical(softmax(0, b * x)); b ~ Normal(0, 1)", `"predictor":"x"`, "no order"},
		{svg, dosed, `"predictor":"g"`, "numbers that vary"},
		{svg, dosed, `"predictor":"y"`, "only an outcome"},
		{svg, "y ~ Normal(log(b + x^2 - 1.5 * (x > -1.4) * (x < -0.1)), 1); b ~ Uniform(0.5, 1)", `"predictor":"x"`, "undefined in some draws"},
	} {
		if got := s.accepting(c.accept, fitRoute, modelRequest(t, c.model, dosedData, c.options)); got.status != http.StatusUnprocessableEntity || !got.mentions(c.says) {
			t.Errorf("%s: status %d: %.300s", c.options, got.status, got.body)
		}
	}
}

type includedPlot struct {
	Plot      string `json:"plot"`
	Predictor string `json:"predictor"`
	SVG       string `json:"svg"`
}

func TestIncludedPlotsAreThoseAskedForByName(t *testing.T) {
	s := start(t)
	const route = fitRoute + "?width=400"
	var names []string
	for _, p := range decodeAt[[]includedPlot](t, s.answer(route, modelRequest(t, dosed, dosedData, `"include":["plots"]`)), "/plots") {
		names = append(names, p.Plot+p.Predictor)
		options := `"plot":"` + p.Plot + `"`
		if p.Predictor != "" {
			options += `,"predictor":"` + p.Predictor + `"`
		}
		if alone := s.accepting(svg, route, modelRequest(t, dosed, dosedData, options)); string(alone.body) != p.SVG || !strings.Contains(p.SVG, `width="300pt"`) {
			t.Errorf("%s: %.300s, but alone %.300s", p.Plot, p.SVG, alone.body)
		}
	}
	if !slices.Equal(names, []string{"curvex", "forest", "trace", "rank", "checks"}) {
		t.Errorf("plots %q", names)
	}
	many := `{"y":[` + strings.Repeat("0,1,", 10_000) + `1]}`
	if last := decodeAt[includedPlot](t, s.answer(route, modelRequest(t, "y ~ Bernoulli(p); p ~ Beta(1, 1)", many, `"include":["plots"]`)), "/plots/2"); last != (includedPlot{Plot: "checks"}) {
		t.Errorf("a costly check: %.300v", last)
	}
}
