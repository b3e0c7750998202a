package regression

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// outcome is the left of a formula, with its family.
type outcome struct {
	*variable
	additions
	family     family
	familyName string
	link       string
	// name is what stands left of the likelihood's ~.
	name string
	// isAbsent means that it is to be simulated, and the data lack it.
	isAbsent bool
}

// regression writes the outcome's formula, and any for the other parameters of its family.
func (w *writer) regression(formulas []syntax.Statement) {
	formula, ofOthers := w.sortFormulas(formulas)
	w.at = formula.Left.Position()
	y := w.outcomeOf(formula)
	sides := map[string]rightSide{"mu": w.readAll(formula.Right)}
	for _, s := range ofOthers {
		name := wordOf(s.Left)
		if _, isTwice := sides[name]; isTwice || !y.family.takes(name) || s.Family != nil || s.Additions != nil {
			fail(s.Left, "%s must be a parameter of the family %s, with one formula and no family of its own", name, y.familyName)
		}
		sides[name] = w.readAll(s.Right)
	}
	scale := w.scaleOf(y)
	replacements := w.writeMu(y, sides["mu"], scale)
	for _, a := range y.family.others {
		replacements = append(replacements, "{"+a.name+"}", w.writeAuxiliary(y, a, sides, scale))
	}
	law := y.wrap(strings.NewReplacer(append(replacements, "{trials}", y.trials)...).Replace(y.family.law))
	if w.hasGaps {
		law = "CompleteRows(" + law + ")"
	}
	w.likelihood = append(w.likelihood, y.name+" ~ "+law)
	if w.schema.IsOpen {
		w.schema.Columns = w.outcomeColumns
		w.warnings = append(w.warnings, fault.Warn("formula_without_data",
			"without data, a formula's columns are taken for numbers and its labels are made up, so it may expand otherwise with them"))
	}
}

// sortFormulas finds the outcome's.
func (w *writer) sortFormulas(formulas []syntax.Statement) (own syntax.Statement, others []syntax.Statement) {
	isOfAParameter := func(s syntax.Statement) bool {
		name, isName := s.Left.(*syntax.Name)
		return isName && s.Family == nil && !isColumn(w.schema, name.Text) && slices.Contains([]string{"sigma", "nu", "shape", "phi", "zi", "hu"}, name.Text)
	}
	place := max(slices.IndexFunc(formulas, func(s syntax.Statement) bool { return !isOfAParameter(s) }), 0)
	others = slices.Delete(slices.Clone(formulas), place, place+1)
	for _, s := range others {
		if !isOfAParameter(s) {
			fail(s.Left, "a model takes the regression formula of one outcome, which is on line %d; for a prior write a distribution, "+
				"as in Normal(0, 1), and for a definition write =", formulas[place].Left.Position().Line)
		}
	}
	return formulas[place], others
}

// readAll reads what is within the bars too, so that the incomplete rows are known before any label is chosen.
func (w *writer) readAll(e syntax.Expr) rightSide {
	side := w.rightSideOf(e)
	for _, bar := range side.bars {
		w.rightSideOf(bar.X)
		w.groupsOf(bar)
	}
	for _, t := range side.terms {
		for _, v := range t {
			if name, isName := v.expr.(*syntax.Name); isName && name.Text == w.outcomeColumns[0] {
				fail(name, "%s is the outcome, so cannot predict itself", fault.Quote(name.Text))
			}
		}
	}
	return side
}

func (w *writer) outcomeOf(formula syntax.Statement) *outcome {
	y := &outcome{variable: &variable{expr: formula.Left}}
	y.familyName, y.link = familyOf(formula.Family)
	y.family = families[y.familyName]
	w.outcomeColumns = namesIn(formula.Left)
	if len(w.outcomeColumns) == 0 {
		fail(formula.Left, "the left of a formula must name a column")
	}
	failures := w.readOutcome(y)
	w.hasGaps = false // a row with no outcome needs no wrapper
	y.additions = w.additionsOf(y, formula.Additions, failures)
	if y.familyName == "binomial" && y.trials == "" {
		y.family = families["bernoulli"]
	}
	if y.family.takes("trials") != (y.trials != "") {
		fail(formula.Left, "trials go with a binomial family, as in y | trials(n) ~ x, family = binomial")
	}
	w.nameOutcome(y)
	return y
}

