// Package draft takes a table with the names of an outcome and its predictors, and gives the text of a first regression, for its
// owner to edit.
//
// Write describes each column (column.go), writes the likelihood and then a term and a prior for each predictor, and checks the
// result as a fit would.
//
// The priors are weak and scaled by the data, as rstanarm's defaults are: a predictor's sd may well move the outcome by
// 2.5 of its own, or its log odds by 2.5.
package draft

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"bayesd/internal/bayes"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Family is what kind of thing the outcome is.
type Family string

// Without one, an outcome of two labels or of 0s and 1s is Binary, and any other Continuous.
const (
	Continuous Family = "continuous"
	Count      Family = "count"
	Binary     Family = "binary"
)

// Regression is an outcome and what predicts it.
type Regression struct {
	Outcome    string   `json:"outcome"`
	Predictors []string `json:"predictors"`
	Family     Family   `json:"family"`
}

// Draft is a model in the notation.
type Draft struct {
	Model    string          `json:"model"`
	Family   Family          `json:"family"`
	Warnings []fault.Warning `json:"warnings"`
}

// mostContrasts is the most labels that are each set against the first. More are pooled.
const mostContrasts = 5

type writer struct {
	taken             map[string]bool // names, in lower case
	head, priors, end []string        // the lines above the terms, and those below
	terms             []string
	effect            float64 // the sd of the prior of a change in the linear predictor
}

// Write drafts the regression.
func Write(ctx context.Context, data *table.Table, r Regression) (*Draft, error) {
	w := &writer{taken: map[string]bool{}}
	for _, name := range data.Names() {
		w.taken[strings.ToLower(name)] = true
	}
	y, err := readColumn(ctx, data, r.Outcome, "/outcome")
	if err != nil {
		return nil, err
	}
	if r.Family == "" {
		r.Family = Continuous
		if y.labels != nil || y.isZeroOrOne() {
			r.Family = Binary
		}
	}
	left, err := w.outcome(y, r.Family)
	if err != nil {
		return nil, err
	}
	used := []*table.Column{y.Column}
	for i, name := range r.Predictors {
		pointer := fmt.Sprint("/predictors/", i)
		x, err := readColumn(ctx, data, name, pointer)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		if slices.Contains(used, x.Column) {
			return nil, fault.At(pointer, "%s is in the model already", fault.Quote(name))
		}
		if len(x.labels) == x.Len() {
			return nil, x.Errorf(-1, "every row has a label of its own, so their effects could not be told from noise")
		}
		used = append(used, x.Column)
		w.predictor(x)
	}
	var warnings []fault.Warning
	for _, c := range used {
		if doubt := c.Doubt(); doubt != "" {
			warnings = append(warnings, fault.Warn("looks_like_dates", "column %s: %s", fault.Quote(c.Name), doubt))
			w.end = append(w.end, "# Beware of "+fault.Quote(c.Name)+": "+doubt+".")
		}
	}
	plus := " + "
	if len(w.terms) > 2 {
		plus = " +\n  "
	}
	linear := left + " = " + strings.Join(w.terms, plus)
	lines := slices.Concat(w.head, []string{linear, "# Weak priors, on the scale of these data."}, w.priors, w.end)
	model := strings.Join(lines, "\n") + "\n"
	_, err = bayes.Check(ctx, model, data) // for what only a fit would refuse, such as a missing label
	return &Draft{model, r.Family, warnings}, err
}

// name joins the words' letters and digits into a name that no column has, since that would be taken for data.
func (w *writer) name(words ...string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	var parts []string
	for _, word := range words {
		letters := []rune(strings.Join(strings.FieldsFunc(word, isSeparator), "_"))
		parts = append(parts, strings.TrimSuffix(string(letters[:min(len(letters), 24)]), "_"))
	}
	name := strings.Join(parts, "_")
	for w.taken[strings.ToLower(name)] || strings.HasSuffix(name, "_i") { // a final _i would be read as a subscript
		name += "_"
	}
	w.taken[strings.ToLower(name)] = true
	return name
}

