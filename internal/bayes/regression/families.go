package regression

import (
	"maps"
	"slices"
	"strings"

	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// support is what a family's outcome is.
type support uint8

const (
	anyNumber support = iota
	logOfPositive
	positive // or a count
	share    // or successes among trials
	ranks
	categories
)

// family is a likelihood, as brms names it.
type family struct {
	// law is in the notation, with each of its parameters in braces. The linear predictor is of mu.
	law     string
	support support
	links   []string // the default first
	others  []auxiliary
}

// auxiliary is a parameter of a family other than mu. It has a prior, or a formula of its own.
type auxiliary struct {
	name, prior, link string
}

const identity = "identity"

var (
	logLink     = []string{"log"}
	binaryLinks = []string{"logit", "probit", "cloglog"}
	normalLinks = []string{identity, "log"}

	sigma = auxiliary{"sigma", "Exponential(1 / {unit})", "log"}
	// The prior of Juárez and Steel (2010), kept where the mean exists.
	nu = auxiliary{"nu", "Truncated(Gamma(2, 0.1), lower = 1)", "log"}
	// A shape or a precision has no unit, and these priors span 0.01 to 1,000 and more.
	shape = auxiliary{"shape", "LogNormal(1, 3)", "log"}
	phi   = auxiliary{"phi", "LogNormal(2, 3)", "log"}
)

var families = withZeros(map[string]family{
	"gaussian":    {"Normal({mu}, {sigma})", anyNumber, normalLinks, []auxiliary{sigma}},
	"student":     {"StudentT({nu}, {mu}, {sigma})", anyNumber, normalLinks, []auxiliary{sigma, nu}},
	"lognormal":   {"LogNormal({mu}, {sigma})", logOfPositive, []string{identity}, []auxiliary{sigma}},
	"bernoulli":   {"Bernoulli({mu})", share, binaryLinks, nil},
	"binomial":    {"Binomial({trials}, {mu})", share, binaryLinks, nil},
	"beta":        {"Beta2({mu}, {phi})", share, binaryLinks, []auxiliary{phi}},
	"poisson":     {"Poisson({mu})", positive, logLink, nil},
	"negbinomial": {"GammaPoisson({mu}, {shape})", positive, logLink, []auxiliary{shape}},
	"gamma":       {"Gamma({shape}, {shape} / {mu})", positive, logLink, []auxiliary{shape}},
	"exponential": {"Exponential(1 / {mu})", positive, logLink, nil},
	"weibull":     {"Weibull({shape}, {mu})", positive, logLink, []auxiliary{shape}},
	"cumulative":  {"OrderedLogit({mu}, {cutpoints})", ranks, []string{"logit"}, nil},
	"categorical": {"Categorical(softmax(0, {mu}))", categories, []string{"logit"}, nil},
})

func withZeros(plain map[string]family) map[string]family {
	wrap := func(prefix, wrapper, parameter string, names ...string) {
		for _, name := range names {
			f := plain[name]
			f.law = wrapper + "({" + parameter + "}, " + f.law + ")"
			f.others = append(slices.Clone(f.others), auxiliary{parameter, "Beta(1, 1)", "logit"})
			plain[prefix+name] = f
		}
	}
	wrap("zero_inflated_", "ZeroInflated", "zi", "poisson", "negbinomial", "binomial", "beta")
	wrap("hurdle_", "Hurdle", "hu", "poisson", "negbinomial", "gamma", "lognormal")
	return plain
}

func (f family) takes(parameter string) bool { return strings.Contains(f.law, "{"+parameter+"}") }

// familyOf reads binomial, binomial(), "binomial" and binomial(link = "probit"). A nil family is gaussian.
func familyOf(e syntax.Expr) (name, link string) {
	if e == nil {
		return "gaussian", identity
	}
	written := wordOf(e)
	name = strings.ToLower(written)
	f, exists := families[name]
	if !exists {
		names := slices.Sorted(maps.Keys(families))
		hint := fault.Suggest(name, names)
		if hint == "" {
			hint = "; the families are " + fault.List(names, "and")
		}
		fail(e, "there is no family %s%s", fault.Quote(written), hint)
	}
	call, isCall := e.(*syntax.Call)
	if !isCall || len(call.Args) == 0 {
		if written == "Gamma" {
			fail(e, `R's Gamma has the inverse link, which there is not here; write gamma, or Gamma(link = "log")`)
		}
		return name, f.links[0]
	}
	link = wordOf(call.Args[0].Value)
	if len(call.Args) > 1 || call.Args[0].Name != "" && call.Args[0].Name != "link" || !slices.Contains(f.links, link) {
		fail(e, "%s takes only a link, which is %s", name, fault.List(f.links, "or"))
	}
	return name, link
}

func wordOf(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Name:
		return e.Text
	case *syntax.Text:
		return e.Value
	case *syntax.Call:
		return e.Name
	}
	return syntax.Print(e)
}