// readOutcome takes it out of any call that only says how to read it. The failures are those of cbind(yes, no), or nil.
func (w *writer) readOutcome(y *outcome) (failures syntax.Expr) {
	switch call, isCall := y.expr.(*syntax.Call); {
	case !isCall:
	case call.Name == "cbind":
		args := argumentsOf(call, 2, "cbind(yes, no)")
		y.expr, failures = args[0], args[1]
	case call.Name == "Surv":
		fail(call, "for Surv(time, event), write time | cens(1 - event)")
	case call.Name == "I":
		y.expr = argumentsOf(call, 1, "I(y)")[0]
	case hasLevels(call) && y.family.support != ranks && y.family.support != share:
		fail(call, "an outcome's levels go with the family cumulative or bernoulli")
	case hasLevels(call):
		y.variable = w.factorOf(call)
		return nil
	default:
		y.expr = withoutFactor(call)
	}
	y.isAbsent = w.schema.IsSimulation && !w.isKnown(w.outcomeColumns[0]) && y.family.support < ranks && failures == nil
	if !y.isAbsent {
		y.contents = w.read(y.expr, asItIs)
	}
	return failures
}

// nameOutcome gives a name to one that is no plain column, or is not yet coded as its family needs.
func (w *writer) nameOutcome(y *outcome) {
	formula, words := y.text(), []string{y.words()}
	values := y.distinct()
	switch isBinary := y.family.law == families["bernoulli"].law; {
	case y.order != nil && y.family.support == ranks:
		formula, words = y.placeAmongLevels(), append(words, "rank")
	case y.rows() == 0:
	case y.labels == nil && len(values) == 0 && (y.family.support >= ranks || !w.schema.IsSimulation):
		fail(y.expr, "%s has no values", show(y.expr))
	case y.family.support == categories && y.labels == nil && !areNumbered(values),
		y.family.support == ranks && y.labels == nil && (values[0] < 1 || !areSteps(values)):
		formula, words = y.ranks(values), append(words, "rank")
	case y.family.support == categories:
	case y.labels != nil && isBinary && len(y.labels.Levels) == 2:
		event := y.event()
		formula, words = y.operand()+" == "+quoted(event), []string{"is", event}
	case y.labels != nil && y.family.support == ranks:
		fail(y.expr, "labels have no order of their own, so give it, as in %s ~ …", orderedExample(y.expr))
	case y.labels != nil:
		fail(y.expr, "%s holds the labels %s, which the family %s cannot take; for two write family = bernoulli, and for more family = categorical",
			show(y.expr), fault.Some(y.labels.Levels, fault.Quote), y.familyName)
	case isBinary && len(values) == 2 && !slices.Equal(values, []float64{0, 1}) && y.familyName == "bernoulli":
		formula, words = y.operand()+" == "+fault.Number(values[1]), []string{"is", "higher"}
	case isBinary && slices.ContainsFunc(values, func(x float64) bool { return x != 0 && x != 1 }):
		fail(y.expr, "%s is not only 0s and 1s; for successes among trials, write %s, and for other shares, family = beta", show(y.expr), y.asTrials())
	}
	if y.family.support <= logOfPositive || y.family.support >= ranks {
		y.requireVariation()
	}
	y.name = formula
	if _, isName := y.expr.(*syntax.Name); !isName || formula != y.text() {
		y.name = w.own(words...)
		w.likelihood = append(w.likelihood, y.name+" = "+formula)
	}
}

// event is the later of two labels, as in R.
func (y *outcome) event() string { return y.heldInOrder()[1] }

// asTrials is how a count is written with its trials, which a ratio names.
func (y *outcome) asTrials() string {
	if ratio, isBinary := y.expr.(*syntax.Binary); isBinary && ratio.Op == "/" {
		return show(ratio.X) + " | trials(" + show(ratio.Y) + ")"
	}
	return "successes | trials(n)"
}

func areNumbered(values []float64) bool {
	return areSteps(values) && values[0] == 1 && values[len(values)-1] == float64(len(values))
}

// areSteps holds for whole numbers on a scale that goes up by 1, in which a gap is a category that no row chose. It does not for 10, 20 and 30.
func areSteps(values []float64) bool {
	hasStep := len(values) == 1
	for i, value := range values {
		if value != math.Trunc(value) {
			return false
		}
		hasStep = hasStep || i > 0 && value-values[i-1] == 1
	}
	return hasStep
}

// ranks numbers an outcome's values from 1.
func (y *outcome) ranks(values []float64) string {
	if len(values) > graph.MaxCategories {
		fail(y.expr, "%s has %d different values, and the family %s takes at most %d", show(y.expr), len(values), y.familyName, graph.MaxCategories)
	}
	if y.family.support == ranks && areSteps(values) { // a stray value must still show as one
		return y.operand() + " + " + fault.Number(1-values[0])
	}
	parts := []string{"1"}
	for _, value := range values[1:] {
		parts = append(parts, fmt.Sprintf("(%s >= %s)", y.operand(), fault.Number(value)))
	}
	return sum(parts...)
}