// outcome writes the likelihood and the intercept, and returns the left side of the linear predictor.
func (w *writer) outcome(y column, family Family) (left string, err error) {
	a := w.name("a")
	centre := "0"
	switch {
	case family == Binary:
		event := y.spelt
		p := w.name("p")
		switch {
		case y.distinct() != 2:
			return "", y.Errorf(-1, "it has %d different values, but the outcome of a draft must be numbers, or have just two values",
				y.distinct())
		case y.labels != nil:
			event = w.name("is", y.labels[1])
			w.head = []string{event + " = " + y.is(y.labels[1])}
		case !y.isZeroOrOne():
			event = w.name("is", "higher")
			w.head = []string{event + " = (" + y.spelt + " == " + fault.Number(y.values[1]) + ")"}
		}
		w.head = append(w.head, event+" ~ Bernoulli("+p+")")
		left = "logit(" + p + ")"
		w.effect = 2.5
	case y.labels != nil:
		return "", y.Errorf(-1, "it holds labels, so it cannot be a %s outcome", family)
	case family == Count:
		if i := slices.IndexFunc(y.values, func(x float64) bool { return x < 0 || x != math.Trunc(x) }); i >= 0 {
			return "", y.Errorf(-1, "%s is not a count", fault.Number(y.values[i]))
		}
		rate, spread := w.name("rate"), w.name("spread")
		w.head = []string{fmt.Sprintf("%s ~ GammaPoisson(%s, 1 / %s^2)", y.spelt, rate, spread)}
		left = "log(" + rate + ")"
		w.effect = 1.5
		centre = rounded(math.Log(y.mean), 1)
		w.end = []string{spread + " ~ HalfNormal(1)  # 0 would be a Poisson"}
	default:
		mu, sigma := w.name("mu"), w.name("sigma")
		w.head = []string{fmt.Sprintf("%s ~ Normal(%s, %s)", y.spelt, mu, sigma)}
		left = mu
		w.effect = 2.5 * y.sd
		centre = rounded(y.mean, y.sd)
		w.end = []string{fmt.Sprintf("%s ~ Exponential(1 / %s)", sigma, twoDigits(y.sd))}
	}
	w.terms = []string{a}
	w.priors = []string{fmt.Sprintf("%s ~ Normal(%s, %s)", a, centre, twoDigits(w.effect))}
	return left, nil
}

func (w *writer) slope(b, term string, sd float64) {
	w.terms = append(w.terms, b+" * "+term)
	w.priors = append(w.priors, fmt.Sprintf("%s ~ Normal(0, %s)", b, twoDigits(sd)))
}

func (w *writer) predictor(x column) {
	switch {
	case x.labels == nil:
		w.slope(w.name("b", x.Name), x.centred(), w.effect/x.sd)
		if x.IsDates() {
			w.priors[len(w.priors)-1] += "  # per day"
		}
		if x.hasGaps && !x.isZeroOrOne() {
			w.end = append(w.end, fmt.Sprintf("%s ~ Normal(%s, %s)  # imputes its missing values", x.spelt, rounded(x.mean, x.sd),
				twoDigits(x.sd)))
		}
	case len(x.labels) <= mostContrasts && !slices.ContainsFunc(x.labels, hasLineBreak):
		for _, label := range x.labels[1:] {
			w.slope(w.name("b", x.Name, label), x.is(label), w.effect)
		}
	default:
		effects := w.name("a", x.Name) + "[" + x.spelt + "]"
		tau := w.name("tau", x.Name)
		w.terms = append(w.terms, effects)
		w.priors = append(w.priors, effects+" ~ Normal(0, "+tau+")",
			fmt.Sprintf("%s ~ Exponential(1 / %s)", tau, twoDigits(w.effect/2.5)))
	}
}