// scaleOf is that of the linear predictor of mu.
func (w *writer) scaleOf(y *outcome) scale {
	if y.isAbsent {
		w.warnings = append(w.warnings, fault.Warn("unscaled_priors", "the default priors take their centre and unit from %s, which the data lack, "+
			"so here they take 0 and 1; give priors of your own, or the column", show(y.expr)))
		return scale{"0", "1", linkReach}
	}
	values := y.distinct()
	hasValues := y.labels == nil && len(values) > 0
	varies, hasZeros := y.rows() == 0 || y.labels != nil || len(values) > 1, hasValues && values[0] <= 0
	mean := "mean(" + y.name + ")"
	switch y.family.support {
	case anyNumber:
		if y.link == identity {
			return scale{mean, "sd(" + y.name + ")", normalReach}
		}
		return linkScale("log(" + mean + ")")
	case logOfPositive:
		if hasZeros {
			return scale{"log(" + mean + ")", "1", normalReach}
		}
		return scale{"mean(log(" + y.name + "))", "sd(log(" + y.name + "))", normalReach}
	case positive:
		if varies || !hasZeros {
			return linkScale("log(" + mean + ")")
		}
	case share:
		if y.trials != "" {
			mean += " / mean(" + y.trials + ")"
		}
		if varies && y.link == "logit" && !y.areAllSuccesses {
			return linkScale("logit(" + mean + ")")
		}
	case ranks, categories:
	}
	return linkScale("0")
}

// writeMu gives what stands for mu, and for any cutpoints, in the family's law.
func (w *writer) writeMu(y *outcome, side rightSide, s scale) (replacements []string) {
	switch y.family.support {
	case ranks:
		return w.writeCumulative(y, side, s)
	case categories:
		var scores []string
		for _, label := range w.categoriesOf(y)[1:] {
			scores = append(scores, w.writePredictor(w.own("mu", label), identity, w.newPredictor(label, side, s)))
		}
		return []string{"{mu}", strings.Join(scores, ", ")}
	default:
		return []string{"{mu}", w.writePredictor(w.own("mu"), y.link, w.newPredictor("", side, s))}
	}
}

func (w *writer) categoriesOf(y *outcome) (labels []string) {
	switch {
	case y.rows() == 0:
		labels = graph.Numerals(3)
	case y.labels != nil:
		labels = y.labels.Levels
	}
	for _, value := range y.distinct() {
		labels = append(labels, fault.Number(value))
	}
	if len(labels) > graph.MaxCategories {
		fail(y.expr, "%s has %d different values, and the family categorical takes at most %d", show(y.expr), len(labels), graph.MaxCategories)
	}
	return labels
}

func (w *writer) writePredictor(name, link string, p *predictor) string {
	left := name
	if link != identity {
		left = link + "(" + name + ")"
	}
	w.predictors = append(w.predictors, left+" = "+p.write(p.coefficients))
	return name
}

// writeCumulative lets the cutpoints take the intercept's place. Their prior must be fixed, so it is for a typical row.
func (w *writer) writeCumulative(y *outcome, side rightSide, s scale) (replacements []string) {
	if !side.hasIntercept() {
		fail(y.expr, "the cutpoints of the family cumulative are its intercepts, so those cannot be left out")
	}
	p, mu := w.newPredictor("", side, s), w.own("mu")
	intercept := p.coefficients[0]
	w.predictors = append(w.predictors, mu+" = "+p.write(p.coefficients[1:]))
	cutpoints := intercept.name
	if shifts := p.shifts(intercept); shifts != nil && !w.isAuthors[cutpoints] {
		typical := w.own("mu", "typical")
		cutpoints, mu = w.parameter("cutpoints"), mu+" - "+typical
		w.derive(typical, "%s", sum(shifts...))
		w.derive(intercept.name, "%s + %s", cutpoints, typical)
	}
	w.prior(cutpoints, "Normal(0, %s)", s.per(2*s.reach, nil))
	return []string{"{mu}", mu, "{cutpoints}", cutpoints}
}

// writeAuxiliary gives what stands for it in the family's law.
func (w *writer) writeAuxiliary(y *outcome, a auxiliary, sides map[string]rightSide, s scale) string {
	side, hasFormula := sides[a.name]
	if a == sigma && y.se != "" && !y.addsSigma && !hasFormula {
		return y.se
	}
	unit, centre := s.unit, "0"
	if y.family.support == anyNumber && !y.isAbsent {
		unit = "sd(" + y.name + ")"
	}
	if a == sigma && unit != "1" {
		centre = "log(" + unit + ")"
	}
	var name string
	if hasFormula {
		name = w.writePredictor(w.own(a.name), a.link, w.newPredictor(a.name, side, linkScale(centre)))
	} else {
		name = w.parameter(a.name)
		w.prior(name, "%s", strings.NewReplacer("1 / {unit}", strings.TrimSuffix("1 / "+unit, " / 1")).Replace(a.prior))
	}
	if a == sigma && y.se != "" {
		return fmt.Sprintf("sqrt(%s^2 + %s^2)", y.se, name)
	}
	return name
}
